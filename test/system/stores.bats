#!/usr/bin/env bats
# What each release stored opens whole, and can be worked on. stores/keep.sh makes the folders.
# bats file_tags=sqlite,cluster

load ../support/helpers

setup() {
	scratch_home
	# shellcheck source=../stores/common.sh
	source "$ROOT/test/stores/common.sh"
	start_embeddings
	releases=("$STORES"/*/)
}

teardown() {
	end_process embeddings.pid
	end_process server.pid
	drop_indexes
}

# unpack RELEASE BACK_END: the home folder.
unpack() {
	rm -rf "$GAOKU_HOME"
	drop_indexes
	mkdir "$GAOKU_HOME"
	tar --extract --no-same-owner --file "$1/$2-home.tar.gz" -C "$GAOKU_HOME"
}

# answers_as RELEASE BACK_END
answers_as() {
	zcat "$1/$2-answers.json.gz" | python3 "$STORES/answers.py" check
}

work_goes_on() {
	local port

	store check
	# This stores the names that white words add to articles, as the next scheduled run would.
	reindex --changed
	ingest "$ROOT/share/sample/news.csv" | store put -v | gives '[.created, .updated]' '[0,0]'
	# A newer tagger may change the stored entities, but only once.
	ingest "$ROOT/share/sample/news.csv" | segment | tee tagged | store put -v | gives .created 0
	store put -v tagged | gives '[.created, .updated]' '[0,0]'
	echo '{"id":"down","status":"ENABLE"}' | store put
	store get down | gives .status DISABLE

	port=$(free_ports 1)
	launch server.pid server.log ik-dict-server --listen "127.0.0.1:$port"
	curl --silent --fail --noproxy '*' --retry 30 --retry-delay 1 --retry-connrefused \
		--user editor:correct-horse-battery --data 人形机器人 "127.0.0.1:$port/words"
	end_process server.pid
	reindex --changed
	reindex
	search --in media 屏幕上的字 | gives .id video

	graphwalk rollback
	graph.sh
	docflow undo "$(docflow status | jq -r .id)"
	store get -c notes 1 | gives .text 自己的集合
	faq rollback --app shop
	faq ask --app shop 怎么退货 | gives '.matches[0].answer' 七天内可退
	GAOKU_MEDIA_PROVIDER=command GAOKU_MEDIA_COMMAND='echo {}' mediascan run | gives '.articles[]' queued
	crawl-load "$ROOT/share/sample/crawl" --date 2024-03-02 --tenant lanquan
	store check
}

@test "the store of each release answers as it did, and work on it goes on" {
	back_end=${GAOKU_TEST_CLUSTER:+cluster}
	for release in "${releases[@]}"; do
		unpack "$release" "${back_end:=sqlite}"
		[[ $back_end == sqlite ]] || zcat "$release/cluster-indexes.json.gz" | python3 "$STORES/indexes.py" load
		answers_as "$release" "$back_end"
		work_goes_on
	done
}

@test "the dump of each release restores to the same answers" {
	for release in "${releases[@]}"; do
		unpack "$release" sqlite
		find "$GAOKU_HOME" -mindepth 1 -maxdepth 1 ! -name tenants -exec rm -r {} +
		store restore "$release/sqlite-dump.ndjson.gz"
		answers_as "$release" sqlite
	done
}

@test "a field that was lost is noticed" {
	needs_sqlite
	unpack "${releases[0]}" sqlite
	sqlite3 "$GAOKU_HOME/gaoku.db" "UPDATE \"notes.body\" SET json = json_remove(json, '\$.text')"
	fails 1 '.text was ※自己的集合, and is (absent)' answers_as "${releases[0]}" sqlite
}
