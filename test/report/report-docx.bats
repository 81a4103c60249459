#!/usr/bin/env bats
# Tests reports as Word documents.
# shellcheck disable=SC2016 # $x is jq's

load ../support/helpers
load report

# unpack FILE: extracts a document into doc/, and checks that its parts and their links are sound.
unpack() {
	rm -rf doc
	python3 - "$1" <<-'EOF'
		import re, sys, zipfile
		from xml.etree import ElementTree
		archive = zipfile.ZipFile(sys.argv[1])
		archive.extractall("doc")
		trees = {name: ElementTree.fromstring(archive.read(name))
		         for name in archive.namelist() if not name.endswith(".png")}
		links = {link.get("Id"): link for link in trees["word/_rels/document.xml.rels"]}
		types = {each.get("PartName") for each in trees["[Content_Types].xml"]}
		for link in links.values():
		    name = "word/" + link.get("Target")
		    assert link.get("TargetMode") == "External" or (archive.read(name) and "/" + name in types)
		body, styles = (archive.read(f"word/{name}.xml").decode() for name in ("document", "styles"))
		assert set(re.findall(r'r:(?:id|embed)="(\w+)"', body)) <= set(links)
		assert set(re.findall(r'Style w:val="(\w+)"', body)) <= set(re.findall(r'styleId="(\w+)"', styles))
		assert not re.search(r"(?<!</w:p>\n)</w:tc>", body), "a cell must end with a paragraph"
	EOF
	# XPath is simpler without the prefix.
	sed -E 's/(<|<\/| )w:/\1/g' doc/word/document.xml >body.xml
}

# document FILTER [OPTION...]: makes and unpacks a document of the records that a jq filter gives.
document() {
	record "$1" | report --format docx "${@:2}" >report.docx
	unpack report.docx
}

# styled STYLE: the text of the paragraphs that have a style, joined by "|".
styled() {
	texts body.xml "//p[pPr/pStyle/@val='$1']"
}

@test "a document has the sections of the page, and every text stays text" {
	every_kind >records.ndjson
	report --title "$NASTY" -o page.html records.ndjson
	report --title "$NASTY" -o report.DOCX records.ndjson
	unpack report.DOCX
	same "$(styled Title)" "$NASTY"
	same "$(styled Heading1)" "$(texts page.html //h2)"
	same "$(styled Heading2)" "$NASTY"
	same "$(texts body.xml '//tbl[not(tr[1]/trPr/tblHeader)]')" ''
	same "$(head -c 4 doc/word/media/* | grep -ac PNG)" 2
	has "$(<doc/word/styles.xml)" 'w:eastAsia="zh-CN"'
}

@test "an article is whole, between its passages and the entries of its terms" {
	record '{id: "1", title: "合龙", content: ("大桥" + "长" * 30000 + "。\n大桥通车\u0001。")}' |
		search --from - --passages 通车 |
		jq -c '.pedia = [{term: "大桥", abstract: "跨江的桥", positions: [[0, 2], [30004, 30006]]}]' |
		report -o report.docx
	unpack report.docx
	same "$(styled Quote)" '大桥通车�。'
	same "$(styled BodyText)" "$(jq -nr '"大桥" + "长" * 30000 + "。|大桥通车�。"')"
	same "$(texts body.xml '//r[rPr/rStyle/@val="Match"]')" '通车|通车'
	same "$(styled Definition)" '大桥 跨江的桥'
}

@test "only a valid HTTP address becomes a link" {
	document '{title: "题", url: ("https://example.org/新闻 1?a=1&b=%20", "javascript:alert(1)",
		"file:///etc/passwd", "http://", "http://a b/", "http://example.org/" + "x" * 3000)}'
	same "$(grep -o 'Target="[^"]*" TargetMode="External"' doc/word/_rels/document.xml.rels)" \
		'Target="https://example.org/%E6%96%B0%E9%97%BB%201?a=1&amp;b=%20" TargetMode="External"'
	same "$(styled Heading2)" '题|题|题|题|题|题'
}

@test "bars are a table, and counts over time are a chart with its figures" {
	document '{word: "大桥", freq: 1200, docs: 2}, {word: "通车", freq: 600, docs: 1},
		{day: "2024-03-01", count: 5}, {day: "2024-03-03", count: 7}' --lang en
	same "$(texts body.xml '//tbl[1]/tr[position() < 3]/tc')" '#|Name||Count||1|大桥||1,200|2 articles'
	same "$(texts body.xml '//tabs/tab/@pos' | awk -F '|' '{ printf "%.2f", $2 / $1 }')" 0.50
	same "$(texts body.xml '//tbl[3]//tc')" 'Period|Count|2024-03-01|5|2024-03-03|7'
	has "$(<doc/word/charts/chart1.xml)" '<c:pt idx="0"><c:v>5</c:v></c:pt><c:pt idx="2"><c:v>7</c:v>'
}

@test "a dashboard and its negatives are shown" {
	document '{date: "2024-03-01", projectId: "1", exposure: 0, positive: 1, negative: 1} +
		({brandId: "1", brand: "甲", own: true}, {brandId: "2", brand: "乙"}),
		{firstSeen: "2024-03-01", url: "http://example.org/", brandId: "1", title: "异味", rank: 2}'
	same "$(styled Heading2)" '声量对比|情感走势：甲'
	same "$(texts body.xml '//tbl[2]/tr[3]/tc')" '乙||50.0%|50.0%|—'
	same "$(texts body.xml //hyperlink)" 异味
}

@test "no records make a document too, a terminal gets none, and --format outranks the name" {
	document empty
	same "$(styled Normal)" 没有可显示的记录。
	behaves_as_writer report --format docx /dev/null
	run -64 on_terminal 'report --format docx /dev/null'
	has "$output" 'hint: save it with --out FILE.docx'
	report --format html -o page.docx /dev/null
	has "$(<page.docx)" '<!DOCTYPE html>'
}

@test "a name that ends in .xlsx gets the records as a workbook" {
	record '{title: "题", titleNLP: "题/n"}' | report -o book.xlsx
	same "$(python3 "$ROOT/test/support/read_workbook.py" book.xlsx | paste -sd ' ')" '["标题"] ["题"]'
}
