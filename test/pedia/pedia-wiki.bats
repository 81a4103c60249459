#!/usr/bin/env bats
# pedia against a real MediaWiki.
# bats file_tags=sqlite,cluster
# shellcheck disable=SC2016,SC2030,SC2031,SC2154

load ../support/helpers

# wiki VERB [ARG...]
wiki() {
	"$BATS_TEST_DIRNAME/../servers/mediawiki.sh" "$1" "$BATS_FILE_TMPDIR/wiki" "${@:2}"
}

# pages TITLE TEXT...
pages() {
	jq -nc '$ARGS.positional | _nwise(2) | { title: .[0], text: .[1] }' --args "$@" | wiki write
}

setup_file() {
	cd "$BATS_FILE_TMPDIR" || return
	wiki start >url
	mkdir pictures
	printf 'GIF89a\xc8\0\xc8\0\x80\0\0\0\0\0\xff\xff\xff,\0\0\0\0\1\0\1\0\0\2\2D\1\0;' >pictures/Gate.gif
	wiki upload pictures
	pages 北京市 $'[[File:Gate.gif]]\'\'\'北京市\'\'\'是[[中国]]的首都。\n== 历史 ==\n很长。' \
		北京 '#REDIRECT [[北京市]]' 京城 '#REDIRECT [[北京]]' 燕京 '#REDIRECT [[北京市#历史]]' \
		重慶 重慶是山城。 上海 上海是港口。 北京大学 一所大学。 红楼梦 一部小说。 珊瑚礁 海里的礁石。 \
		自然 万物。 问题 待解的事。 蓝港计划 一项计划。 C 一个字母。 User:上海 一位用户。 \
		朝阳 '有几个朝阳。__DISAMBIG__' 长安 '有几个长安。{{disambig}}' 东湖 $'东湖可以指：\n* 一个湖' \
		空页 $'== 一 ==\n内容' 外链 '#REDIRECT [[wikipedia:北京]]' \
		甲环 '#REDIRECT [[乙环]]' 乙环 '#REDIRECT [[甲环]]' 日志 '#REDIRECT [[Special:Log]]' \
		长文 "$(printf '这是一句有十三个字符的话。%.0s' {1..30})" 'R&D=1+1 中心' '<nowiki><b>"甲"</nowiki>'
}

teardown_file() {
	wiki stop
}

setup() {
	scratch_home
	server=$BATS_FILE_TMPDIR/wiki
	rm -f "$server"/{private,bare,plain,marked,lagged,slow,fault}
	: >"$server/requests"
	GAOKU_WIKI=$(<"$BATS_FILE_TMPDIR/url")
	export GAOKU_WIKI GAOKU_WIKI_RATE=0 GAOKU_WIKI_RETRIES=0
}

# notes CONTENT [OPTION...]: each term with its positions.
notes() {
	jq -nc --arg content "$1" '{ content: $content }' | pedia "${@:2}" |
		jq -r '[.pedia[] | "\(.term)\(.positions)"] | join(" ")'
}

# requests FILTER EXPECTED: of the list of all that the wiki got.
requests() {
	jq -s . "$server/requests" | gives "$@"
}

cached() {
	same "$(store count -c wiki-cache)" "$1"
}

fault() {
	jq -n "$1" >"$server/fault"
}

# works COUNT: articles that each cite a work of their own, which has no page.
works() {
	jq -nc --argjson count "$1" 'range($count) | { id: "\(.)", content: "《无名书\(.)号》" }'
}

@test "with a wiki, pedia reads and writes as every program does" {
	needs_sqlite
	echo '{"content":"北京"}' >one.ndjson
	behaves_as_reader '{"content":"北京"}' pedia
	behaves_as_writer pedia one.ndjson
}

@test "a note has the page's opening as text, its address and picture, and every position" {
	echo '{"id":"1","content":"𠮷田访问北京，再回北京"}' | pedia | store put
	store get 1 | jq -c '.pedia[]' >note.json
	gives '.term, .abstract, .positions' '北京 北京市是中国的首都。 [[4,6],[9,11]]' <note.json
	gives .url "${GAOKU_WIKI%api.php}index.php/%E5%8C%97%E4%BA%AC%E5%B8%82" <note.json
	gives '.picUrl | test("^http://.*/Gate.gif$")' true <note.json
}

@test "names, works, white words and terms are asked for, and everyday words are not" {
	wordlib add 蓝港计划
	wordlib add --list black 重庆
	same "$(notes '江城社北京3月1日电 上海和重庆的问题：《红楼梦》与《自然》谈到珊瑚礁和蓝港计划。')" \
		'红楼梦[[21,24]] 蓝港计划[[36,40]] 珊瑚礁[[32,35]] 上海[[11,13]]'
	requests '[.[].titles | split("|")[]] | sort[]' '上海 珊瑚礁 红楼梦 蓝港计划'
}

@test "a word reaches its page through normalising, another script and redirects" {
	pedia -l 京城 -l 重庆 -l 北京 -l 'r&D=1+1_中心' -l ' 北京 ' -l 燕京 >out.ndjson
	gives .title '北京市 重慶 北京市 R&D=1+1 中心 北京市 北京市' <out.ndjson
	gives 'select(.term == "重庆") | .abstract, .picUrl' '重庆是山城。 null' <out.ndjson
	gives 'select(.term | test("&")) | .abstract' '<b>"甲"' <out.ndjson
	gives '.url | split("#")[1] // empty' %E5%8E%86%E5%8F%B2 <out.ndjson
	requests length 1
	GAOKU_WIKI+='?variant=zh-tw' pedia -l 重庆 | gives .abstract 重慶是山城。
}

@test "what is not one article is a miss, with its cause" {
	fails 66 '"朝阳": its page only lists several meanings' pedia -l 朝阳 -l 无此页 -l 空页 \
		-l 甲环 -l 外链 -l 日志 -l wikipedia:北京 -l User:上海 -l '%41甲' -l 'C#语言' -l '上海|北京' \
		-l $'上\uffff海' -l 上海
	has "$stderr" '"无此页": the wiki has no such page'
	has "$stderr" '"C#语言": no page can have that title'
	same "$(wc -l <<<"$stderr")" 12
	gives .term 上海 <<<"$output"
	cached 11
}

@test "a wiki with TextExtracts alone gives notes, and none from a list of meanings" {
	needs_sqlite
	touch "$server/plain"
	fails 66 '"长安": its page only lists' pedia -l 北京 -l 长安 -l 东湖
	has "$stderr" '"东湖": its page only lists'
	gives '.abstract, .picUrl' '北京市是中国的首都。 null' <<<"$output"
}

@test "a wiki whose settings were saved with a BOM is understood" {
	needs_sqlite
	touch "$server/marked"
	pedia -l 上海 | gives .abstract 上海是港口。
}

@test "a long opening is cut after a sentence" {
	pedia -l 长文 | gives '.abstract | length, .[-2:]' '299 话。'
}

@test "words go 20 to a request across articles, and records keep their order and fields" {
	{ works 20 && echo '{"other":5000000000000001}' && works 45; } >in.ndjson
	pedia in.ndjson >out.ndjson
	same "$(sed 's/,"pedia":\[\]//' out.ndjson)" "$(<in.ndjson)"
	same "$(grep -c pedia out.ndjson)" 65
	requests '.[].titles | split("|") | length' '20 20 5'
}

@test "articles are printed before the input ends" {
	needs_sqlite
	jq -nc 'range(50) | { content: "上海", padding: ("x" * 100000) }' >in.ndjson
	mkfifo seen
	{ cat in.ndjson && timeout 60 cat seen; } | pedia |
		{ head -n 1 >first.ndjson && { : >seen & } && cat >/dev/null; }
	gives '.pedia[].term' 上海 <first.ndjson
	requests length 1
}

@test "an unfinished reply is continued, and nothing of it is cached if the rest fails" {
	touch "$server/slow"
	pedia -l 北京 -l 上海 -l 红楼梦 -l 珊瑚礁 -l 自然 -l 问题 -l 重庆 | gives '.abstract[:2]' \
		'北京 上海 一部 海里 万物 待解 重庆'
	requests '.[].excontinue' 'null 3 6'
	fault '{ body: ({ continue: { excontinue: "bad" }, query: { pages: [{ title: "长文" }] } } | tojson) }'
	fails 76 refused pedia -l 长文
	cached 7
}

@test "a request names gaoku and a contact, takes gzip, yields to lag and keeps to the rate" {
	needs_sqlite
	works 81 | GAOKU_WIKI_CONTACT=desk@example.org pedia --rate 2 >/dev/null
	requests '.[0] | (.agent | test("^gaoku-pedia/[0-9.]+ \\(desk@example.org\\) ")), .encoding, .maxlag' \
		'true gzip 5'
	requests 'length, .[4].time - .[1].time > 1' '5 true'
}

@test "a glossary's entry wins and is not asked for, but a longer name is not split for it" {
	printf '%s\n' word,explanation 北京,本台释义 问题,本台释义 >terms.csv
	echo '{"content":"北京的问题，北京大学和上海"}' | pedia -g terms.csv |
		gives '.pedia[] | .term, .abstract, .positions' \
			'北京 本台释义 [[0,2]] 北京大学 一所大学。 [[6,10]] 上海 上海是港口。 [[11,13]] 问题 本台释义 [[3,5]]'
	pedia -g terms.csv -l 北京 -l 上海 | gives .abstract '本台释义 上海是港口。'
	requests '.[].titles' '北京大学|上海'
	same "$(notes 北京和上海 -g terms.csv --no-wiki)" '北京[[0,2]]'
}

@test "the wiki is given by --wiki, as a glossary, or in gaoku.conf" {
	needs_sqlite
	local url=$GAOKU_WIKI

	unset GAOKU_WIKI
	pedia --wiki "$url" -l 上海 | gives .term 上海
	pedia --glossary "$url" -l 上海 | gives .term 上海
	echo "wiki = $url" >home/gaoku.conf
	has "$(on_terminal 'pedia -l 北京')" $'北京 → 北京市\n北京市是中国的首都。\nhttp://'
	echo "glossary = $url" >home/gaoku.conf
	pedia -l 上海 | gives .term 上海
	fails 64 'only one wiki' pedia -w "$url" -g "$url" -l 上海
	fails 78 api.php pedia --wiki 百科 -l 上海
	GAOKU_WIKI_TTL=long fails 78 wiki-ttl pedia -l 上海
}

@test "hits and misses are cached, each for its lifetime, and for one wiki" {
	notes 上海和《无名书》
	GAOKU_NOW=$(date -d '+5 days' +%F) notes 上海和《无名书》
	requests length 1
	GAOKU_NOW=$(date -d '+9 days' +%F) notes 上海和《无名书》
	GAOKU_NOW=$(date -d '+32 days' +%F) GAOKU_WIKI_MISS_TTL=40d notes 上海和《无名书》
	notes 上海和《无名书》 --refresh
	notes 上海 --wiki "$GAOKU_WIKI?variant=zh-tw"
	requests '.[].titles' '上海|无名书 无名书 上海 上海|无名书 上海'
}

@test "answers that expired months ago are erased, but not while the wiki fails" {
	notes 上海和《无名书》
	GAOKU_NOW=$(date -d '+100 days' +%F) notes 北京 --refresh
	store count -c wiki-cache | gives . 3
	GAOKU_NOW=$(date -d '+130 days' +%F)
	export GAOKU_NOW
	fault '{ status: 503 }'
	fails 75 503 pedia <<<'{"content":"重庆"}'
	store count -c wiki-cache | gives . 3
	notes 重庆
	store dump -c wiki-cache | gives .word 重庆
}

@test "a lagging or busy wiki is left alone for as long as it asks, and then asked again" {
	needs_sqlite
	export GAOKU_WIKI_RETRIES=2
	touch "$server/lagged"
	fault '{ status: 429, headers: ["Retry-After: 2"] }'
	pedia -l 上海 | gives .term 上海
	requests 'length, .[1].time - .[0].time >= 2, .[2].time - .[1].time >= 5' '3 true true'
	fault '{ status: 429, headers: ["Retry-After: 3600"] }'
	fails 75 '60 minutes' pedia -l 北京
	fault '{ status: 503 }'
	pedia -l 北京 | gives .term 北京
}

@test "each way that a wiki can fail has its message, and caches nothing" {
	needs_sqlite
	fault '{ body: "<!DOCTYPE html><title>登录</title>" }'
	fails 76 'a web page' pedia -l 上海
	fails 78 'status 404' pedia -l 上海 -w "${GAOKU_WIKI%api.php}absent.php"
	has "$stderr" /w/api.php
	fault '{ status: 302, headers: ["Location: /login"] }'
	fails 78 redirect pedia -l 上海
	fault '{ status: 403 }'
	fails 77 wiki-contact pedia -l 上海
	fault '{ status: 502, body: "<html>Bad Gateway" }'
	fails 75 'status 502' pedia -l 'C#' -l 上海
	fault '{ body: ({ error: { code: "ratelimited" } } | tojson) }'
	fails 75 ratelimited pedia -l 上海
	fault '{ body: "{\"query\":{\"pages\":[" }'
	fails 75 'cut short' pedia -l 上海
	fault '{ body: "{}" }'
	fails 76 "not as MediaWiki's API" pedia -l 上海
	fault '{ body: "{\"query\":{\"pages\":[]}}" }'
	fails 76 'left "上海" out' pedia -l 上海
	touch "$server/bare"
	fails 69 TextExtracts pedia -l 无此页
	touch "$server/private"
	fails 77 login pedia -l 上海 -w "${GAOKU_WIKI/\/\//\/\/reader:sesame@}"
	lacks "$stderr" sesame
	cached 0
}

@test "when the wiki fails, every article goes on, none loses its notes, and what came is kept" {
	echo '{"id":"a","content":"上海"}' | pedia >/dev/null
	{ works 30 && echo '{"id":"a","content":"上海"}'; } | jq -c '.pedia = [{ term: "旧" }]' >in.ndjson
	fault '{ status: 503, title: "无名书25号" }'
	fails 75 'passed on 10 articles unchanged' pedia --refresh in.ndjson
	jq -s . <<<"$output" | gives 'length, .[19, 20, 29, 30].pedia[0].term' '31 null 旧 旧 上海'
	cached 21
	pedia in.ndjson >/dev/null
	requests '.[-1].titles | split("|") | length' 10
}

@test "pedia.sh touches only articles whose text, words or entries changed" {
	touched() {
		store dump -c articles >before.ndjson
		"$@" || return
		store dump -c articles | { grep -vxFf before.ndjson || true; } | jq -rs 'map(.id) | sort | join(" ")'
	}
	nightly() {
		"$ROOT/pipelines/pedia.sh" "$@"
	}

	printf '{"id":"%s","content":"%s"}\n' same 北京下雨 text 重庆下雨 words 推进蓝港计划 \
		edited 读《红楼梦》 new 读《新书目》 none 下雨了 | segment | store put
	same "$(touched nightly)" 'edited new none same text words'
	: >"$server/requests"
	same "$(touched nightly)" ''
	requests length 0

	echo '{"id":"text","content":"上海下雨"}' | store put
	wordlib add 蓝港计划
	same "$(touched nightly)" 'text words'
	pages 红楼梦 一部长篇小说。 新书目 刚写的条目。
	same "$(touched nightly --refresh)" 'edited new'
	store get edited | gives '.pedia[].abstract, ._version' '一部长篇小说。 3'

	store dump -c articles >good.ndjson
	touch "$server/private"
	fails 77 login nightly --refresh
	store dump -c articles | cmp - good.ndjson
	store get same | gives '.pedia[].term, ._version' '北京 2'
}

@test "pedia.sh renews the expired answers that articles use, and follows the black list" {
	printf '{"id":"%s","content":"%s"}\n' book 读《迟到的书》 city 上海下雨 gone 重庆下雨 | segment | store put
	"$ROOT/pipelines/pedia.sh"
	store disable gone
	pages 迟到的书 后来才有的条目。
	: >"$server/requests"
	GAOKU_NOW=$(date -d '+9 days' +%F) "$ROOT/pipelines/pedia.sh"
	store get book | gives '.pedia[].abstract' 后来才有的条目。
	requests '.[].titles' 迟到的书
	: >"$server/requests"
	GAOKU_NOW=$(date -d '+32 days' +%F) "$ROOT/pipelines/pedia.sh"
	requests '.[].titles' '上海|迟到的书'
	wordlib add --list black 上海
	"$ROOT/pipelines/pedia.sh"
	store get city | gives .pedia '[]'
}

@test "nightly.sh gives notes from a wiki alone, and gaoku-config keeps its password" {
	needs_sqlite
	echo '{"id":"1","title":"下雨","content":"上海下雨","publishTime":"2024-03-01"}' | store put
	export GAOKU_GLOSSARY=${GAOKU_WIKI/\/\//\/\/reader:sesame@} GAOKU_WIKI=
	"$ROOT/pipelines/nightly.sh"
	store get 1 | gives '.pedia[].term' 上海
	lacks "$(gaoku-config)" sesame
}
