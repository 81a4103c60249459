#!/usr/bin/env bash
# Usage: seeds.sh FOLDER
# Writes the samples that each target starts from, in FOLDER/TARGET. Most image targets need none.
set -euo pipefail

folder=$1
root=$(dirname "$0")/../..
sample=$root/share/sample

# ... | seed TARGET
seed() {
	mkdir -p "$folder/$1"
	cat >"$(mktemp "$folder/$1/XXXXXX")"
}

# seeds TARGET TEXT...: with backslash escapes.
seeds() {
	local text

	for text in "${@:2}"; do
		printf %b "$text" | seed "$1"
	done
}

seeds records '{"id":7300000000000000001,"a":[{"b":-1.5e3},{"b":[null,true]}], "t" : "岚\\n\\u4e2d"}\n{}' \
	'\xef\xbb\xbf{"s":"\\ud83d\\ude00\\ud800\\u0000"}\r\n' '[1,{"a":false},"\\"\\\\\\/"]' \
	'{"_reject":{"line":2,"cause":"x"},"id":"1"}'
gzip -n <<<'{"id":"1"}' | seed records
seeds times 'Tue Mar 05 2024 15:20:11 GMT+0800 (中国标准时间)' 'Tue Mar 05 15:20:11 CST 2024' NULL \
	'发布时间：二〇二四年三月五日晚8点半 来源：某网' '2024-03-05T15:20[Asia/Shanghai]' '/Date(1709623211000)/' \
	近三个月 '上周五 下午三点' 2026年第一季度 'last week' \
	2024-03-01T08:00:00.250+08:00 '2024年3月1日 下午3时05分' '3/4/2024 3:04 PM' 1709251200000 \
	20240301 '２０２４．３．１　８：００' 'Fri, 01 Mar 2024 08:00:00 GMT' 2024-03 45352.5 90s 2w \
	07:00,23:00 '1991-04-14 02:30'
for file in "$sample"/*.csv; do
	head -n 3 "$file" | seed tables
done
gzip -n <"$sample/events.csv" | seed tables
iconv -t utf-16 "$sample/events.csv" | seed tables
seeds tables 'sep=;\r\n标题;正文;状态\r\n"大""桥";<p>通车</p>;enable\r\n' \
	'id\tquestion\tsimilar\tanswer\tdeleted\n1\t如何退款\t退钱|退货\t请看帮助\t\n' \
	'[\n {"title": "大桥", "publishTime": 1709251200, "url": "http://example.org/"},\n {"id": 2}\n]'
seeds feeds '<?xml version="1.0" encoding="gb2312"?><!DOCTYPE rss [<!ENTITY a "b">]><rss><channel><title>a</title>'\
'<link>http://a.example/</link><item><title>&a;&nbsp;&#55357;&#56832;</title><guid>1</guid><link>/1?a&b</link>'\
'<content:encoded><![CDATA[<p>a]]></content:encoded><wp:post_type>post</wp:post_type><wp:status>publish</wp:status>'\
'<enclosure url="a" type="video/mp4"/><category>a</category></item></channel></rss>' \
	'<feed xmlns="http://www.w3.org/2005/Atom" xml:base="/a/"><entry><id>1</id><title type="text">题</title>'\
'<link href="1"/><content type="xhtml"><p>文<br/></p></content><author><name>林</name></author></entry></feed>' \
	'<newsItem guid="a"><itemMeta><provider qcode="a:b"/><embargoed>2024-03-01</embargoed></itemMeta>'\
'<contentSet><inlineXML><body><hl1>题</hl1></body></inlineXML></contentSet></newsItem>' \
	'<doc><docno>1</docno><contenttitle>题</contenttitle><content>a&b</content></doc>' \
	'{"version":"https://jsonfeed.org/version/1","title":"报","items":[{"id":1,"content_text":"文","url":"/1",'\
'"authors":[{"name":"林"}],"attachments":[{"url":"a","mime_type":"audio/mpeg"}]}]}' \
	'{"hits":{"hits":[{"_id":"1","_source":{"title":["题"],"content":["一",{"children":[{"text":"二"}]}]}}]}}' \
	"{\"data\":[{\"_id\":{\"\$oid\":\"a\"},\"title\":{\"rendered\":\"题\"},\"date\":{\"\$date\":1}}]}"
seeds words '# 词表\n云岭新港\nBlue Harbor论坛\n小米 14\n' '云岭 3 ns\n新港 10\n' '云岭\t123\n新港\t4\n' \
	'word,list,type\n云岭,black,ORG\n' '{"word":"云岭","type":"VERSE"}\n'
python3 "$root/test/store/make_scel.py" 云岭,云领 𠮷祥 >"$folder/bank"
{ head -c 4 "$folder/bank" && printf '\2\0\0\0' && tail -c +5441 "$folder/bank"; } | seed scel
seeds flows '[flow]\nname = 甲\nbatch = 10\ntimeout = 5m\n[input]\ncollection = articles\nwhere = a=b\n'\
'[op cut]\ncommand = segment \\\n --fast\n[op n]\nfunction = count@1\nby = title\n[output]\nfile = x\n' \
	'select fields=id,o.b' 'rename field=title into=t' 'merge fields="title a" into=t separator=\\n' \
	'split field=title separator=，' 'normalise fields=title steps=width,space' 'map field=id table=t.csv' \
	'filter field=n at-least=-20 at-most=1e3' 'filter field=publishTime since=3d' 'sum field=n by=a' \
	'distinct fields=a' 'filter field=title matches=^岚'
seeds numbers -12.50 1e3 0.000000000123E+20 '{"n":7300000000000000001,"a":[1.10,1e400,"2"]}'
seeds settings '\xef\xbb\xbf[gaoku]\r\ntz = "Asia/Shanghai" # 时区\r\nmax_record=16M\n; 注\n' \
	'[source cms]\nurl = mysql://u:p@db.example/d\nmap.title = 标题\n'
seeds addresses 'https://u:p%40@es.example:9200/a?b' 'mysql://u:p@db.example:3306/news' \
	'redis://u:p@a.example:6379/2,[2001:db8::1]:7000' '192.0.2.0/24, 2001:db8::/32, 198.51.100.7' \
	'2001:db8::7, ::ffff:192.0.2.9'
seeds html '<p>大桥&nbsp;通车<br>AT&T &#x4e2d;</p><script>a<b</script><table><tr><td>一<td>二</table>' \
	'<html><head><title>题_网</title><meta property="article:published_time" content="2024-03-01">'\
'<link rel=canonical href="http://example.org/"></head><body><nav>首页</nav><article><h1>题</h1>'\
'<pre>正\n文</pre></article></body></html>' \
	$'<meta charset=gbk><script type=ld+json>{"@graph":[{"author":[{"name":"a"}]}]}</script><p>\xb1\xb1' \
	'<title>大桥通车-云岚网</title><div class=nav><a href=/>首页</a></div><h1>大桥通车</h1>'\
'<table><td>发布日期<td>2024-03-05 08:30 来源：日报</table><p>今天通车。<div hidden>广告</div>'\
'<h3>网友评论</h3><li><time datetime=2024-03-06>昨天</time><p>很好。<script>var ct=1709598600</script>'
document='<w:document xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main"><w:body>'\
'<w:p><w:r><w:t>大桥</w:t><w:tab/><w:br/></w:r><w:del><w:t>删</w:t></w:del></w:p></w:body></w:document>'
seeds office "$document"
python3 -c 'import sys, zipfile
with zipfile.ZipFile(sys.stdout.buffer, "w", zipfile.ZIP_DEFLATED) as docx:
    docx.writestr("word/document.xml", sys.argv[1])' "$document" | seed office
cells='<row r="2"><c t="s"><v>0</v></c><c r="C2" t="inlineStr"><is><t>date</t></is></c></row>'\
'<row><c t="str"><f>A1</f><v>_xD83D__xDE00_</v></c><c s="0"><v>1.5E+17</v></c><c s="1"><v>45356.5</v></c></row>'
seeds office "<s>$cells</s>"'\f<sst><si><r><t>标题</t></r><rPh><t>a</t></rPh></si></sst>\f'\
'<s><numFmt numFmtId="164" formatCode="[h]:mm;0%"/><cellXfs><xf numFmtId="164"/><xf numFmtId="31"/></cellXfs></s>'
python3 "$root/test/support/make_xlsx.py" "$folder/office/workbook" --strings '<si><t>标题</t></si>' "S=$cells"
for file in "$sample"/crawl/2024-03-01/lanquan/101_*; do
	head -n 3 "$file" | seed crawl
done
seeds graph 'id:ID,name,:LABEL,offset\n1,大桥,DOCUMENT,\np,"林,致远",PERSON,\n\f'\
':START_ID,:END_ID,:TYPE,weight:double\n1,p,PERSON,1.5\np,1,PERSON,1.5\n\f1\t1709251200000\t7:3:1:50\n' \
	'id:ID#name#type#offset\n1#大桥#DOCUMENT#\n\f_outV:START_ID#_inV:END_ID#label:LABEL#weight\n'
for target in segmenter tagger stories; do
	sed -n 2,4p "$sample/news.csv" | cut -d, -f2- | cut -c-600 | seed "$target"
	seeds "$target" '新华社北京3月1日电（记者张伟明、李·华）中美在上海市說：６Ｇ涨1,000.5%……👍🏽🇨🇳𠮷é\xcc\x81' \
		'Blue Harbor论坛 春风又绿江南岸，明月何时照我还\nBlue\xc2\xa0Harbor论坛/nz'
done
seeds names '理事凯文·沃什说。沃什会见迪亚斯-卡内尔和王　岚。\n沃什 沃许\n沃许，沃什\n王岚' \
	'云岚交通集团（以下简称“云交”）和世界卫生组织(WHO)出席十四届全国人大会议。\n全称,简称\n云交,云岚、交通' \
	'国家发改委\n{"name":"发改委","alias":["国家发改委"]}'
seeds segmenter '记者 走访a/b\n记者/n 走访/v a/b/eng'
seeds stories '03版 - 本版责编：王　岚\n\033[1m见 http：//a.cn/b a@b.cn 2024-03-05 00:00:00:0 /enpproperty-->' \
	'第三届大会：遇难人数升至二百零八人（上）\n一季度超6.97亿元 3月1日第3届大会\n' \
	'1、大桥通车\n《港口管理条例》今天施行，《条例》说了。\n2、【大会开幕】\n本报讯 代表到了。（完）\n责任编辑：王明'
seeds legacy '{"title":"题","content":"文","publishTime":1709251200000,"status":"ENABLE",'\
'"archiveStatus":"AI","relationEvent":{"eventId":"20171229003"}}' \
	'{"eventName":"通车","eventTime":"2017-12-29","relationMaterialList":[{"id":"1"}]}' '{"words":["云岭"],"type":"ORG"}'
seeds queries 记者 '北京 "AI" OR*' '走访北京。' a.b=二 relationEvent.eventName=通车 50% enable,delete
seeds expressions '记者 AND (北京 OR 上海) NOT 油价' 'title:（“走访” OR ai） -source:新华社 status:all' \
	'(记者 OR 大会) NEAR/5 北京 NEAR/0 "\\"AI"' 'url:https://example.org/?a=b event:通车 type:text'
seeds subtitles '1\n00:00:01,000 --> 00:00:02,500\n大桥\nopen\n\n2\n00:00:03,000 --> 00:00:04,000\n大桥\n' \
	'5\t1\t1\t1\t1\t1\t0\t0\t9\t9\t96.5\t大桥通车\n5\t2\t1\t1\t1\t1\t0\t0\t9\t9\t-1\tab\n'
seeds requests 'application/json\n{"words":["云岭"],"list":"main","type":"ORG"}' '\n["云岭"]' \
	'x-www-form-urlencoded\nword=%E4%BA%91&list=stop' 'text/csv\nword,type\n云岭,ORG' '\n[{"word":"港"}]'
seeds keys "ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIA$(printf %042d 0) 李的电脑" \
	"\0\0\0\vssh-ed25519\0\0\0 $(printf %032d 0)" \
	"\0\0\0\assh-rsa\0\0\0\3\1\0\1\0\0\0\x80$(printf %0128d 0)"
seeds replies '{"results":[{"type":"figure","result":[{"attribute":"林致远","confidence":99.5,'\
'"time":[{"start":1,"end":2}]},{"attribute":"大桥","source":"character","time":[{"start":3}]}]}]}' \
	'{"results":[{"type":"politician","items":[{"target":"thumbnail","extra":"林","timeInSeconds":3}]}]}'
seeds columns -12.50 1.5e-3 null '"2024-03-01 08:00:00.25"' '"00ff"' '"大\\u0000\\n"'
seeds gate "search --since 3d -n5 --where=a=b -- '大 桥' \"a\\\\\"b\"" 'store get 1 2' help 'help search' \
	'events add --time 2024-03-01 通车' 'faq ask shop 如何退款' 'reputation trend --project 101' \
	'wordlib add --list black 云岭' 'cart list' 'hotwords --top 5'
{ printf 'fuzz%044d' 0 | tr 0 '\0' && printf '%b\0\0\0\0\0\0\0' '\3' '\1' '\0' '\2' &&
	printf '%0200d' 0; } | seed image-header
seeds codec '{"title":"大桥 AI\\n\\u901a车","titleNLP":"大桥/n AI/eng \\n/w 通车/v 无/zzz"}' \
	'{"contentNLP":"中华人民共和国/ns 𠮷/x","content":"“中华人民共和国”𠮷"}' \
	'{"title":"林\\n京","entities":[{"text":"京","type":"ORG","field":"title","start":2,"end":3}]}' \
	'\x09\x00\x01\x1d\x04\x00\xf0\x01\x02\x00{"title":"abcdef","titleNLP":}' \
	'\x09\x00\x03\x1d\x02\x0c\x01\x00{"title":"abcdef","entities":}'
