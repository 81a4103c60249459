#!/usr/bin/env bats
# reindex.sh --full over a SQLite file in which pages of a text index are damaged.

load ../support/helpers
load ../support/damage

setup() {
	scratch_home
	DB=$GAOKU_HOME/gaoku.db
	bridges 2000 | store put
	events add --name 大桥通车 --time 2024-03-01 >/dev/null
}

# The store is sound, and has one version of each index and no page that belongs to nothing.
is_mended() {
	store check
	reindex --list | gives .state 'live live'
	same "$(sqlite3 "$DB" "SELECT count(*) FROM sqlite_schema
		WHERE name GLOB '*.text.*_data' OR name GLOB 'vacuum*'")" 2
	same "$(search --count 大桥)" 2000
}

@test "a zeroed page in any table of the text index is mended, and the records stay" {
	local version=0

	store dump -c articles >before
	for part in data:leaf data:internal terms:leaf segments:leaf; do
		zero_page "$DB" "articles.text.$((++version))_${part%:*}" "${part#*:}"
		run -65 store check
		"$ROOT/pipelines/reindex.sh" --full
		is_mended
	done
	store dump -c articles | cmp - before
}

@test "a page of the index that holds another table's rows is mended" {
	local from to

	from=$(page_of "$DB" articles.body) to=$(page_of "$DB" articles.text.1_segments)
	dd if="$DB" of="$DB" bs=8192 skip=$((from - 1)) seek=$((to - 1)) count=1 conv=notrunc status=none
	"$ROOT/pipelines/reindex.sh" --full
	is_mended
}

@test "several damaged indexes are mended in one run" {
	zero_page "$DB" articles.text.1_data
	zero_page "$DB" events.text.1_data
	"$ROOT/pipelines/reindex.sh" --full
	is_mended
}

@test "the indexes that earlier runs left behind a damaged one are dropped" {
	zero_page "$DB" articles.text.1_data
	reindex
	reindex
	"$ROOT/pipelines/reindex.sh" --full
	is_mended
}

@test "pages that a killed prune had not yet reclaimed are reclaimed by the next run" {
	zero_page "$DB" articles.text.1_data
	reindex
	run -137 killed_at pwrite64 60 reindex --prune
	fails 65 'never used' store check
	"$ROOT/pipelines/reindex.sh" --full
	is_mended
}

@test "a rebuild that fails leaves no old version behind" {
	zero_page "$DB" articles.body
	for _ in 1 2; do
		fails 74 'the rebuild failed' "$ROOT/pipelines/reindex.sh" --full
		reindex --list | gives .state 'live live'
	done
}

@test "a flipped bit in an index is reported and mended, also in a user's own collection" {
	local table

	bridges 50 | store put -c notes
	for part in data:chunk terms:block segments:live; do
		for collection in articles notes; do
			table=$(reindex --list | jq -r --arg name $collection 'select(.collection == $name).index')
			table=${table}_${part%:*}
			flip_bit "$DB" "$table" "${part#*:}" true 100
			fails 65 "$collection" store check
		done
		"$ROOT/pipelines/reindex.sh" --full
		store check
		same "$(search --count 大桥) $(search -c notes --count 大桥)" '2000 50'
	done
	reindex --list | gives .collection 'articles events notes'
}

@test "a damaged time is an error, and not a count for every month of a thousand years" {
	flip_bit "$DB" articles.text.1_data chunk 'id = (SELECT max(id) FROM "articles.text.1_data")' -18
	fails 74 'the index of "articles" is damaged' search --by month
}
