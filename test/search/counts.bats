#!/usr/bin/env bats
# bats file_tags=sqlite,cluster
# Counts by several dimensions, filters by value, and the warnings about fields that no record has.
# shellcheck disable=SC2154 # bats's run sets output and stderr

load ../support/helpers

setup() {
	scratch_home
	segment <<-'END' | store put
		{"id":"1","title":"芯片","source":"日报","publishTime":"2024-01-05","content":"外交部长王毅在北京出席会议。"}
		{"id":"2","title":"芯片","source":"晚报","publishTime":"2024-03-01","content":"会议在北京举行。"}
		{"id":"3","title":"春耕","source":"晚报","publishTime":"2024-03-02","tags":["要闻","民生"]}
		{"id":"4","title":"春耕","source":"a,\"b","publishTime":"2024-03-03"}
		{"id":"5","title":"春耕","publishTime":"2024-03-04"}
		{"id":"6","title":"春耕","source":"晚报"}
	END
}

@test "--by takes several names, and sorts by each in turn" {
	search --by month,source | gives '.[]' \
		'2024-01 日报 1 2024-03 晚报 2 2024-03 a,"b 1 2024-03 null 1 null 晚报 1'
	search --by source,quarter -n 3 | gives '.[]' '晚报 2024Q1 2 晚报 null 1 a,"b 2024Q1 1'
	search --by year,month,source,tags --source 晚报 --since 2024 | gives .tags '民生 要闻 null'
	same "$(search --by month,source --format csv 芯片)" $'month,source,count\n2024-01,日报,1\n2024-03,晚报,1'
	has "$(on_terminal 'search --by month,source' | head -1)" source
	search --by month,source 没有 | gives . ''
	fails 64 'at most 4' search --by a,b,c,d,e
	fails 64 twice search --by source,source
	fails 64 'empty name' search --by month,
}

@test "--by counts the hits that --like and --collapse leave" {
	store put <<-'END'
		{"id":"a","title":"国产芯片在岚江量产","content":"岚江市的国产芯片生产线今天正式量产。","source":"日报","publishTime":"2024-05-01"}
		{"id":"b","title":"国产芯片在岚江量产","content":"岚江市的国产芯片生产线今天正式量产。","source":"晚报","publishTime":"2024-05-02"}
	END
	search 岚江 --collapse --by month,source | gives '.[]' '2024-05 日报 1'
	search --like a --since 2024-05 --by source | gives '.[]' '晚报 1'
}

@test "a series of periods is bounded" {
	fails 64 'more than 500000 hours' search --by hour --since 1700 --until 2024
	same "$output" ''
	search --by hour --since 1700 --until 2024 -n 2 | gives .count '0 0'
}

@test "--entity-type limits the counted entities" {
	search 芯片 --by entities.text --entity-type person | gives '.[]' '王毅 1 null 1'
	search 芯片 --by month,entities.text --entity-type place | gives '."entities.text"' '北京 北京'
	search 芯片 --by entities.text --entity-type POSITION | gives '.[]' '北京 2'
	fails 64 'person, place' search --by entities.text --entity-type idiom
	fails 64 'needs --by entities.text' search --entity-type person
	fails 64 --entity-type search --by entities.type,entities.text
}

@test "--by names events as their articles do, whether they are renamed, merged or not stored" {
	local first second

	first=$(events add --name 芯片发布 --time 2024-01-05 | jq -r .id)
	second=$(events add --name 春耕开始 --time 2024-03-02 | jq -r .id)
	events link "$first" 1 2
	events link "$second" 3
	store put <<<'{"id":"4","relationEvent":{"eventId":"lost","eventName":"旧事"}}'
	events rename "$first" 芯片量产
	search --by relationEvent.eventName | gives '.[]' '芯片量产 2 旧事 1 春耕开始 1 null 2'
	search 芯片 --by source,relationEvent.eventTime | gives '."relationEvent.eventTime"[:10]' \
		'2024-01-05 2024-01-05'
	# This is a merge that was interrupted before its articles were moved.
	store put -c events <<<"{\"id\":\"$second\",\"status\":\"DELETE\",\"mergedInto\":\"$first\"}"
	search --by relationEvent.eventName | gives '.[]' '芯片量产 3 旧事 1 null 2'
	search | search --from - --by relationEvent.eventName | gives '.[]' '芯片量产 3 旧事 1 null 2'
	search --where relationEvent.eventName!=芯片量产 --since 2024-03-03 | gives .id '5 4'
}

@test "--where takes != and --source takes a list" {
	search --where source!=晚报 | gives .id '5 4 1'
	search --where source!= --where tags!=要闻 --sort id | gives .id '1 2 4 6'
	search --where 'title=a!=b' | gives .id ''
	search --source 日报,晚报 芯片 | gives .id '2 1'
	search --source 日报 --source 早报 | gives .id 1
	store disable 2
	search --where status!=ENABLE | gives .id 2
	fails 64 FIELD!=VALUE search --where '!=a'
}

@test "a field that no record has is reported with the nearest name" {
	local hint=$'has the field "sorce"\nhint: did you mean "source"?'

	search >all.ndjson
	for option in --by=sorce --by=month,sorce --where=sorce=日报 --where=sorce!=日报 --fields=id,sorce; do
		fails 0 "$hint" search "$option"
		fails 0 "$hint" search --from all.ndjson "$option"
	done
	gives '[.[]]' '["5",null] ["4",null] ["3",null] ["2",null] ["1",null] ["6",null]' <<<"$output"
	fails 0 '"entities.text"?' store get 1 --fields entities.txet --format csv
	for option in --by=tags --by=status --where=tags=无 --where=source=无 --fields=source; do
		same "$(search 芯片 "$option" 2>&1 >/dev/null)" ''
	done
	same "$(search 没有 --fields id,tags 2>&1)" ''
}

@test "sources may be typed with Chinese commas, and in Traditional characters" {
	same "$(search --count --source 日报，晚报) $(search --count --source '日報、 晚报')" '4 4'
	search -q source:日報 | gives .id 1
}

@test "a saved search that chooses fields can still be counted" {
	search --save chips --fields id,title --passages 芯片 >/dev/null
	same "$(search --saved chips --count)" 2
	search --saved chips --by source | gives .source '日报 晚报'
	fails 64 '--save cannot be used with --from' search --from /dev/null --save given 芯片
}

@test "any minus sign excludes in an expression" {
	for minus in - － − – —; do
		search -q "芯片 ${minus}王毅" | gives .id 2
	done
	has "$(on_terminal 'search 芯片 －王毅')" '--not'
}

@test "a terminal is told why an expression or given records found nothing" {
	has "$(on_terminal "search -q '芯片 or 春耕'")" 'only in capitals'
	has "$(on_terminal "search -q '芯片OR春耕'")" 'a space on each side'
	has "$(on_terminal 'search -q 标题:芯片')" 'English names'
	has "$(on_terminal 'search | search --from - 不存在')" 'found nothing among the given records'
}

@test "a later search in a pipe replaces the passages of an earlier one" {
	search --passages 芯片 | search --from - 王毅 | gives '._passages[].field' content
}
