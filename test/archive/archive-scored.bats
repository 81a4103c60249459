#!/usr/bin/env bats
# archive's scored rules: what they join, what they tell apart, and what they say of it.
# shellcheck disable=SC2154 # bats's run sets output and stderr
# bats file_tags=sqlite,cluster

load ../support/helpers
# shellcheck source=../servers/common.sh
source "$BATS_TEST_DIRNAME/../servers/common.sh"

teardown() {
	[[ ! -e service.pid ]] || end_process service.pid
	drop_indexes
}

event() {
	events add --name "$1" --time 2024-03-01 >/dev/null
}

# article TITLE [FIELDS]: FIELDS are in jq's notation.
article() {
	jq -nc --arg title "$1" "{id: \"a\", title: \$title, publishTime: \"2024-03-01\"} + {${2-}}"
}

# judges: reads lines "NAME|TITLE|OUTCOME". OUTCOME is the rule that joins them, their conflict, or
# "low". Each pair has a year of its own.
judges() {
	jq -Rc 'split("|") as [$name, $title, $outcome] | "\(2000 + input_line_number)-03-01" as $day |
		{$name, $title, $outcome, time: $day, publishTime: $day}' >pairs.ndjson
	jq -c '{name, time}' pairs.ndjson >events.ndjson
	archive --explain --events events.ndjson pairs.ndjson >judged.ndjson
	same "$(jq -r '[.title, (.archiveReason.candidates[0] |
		if .verdict == "filed" then .rule else .conflict // .verdict end)] | join(" ")' judged.ndjson)" \
		"$(jq -r '"\(.title) \(.outcome)"' pairs.ndjson)"
}

start_model() {
	echo '天堑变通途 岚江大桥通车' >synonyms
	launch service.pid service.log python3 "$BATS_TEST_DIRNAME/../fakes/fake_embeddings.py" "$PWD"
	await 60 test -e port
	GAOKU_EMBEDDINGS_URL=http://127.0.0.1:$(<port)/v1
	export GAOKU_EMBEDDINGS_URL GAOKU_EMBEDDINGS_MODEL=small GAOKU_EMBEDDINGS_RETRIES=0
}

@test "joins rewordings, round figures, and titles under a column's tag" {
	judges <<-'EOF'
		6G网络发布会开幕|【快讯】６ｇ網絡發布會開幕|same
		大桥通车|岚江大桥通车 两岸往来更方便|contains
		岚江大桥正式通车|岚江大桥今天开通|words
		青溪煤矿事故致5人死亡|青溪煤矿发生事故 5人遇难|words
		全年游客达6.97亿人次|全年游客近7亿人次|words
		第18届茶博会开幕|第十八届茶博会揭幕|words
		青溪煤矿事故致5人死亡|青溪煤矿事故死亡人数升至8人|contains
		青溪山洪遇难人数升至8人|青溪山洪遇难人数增至11人|words
		智利总统博里奇将访华|应李明远邀请 智利总统将访华|words
		云岚港年吞吐量327万标箱 居全省首位|创历史新高！云岚港年吞吐量327万标箱|words
		法国总理今起访华|法国总理对我国进行访问|words
	EOF
}

@test "joins free rewordings, but not one template with another subject or period" {
	judges <<-'EOF'
		青溪茶业：预计2023年净利润同比增长413%|青溪茶业2023年净利预增413%|words
		云岚港推出无人集卡 年内投放120台|财联社3月1日电，云岚港年内将投放120台无人集卡。|words
		岚江大学成立量子计算研究院|岚江大学量子计算研究院揭牌 首批引进教授12名|words
		青溪茶业：预计去年净利润同比增长三成|恒川纺织：预计去年净利润同比增长三成|subject
		青溪茶业完成2亿元B轮融资|青溪茶业完成2亿元A轮融资|ordinal
		青溪茶业Q3营收高于预期|青溪茶业第一财季营收高于预期|ordinal
		青溪茶业全年营收高于预期|青溪茶业上半年营收高于预期|date
		全省高铁里程达到550公里|全省高铁里程超600公里|number
		美国制裁俄罗斯官员|俄罗斯制裁美国官员|roles
	EOF
}

@test "finds the event among many, by its name or by an article that a person filed" {
	jq -nc 'range(300) | {id: "e\(.)", time: "2024-03-01",
		name: "\([19968 + 7 * ., 24000 + 11 * .] | implode)县举办第\(. + 1)届丰收节"}' | events add >/dev/null
	event 岚江大桥通车
	event 一号工程
	article 青溪春茶全面开采 'id: "p"' | store put
	events link "$(events search 一号工程 | jq -r .id)" p
	article 岚江大桥今天正式通车 | archive --explain >filed
	gives '.relationEvent.eventName, (.archiveReason.candidates | length <= 12)' '岚江大桥通车 true' <filed
	article 青溪春茶今天全面开采 | archive | gives .relationEvent.eventName 一号工程
	article 某县举办第500届丰收节 | archive | gives .archiveStatus null
}

@test "refuses headlines that differ in who, where, which or how many" {
	judges <<-'EOF'
		李明远会见法国总理|王海涛会见法国总理|person
		代表团会见苏丹外长|代表团会见南苏丹外长|place
		代表团会见希腊总理|代表团同德国总理举行视频会晤|place
		火炬今天在嘉兴传递|火炬今天在金华传递|wording
		中国东盟领导人会议举行|东盟与中日韩领导人会议举行|place
		日本地震后向日本首相致慰问电|日本地震后向韩国首相致慰问电|place
		代表团会见法国总理|代表团会见法国总统|office
		代表团会见新加坡总理|代表团会见新加坡副总理|office
		第三届茶博会开幕|第四届茶博会开幕|ordinal
		一季度经济运行平稳|三季度经济运行平稳|ordinal
		春晚进行首次彩排|春晚进行第二次彩排|ordinal
		青溪发生5.2级地震|青溪发生4.1级地震|number
		茶博会今天开幕|茶博会今天闭幕|act
		韩正会见韩国总统特使|赵乐际会见韩国总统特使|person
		中马建交50周年 马尔代夫总统致贺电|中马建交50周年 马达加斯加总统致贺电|place
		首趟中亚班列开行|首趟中欧班列开行|place
		大会主席团举行第二次会议|大会主席团常务主席第二次会议举行|body
		政协十四届三次会议闭幕|政协十四届常委会第三次会议闭幕|body
		人大一次会议主席团第三次会议|人大三次会议主席团第一次会议|ordinal
		上半年服务贸易保持增长|前8个月服务贸易保持增长|date
		通报七起违反八项规定问题|通报八起违反八项规定问题|number
		青溪山洪致11人遇难|青溪山洪遇难人数升至8人|number
		全省高铁里程增至800公里|全省高铁里程增至900公里|number
		两国达成停火协议|两国未达成停火协议|denial
		中国队战胜日本队|日本队战胜中国队|roles
		气象台发布暴雨橙色预警|气象台发布高温橙色预警|wording
	EOF
}

@test "files no title that says too little, and no digest" {
	judges <<-'EOF'
		中国代表团抵达会场|中国|low
		地震|……|low
		国内联播快讯|国内联播快讯|low
	EOF
}

@test "says so if the file of events has none" {
	echo name,time >events.csv
	article 岚江大桥通车 >in
	fails 0 'has no events' archive --events events.csv in
}

@test "gives the rule, the score and the runner-up" {
	event 岚江大桥通车
	article 岚江大桥通车 | archive | gives '.archiveReason | .rule, .field, .score, .runnerUp' \
		'same title 1 null'
	event 大桥通车
	article 岚江大桥通车 | archive |
		gives '.archiveReason.runnerUp | .eventId, .verdict, .score < 1' '20240301002 outscored true'
}

@test "the first sentence speaks for a title that is only a slogan" {
	event 岚江跨海大桥铁路隧道贯通
	article 天堑变通途 'content: "今天，岚江跨海大桥铁路隧道顺利贯通。"' | archive |
		gives '.archiveReason | .rule, .field' 'lead content'
}

@test "the first sentence vouches for a synonym, but not in a title that is nearly the name" {
	event 法国消费者信心跌入谷底
	article 统计局最新报告：法国消费者信心崩塌 'content: "法国消费者信心跌入谷底。"' | archive |
		gives .archiveReason.rule lead
	article 统计局最新报告：法国消费者信心崩塌 | archive | gives .archiveStatus null
	event 代表团会见越南国家主席
	article 代表团会见越南国会主席 'content: "代表团请他问候越南国家主席。"' | archive |
		gives .archiveStatus null
}

@test "a name of common words needs them all in the first sentence" {
	event 救援队伍加快恢复灾区群众生产生活秩序
	article 恢复秩序 'content: "救援队伍恢复灾区群众生产生活秩序。"' | archive |
		gives .archiveStatus null
}

@test "an article that a person filed speaks for its event; one filed after it does not" {
	event 一号工程
	article 岚江跨海大桥建成通车 'id: "p"' | store put
	events link 20240301001 p
	article 岚江跨海大桥今天建成开通 | archive | tee filed |
		gives '.archiveReason | .rule, .articleId' 'article p'
	store put filed
	store disable p
	article 岚江跨海大桥今天建成开通 'id: "b"' | archive | gives .archiveStatus null
}

@test "a tie is left to a person, whom --review shows it with the other near misses" {
	event 岚江地震
	event 青溪地震
	event 第三届茶博会在青溪县开幕
	{
		article '岚江地震 青溪地震'
		article 第四届茶博会在青溪县开幕 'id: "b"'
		article 岚江地震 'id: "filed"'
		article 春耕生产开始 'id: "far"'
	} >in
	archive in | gives .archiveStatus 'null null AI null'
	archive --review in | gives '.id, .verdict, .conflict' 'a tie null a tie null b conflict ordinal'
	fails 64 'does not go with' archive --review --explain in
	fails 64 'no scores' archive --review --rules classic in
}

@test "an unlinked article stays out of the event, and of the one that it is merged into" {
	event 岚江大桥通车
	article 岚江大桥通车 | archive | store put
	events unlink a
	search | archive --explain | gives '.archiveStatus, .archiveReason.candidates[].verdict' \
		'NONE unlinked'
	event 岚江大桥正式通车
	events merge 20240301001 --into 20240301002
	search | archive | gives .archiveStatus NONE
	article 岚江大桥通车 | archive | store put
	store get a | gives .archiveStatus NONE
}

@test "archive.sh files again after a retitling or a deleted event" {
	export GAOKU_AUTO_EVENTS=no
	event 岚江大桥通车
	event 青溪春茶开采
	event 春茶开采
	refiles() {
		"$ROOT/pipelines/archive.sh" --all
		store get a | gives .relationEvent.eventId "$1"
	}
	article 岚江大桥通车 | store put
	refiles 20240301001
	article 青溪春茶开采 | store put
	refiles 20240301002
	events delete 20240301002
	refiles 20240301003
	article 夜航今晚开通 | store put
	refiles null
}

@test "a model files what the words miss, from its threshold, and is asked once" {
	start_model
	event 岚江大桥通车
	article 岚江大桥通车 | archive | gives .archiveReason.rule same
	[[ ! -e requests ]]
	article 天堑变通途 | archive | gives '.archiveReason | .rule, .model, .similarity' 'model small 1'
	article 天堑变通途 | archive | gives .archiveStatus AI
	same "$(wc -l <requests)" 1
	article 天堑变通途了 >in
	GAOKU_EMBEDDINGS_THRESHOLD=0.8 archive in | gives .archiveStatus AI
	GAOKU_EMBEDDINGS_THRESHOLD=0.99 archive in | gives .archiveStatus null
	GAOKU_EMBEDDINGS_THRESHOLD=90 fails 78 embeddings-threshold archive in
}

@test "archive.sh examines every article again for a new model or threshold" {
	event 岚江大桥通车
	article 天堑变通途了 | store put
	"$ROOT/pipelines/archive.sh"
	start_model
	GAOKU_EMBEDDINGS_THRESHOLD=0.99 "$ROOT/pipelines/archive.sh"
	search | gives .archiveStatus NONE
	GAOKU_EMBEDDINGS_THRESHOLD=0.8 "$ROOT/pipelines/archive.sh"
	search | gives .archiveReason.rule model
}

@test "a model overrules no conflict" {
	start_model
	echo '三 四' >synonyms
	event 第三届茶博会开幕
	article 第四届茶博会开幕 | archive --explain |
		gives '.archiveReason.candidates[] | .similarity, .verdict' '1 conflict'
}

@test "a dead model is exit 75, and no result" {
	start_model
	event 岚江大桥通车
	article 天堑变通途 >in
	end_process service.pid
	fails 75 127.0.0.1 archive in
	same "$output" ''
	archive --rules classic in | gives .id a
}
