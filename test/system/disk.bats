#!/usr/bin/env bats
# A full disk or a read-only home: each writer says so, loses nothing, and works when run again.
# shellcheck disable=SC2016,SC2154 # the quoted code is run later; run sets output and stderr

load ../support/helpers

setup_file() {
	export SAMPLE=$ROOT/share/sample PIPELINES=$ROOT/pipelines
	BATS_TEST_TMPDIR=$BATS_FILE_TMPDIR scratch_home
	mkdir "$GAOKU_HOME"
	printf '%s\n' 'now = 2026-03-26' '[faq shop]' \
		"pull = printf '%s\n' id,question,answer 1,怎么退货,十天内可退" >"$GAOKU_HOME/gaoku.conf"
	"$PIPELINES/ingest.sh" "$SAMPLE/news.csv"
	events add "$SAMPLE/events.csv"
	wordlib add 算力中心
	search --limit 9 | graphgen --out "$GAOKU_HOME/graph"
	graphwalk publish "$GAOKU_HOME/graph"
	search --limit 2 | tee "$GAOKU_HOME/out.ndjson" | report -o "$GAOKU_HOME/page.html"
	printf '%s\n' id,question,answer 1,怎么退货,七天内可退 | faq publish --app shop
	faq build
	jobctl run job -- true
	reputation projects import --tenant lanquan "$SAMPLE/crawl/projects.csv"
	crawl-load "$SAMPLE/crawl" --tenant lanquan --date 2024-03-01 --settle 0s
	printf '%s\n' '[input]' 'collection = articles' '[op note]' "command = jq -c '.note = 1'" >note.flow
	docflow run note.flow
	RUN=$(docflow status | jq -r .id)
	export RUN
} >/dev/null

setup() {
	scratch_home
	cp -a "$BATS_FILE_TMPDIR/home" home
}

teardown() {
	chmod -R u+w "$BATS_TEST_TMPDIR"
}

# All that a user can see of the home.
everything() {
	search --fields id,title,note
	events list --fields eventName
	wordlib list --fields word
	hotwords --saved --fields name
	graphwalk near 林致远
	faq ask --app shop 怎么退货 --fields matches
	reputation dashboard --tenant lanquan
	reputation advertorials --tenant lanquan
	jobctl log job --fields state | wc -l
	cat home/out.ndjson home/page.html home/graph/*
}

# cramped KIB CODE: runs it where no file can grow beyond that size.
cramped() (
	trap '' XFSZ
	ulimit -f "$1"
	eval "$2"
)

# survives CODE [KIB]: on a full disk and in a read-only home it fails by name and changes nothing.
# Some need a little room, since the limit holds for the memory that processes share too.
survives() {
	local before

	before=$(everything)
	run -74 cramped "${2:-0}" "$1"
	[[ $output =~ 'File too large' ]]
	chmod -R a-w home
	run ! unprivileged bash -o pipefail -c "$1"
	[[ $output =~ 'Permission denied'|'readonly database' ]]
	((status == 73 || status == 77))
	chmod -R u+w home
	same "$(everything)" "$before"
	same "$(find home -name '*.??????' ! -name '*.ndjson' ! -name '*.db-*')" ''
	store check
	eval "$1" >/dev/null
	[[ $(everything) != "$before" ]]
}

@test "articles, events, words and the history of jobs" {
	survives '"$PIPELINES/ingest.sh" "$SAMPLE/wire.csv"'
	survives 'events rename 20260323001 大桥'
	survives 'wordlib add 行动方案'
	survives 'jobctl run job -- true' 4
}

@test "hot words, graphs and pages" {
	search >news
	survives '"$PIPELINES/hotwords.sh" --all'
	survives 'graphgen --out home/graph news'
	survives 'graphwalk publish home/graph'
	survives 'report -o home/page.html news'
}

@test "FAQ releases" {
	faq pull --app shop | faq publish --app shop
	survives 'faq build'
}

@test "a flow's file and its write-back" {
	search --limit 1 >news
	survives 'docflow run --input news --op "sed p\;p\;p" --output home/out.ndjson' 4
	survives 'docflow apply "$RUN"'
}

@test "tenants' databases" {
	survives 'crawl-load "$SAMPLE/crawl" --tenant lanquan --date 2024-03-02 --settle 0s'
	survives 'reputation advertorials import --tenant lanquan "$SAMPLE/crawl/advertorials.csv"'
}

@test "a disk that fills in mid-write leaves the old release or day, until a rerun" {
	faq pull --app shop | faq publish --app shop
	search | graphgen --out graph
	before=$(everything)
	for code in 'faq build' 'graphwalk publish graph' \
		'crawl-load "$SAMPLE/crawl" --tenant lanquan --date 2024-03-02 --settle 0s'; do
		run -74 cramped 40 "$code"
		same "$(everything)" "$before"
		eval "$code"
		[[ $(everything) != "$before" ]]
		before=$(everything)
	done
}

@test "what only reads works in a read-only home, and leaves nothing in TMPDIR" {
	export -f everything
	everything >expected
	rm -r home/words.img home/faq home/graph-cache
	chmod -R a-w home
	mkdir tmp
	TMPDIR=$PWD/tmp unprivileged bash -eo pipefail -c everything | cmp - expected
	same "$(ls tmp)" ''
	unprivileged store check
}

@test "a rejects file that was cut short is not called saved, and hides no later reject" {
	printf '{"title": oops%02000d}\n' 0 >bad
	rm -r home
	run -74 cramped 1 'segment --rejects rejects bad'
	has "$output" 'rejects: File too large'
	lacks "$output" 'see rejects'
	fails 65 'see rejects' segment --rejects rejects bad
	tail -n 1 rejects | gives ._reject.raw "$(<bad)"
}

@test "a TMPDIR that cannot be used is named" {
	TMPDIR=$PWD/absent fails 74 'TMPDIR names another folder' store dump
	same "$output" ''
}
