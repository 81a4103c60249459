#!/usr/bin/env bats
# What the labels of --encoding mean, and what a wrong label is told.

load ../support/helpers

@test "a label stands for the characters that browsers give it" {
	local label

	printf '%s\n' 标题,正文 喆园𠮷开放,今天开园。 | iconv -t gb18030 >news.csv
	for label in gb2312 GBK x-gbk GB_2312-80 cp936; do
		ingest --encoding "$label" news.csv | gives .title 喆园𠮷开放
	done
	printf 'title\n5\x80\n' | ingest --encoding gb2312 | gives .title 5€
	printf 'title\n\xa4\xa4\x9d\xef\xa1\x45\xc6\xa1\xa3\xe1\xf9\xd6\n' |
		ingest --encoding big5 | gives .title 中嘅‧①€碁
	# shellcheck disable=SC1112 # the curly quotes are the text under test
	printf 'title\n\x93caf\xe9\x94\n' | ingest --encoding latin1 | gives .title '“café”'
}

@test "characters survive the boundaries between reads" {
	local encoding

	{ printf '%s\n' id,title && seq -f '%g,香港嘅新聞①' 20000; } >news.csv
	for encoding in gb18030 big5-hkscs utf-16; do
		iconv -t "$encoding" news.csv | ingest --encoding "$encoding" | jq -r .title | uniq -c >seen
		same "$(xargs <seen)" '20000 香港嘅新聞①'
	done
}

@test "a UTF-8 file is refused under another label, and not loaded as garbage" {
	printf '%s\n' id,title 1,北京 >news.csv
	fails 65 'it is UTF-8, not gb18030' ingest --encoding gb18030 news.csv
	fails 65 'it is UTF-8, not utf-16' ingest --encoding utf-16 news.csv
	ingest --encoding utf8 news.csv | gives .title 北京
	{ printf '%s\n' id,title && seq -f '%g,plain' 20000 && printf '%s\n' 0,北京; } >late.csv
	fails 74 'it is UTF-8, not gbk' ingest --encoding gbk late.csv
	printf '%s\n' id,title 1,毛 | iconv -t gbk | ingest --encoding gbk | gives .title 毛
}

@test "bytes that are invalid under a label are reported under that label" {
	printf '%s\n' id,title 1,𠮷园 | iconv -t gb18030 >news.csv
	fails 65 'could not read field "title": not valid big5' ingest --encoding big5 news.csv
	fails 65 'add --encoding gb18030' ingest news.csv
	fails 64 'unknown encoding "gb1830"' ingest --encoding gb1830 news.csv
}

@test "a header that the wrong label garbles is blamed on that label" {
	printf '%s\n' 标题,正文 北京,大会 | iconv -t gbk >news.csv
	fails 65 'the file is not in big5' ingest --encoding big5 news.csv
}
