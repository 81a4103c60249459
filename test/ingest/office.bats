#!/usr/bin/env bats
# Workbooks and Word documents as input, for ingest and the other programs that read tables.
# shellcheck disable=SC2154 # bats's run sets output and stderr

load ../support/helpers

xlsx() {
	python3 "$ROOT/test/support/make_xlsx.py" "$@"
}

# number STYLE VALUE: a numeric cell.
number() {
	printf '<c s="%s"><v>%s</v></c>' "$1" "$2"
}

# cells_read_as EXPECTED CELLS [OPTION...]: a row of cells gives these texts.
cells_read_as() {
	xlsx cells.xlsx "${@:3}" "S=title"$'\n'"题|$2"
	ingest cells.xlsx | gives 'del(.id, .title, ._origin) | join("|")' "$1"
}

# paragraph TEXT [STYLE]
paragraph() {
	printf '<w:p><w:pPr><w:pStyle w:val="%s"/></w:pPr><w:r><w:t>%s</w:t></w:r></w:p>' "${2:-}" "$1"
}

# zipped FILE [NAME TEXT]...: adds files to a zip archive.
zipped() {
	python3 - "$@" <<-'EOF'
		import sys, zipfile
		with zipfile.ZipFile(sys.argv[1], "a", zipfile.ZIP_DEFLATED) as archive:
		    for name, text in zip(sys.argv[2::2], sys.argv[3::2]):
		        archive.writestr(name, text)
	EOF
}

@test "a workbook is read by its content, below its title rows, from a file or a pipe" {
	local expected='["云岚大桥通车","大桥今天通车。","2024-03-05T08:30:00+08:00"]'
	local fields='[.title, .content, .publishTime]'

	xlsx news.xlsx --strings '<si><t>标题</t></si><si><t>大桥今天通车。</t></si>' "稿件=三月稿件

<c t=\"s\"><v>0</v></c>|正文|发布时间
云岚大桥通车|<c t=\"s\"><v>1</v></c>|$(number 22 45356.354166666664)"
	run --separate-stderr ingest news.xlsx
	same "$stderr" ''
	gives "$fields" "$expected" <<<"$output"
	cp news.xlsx news.txt
	ingest news.txt --encoding gb18030 | gives "$fields" "$expected"
	gzip <news.xlsx | ingest | gives "$fields" "$expected"
	{ printf P && sleep 0.1 && tail -c +2 news.xlsx; } | ingest | gives "$fields" "$expected"
}

@test "a cell's text has its runs joined, its escapes decoded, and no pronunciation" {
	cells_read_as '大桥 通车|甲|_x0041_|😀|=1+1' \
		'<c t="s"><v>0</v></c>|<c t="str"><f>A1</f><v>_x7532_</v></c>|_x005F_x0041_|_xD83D__xDE00_|=1+1' \
		--strings '<si><r><t xml:space="preserve">大桥 </t></r><r><t>通车</t></r><rPh><t>tōng</t></rPh></si>'
	xlsx lines.xlsx $'S=title|content\n题|一_x000D__x000A_二_x000D_三'
	ingest lines.xlsx | gives '[.content]' '["一\n二\n三"]'
}

@test "numbers and booleans are read as a person sees them" {
	cells_read_as '0.3|-12.5|0.00001|1234567890123456789|000123|12.5%|1234.5|TRUE|FALSE' \
		"$(number 0 0.30000000000000004)|$(number 0 -12.5)|$(number 0 1E-5)|$(number 0 1234567890123456789)|$(
			number 100 123)|$(number 10 0.125)|$(number 101 1234.5)|<c t=\"b\"><v>1</v></c>|<c t=\"b\"><v>0</v></c>" \
		--formats '000000|[Red]#,##0.00"days"\h_m'
	xlsx id.xlsx "S=id|title"$'\n'"$(number 0 1.23456789012346E+17)|题"
	fails 0 'id.xlsx[S]:2: a long number may have lost its last digits' ingest id.xlsx
	gives .id 123456789012346000 <<<"$output"
}

@test "dates are told by built-in and custom formats, in both date systems" {
	cells_read_as '2024-03-05|2024-03-05|2024-03-05 12:00:00|08:30:00|36:00:00|1900-01-01|20240305' \
		"$(number 14 45356)|$(number 31 45356)|$(number 58 45356.5)|$(number 32 0.354166667)|$(
			number 46 1.5)|$(number 14 1)|$(number 14 20240305)"
	cells_read_as '2024-03-05 08:30:00|2024-03-06|2024-03-05T08:30:00' \
		"$(number 100 45356.354167)|$(number 101 45356.9999999)|<c t=\"d\"><v>2024-03-05T08:30:00</v></c>" \
		--formats 'yyyy"年"m"月"d"日" h:mm;@|[$-804]MM/DD'
	cells_read_as 2024-03-05 "$(number 14 43894)" --1904
}

@test "cells may be sparse and prefixed, and a reject names its sheet and row" {
	xlsx sparse.xlsx '三月=<row r="3"><c r="B3" t="str"><v>title</v></c><c r="AB3" t="str"><v>date</v></c></row>
		<x:row xmlns:x="urn:x" xmlns:r="urn:r" r="7"><x:c r="B7"><x:v>1</x:v></x:c><x:c><x:v>2</x:v></x:c></x:row>
		<row r="1048575"><c r="B1048575"><v>3</v></c><c r="AB1048575" t="str"><v>明天</v></c><c r="XFD1048575" s="1"/></row>
		<row><c r="B1048576"><v>4</v></c><c r="XFD1048576"><v>5</v></c></row>'
	fails 65 'sparse.xlsx[三月]:1048575: could not read field "publishTime"' ingest sparse.xlsx
	has "$stderr" 'sparse.xlsx[三月]:1048576:'
	has "$stderr" 'limit of 10000 cells'
	gives '[.title, .column3]' '["1","2"]' <<<"$output"
}

@test "error cells and formulas with no result are empty, and draw a warning" {
	xlsx errors.xlsx $'S=title|a|b|c\n题|<c t="e"><v>#N/A</v></c>|<c><f>1+1</f><v/></c>|<c><f>1+2</f><v>3</v></c>'
	fails 0 'errors.xlsx[S]:2: a cell with an error' ingest errors.xlsx
	has "$stderr" 'a formula with no result'
	gives '[.a, .b, .c]' '[null,null,"3"]' <<<"$output"
}

@test "every sheet with a table is read, and each skipped one is named" {
	xlsx sheets.xlsx $'说明=field|description\nid|编号' $'三月=标题|正文\n甲|一' '空=' \
		$'!草稿=标题|正文\n乙|二' $'四月=content|headline\n三|丙' $'人员=姓名|电话\n林|1'
	fails 0 'skipped the sheet sheets.xlsx[草稿]: it is hidden' ingest sheets.xlsx
	has "$stderr" 'skipped the sheet sheets.xlsx[说明]'
	has "$stderr" 'skipped the sheet sheets.xlsx[人员]: found no column'
	gives '.title + .content' '甲一 丙三' <<<"$output"
	ingest sheets.xlsx --map title=姓名 | gives .title 林
	xlsx none.xlsx $'人员=姓名|电话\n林|1'
	fails 65 'none.xlsx[人员]: found no column for title or content among "姓名", "电话"' ingest none.xlsx
	ingest --columns title,phone none.xlsx | gives .title '姓名 林'
}

@test "events, words and glossaries are read from workbooks" {
	xlsx events.xlsx "S=事件名称|时间"$'\n'"大桥通车|$(number 14 45356)"
	events add events.xlsx
	events list | gives .eventName 大桥通车
	xlsx typed.xlsx $'S=词语|类型\n云岚大桥|地点' '说明=三月整理'
	xlsx list.xlsx $'S=青溪春茶\n星链港湾'
	wordlib import typed.xlsx list.xlsx
	wordlib list | jq -r .word | sort | paste -sd ' ' | grep -qx '云岚大桥 星链港湾 青溪春茶'
	xlsx terms.xlsx $'S=词条|释义\n云岚大桥|一座桥'
	pedia --glossary terms.xlsx <<<'{"id":"1","content":"云岚大桥通车"}' | gives '.pedia[0].abstract' 一座桥
	fails 65 'ingest makes records of .xlsx' hotwords terms.xlsx
}

@test "other Office and zip files are named for what they are" {
	local kind

	printf 'PK\3\4\24\0' >cut.xlsx
	fails 65 'damaged or cut short' ingest cut.xlsx
	for kind in 'Workbook=(.xls)' 'WordDocument=(.doc)' 'EncryptedPackage=password'; do
		{ printf '\xd0\xcf\x11\xe0%124s' '' && printf %s "${kind%=*}" | iconv -t utf-16le; } >old
		truncate --size 512 old
		fails 65 "${kind#*=}" ingest old
	done
	for kind in 'META-INF/manifest.xml=.ods' 'xl/workbook.bin=.xlsb' 'news.csv=unpack it'; do
		zipped "${kind#*=}.zip" "${kind%=*}" text
		fails 65 "${kind#*=}" ingest <"${kind#*=}.zip"
	done
	docx words.docx "$(paragraph 甲)"
	fails 65 'it is a Word document (.docx), not a table' wordlib import words.docx
}

@test "a workbook that is damaged or over a limit is refused" {
	xlsx missing.xlsx $'S=title\n<c t="s"><v>7</v></c>'
	fails 65 'refers to a text that is missing' ingest missing.xlsx
	zipped dtd.docx word/document.xml '<!DOCTYPE d [<!ENTITY e "x">]><d><t>&e;</t></d>'
	fails 65 'has a DTD' ingest dtd.docx
	xlsx long.xlsx "S=id|title"$'\n'"7|$(printf '%40000s' '' | tr ' ' a)"$'\n8|短'
	GAOKU_MAX_RECORD=1K fails 65 'limit of 1024 bytes' ingest long.xlsx
	gives .id 8 <<<"$output"
	xlsx bomb.xlsx S=
	python3 - <<-'EOF'
		import zipfile, warnings
		warnings.simplefilter("ignore")
		with zipfile.ZipFile("bomb.xlsx", "a", zipfile.ZIP_DEFLATED) as archive:
		    archive.writestr("xl/worksheets/sheet0.xml", "<row/>" * 15_000_000)
	EOF
	fails 65 'bytes of XML' ingest bomb.xlsx
}

@test "a Word document is an article, with its tables and without its deletions" {
	docx story.docx "<w:p/>$(paragraph '云岚 &lt;b&gt;大桥')<w:p><w:pPr><w:tabs><w:tab/></w:tabs></w:pPr>
		<w:r><w:t>今天</w:t></w:r><w:del><w:r><w:delText>明天</w:delText><w:br/></w:r></w:del>
		<w:moveFrom><w:r><w:t>移走</w:t></w:r></w:moveFrom><w:r><w:rPr><w:vanish/></w:rPr><w:t>隐藏</w:t></w:r>
		<w:ins><w:r><w:t>通车。</w:t></w:r></w:ins></w:p>
		<w:tbl><w:tr><w:tc>$(paragraph 全长)</w:tc><w:tc>$(paragraph 三)$(paragraph 公里)</w:tc></w:tr></w:tbl>"
	zipped story.docx word/comments.xml "<c>$(paragraph 批注)</c>"

	local expected='["云岚 <b>大桥","今天通车。\n全长\t三 公里"]'

	ingest story.docx | gives '[.title, .content]' "$expected"
	ingest <story.docx | gives '[.title, .content]' "$expected"
}

@test "a Word document's title is found by its style" {
	mkdir drafts
	docx drafts/1.docx "$(paragraph 内部稿)$(paragraph 甲 a3)$(paragraph 副 Subtitle)$(paragraph 文)"
	zipped drafts/1.docx word/_rels/document.xml.rels \
		'<R><Relationship Id="1" Type="x/styles" Target="styles.xml"/></R>' \
		word/styles.xml '<w:styles><w:style w:styleId="a3"><w:name w:val="Title"/></w:style></w:styles>'
	docx drafts/2.DOCX "$(paragraph 内部稿)$(paragraph 乙 Heading1)$(paragraph 文)"
	docx drafts/3.docx "$(paragraph 丙)$(paragraph 一 Heading1)$(paragraph 二 Heading1)"
	echo owner >drafts/~\$1.docx
	run --separate-stderr ingest drafts
	same "$status" 0
	lacks "$stderr" skipped
	gives '[.title, .subTitle, .content]' \
		'["甲","副","内部稿\n文"] ["乙",null,"内部稿\n文"] ["丙",null,"一\n二"]' <<<"$output"
}
