#!/usr/bin/env bats
# Periods, and times as people type them, in the programs that take them.
# bats file_tags=sqlite,cluster

load ../support/helpers

# published TIME...: articles whose ids are their times.
published() {
	printf '%s\n' "$@" | jq -Rc '{id: ., title: "芯片", publishTime: .}' | store put
}

@test "hours and quarters are counted, ranked and charted" {
	published 2025-12-31T23:30 2026-01-01T01:00 2026-01-01T01:59 2026-07-01T00:00
	search --by quarter | gives '.quarter, .count' '2025Q4 1 2026Q1 2 2026Q2 0 2026Q3 1'
	search --by hour --until 2026-01-01T01:59 |
		gives '.hour, .count' '2025-12-31T23 1 2026-01-01T00 0 2026-01-01T01 2'
	search | hotwords --by quarter | gives '.quarter, .freq' '2025Q4 1 2026Q1 2 2026Q3 1'
	same "$(search --by quarter | report | grep -o 'left:[0-9]*\.' | xargs)" \
		'left:0. left:25. left:50. left:75.'
	same "$(search --by hour --until 2026-01-01T01:59 | report | grep -o 'left:[0-9]*\.' | xargs)" \
		'left:0. left:33. left:66.'
	events add --name 甲事 --time '2026-04-01 09:30'
	events stats --by quarter | gives .period 2026Q2
	events stats --by hour | gives .period 2026-04-01T09
	fails 64 'more than 500000 hours from 1900-01-01' events stats --by hour --since 1900
}

@test "hours follow the local clock through its changes" {
	published 2026-03-08T06:30Z 2026-03-08T07:30Z 2026-11-01T05:30Z 2026-11-01T06:30Z \
		2026-11-01T07:30Z 2014-10-25T21:30Z 2014-10-25T22:30Z
	GAOKU_TZ=America/New_York search --by hour --since 2026-03-08T01:00 --until 2026-03-08T03:59 |
		gives '.hour, .count' '2026-03-08T01 1 2026-03-08T03 1'
	GAOKU_TZ=America/New_York search --by hour --since 2026-11-01 |
		gives '.hour, .count' '2026-11-01T00 0 2026-11-01T01 2 2026-11-01T02 1'
	GAOKU_TZ=Asia/Kolkata search --by hour --since 2026-11-01T12:00 |
		gives '.hour, .count' '2026-11-01T12 1 2026-11-01T13 1'
	search --until 2014 | GAOKU_TZ=Europe/Moscow hotwords --by hour |
		gives '.hour, .freq' '2014-10-26T01 2'
}
