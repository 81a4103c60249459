#!/usr/bin/env bats
# shellcheck disable=SC2016,SC2154 # $x is jq's; run sets stderr
# bats file_tags=sqlite,cluster

load ../support/helpers
load report

setup() {
	scratch_home
	export GAOKU_NOW=2026-03-25
	pipelines=$ROOT/pipelines sample=$ROOT/share/sample
}

load_sample() {
	"$pipelines/ingest.sh" "$sample/news.csv"
}

@test "report.sh has help, and refuses what it does not know" {
	run -0 "$pipelines/report.sh" --help
	has "$output" 'Usage: report.sh'
	fails 64 no-such-option "$pipelines/report.sh" --no-such-option
	fails 64 'needs a value' "$pipelines/report.sh" --out
	fails 64 'zh or en' "$pipelines/report.sh" --lang=fr
}

@test "nightly.sh ends with a morning page of every section" {
	load_sample
	events add "$sample/events.csv" >/dev/null
	jobctl run backup -- true
	GAOKU_GLOSSARY=$sample/glossary.csv "$pipelines/nightly.sh"
	cp home/report.html page.html
	shows '//header//span[1]' '2026-03-19 – 2026-03-25'
	shows //h2 '要闻|热词|上升词|人物|地点|热词走势|发稿量|事件与稿件|事件时间线|关联：周明川|最新稿件|定时任务'
	shows '//article[1]//h3 | //article[1]//mark' '云岚市今晚有大雨|青溪县|茶叶'
	[[ -n ${GAOKU_TEST_CLUSTER:-} ]] ||
		same "$(browse page.html width=360 ask=document.documentElement.scrollWidth)" 360
}

@test "an empty archive, a quiet week and a missing graph still give a page" {
	"$pipelines/report.sh" --lang en --out page.html --all
	shows '//section/*' 'Newest articles|There are no records to show.'
	load_sample
	GAOKU_NOW=2027-01-01 "$pipelines/report.sh" --lang en --out page.html
	shows '//section/*' 'Newest articles|There are no records to show.'
	"$pipelines/report.sh" --lang en --out page.html --all
	shows //h2 'Hot words|People|Places|Trends|Published|Newest articles'
}

@test "yesterday's page stays when a step dies, or --near names nothing" {
	load_sample
	"$pipelines/graph.sh"
	"$pipelines/report.sh" --near 青溪县
	cp home/report.html page.html
	has "$(texts page.html //h2)" 关联：青溪县
	fails 66 火星 "$pipelines/report.sh" --near 火星
	replace hotwords '"$real" "$@" | head -n 1; exit 70'
	run -70 "$pipelines/report.sh"
	cmp home/report.html page.html
}

@test "markup in a title is text in every drawing" {
	record '{id: "a", title: $x, content: "市长林致远访问上海。"}' | segment | store put
	"$pipelines/graph.sh"
	for format in svg graphml dot; do
		graphwalk path 林致远 上海 --format $format >"path.$format"
	done
	same "$(texts path.svg '//*[@class="vertex"]/*[name()="title"]')" "林致远|$NASTY|上海"
	same "$(texts path.graphml '//*[@key="name"]')" "林致远|$NASTY|上海"
	dot -Tsvg path.dot >dot.svg
	has "$(texts dot.svg '//*[name()="text"]')" '<script>alert'
	same "$(texts dot.svg '//*[name()="script" or name()="img"]')" ''
	graphwalk path 林致远 上海 | report --lang en >page.html
	shows '//h2 | //*[@class="legend"]/li' 'Graph: 林致远 – 上海|Person|Article|Place'
	shows '//*[@class="vertex"]/title' "林致远|$NASTY|上海"
}
