#!/usr/bin/env bats
# events: adding, numbering and listing events, and a person's filing.
# shellcheck disable=SC2154 # bats's run sets output and stderr
# bats file_tags=sqlite,cluster

load helpers

EVENT='{"eventName":"岚江大桥通车","eventTime":"2024-03-01 09:00"}'

# add NAME TIME: prints the id.
add() {
	events add --name "$1" --time "$2" | jq -r .id
}

two_articles() {
	jq -nc '("a", "b") | {id: ., title: "岚江大桥通车", publishTime: "2024-03-01"}' | store put
}

@test "behaves as every program does" {
	behaves_as_program events
	for verb in add list link unlink; do
		behaves_as_program events "$verb"
	done
	behaves_as_reader "$EVENT" events add
	behaves_as_writer events list
}

@test "an id is the day and a sequence number" {
	events add --name ' 岚江大桥通车 ' --time '2024-03-01 09:00' |
		gives '.id, .eventName, .eventTime, .status' \
			'20240301001 岚江大桥通车 2024-03-01T09:00:00+08:00 ENABLE'
	same "$(add 春耕开始 2024-03-01)" 20240301002
	same "$(add 春耕开始 2024-03-02)" 20240302001
}

@test "the day is counted in GAOKU_TZ, not in the host's zone" {
	same "$(TZ=America/Lima add 夜航开通 2024-03-01T20:00:00Z)" 20240302001
	same "$(GAOKU_TZ=UTC add 早市开张 2024-03-01T20:00:00Z)" 20240301001
}

@test "the same folded name on the same day is the same event" {
	add '6G網絡發布' '2024-03-01 09:00'
	events add --name '６ｇ网络发布' --time '2024-03-01 18:00' |
		gives '.id, .eventName, ._version' '20240301001 6G網絡發布 1'
	printf '%s\n' "$EVENT" "$EVENT" | events add | gives .id '20240301002 20240301002'
	same "$(store count -c events)" 2
}

@test "adding again does not bring back a deleted event" {
	store delete -c events "$(add 春耕开始 2024-03-01)"
	events add --name 春耕开始 --time 2024-03-01 | gives '.id, .status' '20240301001 DELETE'
	events list | gives .id ''
	events list --status all | gives .id 20240301001
}

@test "the sequence goes on past 999" {
	events add <<<'{"id":20240301999,"name":"第一件","time":"2024-03-01"}' | gives '.id | type' string
	same "$(add 第二件 2024-03-01)" 202403011000
	same "$(add 第三件 2024-03-01)" 202403011001
}

@test "a given id is kept, even if a row above it has none" {
	printf '%s\n' id,name,date ,甲事,2024-03-01 20240301001,乙事,2024-03-01 mine,丙事,2024-03-01 |
		events add | gives .id '20240301002 20240301001 mine'
	same "$(add 丙事 2024-03-01)" mine
}

@test "an id that belongs to another event is refused, and never given again" {
	events add <<<'{"id":"20240302001","name":"甲事","time":"2024-03-01"}'
	fails 65 ':1: the id "20240302001" belongs to another event: "甲事"' \
		events add <<<'{"id":"20240302001","name":"乙事","time":"2024-03-02"}'
	same "$(add 乙事 2024-03-02)" 20240302002
}

@test "writers that race get an id for each event, and only one" {
	for writer in 1 2 3 4 5 6; do
		seq 30 | shuf | jq -c '{name: "事件\(.)", time: "2024-03-01"}' >"in$writer"
	done
	printf '%s\n' 1 2 3 4 5 6 | xargs -P6 -I{} sh -c 'events add in{} >out{}'
	same "$(events list | jq -r .id | sort | paste -sd ' ')" "$(seq -s ' ' 20240301001 20240301030)"
	same "$(jq -r '.id + .eventName' out? | sort -u | wc -l)" 30
}

@test "reads a spreadsheet with Chinese headers, and keeps its other columns" {
	printf '\xef\xbb\xbf三月大事记\r\n事件名称;发生时间;地点\r\n岚江大桥通车;2024年3月1日;岚江\r\n' >in.csv
	events add in.csv | gives '.id, .eventName, .["地点"]' '20240301001 岚江大桥通车 岚江'
}

@test "what spreadsheets do to ids and names is undone" {
	printf '%s\n' id,name,date '20240301007.0,"大桥 ' '通车",2024-03-01' | events add |
		gives '[.id, .eventName]' '["20240301007","大桥 通车"]'
	add '@所有人 春耕开始' 2024-03-02
	events list --format csv 春耕 | elsewhere other events add | gives .eventName '@所有人 春耕开始'
}

@test "other columns and ambiguous dates are settled by options" {
	printf '%s\n' what,date 春耕开始,03/04/2024 >in.csv
	fails 65 'no column for eventName among "what", "date"' events add in.csv
	fails 65 '--date-order' events add --map eventName=what in.csv
	events add --map eventName=what --date-order dmy in.csv | gives .id 20240403001
}

@test "an event needs a name and a time" {
	fails 64 'go together' events add --name 甲事
	fails 64 eventName events add --name ' ' --time 2024-03-01
	fails 64 eventTime events add --name 甲事 --time soon
	fails 64 'not both' events add --name 甲事 --time 2024-03-01 in.csv
	fails 65 eventTime events add <<<'{"name":"甲事"}'
	fails 65 status events add <<<'{"name":"甲事","time":"2024-03-01","status":"on"}'
	[[ ! -e $GAOKU_HOME ]]
}

@test "lists newest first, by window and by name" {
	add 岚江大桥通车 2024-03-01
	add '岚江"春耕"开始' '2024-03-02 23:00'
	add 夜航开通 2024-03-03
	events list | gives .id '20240303001 20240302001 20240301001'
	events list --since 2024-03-02 --until 2024-03-02 | gives .id 20240302001
	events list 嵐江 | gives .id '20240302001 20240301001'
	events list 岚江 '"' | gives .id 20240302001
	has "$(on_terminal 'events list')" articleCount
}

@test "a list loads into another archive with its ids, and without its counts" {
	add 甲事 2024-03-01
	add 乙事 2024-03-01
	events list --format csv 乙 | elsewhere other events add |
		gives '.id, .articleCount' '20240301002 null'
}

@test "link files articles, and the count follows those that are enabled" {
	two_articles
	events link "$(add 岚江大桥通车 2024-03-01)" a
	store get a | gives '.archiveStatus, .relationEvent.eventName' 'PERSON 岚江大桥通车'
	store dump -c articles | gives '.relationEvent // empty' '{"eventId":"20240301001"}'
	events list | gives .articleCount 1
	search --unfiled | events link 20240301001
	events list | gives .articleCount 2
	store disable a
	events list | gives .articleCount 1
}

@test "an unknown event or article is an error, and the other articles are filed" {
	two_articles
	fails 66 'could not find "20240301001" in the events' events link 20240301001 a
	fails 66 'could not find "c" in the articles' events link "$(add 甲事 2024-03-01)" c a
	search --event 20240301001 | gives .id a
	fails 66 'could not find "c"' events unlink c
	store disable -c events 20240301001
	fails 65 DISABLE events link 20240301001 b
}

@test "unlink remembers the event refused, until a person links to it again" {
	two_articles
	events link "$(add 甲事 2024-03-01)" a b
	events unlink a
	store get a | gives '.archiveStatus, .relationEvent, .refusedEvents' 'NONE null ["20240301001"]'
	search --event 20240301001 | events unlink
	events list | gives .articleCount 0
	events link 20240301001 a
	store get a | gives '.archiveStatus, .refusedEvents' 'PERSON null'
}
