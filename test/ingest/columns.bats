#!/usr/bin/env bats
# How ingest finds an article's content among the columns, and reads tables that have no header.
# bats file_tags=sqlite,cluster
# shellcheck disable=SC2154 # bats's run sets output and stderr

load ../support/helpers

lines() {
	printf '%s\n' "$@"
}

@test "the usual names of the content are known, in either script" {
	local name

	for name in content_text 內文 post_content description 摘要 簡介; do
		lines "標題,$name" 题,文 | ingest | gives '.title + .content' 题文
	done
}

@test "a summary is the content only if nothing better is there, and keeps its own name" {
	lines title,摘要,内文,正文 题,摘,内,正 | ingest |
		gives '[.content, .["摘要"], .["内文"], .contentFrom]' '["正","摘","内",null]'
	lines title,description,body 题,摘, | ingest | gives .content null
	lines title,description 题,摘 | ingest |
		gives '[.content, .description, .contentFrom]' '["摘","摘","description"]'
	lines '{"title":"题","summary":{"a":1}}' | ingest | gives '[.content, .summary]' '[null,{"a":1}]'
}

@test "a summary is searched, and gives the article no new id" {
	lines title,description,pubdate 大桥通车,交通局介绍大桥全长三公里。,2024-03-05 >news.csv
	ingest news.csv | segment | store put
	same "$(search --count 交通局)" 1
	same "$(ingest news.csv | jq .id)" "$(ingest --map content= news.csv | jq .id)"
}

@test "a summary replaces a stored summary, but never a stored text" {
	load_row() {
		lines "id,title,$1" "1,大桥通车,$2" | ingest | segment | store put
	}

	load_row 摘要 旧的摘要
	load_row 摘要 新的摘要
	store get 1 | gives .content 新的摘要
	load_row 正文 交通局介绍全文
	load_row 摘要 再改的摘要
	store get 1 | gives '[.content, .["摘要"], .contentFrom]' '["交通局介绍全文","再改的摘要",null]'
	same "$(search --count 交通局)" 1
}

@test "a column of long text that is not the content draws a warning" {
	local text

	text=$(printf '大桥今天通车。%.0s' {1..10})
	lines title,link2,稿 "题,http://example.org/$(printf 'a%.0s' {1..200}),$text" >news.csv
	fails 0 'news.csv: no column is the content, but "稿" holds long text' ingest news.csv
	has "$stderr" "--map 'content=稿'"
	lacks "$(ingest --map content= news.csv 2>&1)" 'long text'
	lacks "$(lines title,body,稿 "甲,,$text" 乙,文, | ingest 2>&1)" 'long text'
}

@test "--columns reads a table that has no header" {
	lines $'云岚大桥今日通车\t3' $'[快讯]"春茶",提前开采\t5' >rows.txt
	ingest --columns title,label rows.txt | gives '.title + .label' '云岚大桥今日通车3 [快讯]"春茶",提前开采5'
	lines '1;甲,乙;文' '2;"丙;丁";文' | ingest --columns 'id, 标题，正文' | gives .title '甲,乙 丙;丁'
	lines '甲,乙' 丙 | ingest --columns title | gives .title '甲,乙 丙'
	lines 1,甲 | ingest --columns ,name --map title=name | gives '.column1 + .title' 1甲
	fails 65 'rows.txt:1: the row has 2 cells, but --columns names 1' ingest --columns title rows.txt
	fails 64 '--columns: found no column for title or content' ingest --columns a,b rows.txt
	"$ROOT/pipelines/ingest.sh" --columns title,label rows.txt
	same "$(store count)" 2
}

@test "a .txt file that looks like rows draws a warning, and prose does not" {
	lines $'甲\t3' $'乙\t5' >tabs.txt
	lines 甲,3 乙,5 丙,7 >commas.txt
	lines 标题 $'\t第一段,很短。' $'\t第二段,也短。' >prose.txt
	fails 0 'tabs.txt: it is read as one article, but its lines look like rows' ingest tabs.txt
	fails 0 'add --columns' ingest commas.txt
	lacks "$(ingest prose.txt 2>&1)" rows
}

@test "a row of 10,000 cells keeps each one, though their names repeat" {
	{
		echo "title$(printf ',note%.0s' {1..9999})"
		seq --separator , 10000
	} | ingest | gives '[length, .title, .note, .note_9999]' '[10002,"1","2","10000"]'
}

@test "the widest row can be printed as CSV" {
	{
		echo "title,$(seq -s , -f c%g 9999)"
		seq -s , 10000
	} | ingest --format csv >out.csv
	same "$(tail -n 1 out.csv | cut -d , -f 10000)" 10000
}

@test "an article's optional fields have Chinese headers, and are read back" {
	echo '{"id":"1","title":"甲","parentId":"0","author":"林","作者":"王"}' | ingest --format csv --lang zh >out.csv
	same "$(head -n 1 out.csv)" 编号,标题,所属汇编编号,原文署名,作者
	ingest out.csv | gives '[.parentId, .author, .["作者"]]' '["0","林","王"]'
}
