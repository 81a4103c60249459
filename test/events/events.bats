#!/usr/bin/env bats
# events: adding, finding, counting, editing and suggesting events, and a person's filing.
# shellcheck disable=SC2154 # bats's run sets output and stderr
# bats file_tags=sqlite,cluster

load ../support/helpers

EVENT='{"eventName":"岚江大桥通车","eventTime":"2024-03-01 09:00"}'

# add NAME TIME: prints the id.
add() {
	events add --name "$1" --time "$2" | jq -r .id
}

two_articles() {
	jq -nc '("a", "b") | {id: ., title: "岚江大桥通车", publishTime: "2024-03-01"}' | store put
}

A=20240301001 B=20240301002 C=20240301003

three_events() {
	printf '%s\n' name,time 岚江大桥通车,2024-03-01 青溪春茶开采,2024-03-01 夜航开通,2024-03-01 |
		events add >/dev/null
}

# filed ID EVENT [FIELDS]: an article as archive would print it.
filed() {
	jq -nc --arg id "$1" --arg event "$2" "{\$id, title: \"岚江大桥通车\", publishTime: \"2024-03-01\",
		archiveStatus: \"AI\", relationEvent: {eventId: \$event}} + {${3:-}}"
}

# links EXPECTED: the articles' events as they are stored, not as they are read.
links() {
	store dump -c articles | jq -sc 'sort_by(.id)[]' | gives .relationEvent.eventId "$1"
}

# mark EVENT FIELDS: what a merge or a deletion has written when it is killed after its first step.
mark() {
	jq -nc --arg id "$1" "{\$id, status: \"DELETE\", statusHeld: true, $2}" | store put -c events
}

@test "behaves as every program does" {
	behaves_as_program events
	for verb in add list search show stats rename merge delete link unlink; do
		behaves_as_program events "$verb"
	done
	behaves_as_reader "$EVENT" events add
	behaves_as_writer events list
	behaves_as_writer events stats
	behaves_as_writer events show 20240301001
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

@test "people who add different events at once never get one id" {
	for writer in 1 2 3 4; do
		seq 10 | jq -c "{name: \"第$writer人的事件\\(.)\", time: \"2024-03-01\"}" >"in$writer"
	done
	printf '%s\n' 1 2 3 4 | xargs -P4 -I{} sh -c 'events add in{} >out{}'
	same "$(jq -r .id out? | sort | paste -sd ' ')" "$(seq -s ' ' 20240301001 20240301040)"
	same "$(jq -r '.id + .eventName' out? | sort)" "$(events list | jq -r '.id + .eventName' | sort)"
}

@test "a new name shows on the articles, and loading the old one again adds nothing" {
	three_events
	filed a $A | store put
	events rename $A ' 岚江大桥  正式通车' | gives '[.eventName, .articleCount]' '["岚江大桥 正式通车",1]'
	store get a | gives .relationEvent.eventName '岚江大桥 正式通车'
	events add <<<"$EVENT" | gives .id $A
	jq -c ".id = $A" <<<"$EVENT" | events add | gives .eventName '岚江大桥 正式通车'
	same "$(add 岚江大桥通车 2024-03-01)" 20240301004
}

@test "rename refuses a name that is blank, unquoted or another event's" {
	three_events
	fails 64 empty events rename $A ' '
	fails 64 quote events rename $A 大桥 通车
	fails 65 "\"$C\" of that day" events rename $A 夜航開通
	fails 66 nowhere events rename nowhere 大桥
	events list 岚江 | gives ._version 1
}

@test "a merge moves articles of any status, and the old id leads to the new" {
	three_events
	{ filed a $A && filed b $B && filed c $C 'status: "DISABLE"' && filed d $A; } | store put
	events link $A d
	events merge $A $C $B | gives '.id, .articleCount' "$B 3"
	links "$B $B $B $B"
	store get a d | gives .archiveStatus 'AI PERSON'
	events list --status all | gives '[.mergedInto, .articleCount]' "[\"$B\",0] [null,3] [\"$B\",0]"
	events show $A | gives '.id, .mergedFrom[]' "$B $A $C"
	filed e none | store put
	events link $A e
	search --event $B | gives .id 'a b d e'
}

@test "merges form chains but no rings, and a bad id changes nothing" {
	three_events
	filed a $A | store put
	fails 66 nowhere events merge $A nowhere $B
	fails 65 itself events merge $A $A
	fails 64 'to keep' events merge $A
	events list | gives .id "$A $B $C"
	events merge $A $B
	fails 65 "\"$A\" was merged into \"$B\"" events merge $B $A
	fails 65 "\"$A\" was merged into \"$B\"" events merge $A $C
	fails 65 merged events rename $A 大桥
	fails 65 merged events delete $A
	events merge --into $C $B
	events merge $A $B | gives '.id, .articleCount' "$C 1"
	links $C
}

@test "a merge or deletion that was killed reads as done, and running it again finishes it" {
	three_events
	{ filed a $A && filed c $C; } | store put
	mark $A "mergedInto: \"$B\""
	mark $C 'dissolved: true'
	links "$A $C"
	store get a c | gives '.archiveStatus, .relationEvent.eventName' 'AI 青溪春茶开采 NONE null'
	events list | gives '.id, .articleCount' "$B 1"
	events stats | gives '.events, .articles' '1 1'
	events search 大桥 | gives .id $B
	events merge $A $B
	events delete $C
	links "$B null"
}

@test "opposite merges that raced leave one event" {
	three_events
	{ filed a $A && filed b $B; } | store put
	mark $A "mergedInto: \"$B\""
	mark $B "mergedInto: \"$A\""
	store get a b | gives .relationEvent.eventId "$A $A"
	events merge $B $A | gives '.id, .status, .articleCount' "$A ENABLE 2"
	links "$A $A"
}

@test "what archive chose before a merge or a deletion is stored as after it" {
	three_events
	printf '%s\n' id,title,date a,岚江大桥通车,2024-03-01 c,夜航开通,2024-03-01 | ingest | store put
	search --unfiled | archive >chosen
	gives .relationEvent.eventId "$A $C" <chosen
	events merge $A $B
	events delete $C
	store put chosen
	links "$B null"
}

@test "an unlink holds after a merge, whichever of the two events it was from" {
	three_events
	{ filed a $A && filed b $B && filed c $A && filed d $B; } | store put
	events unlink a b c d
	{ filed b $A && filed c $B; } | store put
	events link $A d
	links "null $A $B $A"
	events merge $A $B
	links "null null null $B"
	events rename $B 岚江大桥通车
	search --unfiled | archive | store put
	{ filed a $B && filed b $A; } | store put
	links "null null null $B"
	events link $B a
	store get a d | gives '.archiveStatus, .refusedEvents' 'PERSON null PERSON null'
}

@test "a deleted event's articles are unfiled, and its id is not given again" {
	three_events
	{ filed a $C && filed b $B; } | store put
	events link $C b
	fails 66 nowhere events delete nowhere $C
	search --unfiled | gives '.id, .archiveStatus, .refusedEvents' 'a NONE null b NONE null'
	fails 65 deleted events link $C a
	fails 65 deleted events merge $A $C
	fails 65 deleted events merge $C $A
	three_events
	events list | gives .id "$A $B"
	same "$(add 夜航开通 2024-03-01)" 20240301004
	same "$(add 夜航开通 2024-03-01)" 20240301004
	events list | events delete
	same "$(add 早市开张 2024-03-01)" 20240301005
}

@test "show tells of the enabled articles, oldest first" {
	three_events
	{
		filed a $A 'publishTime: "2024-03-02", materialAdditionalType: "SUPPLEMENT"'
		filed b $A 'title: "大桥\u001b[2J"'
		filed c $A 'status: "DISABLE"'
	} | store put
	events show $A $B | gives '.articleCount, .normal, .supplement, .articles[].id' '2 1 1 b a 0 0 0'
	fails 66 nowhere events show nowhere $A
	has "$output" $A
	run -0 on_terminal "events show $A"
	has "$output" '2024-03-02  AI      a  岚江大桥通车  (supplement)'
	lacks "$output" $'\e[2J'
}

@test "add counts the new events on a terminal, and a dry run stores none" {
	add 夜航开通 2024-03-01
	printf '%s\n' name,time 大桥通车,2024-03-01 大桥通车,2024-03-01 夜航开通,2024-03-01 >list.csv
	events add --dry-run list.csv | gives .events 1
	has "$(on_terminal 'events add --dry-run list.csv')" 'would change 1 event'
	events list | gives .eventName 夜航开通
	has "$(on_terminal 'events add list.csv')" 'added 1 event'
	has "$(on_terminal 'events add list.csv')" 'added 0 events'
}

@test "search finds an event by its name or by the text of an enabled article" {
	three_events
	{
		filed a $B 'title: "茶农上山", content: "鲜叶经岚江运出。"'
		filed b $B 'title: "茶价", content: "NEAR(\"*"'
		filed c $C 'content: "岚江夜航", status: "DISABLE"'
	} | store put
	events search 嵐江 | gives '.id, .articleCount, .matchCount' "$A 0 0 $B 2 1"
	events search 岚江 茶农 | gives .id $B
	events search 'NEAR("*' | gives .id $B
	events search 茶农 | gives .id $B
	events search --limit 1 茶价 | gives .id $B
	events search --since 2024-03-02 岚江 | gives .id ''
	fails 64 empty events search ''
}

@test "stats counts by the event's period and by material type" {
	three_events
	add 五月的事 2024-05-31T20:00:00+08:00
	events delete $C
	{
		filed a $A 'materialType: "WIRE_COPY", publishTime: "2024-02-29"'
		filed b $A 'materialType: "WIRE_COPY", materialAdditionalType: "SUPPLEMENT"'
		filed c $B 'materialType: "CMS"'
		filed d $B 'materialType: "CMS", status: "DISABLE"'
		filed e 20240531001 'materialType: "CMS"'
		filed f 20240531001
		filed g $C
	} | store put
	events stats | gives '[.period, .events, .articles, .normal, .supplement]' \
		'["2024-03",2,3,2,1] ["2024-04",0,0,0,0] ["2024-05",1,2,2,0]'
	events stats --by type | gives '[.materialType, .events, .articles, .normal, .supplement]' \
		'["CMS",2,2,2,0] ["WIRE_COPY",1,2,1,1] [null,1,1,1,0]'
	events stats --by month,type | gives '[.[]][:4]' \
		'["2024-03","CMS",1,1] ["2024-03","WIRE_COPY",1,2] ["2024-05","CMS",1,1] ["2024-05",null,1,1]'
	events stats --by year | gives '[.[]]' '["2024",3,5,4,1]'
	GAOKU_TZ=Pacific/Auckland events stats --by day --since 2024-05-31 | gives '.period, .events' \
		'2024-05-31 0 2024-06-01 1'
	fails 64 'day, week' events stats --by decade
	fails 64 'one period' events stats --by day,year
}
