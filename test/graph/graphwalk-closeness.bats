#!/usr/bin/env bats
# bats file_tags=sqlite,cluster
# What the graph knows from the articles' text: their times, their sentences and their lists.

load ../support/helpers

# article ID DATE TITLE CONTENT
article() {
	jq -nc '$ARGS.positional |
		{ id: .[0], publishTime: (.[1] | select(. != "") // null), title: .[2], content: .[3] }' \
		--args "$@"
}

# people NAME [OPTION...]
people() {
	graphwalk near --type PERSON "$@"
}

three_months() {
	{
		article jan 2024-01-10 一月会谈 市长林致远会见周慕白。
		article feb '2024-02-29 23:30' 二月会谈 市长林致远会见郑海峰。
		article mar 2024-03-01 三月会谈 市长林致远会见周慕白。
		article far 2024-03-05 港口开工 市长郑海峰会见周慕白。
		article undated '' 某日会谈 市长林致远会见孙立新。
	} >articles
}

@test "a name in the same sentence outranks one that is only in the same articles" {
	{
		article a '' 会谈 '市长林致远会见周慕白。工程师郑海峰介绍了情况。'
		article b '' 调研 '市长林致远前往工地。工程师郑海峰介绍了情况。'
		article c '' 调研 '市长林致远前往码头。工程师郑海峰介绍了情况。'
	} | store put
	graphwalk update
	people 林致远 | gives '[.name, .close, .count]' '["周慕白",1,1] ["郑海峰",0,3]'
	people 林致远 | gives '.count / (.count + 1) * (.strength + 1 | log2) *
		(.lift * .lift + 1 | log2) / 2 - .score | fabs < 0.001' 'true true'
}

@test "the guest of a meeting outranks those who often attend with a person" {
	{
		article talks '' 市长会见周慕白 '周慕白来访。周慕白发言。周慕白告辞。林致远、郑海峰、孙立新等参加。'
		for n in {1..20}; do
			article "list$n" '' 大会 '大会今天开幕。林致远、郑海峰、孙立新等参加。'
		done
	} | store put
	wordlib add --type PERSON 林致远 郑海峰 孙立新 周慕白
	graphwalk update
	people 林致远 --limit 1 | gives .name 周慕白
}

@test "those who also attended are not close, however the list is written" {
	lists=('林致远、郑海峰、孙立新等参加。' '副市长林致远，秘书长郑海峰，局长孙立新出席。'
		'林致远（女）、郑海峰和孙立新出席。' '林致远　郑海峰　孙立新')
	{
		article talks '' 会谈 市长林致远会见周慕白。
		for n in "${!lists[@]}"; do
			article "list$n" '' 大会 "大会今天开幕。${lists[n]}"
		done
	} | store put
	wordlib add --type PERSON 林致远 郑海峰 孙立新
	graphwalk update
	people 林致远 | gives '[.name, .close, .count]' '["周慕白",1,1] ["孙立新",0,4] ["郑海峰",0,4]'
	graphwalk expand 林致远 --depth 1 --limit 2 | gives 'select(.type == "DOCUMENT") | .id' talks
}

@test "a name of two types is close as each of them only where the text has that type" {
	article a '' 消息 '市长林致远会见周慕白。孙立新在读《周慕白》。' | graphgen --out g
	graphwalk publish g
	graphwalk near 林致远 | gives 'select(.name == "周慕白") | [.type, .close]' '["PERSON",1] ["LITERARY",0]'
}

@test "a path goes through the article that has both names in one sentence" {
	{
		article a '' 各自讲话 市长林致远讲话。随后周慕白发言。
		article b '' 会谈 市长林致远会见周慕白。
		article c '' 各自讲话 市长林致远讲话。随后周慕白发言。
	} | store put
	graphwalk update
	graphwalk path 林致远 周慕白 | gives 'select(.type == "DOCUMENT") | .id' b
}

@test "a window gives the answers of a graph of that time alone" {
	three_months
	store put <articles
	ask() {
		graphwalk near 林致远 "$@"
		graphwalk expand 林致远 --depth 4 "$@"
		graphwalk path 林致远 郑海峰 "$@"
	}
	for window in --until=2024-02 --since=2024-03 '--since=2024-02-29 --until=2024-03-01'; do
		read -ra options <<<"$window"
		graphwalk update "${options[@]}"
		ask >expected
		graphwalk update
		ask "${options[@]}" | diff expected -
	done
	GAOKU_NOW=2024-03-02 people 林致远 --since 3d | gives '[.name, .total]' '["周慕白",1] ["郑海峰",1]'
	people 林致远 --since 2025 | gives . ''
	graphwalk expand jan --since 2025 | gives . ''
	fails 1 'in that time' graphwalk path jan 周慕白 --since 2024-02
	fails 64 'later than' graphwalk near 林致远 --since 2025 --until 2024
}

@test "a window neither shows what is gone nor hides anything from the next query" {
	three_months
	store put <articles
	graphwalk update
	store disable mar
	store delete --purge jan
	people 林致远 --since 2024-02 | gives '[.name, .total]' '["郑海峰",2]'
	people 林致远 | gives '[.name, .close]' '["孙立新",1] ["郑海峰",1]'
	run -1 grep ^jan home/graph/placements
}

@test "drawings date their articles, even those that the store lacks" {
	three_months
	graphgen --out g articles
	graphwalk publish g
	for format in dot svg graphml; do
		has "$(graphwalk path 林致远 周慕白 --until 2024-01 --format $format)" 2024-01-10
	done
	has "$(graphwalk expand 郑海峰 | report)" '>2024-02-29<'
}

@test "the other files may be edited or published without the placements, which are checked" {
	three_months
	graphgen --out g articles
	sed -i '/^jan#/d; /#jan#/d' g/{vertex,edge}.csv
	for file in g/*.csv; do
		iconv -t UTF-16 "$file" >converted && mv converted "$file"
	done
	graphwalk publish --encoding UTF-16 g
	people 周慕白 | gives '[.close, .count]' '[1,1] [1,1]'
	printf 'mar\t\t12345678:1\n' >>g/placements
	fails 65 'placements:6: expected a key' graphwalk publish --encoding UTF-16 g
	rm g/placements
	graphwalk publish --encoding UTF-16 g
	people 周慕白 | gives '[.close, .count]' '[0,1] [0,1]'
}
