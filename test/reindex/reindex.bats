#!/usr/bin/env bats
# reindex and its pipeline, on either back end.
# shellcheck disable=SC2154,SC2030,SC2031 # bats's run sets output; teardown sees `started`
# bats file_tags=sqlite,cluster

load ../support/helpers

SWITCH='/_aliases .*"remove".*_v1\.write"'

teardown() {
	local pid

	for pid in "${started[@]}"; do
		kill -KILL "$pid" 2>/dev/null || true
	done
	drop_indexes
}

# article ID TITLE [CONTENT]
article() {
	jq -nc --arg id "$1" --arg title "$2" --arg content "${3:-记者走访北京。}" '$ARGS.named'
}

# bridges COUNT: a rebuild takes in 1,000 at a time.
bridges() {
	jq -nc --argjson count "$1" 'range($count) |
		{id: ., title: "第\(.)座大桥通车", content: "记者走访岚科港湾。"}'
}

# does COUNTS [OPTION...]: reindex examines and updates so many.
does() {
	reindex "${@:2}" | gives '.examined, .updated' "$1"
}

title_words() {
	store get "$@" | jq -r .titleNLP
}

# Every stored article is cut as segment would cut it now.
all_current() {
	store dump -c articles >stored
	diff <(jq -c '[.id, .titleNLP, .contentNLP]' stored) \
		<(jq -c 'del(.titleNLP, .contentNLP)' stored | segment --fast |
			jq -c '[.id, .titleNLP, .contentNLP]')
}

# versions EXPECTED: those of the articles.
versions() {
	reindex --list | gives 'select(.collection == "articles") | "\(.version):\(.state)"' "$1"
}

eventually() {
	local deadline=$((SECONDS + 120))

	until "$@"; do
		((SECONDS < deadline)) || return 1
		sleep 0.05
	done
}

traced() {
	# shellcheck disable=SC2016
	ASAN_OPTIONS=detect_leaks=0 strace -o trace -e trace=fcntl,fdatasync "$@" \
		sh -c 'echo $$ >pid; exec reindex'
}

# A trial on a copy shows which of its calls takes or frees the write lock at that point.
pause_on_sqlite() {
	local -A commits=([midway]=3 [blocked]=6)
	local call

	cp -r "$GAOKU_HOME" trial
	GAOKU_HOME=trial traced >/dev/null
	call=$(awk -v point="$1" -v commit="${commits[$1]}" '
		/^fcntl/ { calls++ }
		/F_WRLCK.*l_start=120,/ { locked = calls; synced = 0 }
		/^fdatasync/ { synced = 1 }
		/F_UNLCK.*l_start=120,/ && synced && ++commits == commit {
			print point == "blocked" ? locked : calls
		}' trace)
	rm trace
	traced -e "inject=fcntl:signal=STOP:when=$call" >counts 2>errors 3>&- &
	job=$!
	eventually grep -qs 'stopped by SIGSTOP' trace
	rebuild=$(<pid)
	started+=("$rebuild")
}

# start_proxy PATTERN N: it will hold back the Nth such request. Its URL is in the file "proxy".
start_proxy() {
	python3 "$ROOT/test/fakes/pausing_proxy.py" "$GAOKU_STORE" "$1" "$2" 3>&- &
	started+=($!)
	eventually test -e proxy
}

# pause_at PATTERN N [OPTION]: starts reindex on the cluster, and holds back its Nth such request.
pause_at() {
	start_proxy "$1" "$2"
	GAOKU_STORE=$(<proxy) reindex "${@:3}" >counts 2>errors 3>&- &
	job=$! rebuild=$!
	started+=("$rebuild")
	eventually test -e paused
}

# pause_rebuild midway|blocked: loads 3,300 articles and starts a rebuild. It stops when it has
# taken in 60% of them, or when it has blocked writes.
pause_rebuild() {
	bridges 3300 | store put
	wordlib add 岚科港湾
	case ${GAOKU_STORE:+cluster}:$1 in
	cluster:midway) pause_at /_bulk 3 ;;
	cluster:blocked) pause_at "$SWITCH" 1 ;;
	*) pause_on_sqlite "$1" ;;
	esac
	versions '1:live 2:unfinished'
}

# resume_rebuild STATUS
resume_rebuild() {
	local ended=0

	touch resume
	kill -CONT "$rebuild"
	wait "$job" || ended=$?
	same "$ended" "$1" || { cat errors && false; }
}

kill_rebuild() {
	kill -KILL "$rebuild"
	wait "$job" || true
}

@test "it behaves as a program" {
	behaves_as_program reindex
	behaves_as_writer reindex --changed
	fails 64 'only one of' reindex --changed --prune
	fails 64 reindex reindex articles
}

@test "an empty store has nothing to do, and gets nothing" {
	does '0 0' --changed
	does '0 0'
	same "$(reindex --list && reindex --prune && store dump)" ''
}

@test "--changed examines all at first, and then only those that hold a changed word" {
	{ bridges 20 && article a 云岭新港开港 && article b 春耕 云岭新港开工; } | store put
	does '22 0' --changed
	does '0 0' --changed
	wordlib add 云岭新港
	does '2 2' --changed
	has "$(title_words a)" 云岭新港/nz
	does '0 0' --changed
	wordlib add --type POSITION 云岭新港
	does '2 2' --changed
	has "$(title_words a)" 云岭新港/ns
	wordlib remove 云岭新港
	does '2 2' --changed
	lacks "$(title_words a)" 云岭新港
}

@test "an article is rewritten only if its words change, and black and stop words cost nothing" {
	{ article a AI芯片发布 && article b AIRBUS发布; } | store put
	reindex --changed
	wordlib add --list black 发布
	wordlib add --list stop 芯片
	does '0 0' --changed
	wordlib add --type GOODS AI
	does '2 1' --changed
}

@test "only the words change, whatever the status, and no names are looked for" {
	article a 王小明访问云岭新港 | segment | store put
	{ article b 王小明访问云岭新港 && article c 云岭新港; } | store put
	store disable b
	store delete c
	store dump -c articles | jq -c 'del(.titleNLP, .correctedNames)' >before
	for how in --changed ''; do
		wordlib add 云岭新港
		does '3 3' $how
		same "$(title_words a b c | grep -c 云岭新港/nz)" 3
		store dump -c articles | jq -c 'del(.titleNLP, .correctedNames)' | diff - before
		wordlib remove 云岭新港
		does '3 3' $how
	done
}

@test "a word is found in any case, width and script, as text, and a verse across its commas" {
	{
		bridges 5
		article a ６Ｇ網絡开通
		article b 'Blue "Harbor" OR*论坛'
		article c 春耕 有诗云：岚风渡江岸，港月照桥西。
		article d 春耕 岚风渡江岸港月照桥西
	} | store put
	reindex --changed
	wordlib add 6g网络 'blue "harbor" or*论坛'
	wordlib add --type VERSE 岚风渡江岸、港月照桥西
	does '4 4' --changed
	all_current
}

@test "--dry-run counts the same and changes nothing" {
	{ bridges 3 && article a 云岭新港; } | store put
	reindex
	wordlib add 云岭新港
	store dump >before
	does '1 1' --changed --dry-run
	does '4 1' --dry-run
	reindex --prune --dry-run | gives .state 'pruned live'
	store dump | cmp - before
	versions '1:old 2:live'
	does '1 1' --changed
}

@test "a word that came and went between two runs leaves no trace" {
	bridges 3 | store put
	reindex --changed
	wordlib add 云岭新港
	article a 云岭新港 | store put
	wordlib remove 云岭新港
	does '1 1' --changed
	all_current
}

@test "what a load goes on writing under the old library is mended by the next run" {
	article a 岚科港湾 | store put
	reindex --changed
	mkfifo feed
	store put <feed 3>&- &
	local writer=$!

	started+=("$writer")
	exec {feed}>feed
	# More than a pipe holds, so it has read the library; less than a batch, so it holds them.
	bridges 1500 >&"$feed"
	wordlib add 岚科港湾
	does '1 1' --changed
	exec {feed}>&-
	wait "$writer"
	does '1500 1500' --changed
	all_current
}

@test "an edit that lands between reading and rewriting holds, and gets its words too" {
	needs_cluster
	article a 云岭新港 | store put
	reindex --changed
	wordlib add 云岭新港
	pause_at /_bulk 1 --changed
	store disable a
	resume_rebuild 0
	store get a | gives '.status, .titleNLP' 'DISABLE 云岭新港/nz'
	gives .updated 1 <counts
}

@test "restored articles are examined, in the same store and in another" {
	bridges 3 | store put
	reindex --changed
	store dump >old
	wordlib add 岚科港湾
	does '3 3' --changed
	store restore -c articles old
	does '3 3' --changed
	store dump >new

	article a 岚科港湾 | elsewhere other store put
	elsewhere other store restore new
	elsewhere other does '4 1' --changed
	elsewhere other all_current
}

@test "another scheduler goes on from the first one's run" {
	needs_cluster
	{ bridges 3 && article a 云岭新港; } | store put
	reindex --changed
	wordlib add 云岭新港
	GAOKU_HOME=$PWD/other does '1 1' --changed
	does '0 0' --changed
}

@test "thousands of changed words examine all; a few in a large library do not" {
	{ bridges 5 && article a 云岭7号港 && article b 云岭新港; } | store put
	reindex --changed
	seq -f '云岭%g号港' 5000 | wordlib add
	does '7 1' --changed
	seq -f '云岭%g号港' 900 | wordlib remove
	does '1 1' --changed
	wordlib add 云岭新港
	does '1 1' --changed
	all_current
	same "$(store count -c checkpoints)" 3
}

@test "another dictionary, or a checkpoint that has lost its words, examines all" {
	bridges 3 | store put
	wordlib add 云岭新港
	reindex --changed
	store put -c checkpoints <<<'{"id":"reindex","dictionary":"0.0.1:0"}'
	does '3 0' --changed
	store delete --purge -c checkpoints "$(store get -c checkpoints reindex | jq -r '.parts[0]')"
	wordlib add 云岭旧港
	does '3 0' --changed
	does '0 0' --changed
}

@test "a job that has lost its lock moves no checkpoint and switches nothing" {
	bridges 3 | store put
	GAOKU_FENCE=lost fails 75 'lost its lock' reindex --changed
	GAOKU_FENCE=lost fails 75 'lost its lock' reindex
	versions 1:live
	does '3 0' --changed
}

@test "a rebuild keeps records and hits, and --changed goes on from it" {
	{ bridges 30 && article a 云岭新港; } | store put
	store put <<<'{"id":"7","big":5000000000000001,"odd":{"":1,"a.b":[1,"x"]}}'
	events add --name 大桥通车 --time 2024-03-01
	{ search 大桥 && events list 通车; } >before
	does '31 0'
	{ search 大桥 && events list 通车; } | cmp - before
	store check
	wordlib add 云岭新港
	does '1 1' --changed
}

@test "--list shows the versions, and --prune drops those that were replaced" {
	bridges 3 | store put
	events add --name 大桥通车 --time 2024-03-01
	reindex
	reindex
	reindex --list | gives '"\(.collection):\(.version):\(.state)"' \
		'articles:1:old articles:2:old articles:3:live events:1:old events:2:old events:3:live'
	reindex --prune | gives .state 'pruned pruned live pruned pruned live'
	reindex --list | gives .version '3 3'
	same "$(search --count 大桥)" 3
	store check
}

is_missing() {
	! store get "$1" &>/dev/null
}

@test "articles retitled, deleted and added during a rebuild are so after the switch" {
	pause_rebuild midway
	# Of each kind, one that the rebuild has passed and one that it has yet to reach.
	{ article 1 隧道贯通 && article 3298 隧道贯通 && article new 隧道开工; } | store put
	# On SQLite the purge ends only when the paused rebuild lets go of the log.
	store delete --purge 2 3299 4 3>&- &
	local purge=$!
	eventually is_missing 4
	store delete 3 3297
	store enable 4
	article 4 隧道封闭 | store put
	same "$(search --count 大桥)" 3293
	resume_rebuild 0
	wait "$purge"
	reindex --list | gives 'select(.collection == "articles" and .state == "live").version' 2
	{ article 2 隧道贯通 && article 3299 隧道贯通; } | store put # their tombstones hold
	search --exact --sort id 隧道 | gives '"\(.id):\(._version)"' '1:2 3298:2 4:4 new:1'
	same "$(search --count 大桥) $(store count --status all)" '3293 3299'
	store check
	all_current
}

@test "a rebuild keeps tombstones as they are, and does not count them as articles" {
	bridges 10 | store put
	store delete --purge 7 8
	store enable 8
	store dump -c articles >before
	does '8 0' --changed
	does '8 0'
	reindex --prune
	store dump -c articles | cmp - before
	{ article 7 隧道贯通 && article 8 隧道贯通; } | store put
	search --status all --exact 隧道 | gives .id 8
	store check
}

@test "a rebuild does not undo a word that was added and applied meanwhile" {
	pause_rebuild midway
	wordlib add 第7座大桥
	reindex --changed
	resume_rebuild 0
	has "$(title_words 7)" 第7座大桥/nz
	does '0 0' --changed
}

@test "a rebuild that dies at 60% switches nothing, and the next run cleans up" {
	pause_rebuild midway
	kill_rebuild
	article 1 隧道贯通 | store put
	same "$(search --count 大桥)" 3299
	reindex --prune | gives .state 'live unfinished'
	does '3300 3299'
	versions '1:old 3:live'
	same "$(search --count 大桥)" 3299
	store check
}

# is_napping PID: as a writer does once it has been turned away.
is_napping() {
	grep -qs nanosleep "/proc/$1/task/"*/wchan
}

@test "a writer waits out the block, and searches go on" {
	pause_rebuild blocked
	article 1 隧道贯通 | store put 3>&- &
	local writer=$!

	started+=("$writer")
	same "$(search --count 大桥)" 3300
	eventually is_napping "$writer"
	sleep 1 # time in which it must not give up
	kill -0 "$writer"
	resume_rebuild 0
	wait "$writer"
	search --exact 隧道 | gives '.id, ._version' '1 2'
	store check
}

@test "a rerun lifts the block of a rebuild that died" {
	pause_rebuild blocked
	kill_rebuild
	article 1 隧道贯通 | store put 3>&- &
	local writer=$!

	started+=("$writer")
	reindex
	wait "$writer"
	versions '1:old 3:live'
	same "$(search --count 隧道) $(search --count 大桥)" '1 3299'
}

@test "after a SIGKILL at the switch, writers lift the block themselves" {
	local writers=()

	pause_rebuild blocked
	kill_rebuild
	for id in 1 2 3; do
		article "$id" 隧道贯通 | GAOKU_STORE_TIMEOUT=5s store put 3>&- &
		writers+=($!)
	done
	started+=("${writers[@]}")
	for writer in "${writers[@]}"; do wait "$writer"; done
	touch resume # the switch that was under way arrives late
	same "$(search --count 隧道) $(search --count 大桥)" '3 3297'
	[[ ! ${GAOKU_STORE:-} ]] || versions 1:live
	reindex
	same "$(search --count 隧道) $(search --count 大桥)" '3 3297'
	store check
}

@test "a writer cancels a rebuild that is stopped at the switch, but not one that is only slow" {
	needs_cluster
	bridges 3 | store put
	pause_at "$SWITCH" 1
	article 1 隧道贯通 >edit
	GAOKU_STORE_TIMEOUT=2s fails 75 'still blocked' store put edit
	versions '1:live 2:unfinished'
	kill -STOP "$rebuild"
	GAOKU_STORE_TIMEOUT=2s store put edit
	resume_rebuild 75
	has "$(<errors)" 'was cancelled'
	versions 1:live
	same "$(search --count 隧道)" 1
}

# imitating RELEASE [OPTION...]: starts a proxy that behaves as such a cluster, at the URL $old.
imitating() {
	rm -f proxy
	python3 "$ROOT/test/fakes/faulty_proxy.py" "$GAOKU_STORE" imitate --value "$@" 3>&- &
	started+=($!)
	eventually test -e proxy
	old=$(<proxy)
}

indexes_and_aliases() {
	cluster GET "/$TEST_PREFIX*/_alias" | jq -S .
}

@test "a cluster that is too old for a rebuild is told so, and is left as it was" {
	needs_cluster
	bridges 3 | store put
	indexes_and_aliases >before
	for release in 'Elasticsearch 7.10.2' 'OpenSearch 2.11.1' 'OpenSearch 1.3.20'; do
		imitating "$release"
		GAOKU_STORE=$old fails 78 "runs ${release%.*}" reindex
		has "$stderr" 'needs Elasticsearch 7.11 or OpenSearch 2.12'
		indexes_and_aliases | diff - before
	done
	# This one does not admit its version.
	imitating 'OpenSearch 2.11.1' --path _aliases
	GAOKU_STORE=$old fails 78 'needs Elasticsearch 7.11 or OpenSearch 2.12' reindex
	indexes_and_aliases | diff - before
	for release in 'Elasticsearch 7.11.0' 'OpenSearch 2.12.0'; do
		imitating "$release"
		GAOKU_STORE=$old reindex
	done
	versions '1:old 2:old 3:live'
}

@test "a cluster that is too old for the store gets no index" {
	needs_cluster
	imitating 'Elasticsearch 7.9.3'
	GAOKU_STORE=$old fails 78 'the store needs Elasticsearch 7.10' store put <(article a 春耕)
	same "$(indexes_and_aliases)" '{}'
}

@test "a request to stop waits for the switch, and leaves no block" {
	pause_rebuild blocked
	kill -TERM "$rebuild"
	resume_rebuild 143
	article 1 隧道贯通 | store put
	versions '1:old 2:live'
}

@test "of two rebuilds the later one wins, and the earlier does no harm" {
	pause_rebuild midway
	reindex
	article 3298 隧道贯通 | store put
	resume_rebuild 75
	has "$(<errors)" 'another rebuild'
	versions '1:old 3:live'
	same "$(search --count 隧道) $(search --count 大桥)" '1 3299'
	store check
}

@test "a rebuild that stalls just before its switch cannot switch later" {
	needs_cluster
	pause_rebuild blocked
	reindex
	article 1 隧道贯通 | store put
	resume_rebuild 75
	versions '1:old 3:live'
	article 2 隧道贯通 | store put
	same "$(search --count 隧道) $(search --count 大桥)" '2 3298'
}

@test "a rebuild that is overtaken while it reads its own version says so" {
	needs_cluster
	bridges 3 | store put
	pause_at _v2/_stats 1
	reindex
	resume_rebuild 75
	has "$(<errors)" 'another rebuild'
	versions '1:old 3:live'
}

# erase_document ID: unlike a purge, this leaves no tombstone for a rebuild to copy.
erase_document() {
	cluster DELETE "/${GAOKU_STORE_PREFIX}material_storage_v1/_doc/$1"
}

@test "a document that is erased during a rebuild is gone after the switch" {
	needs_cluster
	bridges 3 | store put
	pause_at /_bulk 1
	erase_document 1
	resume_rebuild 0
	search --status all --sort id | gives .id '0 2'
}

@test "a rebuild that is overtaken while it looks for erased articles says so" {
	needs_cluster
	bridges 3 | store put
	start_proxy '_v2/_search.*scroll' 1
	mkdir inner && cd inner
	GAOKU_STORE=$(<../proxy) pause_at /_bulk 1
	erase_document 1
	touch resume
	eventually test -e ../paused
	reindex
	touch ../resume
	resume_rebuild 75
	has "$(<errors)" 'another rebuild'
	versions '1:old 3:live'
}

@test "a rebuild that is about to take over spares a version that has just gone live" {
	needs_cluster
	bridges 3 | store put
	pause_at "$SWITCH" 1
	local earlier=$job

	mkdir later && cd later
	pause_at remove_index 1
	touch ../resume
	wait "$earlier"
	article 1 隧道贯通 | store put
	resume_rebuild 0
	versions '1:old 2:old 3:live'
	same "$(search --count 隧道) $(search --count 大桥)" '1 2'
}

@test "a rebuild that was overtaken cannot lift the other's block" {
	needs_cluster
	bridges 3 | store put
	pause_at 'PUT .*/_settings' 1
	local earlier=$job ended=0

	mkdir later && cd later
	pause_at "$SWITCH" 1
	touch ../resume
	wait "$earlier" || ended=$?
	same "$ended" 75
	cluster GET "/${GAOKU_STORE_PREFIX}material_storage/_settings" |
		gives '.[].settings.index.blocks.write' true
	resume_rebuild 0
	versions '1:old 3:live'
}

@test "rebuilds, writers and searches at once lose nothing" {
	local others=()

	bridges 300 | store put
	for _ in 1 2; do
		for _ in 1 2 3; do
			reindex >/dev/null 2>>lost || (($? == 75)) || { cat lost && false; }
		done 3>&- &
		others+=($!)
	done
	started+=("${others[@]}")
	for id in {0..14}; do
		article "$id" 隧道贯通 | store put
		store delete --purge $((100 + id))
		same "$(search --count 隧道) $(store count)" "$((id + 1)) $((299 - id))"
	done
	for other in "${others[@]}"; do wait "$other"; done
	run -1 grep -v 'another rebuild' lost
	same "$(search --count 隧道) $(search --count 大桥)" '15 270'
	store check
}

@test "a rebuild mends a damaged text index, and --prune drops that" {
	needs_sqlite
	bridges 50 | store put
	local version=0

	for damage in 'DELETE FROM "@_data" WHERE id > 10' \
		'UPDATE "@_terms" SET block = x'\''ffffffffffffff'\' 'DROP TABLE "@_segments"'; do
		tamper "${damage/@/articles.text.$((++version))}"
		run ! store check
		reindex
		reindex --prune | gives .state 'pruned live'
		store check
		same "$(search --count 大桥)" 50
	done
}

@test "an index that gaoku did not create is left alone, though it has a version's name" {
	needs_cluster
	local stem=/${GAOKU_STORE_PREFIX}material_storage_v

	bridges 3 | store put
	cluster PUT "${stem}2/_doc/1?refresh" '{"mine":true}'
	reindex
	reindex --prune
	versions 3:live
	cluster GET "${stem}2/_search" | gives '.hits.hits[]._source' '{"mine":true}'
}

@test "a search that is under way outlasts the switch and a prune" {
	bridges 6000 | store put
	mkfifo hits
	search >hits 3>&- &
	local reader=$!

	started+=("$reader")
	exec {hits}<hits
	read -r -u "$hits"
	"$ROOT/pipelines/reindex.sh" --full
	same "$(wc -l <&"$hits")" 5999
	wait "$reader"
	reindex --prune
	versions 2:live
}

@test "with several shards, only what was written since is examined" {
	needs_cluster
	export GAOKU_STORE_SHARDS=3
	bridges 40 | store put
	reindex --changed
	for id in a b c d e; do article $id 春耕; done | store put
	does '5 0' --changed
	does '45 0'
	does '0 0' --changed
}

@test "reindex.sh applies the library in silence, and with --full leaves one new version" {
	article a 云岭新港 | store put
	wordlib add 云岭新港
	run -0 "$ROOT/pipelines/reindex.sh"
	same "$output $(title_words a)" ' 云岭新港/nz'
	versions 1:live
	run -0 "$ROOT/pipelines/reindex.sh" --full
	same "$output" ''
	versions 2:live
	run -0 "$ROOT/pipelines/reindex.sh" --help
	has "$output" --full
	fails 64 --since "$ROOT/pipelines/reindex.sh" --since 3d
}
