#!/usr/bin/env bats
# The scheduled job creates events, and what an editor does to them holds.
# shellcheck disable=SC2016,SC2154 # bats's run sets output and stderr
# bats file_tags=sqlite,cluster

load ../support/helpers

BRIDGE=岚江跨江大桥建成通车 TEA=青溪县春茶全面开采

setup() {
	scratch_home
	export PATH=$ROOT/pipelines:$PATH GAOKU_LONE_EVENTS=yes
}

# put ID,DAY,TITLE[,CONTENT]...: stores articles of March 2024.
put() {
	printf '%s\n' "$@" | jq -Rc 'split(",") |
		{id: .[0], publishTime: "2024-03-\(.[1])T08:00:00+08:00", title: .[2], content: (.[3] // "")}' |
		store put
}

# Makes the events 20240301001, of a and b, and 20240302001, of c.
first_night() {
	put "a,01,$BRIDGE" "b,01,$BRIDGE 两岸居民欢庆" "c,02,$TEA"
	archive.sh
}

filings() {
	search --sort id | gives '.relationEvent.eventId // "-" | sub("^202403"; "")' "$1"
}

# holds NAMES FILINGS checks the events and the filings after an ordinary run and after a full one.
holds() {
	for full in "" --full; do
		archive.sh ${full:+"$full"}
		events list --sort oldest | gives .eventName "$1"
		filings "$2"
	done
}

@test "the new verbs behave as every program does" {
	for verb in auto retime split; do
		behaves_as_program events "$verb"
	done
}

@test "the job creates automatic events and files their reports" {
	events add --name 蓝港计划正式启动 --time 2024-03-03
	first_night
	filings '01001 01001 02001'
	events list --automatic | gives '.eventName, .automatic, .namedBy' "$TEA true AI $BRIDGE true AI"
	events list --manual | gives .eventName 蓝港计划正式启动
	events list --sort size | gives .articleCount '2 1 0'
	events search --sort size --limit 1 建成 | gives '.id, .matchCount' '20240301001 2'
	fails 64 'does not go with' events list --automatic --manual
}

@test "one report of hard news is an event, and a feature, a comment or a column is none" {
	put a,01,云岚市长会见海州代表团 b,01,茶乡有了自己的天气管家,记者今天从青溪县获悉。 \
		c,01,【美丽中国行】青山绿水间的新生活 d,01,云岚快评：岚江大桥通车是新的起点 e,01,夜市为何越来越火 \
		f,01,古镇里的慢时光,走进古镇，处处是风景。 g,01,美丽中国行 h,01,美丽中国行 \
		'i,01,一版责编：甲 二版责编：乙' j,01,老街新开书店开业（城市漫步） \
		k,05,渡口老人的最后一班船 l,05,渡口老人的最后一班船
	archive.sh
	search --sort id | jq 'select(.relationEvent)' | gives .id 'a b k l'
}

@test "a title that recurs every week is an event each time" {
	put a,01,云岚市政府召开常务会议 b,08,云岚市政府召开常务会议 c,15,云岚市政府召开常务会议
	archive.sh
	filings '01001 08001 15001'
}

@test "an event needs two reports by default, settings change that, and the job catches up" {
	GAOKU_AUTO_EVENTS=no first_night
	filings '- - -'
	env -u GAOKU_LONE_EVENTS archive.sh
	filings '01001 01001 -'
	archive.sh
	filings '01001 01001 02001'
	GAOKU_AUTO_EVENTS=sometimes fails 78 auto-events events auto
}

@test "reports that trickle in make one event, and a late one makes its own" {
	for report in "a,20,$BRIDGE" "b,20,$BRIDGE 两岸居民欢庆" "c,21,云岚快评：$BRIDGE" "d,01,$TEA"; do
		put "$report"
		archive.sh
	done
	holds "$TEA $BRIDGE" '20001 20001 20001 01001'
}

@test "only changed days are examined, and an idle run writes nothing" {
	first_night
	store dump -c checkpoints >before
	archive.sh
	store dump -c checkpoints | cmp - before
	put d,10,蓝港计划正式启动
	GAOKU_AUTO_EVENTS=no archive.sh
	store get -c checkpoints archive | jq -c '{id: "automatic-events", articles}' | store put -c checkpoints
	put e,20,云岚机场新航站楼启用
	archive.sh
	filings '01001 01001 02001 - 20001'
	archive.sh --until 2024-03-09
	filings '01001 01001 02001 - 20001'
	archive.sh --since 2024-03-10
	filings '01001 01001 02001 10001 20001'
}

@test "an article that has not been through filing creates no event" {
	first_night
	put d,02,蓝港计划正式启动
	events auto | gives .id ''
	archive.sh
	filings '01001 01001 02001 02002'
}

@test "a run that is killed after creating events is finished by the next" {
	(
		replace events '"$real" "$@"; kill -9 $$'
		run -137 first_night
	)
	filings '- - -'
	store delete --purge -c checkpoints automatic-events
	holds "$BRIDGE $TEA" '01001 01001 02001'
	same "$(store count -c events)" 2
}

@test "a rename holds, and the event gets further reports" {
	first_night
	events rename 20240301001 两岸一桥相连
	put "d,02,${BRIDGE}了"
	holds "两岸一桥相连 $TEA" '01001 01001 02001 01001'
}

@test "a merge holds, and the remaining event gets further reports of both" {
	first_night
	events merge 20240302001 20240301001
	put "d,02,${TEA}了" "e,02,$BRIDGE"
	holds "$BRIDGE" '01001 01001 01001 01001 01001'
}

@test "a deletion holds, also for the articles that joined later, and can be undone" {
	first_night
	put d,01,云岚市长会见海州代表团
	events link 20240301001 d
	events delete 20240301001
	put "e,02,${BRIDGE}了" f,01,云岚市长会见海州代表团一行
	holds "$TEA" '- - 02001 - - -'
	store undo "$(store changes | jq -r 'select(.command == "events delete").id')"
	holds "$BRIDGE $TEA" '01001 01001 02001 01001 01001 01001'
}

@test "an unlinked article makes no event, and joins no twin of its event" {
	put "a,01,$BRIDGE" "b,02,$BRIDGE" "c,02,$TEA"
	archive.sh
	events unlink b c
	put "d,03,$BRIDGE" "e,02,${TEA}了"
	holds "$BRIDGE $TEA $BRIDGE" '01001 - - 03001 02001'
}

@test "an event keeps its articles on a new date, and does not return to the old one" {
	first_night
	events retime 20240301001 2024-02-20 | gives '.id, .eventTime[:10], .articleCount' '20240301001 2024-02-20 2'
	put "d,01,${BRIDGE}了" e,01,云岚机场新航站楼启用
	holds "$BRIDGE 云岚机场新航站楼启用 $TEA" '01001 01001 02001 - 01002'
	events show 20240301001 | gives .mergedFrom '[]'
	store undo "$(store changes | jq -r 'select(.command == "events retime").id')"
	holds "$BRIDGE 云岚机场新航站楼启用 $TEA" '01001 01001 02001 01001 01002'
}

@test "a file of events does not undo a new date, and a date with the same name is refused" {
	printf '%s\n' id,name,date "x,$BRIDGE,2024-03-01" ",$TEA,2024-03-01" ",$TEA,2024-03-09" >events.csv
	events add events.csv
	events retime x 2024-03-05 && events retime 20240301001 '2024-03-06 10:00'
	events add events.csv
	events list | gives '.eventTime[5:13]' '03-09T00 03-06T10 03-05T00'
	fails 65 'already named' events retime 20240301001 2024-03-09
	fails 66 'could not find' events retime y 2024-03-09
	fails 64 'could not set eventTime' events retime x someday
	events retime --dry-run x 2024-03-20 | gives .events 1
	events retime x 2024-03-01 | gives '.eventTime[:10]' 2024-03-01
}

@test "a split holds on both sides, and can be undone" {
	first_night
	put "d,01,${BRIDGE}了"
	archive.sh
	events split --dry-run 20240301001 b | gives .articles 1
	store get b | events split --name "${BRIDGE}了" 20240301001 |
		gives '.id, .articleCount, .namedBy' '20240301002 1 PERSON'
	holds "$BRIDGE ${BRIDGE}了 $TEA" '01001 01002 02001 01001'
	store undo "$(store changes | jq -r 'select(.command == "events split").id')"
	holds "$BRIDGE $TEA" '01001 01001 02001 01001'
	events split --time 2024-03-02 20240301001 b | gives '.id, .eventName' "20240302002 $BRIDGE 两岸居民欢庆"
	store disable b
	events list | gives .id '20240302001 20240301001'
}

@test "a split that makes no sense changes nothing" {
	first_night
	fails 66 'could not find "c" among the articles' events split 20240301001 b c
	fails 65 'no article would be left' events split 20240301001 a b
	fails 65 'already named' events split 20240301001 a
	fails 64 'give the articles' events split 20240301001 </dev/null
	fails 66 'could not find' events split x a
	same "$(store count -c events)" 2
}

@test "an automatic name goes with its headline: corrected, taken down or purged" {
	first_night
	put c,02,云岚机场新航站楼启用
	store disable a b
	holds 云岚机场新航站楼启用 02002
	store enable a
	events list | gives .id '20240302002 20240301001'
	events retime 20240301001 2024-02-20
	store delete --purge a b c
	archive.sh --full
	store dump -c events >left
	run -1 grep -e "$BRIDGE" -e 航站楼 left
}

@test "a name is a clean headline" {
	local day=0 title

	while read -r title; do
		put "$((++day)),$(printf %02d $((day * 2))),$title"
	done <<-'EOF'
		云岚社3月2日电，据报道，岚江大桥通车。
		云岚汇3月4日｜海州港务(600000.SH)：拟收购青溪码头
		青溪县春茶开采（美丽中国行）
		美丽中国行：北山公园开园
		蓝港计划正式启动。（云岚新闻）
		【云岚机场新航站楼正式启用】3月12日，记者从机场获悉，新航站楼…
		海州银行一季度净利润增长一成。 该行存款同时增长。
		东湖隧道贯通 | 财经见闻
		刚刚！西岭雪场宣布停业_云岚网
		云岚市发布养犬管理办法（试行）
		南岭水库大坝完成封顶，库区移民全部搬入新居，下一步将…
	EOF
	search | events suggest --min-articles 1 | jq -s 'sort_by(.eventTime)[]' | gives .eventName \
		"岚江大桥通车 海州港务：拟收购青溪码头 青溪县春茶开采 北山公园开园 蓝港计划正式启动 云岚机场新航站楼正式启用 \
海州银行一季度净利润增长一成 东湖隧道贯通 西岭雪场宣布停业 云岚市发布养犬管理办法（试行） 南岭水库大坝完成封顶，库区移民全部搬入新居"
}
