#!/usr/bin/env bats
# shellcheck disable=SC2016,SC2154 # $x is jq's; run sets stderr

load ../support/helpers
load report

# page FILTER [OPTION...]: makes page.html of the records that a jq filter gives.
page() {
	record "$1" | report "${@:2}" >page.html
}

@test "report behaves as every program does" {
	behaves_as_program report
	behaves_as_reader '{"title":"北京"}' report
	behaves_as_writer report /dev/null
	fails 64 fr report --lang fr /dev/null
	fails 64 'more headings than files' report --heading a --heading b /dev/null
}

@test "no records give a page that says so, in either language" {
	page empty
	shows '//html/@lang | //main' 'zh-CN|没有可显示的记录。'
	page empty --lang en --title Monday --subtitle early
	shows '//html/@lang | //h1 | //header//span[1] | //main' \
		'en|Monday|early|There are no records to show.'
}

@test "hot words are bars in proportion" {
	echo '{"content":"茶叶，茶叶，茶叶，茶叶，港口。"}' | hotwords | report --lang en >page.html
	shows '//h2 | //li/*[@class != "bar"] | //li/small' 'Hot words|茶叶|4|1 article|港口|1|1 article'
	shows '//*[@class="bar"]/i/@style' 'width:100.0%|width:25.0%'
}

@test "trend lines share one scale, and keep the distance between days" {
	page '{word: "茶", freq: 4, day: "2024-02-28"}, {word: "港", freq: 1, day: "2024-02-29"},
	      {word: "茶", freq: 2, day: "2024-03-03"}, {word: "桥", freq: 9, day: null}' --lang en
	shows '//*[@class="label"]' '茶|港'
	shows '//*[@class="line"]/@d' 'M 0.0 0.0 250.0 100.0 1000.0 50.0|M 0.0 100.0 250.0 75.0 1000.0 100.0'
	shows '//*[contains(@class, "left-out")]' 'Not drawn: 1 word of articles with no date.'
}

@test "statistics are columns with totals, a gap for a missing month, and supplements apart" {
	page '{period: "2023-12", events: 1, articles: 2000, normal: 1500, supplement: 500},
	      {period: "2024-03", events: 2, articles: 1000, normal: 1000, supplement: 0}'
	shows //dd '3|3,000|2,500|500'
	shows '//*[@class="plot"]//i/@style' 'left:0.000%;height:100.0%|height:25.0%|left:75.000%;height:50.0%'
}

@test "the name that near was asked about is drawn as what it is" {
	page '{near: "云岚", nearType: "POSITION", name: "周岚", type: "PERSON", count: 1}'
	shows '//*[@class="legend"]/li' '地点|人物'
}

@test "a timeline runs from the newest, names a day once, and lists an event's articles" {
	page '{eventName: "甲", eventTime: "2024-03-01T09:00:00+08:00"},
	      {eventName: "乙", eventTime: "2024-03-01T17:00:00Z", articles: [{title: "稿"}]},
	      {eventName: "丙", eventTime: "2024-03-01T10:00:00+08:00"}'
	shows '//ol/li/time' '2024-03-02|2024-03-01|'
	shows '//*[@class="label"]/text() | //*[@class="headlines"]//span' '乙|稿|丙|甲'
}

@test "a term is marked where pedia found it, whatever characters come before" {
	printf '%s\n' term,abstract,url '北京,首都,https://example.org/北京' >terms.csv
	record '{title: "t", content: "𠮷田<访问>北京。\n再到北京。"}' | pedia -g terms.csv | report >page.html
	shows '//*[@class="text"]/p/text() | //mark' '𠮷田<访问>|北京|。|再到|北京|。'
	shows '(//*[@class="card"])[1] | (//*[@class="card"])[1]/a/@href' \
		'北京首都 查看词条|https://example.org/北京'
}

@test "positions that overlap, lie outside the text or are no positions lose no text" {
	page '{content: "一二三四五", pedia: [7, {positions: "x"},
	      {positions: [[1, 3], [2, 4], [4, 99], [-1, 1], [3, 3], [0], ["a", null], 5]}]}'
	shows '//*[@class="text"]/p/text() | //mark' '一|二三|四五'
}

@test "only web addresses become links" {
	page '{title: "t", url: ("javascript:alert(1)", " javascript:x", "data:text/html,x",
	      "file:///x", "//example.org", "HTTPS://example.org/?a=1&b=\"")}'
	shows '//@href | //@src' 'HTTPS://example.org/?a=1&b="'
}

@test "a job shows its state and cause, and not its command" {
	run -3 jobctl run load -- sh -c 'exit 3' private-word
	jobctl status | report --lang en >page.html
	shows '//li/b | //*[contains(@class, "tag")]' 'load|Failed'
	has "$(<page.html)" 'status 3'
	lacks "$(<page.html)" private-word
}

@test "mixed records get a section for each kind, and days are not charted with months" {
	page '{word: "a", freq: 1}, {title: "t"}, {word: "b", freq: 1}, {other: 1},
	      {day: "2024-03-01", count: 1}, {month: "2024-03", count: 2},
	      {source: "a", count: 1}, {status: "b", count: 1}' --lang en
	shows //h2 'Hot words|Articles|Records|Counts over time|Counts over time|Counts|Counts'
	shows '//section[1]//*[@class="label"] | //dd' 'a|b|1|2'
}

@test "each file has its own sections and heading" {
	record '{word: "a", freq: 1}' >words
	report --heading 人物 --heading - --heading 空 words words /dev/null /dev/null >page.html
	shows //h2 '人物|热词|空'
	shows //nav/a '人物|热词|空'
}

@test "much input gives a small page that says what it left out" {
	page '(range(20000) | {word: "w\(.)", freq: 1}), {content: ("字" * 500000)},
	      (range(3000) | {kind: "vertex", id: "\(.)"}, {kind: "edge", from: "0", to: "\(.)"})' \
		--lang en --limit 5
	shows '//*[contains(@class, "left-out")]' \
		'Of 20,000 words, this shows 5.|The last 480,000 characters are left out.|Of 3,000 names, this shows 5.'
	shows '//*[@class="edge"]/title' '0 — 0: 1|0 — 1: 1|0 — 2: 1|0 — 3: 1|0 — 4: 1'
	(($(wc -c <page.html) < 100000))
}

@test "fields of the wrong type, and absurd numbers, break no page" {
	every_kind | jq -c '. as $record | keys[] as $name |
		(null, true, "", "\u0000", -1, 0, 1e308, [], [[]], [null], {}) as $value |
		$record | .[$name] = $value' | report --limit 1000 >page.html
	same "$(tail -n 1 page.html)" '</html>'
	run -1 grep -Eoi '\(null\)|\b(nan|inf)\b' page.html
}

@test "--out keeps the old page if the input is lost, or Graphviz is missing" {
	echo old >page.html
	echo '{"title":"好"}' >good.ndjson
	echo '{oops' >bad.ndjson
	fails 65 'no page was written' report --out page.html bad.ndjson
	fails 66 absent.ndjson report --out page.html good.ndjson absent.ndjson
	record '{kind: "vertex", id: "a"}' >graph.ndjson
	fails 69 'install the package graphviz' env PATH="$GAOKU_BIN" report --out page.html graph.ndjson
	same "$(<page.html)" old
	fails 65 bad.ndjson:1: report --out page.html good.ndjson bad.ndjson
	shows //h3 好
	fails 73 'not a plain file' report --out . /dev/null
}

@test "in a browser, markup in any field is text, loads nothing and does not widen a phone's page" {
	every_kind >records.ndjson
	report --title "$NASTY" --subtitle "$NASTY" --heading "$NASTY" records.ndjson >page.html
	run -0 browse page.html width=360 \
		'ask=document.querySelectorAll("script, img, [onerror], [href^=javascript]").length' \
		'ask=document.documentElement.scrollWidth' \
		'ask=[...document.querySelectorAll("section")].map(section => section.textContent)' \
		'ask=[document.title, document.querySelector("h3").innerText]'
	same "${lines[*]:0:2}" '0 360'
	jq -c --arg x "$NASTY" '[length, all(contains($x))]' <<<"${lines[2]}" | gives . '[14,true]'
	same "${lines[3]}" "$(record '[$x, $x]')"
}

@test "in a browser, a card shows on hover, on focus and on a tap, and fits the screen" {
	local cards='ask=[...document.querySelectorAll(".card")].filter(card => {
		const box = card.getBoundingClientRect();
		return box.width && box.left >= 0 && box.right <= innerWidth;
	}).map(card => card.lastChild.data).join()'

	page '{title: "t", content: "从北京到上海", pedia: [
		{term: "北京", abstract: "首都", positions: [[1, 3]]},
		{term: "上海", abstract: "港口", positions: [[4, 6]]}]}'
	run -0 browse page.html "$cards" 'hover=.term + .term mark' "$cards" hover=h1 "$cards" \
		key=Tab "$cards" width=360 tap=h1 "$cards" 'tap=.term + .term mark' "$cards"
	same "${lines[*]}" '"" "港口" "" "首都" "" "港口"'
}
