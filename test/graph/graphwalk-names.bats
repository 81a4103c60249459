#!/usr/bin/env bats
# bats file_tags=sqlite,cluster
# Aliases and corrections in a graph that is already published.

load ../support/helpers

# publish CONTENT...: one article of each text.
publish() {
	jq -nc '$ARGS.positional | to_entries[] | { id: "a\(.key)", title: "消息\(.key)", content: .value }' \
		--args "$@" | segment | store put
	graphwalk update >/dev/null
}

ask() {
	graphwalk near --articles 0 周慕白 | jq -c 'del(.score, .strength)' | sort
	graphwalk expand --limit 0 --depth 4 周慕白 | sort
}

@test "a correction shows at once, as it does after the next update" {
	publish 市长林致远在上海会见周慕白。 市长郑海峰在杭州会见周慕白。 \
		市长林致远会见周慕白。市长郑海峰在北京讲话。
	for change in 'alias 林致远 郑海峰' 'alias 林市长 林致远' 'add --type ORG 林市长' \
		'alias 上海 杭州' 'add --list black 上海'; do
		ask >before
		# shellcheck disable=SC2086 # several arguments
		wordlib $change
		ask >at-once
		run -1 cmp -s before at-once
		ask | diff at-once -
		graphwalk update
		ask | diff at-once -
	done
	graphwalk near 周慕白 | gives '[.name, .type, .count, .close]' '["林市长","ORG",3,3] ["北京","POSITION",1,0]'
	graphwalk path 郑海峰 北京 | gives 'select(.kind == "vertex") | .name' '林市长 消息2 北京'
	fails 66 'nothing in the graph' graphwalk near 杭州
}

@test "a correction that is taken back before the next update leaves no trace" {
	publish 市长林致远在上海会见周慕白。 市长郑海峰在杭州会见周慕白。
	ask >before
	wordlib alias 林致远 郑海峰
	graphwalk near 郑海峰 --type PERSON | gives '[.near, .count]' '["林致远",2]'
	wordlib unalias 郑海峰
	ask | diff before -
}

@test "a name is found by a shipped alias, by any hyphen, and by a short form that means one person" {
	publish 国家发展改革委今天在上海召开会议。 \
		美国经济学家凯文·沃什抵达杭州。沃什表示很高兴。 \
		总统米格尔·卡内尔抵达北京。卡内尔表示很高兴。 教练约翰·卡内尔抵达成都。卡内尔表示很高兴。
	graphwalk near 国家发改委 | gives .name 上海
	for name in 凯文-沃什 沃什 PERSON:沃什; do
		graphwalk near --limit 1 "$name" | gives .near 凯文·沃什
	done
	wordlib add --list black 国家发改委
	fails 66 'nothing in the graph' graphwalk near 国家发改委
	fails 66 'did you mean' graphwalk near 卡内尔
}
