#!/usr/bin/env bats
# The fields that search adds to its hits, and how report shows them.
# shellcheck disable=SC1112 # Chinese text has curly quotation marks
# bats file_tags=sqlite,cluster

load ../support/helpers
load search

news() {
	store put <<-'EOF'
		{"id":"a","title":"𠮷田谈<规划>","content":"　　开头。他说：“‘十五五’规划很好！”规划第3.5节\n规划之外。无关。"}
	EOF
}

@test "a passage is a sentence, with offsets in characters of the original field" {
	news
	search --passages 十五五规划 | gives ._passages \
		'[{"field":"content","start":5,"end":20,"text":"他说：“‘十五五’规划很好！”","matches":[{"start":10,"end":16}]}]'
	search --passages 规划 | gives '._passages[] | [.field, .start, .text]' \
		'["title",0,"𠮷田谈<规划>"] ["content",5,"他说：“‘十五五’规划很好！”"] ["content",20,"规划第3.5节"] ["content",28,"规划之外。"]'
	search --passages 开头 | gives '._passages[] | [.start, .end]' '[2,5]'
	search --passages 之外。无 | gives '._passages[].text' 规划之外。无关。
	search --passages | gives ._passages '[]'
	search 规划 | gives ._passages null
	fails 64 --count search --passages --count 规划
}

@test "passages follow a query's fields, leave out what it excludes, and show only what is near" {
	news
	search --passages -q 'title:规划 OR -开头' | gives '._passages[].field' title
	search --passages --in content -q '规划 NEAR/0 之外' | gives '._passages[] | [.text, .matches[].start]' \
		'["规划之外。",28,30]'
}

@test "every format has the passages" {
	news
	has "$(search --passages --format csv 之外)" '""text"":""规划之外。""'
	has "$(search --passages --format table 之外)" 规划之外。
	same "$(on_terminal 'NO_COLOR=1 search --passages 之外 3.5' | tail -n +2)" $'    规划第3.5节\n    规划之外。'
}

@test "a ranked search gives scores, best first" {
	contents 芯片芯片 芯片和其他很多事情 无关
	search --fuzzy 芯片 | jq -se '.[0]._score > .[1]._score and .[1]._score > 0'
	search --sort relevance 芯片 | gives '._score > 0' 'true true'
	search 芯片 | gives ._score 'null null'
}

@test "the store keeps none of the fields that a search adds" {
	news
	search --fuzzy --passages 规划 | jq -c '._copies = ["x"]' >hits
	store put hits
	jq -c 'del(._version)' hits | store put -c picks
	store get a | gives '[._version, ._score, ._passages, ._copies]' '[1,null,null,null]'
	store get -c picks a | gives '[._score, ._passages, ._copies]' '[null,null,null]'
}

@test "report highlights the matches, and opens a long article with its passages" {
	news
	search --passages 规划 | report >page
	has "$(<page)" '𠮷田谈&lt;<mark class="match">规划</mark>&gt;'
	has "$(<page)" '<mark class="match">规划</mark>之外'
	jq -nc '{id: "b", content: ("闲话。" * 200 + "大桥通车了。尾声。")}' | store put
	has "$(search --passages 通车 | report)" $'<p>大桥<mark class="match">通车</mark>了。</p>\n<details>'
	lacks "$(search --passages 通车 | jq -c '.content |= "改" + .' | report)" '<mark'
}
