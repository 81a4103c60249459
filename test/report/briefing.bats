#!/usr/bin/env bats
# shellcheck disable=SC2016 # $x is jq's
# bats file_tags=sqlite,cluster

load ../support/helpers
load report

setup() {
	scratch_home
	export GAOKU_NOW=2026-03-25 PATH=$PATH:$ROOT/pipelines
}

# Loads articles from lines of an id, a day of March 2026, a source, a title and content.
put() {
	jq -Rc 'split(" ") | {id: .[0], publishTime: "2026-03-\(.[1])", source: .[2], title: .[3],
		content: .[4], url: "http://127.0.0.1/\(.[0])"}' | segment | store put
}

# follow NAME defines a story of the titles with that name, and prints its id.
follow() {
	stories add --name "$1" --query "title:$1" | jq -r .id
}

# file_under NAME ID... files articles under a new event.
file_under() {
	events link "$(events add --name "$1" --time 2026-03-24 | jq -r .id)" "${@:2}"
}

load_news() {
	put <<-'EOF'
		plan 14 晚报 岚江大桥下周验收 岚江大桥将在下周接受专家组的验收。
		soon 20 晚报 岚江大桥即将迎来车流 岚江大桥再过两天就会迎来第一批车辆。
		open 22 日报 岚江大桥正式通车 云岚日报3月22日电（记者王岚）江面上起了薄雾，风很轻。岚江大桥今天正式通车，过江只需五分钟。
		again 22 晚报 岚江大桥今天正式通车 江面上起了薄雾，风很轻。岚江大桥今天正式通车，过江只需五分钟。
		jam 24 快报 岚江大桥早高峰出现拥堵 交警在早高峰疏导了桥头排队的车辆。
		tea1 23 晚报 青溪春茶开采 青溪县的三万亩茶园今天开始采摘春茶。
		tea2 24 晚报 青溪春茶价格上涨 今年头采春茶的收购价比去年高出两成。
		fire1 24 晚报 北山仓库起火 北山的一座仓库凌晨起火，没有人受伤。
		fire2 24 日报 消防员扑灭北山大火 消防员用两个小时扑灭了北山的大火。
	EOF
	tea=$(follow 青溪春茶) bridge=$(follow 岚江大桥)
}

@test "briefing behaves as every program does" {
	behaves_as_program briefing
	same "$(briefing)" ''
	load_news
	behaves_as_writer briefing
}

@test "stories lead by coverage, each with the sentence of its busiest day and differing reports" {
	load_news
	briefing --since 7d | gives '.name, .periodCount, .periodOutlets' '岚江大桥 4 3 青溪春茶 2 1'
	briefing --since 7d -n 1 | gives '.trend, .sentence' 'rising 岚江大桥今天正式通车，过江只需五分钟。'
	briefing --since 7d -n 1 | gives '.reports[].publishTime[8:10]' '22 24 20'
	briefing | gives .periodCount '5 2'
}

@test "events take the places left, unless a story has told them" {
	load_news
	file_under 北山仓库起火 fire1 fire2
	file_under 大桥通车 open again soon
	briefing --since 7d | gives '.kind, .name' 'story 岚江大桥 story 青溪春茶 event 北山仓库起火'
	stories delete "$bridge" "$tea"
	briefing --since 7d | gives '.name, .periodCount' '大桥通车 3 北山仓库起火 2'
	store disable fire1 open again soon
	briefing --since 7d | gives .sentence 消防员用两个小时扑灭了北山的大火。
}

@test "a large event goes before small stories, but not before the first three" {
	for name in 东港 西港 南港 北港; do
		printf '%s\n' "${name}1 23 晚报 ${name}开工 。" "${name}2 24 晚报 ${name}招工 。" | put
		follow "$name" >/dev/null
	done
	printf 'fire%s 24 晚报 仓库起火 。\n' 1 2 3 4 | put
	file_under 仓库起火 fire{1..4}
	briefing | gives .kind 'story story story event story'
}

@test "a sentence has no dateline, even below several headings" {
	printf '%s\n' '{"id":"a","title":"港口开工","publishTime":"2026-03-24","content":' \
		'"一\n二\n三\n云岚网消息：云岚市的新港口今天上午正式开工。"}' | jq -c | store put
	follow 港口 >/dev/null
	briefing | gives .sentence 云岚市的新港口今天上午正式开工。
}

@test "the morning page leads with stories, and links to their reports and timeline pages" {
	load_news
	report.sh --lang en -o page.html
	shows '(//h2)[1] | //*[@class="story"]/h3' 'Top stories|岚江大桥|青溪春茶'
	shows '(//*[@class="story"])[1]/*[@class="meta"]/*' \
		'↑ Rising|4 articles|3 outlets|1 in the period before|Timeline (5 articles)'
	shows '((//*[@class="story"])[1]//@href)[position() < 3]' \
		"./page-stories/$bridge.html|http://127.0.0.1/jam"
	same "$(texts "page-stories/$bridge.html" '//h1 | //li/time')" \
		'岚江大桥|2026-03-24|2026-03-22|2026-03-20|2026-03-14'
	report.sh -o page.docx
	has "$(unzip -p page.docx word/_rels/document.xml.rels)" "\"page-stories/$bridge.docx\""
	has "$(unzip -p "page-stories/$bridge.docx" word/document.xml)" 岚江大桥下周验收
	[[ -e page-stories/$bridge.html ]]
}

@test "a timeline page is rewritten only after a change, and goes when its story leaves the page" {
	load_news
	report.sh
	touch home/report-stories/notes.html
	inode=$(stat -c %i "home/report-stories/$bridge.html")
	report.sh
	same "$(stat -c %i "home/report-stories/$bridge.html")" "$inode"
	store disable plan tea1 tea2
	report.sh
	same "$(cd home/report-stories && echo *)" "$bridge.html notes.html"
	run -1 grep -r '验收\|春茶' home/report*
}

@test "a purge clears an article's sentence, title and link from every page" {
	load_news
	report.sh
	grep -q 127.0.0.1/plan home/report-stories/*
	store delete --purge plan tea1 tea2
	run -1 grep -r '验收\|三万亩\|收购价\|/plan\|/tea' home/report*
	has "$(<"home/report-stories/$bridge.html")" 早高峰出现拥堵
}

@test "a story's texts stay text, in a page and in a document" {
	record '{id: $x, title: $x, source: $x, url: "javascript:alert(1)"} as $report |
		{id: $x, name: $x, state: $x, outletCount: 1, names: [$x]} |
		. + {sentence: $x, sentenceFrom: $x, reports: [$report, 1]},
		. + {timeline: [{date: $x, keyReport: $report}, {}, 1]}' >stories.ndjson
	report --story-pages 'a b' -o page.html stories.ndjson
	report -o page.docx stories.ndjson
	shows '//h3 | //*[@class="text"]' "$NASTY|$NASTY"
	shows '//script | //img | //a[not(starts-with(@href, "#") or starts-with(@href, "./a%20b/%3C"))]' ''
}
