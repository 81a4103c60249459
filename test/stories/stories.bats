#!/usr/bin/env bats
# Stories: which threads are found and how they are named, updates, takedowns and editors' decisions.
# shellcheck disable=SC2154 # bats's run sets output and stderr
# bats file_tags=sqlite,cluster

load ../support/helpers

setup_file() {
	export GAOKU_HOME=$BATS_FILE_TMPDIR/home PATH=$GAOKU_BUILD/bin:$PATH
	ingest "$BATS_TEST_DIRNAME/news.tsv" | segment |
		jq -sc 'sort_by(.publishTime)[]' >"$BATS_FILE_TMPDIR/news.ndjson"
}

setup() {
	scratch_home
	export GAOKU_NOW=2024-07-31
}

# load_news [FILTER]: stores the articles that jq selects, and updates the stories.
load_news() {
	jq -c "select(${1:-true})" "$BATS_FILE_TMPDIR/news.ndjson" | store put
	stories update >/dev/null
}

id_of() {
	stories list "$1" --limit 1 | jq -r .id
}

# holds STORY IDS
holds() {
	search --story "$1" --sort id | gives .id "$2"
}

# report ID TIME TITLE CONTENT
report() {
	jq -nc '$ARGS.positional | {id: .[0], publishTime: .[1], title: .[2], content: .[3]}' --args "$@"
}

@test "behaves as every program does" {
	behaves_as_program stories
	behaves_as_program stories list
	stories list | gives .id ''
	stories update | gives .articles 0
	load_news
	behaves_as_writer stories list
	behaves_as_writer stories show "$(id_of 海鸥)"
	fails 66 'there is no story "nothing"' stories show nothing
	fails 66 'there is no story "nothing"' search --story nothing
	fails 64 'give a --name' stories add --query 台风
	fails 64 'later than --until' stories list --since 2024-07-02 --until 2024-07-01
}

@test "threads are stories, but columns, market reports, a diary and statistics are not" {
	load_news
	same "$(stories list | jq -r .name | LC_ALL=C sort | paste -sd ' ')" \
		'云帆七号 云帆八号 台风“海鸥” 台风“白鹭” 恒川银行挤兑 挪威渔业谈判 秘鲁地震'
	holds "$(id_of 海鸥)" 'ty1 ty2 ty3 ty4 ty5'
	holds "$(id_of 白鹭)" 'tz1 tz2 tz3'
	holds "$(id_of 云帆八号)" 'ab1 sb1 sb2'
	holds "$(stories list | jq -r 'select(.name == "云帆七号").id')" 'ab1 sa1 sa2 sa3 sa4'
	holds "$(id_of 渔业)" 'tk1 tk2 tk3 tk4'
	holds "$(id_of 地震)" 'eq1 eq2 eq3 eq4'
	holds "$(id_of 恒川银行)" 'bk1 bk2 bk3 bk4'
	stories why "$(id_of 地震)" eq3 | gives '.id, .sharedTerms[0]' 'eq3 秘鲁'
	fails 66 '"x1" is not in the story' stories why "$(id_of 地震)" x1
}

@test "threads are found under varying names, among columns without labels and standing topics" {
	ingest "$BATS_TEST_DIRNAME/local-news.tsv" | segment | store put
	stories update
	stories list | jq -s . | gives length 6
	holds "$(id_of 火灾)" 'f1 f2 f3 f4 f5'
	holds "$(id_of 岚江大桥)" 'b1 b2 b3 b4 b5'
	holds "$(id_of 维斯塔)" 'w1 w2 w3 w4 w5'
	holds "$(id_of 星河汽车)" 'k1 k2 k3 k4'
	holds "$(id_of 罢工)" 's1 s2 s3 s4'
	holds "$(id_of 肺炎)" 'v1 v2 v3 v4'
}

@test "a period has its counts, its trend and its key report, and show has a timeline" {
	load_news
	stories list --since 2024-07-04 --until 2024-07-05 |
		gives '.name, .state, .periodCount, .periodOutlets, .previousCount, .trend, .keyReport.publishTime[:10]' \
			'台风“海鸥” continuing 2 2 2 steady 2024-07-04'
	stories list --since 2024-07-02 --until 2024-07-08 | gives '.name + .state' \
		'台风“海鸥”new 恒川银行挤兑continuing'
	stories list 海鸥 | gives '.state, .articleCount, .outletCount' 'over 5 3'
	stories list --sort newest --limit 1 | gives .name 云帆七号
	stories show "$(id_of 海鸥)" | gives '.timeline[] | "\(.date[5:]):\(.articleCount)"' \
		'07-02:1 07-03:1 07-04:2 07-06:1'
	has "$(on_terminal "stories show $(id_of 海鸥)")" '2024-07-06    1  台风“海鸥”停止编号 灾区恢复生产  (ty5)'
}

@test "articles without a date, a title or words, or of a far year, do no harm" {
	store put <<-'END'
		{"id": "undated", "title": "台风“海鸥”登陆"}
		{"id": "untitled", "content": "台风“海鸥”登陆。", "publishTime": "2024-07-04"}
		{"id": "marks", "title": "”号：“", "content": "", "publishTime": "2024-07-04"}
		{"id": "early", "title": "7号", "publishTime": "1901-01-01"}
		{"id": "late", "title": "“”", "publishTime": "2999-12-31"}
	END
	load_news
	stories list | jq -s . | gives length 7
	stories update --full | gives '.articles, .stories' '49 0'
}

@test "a war that breaks out is a story of its own" {
	for day in 01 02 03 06 10 14 18 22 26 29; do
		report "t$day" "2024-03-$day" "秘鲁与智利边境谈判：第$((10#$day))份方案 $(cut -d' ' -f$((10#$day % 4 + 1)) <<<'遇阻 恢复 延期 破裂')" \
			'秘鲁与智利就边境争端继续谈判，两国军队仍在边境对峙。'
	done >news
	for day in 1 2 3 4 5 6 7; do
		report "w$day" "2024-04-0$day" "智利空袭秘鲁边境" '秘鲁与智利的军队在边境交火，谈判已经中断。'
	done >>news
	segment news | store put
	stories update
	holds "$(stories list --sort newest --limit 1 | jq -r .id)" 'w1 w2 w3 w4 w5 w6 w7'
}

@test "a war that flares up stays one story, and fighting in another country is another" {
	acts=(空袭 炮击 轰炸 袭击) targets=(港口 机场 油库 军营 电站 桥梁 仓库)
	for day in 03-0{1..7} 05-1{1..8}; do
		report "w$day" "2024-$day" "联军${acts[10#${day#*-} % 4]}秘鲁${targets[10#${day#*-} % 7]}" \
			'联军出动战机和无人机打击秘鲁武装的据点，秘鲁武装发射火箭弹还击。'
	done >news
	for day in 03-{12,19,26} 04-{02,09,16,23,30} 05-07; do
		report "p$day" "2024-$day" "联军与秘鲁武装继续对峙" '联军的战机和无人机监视秘鲁武装的据点。'
	done >>news
	for day in 05-2{0..4}; do
		report "x$day" "2024-$day" "联军${acts[${day#*-} % 4]}智利${targets[${day#*-} % 7]}" \
			'联军出动战机和无人机打击智利武装的据点，智利武装发射火箭弹还击。'
	done >>news
	segment news | store put
	stories update
	stories list --sort newest | gives '.name, .articleCount' '智利战事 5 秘鲁局势 24'
}

@test "a visit is a story despite its routine, and unrelated incidents and round-ups are in none" {
	ingest "$BATS_TEST_DIRNAME/world-news.tsv" | segment >news
	jq -nc 'range(300) as $i | {id: "n\($i)", publishTime: "2024-03-04", title: "第\($i)期"}' >>news
	store put news
	stories update
	stories list | jq -s . | gives length 2
	holds "$(id_of 韦伯)" 'a1 a2 a3 a4 a5 a6'
	holds "$(id_of 地震)" 'q1 q2 q3 q4'
}

@test "a name says where a war is or who fights it, and takes no vague word" {
	for day in 1 2 3 4 5; do
		target=$(cut -d' ' -f$day <<<'港口 机场 油库 军营 雷达')
		report "w$day" "2024-04-0$day" "胡塞武装$target遭空袭" '美国军方说，美国战机空袭了胡塞武装的目标。'
		report "t$day" "2024-06-0$day" "萨摩亚$(cut -d' ' -f$day <<<'停电 停课 断水 封港 戒备')" \
			'在阿皮亚，人民在躲避；萨摩亚的港口在关闭。'
		report "v$day" "2024-08-0$day" "汤加$(cut -d' ' -f$day <<<'迎宾 设宴 签约 植树 送行')" \
			'在努库阿洛法，代表团的访问在继续；汤加的王宫在开放。'
	done | segment | store put
	stories update
	stories list --sort newest | gives .name '汤加访问 萨摩亚 胡塞武装战事'
}

@test "updates read only what changed, and agree with one load" {
	for end in 05-20 06-12 06-13 06-25 07-03 07-04 07-10 07-26 08-01; do
		load_news ".publishTime < \"2024-$end\""
	done
	stories list >nightly
	stories update | gives '.articles, .days, .stories' '0 0 0'
	report new 2024-08-02 云帆八号乘组开始在轨实验 '云帆八号航天员乘组开始了实验。' | segment | store put
	stories update | gives '.articles, .days, .stories' '1 1 1'
	stories update --full | gives .stories 0
	store dump >saved
	elsewhere restored store restore saved
	same "$(elsewhere restored stories list)" "$(stories list)"
	elsewhere once load_news
	same "$(elsewhere once stories list)" "$(cat nightly)"
}

@test "a story keeps its id when an article comes late, is corrected or is given another date" {
	load_news '.id != "ty1" and .id != "eq1"'
	typhoon=$(id_of 海鸥) quake=$(id_of 地震)
	load_news
	holds "$typhoon" 'ty1 ty2 ty3 ty4 ty5'
	holds "$quake" 'eq1 eq2 eq3 eq4'
	report ty1 '2024-07-02 09:00' 市民运动会开始报名 报名从今天开始。 | segment | store put
	echo '{"id": "ty5", "publishTime": "2024-07-07"}' | store put
	stories update
	stories show "$typhoon" | gives '.timeline[].date[5:]' '07-03 07-04 07-07'
}

@test "an update that fails part of the way is completed by the next" {
	needs_sqlite
	load_news '.publishTime < "2024-07-04"'
	jq -c 'select(.publishTime >= "2024-07-04")' "$BATS_FILE_TMPDIR/news.ndjson" | store put
	cp -r "$GAOKU_HOME" before
	stories update
	stories list >expected
	for refused in "story-days.head' WHEN NEW.id = '2024-07-10'" "stories.head' WHEN 1" "story-days.head' WHEN NEW.id = '2024-07-30'"; do
		rm -r "$GAOKU_HOME"
		cp -r before "$GAOKU_HOME"
		tamper "CREATE TRIGGER refuse BEFORE INSERT ON '$refused BEGIN SELECT RAISE(FAIL, 'refused'); END"
		run ! stories update
		tamper 'DROP TRIGGER refuse'
		stories update
		same "$(stories list)" "$(cat expected)"
	done
}

@test "a taken-down article leaves counts, timelines and names at once, and a purged one the store" {
	load_news
	quake=$(id_of 地震) bank=$(id_of 恒川银行)
	store disable bk1 bk3
	stories show "$bank" | gives '.articleCount, .timeline[].keyReport.id' '2 bk2 bk4'
	lacks "$(stories list)" 挤兑
	store disable bk2
	lacks "$(stories list)" 恒川
	stories update
	store enable bk1 bk2 bk3
	stories update
	stories show "$bank" | gives '.name, .articleCount' '恒川银行挤兑 4'
	store delete --purge bk1 bk3 eq1
	lacks "$(store dump)" 挤兑
	stories update
	holds "$quake" 'eq2 eq3 eq4'
}

@test "editors' decisions hold against updates and a restore, and can be undone" {
	load_news '.publishTime < "2024-07-26"'
	gull=$(id_of 海鸥) egret=$(id_of 白鹭) quake=$(id_of 地震) talks=$(id_of 渔业)
	stories rename "$talks" 渔业之争 | gives '.name, .namedBy' '渔业之争 PERSON'
	stories exclude "$talks" tk2
	stories merge "$egret" "$gull" | gives .articleCount 8
	stories delete "$quake"
	own=$(stories add --name 航天 --query 'title:云帆 -title:转运' | jq -r .id)
	load_news
	stories update --full
	stories show "$talks" | gives .name 渔业之争
	holds "$talks" 'tk1 tk3 tk4'
	holds "$egret" 'ty1 ty2 ty3 ty4 ty5 tz1 tz2 tz3'
	holds "$own" 'ab1 sa2 sa3 sa4 sb2'
	stories why "$own" sa2 | gives .reason 'matches title:云帆 -title:转运'
	fails 66 'was deleted' stories show "$quake"
	fails 65 'was merged' stories delete "$egret"
	fails 64 'into itself' stories merge "$gull" "$gull"
	stories delete --dry-run "$gull"
	stories list >decided
	same "$(wc -l <decided)" 6
	store dump | elsewhere restored store restore
	elsewhere restored stories update
	same "$(elsewhere restored stories list)" "$(cat decided)"
	for _ in 1 2 3 4 5; do
		store undo
	done
	stories list | jq -s . | gives 'length, (map(.namedBy) | unique[])' '7 AI'
	holds "$talks" 'tk1 tk2 tk3 tk4'
}

@test "a story that a person named outlasts its articles" {
	load_news
	bank=$(id_of 恒川银行)
	stories rename "$bank" 银行风波
	store delete --purge bk1 bk2 bk3 bk4
	stories update
	stories show "$bank" | gives .articleCount 0
	holds "$bank" ''
}

@test "a query for taken-down articles does not bring them into a story" {
	load_news
	store disable eq2
	own=$(stories add --name 秘鲁 --query 'title:秘鲁 (status:DISABLE OR status:ENABLE)' | jq -r .id)
	GAOKU_HIDE_TAKEN_DOWN=1 stories why "$own" | gives .id 'eq1 eq3 x1 eq4'
	GAOKU_HIDE_TAKEN_DOWN=1 stories show "$(id_of 地震)" | gives .articleCount 3
}

@test "a city that all of its paper's reports name does not make them one story" {
	ingest --split-digests "$ROOT"/share/sample/{news,wire}.csv | segment | store put
	stories update >/dev/null
	search --story "$(id_of 机器人)" | jq -r .title >titles
	has "$(<titles)" 机器人大会开幕
	lacks "$(<titles)" 地铁
	lacks "$(<titles)" 大雨
}
