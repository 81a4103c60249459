#!/usr/bin/env bats
# Periods, and times as people type them, in the programs that take them.
# shellcheck disable=SC2030,SC2031 # each test exports its own GAOKU_NOW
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

# spans TEXT FIRST LAST: the text names these days and those between.
spans() {
	same "$1 $(search --since "$1" --until "$1" --by day | jq -rs '"\(.[0].day) \(.[-1].day)"')" "$*"
}

# reaches TEXT HOUR: the text is a span that goes back to this hour.
reaches() {
	same "$1 $(search --since "$1" --by hour -n 1 | jq -r .hour)" "$*"
}

@test "a named period is included whole" {
	export GAOKU_NOW='2026-03-31 10:00'
	spans 今天 2026-03-31 2026-03-31
	spans Yesterday 2026-03-30 2026-03-30
	spans 前天 2026-03-29 2026-03-29
	spans 本周 2026-03-30 2026-04-05
	spans 上週 2026-03-23 2026-03-29
	spans 'last week' 2026-03-23 2026-03-29
	spans 上周五 2026-03-27 2026-03-27
	spans 上个月 2026-02-01 2026-02-28
	spans 上季度 2025-10-01 2025-12-31
	spans 去年 2025-01-01 2025-12-31
	spans 去年十一月 2025-11-01 2025-11-30
	spans ２０２４年２月 2024-02-01 2024-02-29
	spans 二〇二六年三月二十五日 2026-03-25 2026-03-25
	spans 2026Q2 2026-04-01 2026-06-30
	spans 2026年第一季度 2026-01-01 2026-03-31
	spans 2025年下半年 2025-07-01 2025-12-31
	GAOKU_NOW=2026-03-31 spans 本月 2026-03-01 2026-03-31
	GAOKU_NOW=2026-03-31T02:00Z GAOKU_TZ=America/New_York spans today 2026-03-30 2026-03-30
	published 2026-03-30T08:00 2026-03-31T19:00 2026-04-01T00:00
	search --since 昨天 | gives .id '2026-03-31T19:00 2026-03-30T08:00'
	search --until '昨天上午八点' | gives .id 2026-03-30T08:00
	search --since 2026-03-31T19 --until 2026-03-31T19 | gives .id 2026-03-31T19:00
}

@test "a span counts back by the calendar" {
	export GAOKU_NOW='2026-03-31 10:00'
	reaches 3天 2026-03-28T10
	reaches 近３天 2026-03-28T10
	reaches '3 days ago' 2026-03-28T10
	reaches 两周 2026-03-17T10
	reaches 1mo 2026-02-28T10
	reaches 3个月 2025-12-31T10
	reaches 半年 2025-09-30T10
	reaches 3m 2026-03-31T09
	GAOKU_NOW='2024-02-29 10:00' reaches 1y 2023-02-28T10
	GAOKU_TZ=Europe/Berlin reaches 1mo 2026-02-28T10
}

@test "an ambiguous or impossible time is refused with its cause" {
	fails 64 'a month or a number of months' search --since 三月
	fails 64 'minutes or months' search --since 3M
	fails 64 'a year or a number of years' search --since 26年
	fails 64 'has no year' search --since 3月5日
	fails 64 'names no week' search --since 周一
	fails 64 'four quarters' search --until 2026Q5
	fails 64 'twelve months' search --until 2026年13月
	GAOKU_NOW=2026-03-31 fails 64 'not in the calendar' search --since 上月30日
	fails 64 'not a date, a period or a span' search --since 两三天
	fails 64 '天" is not a date' search --since "$(printf '天%.0s' {1..100})"
	fails 64 'thousand years' search --since 2026y
	fails 64 'no fixed length' jobctl run a --every 1mo -- true
}

@test "options and settings take relative words, and records do not" {
	export GAOKU_NOW=2026-03-31
	events add --name 甲事 --time '昨天 09:30' | gives .eventTime 2026-03-30T09:30:00+08:00
	fails 64 'longer than a day' events add --name 乙事 --time 上周
	mkdir crawl
	fails 66 crawl/2026-03-30 crawl-load crawl --date yesterday
	fails 64 'not a day' crawl-load crawl --date 2026-03-30T00
	same "$(GAOKU_NOW=2026Q1 gaoku-config crawl-date)" 2026-03-31
	jobctl run a --every 两小时 --timeout 半小时 -- true
	jobctl run b --at ７：００ -- true
	printf '%s\n' '[input]' 'collection = articles' 'since = 昨天' '[op new]' 'function = filter' \
		'field = publishTime' 'until = 2026Q1' >new.flow
	published 2026-03-29 2026-03-30
	docflow run new.flow | gives .id 2026-03-30
	sed -i s/2026Q1/今天/ new.flow
	fails 78 'relative time' docflow run new.flow
	fails 65 publishTime store put <<<'{"id":"a","title":"芯片","publishTime":"昨天"}'
	fails 65 publishTime ingest <<<'{"id":"a","title":"芯片","publishTime":"today"}'
	fails 65 eventTime events add <<<'{"eventName":"丙事","eventTime":"昨天"}'
}
