#!/usr/bin/env bats
# What is particular to the SQLite back end: its file, locks, crashes and damage.
# shellcheck disable=SC2154 # bats's run sets output and stderr

load ../support/helpers
load ../support/damage

setup() {
	scratch_home
	DB=$GAOKU_HOME/gaoku.db
}

teardown() {
	chmod -R u+w "$BATS_TEST_TMPDIR"
}

# articles COUNT [WORD]: about 3,000 of them make a batch.
articles() {
	jq -nc --argjson count "$1" --arg word "${2:-通车}" 'range($count) |
		{id: ., title: "第\(.)座大桥\($word)", content: "记者走访北京。", publishTime: "2024-03-01"}'
}

unstamped_dump() {
	store dump | sed -E 's/"(create|update)Time":"[^"]*"//g'
}

# damaged SQL PROBLEM
damaged() {
	rm -rf "$GAOKU_HOME"
	articles 3 | store put
	uncompress_articles "$DB"
	store check
	sqlite3 "$DB" "$1"
	fails 65 "$2" store check
}

@test "reading creates nothing, nor does a load of nothing" {
	search 北京
	search --fuzzy 北京 --by day
	same "$(store count)" 0
	store dump
	store check
	store put </dev/null
	fails 66 'could not find' store get 1
	fails 66 'could not find' store disable 1
	[[ ! -e $GAOKU_HOME ]]
}

@test "reading leaves the file as it is" {
	articles 3 | store put
	cp "$DB" before
	same "$(search --exact 北京 | wc -l) $(store count -c notes)" '3 0'
	articles 3 | store put
	cmp "$DB" before
}

@test "the home is made on the first write, in XDG_DATA_HOME by default" {
	articles 1 | env -u GAOKU_HOME XDG_DATA_HOME="$PWD/数 据?#" store put
	same "$(GAOKU_HOME='数 据?#/gaoku' store count)" 1
}

@test "readers and writers at once, from the very first write, never meet a lock" {
	local jobs=()

	for word in 一 二 三; do
		articles 4000 "通车$word" >"$word"
	done
	for word in 一 二 三; do
		store put "$word" 2>>errors &
		jobs+=($!)
		for _ in 1 2 3; do
			search 大桥 | jq -c '.seen = true' | store put --on-conflict skip
			store put -c "notes" <<<"{\"id\":\"$word\"}"
			store dump >/dev/null
			store check
		done 2>>errors &
		jobs+=($!)
	done
	for job in "${jobs[@]}"; do wait "$job"; done
	same "$(<errors)" ''
	same "$(search --count 通车) $(store count -c notes)" '4000 3'
	store check
}

@test "a stalled reader holds nothing back, and skips what has ceased to match" {
	articles 3000 | store put
	mkfifo hits
	search --sort id 通车 >hits &
	exec {hits}<hits
	read -r -u "$hits"
	store disable 999
	store put <<<'{"id":"998","title":"改题"}'
	has "$(sqlite3 "$DB" 'PRAGMA wal_checkpoint(TRUNCATE)')" '0|0|0'
	jq -s . <&"$hits" | gives 'length, .[-1].id' '2997 997'
}

@test "a writer that waits for input holds no lock" {
	mkfifo feed
	store put <feed &
	local writer=$!

	exec {feed}>feed
	articles 20000 >&"$feed"
	sqlite3 -cmd '.timeout 60000' "$DB" 'BEGIN IMMEDIATE; COMMIT'
	exec {feed}>&-
	wait "$writer"
	same "$(store count)" 20000
}

@test "kill -9 at any point of a load leaves a sound store, which a rerun completes" {
	articles 4000 >news
	GAOKU_HOME=whole store put news
	GAOKU_HOME=whole unstamped_dump >expected
	for point in rename:1 fdatasync:{1,3,5,6,7,8} pwrite64:{1,3,12,30,150,400,600}; do
		rm -rf "$GAOKU_HOME"
		run -137 killed_at "${point%:*}" "${point#*:}" store put news
		store check
		store put news
		unstamped_dump | cmp - expected
		same "$(search --count 通车)" 4000
	done
}

@test "kill -9 during an update leaves each article found by the text that it has" {
	articles 4000 | store put
	articles 4000 封闭 >news
	for write in 20 150 400; do
		run -137 killed_at pwrite64 $write store put news
		store check
		same "$(search --count 封闭)" "$(search | jq -s 'map(select(.title | test("封闭"))) | length')"
	done
	store put news
	same "$(search --count 通车) $(search --count 封闭)" '0 4000'
}

@test "check sees records and indexes that disagree" {
	damaged "UPDATE \"articles.body\" SET json = replace(json, '北京', '上海')" \
		'the text index differs from the text'
	damaged 'DELETE FROM "articles.body" WHERE row = 2' 'articles: 1: the record is missing'
	damaged 'DELETE FROM "articles.head" WHERE row = 2' 'no entry in the index of ids'
	damaged 'UPDATE "articles.body" SET json = substr(json, 1, 30)' 'is not JSON'
	damaged 'UPDATE "articles.head" SET time = 0' 'indexed under another time'
	damaged "UPDATE \"articles.head\" SET key0 = 'DELETE'" 'differs from what it is indexed under'
}

@test "a flipped bit in a compressed record is noticed, and is never printed as text" {
	articles 3 | store put
	flip_bit "$DB" articles.body json 'row = 2' 800
	fails 65 'articles: 1: the record is missing or is not JSON' store check
	fails 74 'its compressed form is damaged' store get 1
	store get 0 2 | gives .id '0 2'
}

@test "a purge takes the text out of the compressed record and out of the index" {
	local secret

	secret=$(printf '知情人周慕白举报该厂私设暗管%s，' {1..40})
	articles 3 | jq -c --arg secret "$secret𠮷" 'select(.id == 1).content = $secret' | store put
	has "$(files_with 暗管37，知情人)" "$DB"
	cp "$DB" whole
	sqlite3 "$DB" 'DELETE FROM "articles.body"; VACUUM'
	same "$(files_with 暗管37，知情人) $(files_with 𠮷)" " $DB"
	cp whole "$DB"
	store delete --purge 1
	same "$(files_with 暗管37，知情人 𠮷)" ''
}

@test "a file that is overwritten in part, cut short or no database is not taken for sound" {
	articles 2000 | store put
	cp "$DB" sound
	dd if=/dev/zero of="$DB" bs=8192 seek=40 count=2 conv=notrunc status=none
	fails 65 'store: ' store check
	head -c 100000 sound >"$DB"
	fails 65 malformed store check
	fails 74 'restore a dump' search
	echo 'no database, but long enough to be taken for the start of one' >"$DB"
	fails 74 "$DB" store count
}

@test "a newer format is refused and left alone, and so is another program's file" {
	articles 1 >news
	store put news
	sqlite3 "$DB" 'PRAGMA user_version = 99'
	cp "$DB" before
	fails 78 'needs a newer gaoku' search
	fails 78 'needs a newer gaoku' store put news
	cmp "$DB" before
	rm "$DB"*
	sqlite3 "$DB" 'CREATE TABLE other (x)'
	fails 78 'is not a gaoku store' store put news
}

@test "a read-only home can be searched, and a write to it fails clearly" {
	articles 2 | store put
	articles 3 >news
	chmod -R a-w "$GAOKU_HOME"
	unprivileged search --exact 北京 | gives .id '0 1'
	unprivileged store check
	fails 77 "\"$DB\"" unprivileged store put news
	has "$stderr" readonly
	GAOKU_HOME=$GAOKU_HOME/below fails 73 'Permission denied' unprivileged store put news
}

@test "a disk that fills up fails the load clearly, and a rerun completes it" {
	articles 10 | store put
	articles 4000 >news
	fails 74 "\"$DB\": File too large" bash -c 'ulimit -f 400; store put news'
	ASAN_OPTIONS=detect_leaks=0 fails 74 'disk is full' \
		strace -o /dev/null -e trace=pwrite64 -e inject=pwrite64:error=ENOSPC:when=30+ store put news
	store check
	same "$(store count)" 10
	store put news
	same "$(store count)" 4000
}

@test "a dump moves to a new home" {
	articles 3 | store put
	store put -c notes <<<'{"id":"n"}'
	store dump | GAOKU_HOME=new store restore
	cmp <(store dump) <(GAOKU_HOME=new store dump)
}
