#!/usr/bin/env bats
# Input past a limit of gaoku-limits(7) is refused by name, in bounded memory.
# shellcheck disable=SC2016,SC2030,SC2031,SC2154 # the quoted code is run by bounded; run sets stderr

load ../support/helpers
load ../servers/common.sh

setup_file() {
	launch "$BATS_FILE_TMPDIR/pid" "$BATS_FILE_TMPDIR/stderr" \
		python3 "$ROOT/test/fakes/endless_site.py" "$BATS_FILE_TMPDIR/port"
	await 60 test -s "$BATS_FILE_TMPDIR/port"
}

teardown_file() {
	end_process "$BATS_FILE_TMPDIR/pid"
}

setup() {
	scratch_home
	export SITE SAMPLE=$ROOT/share/sample
	SITE=http://127.0.0.1:$(<"$BATS_FILE_TMPDIR/port")
	mebibytes=500
}

# bounded CODE: runs it in $mebibytes of address space, unless ASan needs terabytes of that.
bounded() (
	[[ $(ldd "$GAOKU_BIN/ingest") == *libasan* ]] || ulimit -v $((mebibytes << 10))
	set +o pipefail
	eval "$1"
)

# refused STATUS PART CODE
refused() {
	fails "$1" "$2" bounded "$3"
}

# endless TEXT: a line without end.
endless() {
	yes "$1" | tr -d '\n'
}

# repeated COUNT TEXT
repeated() {
	head -n "$1" < <(yes "$2") | tr -d '\n'
}

@test "/dev/zero is refused at the default limits" {
	refused 65 'limit of 16777216 bytes' 'ingest /dev/zero'
	refused 74 'limit of 16777216 bytes' 'store put /dev/zero'
	refused 78 'limit of 4194304 bytes' 'docflow check /dev/zero'
	mkdir "$GAOKU_HOME"
	ln -s /dev/zero "$GAOKU_HOME/gaoku.conf"
	refused 78 'limit of 4194304 bytes' 'search'
}

@test "a dump's line may be longer than a record, but not endless" {
	refused 65 'limit of 134217728 bytes' 'head -c 130M /dev/zero | store restore'
}

@test "every reader refuses a line without end" {
	export GAOKU_MAX_RECORD=64K
	mkdir graph
	ln -s /dev/zero graph/vertex.csv
	ln -s /dev/zero page.html
	for command in segment 'segment --text' 'segment --words - /dev/null' archive \
		'archive --events - /dev/null' \
		hotwords 'hotwords --text -' 'pedia --glossary - /dev/null' \
		"pedia --glossary $SAMPLE/glossary.csv" \
		'graphgen --out g' 'graphwalk publish graph' report 'events add' 'events suggest' \
		'store delete' 'wordlib add' 'wordlib import -' 'faq publish --app a' \
		'docflow run --op cat' 'docflow function publish f' 'ingest page.html' 'ingest --commit -' \
		'reputation projects import --tenant a'; do
		run ! bounded "$command </dev/zero"
		has "$command: $output" 'limit of 65536 bytes'
		((status == 65 || status == 74))
	done
}

@test "a JSON value, a quoted cell or a run of blanks without end is refused" {
	export GAOKU_MAX_RECORD=64K
	for input in 'printf "[{\"title\": \""; endless a' 'echo "[{\"tags\": ["; yes 1,' \
		'echo {; yes "\"a\": 1,"' 'yes [' 'printf "id,title\n1,\""; endless a'; do
		refused 74 'limit of 65536 bytes' "{ $input; } | ingest"
	done
	refused 65 'limit of 65536 bytes' 'endless " " | ingest'
	refused 65 GAOKU_MAX_RECORD 'endless a | ingest'
	GAOKU_MAX_RECORD=1M refused 65 'first line is longer' 'endless a | head -c 1500K | ingest'
	refused 74 'limit of 16777216 bytes' '{ echo [; endless " "; } | ingest'
}

@test "a row of millions of cells is refused, unless they are empty" {
	mebibytes=200
	repeated 4000000 , >commas
	refused 65 'row has more than the limit of 10000 cells' \
		'{ echo id,title; cat commas; echo x; } | ingest'
	refused 65 'header has more than the limit of 10000 cells' '{ cat commas; echo title; } | ingest'
	bounded 'printf "%s\n" "id,title$(<commas)" "1,甲$(<commas)" | ingest' | gives .title 甲
}

@test "a list that is kept in memory has a limit, in lines and in bytes" {
	export GAOKU_MAX_LIST=256K
	for command in 'wordlib add' 'wordlib import -' 'segment --words - /dev/null'; do
		refused 74 'limit of' "yes 北京 | $command"
		has "$stderr" GAOKU_MAX_LIST
	done
	refused 74 'limit of 2048 lines' '{ echo word,text; yes 甲,乙; } | pedia --glossary - /dev/null'
	refused 74 'limit of 2048 lines' '{ echo name,time; yes 甲,2024-03-01; } | archive --events - /dev/null'
	refused 74 'limit of 2048 lines' '{ echo id,question,answer; yes 1,甲,乙; } | faq publish --app a'
	refused 74 'limit of 2048 lines' \
		'{ echo projectId,name; seq -f %.0f,甲 inf; } | reputation projects import --tenant a'
	refused 74 'limit of 262144 bytes' \
		'{ echo word,text; yes "甲,$(repeated 500 乙)"; } | pedia --glossary - /dev/null'
	same "$(wordlib list)$(reputation tenants)" ''
	repeated 2048 北京, | tr , '\n' | wordlib add
	wordlib list | gives .word 北京
}

@test "a flow file has a limit, and so has what a pull writes" {
	refused 78 'limit of 32768 lines' '{ echo "[op a]"; yes "command = \\"; } | docflow check /dev/stdin'
	export GAOKU_MAX_LIST=64K GAOKU_FAQ_A_PULL='while :; do seq 9999; sleep 0.05; done'
	refused 65 'wrote more than the limit of 65536 bytes' 'faq pull --app a >corpus'
}

@test "deep JSON, HTML and XML are refused, and cost no other record" {
	{ printf '{"a":' && repeated 100000 '[' && echo '}'; } >deep.json
	refused 65 GAOKU_MAX_DEPTH 'segment deep.json'
	{ repeated 200000 '<b>' && repeated 200000 '</i>'; } >deep.html
	refused 65 'deep.html:1: the HTML is nested deeper than the limit of 10000 levels' 'ingest deep.html'
	printf '%s\n' id,title,content "1,甲,$(<deep.html)" "2,$(<deep.html),乙" \
		"3,丙,$(repeated 9000 '<font>')丁$(repeated 9000 '<br>')" >deep.csv
	refused 65 'limit of 10000 levels' 'ingest deep.csv'
	gives '.id, .content' '3 丁' <<<"$output"
	docx deep.docx "$(repeated 2000 '<w:p>')$(repeated 2000 '</w:p>')"
	refused 65 'limit of 1000 levels' 'hotwords --text deep.docx'
}

@test "a gzip or .docx bomb is refused before it is unpacked" {
	export GAOKU_MAX_RECORD=1K
	head -c 8M /dev/zero | gzip >part.gz
	repeated 256 'part.gz ' | xargs cat >bomb.gz
	cp bomb.gz bomb.txt.gz
	refused 74 'limit of 1024 bytes' 'segment bomb.gz'
	refused 65 'limit of 1024 bytes' 'ingest bomb.txt.gz'
	docx text.docx "<w:t>$(repeated 3000 a)</w:t>"
	refused 65 'limit of 1024 bytes of text' 'hotwords --text text.docx'
	docx markup.docx "$(repeated 10000 '<w:r/>')"
	refused 65 'limit of 16384 bytes of XML' 'hotwords --text markup.docx'
}

@test "an operator that prints without end is stopped" {
	export GAOKU_MAX_RECORD=1M
	refused 70 'wrote too much: over' 'echo {} | docflow run --op "cat /dev/zero"'
}

# Each asks the server at the URL.
ask_cluster() { GAOKU_STORE=$1 GAOKU_STORE_RETRIES=0 store count; }
ask_wiki() { GAOKU_WIKI_RETRIES=0 pedia --wiki "$1/api.php" --lookup 北京; }
ask_dictionary() { wordlib wait --server "$1" --timeout 1m; }
ask_chat() { GAOKU_NOTIFY_WEBHOOK=$1/ GAOKU_NOTIFY_KIND=wecom jobctl notify; }
ask_embeddings() {
	GAOKU_EMBEDDINGS_URL=$1 GAOKU_EMBEDDINGS_MODEL=m GAOKU_EMBEDDINGS_RETRIES=0 \
		"$GAOKU_BUILD/unit/embeddings" 北京
}

@test "every client refuses headers without end" {
	for client in cluster wiki dictionary chat embeddings; do
		for answer in headers header hints; do
			run ! bounded "ask_$client $SITE/$answer"
			has "$client $answer: $output" 'are larger than 65536 bytes'
		done
	done
}

@test "every client refuses a body without end, packed or not" {
	refused 76 'larger than 16777216 bytes' 'ask_wiki $SITE/body'
	refused 76 'larger than 16777216 bytes' 'ask_wiki $SITE/gzip'
	refused 76 'larger than 16777216 bytes' 'ask_chat $SITE/body'
	refused 76 'larger than 268435456 bytes' 'ask_embeddings $SITE/body'
	refused 76 'larger than 268435456 bytes' 'ask_dictionary $SITE/body'
	mebibytes=1500
	refused 76 'larger than 1073741824 bytes' 'ask_cluster $SITE/body'
}

@test "a reply that drips is given up at the time limit" {
	GAOKU_STORE_TIMEOUT=1s refused 75 'timed out after' 'ask_cluster $SITE/drip'
	GAOKU_EMBEDDINGS_TIMEOUT=1s refused 75 'timed out after' 'ask_embeddings $SITE/drip'
}

@test "ordinary work fits, however many threads are asked for" {
	ingest "$SAMPLE/news.csv" | segment |
		jq -c 'range(200) as $n | .id += "-\($n)"' >news
	bounded 'segment --jobs 64 news' | cmp - <(segment --jobs 1 news)
	bounded 'graphgen --jobs 64 --out graph news && store put news'
	same "$(bounded 'search --count')" 3000
}
