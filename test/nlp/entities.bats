#!/usr/bin/env bats
# segment's entities. unit/tagger.c has the kernels, and each rule on made-up labels.
# shellcheck disable=SC2154 # bats's run sets output and stderr

load ../support/helpers

ARTICLE='{"id":"1","title":"张伟明访问巴黎","content":"王建国说，清华大学在上海设了分校。"}'

article() {
	jq -nc --arg text "$1" '{id: "1", content: $text}'
}

# finds TEXT NAMES: NAMES is as in "张伟明/PERSON 上海/POSITION".
finds() {
	article "$1" | segment | gives '.entities[] | "\(.text)/\(.type)"' "$2"
}

# news COUNT: articles that differ in their names and in the lengths of their sentences.
news() {
	jq -nc --argjson count "$1" '
		["张伟明", "王建国", "马克龙", "欧阳文华", "李小龙"] as $people
		| ["上海", "乌鲁木齐", "巴黎", "河北省", "新加坡", "成都", "肯尼亚"] as $places
		| range($count) as $i
		| {id: "\($i)", title: "\($people[$i % 5])访问\($places[$i % 7])", content: (
			"代表们认真讨论了今年的计划，" * ($i % 11 + 1)
			+ "\($people[$i % 3])说，清华大学将在\($places[$i % 4])设立分校。会议于\($i)日结束。")}'
}

# The article as segment leaves it, but with an entity that the tagger would never find.
planted() {
	segment <<<"$ARTICLE" |
		jq -c '.entities = [{text: "分校", type: "ORG", field: "content", start: 14, end: 16}]'
}

# kernel_matches NAME
kernel_matches() {
	run -0 "$GAOKU_BUILD/unit/tagger" -p "/kernel/$1"
	has "$output" "ok 1 /kernel/$1"
	[[ $output != *SKIP* ]] || skip "this processor lacks $1"
	news 100 >news.ndjson
	GAOKU_KERNEL=portable segment news.ndjson >portable.ndjson
	GAOKU_KERNEL=$1 segment news.ndjson | cmp - portable.ndjson
}

@test "people, places and organisations are listed in order, the title's first" {
	segment <<<"$ARTICLE" | gives '.entities[] | [.text, .type, .field, .start, .end]' \
		"$(printf '%s ' '["张伟明","PERSON","title",0,3]' '["巴黎","POSITION","title",5,7]' \
			'["王建国","PERSON","content",0,3]' '["清华大学","ORG","content",5,9]'
		)"'["上海","POSITION","content",10,12]'
}

@test "a text without names has an empty list" {
	finds '大会今天开幕。' ''
	article 'John Smith flew to Paris.' | segment | gives .entities '[]'
}

@test "positions count code points, past emoji, rare characters and line breaks" {
	article $'😀𠮷。\r\nＡＢ　张伟明昨天去了上海' | segment |
		gives '.entities[] | [.text, .start, .end]' '["张伟明",8,11] ["上海",15,17]'
}

@test "a name in Traditional characters is found, and keeps its spelling" {
	finds '張偉明昨天從廣州飛往東京。' '張偉明/PERSON 廣州/POSITION 東京/POSITION'
}

@test "a name that the dictionary lacks is one word" {
	article '王毅会见泽连斯基，记者走访雄安新区' >article.ndjson
	segment article.ndjson |
		gives .contentNLP '王毅/nr 会见/n 泽连斯基/nr ，/w 记者/n 走访/v 雄安新区/ns'
	run -0 segment --fast article.ndjson
	lacks "$output" 泽连斯基/
}

@test "a transliterated name is whole" {
	finds '王毅会见泽连斯基，记者走访北京' '王毅/PERSON 泽连斯基/PERSON 北京/POSITION'
	finds '作家马克·吐温生于美国。' '马克·吐温/PERSON 美国/POSITION'
}

@test "titles and marks are not part of a name" {
	finds '王教授说，总经理张伟明先生到了。' '王/PERSON 张伟明/PERSON'
}

@test "a known place, a movement, a side and a weapon are not people" {
	finds '哈马斯的代表昨天抵达贝鲁特。' '哈马斯/ORG 贝鲁特/POSITION'
	article '乌方称，乌军发射了“海马斯”火箭弹。' | segment |
		gives '.entities[] | select(.type == "PERSON")' ''
}

@test "leaders in a list stay people" {
	finds '法国总统马克龙、塞尔维亚总统武契奇、德国总理朔尔茨出席。' \
		'法国/POSITION 马克龙/PERSON 塞尔维亚/POSITION 武契奇/PERSON 德国/POSITION 朔尔茨/PERSON'
}

@test "a second run changes nothing" {
	segment <<<"$ARTICLE" >once.ndjson
	segment once.ndjson | cmp - once.ndjson
}

@test "entities whose stamp fits are reused, whatever else has changed" {
	echo 设了分校 >words
	planted | jq -c '.source = "新华社"' | segment --words words | gives '.entities[].text' 分校
}

@test "a changed title or content is tagged again" {
	planted | jq -c '.title = "开幕"' | segment | gives '.entities[].text' '王建国 清华大学 上海'
	planted | jq -c '.content = "开幕"' | segment | gives '.entities[].text' '张伟明 巴黎'
}

@test "entities from another model, or with no stamp, are replaced" {
	local names='张伟明 巴黎 王建国 清华大学 上海'

	planted | jq -c '.entityStamp |= "old" + .' | segment | gives '.entities[].text' "$names"
	planted | jq -c 'del(.entityStamp)' | segment | gives '.entities[].text' "$names"
}

@test "a white word beats an entity in the words, and leaves the entities as they are" {
	printf '%s\n' 明访问 >words
	segment --words words <<<"$ARTICLE" >out.ndjson
	gives '.titleNLP | test(" 明访问/nz 巴黎/ns$")' true <out.ndjson
	gives .entities "$(segment <<<"$ARTICLE" | jq -c .entities)" <out.ndjson
}

@test "the entities do not depend on --jobs" {
	news 1000 >news.ndjson
	segment --jobs 1 news.ndjson >one.ndjson
	gives 'select(.entities == []).id' '' <one.ndjson
	segment --jobs 3 news.ndjson | cmp - one.ndjson
}

@test "an article's entities do not depend on its neighbours" {
	news 60 >news.ndjson
	segment news.ndjson >together.ndjson
	tac news.ndjson | segment | tac | cmp - together.ndjson
	sed -n 17p news.ndjson | segment | cmp - <(sed -n 17p together.ndjson)
}

@test "a long text without punctuation has each of its names once" {
	jq -nc '{id: "1", content: ("随后张伟明又去了乌鲁木齐看望朋友们" * 500)}' | segment |
		gives '.entities | group_by(.text)[] | [.[0].text, length]' '["乌鲁木齐",500] ["张伟明",500]'
}

@test "the AVX2 kernel gives what the portable one does" {
	kernel_matches avx2
}

@test "the AVX-512 kernel gives what the portable one does" {
	kernel_matches avx512
}

@test "an unknown kernel is refused, and the usable ones are named" {
	GAOKU_KERNEL=abacus fails 78 'kernel "abacus"' segment <<<"$ARTICLE"
	has "$stderr" portable
	same "$output" ''
}

@test "the tagger's windows, queue and rules pass their unit tests" {
	"$GAOKU_BUILD/unit/tagger" -s /kernel/avx2 -s /kernel/avx512
}

@test "a name padded with a wide space is one name, and is found without the space" {
	finds '出席会议的有王　岚、李　舟、赵云川。' '王　岚/PERSON 李　舟/PERSON 赵云川/PERSON'
	article '出席会议的有王　岚、李　舟、赵云川。' | segment | store put
	[ "$(search --count --entity 王岚)" = 1 ]
}

@test "a newspaper in title marks is an organisation and not a work" {
	article '据《滨海晚报》报道，小说《渡口》再版了。' | segment >in.ndjson
	hotwords --type ORG in.ndjson | gives .word 滨海晚报
	hotwords --type LITERARY in.ndjson | gives .word 渡口
}
