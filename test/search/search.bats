#!/usr/bin/env bats
# search. Every back end must pass these.
# shellcheck disable=SC2154 # bats's run sets output and stderr
# bats file_tags=sqlite,cluster

load ../support/helpers
load search

news() {
	store put <<-'EOF'
		{"id":"a","title":"中国人民喜迎新春","content":"改革开放以来，北京变化很大。","publishTime":"2024-02-28 08:00","materialType":"TEXT","source":"岚江日报","tags":["要闻","民生","要闻"]}
		{"id":"b","title":"国人热议６Ｇ网络","subTitle":"专家解读","content":"AIRBUS发布芯片。","publishTime":"2024-03-01 00:00","materialType":"VIDEO","source":"岚江日报","tags":["民生"]}
		{"id":"c","title":"北京发布AI芯片","content":"𠮷田访问上海，谈國務院改革。","publishTime":"2024-03-01 23:59:59","materialType":"AUDIO","source":"云岭晚报","rank":5}
		{"id":"d","title":"春耕开始","content":"各地开放农资市场。"}
	EOF
}

@test "behaves as every program does" {
	behaves_as_program search
	finds '' 北京
	news
	behaves_as_writer search
	behaves_as_writer search --count
	behaves_as_writer search --by day
}

@test "with no query it gives every article: newest first, then by id, undated last" {
	news
	store put <<<'{"id":"B","publishTime":"2024-02-29T16:00:00Z"}'
	finds 'c B b a d'
	finds 'd a B b c' --sort oldest
	finds 'B a b c d' --sort id
	finds 'c B' --limit 2
	finds '' --limit 0
}

@test "it streams every hit, however many pages they fill" {
	jq -nc 'range(12000) | {id: (. + 10000), title: "快讯", publishTime: "2024-03-01"}' | store put
	search 快讯 | jq -r .id | cmp - <(seq 10000 21999)
	search --where title=快讯 --limit 700 | jq -r .id | cmp - <(seq 10000 10699)
}

@test "a phrase is any substring of the title, subtitle or content" {
	news
	finds 'b a' 国人
	finds 'a d' --phrase 春
	finds b 家解
	finds a '来，北'
	finds c 𠮷
	finds '' 来北
	finds '' 新春改革
}

@test "case, width and Traditional characters are ignored, on both sides" {
	news
	finds b 6g網絡
	finds b ａｉｒｂｕｓ
	finds c 国务院
	finds a '來,北'
	finds b --exact 6G
}

@test "operators of query languages are searched for as text" {
	local texts=('"' '*' 'NEAR(' 'a OR b' '%' '_' "'" "\\" 'title:x' '^' '-y' '{z}' '?')

	contents "${texts[@]}" 'b a'
	for i in "${!texts[@]}"; do
		finds $((i + 1)) -- "${texts[i]}"
		finds $((i + 1)) --exact -- "${texts[i]}"
		has " $(search --fuzzy -- "${texts[i]}" | jq -r .id | paste -sd ' ') " " $((i + 1)) "
		same "$(search --count --not="${texts[i]}")" ${#texts[@]}
	done
}

@test "typography is ignored on both sides, unless the search is literal" {
	contents '“十五五”规划' F-35 '《红楼梦》研究' 安娜•柯瓦奇 $'云\u200b岚⼤桥' 启动Ⅲ级 '建成 5G 基站' 建成5G基站
	finds 1 十五五规划
	finds 2 f35
	finds 3 '"红楼梦"研究'
	finds 4 安娜·柯瓦奇
	finds 4 安娜柯瓦奇
	finds 5 云岚大桥
	finds 6 III级
	finds '7 8' 5G基站
	finds '7 8' '5G 基站'
	finds 1 --exact 十五五规划
	finds 1 --literal '”规划'
	finds '' --literal 十五五规划
	finds 8 --literal 5g基站
}

@test "a match crosses no comma, full stop or paragraph, and numbers and words stay apart" {
	contents 北京，上海 北京。上海 3.5 3-5 '3 5' 'the rapist' 35
	store put <<<'{"id":"8","content":"北京\n上海"}'
	finds '' 北京上海
	finds 7 35
	finds 3 3.5
	finds 4 3—5
	finds '' therapist
}

@test "a phrase finds just what a plain scan finds, with and without --literal" {
	python3 "$ROOT/test/search/scan_phrases.py" "${GAOKU_TEST_SEED:-1}" 80 news >cases
	store put news
	while IFS='|' read -r usual literal query; do
		same "$query: $(sorted_ids -- "$query")" "$query: $usual"
		same "$query: $(sorted_ids --literal -- "$query")" "$query: $literal"
	done <cases
	same "$(wc -l <cases)" 80
}

@test "queries must all match, or one with --any, and --not excludes" {
	news
	finds c 北京 芯片
	finds 'c b a' --any 北京 芯片
	finds a 北京 --not 芯片
	finds d --not 北京 --not 芯片
	finds 'b a' --any 北京 芯片 --not 上海
}

@test "a thousand queries are not too many" {
	news
	mapfile -t many < <(seq -f '无%g' 1000)
	finds d --any "${many[@]}" 春耕
	finds d "${many[@]/#/--not=}" 春耕
}

@test "--in looks only in the titles, subtitle included, or only in the content" {
	news
	finds c --in title 北京
	finds a --in content 北京
	finds b --in title 专家
	finds '' --in content --exact 专家
	finds 'b a d' --in title --not 北京
}

@test "--exact begins and ends on word boundaries" {
	news
	finds b --exact 国人
	finds a --exact 中国人民
	finds a --exact 改革开放
	finds c --exact ai
	finds b --exact 专家
	finds '' --exact 家解
	finds 'c a d' --exact --not 国人
	finds 'c b' --exact --any 国人 ai
}

@test "--exact finds a term that is kept as one word, and looks past a false start" {
	store put -c words <<<'{"id":"white:PHRASE:改革开放","word":"改革开放","list":"white"}'
	contents 坚持改革开放 '中国人民说，国人当自强'
	store get 1 | gives '.contentNLP | test("改革开放/")' true
	finds 1 --exact 改革开放
	finds 2 --exact 国人
}

@test "--fuzzy takes some of the words, and --min-match says how many" {
	contents 北京的芯片工厂 北京的芯片 北京的天气 上海的天气
	finds '1 2 3' --fuzzy --sort id 北京的芯片工厂
	finds '1 2' --fuzzy --sort id --min-match 2 北京的芯片工厂
	finds '1 2' --fuzzy --sort id --min-match 75% '工厂 芯片 北京'
	finds 1 --fuzzy --min-match 100% 工厂，芯片，北京
	finds 1 --fuzzy --min-match 9 北京芯片工厂
}

@test "--fuzzy ranks more words above fewer, and a title above the content" {
	jq -nc 'range(20) | {id: "x\(.)", title: "各地天气", content: "今天各地天气晴好"}' | store put
	store put <<-'EOF'
		{"id":"1","title":"各地新闻","content":"今天各地芯片上市"}
		{"id":"2","title":"芯片新闻","content":"今天各地新品上市"}
		{"id":"3","title":"芯片工厂","content":"今天各地新品上市"}
	EOF
	finds '3 2 1' --fuzzy 芯片工厂
	finds 3 --fuzzy --limit 1 芯片工厂
}

@test "--entity finds a name, not its characters, with or without stored entities" {
	printf '%s\n' '{"id":"1","content":"记者在北京采访了王小明。"}' \
		'{"id":"2","content":"他考上了北京大学。"}' >news
	store put news
	finds 1 --entity 北京
	segment news | store put
	finds 1 --entity 北京 --entity 王小明
	finds 2 --entity 北京大學
	finds '' --entity 小明
	finds '' --entity 北京 --in title
}

@test "a date includes its whole day, in GAOKU_TZ and under any TZ" {
	news
	TZ=America/Lima finds 'c b' --since 2024-03-01 --until 2024-03-01
	finds a --until 2024-02-29
	finds a --until 2024-02
	finds c --since '2024-03-01 00:01'
	GAOKU_TZ=UTC finds c --since 2024-03-01
}

@test "spans count back from GAOKU_NOW, or from the clock" {
	news
	GAOKU_NOW='2024-03-02 06:00' finds c --since 12h
	GAOKU_NOW='2024-03-02 06:00' finds 'c b a' --since 3d
	GAOKU_NOW='2024-03-02 06:00' finds 'b a' --until 12h
	store put <<<"{\"id\":\"now\",\"publishTime\":$(date +%s)}"
	finds now --since 1h
}

@test "only enabled articles are found, unless --status asks for others" {
	news
	store disable a
	store delete c
	finds '' 北京
	finds a --status disable 北京
	finds 'c a' --status DISABLE,DELETE
	finds 'c b a d' --status all
	finds c --where status=DELETE
}

@test "--material-type and --where select by value" {
	news
	finds b --material-type VIDEO
	finds 'c b' --material-type VIDEO,AUDIO
	finds 'b a' --where source=岚江日报
	finds a --where source=岚江日报 --where tags=要闻
	finds c --where rank=5
	finds d --where source=
	finds '' --where source=岚江
	finds '' --where "source=' OR 1=1 --"
}

@test "--event and --unfiled select by filing" {
	news
	store put -c events <<<'{"id":"20240301001","eventName":"芯片发布","eventTime":"2024-03-01"}'
	jq -nc '("b", "c") | {id: ., relationEvent: {eventId: "20240301001"}}' | store put
	finds 'c b' --event 20240301001
	finds 'c b' --where relationEvent.eventName=芯片发布
	finds '' --where relationEvent.eventName=别的
	finds 'a d' --unfiled
	finds a --unfiled 北京
	search --by relationEvent.eventName | gives '.[]' '芯片发布 2 null 2'
	finds 20240301001 -c events --since 2024-03-01 芯片
}

@test "--by counts by period, empty ones included and the undated last" {
	news
	search --by day | gives '.day, .count' '2024-02-28 1 2024-02-29 0 2024-03-01 2 null 1'
	search --by month 芯片 | gives '.month, .count' '2024-03 2'
	search --by day --since 2024-02-29 --until 2024-03-02 | gives .count '0 2 0'
	search --by day --since 2020-01-01 --until 2020-01-02 | gives .count '0 0'
	search --by week 北京 | gives '.week, .count' '2024-02-26 2'
	GAOKU_NOW=2024-03-03 search --by day --since 2d | gives 'select(.day > "2024-03-01").count' '0 0'
	search --by day 没有 | gives . ''
}

@test "--by counts articles by a field's values, commonest first" {
	news
	search --by source | gives '.source, .count' '岚江日报 2 云岭晚报 1 null 1'
	search --by tags | gives '.tags, .count' '民生 2 要闻 1 null 2'
	search --by materialType | gives .materialType 'AUDIO TEXT VIDEO null'
	search --by source --limit 1 | gives .source 岚江日报
}

@test "a request that makes no sense is refused" {
	fails 64 'a query is empty' search ''
	fails 64 'empty' search --event ''
	fails 64 'only one of' search --exact --fuzzy 北京
	fails 64 'needs --fuzzy' search --min-match 2 北京
	fails 64 'neither a number nor a percentage' search --fuzzy --min-match 120% 北京
	fails 64 'is not FIELD=VALUE' search --where source
	fails 64 'later than --until' search --since 2024-03-02 --until 2024-03-01
	fails 64 --since search --since someday
	fails 64 ENABLE search --status gone
	fails 64 UTF-8 search $'\xb1\xb1\xbe\xa9'
}

@test "a title that looks like a formula is text in CSV" {
	store put <<<'{"id":"1","title":"=1+1"}'
	has "$(search --format csv --fields id,title)" "'=1+1"
}

@test "a terminal gets highlighted snippets, and never a user's escape codes" {
	jq -nc '{id: "1", title: "标题\u001b[2J", content: ("前" * 300 + "國務院" + "后" * 300)}' | store put
	run -0 on_terminal 'env -u NO_COLOR search 国务院'
	same ${#lines[@]} 2
	has "${lines[1]}" $'前\e[1;31m國務院\e[m后'
	lacks "$output" $'\e[2J'
	lacks "$(on_terminal 'NO_COLOR=1 search 国务院')" $'\e'
	has "$(on_terminal search | head -1)" publishTime
}

@test "a snippet shows the whole word for --exact, and the place with most of the terms" {
	local gap

	gap=$(printf '今天天气晴好。%.0s' {1..30})
	contents "中国人民欢迎。${gap}国人当自强。" "芯片。${gap}北京的芯片工厂。$gap"
	has "$(on_terminal 'env -u NO_COLOR search --exact 国人')" $'\e[1;31m国人\e[m当自强'
	has "$(on_terminal 'NO_COLOR=1 search --fuzzy 北京芯片工厂')" 北京的芯片工厂
	has "$(on_terminal "search '北京 工厂'")" 'give each term as an argument'
}

@test "on a terminal an empty window names the archive's dates; a pipe gets silence" {
	has "$(on_terminal search)" 'the collection "articles" is empty'
	news
	has "$(on_terminal 'search --until 2020')" 'the archive runs from 2024-02-28 to 2024-03-01'
	run -0 search --until 2020
	same "$output" ''
}

@test "--entity also finds a name that only the word library knows" {
	echo '{"id":"1","content":"昨晚云中鹤舞开播了。"}' | segment | store put
	search --entity 云中鹤舞 | gives .id ''
	wordlib add --type PERSON 云中鹤舞
	search --entity 云中鹤舞 | gives .id 1
}
