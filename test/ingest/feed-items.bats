#!/usr/bin/env bats
# How feeds' items meet stored articles: one story in several forms, and takedowns at the source.
# bats file_tags=sqlite,cluster

load ../support/helpers

setup() {
	scratch_home
	printf '%s\n' title,content,url 大桥通车,大桥今天通车。两岸居民过江只需五分钟。,https://a.example/1 >table.csv
}

teardown() {
	drop_indexes
}

rss() {
	echo '<rss><channel><title>云岚日报</title>'
	printf '<item>%s</item>\n' "$@"
	echo '</channel></rss>'
}

# story GUID [LINK]
story() {
	echo "<guid>$1</guid><link>${2:-https://a.example/1}</link><title>大桥通车</title><description>大桥今天通车。</description>"
}

put() {
	ingest "$@" | segment | store put
}

all_are() {
	search --status all | jq -s 'sort_by(.title)[]' | gives '.title, .status' "$1"
}

@test "a story from a table and a feed is stored once, in either order, and its takedown holds" {
	local guid first

	for guid in https://a.example/1 17 tag:a.example,2024:1; do
		rss "$(story "$guid" 'https://a.example/1')" >feed.xml
		for first in table.csv feed.xml; do
			put "$first"
			store disable "$(search | jq -r .id)"
			put feed.xml
			put table.csv
			put feed.xml
			search --status all | gives '.status, .content' 'DISABLE 大桥今天通车。两岸居民过江只需五分钟。'
			drop_indexes
			rm -rf "$GAOKU_HOME"
		done
	done
}

@test "a link's tracking parameters do not make a second article, even within one run" {
	rss "$(story 17 'https://a.example/1?utm_source=rss')" >feed.xml
	put table.csv feed.xml
	all_are '大桥通车 ENABLE'
}

@test "a purged story does not come back in another form" {
	local first

	rss "$(story https://a.example/1)" >feed.xml
	for first in table.csv feed.xml; do
		put "$first"
		store delete --purge "$(search | jq -r .id)"
		put feed.xml
		put table.csv
		all_are ''
		drop_indexes
		rm -rf "$GAOKU_HOME"
	done
}

@test "items that only share a link stay apart" {
	put table.csv
	rss '<guid>3</guid><link>https://a.example/1</link><title>春茶开采</title>' | put
	rss "$(story 1 https://a.example/live)" | put
	rss "$(story 2 https://a.example/live)" | put
	all_are '大桥通车 ENABLE 大桥通车 ENABLE 大桥通车 ENABLE 春茶开采 ENABLE'
}

@test "a WordPress post is taken down while it is not public, in every form of export" {
	local form

	xml() {
		rss "<guid>https://a.example/?p=7</guid><title>大桥通车</title><content:encoded>$2</content:encoded>
			<wp:post_type>post</wp:post_type><wp:status>$1</wp:status>"
	}
	json() {
		echo "{\"id\":7,\"status\":\"$1\",\"title\":{\"rendered\":\"大桥通车\"},\"content\":{\"rendered\":\"$2\"}}"
	}
	table() {
		printf '%s\n' ID,post_title,post_content,post_status "7,大桥通车,$2,$1"
	}
	for form in xml json table; do
		"$form" draft 秘密 | ingest | gives . ''
		"$form" publish 今天通车。 | put
		"$form" private 秘密 | put --since 2024-01-01
		search --status all | gives '.status, .content' 'DISABLE 今天通车。'
		"$form" publish 今天通车。 | put
		all_are '大桥通车 ENABLE'
		drop_indexes
		rm -rf "$GAOKU_HOME"
	done
	{ xml publish 今天通车。 && xml trash 今天通车。; } | put
	all_are '大桥通车 DISABLE'
}

@test "a draft does not take down another article that has its number" {
	echo '{"id":"7","title":"春茶开采"}' | put
	printf '%s\n' ID,post_title,post_status 7,大桥通车,draft 8,,auto-draft | put
	all_are '春茶开采 ENABLE'
}

@test "a NewsML cancellation needs no text, and no earlier version undoes it" {
	# item NUMBER STATUS [HEADLINE]
	item() {
		echo "<newsItem guid='urn:newsml:a.example:20240305:$1'><itemMeta><pubStatus qcode='stat:$2'/></itemMeta>
			<contentMeta><headline>${3:-}</headline></contentMeta></newsItem>"
	}
	mkdir wire
	item 1 usable 大桥通车 >wire/1.xml
	item 2 usable 春茶开采 >wire/2.xml
	item 3 usable 新港试运行 >wire/3.xml
	item 3 canceled | put
	put wire
	all_are '大桥通车 ENABLE 新港试运行 DELETE 春茶开采 ENABLE'
	item 1 canceled | put
	item 2 canceled 请撤销此稿 | put
	put wire
	search | gives .id ''
	store check
}
