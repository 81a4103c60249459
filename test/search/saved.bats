#!/usr/bin/env bats
# bats file_tags=sqlite,cluster
# Saved searches, and what counts as new for them.
# shellcheck disable=SC2154 # bats's run sets output and stderr

load ../support/helpers

# arrive ID [DATE [TITLE]]
arrive() {
	store put <<<"{\"id\":\"$1\",\"title\":\"${3:-芯片量产}\",\"publishTime\":\"${2:-2024-03-01}\"}"
}

# new_are IDS [ARGUMENT...]
new_are() {
	search --saved 芯 --new "${@:2}" | gives .id "$1"
}

setup() {
	scratch_home
	arrive old
	search --save 芯 芯片 | gives .id old
}

@test "a search is saved as given, extended, listed, replaced and forgotten" {
	arrive later 2024-03-09 芯片出口
	GAOKU_NOW=2024-03-02 search --save recent --sin 3d -q '芯片 OR 汽车' -- -芯片 | gives .id old
	GAOKU_NOW=2024-03-10 search --saved recent | gives .id later
	search --saved 芯 --not 出口 | gives .id old
	search --saved 芯 出口 --save 出口 -n 5 | gives .id later
	search --saved 出口 -n 0 | gives .id ''
	search --list-saved | gives .command \
		"search --since=3d '--query=芯片 OR 汽车' -- -芯片 search --limit=5 芯片 出口 search 芯片"
	search --save 芯 量产 | gives .id old
	search --saved 芯 | gives .id old
	search --forget 芯
	fails 66 --list-saved search --saved 芯
	fails 66 '"芯"' search --forget 芯
}

@test "bad uses are refused, and save nothing" {
	fails 64 '--new needs --saved' search --new
	fails 64 --from search --saved 芯 --new --from /dev/null
	fails 64 'no query' search --forget 芯 芯片
	fails 64 '100 characters' search --save "$(printf 名%.0s {0..100})"
	fails 64 bytes search --save long "$(printf %070000d 1)"
	fails 64 twice search --save bad --by day,day
	search --list-saved | gives .name 芯
}

@test "--new gives each arrival once, whatever its date, and no article that only changed" {
	new_are ''
	arrive late 2001-01-01
	arrive other 2024-03-01 春耕
	store put <<<'{"id":"undated","title":"芯片"}'
	store put <<<'{"id":"moved","title":"芯片","publishTime":"2000-01-01","createTime":"2000-01-01"}'
	store put <<<'{"id":"late","note":"changed before the look"}'
	events link "$(events add --name 芯片量产 --time 2024-03-01 | jq -r .id)" old
	search --saved 芯 | gives .id 'old late moved undated'
	new_are 'late moved undated'
	new_are ''
	search | segment | store put
	arrive other 2024-03-01 芯片
	new_are ''
	has "$(on_terminal 'search --saved 芯 --new')" 'nothing new since'
}

@test "a count, a limit, a filter or a failed output loses no arrival" {
	for day in 2 3 4 5; do
		arrive "$day" "2024-03-0$day"
	done
	same "$(search --saved 芯 --new --count)" 4
	search --saved 芯 --new --by year | gives .count 4
	fails 74 'standard output' bash -c 'search --saved 芯 --new >/dev/full'
	new_are 5 -n 1
	new_are 2 --until 2024-03-02
	arrive 6 2024-03-06
	new_are '6 4' -n 2
	new_are 3
	new_are ''
}

@test "an article that was stamped before a look but stored after it is new" {
	arrive first
	new_are first
	# A slow writer leaves what this restore does: a first version with an earlier time.
	elsewhere slow store put <<<'{"id":"slow","title":"芯片"}'
	arrive second
	new_are second
	elsewhere slow store dump | store restore
	new_are slow
	new_are ''
}

@test "searches and their marks survive a dump and a rebuild" {
	arrive seen
	new_are seen
	new_are ''
	arrive unseen
	store dump | elsewhere copy store restore
	elsewhere copy search --saved 芯 --new | gives .id unseen
	reindex >/dev/null
	new_are unseen
}

@test "each account has its own searches and marks, which go with it" {
	mkdir -p "$GAOKU_HOME"
	[[ -z ${TEST_PREFIX:-} ]] || printf 'store = %s\nstore-prefix = %s\n' \
		"$GAOKU_TEST_CLUSTER" "$TEST_PREFIX" >"$GAOKU_HOME/gaoku.conf"
	accounts add uma --no-password
	SSH_ORIGINAL_COMMAND='search --saved 芯' fails 66 '"芯"' accounts gate uma
	SSH_ORIGINAL_COMMAND='search --save 芯 --source 日报' accounts gate uma
	store put <<<'{"id":"a","title":"芯片","source":"日报"}'
	store put <<<'{"id":"off","title":"芯片","source":"日报","status":"DISABLE"}'
	new_are a
	SSH_ORIGINAL_COMMAND='search --saved 芯 --new' accounts gate uma | gives .id a
	GAOKU_ACCOUNT=uma search --list-saved | gives .command 'search --source=日报'
	fails 66 uma/芯 search --saved uma/芯
	accounts remove uma
	store dump -c saved-searches | gives .id /芯
}
