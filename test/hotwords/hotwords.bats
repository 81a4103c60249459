#!/usr/bin/env bats

load ../support/helpers

# articles CONTENT...: a record for each.
articles() {
	jq -nc '$ARGS.positional | to_entries[] | { id: "a\(.key)", content: .value }' --args "$@"
}

# repeated COUNT CONTENT
repeated() {
	jq -nc --arg content "$2" "range($1) | { content: \$content }"
}

@test "hotwords behaves as every program does" {
	articles 芯片产业 >one.ndjson
	behaves_as_program hotwords
	behaves_as_reader '{"content":"芯片"}' hotwords
	behaves_as_writer hotwords one.ndjson
}

@test "it counts occurrences and articles, in titles and content, most frequent first" {
	printf '%s\n' '{"title":"芯片","content":"芯片，芯片，汽车"}' '{"content":"汽车，芯片，港口"}' |
		hotwords | gives . '{"word":"芯片","freq":4,"docs":2} {"word":"汽车","freq":2,"docs":2} {"word":"港口","freq":1,"docs":1}'
	[[ ! -e $GAOKU_HOME ]]
}

@test "ties go to the word in more articles, and then do not depend on the input's order" {
	articles 港口，港口 汽车，铁路 铁路，汽车 | hotwords | gives .word '汽车 铁路 港口'
	articles 铁路，汽车 汽车，铁路 港口，港口 | hotwords | gives .word '汽车 铁路 港口'
}

@test "--top and --min-freq cut the list" {
	articles 芯片，芯片，芯片，汽车，汽车，港口 >in.ndjson
	hotwords --top 1 in.ndjson | gives .word 芯片
	hotwords --min-freq 2 in.ndjson | gives .word '芯片 汽车'
}

@test "stop words, numbers, dates, marks and single characters are left out" {
	articles '我们已经在2024年3月1日买了三个，12.5%……——3000，第五，水，芯片！' | hotwords | gives .word 芯片
}

@test "an established compound is one word" {
	articles 坚持改革开放，推进改革 | hotwords | gives .word '坚持 推进 改革 改革开放'
}

@test "spellings that differ in case, width or script are one word" {
	wordlib add 6g网络
	articles 6G网络 ６Ｇ网络 | hotwords | gives '[.freq, .docs]' '[2,2]'
	articles 铁路 鐵路 铁路 | hotwords | gives '[.word, .freq]' '["铁路",3]'
}

@test "AI counts once in AIRBUS发布AI芯片" {
	wordlib add AI
	articles AIRBUS发布AI芯片 | hotwords | gives 'select(.word | test("AI")) | [.word, .freq]' \
		'["AI",1] ["AIRBUS",1]'
}

@test "black and stop words are left out, and a white word is whole, also in stored words" {
	articles 蓝湾论坛，芯片，汽车，港口 | segment --fast >in.ndjson
	wordlib add 蓝湾论坛
	wordlib add --list black 芯片
	wordlib add --list stop 汽车
	hotwords in.ndjson | gives .word '港口 蓝湾论坛'
}

@test "words that a record carries are used if they spell its text" {
	echo '{"content":"芯片产业","contentNLP":"芯片产/n 业/n"}' | hotwords | gives .word 芯片产
	echo '{"content":"港口","contentNLP":"芯片/n"}' | hotwords | gives .word 港口
}

@test "any outlet's datelines, credits and notices stay out" {
	local text

	for text in '云岚网消息（晚间播报）：芯片' '江城社武汉3月1日电（记者 王岚）芯片' '江城社武漢3月1日電（記者 王嵐）芯片' \
		'据江城社武汉三月一日电 芯片' '江城通武汉3月1日 - 芯片' '云岚AI快讯，芯片' '〔记者王岚／台北报道〕芯片' \
		$'本报讯 芯片（责编：李文）\n责任编辑：张平' '芯片。[责任编辑：李文]' '芯片【编辑:张三】（原标题：港口开工）' \
		$'芯片。\n责任编辑 张平 校对 李文' $'芯片。\n来源：云岚日报' $'芯片。\n更多内容请关注云岚客户端' \
		$'芯片。\n云岚传媒版权所有，未经许可不得转载。'; do
		articles "$text" | hotwords | gives .word 芯片
	done
}

@test "links, e-mail addresses, colour codes and page credits stay out" {
	local text

	for text in '芯片 https://www.example.com/news/detail.html?utm_source=weibo' \
		'（http：//20th.example.cn）芯片' 'www.example.xyz芯片' 'news.example.com.cn/a/b，芯片' \
		'HTTP://10.0.0.1:8080/index 芯片' '芯片 wang.lan@example.org' $'\e[1;31m芯片\e[0m' \
		$'芯片。\n本期统筹：王岚\n投稿邮箱：ab@example.cn （请注明栏目）' \
		芯片。受访者供图 '芯片（据江城社电）' $'芯片。\n一版责编：王 岚 赵云川 二版责编：李 舟'; do
		articles "$text" | hotwords | gives .word 芯片
	done
	articles 'Booking.com AI/VR Node.js' | hotwords | gives .word 'AI Booking Node VR js'
	wordlib add example.com
	articles 'example.com http://example.com/a' | hotwords | gives '[.word, .freq]' '["example.com",1]'
}

@test "the same words count where they are the story" {
	local word text

	while read -r word text; do
		articles "$text" | hotwords | gives "select(.word == \"$word\") | .word" "$word"
	done <<-'EOF'
		胜诉 法院认定版权所有者胜诉。
		日报 据云岚日报报道，港口关闭。
		游客 更多外国游客关注中国春节
		留学 了解更多中国文化是他来华留学的原因
		侵权 法院认定该网站转载未注明出处，构成侵权。
		作品 未经许可不得转载他人作品，法院今天明确。
		外长 记者：请问外长如何看待两国关系
		巨头 互联网巨头腾讯，今天发布财报。
		董事长 国家电网董事长3月1日电话慰问员工。
	EOF
}

@test "words that only begin with a numeral are counted" {
	articles '五一假期，多元文化，一线城市，二十大，三四个' | hotwords |
		gives 'select(.word | test("[一多十三]")) | .word' '一线 二十大 五一 多元'
}

@test "--new proposes no run that would hide a person's name" {
	articles 昨天总统蓝湾讲话 会见总统蓝湾之后 陪同总统蓝湾访问 批评总统蓝湾政策 >in.ndjson
	repeated 40 铁路运输保持平稳，市场供应充足 >>in.ndjson
	hotwords --new in.ndjson | gives 'select(.word | test("总统")) | .word' ''
	sed s/总统/星链/ in.ndjson | hotwords --new | gives .word 星链蓝湾
}

@test "only enabled articles count, unless --status asks" {
	printf '%s\n' '{"content":"芯片"}' '{"content":"汽车","status":"DISABLE"}' >in.ndjson
	hotwords in.ndjson | gives .word 芯片
	hotwords --status all in.ndjson | gives .word '汽车 芯片'
	hotwords --status disable in.ndjson | gives .word 汽车
}

@test "a record with no text field is rejected with advice" {
	fails 65 'ingest makes articles' hotwords <<<'{"正文":"芯片"}'
}

@test "--by counts each period apart, in the archive's zone, and undated articles last" {
	cat >in.ndjson <<-'EOF'
		{"content":"港口"}
		{"content":"汽车","publishTime":"2024-03-31T17:00:00Z"}
		{"content":"芯片","publishTime":"2024-03-30T12:00:00+08:00"}
		{"content":"芯片，铁路","publishTime":"2024-03-31T12:00:00+08:00"}
	EOF
	hotwords --by month --top 1 in.ndjson | gives '[.month, .word, .freq]' \
		'["2024-03","芯片",2] ["2024-04","汽车",1] [null,"港口",1]'
	hotwords --by week --top 1 in.ndjson | gives .week '2024-03-25 2024-04-01 null'
	hotwords --by day --top 1 in.ndjson | gives .day '2024-03-30 2024-03-31 2024-04-01 null'
}

@test "--type keeps people, places, works or listed words" {
	articles '市长林致远在上海推荐《渡口》和茶叶，林致远说要因地制宜。' >in.ndjson
	hotwords --type PERSON in.ndjson | gives '[.word, .freq]' '["林致远",2]'
	hotwords --type position in.ndjson | gives .word 上海
	hotwords --type LITERARY in.ndjson | gives .word 渡口
	hotwords --type GOODS in.ndjson | gives .word 茶叶
	hotwords --type IDIOM in.ndjson | gives .word 因地制宜
	fails 64 PERSON hotwords --type nobody in.ndjson
}

@test "--rising ranks by the evidence of a rise, and no one article can make one" {
	{ repeated 50 发展，铁路 && repeated 50 发展; } >before.ndjson
	{ repeated 8 发展，台风 && repeated 1 发展，铁路 && repeated 1 "发展$(printf '，彩票%.0s' {1..50})"; } |
		hotwords --rising --against before.ndjson >out.ndjson
	gives '[.word, .docs, .baseDocs]' '["台风",8,0] ["彩票",1,0]' <out.ndjson
	# 2 (8 ln(8/.727) + 2 ln(2/9.273) + 100 ln(100/92.73))
	gives 'select(.word == "台风") | .score' 47.33 <out.ndjson
}

@test "--rising needs a baseline with articles" {
	touch empty.ndjson
	fails 64 --against hotwords --rising </dev/null
	fails 65 'has no articles' hotwords --rising --against empty.ndjson </dev/null
	fails 66 absent hotwords --rising --against absent </dev/null
}

@test "--new finds a word that the dictionary lacks, ready for wordlib add" {
	articles 各地发展星链港湾经济 专家认为星链港湾前景广阔 建设星链港湾需要耐心 企业看好星链港湾项目 \
		事故造成3人受伤 火灾导致5人受伤 地震已有12人受伤 >in.ndjson
	repeated 40 铁路运输保持平稳，市场供应充足 >>in.ndjson
	hotwords --new in.ndjson | gives '[.word, .freq]' '["星链港湾",4]'
	hotwords --new in.ndjson | wordlib add
	wordlib list | gives .word 星链港湾
	hotwords --new in.ndjson | gives .word ''
}

@test "--text reads plain text, HTML and .docx" {
	printf '\xef\xbb\xbf芯片\r\n\r\n港口\r\n' >a.txt
	echo '<html><script>铁路</script><body><p>芯片</p></body></html>' >b.html
	docx c.docx '<w:p><w:r><w:t>芯</w:t></w:r><w:r><w:t>片</w:t></w:r><w:del><w:delText>铁路</w:delText></w:del></w:p>'
	hotwords --text a.txt b.html c.docx | gives '[.word, .freq, .docs]' '["芯片",3,3] ["港口",1,1]'
	hotwords --text <b.html | gives .word 芯片
	iconv -t gb18030 <<<芯片 | hotwords --text --encoding gb18030 | gives .word 芯片
}

@test "a document that cannot be read is named, and nothing is saved" {
	echo 芯片 >good.txt
	echo plain >old.doc
	docx cut.docx '<w:p><w:t>芯片'
	fails 65 'old.doc": it is not in the .docx format' hotwords --text good.txt old.doc
	fails 65 'cut.docx": it is damaged' hotwords --text --save upload good.txt cut.docx
	hotwords --saved | gives .name ''
}

@test "analyses are saved, listed, shown, replaced and forgotten" {
	articles 芯片，芯片，汽车 | hotwords --save 三月 >printed.ndjson
	hotwords --show 三月 | cmp - printed.ndjson
	hotwords --show 三月 --top 1 | gives .word 芯片
	articles 港口 | hotwords --save 三月 >/dev/null
	hotwords --saved | gives '[.name, .words]' '["三月",1]'
	hotwords --forget 三月
	fails 66 'no analysis is saved as "三月"' hotwords --show 三月
	fails 66 'no analysis' hotwords --forget 三月
}

@test "a saved analysis is not replaced after a missing file, or by nothing but bad records" {
	articles 芯片 | hotwords --save kept >/dev/null
	fails 66 'nothing was saved' hotwords --save kept absent.ndjson
	fails 65 'nothing was saved' hotwords --save kept <<<oops
	hotwords --show kept | gives .word 芯片
}

@test "input that was cut short replaces a saved analysis only by force" {
	repeated 100 芯片，汽车，港口 | hotwords --save kept >whole.ndjson
	fails 65 'articles of "kept" would go from 100 to 0' hotwords --save kept </dev/null
	fails 65 'from 100 to 70' hotwords --save kept <(repeated 70 芯片，汽车，港口)
	fails 65 'words of "kept" would go from 3 to 1' hotwords --counted --save kept <(head -1 whole.ndjson)
	hotwords --show kept | cmp - whole.ndjson
	repeated 90 芯片 | hotwords --save kept | gives .freq 90
	repeated 2 芯片 | hotwords --save kept --force >/dev/null
	hotwords --show kept | gives .freq 2
}

@test "options that contradict each other are refused" {
	fails 64 'stand alone' hotwords --saved --show a
	fails 64 'do not go with' hotwords --new --by day
}

@test "a terminal gets a table" {
	articles 芯片 >in.ndjson
	same "$(on_terminal 'hotwords in.ndjson' | tr -s ' ')" $'word freq docs\n芯片 1 1'
}
