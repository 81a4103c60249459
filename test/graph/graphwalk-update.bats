#!/usr/bin/env bats
# bats file_tags=sqlite,cluster
# graphwalk update must give what graphgen and graphwalk publish give, whatever has changed.
# GAOKU_TEST_SEED=N chooses other random changes.

load ../support/helpers

NAMES=(林致远 周慕白 郑海峰 北京 上海 臺灣 台湾 新华社 改革开放 云岚大桥 《春江花月夜》 《你好，云岚》
	'春风又绿江南岸，明月何时照我还' 'Blue Harbor论坛' 'BLUE HARBOR论坛' 人形机器人 国内联播快讯)

setup() {
	scratch_home
	export GAOKU_GLOSSARY=$PWD/terms.csv GAOKU_NOW=2024-03-10
	printf '%s\n' word,explanation 北京,释义 >terms.csv
	orgs=() window=()
}

# article ID TITLE CONTENT [DATE]
article() {
	jq -nc --arg id "$1" --arg title "$2" --arg content "$3" --arg day "${4:-2024-03-01}" \
		'{$id, $title, $content, publishTime: $day}'
}

two_articles() {
	{
		article a 大桥合龙 市长林致远在上海会见周慕白。
		article b 港口开工 市长郑海峰在北京研制人形机器人。 2024-03-05
	} | store put
}

# Updates the graph, and compares its files and its release with those of a full build.
update_is_exact() {
	local live

	graphwalk update "${orgs[@]}" "${window[@]}" >/dev/null
	live=$(graphwalk versions | jq -c 'select(.state == "LIVE")')
	search "${window[@]}" | graphgen --glossary terms.csv "${orgs[@]}" --out full
	diff -r full home/graph/
	graphwalk publish --force full |
		gives 'del(.version, .createTime)' "$(jq -c 'del(.version, .createTime)' <<<"$live")"
	graphwalk rollback "$(jq -r .version <<<"$live")" >/dev/null
}

# Runs graphwalk update without the tagger's model, so that it fails if it must find any names.
update_without_tagger() {
	if [[ ! -e bare ]]; then
		mkdir -p bare/bin bare/share/gaoku
		cp "$GAOKU_BIN/graphwalk" bare/bin
		ln -s "$GAOKU_BUILD"/share/gaoku/{dictionary,lists}.img bare/share/gaoku
	fi
	bare/bin/graphwalk update
}

# pick VARIABLE CHOICE...: subshells would each draw the same random numbers, so this sets a variable.
pick() {
	printf -v "$1" %s "${@:2 + RANDOM % ($# - 1):1}"
}

random_change() {
	local id event other first second third day list type
	local -a types=(PERSON POSITION ORG LITERARY VERSE PHRASE)

	pick id a b c d e f
	pick event 20240301001 20240301002 20240301003
	pick other 20240301001 20240301002 20240301003
	pick first "${NAMES[@]}"
	pick second "${NAMES[@]}"
	pick third "${NAMES[@]}"
	pick day 2024-03-0{1,1,2,5,9} ''
	pick list white white black stop
	pick type "${types[@]}"
	case $((RANDOM % 22)) in
	0 | 1) article "$id" "$first" "$second在$third会见$first。" | jq -c --arg day "$day" \
		'.publishTime = if $day == "" then null else $day end' | store put ;;
	2) article "$id" "$first访问$second" "$third。$second、$third。" | segment | store put ;;
	3) store disable "$id" ;;
	4) store enable "$id" ;;
	5) store delete --purge "$id" && store enable "$id" ;;
	6 | 7) events link "$event" "$id" ;;
	8) events rename "$event" "$first考察$RANDOM" ;;
	9) events merge "$event" "$other" ;;
	10) events delete "$event" ;;
	11) store undo ;;
	12) wordlib add --list "$list" "$first" ;;
	13) wordlib add --type "$type" "$first" ;;
	14) wordlib list | tail -n 1 | wordlib remove ;;
	15) printf '%s\n' word,explanation "$first,释义" 北京,释义 >terms.csv ;;
	16) printf '%s\n' word,explanation {"$first","$second",上海},释义 >notes.csv &&
		store get "$id" | pedia --glossary notes.csv | store put ;;
	17) if ((RANDOM % 2)); then
		((${#orgs[@]})) && orgs=() || orgs=(--no-orgs)
	else
		((${#window[@]})) && window=() || window=(--since 2024-03-02)
	fi ;;
	18 | 19 | 20) wordlib alias "$first" "$second" ;;
	21) wordlib unalias "$first" ;;
	esac
}

@test "after any changes, an update equals a full build" {
	echo "to repeat this test, set GAOKU_TEST_SEED=${GAOKU_TEST_SEED:-1}"
	RANDOM=${GAOKU_TEST_SEED:-1}
	two_articles
	article c "${NAMES[*]:8}" "$(printf '%s。' "${NAMES[@]}")" 2024-03-03 | store put
	for name in 大桥合龙 港口开工 铁路通车; do
		events add --name "$name" --time 2024-03-01 >/dev/null
	done
	events link 20240301001 a c
	for _ in {1..10}; do
		update_is_exact
		# Some changes are refused, such as a link to a deleted event.
		for _ in 1 2 3; do random_change >/dev/null 2>&1 || :; done
	done
	update_is_exact
}

@test "a changed word reaches the articles that have it in any form" {
	article a 演出 '上演《你好，云岚》。春风又绿江南岸，明月何时照我还。BLUE HARBOR论坛开幕。' | store put
	update_is_exact
	for change in 'add --list black 你好云岚' 'remove --list black 你好云岚' \
		'add --type VERSE 江南岸明月' 'add --type ORG harbor论坛' 'add --list black 《你好，云岚》'; do
		cp full/vertex.csv before.csv
		# shellcheck disable=SC2086 # several arguments
		wordlib $change
		update_is_exact
		run -1 cmp -s before.csv full/vertex.csv
	done
}

@test "a changed name reaches the articles that have only an alias of it" {
	two_articles
	article c 密件 周慕白抵达杭州。 | store put
	update_is_exact
	for change in 'alias 林致远 郑海峰' 'alias 林市长 林致远' 'add --type ORG 林市长' \
		'add --list black 林市长' 'unalias 林致远' 'unalias 郑海峰'; do
		cp full/vertex.csv before.csv
		# shellcheck disable=SC2086 # several arguments
		wordlib $change
		update_is_exact
		run -1 cmp -s before.csv full/vertex.csv
	done
}

@test "with nothing new, no file is written and no version is published" {
	two_articles
	graphwalk update --since 7d | gives .articles 1
	before=$(readlink home/graph)
	GAOKU_NOW=2024-03-11 "$ROOT/pipelines/graph.sh" --since 7d
	same "$(readlink home/graph)" "$before"
	graphwalk versions | gives .state LIVE
	GAOKU_NOW=2024-03-13 graphwalk update --since 7d | gives .articles 0
}

@test "only what has changed is analysed again" {
	two_articles
	article c 密件 周慕白抵达杭州。 | store put
	graphwalk update >/dev/null
	article d 铁路通车 林致远在杭州剪彩。 | segment | store put
	update_without_tagger | gives .articles 4
	store delete --purge c
	update_without_tagger | gives .articles 3
	wordlib add 剪彩
	wordlib alias 杭州 杭城
	echo 港口,释义 >>terms.csv
	events link "$(events add --name 大桥合龙 --time 2024-03-01 | jq -r .id)" d
	update_without_tagger | gives .articles 3
	update_is_exact
	wordlib add 人形机器人
	fails 72 tagger.img update_without_tagger
}

@test "a rollback, a failed graph-command, lost files and a damaged cache are all made good" {
	two_articles
	update_is_exact
	graphwalk rollback "$(graphwalk versions | jq -rs '.[0].version')"
	graphwalk update | gives .state LIVE
	store disable b
	GAOKU_GRAPH_COMMAND=false fails 69 'not published' graphwalk update
	graphwalk update | gives .articles 1
	: >home/graph/edge.csv
	update_is_exact
	LC_ALL=C sed -i s/大桥合龙/大桥倒塌/ home/graph-update/summaries.img
	store enable b
	update_is_exact
	rm -r home/graph-update home/graphs
	update_is_exact
	GAOKU_GRAPH_DIALECT=neo4j update_is_exact
}

@test "a store that is restored from a dump gives its own graph" {
	two_articles
	graphwalk update >/dev/null
	store dump >dump.ndjson
	article a 大桥停工 郑海峰在杭州调查。 | store put
	graphwalk update >/dev/null
	store restore dump.ndjson
	update_is_exact
	lacks "$(<home/graph/vertex.csv)" 停工
}

@test "so does one that is put back from a copy of its file, and written to" {
	needs_sqlite
	two_articles
	graphwalk update >/dev/null
	sqlite3 home/gaoku.db '.backup copy.db'
	article a 大桥停工 郑海峰在杭州调查。 | store put
	graphwalk update >/dev/null
	rm home/gaoku.db*
	mv copy.db home/gaoku.db
	for id in c d; do article $id 铁路通车 林致远剪彩。 | store put; done
	update_is_exact
}

@test "a purge also clears what the cache has of another article's earlier text" {
	article a 化工厂深夜向岚江排放废水 周慕白说。 | store put
	article b 化工厂深夜向岚江排放废水 转载。 | store put
	graphwalk update >/dev/null
	article b 更正 转载。 | store put
	store delete --purge a
	run -1 grep -rl 排放废水 home/graph-update
}

@test "an unreadable glossary is ignored, and a folder in the link's place is not removed" {
	two_articles
	printf '\xff\xfe\x00' >terms.csv
	graphwalk update | gives .articles 2
	rm home/graph
	mkdir home/graph
	fails 73 'is in the way' graphwalk update
}
