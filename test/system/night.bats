#!/usr/bin/env bats
# Each step of the night handles what changed since its last successful run, and only that.
# bats file_tags=sqlite,cluster
# shellcheck disable=SC2016

load ../support/helpers

setup() {
	scratch_home
	export GAOKU_NOW=2026-03-25 GAOKU_GLOSSARY=$PWD/terms.csv PATH=$ROOT/pipelines:$PATH
	printf '%s\n' word,explanation 茶叶,饮品 港口,码头 >terms.csv
}

# put ID DAY TITLE [CONTENT]
put() {
	printf '{"id":"%s","publishTime":"%s","title":"%s","content":"%s"}\n' "$1" "$2" "$3" "${4:-}" |
		store put
}

event() {
	events add --name "$2" --time "$1" >/dev/null
}

filings() {
	search --sort id | gives '.relationEvent.eventId // "-"' "$1"
}

# Changes what a step would find in every article, in a way that its checkpoint does not show. The
# next run then prints exactly the articles that it examines.
spoil_unseen() {
	store get -c checkpoints "$1" >checkpoint.ndjson
	search | jq -c "$2" | store put
	"$1" --changed --checkpoint later.ndjson >/dev/null
	jq -c --slurpfile later later.ndjson '.articles = $later[0].articles' checkpoint.ndjson |
		store put -c checkpoints --replace
}

@test "random changes and nights give what full runs give" {
	local nights=5

	[[ -z ${GAOKU_TEST_CLUSTER:-} ]] || nights=2
	echo "to repeat this test, set GAOKU_TEST_SEED=${GAOKU_TEST_SEED:-1}"
	python3 "$BATS_TEST_DIRNAME/night_property.py" "${GAOKU_TEST_SEED:-1}" "${GAOKU_TEST_STEPS:-$nights}" nightly.sh
}

@test "an old article is filed when it arrives, or when an event is added, renamed or retimed" {
	export GAOKU_AUTO_EVENTS=no
	put a 2019-05-01 岚江大桥通车 && put b 2019-06-01 青溪县春茶开采 && put c 2019-07-01 蓝港计划正式启动
	event 2019-06-01 暴雨预警发布 && event 2019-08-01 蓝港计划正式启动
	archive.sh
	filings '- - -'
	event 2019-05-02 岚江大桥通车
	events rename 20190601001 青溪县春茶开采
	echo '{"id":"20190801001","eventTime":"2019-07-01"}' | store put -c events
	archive.sh
	put late 2019-05-03 岚江大桥通车
	archive.sh
	filings '20190502001 20190601001 20190801001 20190502001'
}

@test "a tie is settled when an event, or a distant article that stands for one, goes away" {
	event 2019-05-01 岚江大桥通车 && event 2019-05-03 岚江大桥通车 && put a 2019-05-02 岚江大桥通车
	event 2019-06-01 青溪县春茶开采 && event 2019-06-01 暴雨预警发布 && put b 2019-06-01 两岸从此一线牵
	put far1 2018-01-01 两岸从此一线牵 && events link 20190601001 far1
	put far2 2018-01-01 两岸从此一线牵 && events link 20190601002 far2
	archive.sh
	filings '- - 20190601001 20190601002'
	echo '{"id":"20190503001","eventTime":"2020-01-01"}' | store put -c events
	events link 20190503001 far2
	archive.sh
	filings '20190501001 20190601001 20190601001 20190503001'
}

@test "archive.sh examines only the days near a change, unless it is given --full" {
	event 2019-05-01 岚江大桥通车 && put a 2019-05-01 岚江大桥通车
	event 2019-06-01 青溪县春茶开采 && put b 2019-06-01 青溪县春茶开采
	archive.sh
	spoil_unseen archive '.archiveReason.score = 0'
	archive --changed | gives .id ''
	wordlib add 茶开
	archive --changed | gives .id b
	archive --changed --full | gives .id 'a b'
	GAOKU_TZ=UTC archive --changed | gives .id 'a b'
	archive.sh --full
	search --sort id | gives .archiveReason.score '1 1'
}

@test "pedia.sh examines only the articles that have a changed term or word" {
	put tea 2019-05-01 茶 茶叶丰收。 && put port 2019-05-01 港 港口开工。 && put rail 2019-05-01 路 铁路通车。
	put rain 2019-05-01 雨 今晚有雨。
	pedia.sh
	spoil_unseen pedia '.pedia = null'
	pedia --changed | gives .id ''
	printf '%s\n' word,explanation 铁路,轨道 茶叶,树叶 >terms.csv
	pedia.sh
	search --sort id | gives '.pedia | [.[]?.abstract], . == null' '[] false ["轨道"] false [] true ["树叶"] false'
	pedia.sh --glossary <(cat terms.csv && echo 丰收,好收成)
	store get tea | gives '.pedia[].term' '茶叶 丰收'
	pedia.sh
	wordlib add 有雨
	wordlib add --list black 铁路
	pedia --changed | jq -s 'sort_by(.id)[]' | gives .id 'rail rain'
}

@test "a night leaves nothing for the next, which counts no words" {
	event 2026-03-24 青溪县春茶开采 && put a 2026-03-24 青溪县春茶开采 茶叶丰收。
	nightly.sh
	store dump -c checkpoints >checkpoints.ndjson
	replace hotwords '[[ $* == *--counted* ]] && exec "$real" "$@"'
	nightly.sh
	store dump -c checkpoints | cmp - checkpoints.ndjson
	has "$(<home/report.html)" 茶叶
	touch home/graph-update/stale
	run -1 nightly.sh --full
	[[ ! -e home/graph-update/stale ]]
	run -1 hotwords.sh --full
	run -1 report.sh --full
	GAOKU_NOW=2026-06-01 run -1 hotwords.sh
	wordlib add --list stop 茶叶
	run -1 report.sh
}

@test "a purge leaves no name in the word counts" {
	echo '{"id":"a","title":"剪彩","content":"郑海峰在上海剪彩。","publishTime":"2026-03-24"}' | segment | store put
	hotwords.sh && report.sh
	grep -rq 郑海峰 home/word-counts
	store delete --purge a
	run -1 grep -r 郑海峰 home
}

@test "a failed pipe, or a run with a window, moves no checkpoint" {
	event 2019-05-01 岚江大桥通车
	archive.sh && pedia.sh
	put a 2019-05-01 岚江大桥通车 港口开工。
	archive.sh --since 2020 && pedia.sh --since 2020
	(
		replace store '[[ $* != *--on-conflict* ]] || { cat >/dev/null; kill -9 $$; }; exec "$real" "$@"'
		run -137 archive.sh
		run -137 pedia.sh
	)
	search | gives '.archiveStatus, .pedia' 'NONE null'
	archive.sh && pedia.sh
	search | gives '.archiveStatus, .pedia[].term' 'AI 港口'
}

@test "a filing that lost to a write of another field is made by the next run" {
	event 2019-05-01 岚江大桥通车 && put a 2019-05-01 岚江大桥通车
	(
		replace archive '"$real" "$@" >held; echo "{\"id\":\"a\",\"views\":1}" | store put; cat held'
		archive.sh
	)
	filings -
	archive.sh
	filings 20190501001
}

@test "--changed refuses what it cannot honour" {
	fails 64 'need --changed' archive --checkpoint file
	fails 64 'reads the store' pedia --changed news.ndjson
	fails 64 'does not go with' archive --changed --review
	fails 64 'does not go with' pedia --changed --lookup 茶叶
}
