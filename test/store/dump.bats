#!/usr/bin/env bats
# A dump proves that it is complete, saves what it can of a damaged store, and restores as a change.
# bats file_tags=sqlite,cluster
# shellcheck disable=SC2154 # bats's run sets output and stderr

load ../support/helpers
load ../support/damage

setup() {
	scratch_home
	DB=$GAOKU_HOME/gaoku.db
}

# is_refused FILE: restoring it to a new store fails, and writes nothing.
is_refused() {
	fails 65 'nothing was restored' elsewhere new store restore "$1"
	same "$(elsewhere new store dump)" ''
}

# dump_damaged PART: the dump fails and says PART. What it printed is in the file `saved`.
dump_damaged() {
	fails 74 "$1" bash -c 'store dump >saved'
}

@test "a dump that was cut short is refused before anything is written" {
	bridges 9000 | store put
	store dump >whole
	head -n 8000 whole >part
	is_refused part
	has "$stderr" 'cut short after record 8000'
	fails 65 'nothing was restored' elsewhere new store restore -c articles <part
	gzip <whole >whole.gz
	head -c -9 whole.gz >part.gz
	run ! elsewhere new store restore part.gz
	same "$(elsewhere new store dump)" ''
	elsewhere new store restore --partial -v part | gives .created 8000
	elsewhere new store restore whole.gz
	elsewhere new store dump | cmp - whole
}

@test "no part of a dump passes for the whole, wherever it is cut" {
	needs_sqlite
	printf '{"id":"%s"}\n' a b | store put -c notes
	store dump >whole
	for ((size = $(wc -c <whole) - 2; size > 0; size--)); do
		status=0
		head -c "$size" whole | GAOKU_HOME=new store restore 2>/dev/null || status=$?
		same "$size: $status" "$size: 65"
	done
	[[ ! -e new ]]
}

@test "a dump that lacks its start, or has a line missing, repeated or spoilt, is refused" {
	bridges 5 | store put
	store dump >whole
	for script in 1d 3d '2,4!d' '2p;3d' '3s/:/;/'; do
		sed "$script" whole >part
		is_refused part
	done
	sed 3d whole >part
	fails 65 'nothing was restored' elsewhere new store restore --rejects rejects part
	head -n 2 whole | cat - whole >part
	is_refused part
}

@test "dumps may follow each other, be split over files, and have Windows line endings" {
	bridges 5 | store put
	store put -c notes <<<'{"id":"n"}'
	store dump >whole
	{ store dump -c notes && store dump -c articles --format ndjson; } >joined
	store check joined
	elsewhere new store restore -v joined | gives .created 6
	split -l 4 whole piece.
	elsewhere split store restore -v piece.* | gives .created 6
	sed 's/$/\r/' whole | store check -
}

@test "a JSON parser sees the records and nothing else, and what it prints can be restored" {
	bridges 3 | store put
	store dump >whole
	jq -c 'del(._collection)' whole | cmp - <(store get b0 b1 b2 | jq -c .)
	same "$(wc -l <whole)" 3
	jq -c 'select(.id == "b1")' whole | elsewhere new store restore -v | gives .created 1
}

@test "check tells a complete dump from a short one, and from one without marks" {
	bridges 3 | store put
	store dump | gzip >whole.gz
	same "$(on_terminal 'store check whole.gz')" 'no damage in 3 records'
	zcat whole.gz | sed 3d >part
	fails 65 'cut short after record 2' store check part
	fails 65 'cannot tell whether' store check "$ROOT/test/stores/0.1.0/sqlite-dump.ndjson.gz"
	fails 66 absent store check absent
}

@test "a dump of release 0.1.0 restores, unless it ends in the middle of a line" {
	zcat "$ROOT/test/stores/0.1.0/sqlite-dump.ndjson.gz" >old
	head -c -10 old >part
	is_refused part
	store restore old
	store dump | jq -c . | cmp - <(jq -c . old)
}

@test "a dump names each record that cannot be read, saves the others, and fails" {
	needs_sqlite
	bridges 6 | store put
	store put -c notes <<<'{"id":"n"}'
	uncompress_articles "$DB"
	store put <<<'{"id":"b6","title":"压缩"}'
	flip_bit "$DB" articles.body json 'row = 7' 800
	sqlite3 "$DB" "UPDATE \"articles.body\" SET json = substr(json, 1, 30) WHERE row = 2;
		UPDATE \"articles.body\" SET json = replace(json, '北京', CAST(x'ff' AS TEXT)) WHERE row = 3;
		DELETE FROM \"articles.body\" WHERE row = 4"
	dump_damaged 'articles: b1: could not read the record'
	has "$stderr" 'articles: b2: could not read the record'
	has "$stderr" 'articles: b3: the record is missing'
	has "$stderr" 'articles: b6: could not read the record'
	gives .id 'b0 b4 b5 n' <saved
	is_refused saved
	elsewhere new store restore --partial saved
	elsewhere new store check
}

@test "a record that is damaged but can be read is saved and named, and the dump fails" {
	needs_sqlite
	bridges 3 | store put
	uncompress_articles "$DB"
	sqlite3 "$DB" "DELETE FROM \"articles.head\" WHERE row = 1;
		UPDATE \"articles.body\" SET json = replace(json, '走访北京', '走访上海') WHERE row = 2"
	dump_damaged 'articles: b0: the record has no entry in the index of ids'
	has "$stderr" 'articles: b1: its words do not spell its text'
	gives .id 'b1 b2 b0' <saved
	store check saved
}

@test "with a page of records zeroed, every article is either saved or named" {
	needs_sqlite
	bridges 2000 | store put
	store put -c notes <<<'{"id":"n"}'
	store dump | jq -r .id | sort >all
	zero_page "$DB" articles.body
	dump_damaged 'the record is on a damaged page'
	sed -n 's/^store: articles: \(b[0-9]*\): .*/\1/p' <<<"$stderr" >named
	(($(wc -l <named) < 50))
	jq -r .id saved | sort - named | cmp - all
}

@test "with any other page zeroed, every record is still saved" {
	needs_sqlite
	bridges 2000 | store put
	store dump | jq -c . | sort >all
	cp "$DB" sound
	for table in articles.head sqlite_autoindex_articles.head_1 articles.text.1_data collection; do
		cp sound "$DB"
		zero_page "$DB" "$table"
		store dump >saved 2>/dev/null || [[ $table == sqlite_autoindex* ]]
		jq -c . saved | sort | cmp - all
	done
}

@test "of a file that was cut short, the records before the cut are saved" {
	needs_sqlite
	bridges 2000 | store put
	truncate --size $(($(page_of "$DB" articles.body) * 8192)) "$DB"
	dump_damaged 'the record is on a damaged page'
	(($(wc -l <saved) > 900))
}

@test "on a cluster, a document that is no record is named, and the others are saved" {
	needs_cluster
	bridges 3 | store put
	cluster POST "/${GAOKU_STORE_PREFIX}material_storage/_update/b1?refresh" \
		'{"script":"ctx._source.record = \"{oops\""}'
	dump_damaged 'articles: b1: could not read the record'
	gives .id 'b0 b2' <saved
	is_refused saved
}

@test "what a restore overwrites is one change, which can be tried first and undone" {
	bridges 3 | store put
	event=$(events add --name 大桥通车 --time 2024-03-01 | jq -r .id)
	store dump >backup
	printf '{"id":"%s","title":"改题"}\n' b0 b1 | store put
	events rename "$event" 新名字
	store dump >before

	store restore --dry-run backup | gives .updated 3
	store dump | cmp - before
	has "$(on_terminal 'store restore --reason 误改 backup')" 'changed 1 event and 2 articles'
	store get b0 | gives .title 第0座大桥通车
	store changes --limit 1 | gives '[.command, .reason, .count]' '["store restore","误改",3]'

	store undo
	store get b0 b1 | gives .title '改题 改题'
	store get -c events "$event" | gives .eventName 新名字
	store check
}

@test "the journal and tombstones survive a dump, also for a record at the depth limit" {
	bridges 2 | store put
	for leaf in 1 2; do
		jq -nc --argjson leaf $leaf '{id: "b0", deep: (reduce range(63) as $i ($leaf; [.]))}' |
			store put
	done
	store delete --purge b1
	store dump >backup
	store check backup
	elsewhere new store restore backup
	elsewhere new store dump | cmp - backup

	bridges 2 | elsewhere new store put
	same "$(elsewhere new store count)" 1
	elsewhere new store undo "$(store history b0 | jq -rs '.[0].id')"
	elsewhere new store get b0 | gives '.deep | flatten[]' 1

	jq -nc '{id: "b9", deep: (reduce range(64) as $i (1; [.]))}' >deeper
	fails 65 'deeper:1: ' store restore -c notes deeper
}

@test "an older dump brings back neither a purged article nor the copies of its text" {
	bridges 2 | store put
	store put <<<'{"id":"b1","title":"撤回的标题","content":"化工厂深夜排污被查处。"}'
	store get b1 | events suggest --min-articles 1 | events add
	store dump >older
	has "$(grep '"_collection":"events"' older)" 撤回的
	store delete --purge b1
	store restore older
	fails 66 'could not find' store get b1
	lacks "$(store dump)" 撤回的
	same "$(files_with 撤回的)" ''

	store enable b1
	store restore older
	store get b1 | gives .title 撤回的标题
}

@test "a dump's tombstone purges an earlier copy of the article, and spares its replacement" {
	bridges 2 | store put
	store put <<<'{"id":"b1","title":"撤回的标题"}'
	store dump | elsewhere new store restore
	store delete --purge b1
	store dump -c articles >later
	elsewhere new store restore later
	lacks "$(elsewhere new store dump)" 撤回的

	store enable b1
	store put <<<'{"id":"b1","title":"新稿"}'
	store restore later
	store get b1 | gives .title 新稿
}
