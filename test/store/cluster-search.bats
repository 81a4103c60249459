#!/usr/bin/env bats
# What the cluster answers from its index alone, and how an index of release 0.1.0 is upgraded.
# shellcheck disable=SC2154,SC2016 # run sets stderr, and jq has its own variables
# bats file_tags=cluster

load ../support/helpers
load cluster

setup() {
	set_up_cluster 0
}

news() {
	jq -nc 'range(12) | {id: "n\(.)", source: "日报\(. % 2)", url: "http://example.org/\(.)",
		title: (if . < 8 then "王毅访问北京" else "北京大学开学" end),
		publishTime: "2024-0\(. % 3 + 3)-01 00:30"}' | segment | store put
}

# at_most COUNT: from here on, a search fails if the cluster sends more records.
at_most() {
	through spoil --path _search --value "if (.hits.hits | length) > $1 then del(.hits) else . end"
}

# old_indexes [FILTER]: some indexes of release 0.1.0, changed by a jq filter.
old_indexes() {
	zcat "$ROOT/test/stores/0.1.0/cluster-indexes.json.gz" |
		jq 'with_entries(select(.key | test("material|event|notes|word_lib"))) | '"${1:-.}" |
		python3 "$ROOT/test/stores/indexes.py" load
}

# The names and formats of the indexes that are not in the first format and version.
formats() {
	cluster GET "/$GAOKU_STORE_PREFIX*" | jq -r 'to_entries | sort_by(.key)[] |
		"\(.key):\(.value.mappings._meta.gaoku.format)"' | sed "s/^$GAOKU_STORE_PREFIX//" |
		grep -v '_v1:1$' | paste -sd ' '
}

@test "counts by indexed fields, entities and whole words read no record" {
	news
	at_most 0
	search --count --where source=日报1 | gives . 6
	search --count --where url=http://example.org/3 | gives . 1
	search --count --entity 王毅 | gives . 8
	search --count --exact 王毅 | gives . 8
	search --count --exact 毅 | gives . 0
	search --count --exact 王毅访问北京 | gives . 8
	search --by entities.text --limit 1 --where entities.type=PERSON | gives .count 8
	search --by source 开学 | gives '.source, .count' '日报0 2 日报1 2'
	search --by month,source 开学 | gives '.month[5:] + .source' '03日报1 04日报0 05日报0 05日报1'
	search --by quarter | gives '.quarter, .count' '2024Q1 4 2024Q2 8'
	GAOKU_TZ=UTC search --by quarter | gives '.quarter, .count' '2024Q1 8 2024Q2 4'
	fails 76 'no list of hits' search --count --where source=日报1 --literal 北京
}

@test "a limit reaches the cluster, and is raised if the records reject its hits" {
	news
	jq -nc 'range(1100) | {id: "u\(.)", title: "“王毅”", publishTime: "2024-01-01"}' | store put
	search --literal --sort oldest --limit 2 王毅 --not '“王毅' | gives .id 'n0 n3'
	at_most 2
	search --entity 王毅 --limit 2 | gives .id 'n2 n5'
}

@test "more groups than a page holds are all counted" {
	jq -nc 'range(3) | {id: ., source: [range(. * 7000; . * 7000 + 7001) | "s\(.)"]}' | store put -c notes
	at_most 0
	search -c notes --by source --limit 30000 | jq -s 'length, (map(.count) | add)' | gives . '21001 21003'
}

@test "periods are right where the cluster has other rules for the time zone, or none" {
	news
	for zone in XYZ5 -05; do
		GAOKU_TZ=$zone search --by month | gives .month '2024-02 2024-03 2024-04'
	done
	through spoil --path _search --times 1 --value '.aggregations.groups.buckets |=
		[.[0] + {last: .[2].last, doc_count: 12}]'
	search --by month | gives .count '4 4 4'
}

@test "filters add nothing to a score, and survive more texts than a request may have" {
	news
	store put <<<'{"id":"best","title":"开学开学","source":"日报1"}'
	same "$(search --fuzzy 开学 --where source=日报1 --since 2024 --entity 北京大学 --fields _score | head -1)" \
		"$(search --fuzzy 开学 --where url=http://example.org/9 --fields _score)"
	mapfile -t absent < <(seq -f '无%g' 1500)
	at_most 7
	search --any --sort relevance --where source=日报1 "${absent[@]}" 大学开学大学 北京大学开学 >hits
	gives '.id, ._score > 0' 'n11 true n9 true' <hits
}

@test "another program's phrase matches with or without its typography" {
	store put <<<'{"id":"1","title":"“十五五”规划 F-35 New York 3-5"}'
	for phrase in '“十五五”规划 F-35' 十五五规划 'new york 3-5'; do
		cluster POST "/$articles/_count" "{\"query\":{\"match_phrase\":{\"titleSmart\":\"$phrase\"}}}" |
			gives .count 1
	done
}

@test "an index of release 0.1.0 takes writes and gives the hits of a scan, before and after its upgrade" {
	old_indexes '.[].documents = {} | .["@PREFIX@notes_collection_v1"].documents =
		{"1": {id: "1", sortTime: 0, record: {id: "1"}}}'
	python3 "$ROOT/test/search/compare_with_scan.py" load 2
	python3 "$ROOT/test/search/compare_with_scan.py" ask 2 40
	store upgrade
	python3 "$ROOT/test/search/compare_with_scan.py" ask 2 10
}

@test "an index of format 1 is searched for captions, and keeps its form of the text" {
	old_indexes '.["@PREFIX@material_storage_v1"] |= (.mappings._meta.gaoku.format = 1 |
		del(.mappings.properties.mediaSmart, .documents[].mediaSmart))'
	store put <<<'{"id":"new","title":"“十六五”規劃","mediaText":["画面《文字》"]}'
	cluster GET "/$articles/_doc/new" | gives ._source.titleSmart '“十六五”规划'
	search 十六五规划 | gives .id new
	search --in media 画面文字 | gives .id new
	store check
}

@test "store upgrade rebuilds only the indexes with text, changes no record, and ends the advice" {
	old_indexes
	store dump >before
	fails 0 'run store upgrade' search 北京
	fails 0 'run store upgrade' store check
	has "$(jobctl check 2>&1 || true)" 'run store upgrade'
	fails 0 'upgrading the index of "notes"' store upgrade
	same "$(formats)" 'event_storage_v2:3 material_storage_v2:3 notes_collection_v2:3'
	store dump | cmp - before
	lacks "$({ search 北京 && store check && store upgrade && jobctl check || true; } 2>&1)" upgrad
	same "$(formats)" 'event_storage_v2:3 material_storage_v2:3 notes_collection_v2:3'
}

@test "store upgrade finishes the work of one that was killed while it copied, switched or dropped" {
	old_indexes
	store dump >before
	for path in _bulk _block/write '^DELETE /test'; do
		through delay --path "$path" --times 1 --value 'kill -KILL "$(cat upgrade.pid)"'
		run -137 bash -c 'echo $$ >upgrade.pid; exec store upgrade'
		store dump | cmp - before
	done
	store upgrade
	has "$(formats)" 'event_storage_v2:3 material_storage_v4:3 notes_collection_v2:3'
	store dump | cmp - before
	store put <<<'{"id":"later"}'
}

@test "store upgrade refuses if the cluster's disks lack room" {
	old_indexes
	through spoil --path _cluster/stats --value '.nodes.fs.available_in_bytes = 1000'
	fails 74 "the cluster's disks have 1.0" store upgrade
	same "$(formats)" 'material_storage_v1:2 notes_collection_v1:2'
}
