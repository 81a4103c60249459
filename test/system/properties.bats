#!/usr/bin/env bats
# What must hold for any input, tried on random input. GAOKU_TEST_SEED=N chooses other input.
# bats file_tags=sqlite,cluster

load ../support/helpers

SEED=${GAOKU_TEST_SEED:-1}

setup() {
	scratch_home
	echo "to repeat this test, set GAOKU_TEST_SEED=$SEED"
	python3 "$ROOT/test/support/random_records.py" "$SEED" 100 >news
	printf '%s\n' 'Blue Harbor论坛' 的了 AI 𠮷龘 >words
	printf '%s\n' word,explanation {北京,国务院,广州,上海市,改革开放},释义 >terms.csv
}

# check NAME FILE...: one of properties.py.
check() {
	python3 "$ROOT/test/system/properties.py" "$@"
}

# keeps COMMAND...: as a filter of the news.
keeps() {
	echo "$*"
	"$@" <news >out
	check keeps news out
}

@test "a text's words, joined, are that text but for spaces" {
	needs_sqlite
	python3 "$ROOT/test/support/random_text.py" "$SEED" 150 >text
	segment --fast --text text >out
	check joins text out
	segment --text --words words text >out
	check joins text out
	segment --words words news >out
	check spells out
}

@test "every position points at its word, and the words leave only spaces" {
	needs_sqlite
	python3 "$ROOT/test/support/random_text.py" "$SEED" 40 >text
	jq -nc --rawfile text text '{id: "long", title: "题", content: $text}' >>news
	for mode in --fast --words=words; do
		segment --tokens "$mode" news >out
		check tokens news out
	done
}

@test "every entity, note and offset points at its term" {
	needs_sqlite
	segment news | pedia --glossary terms.csv >out
	check entities out
	check notes out
	graphgen --glossary terms.csv --dialect neo4j --out graph out
	check offsets graph/vertex.csv
}

@test "every filter keeps the fields that it does not know" {
	needs_sqlite
	printf '%s\n' eventName,eventTime 记者走访北京,2024-03-01 >events.csv
	printf '%s\n' id,question,answer return,怎么退货,七天内可退 | faq publish --app shop
	faq build --app shop
	keeps ingest
	keeps ingest --split-digests
	keeps segment
	keeps segment --fast
	keeps archive --explain --events events.csv
	keeps pedia --glossary terms.csv
	keeps faq ask --app shop
}

@test "every operator of a flow keeps the fields that it does not know" {
	needs_sqlite
	printf '%s\n' key,value 0001,一 >map.csv
	echo '.seen = true' >mark.jq
	docflow function publish mark mark.jq
	keeps docflow run --batch 30 --op cat
	for call in 'select except=title' 'rename field=title into=name' 'normalise fields=title' \
		'merge fields=title,content into=all' 'split field=title separator=， as=list' \
		'map field=id table=map.csv into=name' 'filter field=title contains=记者' mark; do
		keeps docflow run --function "$call"
	done
}

@test "the store keeps the fields that it does not know" {
	store put news
	keeps search --sort id
	keeps store get {0000..0099}
	reindex
	keeps store dump -c articles
}

@test "dump and restore give every collection back, byte for byte" {
	segment news | pedia --glossary terms.csv | store put
	head -n 20 news | store disable
	tail -n 5 news | store delete
	events add --time 2024-03-01 --name 记者走访北京
	events link 20240301001 0050 0051
	wordlib import words
	reindex --changed
	# Whatever a program keeps in its collection, the store must carry.
	sed -n 's/^#define [A-Z_]* "\([a-z].*\)"$/\1/p' "$ROOT/include/gaoku/store/store.h" >collections
	store dump | jq -r ._collection | uniq >filled
	for name in $(grep -vxFf filled collections) mine; do
		store dump -c articles | shuf -n 3 --random-source news |
			sed "s/\"_collection\":\"articles\"/\"_collection\":\"$name\"/"
	done | store restore --partial
	store dump >backup
	same "$(jq -r ._collection backup | sort -u)" "$(sort collections - <<<mine)"
	elsewhere copy store restore backup
	elsewhere copy store dump | cmp - backup
	GAOKU_STORE='' elsewhere local store restore backup
	GAOKU_STORE='' elsewhere local store dump | cmp - backup
}

@test "after random changes to words and articles, reindex --changed equals a rebuild" {
	# shellcheck disable=SC2317 # the edits call it
	checkpoint() {
		reindex --changed >>counts
		store dump -c articles >stored
		diff <(jq -c '[.id, .titleNLP, .contentNLP]' stored) \
			<(jq -c 'del(.titleNLP, .contentNLP)' stored | segment --fast |
				jq -c '[.id, .titleNLP, .contentNLP]')
	}

	for round in 0 1; do
		python3 "$ROOT/test/reindex/random_edits.py" $((2 * SEED - round)) >edits
		# shellcheck disable=SC1091
		source edits
		reindex | gives .updated 0
		store dump -c articles | cmp - stored
	done
	jq -s . counts | gives 'any(.updated > 0 and .examined < 40)' true
}
