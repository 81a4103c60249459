#!/usr/bin/env bats
# search --in media and --face. Every back end must pass these.
# shellcheck disable=SC2154 # bats's run sets output and stderr
# bats file_tags=sqlite,cluster

load ../support/helpers
load ../support/damage

videos() {
	store put <<-'EOF'
		{"id":"a","title":"大桥合龙","content":"林致远出席。","publishTime":"2024-03-01","materialType":"VIDEO","mediaText":[{"text":"中国人民喜迎新春","start":2,"end":5.5},{"text":"６Ｇ網絡开通","start":3725,"end":3730}],"vcaFace":[{"name":"林致远","confidence":92.5,"times":[[70,75],[1,4]]},{"name":"苏晚晴","confidence":40}]}
		{"id":"b","title":"喜迎新春","publishTime":"2024-03-02","mediaText":[{"text":"国人热议网络","start":0,"end":1},{"text":"林致远","start":8,"end":9}],"vcrFace":[{"name":"苏晚晴","confidence":88,"times":[[6,7]]}]}
		{"id":"c","title":"春耕","content":"６Ｇ网络，苏晚晴报道。","publishTime":"2024-03-03"}
	EOF
}

# finds IDS ARGUMENT...: these hits, in this order, and --count agrees.
finds() {
	search "${@:2}" | gives .id "$1"
	same "$(search --count "${@:2}")" "$(wc -w <<<"$1")"
}

# Makes the cluster's index as the first format had it, with no index of media.
first_format() {
	local index=${TEST_PREFIX:-}material_storage_v1

	cluster GET "/$index" | jq '.[] | {aliases, mappings, settings: {analysis: .settings.index.analysis}}
		| del(.mappings.properties.mediaSmart) | .mappings._meta.gaoku.format = 1' >index.json
	cluster GET "/$index/_search" | jq -c '.hits.hits[] | {index: {_id}}, (._source | with_entries(
		select(.key | test("^(writes|record|id|.*Time|.*[sS]tatus|materialType|(title|content)Smart)$"))))' >bulk
	cluster DELETE "/$index" >/dev/null
	cluster PUT "/$index" "$(<index.json)" >/dev/null
	cluster POST "/$index/_bulk?refresh" "$(<bulk)"$'\n' | gives .errors false
}

format() {
	cluster GET "/${TEST_PREFIX}material_storage" | jq '.[].mappings._meta.gaoku.format'
}

@test "--in media finds a part of one caption, and other searches do not look there" {
	videos
	finds a --in media 喜迎新春
	finds a --in media 6g网络
	finds 'b a' --in media 国人
	finds '' --in media 新春6G
	finds '' --in media $'新春\n6G'
	finds '' --in media 大桥
	finds '' --in media 苏晚晴
	finds '' --in media '" OR *'
	finds b 喜迎新春
	finds c 网络
}

@test "--in media goes with every way of matching, and with the filters" {
	videos
	finds a --in media 新春 开通
	finds 'b a' --in media --any 新春 热议
	finds b --in media 网络 --not 开通
	finds 'c b' --in media --not 开通
	finds b --in media --exact 国人
	finds 'a b' --in media --fuzzy 新春网络开通
	finds a --in media --fuzzy --min-match 2 新春网络
	finds b --in media 网络 --since 2024-03-02
	finds a --in media 网络 --material-type VIDEO
	finds b --in media 网络 --limit 1
	wordlib add --type PERSON 林致远
	finds a --in media 网络 --entity 林致远
	search --in media 网络 --by materialType | gives .count '1 1'
	store disable a
	finds b --in media 网络
}

@test "--face wants the whole name, and the confidence of that same face" {
	videos
	finds a --face 林致远
	finds a --face ' 林致遠 '
	finds '' --face 林致
	finds 'b a' --face 苏晚晴
	finds b --face 苏晚晴 --confidence 80
	finds a --face 林致远 --confidence 92.5
	finds '' --face 林致远 --confidence 92.6%
	finds a --face 苏晚晴 --face 林致远
	finds a --face 苏晚晴 大桥
	finds b --face 苏晚晴 --in media 热议
	fails 64 '--confidence needs --face' search --confidence 50
	fails 64 '--face is empty' search --face ' '
	for bad in high 101 -1 nan; do
		fails 64 'not a number from 0 to 100' search --face 林致远 --confidence "$bad"
	done
}

@test "a hit tells when in the video it is, and the store does not keep that" {
	videos
	search --in media 开通 --face 林致远 | tee hit | gives '._mediaHits[] | [.start, .end, .text // .face]' \
		'[1,4,"林致远"] [70,75,"林致远"] [3725,3730,"６Ｇ網絡开通"]'
	store put <hit
	store get a | gives '[._mediaHits, ._version]' '[null,1]'
	search 大桥 | gives ._mediaHits null
	has "$(search --in media 开通 --format table)" 3725
	has "$(NO_COLOR=1 on_terminal 'search --in media 开通')" $'大桥合龙  a\n    1:02:05  ６Ｇ網絡开通'
	run -0 on_terminal 'NO_COLOR=1 search --face 苏晚晴'
	has "$output" '0:00:06  face of 苏晚晴, confidence 88'
	has "$output" '-:--:--  face of 苏晚晴, confidence 40'
}

@test "the index follows changes, erasures and rebuilds, whatever shape the fields have" {
	videos
	store put <<-'EOF'
		{"id":"a","mediaText":[{"text":"隧道贯通"}],"vcaFace":null}
		{"id":"c","mediaText":"隧道","vcaFace":{"name":"林致远","confidence":"70"}}
		{"id":"d","mediaText":[7,null,{"text":["x"]},{}],"vcaFace":"林致远","vcrFace":[[]]}
	EOF
	store delete --purge b
	for _ in before after; do
		finds '' --in media 网络
		finds 'c a' --in media 隧道
		finds c --face 林致远 --confidence 70
		store check
		reindex
	done
}

@test "a store in the first format answers as it is, and then gains the index" {
	needs_cluster
	videos
	first_format
	finds a --in media 开通
	finds b --face 苏晚晴 --confidence 50
	finds a --face 苏晚晴 大桥
	store put <<<'{"id":"a","title":"新题"}'
	store check
	same "$(format)" 1
	store put <<<'{"id":"c","mediaText":[{"text":"地铁开通"}]}'
	finds 'c a' --in media 开通
	reindex
	same "$(format)" 3
	finds 'c a' --in media 开通
	finds b --face 苏晚晴 --confidence 50
	store check
}

@test "store check notices a damaged index of media, and reindex mends it" {
	needs_sqlite
	videos
	uncompress_articles "$GAOKU_HOME/gaoku.db"
	tamper "UPDATE \"articles.body\" SET json = replace(json, '开通', '启用')"
	fails 65 'the text index differs' store check
	reindex
	store check
	finds a --in media 启用
}
