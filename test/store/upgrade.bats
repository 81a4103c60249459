#!/usr/bin/env bats
# store upgrade, and the upgrade that a search or a write starts, on the SQLite store of 0.1.0.
# shellcheck disable=SC2154,SC2016 # bats's run sets output and stderr; inner shells expand

load ../support/helpers
load ../support/damage

setup() {
	scratch_home
	DB=$GAOKU_HOME/gaoku.db
	# shellcheck source=../stores/common.sh
	source "$ROOT/test/stores/common.sh"
	mkdir "$GAOKU_HOME"
	tar --extract --no-same-owner --file "$STORES/0.1.0/sqlite-home.tar.gz" -C "$GAOKU_HOME"
}

teardown() {
	end_process server.pid
	chmod -R u+w "$BATS_TEST_TMPDIR"
}

sql() {
	sqlite3 -cmd '.timeout 60000' "$DB" "$1"
}

# add_notes COUNT TEXT: records as 0.1.0 stored them. TEXT is an SQL expression.
add_notes() {
	sql "INSERT INTO \"notes.head\" SELECT value, value, 1, time, key0, key1, key2, key3
			FROM generate_series(2, $1 + 1), \"notes.head\" WHERE row = 1;
		INSERT INTO \"notes.body\" SELECT row, json_object('id', id, 'content', $2)
			FROM \"notes.head\" WHERE row > 1"
}

# The store is in the present format, has nothing left of the old one, and answers from its index.
is_upgraded() {
	same "$(sql "PRAGMA user_version; PRAGMA freelist_count; SELECT count(*) FROM sqlite_schema
		WHERE sql LIKE '%fts5%' OR type = 'view' OR name GLOB '*.media*' OR name GLOB '*_idx'
			OR name IN ('old_body', 'vacuum_pending')" | sed 2s/^1$/0/ | paste -sd ' ')" '3 0 0'
	store check
	search --in media 屏幕上的字 | gives .id video
	search --phrase 繁体𠮷字 | gives .id odd
	search -c events 新品发布 | gives .eventName 新品发布
	reindex --list | gives .state 'live live live'
}

upgrades_whole() {
	store dump >before
	store upgrade
	is_upgraded
	store dump | cmp - before
}

needs_mounts() {
	unshare --map-root-user --mount true || skip 'no file system can be mounted'
}

# on_disk KIB SCRIPT: runs it with the home folder and TMPDIR on a disk that has so much free.
on_disk() {
	mkdir -p disk
	unshare --map-root-user --mount bash -euc '
		mount -t tmpfs -o "size=$(($(du -k "$GAOKU_HOME/gaoku.db" | cut -f 1) + 32 + $0))k" none disk
		cp "$GAOKU_HOME/gaoku.db" disk
		trap "cp disk/gaoku.db* \"$GAOKU_HOME\"" EXIT
		GAOKU_HOME=$PWD/disk TMPDIR=$PWD/disk bash -euc "$1"' "$@"
}

@test "it follows the conventions, and has nothing to do without an old store" {
	behaves_as_program store upgrade
	same "$(elsewhere new store upgrade 2>&1)" ''
	[[ ! -e new ]]
	store upgrade
	cp "$DB" before
	same "$(on_terminal 'store upgrade')" 'store: the store is up to date'
	cmp "$DB" before
}

@test "the dump is the same afterwards, the file is smaller, and progress is shown" {
	local size

	add_notes 20000 "'第' || row || '座大桥' || printf('%.300c', '通')"
	size=$(stat -c %s "$DB")
	store dump >before
	fails 0 'store: upgrading the store' store upgrade
	(($(grep -c 'upgraded [0-9]* of 20[0-9]* records' <<<"$stderr") >= 3))
	same "$output" ''
	is_upgraded
	store dump | cmp - before
	same "$(search -c notes --count 座大桥)" 20000
	(($(cat "$DB"* | wc -c) < size / 2))
}

@test "the first format, which has no index of media, is upgraded" {
	tamper "PRAGMA user_version = 1; PRAGMA writable_schema = ON;
		DELETE FROM sqlite_schema WHERE name = 'articles.media'; PRAGMA writable_schema = RESET;
		$(printf 'DROP TABLE "articles.media_%s";' data idx docsize config content)"
	upgrades_whole
}

@test "an old version of an index and an unfinished one are dropped" {
	sql "CREATE VIRTUAL TABLE \"articles.text.2\" USING fts5(title);
		CREATE VIRTUAL TABLE \"articles.text.3\" USING fts5(title);
		UPDATE collection SET text_version = 2, next_version = 3, last_version = 3
			WHERE name = 'articles'"
	upgrades_whole
	"$ROOT/pipelines/reindex.sh" --full
	store check
}

@test "damaged pages of the old indexes do not matter" {
	cp "$DB" sound
	for table in articles.text.1_{data,idx,config} articles.media_data notes.text.1_data; do
		cp sound "$DB"
		zero_page "$DB" "$table"
		upgrades_whole
	done
}

@test "a record that cannot be read is kept and named, and the others are upgraded" {
	add_notes 4 "'大桥'"
	sql "UPDATE \"notes.body\" SET json = substr(json, 1, 12) WHERE row = 3;
		UPDATE \"notes.body\" SET json = replace(json, '桥', CAST(x'f7bfbfbf' AS TEXT)) WHERE row = 5"
	store dump >before || true
	fails 0 '2 of the records could not be read' store upgrade
	fails 65 'notes: 3: the record is missing or is not JSON' store check
	fails 74 'notes: 3: could not read the record' bash -c 'store dump >after'
	cmp before after
	search -c notes 大桥 | gives .id '2 4'
	fails 74 'not valid UTF-8' store get -c notes 5
	fails 65 'notes: 5: ' store check
}

@test "a damaged page of records stops the upgrade, and what is left can still be dumped" {
	zero_page "$DB" articles.body
	store dump >before || true
	fails 74 'could not upgrade a damaged store' store upgrade
	has "$stderr" 'save what store dump can read'
	fails 74 'damaged page' bash -c 'store dump >after'
	cmp before after
}

@test "kill -9 at any point leaves a usable store, and a rerun finishes" {
	local call count point

	store dump >before
	cp -r "$GAOKU_HOME" old
	ASAN_OPTIONS=detect_leaks=0 strace -o calls store upgrade
	for call in pwrite64 fdatasync ftruncate; do
		count=$(grep -c "^$call" calls)
		for ((point = 1; point <= count; point += count / 6 + 1)); do
			cp old/gaoku.db* "$GAOKU_HOME"
			run -137 killed_at $call $point store upgrade
			store dump | cmp - before
			store upgrade
			is_upgraded
			store dump | cmp - before
		done
	done
}

@test "of many programs that start at once, also in one pipe, one upgrades and all succeed" {
	local jobs=()

	add_notes 5000 "'大桥'"
	for i in 1 2 3; do
		search -c notes --count 大桥 >"count$i" &
		jobs+=($!)
		search 芯片 | archive | jq -c "del(._version) | {id, seen$i: true}" | store put &
		jobs+=($!)
		wordlib add "云岭${i}号" >/dev/null &
		jobs+=($!)
	done 2>errors
	for job in "${jobs[@]}"; do wait "$job"; done
	same "$(grep -c upgrading errors) $(grep -c shrinking errors)" '1 1'
	same "$(sort -u count?)" 5000
	search 芯片 | jq -se 'length > 0 and all(.seen1 and .seen2 and .seen3)'
	store check
}

@test "a server and a reader that have the old store open carry on" {
	local port

	port=$(free_ports 1)
	launch server.pid server.log ik-dict-server --listen "127.0.0.1:$port"
	add_word() {
		curl --silent --fail --noproxy '*' --retry 30 --retry-delay 1 --retry-connrefused \
			--user editor:correct-horse-battery --data "$1" "127.0.0.1:$port/words"
	}
	add_word 人形机器人
	coproc READER { sqlite3 "$DB" 3>&-; }
	echo 'BEGIN; SELECT count(*) FROM "articles.body";' >&"${READER[1]}"
	read -r -u "${READER[0]}" count
	store upgrade
	add_word 低空经济
	echo 'SELECT sum(json_valid(json)) FROM "articles.body"; COMMIT;' >&"${READER[1]}"
	same "$(head -n 1 <&"${READER[0]}")" "$count"
	has "$(wordlib list)" 低空经济
	store check
}

@test "a read-only store can be dumped and read by id, and a search says what to run" {
	store dump >before
	chmod -R a-w "$GAOKU_HOME"
	unprivileged store dump | cmp - before
	unprivileged store get odd | gives .id odd
	for command in 'search 芯片' 'store count' 'store upgrade'; do
		# shellcheck disable=SC2086 # it is several words
		fails 77 'run "store upgrade" once' unprivileged $command
	done
}

@test "a restricted account's search upgrades all the store, and only a SUPER_ADMIN has the verb" {
	accounts add reader --role USER --no-password
	accounts add root --role SUPER_ADMIN --no-password
	SSH_ORIGINAL_COMMAND='store upgrade' fails 77 '' accounts gate editor
	SSH_ORIGINAL_COMMAND='search --count 撤回的稿件' fails 0 upgrading accounts gate reader
	same "$output" 0
	lacks "$stderr" notes
	is_upgraded
	search --status all 撤回的稿件 | gives .id down
	SSH_ORIGINAL_COMMAND='store upgrade' accounts gate root
}

# refused_for WORDS: a disk without room is refused. Prints the KiB that are named after the words.
refused_for() {
	cp "$DB" old
	fails 74 'the store is unchanged' on_disk 500 'search 芯片' || return
	cmp "$DB" old || return
	sed -En "s/.*$1 ([0-9.]+) MB.*/\1/p" <<<"$stderr" | jq '(. + 0.05) * 1e6 / 1024 | ceil'
}

@test "a disk without room is refused, and the room that is asked for is enough" {
	needs_mounts
	add_notes 3000 "printf('%.600c', '通')"
	room=$(refused_for 'it needs')
	on_disk "$room" 'store upgrade'
	is_upgraded
}

@test "the room that is asked for is also enough for records that hardly compress" {
	needs_mounts
	add_notes 3000 "''"
	sql "UPDATE \"notes.body\" SET json = json_set(json, '$.own', hex(randomblob(1000))); VACUUM"
	least=$(refused_for 'it needs') most=$(refused_for 'takes up to')
	on_disk "$least" 'search 芯片'
	store check
	rm "$DB"*
	cp old "$DB"
	on_disk "$most" 'store upgrade'
	is_upgraded
}

@test "without room to shrink the file, a search still answers, and store upgrade shrinks it later" {
	needs_mounts
	sql 'CREATE TABLE unchanged AS SELECT randomblob(8000000)'
	fails 0 'is upgraded, but could not be shrunk: it needs' on_disk 13000 'search --count 繁体𠮷字'
	same "$output" 1
	fails 74 'could not be shrunk' on_disk 13000 'store upgrade'
	store upgrade
	is_upgraded
}

@test "a disk that fills up meanwhile leaves the old store" {
	add_notes 30000 'hex(randomblob(300))'
	store dump >before
	for write in 9 400; do
		ASAN_OPTIONS=detect_leaks=0 fails 74 'disk is full' strace -o /dev/null -e trace=pwrite64 \
			-e inject=pwrite64:error=ENOSPC:when=$write store upgrade
		same "$(sql 'PRAGMA user_version')" 2
		store dump | cmp - before
	done
}

@test "text that the old store kept of erased records, in free pages and in its index, goes" {
	add_notes 50 "printf('%.2000c', '密')"
	sql "PRAGMA secure_delete = OFF; INSERT INTO \"notes.text.1_data\" VALUES (99, '周慕白');
		DELETE FROM \"notes.body\" WHERE row > 1; DELETE FROM \"notes.head\" WHERE row > 1"
	same "$(files_with 密密密) $(files_with 周慕白)" "$DB $DB"
	store upgrade
	same "$(files_with 密密密 周慕白)" ''
}

@test "a purge that starts the upgrade leaves no copy in the old pages" {
	has "$(files_with 繁體𠮷字)" "$DB"
	store delete --purge odd
	same "$(files_with 繁體𠮷字)" ''
	store check
}
