#!/usr/bin/env bats
# ingest on JSON as services and databases export it.
# shellcheck disable=SC2154,SC2016 # bats's run sets output and stderr, and MongoDB's names have a $

load ../support/helpers

LIST='[{"id":1,"title":"甲","content":"一"},{"id":2,"title":"乙","content":"二"}]'

@test "articles are found inside wrappers, in any layout" {
	local wrapper layout

	for wrapper in '{articles: .}' '{code: 0, msg: "ok", data: {total: 2, list: .}, more: [1]}' '{content: .}' \
		'{body: {a: {b: {c: .}}}}' '{title: "日报", description: "简介", items: .}' '{RECORDS: .}' \
		'{data: {top: .[:1], channels: [{id: 9, title: "时政"}], images: ., rest: .[1:]}}' \
		'map({name: "栏目", news: [.]})' 'map({key: (.id | tostring), value: .}) | from_entries' \
		'{data: {edges: map({node: .})}}' '.[] | {code: 0, data: .}' '(.[:1], .[1:], []) | {data: {list: .}}'; do
		for layout in -c -M; do
			jq "$layout" "$wrapper" <<<"$LIST" | ingest | gives '.id + .title + .content' '1甲一 2乙二'
		done
	done
}

@test "an article that has lists of objects stays one article" {
	local name

	for name in entities images comments related items list data; do
		jq --arg name "$name" '{title: "丙", content: "三", ($name): .}' <<<"$LIST" | ingest |
			gives "[.title, (.$name | length)]" '["丙",2]'
		jq --arg name "$name" '{id: 3, title: "丙", date: "2024-03-05", ($name): .}' <<<"$LIST" | ingest | gives .title 丙
	done
	jq '{title: "丙", related: .}' <<<"$LIST" | ingest | gives .title 丙
	fails 65 'found no column for title or content' ingest <(jq '{name: "丙", comments: .}' <<<"$LIST")
}

@test "--map applies inside a wrapper" {
	ingest --map title=name <<<'{"data":[{"name":"甲"},{"name":"乙"}]}' | gives .title '甲 乙'
}

@test "Elasticsearch's hits give their documents" {
	local hits='[{"_index":"n","_id":"a","_source":{"title":"甲"}},{"_id":"b","_source":{"id":7,"title":"乙"}}]'

	jq '{took: 1, _shards: {total: 1}, hits: {total: {value: 2}, hits: .}}' <<<"$hits" | ingest |
		gives '[.id, .title, ._index]' '["a","甲",null] ["7","乙",null]'
	jq -c '.[]' <<<"$hits" | ingest --map id=_id | gives .id 'a b'
}

@test "a wrapper may be larger than a record, and a bad element costs no other" {
	jq -nc '{data: {list: [range(500) | {id: ., title: "大桥通车"}]}}' >big.json
	same "$(GAOKU_MAX_RECORD=1K ingest big.json | wc -l)" 500
	printf '%s\n' '{"data":[' '{"title":"甲"},' '{"title":oops},' '{"title":"乙"}],"total":3}' >bad.json
	fails 65 'bad.json:3: ' ingest bad.json
	gives .title '甲 乙' <<<"$output"
	fails 65 'cut short' ingest <(head -n 2 bad.json)
	gives .title 甲 <<<"$output"
}

@test "WordPress posts give their rendered text, if they are public" {
	ingest <<<'[{"id":1,"date":"2024-03-05T10:00:00","title":{"rendered":"大桥通车"},"content":{"rendered":"<p>今天通车。</p>"}}]' |
		gives '[.title, .content, .publishTime]' '["大桥通车","今天通车。","2024-03-05T10:00:00+08:00"]'
	jq -n '("publish", "draft") | {id: 1, status: ., date: "2024-03-05T03:00:00", date_gmt: "2024-03-05T02:00:00",
		title: {rendered: "甲&#8211;乙"}, guid: {rendered: "x"}}' >posts.json
	fails 0 'left out 1 item' ingest posts.json
	gives '[.id, .title, .publishTime, .guid]' '["1","甲–乙","2024-03-05T10:00:00+08:00",{"rendered":"x"}]' <<<"$output"
}

@test "MongoDB's dates, keys and numbers are read in each of their forms" {
	local date

	for date in '"2024-03-05T02:00:00Z"' '"2024-03-05T02:00:00.000+0000"' 1709604000000 '{"$numberLong":"1709604000000"}'; do
		ingest <<<'{"_id":{"$oid":"65e6"},"title":"甲","date":{"$date":'"$date"'},"n":{"$numberInt":"1"}}' |
			gives '[.id, .publishTime, .n]' '["65e6","2024-03-05T10:00:00+08:00",{"$numberInt":"1"}]'
	done
	ingest <<<'{"id":{"$numberLong":"7300000000000000001"},"title":"甲","date":{"$date":{"$numberLong":"-86400000"}},
		"deleted":{"$numberInt":"1"}}' |
		gives '.id, .publishTime, .status' '7300000000000000001 1969-12-31T08:00:00+08:00 DELETE'
}

@test "a list of paragraphs becomes lines" {
	local list

	for list in '["一","","二"]' '["<p>一</p>","二"]' '["<b>一</b>","二"]' \
		'[{"type":"p","text":"一"},{"type":"image","value":"a.jpg"},{"data":{"text":"二"}}]' \
		'[{"children":[{"text":""},{"text":"一"}]},{"children":[{"text":"二"}]}]'; do
		ingest <<<'{"title":["甲"],"source":{"name":"日报"},"content":'"$list}" |
			gives '[.title, .source, .content]' '["甲","日报","一\n二"]'
	done
	fails 65 'field "content"' ingest <<<'{"title":"甲","content":[{"unknown":"一"}]}'
}

@test "NaN and Infinity, as Python writes them, are null" {
	local row='{"n":[NaN,-Infinity],"title":"NaN","time":NaN}' form

	for form in "$row" "[$row]" "{\"score\":Infinity,\"data\":[$row]}" "${row//,\"/,$'\n'\"}"; do
		echo "$form" | ingest | gives '[.n, .title, .publishTime]' '[[null,null],"NaN",null]'
	done
}

@test "JSON:API's and Django's documents keep their keys as ids" {
	echo '{"data":[{"type":"post","id":"5","attributes":{"title":"甲","content":"一"}}]}' |
		ingest | gives '.id, .title' '5 甲'
	echo '[{"model":"news.article","pk":6,"fields":{"title":"乙","paragraphs":["一","二"]}}]' |
		ingest | gives '[.id, .content]' '["6","一\n二"]'
}

@test "a wrapper with an empty content of its own is no article" {
	echo '{"title":"头条","content":"","list":[{"title":"甲","content":"一"},{"title":"乙","content":"二"}]}' |
		ingest | gives .title '甲 乙'
}
