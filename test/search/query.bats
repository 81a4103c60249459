#!/usr/bin/env bats
# The query language of search --query. Every back end must pass these.
# shellcheck disable=SC2154 # bats's run sets output and stderr
# bats file_tags=sqlite,cluster

load ../support/helpers
load search

news() {
	events add <<<'{"id":"e1","eventName":"海峡会谈","eventTime":"2024-03-01"}' >/dev/null
	segment <<-'EOF' | store put
		{"id":"a","title":"伊朗与美国会谈","content":"外交部长王毅在北京表示，台湾是中国的一部分。","source":"新华社","materialType":"TEXT","url":"https://example.org/a?b=1","relationEvent":{"eventId":"e1"}}
		{"id":"b","title":"油价上涨","subTitle":"芯片短缺","content":"伊朗与以色列冲突，北京大学学者发表看法。","source":"人民日报","materialType":"VIDEO"}
		{"id":"c","title":"芯片出口","content":"美国限制芯片，国务院回应。","source":"新华社"}
		{"id":"d","title":"伊朗地震","content":"以色列未置评。","status":"DISABLE"}
	EOF
}

@test "terms combine with AND, OR, NOT, a minus and brackets, and OR binds least" {
	news
	finds a -q '伊朗 AND (美国 OR 以色列) NOT 油价'
	finds a -q '伊朗 -油价'
	finds 'a b' -q '伊朗 美国 OR 油价'
	finds 'a c' -q 'NOT 油价'
	finds b -q '-(美国 OR 台湾)'
	finds '' -q '伊朗 or 美国'
	finds '' '伊朗 OR 美国'
}

@test "brackets, quotes, colons and spaces may be full-width" {
	news
	finds a -q '（“伊朗”OR「芯片」）　－油价 source：新华社 ＮＯＴ 出口'
}

@test "a quoted phrase is text, whatever it holds" {
	contents 'a OR b' 'title:x (y)' 'say "no" \ -5' 'b a'
	finds 1 -q '"a OR b"'
	finds 2 -q '"title:x (y)"'
	finds 3 --literal -q '"\"no\" \\ -5"'
	finds '1 3 4' -q 'a'
}

@test "a field applies to a term or a group" {
	news
	finds 'b c' -q title:芯片
	finds b -q subtitle:芯片
	finds c -q 'content:芯片'
	finds c -q 'title:(芯片 -油价) source:(新华社 OR 岚江日报)'
	finds '' -q source:新华
	finds b -q type:video
	finds a -q 'url:https://example.org/a?b=1'
	finds 'a c' -q 'id:(a OR c OR d)'
	finds a -q event:e1
	finds a -q event:海峡会谈
}

@test "person, place and org find names of that type, in tagged and untagged articles" {
	news
	store put <<<'{"id":"u","content":"外交部长王毅在北京表示欢迎。"}'
	finds 'a u' -q 'person:王毅 place:北京'
	finds '' -q 'place:王毅 OR person:北京'
	finds 'a b u' -q 'entity:(北京 OR 北京大学)'
	finds c -q org:国务院
	finds b -q '北京 -place:北京'
}

@test "articles that were taken down are found only by naming their status" {
	news
	finds 'a b' -q '伊朗 -status:DELETE'
	finds 'a b' -q '伊朗 OR status:ENABLE -美国'
	finds d -q '伊朗 status:disable'
	finds d -q '-status:ENABLE'
	finds 'a b d' -q '伊朗 status:all'
	finds 'a b d' --status all -q 伊朗
	finds '' --status ENABLE -q status:DISABLE
}

@test "NEAR counts the characters between two matches, in either order, within one field" {
	contents 王毅台湾 '王毅“𠮷”台湾' 台湾一二三四王毅 王毅
	store put <<<'{"id":"5","title":"王毅","content":"台湾"}'
	finds 1 -q '王毅 NEAR/0 台湾'
	finds 1 -q '王毅 NEAR/2 台湾'
	finds '1 2' -q '王毅 NEAR/3 台湾'
	finds '1 2 3' -q '王毅 NEAR/4 台湾'
	finds '1 2 3' -q '王毅 NEAR/1000 (台湾 OR 香港)'
	finds '' -q '王毅 NEAR/9 王毅'
	finds '2 3 4 5' -q '王毅 -(王毅 NEAR/0 台湾)'
}

@test "a query combines with arguments and the other options" {
	news
	finds a 美国 -q '伊朗 OR 以色列'
	finds a -q 伊朗 -q 美国
	finds 'a b' --any 台湾 油价 -q 伊朗
	finds a --in title -q '伊朗 content:台湾'
	finds b --in content -q 伊朗
	finds '' --exact -q '色列'
	finds c --fuzzy -q '芯片禁令 source:新华社'
	finds '' --fuzzy -q '"芯片禁令"'
	finds e1 -c events -q '海峡 NEAR/0 会谈'
	search -q '伊朗 OR 芯片' --by source | gives '[.source, .count]' '["新华社",2] ["人民日报",1]'
}

@test "with --in media, NEAR holds within one caption" {
	store put <<-'EOF'
		{"id":"1","title":"甲","mediaText":[{"text":"大桥今天合龙","start":3,"end":4},{"text":"大桥"}]}
		{"id":"2","title":"大桥合龙","mediaText":[{"text":"大桥"},{"text":"合龙"}]}
	EOF
	search --in media -q '大桥 NEAR/2 合龙' | gives '[.id, ._mediaHits[].start]' '["1",3]'
}

@test "an error shows its place" {
	run -64 search -q '伊朗 AND (美国 OR )'
	same "$output" 'search: could not read the query at character 15: expected a term before the bracket
  伊朗 AND (美国 OR )
                    ^'
	fails 64 'character 3: this bracket is never closed' search -q 'a (b'
	fails 64 'character 2: this bracket was never opened' search -q 'a)'
	fails 64 'character 3: this quotation mark is never closed' search -q 'a “b'
	fails 64 'character 1: the phrase is empty' search -q '""'
	fails 64 'character 1: expected a term before the operator' search -q 'OR a'
	fails 64 'character 3: there is no field "titel"' search -q 'a titel:b'
	fails 64 'character 8: a status is' search -q 'status:gone'
	fails 64 'character 3: NEAR needs a distance' search -q 'a NEAR/x b'
	fails 64 'character 10: NEAR takes words' search -q 'a NEAR/1 (b c)'
	fails 64 'character 3: a minus must touch' search -q 'a - b'
	fails 64 'expected a term' search -q ' '
}

@test "a query may reach the limits on depth and length, and no further" {
	local deep=油价 long

	news
	for _ in {1..16}; do deep="(无 OR 伊朗 (芯片 OR $deep))"; done
	finds b -q "$deep"
	fails 64 'nested more than 32 deep' search -q "-$deep"
	long=$(seq -f '无%g OR' 1000 2110 | tr '\n' ' ')
	finds b -q "${long}油"
	fails 64 'character 10001: the query is longer than 10000' search -q "${long}油价"
}

@test "an expression finds just what a plain scan finds, in the store and with --from" {
	python3 -B "$ROOT/test/search/scan_queries.py" "${GAOKU_TEST_SEED:-1}" 100 news >cases
	store put news
	while IFS='|' read -r expected query; do
		same "$query: $(sorted_ids -q "$query")" "$query: $expected"
		same "$query: $(sorted_ids --from news -q "$query")" "$query: $expected"
	done <cases
	same "$(wc -l <cases)" 100
}
