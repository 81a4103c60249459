#!/usr/bin/env bats
# wordlib learn: new words and false names from the archive, and an editor's say over them.
# bats file_tags=sqlite,cluster

load learn

setup() {
	scratch_home
	export GAOKU_NOW=2026-03-02 PATH=$ROOT/pipelines:$PATH
}

# Ordinary text, without which no two words occur together more often than chance predicts.
put_background() {
	put other "$(printf '今年春茶陆续开采，茶农忙着采摘，游客也来到茶园。%.0s' {1..30})"
}

put_outbreak() {
	put_background
	put e 当地暴发埃博拉疫情 医生正在应对埃博拉疫情 专家研究埃博拉病毒 多国合作抗击埃博拉疫情 \
		各地防范埃博拉疫情扩散
}

put_fires() {
	put f '山区{P:林火}肆虐蔓延' '北部{P:林火}肆虐三天' '南部{P:林火}蔓延很快' '沿海{P:林火}肆虐扩大' \
		'郊区{P:林火}蔓延到公路'
	put g 第{1..16}场林火肆虐 又有林火蔓延
}

learned() {
	wordlib list --learned | gives '"\(.list):\(.type // ""):\(.word)"' "$1"
}

@test "wordlib learn behaves as every program does" {
	behaves_as_program wordlib learn
	put_outbreak
	behaves_as_writer wordlib learn --dry-run
	learned ''
}

@test "the night learns a word that is cut in two, and applies it before counting" {
	put_outbreak
	nightly.sh
	wordlib list --learned | gives '[.word, .list, .learned.articles, .learned.parts] | @csv' \
		'"埃博拉","white",5,"埃 博拉"'
	has "$(store get e1 | jq -r .contentNLP)" ' 埃博拉/'
	hotwords --show nightly | gives 'select(.word | test("博拉")).word' 埃博拉
	search | hotwords --type PHRASE | gives .word ''
	lacks "$(cat "$GAOKU_HOME/graph/vertex.csv")" 博拉
	mark=$(store mark)
	nightly.sh
	same "$(store mark)" "$mark"
}

@test "a word is learned from bylines, and from articles that arrive on different days" {
	put_background
	put a 财联社3月1日电，油价上涨 财联社3月1日电，金价下跌 财联社3月2日电，股市收盘 财联社3月2日电，新车上市
	wordlib learn | gives .word ''
	put b 财联社3月3日电，银行降息
	wordlib learn | gives '.change + .word' learned财联社
}

@test "phrases, parts of longer words and reprints are not learned" {
	put_background
	put a {双方,两国,各地,企业,高校,城市}深化务实合作{。,的成果,取得进展}
	put b {工人,农民,学生,市民,游客,司机}感染埃博拉热{。,后住院,以后康复}
	put c 财联社发布报告{,,,,,}
	wordlib learn | gives .word ''
}

@test "a learned word gives way to a name, a dictionary word and an editor's word" {
	put_outbreak
	put x 财联社{1..5}月报道
	learn.sh
	learned 'white::埃博拉 white::财联社'
	put n '他们渡过{L:埃博拉河}' 这家理财联社开业
	store get n1 n2 | gives '.contentNLP | gsub("/\\w+"; "")' '他们 渡过 埃博拉河 这家 理财 联社 开业'
	search --entity 埃博拉河 | gives .id n1
	wordlib add 拉疫
	reindex --changed >/dev/null
	has "$(store get e1 | jq -r .contentNLP)" ' 拉疫/'
}

@test "learned words are listed, but exported only on request" {
	put_outbreak && put_fires
	wordlib add 蓝港计划
	wordlib learn >/dev/null
	wordlib list | gives .word '蓝港计划 埃博拉 林火'
	wordlib list --list black | gives .word 林火
	wordlib list --learned 博拉 | gives .word 埃博拉
	wordlib list --learned --type ORG | gives .word ''
	same "$(wordlib export)" 蓝港计划
	wordlib export --format ndjson | gives .word 蓝港计划
	same "$(wordlib export --learned)" 埃博拉
}

@test "a learned word that is removed or blacklisted is never learned again" {
	put_outbreak && put_fires
	put x 财联社{1..5}月报道
	learn.sh
	wordlib remove --dry-run 埃博拉 | gives .removed 1
	learned 'white::埃博拉 white::财联社 black:PERSON:林火'
	wordlib add --list black 财联社
	wordlib remove --list black 财联社
	wordlib list --learned | wordlib remove --verbose | gives '[.removed, .absent] | @csv' 2,0
	learn.sh --full
	wordlib list | gives .word ''
	has "$(store get e1 | jq -r .contentNLP)" ' 博拉/'
	search --entity 林火 --count | gives . 5
	fails 66 'could not find' wordlib remove 埃博拉
}

@test "a word that an editor adds is theirs, and ends what was learned against it" {
	put_outbreak && put_fires
	wordlib learn >/dev/null
	wordlib add 埃博拉
	wordlib add --type PERSON 林火
	learn.sh --full
	wordlib list | gives '"\(.type):\(.word):\(.learned)"' 'PERSON:林火:null PHRASE:埃博拉:null'
	search | hotwords --type PERSON | gives .word 林火
}

@test "false names are barred under their type" {
	put_fires
	put a {推进,统筹,坚持,实施,加强}'山水{P:林田湖}草沙治理'
	put b '总理{P:岚塔尼亚}第'{1..16}次讲话
	put c '总理{L:岚塔尼亚}访问第'{1..5}站
	put d {甲,乙,丙,丁,戊}'省开发我{L:国西部}资源'
	learn.sh
	wordlib list --learned --list black | gives '"\(.word):\(.type):\(.learned.rule)"' \
		'林火:PERSON:seldom-a-name 林田湖:PERSON:inside-phrase 国西部:POSITION:inside-phrase 岚塔尼亚:POSITION:other-type'
	search | hotwords --type PERSON | gives '"\(.word):\(.docs)"' 岚塔尼亚:21
	search --count -q person:岚塔尼亚 | gives . 21
	search --count -q place:岚塔尼亚 | gives . 0
	search --entity 林田湖 | gives .id ''
}

@test "true names are kept, though they are common words or have a fixed neighbour" {
	put a '发言人{P:高峰}'{表示,回应,指出,介绍,宣布}
	put b 第{1..20}个客流高峰到来
	put c {甲,乙,丙,丁,戊}'船驶过{L:琼州}海峡'
	put d {甲,乙,丙,丁,戊}'会上委员{P:袁青岚}作报告'
	put e '{O:白宫}第'{1..20}次回应 第{1..5}'次{L:白宫}第三回应'
	wordlib learn | gives .word ''
}

@test "a name is restored when later articles show it to be true" {
	put_fires
	wordlib learn | gives .word 林火
	put h '局长{P:林火}第'{1..9}次讲话
	wordlib learn | gives '.change + .word' withdrawn林火
	learned ''
}

@test "taken-down and purged text teaches nothing, and what it taught is withdrawn" {
	put_outbreak
	echo '{"id":"e1","status":"DISABLE"}' | store put
	wordlib learn | gives .word ''
	echo '{"id":"e1","status":"ENABLE"}' | store put
	wordlib learn --full | gives .word 埃博拉
	echo '{"id":"e2","status":"DISABLE"}' | store put
	GAOKU_LEARN_WORDS=no wordlib learn | gives .change withdrawn
	echo '{"id":"e2","status":"ENABLE"}' | store put
	wordlib learn | gives .change learned
	echo '{"id":"e3","status":"DISABLE"}' | store put
	wordlib learn | gives .change withdrawn
	echo '{"id":"e3","status":"ENABLE"}' | store put
	wordlib learn --full | gives .change learned
	store delete --purge e1
	learned ''
	wordlib learn --full | gives .word ''
}

put_president() {
	put full '总统{P:安娜·柯瓦奇}抵达，总统{P:柯瓦奇}讲话'
	put short '总统{P:柯瓦奇}第'{1..5}次讲话
}

counted_people() {
	search --by entities.text --entity-type person | gives '"\(.["entities.text"]):\(.count)"' "$1"
}

@test "the only full name of a usual surname is learned as its alias, until an editor parts them" {
	put_president
	counted_people '柯瓦奇:5 安娜·柯瓦奇:1'
	wordlib learn | gives '[.list, .word, .name, .learned.nameArticles] | @csv' '"alias","安娜·柯瓦奇","柯瓦奇",6'
	counted_people 柯瓦奇:6
	search --entity 安娜·柯瓦奇 --count | gives . 6
	same "$(wordlib export --list alias)" ''
	wordlib unalias 安娜·柯瓦奇
	wordlib learn --full | gives .word ''
	counted_people '柯瓦奇:5 安娜·柯瓦奇:1'
}

@test "an editor's alias replaces a learned one" {
	put_president
	wordlib learn >/dev/null
	wordlib alias 安娜·柯瓦奇 柯瓦奇
	counted_people 安娜·柯瓦奇:6
	learned ''
}

@test "no alias is learned for a surname that has two bearers, or is seldom used alone" {
	put_president
	wordlib learn | gives .word 安娜·柯瓦奇
	put a '总统{P:彼得·柯瓦奇}抵达，总统{P:柯瓦奇}讲话' '总统{P:马丁·岚塔}抵达，总统{P:岚塔}讲话' '总统{P:岚塔}讲话'
	put b '总统{P:'{安娜,彼得}'·溪洛}抵达，总统{P:溪洛}讲话' '总统{P:溪洛}第'{1..12}次讲话
	wordlib learn | gives .word ''
}

@test "a purge leaves no copy of a name that was learned from the purged article alone" {
	put_president
	nightly.sh
	has "$(store dump)" 安娜
	store delete --purge full1
	lacks "$(store dump)" 安娜
	nightly.sh
	counted_people 柯瓦奇:5
}

@test "learn-words turns learning off" {
	put_outbreak
	GAOKU_LEARN_WORDS=no learn.sh
	learned ''
	GAOKU_LEARN_WORDS=seldom fails 78 learn-words wordlib learn
	learn.sh
	learned white::埃博拉
}
