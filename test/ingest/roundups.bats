#!/usr/bin/env bats
# ingest --split-digests: the items, their ids, and what reaches them from their digest.
# shellcheck disable=SC2154 # bats's run sets output and stderr
# bats file_tags=sqlite,cluster

load ../support/helpers

BRIDGE=$'岚江大桥建成通车\n大桥全长三公里。'
TEA=$'青溪县春茶开采\n今年雨水足，茶叶长势好。'
FERRY=$'云岚港夜航开通\n首班船晚八点起航。'

# digest PART...: the digest d, with those lines.
digest() {
	printf '%s\n' "$@" | jq -Rsc --arg title "${TITLE:-国内联播快讯}" \
		'{id: "d", $title, content: ., publishTime: "2024-03-01", source: "云岚电台"}'
}

items() {
	digest "$@" | ingest --split-digests
}

load_items() {
	items "$@" | segment | store put
}

# shown EXPECTED: the ids of the enabled articles.
shown() {
	search | gives .id "$1"
}

@test "each item is a record with its digest's fields, and other articles pass unchanged" {
	items '央视网消息（新闻联播）：' "$BRIDGE" "$TEA" >out
	gives '.id, .parentId, .parentTitle, .title, .source, .publishTime[:10]' \
		'd~1 d 国内联播快讯 岚江大桥建成通车 云岚电台 2024-03-01 d~2 d 国内联播快讯 青溪县春茶开采 云岚电台 2024-03-01' <out
	gives .content '央视网消息（新闻联播）： 大桥全长三公里。 今年雨水足，茶叶长势好。' <out
	TITLE=云岚市这一年 digest "$BRIDGE" "$TEA" >feature
	ingest --split-digests feature | cmp - <(ingest feature)
	ingest --split-digests out | cmp - out
	[[ ! -e $GAOKU_HOME ]]
}

@test "numbers, bullets and brackets begin items too" {
	local pair

	for pair in '1. |2. ' '１、|２、' '一、|二、' '（一）|（二）' '①|②' '● |● ' '01 |02 '; do
		TITLE=今日要闻 items "${pair%|*}$BRIDGE" "${pair#*|}$TEA" |
			gives '.title, .content' '岚江大桥建成通车 大桥全长三公里。 青溪县春茶开采 今年雨水足，茶叶长势好。'
	done
	TITLE='财经早报｜3月1日' items 【岚江大桥建成通车】全长三公里。 【青溪县春茶开采】长势好。 |
		gives '.title, .content' '岚江大桥建成通车 全长三公里。 青溪县春茶开采 长势好。'
}

@test "an item with no heading is called by its opening, even where all is on one line" {
	TITLE=简讯 items '1、岚江大桥建成通车。全长1.5公里。2、青溪县春茶开采。长势好。' |
		gives '.title, .content' \
			'岚江大桥建成通车 岚江大桥建成通车。全长1.5公里。 青溪县春茶开采 青溪县春茶开采。长势好。'
}

@test "a list inside an item, a preamble and a sign-off are kept" {
	items 各位早上好。 "一、$BRIDGE" '1. 货车限行。' '2. 客车免费。' "二、$TEA" 明天见。 |
		gives '[.content]' '["各位早上好。\n大桥全长三公里。\n1. 货车限行。\n2. 客车免费。"] ["今年雨水足，茶叶长势好。\n明天见。"]'
}

@test "reports that each have a dateline are split under any title" {
	TITLE=八方来风 items 岚江大桥建成通车 '新华社云岚3月1日电 全长三公里。' 青溪县春茶开采 '新华社青溪3月1日电 长势好。' |
		gives .title '岚江大桥建成通车 青溪县春茶开采'
}

@test "a label may come with the chief items, but a flash with a list is one item" {
	TITLE='财经早报丨大桥通车；春茶开采' items "1、$BRIDGE" "2、$TEA" | gives .id 'd~1 d~2'
	TITLE='云岚快讯：两项新规发布' items "1、$BRIDGE" "2、$TEA" | gives .id d
}

@test "an opening credit is no part of a title, and a bare heading is its own text" {
	items "央视网消息（新闻联播）：$BRIDGE" "$TEA" | gives .title '岚江大桥建成通车 青溪县春茶开采'
	items '据新华社云岚电 大桥通车。' '据新华社青溪电 春茶开采。' | gives .title '大桥通车 春茶开采'
	items 国内 '1. 岚江大桥建成通车' 国际 '1. 夜航直达新加坡' |
		gives '[.content]' '["国内\n岚江大桥建成通车"] ["国际\n夜航直达新加坡"]'
}

@test "a digest with no seams stays whole" {
	items 大桥全长三公里。 通车后车程减半。 | gives '.id, .parentId' 'd null'
}

@test "under 一句话新闻 each line is an item, with or without marks" {
	for mark in '' ●; do
		TITLE=一句话新闻 items "${mark}岚江大桥建成通车。" "${mark}青溪县春茶开采。" |
			gives '.id, .title' 'd~1 岚江大桥建成通车 d~2 青溪县春茶开采'
	done
}

@test "the setting splits every load, and a wrong value is named" {
	digest "$BRIDGE" "$TEA" >in
	ingest in | gives .id d
	GAOKU_SPLIT_DIGESTS=yes ingest in | gives .id 'd~1 d~2'
	GAOKU_SPLIT_DIGESTS=often fails 78 split-digests ingest in
}

@test "the items of the longest id can be stored" {
	digest "$BRIDGE" "$TEA" | jq -c '.id = "x" * 512' | ingest --split-digests | store put
	search | gives '.parentId | length' '512 512'
}

@test "items are filed one by one, and keep their ids and filings when the digest changes" {
	load_items "$BRIDGE" "$TEA"
	events add --name 青溪县春茶开采 --time 2024-03-01
	search --unfiled | archive | store put
	items "$BRIDGE" "$TEA" | segment | store put -v | gives .unchanged 2
	load_items "$FERRY" "$TEA 又讯。"
	search | gives '.id, .title, .archiveStatus' 'd~2 青溪县春茶开采 AI d~3 云岚港夜航开通 NONE'
	load_items "$BRIDGE" "$TEA"
	shown 'd~1 d~2'
}

@test "items replace a digest that was stored whole, and enabling it does not bring that back" {
	digest "$BRIDGE" "$TEA" | ingest | store put
	load_items "$BRIDGE" "$TEA"
	shown 'd~1 d~2'
	store enable d
	shown 'd~1 d~2'
}

@test "a digest that was taken down whole stays down when it is split" {
	digest "$BRIDGE" "$TEA" | ingest | store put
	store disable d
	load_items "$BRIDGE" "$TEA"
	shown ''
	store enable d
	shown 'd~1 d~2'
}

@test "an editor's takedown of a digest reaches its items, and holds for new ones" {
	for verb in disable delete; do
		load_items "$BRIDGE" "$TEA"
		store "$verb" d
		load_items "$BRIDGE" "$TEA" "$FERRY"
		shown ''
		store enable <<<'{"id":"d"}'
		shown 'd~1 d~2 d~3'
	done
}

@test "the takedown of one item is for it alone" {
	load_items "$BRIDGE" "$TEA"
	store disable 'd~1'
	load_items "$FERRY" "$TEA" "$BRIDGE"
	shown 'd~2 d~3'
}

@test "erasing a digest erases its items, however many, and nothing else" {
	load_items "$(seq -f '%g、第几条消息。' 40)"
	store put <<<'{"id":"d~41","title":"别的稿件"}'
	same "$(store count)" 41
	store delete --purge 'd~1' d
	search --status all | gives .id 'd~41'
	fails 66 '"d"' store disable d
}

@test "a takedown that is loaded reaches the items, with the option or without" {
	local row='{"id":"d","title":"国内联播快讯","status":"下架"}'

	load_items "$BRIDGE" "$TEA"
	ingest --split-digests <<<"$row" | segment | store put
	shown ''
	store enable d
	search | gives .title '岚江大桥建成通车 青溪县春茶开采'
	ingest <<<"$row" | store put
	shown 'd~1 d~2'
	ingest <<<"${row/下架/删除}" | store put
	shown ''
	store enable d
	store put <<<'{"id":"d","status":"DELETE"}'
	shown ''
}
