#!/usr/bin/env bats
# ingest, and through it the readers and the output that all programs share.
# shellcheck disable=SC2154 # bats's run sets output and stderr

load ../support/helpers

ARTICLE='{"id":"1","title":"开幕","content":"大会今天开幕。","publishTime":"2024-03-01T08:30:00+08:00","_origin":"file"}'

lines() {
	printf '%s\n' "$@"
}

# is_article FORMAT: a file that printf makes of FORMAT gives ARTICLE, and nothing is said.
is_article() {
	# shellcheck disable=SC2059
	printf "$1" >news
	run -0 ingest news
	same "$output" "$ARTICLE"
}

# cleans FIELD TEXT EXPECTED [OPTION...]
cleans() {
	local got

	got=$(jq -nc --arg field "$1" --arg text "$2" '{title: "题"} + {($field): $text}' |
		ingest "${@:4}" | jq -r ".$1")
	same "$got" "$3"
}

# rejects FILE MESSAGE IDS [OPTION...]: the run says MESSAGE and fails, but IDS come through.
rejects() {
	fails 65 "$2" ingest "${@:4}" "$1"
	gives .id "$3" <<<"$output"
}

@test "behaves as every program does" {
	behaves_as_program ingest
	behaves_as_reader "$ARTICLE" ingest
	lines "$ARTICLE" >news
	behaves_as_writer ingest news
}

@test "an unreadable file does not stop the others" {
	lines "$ARTICLE" >news
	fails 66 absent ingest absent news
	same "$output" "$ARTICLE"
}

# JSON

@test "a clean record comes out as the same bytes" {
	local record='{"id":"1","title":"\u5f00\/","publishTime":"2024-03-01T08:30:00+08:00","n":5000000000000001,"f":1.10,"s":"x\u0000y","o":{"b": [1, 2]}}'

	same "$(ingest <<<"$record")" "${record%\}}"',"_origin":"file"}'
}

@test "an export of another archive loses that archive's own marks" {
	jq -c '._origin = "other" | .sourceReading = {source: "cms"} | .correctedFields = {title: "旧"}' \
		<<<"$ARTICLE" | ingest | gives . "$ARTICLE"
}

@test "the mark of a load is stored, but is not shown to people" {
	ingest <<<"$ARTICLE" | store put
	store get 1 | gives ._origin file
	lacks "$(search --format csv)" _origin
	lacks "$(ingest --format table <<<"$ARTICLE")" _origin
	lacks "$(on_terminal 'store get 1')" _origin
}

@test "ids that are numbers become strings with every digit" {
	lines '{"id":7300000000000000001,"title":"甲"}' '{"id":7300000000000000002,"title":"乙"}' |
		ingest | gives '.id | tojson' '"7300000000000000001" "7300000000000000002"'
}

@test "a malformed line is rejected by its number, wherever it is" {
	local bad one='{"id":1,"title":"甲"}' two='{"id":2,"title":"乙"}'

	for bad in '{"a":1}{"a":2}' '{"title":"\uZZ12"}' $'{"title":"\xb1\xb1\xbe\xa9"}' '{"title":' \
		'{"title":"cut' '{' 'tle":"cut"}' '[1,2]' '[INFO] started' 'null' '{"title":"a","title":"b"}'; do
		lines "$bad" "$one" "$two" >first
		rejects first 'first:1: ' '1 2'
		same "$(grep -c first: <<<"$stderr")" 1
		lines "$one" "$bad" "$two" >second
		rejects second 'second:2: ' '1 2'
		same "$(grep -c second: <<<"$stderr")" 1
	done
}

@test "arrays and objects are read in any layout" {
	local layout

	lines "$ARTICLE" "${ARTICLE/1/2}" >news
	for layout in -s -cs -M --tab; do
		jq "$layout" . news | ingest | cmp - news
	done
	jq -c '[.]' news | ingest | cmp - news
	is_article "\xef\xbb\xbf\r\n  [ ]\r\n[$ARTICLE,\r\n]"
}

@test "a bad element of an array costs no other" {
	lines '[{"id":1,"title":"甲"},{"title":oops,"x":"}]"},7,{"id":2,"title":"乙"}]' >flat
	rejects flat 'flat:1: not a JSON object' '1 2'
	lines '[' '  {' '    "title": "unclosed,' '    "id": 1' '  },' '  {"id": 2, "title": "乙"}' ']' >spread
	rejects spread 'spread:2: ' 2
	{ lines '// exported' && jq -s . <<<"$ARTICLE"; } >noted
	rejects noted 'noted:1: not a JSON object' 1
}

@test "an array that is cut short is an error" {
	printf '[{"id":1,"title":"甲"},' >news
	rejects news 'cut short' 1
}

@test "each JSON record has its own column names" {
	lines '{"id":1,"标题":"甲"}' '{"id":2,"titleSmart":"乙","contentSmart":"丙"}' '{"id":3,"name":"丁"}' >news
	fails 65 'news:3: found no column for title or content among "id", "name"' ingest news
	gives '[.title, .content]' '["甲",null] ["乙","丙"]' <<<"$output"
}

# Tables

@test "a table gives the same records however it was saved" {
	local row='1,开幕,大会今天开幕。,2024-03-01 08:30' header=id,title,content,publishTime

	is_article "$header\n$row"
	is_article "\xef\xbb\xbf$header\r\n$row\r\n"
	is_article "$header\r$row\r"
	is_article "${header//,/;}\n${row//,/;}\n"
	is_article "${header//,/\\t}\n${row//,/\\t}\n"
	is_article "sep=|\n${header//,/|}\n${row//,/|}\n"
	is_article "\n$header\n\n,,,\n$row\n , ,,\n"
	is_article "[三月] 新闻\n导出人,张三,,\n标题\n\n$header\n$row\n"
	is_article "$header,,\n$row,,,,\n"
	is_article "\"${header//,/\",\"}\"\n\"${row//,/\", \"}\"\n"
	is_article "ID, Title ,BODY,Publish_Time\n$row\n"
	is_article "编号,標題,正文,发布 时间\n$row\n"
	is_article "ＩＤ,titleSmart,contentSmart,date\n$row\n"
}

@test "quoted cells keep separators, quotes and line breaks, and lines are still counted" {
	lines id,title,content,date '1,"甲,""乙""","丙' '' '丁",' '2,5" disk,,' '3,戊,,never' >news
	fails 65 'news:6: ' ingest news
	gives '[.title, .content]' '["甲,\"乙\"","丙\n\n丁"] ["5\" disk",null]' <<<"$output"
}

@test "empty cells are left out" {
	lines id,title,content,note '1,甲,, ' 2,乙 | ingest | gives keys '["_origin","id","title"] ["_origin","id","title"]'
}

@test "joined files may repeat their header, in any order" {
	printf 'id,title\n1,甲\n\xef\xbb\xbf"id","title"\n2,乙\ntitle,id\n丙,3\n4,title\n' | ingest |
		gives '.id + .title' '1甲 2乙 3丙 title4'
}

@test "columns with the same name or none are all kept" {
	lines id,headline,title,note,note,,title 1,a,b,c,d,e,f | ingest |
		gives . '{"id":"1","headline":"a","title":"b","note":"c","note_2":"d","column6":"e","title_2":"f","_origin":"file"}'
}

@test "between tabs, stray quotes are text and proper ones are quotes" {
	printf 'id\ttitle\tcontent\n1\t"甲"说\tx\n2\t"乙\tx\n3\t丙"\tx\n4\t丁\t"x\ny"\n' | ingest |
		gives '[.title, .content]' '["\"甲\"说","x"] ["\"乙","x"] ["丙\"","x"] ["丁","x\ny"]'
}

@test "a row with too many cells, or only one, is rejected" {
	lines id,title,content 1,甲,x 2,乙,x,y 共三条 3,丙,x >news
	rejects news 'news:3: the row has 4 cells, but the header has 3' '1 3'
	has "$stderr" 'news:4: the row has 1 cell,'
}

@test "an unclosed quote swallows no other row" {
	lines id,title,content '1,"甲,x' 2,乙,x '3,"丙",x' '4,丁,"x' 5,戊,x >news
	rejects news 'news:2: a quoted cell has no closing quote' '2 3 5'
	has "$stderr" 'news:5: '
}

@test "the rest of a broken cell does not become an article" {
	lines id,title,content '1,甲,"他说"好"' '然后,走了"' 2,乙,x >news
	rejects news 'news:3: ' 2
}

@test "a table with no title or content lists its columns" {
	lines 'Export' 'code;name;kind' '1;甲;text' '2;乙;video' >news
	rejects news 'news:2: found no column for title or content among "code", "name", "kind"' ''
	has "$stderr" '--map title='
}

@test "a damaged workbook is named as one, and costs no other file" {
	printf 'PK\3\4\24\0' >news.xlsx
	lines 乙 >news.txt
	fails 65 'Excel workbook (.xlsx)' ingest news.xlsx news.txt
	gives .title 乙 <<<"$output"
}

@test "--map takes a field from any column, and keeps the one that it displaces" {
	lines 'Key No,name,title' 7,甲,教授 | ingest --map title=name --map 'id=key no' |
		gives . '{"id":"7","title":"甲","originalTitle":"教授","_origin":"file"}'
	lines title,content 甲,乙 | ingest --map title=content --map content=title |
		gives '.title + .content' 乙甲
	lines title,url 甲,a.cn/1 | ingest --map id=url --map url=url | gives '.id, .url' 'a.cn/1 a.cn/1'
}

@test "--map of a column that is not there loads nothing" {
	lines key,title 1,甲 >table
	lines '{"key":1,"title":"甲"}' >json
	rejects table 'found no column "kye" for id among "key", "title"' '' --map id=kye
	rejects json 'found no column "kye" for id among "key", "title"' '' --map id=kye
}

@test "a mapped column may first come late in JSON" {
	lines '{"id":1,"title":"甲"}' '{"id":2,"title":""}' '{"id":3,"标题":"丙","from":"新华社"}' >news
	fails 65 'news:2: ' ingest --map source=from news
	gives '[.title, .source]' '["甲",null] ["丙","新华社"]' <<<"$output"
}

@test "a malformed --map is a usage error" {
	fails 64 FIELD=COLUMN ingest --map title /dev/null
	fails 64 '"titel" is not one of the fields id, title' ingest --map titel=a /dev/null
	fails 64 twice ingest --map title=a --map title=b /dev/null
}

# Encodings and gzip

@test "--encoding converts, and without it the error names it" {
	local encoding

	lines 编号,标题,正文,时间 '1,开幕,大会今天开幕。,2024-03-01 08:30' >utf-8
	for encoding in gb18030 utf-16 utf-16le; do
		iconv -f utf-8 -t "$encoding" utf-8 >news
		rejects news --encoding ''
		same "$(ingest --encoding "$encoding" news)" "$ARTICLE"
	done
	fails 64 klingon ingest --encoding klingon news
}

@test "a row that is not UTF-8 is rejected alone" {
	printf 'id,title\n1,甲\n2,\xb1\xb1\xbe\xa9\n3,a\0b\n4,丁\n' >news
	rejects news 'news:3: could not read field "title": not valid UTF-8' '1 4'
	has "$stderr" '--encoding gb18030'
	has "$stderr" 'news:4: the row holds a NUL byte'
}

@test "gzip is read from files and stdin, and is an error when cut short" {
	{ lines id,title && seq -f '%g,题' 5000; } | gzip >news.gz
	same "$(ingest news.gz | wc -l)" 5000
	same "$(cat news.gz news.gz | ingest | wc -l)" 10000
	head -c 3000 news.gz >cut.gz
	fails 74 'cut short' ingest cut.gz
	fails 74 'cut short' ingest --rejects bad cut.gz
}

# Times

@test "times are read in GAOKU_TZ, whatever TZ is" {
	local time

	for TZ in UTC America/New_York; do
		export TZ
		for time in '2024-03-01 08:30' 2024/3/1\ 8:30 2024年3月1日8时30分 20240301083000 1709253000 \
			1709253000000 2024-03-01T00:30:00Z 'Fri, 01 Mar 2024 00:30:00 GMT'; do
			cleans publishTime "$time" 2024-03-01T08:30:00+08:00
		done
		for time in 2024-03-01 2024/3/1 2024年3月1日 20240301; do
			cleans publishTime "$time" 2024-03-01T00:00:00+08:00
		done
	done
	GAOKU_TZ=Europe/Paris cleans publishTime '2024-07-01 08:30' 2024-07-01T08:30:00+02:00
	ingest <<<'{"title":"甲","time":1709253000}' | gives .publishTime 2024-03-01T08:30:00+08:00
}

@test "an ambiguous date is refused until --date-order settles it" {
	lines id,title,date 1,甲,03/04/2024 2,乙,13/04/2024 >news
	rejects news --date-order 2
	cleans publishTime 03/04/2024 2024-04-03T00:00:00+08:00 --date-order dmy
	cleans publishTime 03/04/2024 2024-03-04T00:00:00+08:00 --date-order mdy
}

@test "a time that is none is rejected" {
	lines id,title,date '1,甲,2024-00-00 00:00:00' 2,乙,2023-02-29 3,丙,45352 4,丁,2024-02-29 >news
	rejects news 'news:3: could not read field "publishTime": "2023-02-29"' 4
}

@test "undated articles load with one warning" {
	lines title,date 甲, 乙,2024-03-01 丙, >news
	fails 0 '2 undated articles' ingest news
	gives .title '甲 乙 丙' <<<"$output"
}

# Ids and the other fields

@test "a derived id is a digest of the address, else of title, time and content" {
	local id

	id=$(printf 'http://a.cn/1\0' | md5sum | cut -c -32)
	lines title,url 甲,http://a.cn/1 甲,http://a.cn/1?utm_source=rss | ingest | gives .id "$id $id"
	id=$(printf '%s\0' 甲 1709222400000 乙 | md5sum | cut -c -32)
	lines title,content,date,url 甲,乙,2024/3/1, '甲,<p>乙</p>,20240301,N/A' | ingest | gives .id "$id $id"
	lines title,content,date 甲,乙,2024-02-29T16:00Z | GAOKU_TZ=UTC ingest | gives .id "$id"
}

@test "an id that a spreadsheet rounded, or a huge one, is rejected" {
	lines id,title 7.3E+18,甲 7e18,乙 007,丙 "$(printf %0513d 1),丁" 12.0,戊 >news
	rejects news '"7.3E+18" is a long number that a spreadsheet has rounded' '7e18 007 12'
	has "$stderr" 'news:5: could not read field "id": it is longer than 512 bytes'
}

@test "repeated ids are passed on, and counted in one warning" {
	{ lines id,title && seq -f %g,题 40000 && seq -f %g,题 123 && seq -f '7,%g' 20000; } >news
	ingest news 2>said | wc -l | gives . 60123
	has "$(<said)" '20123 repeated ids'
}

@test "status and type are normalised, and have no defaults" {
	cleans status ' disabled' DISABLE
	cleans status 刪除 DELETE
	cleans materialAdditionalType 补充素材 SUPPLEMENT
	ingest <<<'{"id":"1","title":"甲","status":"","source":null,"_version":4}' |
		gives . '{"id":"1","title":"甲","source":null,"_origin":"file"}'
}

@test "a row that is flagged as deleted gets that status, however the flag is spelled" {
	for column in is_deleted isDeleted IS_DEL deleted del_flag deleted_at 是否刪除; do
		lines "title,$column" 甲,1 乙,0 | ingest | gives .status 'DELETE ENABLE'
	done
	for value in 2 1.0 TRUE Y 是 已删除 '2024-03-01 08:30' 2024-03-01T08:30:00Z 1709222400; do
		lines title,status,is_deleted "甲,正常,$value" | ingest | gives .status DELETE
	done
	for value in 0.0 0.00E+00 False N 否 未删除 NULL '\N' '0000-00-00 00:00:00' '1970-01-01 08:00:00' \
		'9999-12-31 23:59:59' 0001-01-01T00:00:00; do
		lines title,status,is_deleted "甲,下架,$value" | ingest | gives .status DISABLE
	done
	ingest <<<'{"title":"甲","deleted":true}' | gives '[.status, .deleted]' '["DELETE",true]'
	lines title,deleted 甲,第二段 >news
	rejects news '"第二段" is not a number, yes, no or a time' ''
	ingest --map status= news | gives '[.status, .deleted]' '[null,"第二段"]'
}

@test "a status that means something else can be set aside" {
	lines id,title,status 1,甲,published >news
	rejects news '"published" is not one of ENABLE, DISABLE, DELETE' ''
	has "$stderr" '--map status='
	ingest --map status= news | gives . '{"id":"1","title":"甲","originalStatus":"published","_origin":"file"}'
}

@test "an article needs a title or content, as text" {
	lines '{"id":1,"title":" ","content":"<p></p>"}' '{"id":2,"title":["甲","乙"]}' '{"id":3,"content":"丙"}' >news
	rejects news 'news:1: the article has neither a title nor content' 3
	has "$stderr" 'news:2: could not read field "title": it is a list'
}

# HTML

@test "HTML becomes plain text with its paragraphs" {
	cleans content '<style>p{}</style><p>甲&amp;<b>乙</b>&nbsp;&#x4e19;</p><script>if(a<b)f("</p>")</script>
		<!-- 注 --><P class=x>one
		two<br>丁
		戊</P><table><tr><td>1<td>2</table>' $'甲&乙 丙\none two\n丁戊\n1 2'
	cleans content '<![CDATA[<p><![if !supportLists]>甲<![endif]></p>]]>' 甲
	cleans title '<em>甲</em><br>乙' '甲 乙'
	cleans content $'甲<img src="a.png">\n乙' $'甲\n乙'
	cleans content '<meta charset="gbk"><p>甲</p></body></html><p>乙</p>' $'甲\n乙'
	cleans content "$(printf '<div>%.0s' {1..2000})甲" 甲
}

@test "brackets and ampersands that are text stay, in HTML too" {
	local text

	for text in 'a<b' 'x<y and y>z' 'AT&T' '《评<红楼梦>》' 'a<b>c' 'R&D; 1<2' '?a=1&copy=2' $'甲  乙\n\n丙'; do
		cleans content "$text" "$text"
	done
	cleans content '<p>a<b，x<y and y>z，AT&T，《评<红楼梦>》</p>' 'a<b，x<y and y>z，AT&T，《评<红楼梦>》'
	cleans content $'a<b &ldquo;甲&#8221;\n&#0;乙' $'a<b “甲”\n&#0;乙'
}

# Documents

@test "a text's first line is its title" {
	printf '\xef\xbb\xbf\r\n甲\r\n\r\n乙\r\n丙\r\n' >a.txt
	ingest a.txt | gives '[.title, .content]' '["甲","乙\n丙"]'
}

@test "a table or NDJSON that is named .txt is read as rows" {
	printf 'id\ttitle\n1\t甲\n2\t乙\n' >table.txt
	lines '{"id":3,"title":"丙"}' >json.txt
	ingest table.txt json.txt | gives .id '1 2 3'
}

@test "a page gives its headline, article, address and time" {
	cat >a.html <<-'HTML'
		<!DOCTYPE html><html><head><title>开幕_某网</title>
		<link rel="canonical" href="https://a.cn/1"><meta name="pubdate" content="2024-03-01">
		</head><body><div>登录</div><article><h1>开幕</h1><p>用 &lt;p&gt; 分段</p>
		<aside>推荐</aside><p>完</p></article></body></html>
	HTML
	ingest a.html | gives '[.title, .content, .url, .publishTime]' \
		'["开幕","用 <p> 分段\n完","https://a.cn/1","2024-03-01T00:00:00+08:00"]'
	lines '<title>甲</title><nav>首页</nav><p>乙</p><footer>版权</footer>' >b.htm
	ingest b.htm | gives '[.title, .content]' '["甲","乙"]'
}

@test "a folder is walked in a stable order, past what is not a document" {
	mkdir -p news/b news/.git
	lines 丁 >news/c.TXT
	lines 丙 | gzip >news/b/1.txt.gz
	lines '<h1>乙</h1>' >news/a.html
	lines 甲 >news/Z.txt
	lines 隐 | tee news/.git/x.txt >news/photo.jpg
	ln -s .. news/b/loop
	fails 0 'skipped 1 file' ingest news
	has "$stderr" '"news/photo.jpg"'
	gives .title '甲 乙 丙 丁' <<<"$output"
}

@test "a folder in which every file is skipped fails the run" {
	mkdir tables texts empty
	lines id,title 1,甲 >tables/news.csv
	lines 乙 >texts/a.txt
	fails 66 'read nothing from the folder "tables"' ingest texts tables
	gives .title 乙 <<<"$output"
	ingest empty
}

@test "a bad document does not stop its folder" {
	mkdir news
	printf '\xb1\xb1\xbe\xa9' >news/a.txt
	: >news/b.txt
	lines 甲 >news/c.txt
	fails 65 'news/a.txt:1: not valid UTF-8' ingest news
	has "$stderr" 'news/b.txt:1: '
	gives .title 甲 <<<"$output"
}

# Rejects

@test "a reject is the record as it was read, and loads once it is mended" {
	lines 编号,name,时间 '1,<b>甲</b>,昨天' 2,乙,2024-03-01 3,丙,2024-03-01,多 >news
	fails 0 'rejected 2 records' ingest --map title=name --rejects bad news
	head -1 bad | gives 'del(._reject)' '{"编号":"1","name":"<b>甲</b>","时间":"昨天"}'
	gives '._reject | [.program, .file, .line]' '["ingest","news",2] ["ingest","news",4]' <bad
	sed s/昨天/2024-03-02/ bad | ingest --map title=name |
		gives '[.id, .title, ._reject]' '["1","甲",null] ["3","丙",null]'
}

@test "a line that was no record is saved too, and replayed" {
	printf '%s\n{"id":2,"title":oops}\n{"title":"\xb1\xb1"}\n' "$ARTICLE" >news
	ingest --rejects bad news
	sed -i s/oops/7/ bad
	ingest --rejects worse bad | gives .title 7
	jq -r ._reject.base64 worse | base64 -d | ingest --encoding gbk | gives .title 北
}

@test "rejecting everything fails, and so does reading the rejects file" {
	lines title,date 甲,never >news
	fails 65 'rejected every record' ingest --rejects bad news
	fails 64 'both the input and the rejects file' ingest --rejects bad bad
}

# Limits

@test "a record over the limit is rejected alone, in every format" {
	local file

	export GAOKU_MAX_RECORD=2000
	jq -nc '{id: 1, title: "甲"}, {id: 2, title: ("长" * 1000)}, {id: 3, title: "丙"}' >ndjson
	jq -cs . ndjson >array
	jq . ndjson >spread
	{ lines id,title && jq -r '[.id, .title] | @csv' ndjson; } >table
	for file in ndjson array spread table; do
		rejects "$file" 'longer than the limit of 2000 bytes' '1 3'
	done
}

@test "nesting over the limit is rejected, unless the limit is raised" {
	jq -nc '{id: 1, title: "甲", deep: (reduce range(70) as $i (0; [.]))}' >news
	rejects news GAOKU_MAX_DEPTH ''
	GAOKU_MAX_DEPTH=80 ingest news | gives .id 1
}

@test "records that straddle the reader's buffers come through whole" {
	jq -nc 'range(3000) | {id: tostring, title: ("题\"\n," * (. % 97 + 1)), _origin: "file"}' >news
	jq -s 'map(.flag = false)' news | ingest --fields id,title,_origin | cmp - news
	ingest --format csv news | ingest | cmp - news
}

# Output

@test "--format csv shows a formula as text, and has a column for every field" {
	lines '{"id":"1","title":"=1+1"}' '{"id":"2","title":"甲,\"乙\"","n":-5}' >news
	same "$(ingest --format csv news)" "$(lines id,title,n "1,'=1+1," '2,"甲,""乙""",-5')"
}

@test "a cell with an apostrophe before bytes of another encoding is refused like any other" {
	printf '%s\n' id,title "1,'甲" | iconv -t gb18030 >news.csv
	fails 65 UTF-8 ingest news.csv
	ingest --encoding gb18030 news.csv | gives .title "'甲"
}

@test "--fields chooses fields and paths, and --bom marks the file" {
	lines '{"id":"1","title":"甲","by":{"name":"乙"}}' >news
	ingest --fields by.name,id news | gives . '{"by.name":"乙","id":"1"}'
	same "$(ingest --format csv --fields title --bom news)" $'\xef\xbb\xbftitle\n甲'
}

@test "--format table aligns wide characters, and sends a terminal no commands" {
	lines '{"id":"1","title":"北京"}' '{"id":"2","title":"abc"}' >news
	same "$(ingest --format table --fields title,id news | tail -2)" "$(lines '北京    1' 'abc     2')"
	lines '{"title":"丙","note":"甲\u001b[2J乙"}' >news
	run -0 on_terminal 'ingest --format table --fields note news'
	has "$output" 乙
	lacks "$output" $'\e[2J'
}

@test "ten digits that spell an hour are not seconds far in the future" {
	printf '%s\n' title,time 一,2024030108 二,1709251200 | ingest |
		gives .publishTime '2024-03-01T08:00:00+08:00 2024-03-01T08:00:00+08:00'
}

@test "CSV that gaoku guarded against formulas reads back as it was" {
	printf '%s\n' '{"id":"1","title":"-5℃低温"}' "{\"id\":\"2\",\"title\":\"'引文'\"}" |
		ingest --format csv | ingest | gives .title "-5℃低温 '引文'"
}
