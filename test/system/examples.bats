#!/usr/bin/env bats
# The examples of the READMEs and the manual pages run, in order, on the sample; see examples.py.
# shellcheck disable=SC2016,SC2030,SC2031 # the examples' shell expands READY

load ../support/helpers
# shellcheck source=../servers/common.sh
source "$ROOT/test/servers/common.sh"

setup() {
	scratch_home
	export HOME=$PWD GAOKU_NOW=2026-03-26 PATH=$PATH:$ROOT/pipelines:/usr/sbin
	server=
}

teardown() {
	[[ ! $server ]] || "$ROOT/test/servers/$server.sh" stop "$BATS_TEST_TMPDIR/server"
	end_process server.pid
	end_process "$GAOKU_HOME/faq-gateway/nginx.pid" TERM
	drop_indexes
}

# start SERVER: sets `url`.
start() {
	server=$1
	url=$("$ROOT/test/servers/$1.sh" start "$BATS_TEST_TMPDIR/server")
}

# The files that the examples speak of.
lay_out() {
	cp -r "$ROOT"/{share,pipelines} .
	cp share/sample/{news,events}.csv .
	cp share/sample/glossary.csv terms.csv
	ingest news.csv >news.ndjson
}

load_sample() {
	lay_out
	segment news.ndjson | store put
	events add events.csv >/dev/null
}

# examples PAGE [OLD=NEW...]
examples() {
	cat "$ROOT/test/system/examples.bash" >script
	python3 "$ROOT/test/system/examples.py" "$ROOT/$1" "${@:2}" >>script
	bash script </dev/null >printed 3>&- || {
		echo "in the examples of $1"
		return 1
	}
}

# foreign_index NAME
foreign_index() {
	cluster PUT "/$TEST_PREFIX$1/_doc/1?refresh" '{"title":"洗衣凝珠","content":"雄安新区"}' >/dev/null
}

@test "the pages that need no more than the sample" {
	needs_sqlite
	mkdir first
	(cd first && GAOKU_HOME=home load_sample)
	GAOKU_HOME=first/home store put <<<'{"id":"fire","title":"扑灭森林火灾"}'
	for page in "$ROOT"/man/*; do
		page=man/${page##*/}
		if grep -q "^	examples $page\b" "$BATS_TEST_FILENAME"; then continue; fi
		cp -a first "${page#man/}"
		(cd "${page#man/}" && GAOKU_HOME=$PWD/home examples "$page")
	done
	grep -q contains archive.1/printed
	grep -q '"articles":5' events.1/printed
}

@test "the READMEs" {
	needs_sqlite
	for page in "$ROOT"/README*.md; do
		mkdir "${page##*/}"
		(cd "${page##*/}" && lay_out && GAOKU_HOME=$PWD/home examples "${page##*/}")
		grep -q 云岚 "${page##*/}/printed"
	done
}

@test "gaoku(7), from an empty archive; each command of its recipes has something to show" {
	needs_sqlite
	ln -s "$ROOT/share" .
	examples man/gaoku.7
	grep -E '^(search|graphwalk|events list|hotwords) ' script | grep -v '[|>]' >asked
	(($(wc -l <asked) >= 10))
	while read -r line; do
		[[ $(GAOKU_HOME=tour bash -c "$line" </dev/null) || $line == *publish* ]] || same '' "an answer to $line"
	done <asked
}

@test "gaoku-pipelines(7)" {
	needs_sqlite
	lay_out
	iconv -f utf-8 -t gb18030 news.csv >2019.csv
	examples man/gaoku-pipelines.7
	same "$(store count)" 15
}

@test "ingest(1)" {
	needs_sqlite
	lay_out
	iconv -f utf-8 -t gb18030 news.csv >excel.csv
	printf 'name,status,content\n大桥合龙,新,正文\n' >export.csv
	jq -s '{articles: .}' news.ndjson >answer.json
	touch bad.ndjson
	examples man/ingest.1
	has "$(<printed)" 大桥合龙
}

@test "hotwords(1)" {
	needs_sqlite
	load_sample
	docx speech.docx '<w:p><w:r><w:t>发展芯片产业</w:t></w:r></w:p>'
	examples man/hotwords.1
	has "$(hotwords --show speech)" 芯片
}

@test "report(1)" {
	needs_sqlite
	load_sample
	echo '{"id":"b","title":"北京举办芯片展","content":"林致远在北京参观。","publishTime":"2026-03-20"}' |
		segment | store put
	graph.sh
	examples man/report.1
	grep -q 林致远 beijing.html
}

@test "jobctl(1)" {
	needs_sqlite
	load_sample
	examples man/jobctl.1 'pipelines/ingest.sh=pipelines/ingest.sh news.csv'
	grep -q gaoku_job gaoku.prom
}

@test "docflow(1)" {
	needs_sqlite
	load_sample
	start redis
	examples man/docflow.1 "redis://127.0.0.1:6379=$url"
	[ -s tidy.ndjson ]
}

@test "docflow(5) and ingest-source(1)" {
	needs_sqlite
	load_sample
	start mariadb
	"$ROOT/test/servers/mariadb.sh" sql server <<<"CREATE DATABASE cms CHARACTER SET utf8mb4; USE cms;
		CREATE TABLE news (id INT PRIMARY KEY, title TEXT, content TEXT, channel INT, publishTime DATETIME);
		INSERT INTO news VALUES (1, '【快讯】大桥合龙', '甲。\n乙。', 3, '2026-03-23')"
	printf '[source cms]\nurl = %s/cms\ntable = news\ncursor = id\n' "$url" >home/gaoku.conf
	examples man/ingest-source.1
	examples man/docflow.5
	same "$(store count -c paragraphs)" 2
}

@test "faq(1)" {
	needs_sqlite
	start redis
	mapfile -t ports < <(free_ports 4)
	printf 'id,question,answer\n1,怎么退货,七天内可退\n' >questions.csv
	printf 'question,expected\n怎么退货,1\n' >labelled.csv
	export GAOKU_FAQ_GATEWAY=${ports[0]}
	export READY='[[ ! -v GAOKU_REDIS ]] || (($(faq routes --instances | wc -l) + 1 == $(jobs -p | wc -l)))'
	examples man/faq.1 "redis://127.0.0.1:6379=$url" "faq serve &=faq serve --listen ${ports[3]} &" \
		"http://127.0.0.1:8091=127.0.0.1:${ports[3]}" "http://127.0.0.1:8090=127.0.0.1:${ports[0]}" \
		"listen 8091=listen ${ports[1]}" "listen 8092=listen ${ports[2]}" \
		'faq-routes.sh=faq-routes.sh || (($? == 69))'
	same "$(grep -c 七天内可退 printed)" 3
}

@test "pedia(1)" {
	needs_sqlite
	load_sample
	start mediawiki
	"$ROOT/test/servers/mediawiki.sh" write server <<<'{"title":"珊瑚礁","text":"海里的礁石。"}'
	examples man/pedia.1 "https://zh.wikipedia.org/w/api.php=$url"
	has "$(<printed)" 海里的礁石
}

@test "accounts(1)" {
	needs_sqlite
	ssh-keygen -q -t ed25519 -N '' -f li
	echo correct-horse-battery >password.txt
	examples man/accounts.1 'li.pub=li.pub <password.txt'
	accounts list | gives .name 'acme li'
}

@test "gaoku-logins(7)" {
	needs_sqlite
	accounts add editor --role ADMIN <<<correct-horse-battery
	port=$(free_ports 1)
	launch server.pid server.log ik-dict-server --listen "127.0.0.1:$port"
	examples man/gaoku-logins.7 "http://127.0.0.1:8765=127.0.0.1:$port"
	has "$(wordlib export)" 洗衣凝珠
}

@test "gaoku-names(7)" {
	needs_sqlite
	examples man/gaoku-names.7
	wordlib list | gives .word ''
}

@test "mediascan(1)" {
	needs_sqlite
	ffmpeg -loglevel error -f lavfi -i color=size=64x64:duration=1 clip.mp4
	jq -n '{id: "v", title: "发布会", publishTime: "2026-03-25", videoUrl: "\($ENV.PWD)/clip.mp4"}' -c | store put
	GAOKU_MEDIA_FOLDERS=$PWD examples man/mediascan.1
	store get v | gives .vcrRaw.label NORMAL
}

@test "store(1)" {
	needs_cluster
	unset GAOKU_STORE
	lay_out
	examples man/store.1 "http://localhost:9200=$GAOKU_TEST_CLUSTER"
	same "$(GAOKU_STORE=$GAOKU_TEST_CLUSTER store count)" 16
}

@test "reindex(1)" {
	needs_cluster
	load_sample
	foreign_index news
	examples man/reindex.1 "http://localhost:9200=$GAOKU_TEST_CLUSTER" "foreign news=foreign ${TEST_PREFIX}news"
}

@test "ik-dict-server(1)" {
	needs_cluster
	foreign_index goods
	accounts add editor --role ADMIN <<<secret
	echo 的话 >stop.txt
	port=$(free_ports 1)
	export GAOKU_FOREIGN_URL=$GAOKU_TEST_CLUSTER READY="curl http://127.0.0.1:$port/metrics"
	examples man/ik-dict-server.1 "--listen 0.0.0.0:8765=--listen 127.0.0.1:$port &" \
		"http://dict.example.org:8765=http://127.0.0.1:$port" "http://127.0.0.1:8765=http://127.0.0.1:$port" \
		"foreign goods=foreign ${TEST_PREFIX}goods" '--user editor=--user editor:secret'
	has "$(wordlib export --list stop)" 的话
	grep -q "$port" IKAnalyzer.cfg.xml
}

@test "gaoku-legacy(1)" {
	needs_cluster
	cluster PUT "/${TEST_PREFIX}event_storage/_doc/20171229001?refresh" \
		'{"eventNameSmart":"大桥合龙","eventTime":1514476800000}' >/dev/null
	examples man/gaoku-legacy.1 "http://old:9200=--prefix $TEST_PREFIX $GAOKU_TEST_CLUSTER"
	has "$(<printed)" 大桥合龙
}
