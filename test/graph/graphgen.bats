#!/usr/bin/env bats

load ../support/helpers

# article ID TITLE CONTENT
article() {
	jq -nc '$ARGS.positional | { id: .[0], title: .[1], content: .[2] }' --args "$@"
}

# rows FILE: each row as a JSON list, as a CSV reader sees it. A row must be one line.
rows() {
	python3 - "g/$1.csv" <<-'EOF'
		import csv, json, sys
		with open(sys.argv[1], encoding="utf-8", newline="") as file:
		    lines = file.read().splitlines()
		for line in lines[1:]:
		    row, = csv.reader([line], delimiter="#", strict=True)
		    assert len(row) == 4, line
		    print(json.dumps(row))
	EOF
}

# names TYPE EXPECTED
names() {
	rows vertex | gives "select(.[2] == \"$1\") | .[1]" "$2"
}

md5() {
	printf %s "$1" | md5sum | cut -c -32
}

@test "graphgen behaves as every program does" {
	behaves_as_program graphgen
	behaves_as_reader '{"id":"a","content":"北京"}' graphgen --out g
	fails 64 --out graphgen </dev/null
	touch file
	fails 73 file/g graphgen --out file/g </dev/null
}

@test "the files have their headers, ids, edges both ways, and counts as weights" {
	local person place

	person=pe-$(md5 林致远) place=po-$(md5 上海)
	article a1 林致远访问上海 '市长林致远到访上海。林致远说很高兴。' | graphgen --out g
	same "$(<g/vertex.csv)" "id:ID#name#type#offset
a1#林致远访问上海#DOCUMENT#
$person#林致远#PERSON#
$place#上海#POSITION#"
	same "$(<g/edge.csv)" "_outV:START_ID#_inV:END_ID#label:LABEL#weight
a1#$person#PERSON#2
$person#a1#PERSON#2
a1#$place#POSITION#1
$place#a1#POSITION#1"
}

@test "the neo4j dialect has that importer's headers, commas and doubled quotes" {
	local place

	place=po-$(md5 上海)
	article a,1 $'#"开幕",\n路径D:\\' 暴雨袭击上海。 >in.ndjson
	graphgen --dialect neo4j --out g in.ndjson
	same "$(<g/vertex.csv)" 'id:ID,name,:LABEL,offset
"a,1","#""开幕"", 路径D:\",DOCUMENT,'"
$place,上海,POSITION,"
	same "$(<g/edge.csv)" ":START_ID,:END_ID,:TYPE,weight:double
\"a,1\",$place,POSITION,1
$place,\"a,1\",POSITION,1"
	GAOKU_GRAPH_DIALECT=neo4j graphgen --out configured in.ndjson
	diff -r g configured
	fails 64 neo4j graphgen --dialect gremlin --out g in.ndjson
	GAOKU_GRAPH_DIALECT=gremlin fails 78 graph-dialect graphgen --out g in.ndjson
}

@test "every type of vertex appears with the shipped lists alone" {
	article a1 '' '市长林致远在上海读《渡口》，喝茶叶，谈改革开放要因地制宜：海上生明月，天涯共此时。' |
		jq -c '.relationEvent = { eventId: "20240301001", eventName: "茶话会" }' | graphgen --out g
	rows vertex | jq -r '"\(.[2]):\(.[0][:3])"' | sort | paste -sd ' ' >types
	same "$(<types)" 'DOCUMENT:a1 EVENT:ev- GOODS:go- IDIOM:id- LITERARY:li- PERSON:pe- PHRASE:dy- POSITION:po- VERSE:ve-'
}

@test "what only the title names is linked too" {
	article a1 暴雨袭击上海 交通已经恢复。 | graphgen --out g
	rows edge | gives 'select(.[0] == "a1") | .[2:]' '["POSITION","1"]'
}

@test "a title with #, quotes, line breaks and a backslash is one row of four fields" {
	article 'a#1' $'#两会#"开幕"\r\n\u2028路径D:\\' 上海 | graphgen --out g
	rows vertex | gives 'select(.[2] == "DOCUMENT") | .[:2]' '["a#1","#两会#\"开幕\"   路径D:\\"]'
	rows edge | gives 'select(.[0] == "a#1") | .[2]' 'POSITION PHRASE'
}

@test "one name in three articles is one vertex; a place that is also a phrase is two" {
	wordlib add --type PHRASE 延安
	{ article a '' 他来到延安。 && article b '' 游客喜欢延安。 && article c '' 列车开往延安。; } | graphgen --out g
	rows vertex | gives 'select(.[1] == "延安") | .[0]' "po-$(md5 延安) dy-$(md5 延安)"
	rows edge | gives 'select(.[1] == "c") | .[2]' 'POSITION PHRASE'
}

@test "a white word is a vertex of its type, and a verse matches across its commas" {
	wordlib add --type GOODS 'Blue Harbor咖啡'
	wordlib add --type ORG 云岚商会
	wordlib add --type VERSE 江流天地外山色有无中
	article a '' '云岚商会和外交部的客人喝BLUE HARBOR咖啡，吟江流天地外，山色有无中。' |
		graphgen --no-orgs --out g
	names GOODS 'Blue Harbor咖啡'
	names ORG 云岚商会
	names VERSE 江流天地外山色有无中
}

@test "every organisation is a vertex, unless --no-orgs is given" {
	article a '' 外交部发言人今天在北京举行记者会。 >in.ndjson
	graphgen --out g in.ndjson
	names ORG 外交部
	graphgen --orgs --out released in.ndjson
	diff -r g released
	graphgen --no-orgs --out g in.ndjson
	names ORG ''
}

@test "a black word has no vertex and no edge; with a type it is barred as that type only" {
	wordlib add --list black 上海 渡口
	wordlib add --type PHRASE 延安
	wordlib add --list black --type POSITION 延安
	article a '' '他从上海来到延安，读《渡口》。' | graphgen --out g
	rows vertex | gives '.[1:3]' '["","DOCUMENT"] ["延安","PHRASE"]'
	rows edge | gives '.[2]' 'PHRASE PHRASE'
}

@test "a short form stands for the article's full title, or is dropped" {
	{
		article a '' '《云岚市湿地保护条例》（以下简称《条例》）发布。《条例》明年施行。'
		article b '《云岚市养老服务办法》发布' '《办法》明年施行。'
		article c '' '《意见》和《实施方案》明年施行。'
	} | graphgen --out g
	names LITERARY '云岚市湿地保护条例 云岚市养老服务办法'
	rows edge | gives 'select(.[2] == "LITERARY" and (.[0] | length) == 1) | [.[0], .[3]]' '["a","3"] ["b","1"]'
}

@test "datelines and credits name nothing" {
	article a '' '江城社北京3月1日电（记者 王岚）暴雨袭击上海。（责编：李文）' | graphgen --out g
	rows vertex | gives 'select(.[2] != "DOCUMENT") | .[1]' 上海
}

@test "offsets are of encyclopedia terms in the name, inclusive and last first" {
	printf '%s\n' word,explanation 上海,城市 港口,码头 >terms.csv
	{ article a 𠮷田在上海参观港口 天气晴朗。 && article b '' 上海的港口很忙。; } >in.ndjson
	pedia -g terms.csv in.ndjson | graphgen --out g
	rows vertex | gives 'select(.[3] != "") | [.[1], .[3]]' '["𠮷田在上海参观港口","[7-8,3-4]"] ["上海","[0-1]"]'
	graphgen --glossary terms.csv --out direct in.ndjson
	cmp g/vertex.csv direct/vertex.csv
}

@test "an event joins its articles, but not one that was deleted" {
	events add --name 大桥合龙 --time 2024-03-01
	{ article a 一 天晴 && article b 二 下雨; } | store put
	events link 20240301001 a b
	store delete b
	search --status all | graphgen --out g
	rows vertex | gives '.[:3]' '["a","一","DOCUMENT"] ["ev-20240301001","大桥合龙","EVENT"]'
	rows edge | gives . '["a","ev-20240301001","EVENT","1"] ["ev-20240301001","a","EVENT","1"]'
}

@test "a repeated id makes one vertex and a warning; a missing id is rejected" {
	{ article a 一 暴雨袭击上海。 && article a 二 暴雨袭击北京。; } >in.ndjson
	fails 0 '1 repeated id' graphgen --out g in.ndjson
	rows vertex | gives '.[1]' '一 上海'
	fails 65 'ingest gives every article an id' graphgen --out g <<<'{"title":"三"}'
}

@test "the sample's graph is closed, and the same bytes however it is made" {
	ingest "$ROOT/share/sample/news.csv" >in.ndjson
	graphgen --jobs 1 --out g in.ndjson
	segment in.ndjson | graphgen --jobs 3 --out again
	diff -r g again
	rows vertex | jq -r '.[0]' | sort >ids
	same "$(uniq -d ids)" ''
	rows edge | jq -r '.[0], .[1]' | sort -u >ends
	same "$(comm -13 ids ends)" ''
	(($(wc -l <ends) > 40))
}

@test "the old files stay if an input is unreadable or the disk is full" {
	article a 一 上海 | graphgen --out g
	cp -r g before
	fails 66 'no graph was written' graphgen --out g absent.ndjson
	ingest "$ROOT/share/sample/news.csv" >in.ndjson
	fails 74 'File too large' bash -c 'ulimit -f 1; graphgen --out g in.ndjson'
	diff -r before g
}

@test "a deleted event has no vertex" {
	events add --name 大桥合龙 --time 2024-03-01
	article a 一 天晴 | store put
	events link 20240301001 a
	store delete -c events 20240301001
	search | graphgen --out g
	rows vertex | gives '.[0]' a
}

@test "only a short form that is introduced as one stands for the work before it" {
	article a '' '《贸易协定甲》（简称RCEP）和《投资协定乙》生效。《红楼梦》天下称奇，《西游记》也是。《反垄断法》（下称“《该法》”）' |
		graphgen --out g
	names LITERARY '贸易协定甲 投资协定乙 红楼梦 西游记 反垄断法'
}

@test "a short form may have a remark in brackets, or be in Traditional script" {
	{ article a '' '《云岚市养犬办法（试行）》发布。《办法（试行）》规定' && article b '' '《條例》和《手册》'; } | graphgen --out g
	names LITERARY '云岚市养犬办法（试行）'
}

@test "a work may be listed with its marks" {
	wordlib add --type LITERARY 《活着》
	wordlib add --list black 《渡口》
	article a '' '读《活着》和《渡口》' | graphgen --out g
	names LITERARY 活着
}
