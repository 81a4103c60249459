#!/usr/bin/env bats
# Tests --format xlsx, and the columns and headers that people see.
# shellcheck disable=SC2016,SC2154 # the dollars are jq's; run sets stderr

load ../support/helpers

# cells [FILE [SHEET]]: each row of a workbook, as a JSON list.
cells() {
	python3 "$ROOT/test/support/read_workbook.py" "${1:-book.xlsx}" "${@:2}"
}

# part NAME: a file inside book.xlsx.
part() {
	python3 -c 'import sys, zipfile
print(zipfile.ZipFile("book.xlsx").read(sys.argv[1]).decode())' "$1"
}

# book [OPTION...]: makes book.xlsx of the records on standard input.
book() {
	search --from - --format xlsx "$@" >book.xlsx
}

load_articles() {
	ingest <<-'EOF' | segment | store put
		{"id":"007","title":"大桥通车","content":"记者在北京报道。","publishTime":"2024-03-01 08:30","作者":"林致远"}
	EOF
}

@test "times become dates in the archive's zone, and numbers become numbers" {
	echo '{"title":"甲","publishTime":"2024-02-29T20:30:15.250Z","day":"2024-03-01",
		"hour":"2024-03-01T09","month":"2024-03","n":-12,"x":0.25,"ok":true,"none":null,"l":[1, 2]}' |
		tr -d '\n' >record.ndjson
	book <record.ndjson
	same "$(cells | tail -1)" '["甲",{"date":"2024-03-01T04:30:15.250000"},{"date":"2024-03-01T00:00:00"},{"date":"2024-03-01T09:00:00"},"2024-03",-12,0.25,true,null,"[1,2]"]'
	GAOKU_TZ=America/New_York book --fields publishTime,day <record.ndjson
	same "$(cells | tail -1)" '[{"date":"2024-02-29T15:30:15.250000"},{"date":"2024-03-01T00:00:00"}]'
}

@test "ids, long numbers and dates that a cell would change stay text" {
	book <<-'EOF'
		{"id":12,"title":"2024-03-01","brandId":7,"long":1234567890123456789,"huge":1e400,"oldTime":"1899-01-01T00:00:00Z","day":"2024-02-30","note":"2024-03-01"}
		{"id":"007","title":"2024-03-02","note":"见上"}
	EOF
	same "$(cells | tail -2)" '["12","2024-03-01","7","1234567890123456789","1e400","1899-01-01T00:00:00Z","2024-02-30","2024-03-01"]
["007","2024-03-02",null,null,null,null,null,"见上"]'
}

@test "text stays exactly as it was" {
	jq -nc '{title: ("=1+1", "+86", "-", "@SUM(A1)", "0012", "1e5", "TRUE", "_x0041_", "_x005F_x0041_",
		"_x0041\u0001", "a\r\nb\tc\u001b[0m\uffff", " <r>&amp;</r> ", "<r>a</r>", "😀")}' >texts.ndjson
	book <texts.ndjson
	same "$(cells | sed 1d | jq -c '.[0]')" "$(jq -c .title texts.ndjson)"
}

@test "long text continues in further columns, and loses nothing" {
	jq -nc '{title: "短", content: "文", source: "甲"},
		{title: "长", content: ("字" * 32766 + "😀" * 20000 + "\r" * 10), source: "乙"}' >long.ndjson
	book <long.ndjson
	same "$(cells | head -2)" '["title","content","content (continued 1)","content (continued 2)","source"]
["短","文",null,null,"甲"]'
	same "$(cells | tail -1 | jq '.[1:4] | add' | cksum)" "$(tail -1 long.ndjson | jq .content | cksum)"
}

@test "the header is frozen, bold and filtered" {
	printf '{"title":"%s","n":1}\n' 甲 乙 | book
	has "$(part xl/worksheets/sheet1.xml)" 'ySplit="1" topLeftCell="A2" activePane="bottomLeft" state="frozen"'
	has "$(part xl/worksheets/sheet1.xml)" '<autoFilter ref="A1:B3"/>'
	has "$(part xl/styles.xml)" '<b/>'
}

@test "rows that a sheet cannot hold go on in another" {
	seq -f '{"n":%.0f}' 1048577 | book --fields n
	same "$(cells book.xlsx 2 | paste -sd ' ')" '["n"] [1048576] [1048577]'
}

@test "more columns than a sheet holds are refused" {
	jq -nc 'range(17) as $row | [range(1000) | {key: "c\($row)-\(.)", value: 1}] | from_entries' >wide.ndjson
	fails 73 'a sheet holds 16384 columns' search --from wide.ndjson --format xlsx
	same "$output" ''
}

@test "an empty result is a workbook with the usual header, through a pipe too" {
	load_articles
	search --format xlsx --bom 没有 | cat >book.xlsx
	same "$(head -c 2 book.xlsx)" PK
	same "$(cells)" '["id","publishTime","title"]'
}

@test "a terminal is refused before anything changes" {
	run -64 on_terminal 'events add --name 大桥通车 --time 2024-03-01 --format xlsx'
	has "$output" 'a terminal cannot show a workbook'
	same "$(events list)" ''
}

@test "a full disk is an error, and no temporary file stays" {
	mkdir tmp
	jq -nc 'range(2000) | {title: "大桥通车", n: .}' >many.ndjson
	TMPDIR=$PWD/tmp behaves_as_writer search --from many.ndjson --format xlsx
	# The rows fit in this limit, but their XML does not.
	TMPDIR=$PWD/tmp fails 74 'could not use a temporary file' \
		bash -c 'ulimit -f 100; search --from many.ndjson --format xlsx'
	same "$output$(ls -A tmp)" ''
}

@test "people see articles without the machine's fields, unless they ask" {
	load_articles
	events add --name 大桥合龙 --time 2024-03-01 >/dev/null
	events link 20240301001 007
	search --format xlsx >book.xlsx
	same "$(cells | head -1 | jq -r 'sort | join(" ")')" \
		'content id materialAdditionalType publishTime relationEvent.eventName status title 作者'
	has "$(cells)" '"大桥合龙"'
	search --passages --format xlsx --lang zh 北京 >book.xlsx
	cells | gives last '命中段落 记者在北京报道。'
	has "$(store dump --format table)" titleNLP
	lacks "$(store get 007 --format table)" titleNLP
	has "$(store get 007 --format table --all-fields)" titleNLP
	has "$(search --format csv)" titleNLP
	search --format xlsx --all-fields >book.xlsx
	has "$(cells)" '"titleNLP"'
	search --format xlsx --fields id,entities.text >book.xlsx
	has "$(cells)" 北京
	fails 64 'does not go with --fields' search --all-fields --fields id
}

@test "--lang zh gives Chinese headers, and never two alike" {
	load_articles
	search --format xlsx --lang zh --fields id,title,publishTime,作者 >book.xlsx
	same "$(cells | head -1)" '["编号","标题","发布时间","作者"]'
	same "$(search --by day --format csv --lang zh | head -1)" 日期,数量
	search --lang zh | gives .title 大桥通车
	same "$(echo '{"title":"甲","标题":"乙"}' | search --from - --format csv --lang zh | head -1)" title,标题
}

@test "a workbook of articles loads again as they were, under either kind of header" {
	local fields='{id, title, subTitle, content, publishTime, source, url, status, "作者"}' language

	load_articles
	jq -nc '{id: "12345678901234567890", title: "=_x0041_", subTitle: "\u0027=副题", source: "0012",
		content: ("字" * 32766 + " a" * 20000 + "\n😀"), publishTime: "2024-03-01T23:59:59+08:00",
		url: "https://example.org/1", status: "DISABLE"}' | store put
	events add --name 大桥合龙 --time 2024-03-01 >/dev/null
	events link 20240301001 007
	store get 007 12345678901234567890 >stored.ndjson
	for language in en zh; do
		book --lang "$language" --status ENABLE,DISABLE <stored.ndjson
		ingest book.xlsx >loaded.ndjson
		same "$(jq -c "$fields" loaded.ndjson | cksum)" \
			"$(jq -c "$fields" stored.ndjson | cksum)"
		same "$(jq -nr --slurpfile a loaded.ndjson --slurpfile b stored.ndjson \
			'($a | add | keys) - ($b | add | keys) | join(" ")')" ''
	done
}

@test "a flow's output file is a workbook if its name says so" {
	printf '{"id":"%s","n":2}\n' 01 02 >in.ndjson
	docflow run --input in.ndjson --op cat --output book.XLSX
	same "$(cells book.XLSX | paste -sd ' ')" '["id","n"] ["01",2] ["02",2]'
	fails 73 'end the name in .xlsx' docflow run --input in.ndjson --op cat --output book.xls
}
