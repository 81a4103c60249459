#!/usr/bin/env bats
# search --like and --collapse, and the order of --fuzzy. Every back end must pass these.
# bats file_tags=sqlite,cluster

load ../support/helpers

OPENING='岚江大桥今天正式通车，两岸居民过江的时间从四十分钟缩短到五分钟。大桥采用双塔斜拉结构，桥面设有六条车道和人行步道。'
MIDDLE='建设者克服了汛期水位高、河床地质复杂等困难，比原定计划提前完工。沿线的果园和茶场将因此降低运输成本。'
ENDING='交通部门提醒，通车初期车流较大，货车应当错峰通行，并留意桥头的引导标志。'
STORY=$OPENING$MIDDLE$ENDING
MEETING='双方就经贸往来、人文交流和共同关心的问题深入交换了意见，一致同意保持高层交往，扩大农业、能源、教育等领域的务实合作，加强在多边机构中的沟通协调，推动两国关系不断迈上新的台阶。'

# article ID DAY TITLE CONTENT: prints a record. DAY is a day of March 2024, or a whole date.
article() {
	local day=$2
	[[ $day == *-* ]] || day=2024-03-$day
	jq -nc --arg id "$1" --arg day "$day" --arg title "$3" --arg content "$4" \
		'{$id, publishTime: $day, $title, $content}'
}

# groups EXPECTED ARGUMENT...: each hit and its copies as "id=copy,copy", and --count agrees.
groups() {
	search --collapse "${@:2}" | gives '.id + "=" + (._copies | join(","))' "$1"
	same "$(search --collapse --count "${@:2}")" "$(wc -w <<<"$1")"
}

reprints() {
	{
		article trimmed 04 过江只要五分钟 "$OPENING$MIDDLE"
		article wire 01 岚江大桥通车 "岚江社云岭3月1日电（记者 王岚）$STORY"
		article other 02 岚江大桥通车 岚江大桥通车以后，渡口的船工改行开起了观光游船，生意比从前还要红火。
		article paper 03 天堑变通途 "本报讯（记者 李云）$STORY"$'\n责任编辑：赵江'
	} | store put
}

bridges() {
	{
		article seed 02 岚江大桥通车 "岚江社云岭3月2日电（记者 王岚）$STORY"$'\n版权所有，未经授权禁止转载'
		article close 01 岚江大桥即将通车 岚江大桥采用双塔斜拉结构，桥面有六条车道，通车后居民过江只要五分钟。
		article far 03 山区修路 新的公路有两条车道，沿线的果园和茶场降低了运输成本，货车可以通行。
		article credits 04 合唱比赛落幕 $'岚江社云岭3月2日电（记者 王岚）合唱团获得冠军。\n版权所有，未经授权禁止转载'
	} | store put
}

@test "--like lists similar articles best first, and not those that share only boilerplate" {
	bridges
	search --like seed | gives .id 'close far'
	search --like seed | jq -se '.[0]._score > .[1]._score and .[1]._score > 0'
	search --like seed --limit 1 | gives .id close
	same "$(search --like seed --count)" 2
}

@test "--like obeys the other options, and --sort orders the most similar" {
	bridges
	search --like seed --since 2024-03-02 | gives .id far
	search --like seed --not 斜拉 | gives .id far
	search --like seed 公路 | gives .id far
	search --like seed --sort newest | gives .id 'far close'
	search --like seed --sort newest --limit 1 | gives .id close
	search --like seed --by day | gives .count '1 0 1'
	store disable close
	search --like seed | gives .id far
}

@test "--like lists ten by default" {
	jq -nc --arg story "$STORY" 'range(15) | {id: "s\(.)", content: $story}' | store put
	same "$(search --like s0 | wc -l) $(search --like s0 --count)" '10 10'
	same "$(search --like s0 --limit 99 | wc -l)" 14
}

@test "--like refuses an unknown id, and finds nothing for an article without words" {
	bridges
	fails 66 'there is no article "nine"' search --like nine
	article blank 01 '' '……' | store put
	search --like blank | gives .id ''
}

@test "--like and --collapse tell a restricted account nothing of a taken-down article" {
	reprints
	store disable wire
	search --like wire --limit 1 | gives .id paper
	export GAOKU_HIDE_TAKEN_DOWN=1
	fails 66 'there is no article "wire"' search --like wire
	lacks "$(search --like paper --status all)" wire
	groups 'paper=trimmed other=' --status all
}

@test "--collapse shows the earliest of the reprints in every order, and --limit counts groups" {
	reprints
	groups 'other= wire=paper,trimmed'
	groups 'wire=paper,trimmed other=' --sort oldest
	groups 'other= wire=paper,trimmed' --sort id
	groups 'other= wire=paper,trimmed' --limit 2
	groups 'wire=paper,trimmed' --sort oldest --limit 1
	groups 'paper=trimmed' --since 2024-03-03
	search --collapse --by day | gives .count '1 1'
	has "$(on_terminal 'NO_COLOR=1 search --collapse 大桥')" '2 copies'
	has "$(on_terminal 'NO_COLOR=1 search --collapse')" '2 copies'
}

@test "a ranked group has the place and the score of its best member" {
	reprints
	groups 'wire=paper,trimmed other=' --fuzzy 天堑变通途的大桥
	same "$(search --collapse --fuzzy -n 1 天堑变通途的大桥 | jq ._score)" \
		"$(search --fuzzy -n 1 天堑变通途的大桥 | jq -e ._score)"
	groups 'wire=trimmed' --like paper --limit 1
}

@test "--collapse joins copies with other credits, typography or a few edits" {
	{
		article a 01 通车 "$STORY"
		article b 02 通车 "据云岭晚报报道，${STORY}（云岭晚报 李云）"
		article c 03 通车 "${STORY//，/, }本文转自岚江日报。"
		article d 04 通车 "${STORY/提醒/表示}"
		article e 05 通车 "${STORY/今天/3月1日}"
		article f 2025-01-01 旧闻 "$OPENING$MIDDLE"
		jq -nc --arg content "$STORY" '{id: "undated", $content}'
	} | store put
	groups 'a=b,c,d,e,f,undated'
}

@test "--collapse keeps apart the uses of a template" {
	{
		article a 01 会见 "3月1日，王毅在北京会见苏丹外长。$MEETING"
		article person 01 会见 "3月1日，韩正在北京会见苏丹外长。$MEETING"
		article place 01 会见 "3月1日，王毅在上海会见苏丹外长。$MEETING"
		article prefix 01 会见 "3月1日，王毅在北京会见南苏丹外长。$MEETING"
		article date 01 会见 "3月2日，王毅在北京会见苏丹外长。$MEETING"
		article reprint 02 外长会见 "3月1日，韩正在北京会见苏丹外长。${MEETING%，*}。"
		article tenth 01 通车 "${STORY}这是全市第十座大桥。"
		article twelfth 01 通车 "${STORY}这是全市第十二座大桥。"
	} | store put
	groups 'a= date= person=reprint place= prefix= tenth= twelfth=' --sort id
}

@test "--collapse keeps apart another subject, another year's notice, and a brief from its story" {
	{
		article a 01 手册盲文版出版 "手册盲文版今天出版。$MEETING"
		article b 01 手册袖珍版出版 "手册袖珍版今天出版。$MEETING"
		article c 01 通车 "$STORY"
		article d 2025-03-01 通车 "${STORY/汛期水位高/冬季气温低}"
		article e 01 通车 "${OPENING%%。*}。"
	} | store put
	groups 'a= b= c= d= e=' --sort id
}

@test "articles with next to no text are copies only with the same title and day" {
	{
		article a 01 天气预报 详见视频
		article b 01 天气预报 详见视频
		article c 02 天气预报 详见视频
		article d 01 晚间新闻 详见视频
		article e 01 图片新闻 ''
		article f 01 今日要闻 ''
	} | store put
	groups 'a=b c= d= e= f=' --sort id
}

@test "a ranked search finds the groups behind many copies, and lists every copy" {
	jq -nc --arg story "$STORY" 'range(1000; 1600) | {id: "\(.)", title: "大桥", content: $story}' |
		store put
	article other 01 渡口 大桥通车以后，渡口的船工改行开起了观光游船，生意比从前还要红火。 | store put
	search --collapse --fuzzy --limit 2 大桥 | gives '"\(.id)=\(._copies | length)"' '1000=599 other=0'
}

@test "--like and --collapse work on given records" {
	reprints
	search | search --from - --collapse | gives '.id + "=" + (._copies | join(","))' \
		'other= wire=paper,trimmed'
	search | search --from - --collapse --fuzzy -n 1 天堑大桥 | gives .id wire
	search | search --from - --like wire -n 1 | gives .id paper
	search --since 2024-03-04 | search --from - --like wire | gives .id trimmed
	search | jq -c '.id += "2"' | search --from - --like wire2 -n 1 | gives .id paper2
}

@test "_copies is not stored" {
	reprints
	search --collapse | store put
	store get wire | gives 'has("_copies")' false
}

@test "--fuzzy ranks the query's own phrase above its scattered words" {
	{
		article phrase 01 '' 今天上午芯片工厂在城南开工建设
		article scattered 02 '' 工厂今天买到芯片
		article other 03 '' 今天各地天气晴好
	} | store put
	search --fuzzy 芯片工厂 | gives .id 'phrase scattered'
}

@test "--fuzzy weighs a word by its own rarity, not by that of its characters" {
	jq -nc 'range(8) | {id: "x\(.)", content: "乌兹别克斯坦的大学和学生"}' | store put
	jq -nc 'range(8) | {id: "y\(.)", content: "各地大米生产形势总体良好"}' | store put
	article rare 01 '' 这里的花生今年长势非常好 | store put
	jq -nc 'range(8) | {id: "z\(.)", content: "各地鲜花的长势总体上良好"}' | store put
	search --fuzzy --limit 1 乌兹别克斯坦，花生 | gives .id rare
}
