#!/usr/bin/env bats
# events suggest: events for articles that have none.
# shellcheck disable=SC2154 # bats's run sets output and stderr
# bats file_tags=sqlite,cluster

load ../support/helpers

# articles ID,DAY,TITLE[,CONTENT]...: of March 2024.
articles() {
	printf '%s\n' "$@" | jq -Rc 'split(",") |
		{id: .[0], publishTime: "2024-03-\(.[1])T08:00:00+08:00", title: .[2], content: (.[3] // "")}'
}

news() {
	articles a,01,岚江跨江大桥建成通车 'b,02,岚江跨江大桥建成通车 两岸居民欢庆' c,02,岚江跨江大桥建成通车 \
		d,02,青溪县春茶全面开采 e,02,青溪县春茶全面开采了 f,02,图书馆延长开放时间
}

@test "behaves as every program does" {
	behaves_as_program events suggest
	behaves_as_reader "$(articles a,01,岚江大桥通车)" events suggest
	news >news.ndjson
	behaves_as_writer events suggest news.ndjson
	fails 65 'neither "title" nor "content"' events suggest <<<'{"标题":"岚江大桥通车"}'
}

@test "groups reports, largest group first, in whatever order they come, and stores nothing" {
	news | events suggest >proposed
	gives '.eventName, .eventTime[:10], (.articleIds | sort)' \
		'岚江跨江大桥建成通车 2024-03-01 ["a","b","c"] 青溪县春茶全面开采 2024-03-02 ["d","e"]' <proposed
	{ news | tac && news; } | events suggest | cmp - proposed
	same "$(store count -c events)" 0
}

@test "options set the size and the number of the groups" {
	news | events suggest --min-articles 1 | gives .articleCount '3 2 1'
	news | events suggest --min-articles 3 | gives .articleCount 3
	news | events suggest --limit 1 | gives .articleCount 3
}

@test "the suggestions pipe into add, and archive files their articles under them" {
	news | store put
	search --unfiled | events suggest | events add | gives '.id, .articleIds' \
		'20240301001 null 20240302001 null'
	search --unfiled | archive | store put
	events show 20240301001 20240302001 | gives '[.articles[].id]' '["a","b","c"] ["d","e"]'
	search --unfiled | gives .id f
}

@test "the suggestions can go through a spreadsheet" {
	news | events suggest --format csv --bom | events add |
		gives '.eventName, .articleCount, .articleIds' \
			'岚江跨江大桥建成通车 null null 青溪县春茶全面开采 null null'
}

@test "an event that is stored is not suggested again, though renamed or deleted" {
	news | events suggest | events add
	events rename 20240301001 两岸一桥相连
	events delete 20240302001
	news | events suggest | gives .eventName ''
}

@test "reports that are days apart, or of different things, are not one event" {
	articles a,01,岚江跨江大桥建成通车 b,09,岚江跨江大桥建成通车 c,20,第三届机器人大会开幕 d,20,第四届机器人大会开幕 |
		events suggest | gives .eventName ''
}

@test "a name has no column's label and no today" {
	articles a,01,【一线见闻】岚江跨江大桥建成通车 b,01,云岚快评：岚江跨江大桥建成通车 \
		c,05,第三届机器人大会今天开幕 d,05,云岚鲜报丨第三届机器人大会今天开幕 |
		events suggest | gives .eventName '第三届机器人大会开幕 岚江跨江大桥建成通车'
}

@test "digests, columns and credits name no event" {
	articles a,01,国内联播快讯 b,01,国内联播快讯 'c,01,一版责编：甲 二版责编：乙' 'd,01,一版责编：甲 二版责编：乙' \
		e,01,春天里的中国 f,02,春天里的中国 g,03,春天里的中国 h,04,春天里的中国 \
		i,09,图片报道,青溪县的春茶今天全面开采茶农一早上山抢收鲜叶县里用无人机把茶叶运下山半小时就能送到茶厂加工 \
		j,09,图片报道,原创话剧渡口昨晚在云岚大剧院首演讲述一家三代摆渡人的故事导演为此在江边住了半年下月将到杭州巡演 |
		events suggest --min-articles 1 | gives .eventName ''
}

@test "articles that are filed, taken down or undated are passed over" {
	for change in '.relationEvent = {eventId: "x"}' '.status = "DISABLE"' 'del(.publishTime)'; do
		news | jq -c "if .id == \"e\" then $change else . end" | events suggest | gives .articleCount 3
	done
}

@test "a long headline is cut to what happened, if that gets the same articles" {
	local title='林致远在青溪县茶园考察时强调 坚持因地制宜发展特色产业 让茶农的日子越过越红火'

	articles "a,01,$title" "b,02,$title" | events suggest |
		gives '.eventName, .articleCount' '林致远在青溪县茶园考察 2'
}

loose_reports() {
	articles 'a,01,岚山纺织董事长陈立辞职' 'b,01,岚山纺织：董事长陈立因个人原因辞职' \
		'c,01,岚山纺织换帅 陈立谢幕之后谁来接班'
}

@test "a group holds a report that is too freely worded for its name, and archive files it there" {
	loose_reports | events suggest | tee proposed | gives '.articleIds | sort' '["a","b","c"]'
	jq -c 'del(.titleHashes)' proposed >named
	loose_reports | archive --events named | gives .archiveStatus 'AI AI null'
	events add <proposed >/dev/null
	loose_reports | archive | gives '.archiveReason.rule == "group"' 'false false true'
	events delete 20240301001
	loose_reports | events suggest --min-articles 1 | gives .eventName ''
}

@test "titles that are only related are one event only if their openings agree" {
	loose_reports | jq -c '.content = if .id == "c" then "本周专栏回顾民营企业家的接班难题，访问了十位学者。"
		else "岚山纺织昨晚公告，董事长陈立因个人原因提出辞职。" end' |
		events suggest | gives '.articleIds | sort' '["a","b"]'
}

@test "a group spans three days at most, and its event is within a day of every report" {
	articles a,01,岚江跨江大桥建成通车 b,02,岚江跨江大桥正式建成通车 c,03,岚江跨江大桥今天建成并通车 \
		'd,04,岚江跨江大桥建成通车 居民欢庆' | events suggest --min-articles 1 |
		gives '.eventTime[:10], .articleIds' '2024-03-02 ["a","b","c"] 2024-03-04 ["d"]'
}

@test "hundreds of reports of one event stay together among others" {
	jq -nc 'range(400) | {id: "\(.)", publishTime: "2024-03-01", title: ([20000 + 13 * ., 25000 + 7 * .] | implode |
		if explode[0] % 2 == 0 then "岚江跨江大桥建成通车 \(.)\(explode | reverse | implode)" else "\(.)\(.)" end)}' |
		events suggest | gives .articleCount 200
}
