#!/usr/bin/env bats
# bats file_tags=sqlite,cluster

load ../support/helpers

setup() {
	scratch_home
	export GAOKU_NOW=2026-03-25
}

# articles PREFIX DAY CONTENT...: a record for each content.
articles() {
	jq -nc --arg prefix "$1" --arg day "$2" '$ARGS.positional | to_entries[] |
		{id: "\($prefix)\(.key)", publishTime: $day, content: .value}' --args "${@:3}"
}

visit() {
	articles visit 2026-03-24 \
		'双方同意发展合作关系，加快发展新质生产力，深化合作，发展关系。' \
		'据新华社和财联社，培育新质生产力有助于发展合作，发展关系，扩大合作。' \
		'央视网的记者看到，新质生产力带动了发展，合作推动发展，关系更加紧密。' \
		'云岚日报称，壮大新质生产力要靠合作，也要靠发展，新华社说关系重大。'
}

words() {
	hotwords --distinctive "$@" | jq -r .word | xargs
}

@test "without a store, a whole term leads in place of common words, its parts and credits" {
	visit >visit.ndjson
	hotwords --top 1 visit.ndjson | gives .word 发展
	hotwords --distinctive --top 1 <visit.ndjson | gives '.word, .freq, .docs' '新质生产力 4 4'
	for word in 生产力 新华社 财联社 联社 央视网 央视 记者 日报; do
		lacks " $(words visit.ndjson) " " $word "
	done
}

@test "an article's own source and its column's label are not words" {
	jq -nc 'range(3) | {title: "【海岸观察】青溪码头迎来首艘货轮", source: "Tidewire",
		content: "Tidewire 派人到了码头。"}' >port.ndjson
	has "$(words port.ndjson)" 码头
	lacks "$(words port.ndjson)" Tidewire
	lacks "$(words port.ndjson)" 海岸
}

@test "a stock word of today's news is not unusual for being new to the dictionary" {
	jq -nc 'range(30) | {content: ("发力，发力，霜冻，" + "的，" * 200)}' >stock.ndjson
	same "$(words -n 1 stock.ndjson)" 霜冻
}

@test "what the rest of the archive always says is not distinctive" {
	jq -nc 'range(400) | {id: "old\(.)", publishTime: "2026-0\(. % 2 + 1)-1\(. % 9)",
		content: ("茶园，" * 60)}' >old.ndjson
	jq -nc 'range(40) | {id: "new\(.)", publishTime: "2026-03-24",
		content: "茶园，茶园，茶园，霜冻，霜冻"}' >new.ndjson
	same "$(words -n 1 new.ndjson)" 茶园
	same "$(words -n 1 --against old.ndjson new.ndjson)" 霜冻
	store put new.ndjson
	same "$(words -n 1 new.ndjson)" 茶园
	store put old.ndjson
	same "$(words -n 1 new.ndjson)" 霜冻
	search --until 2026-02 | store disable
	same "$(words -n 1 new.ndjson)" 茶园
}

@test "it goes with --by and --type, but not with --rising or --new" {
	visit | hotwords --distinctive --by day --top 1 | gives '.day, .word' '2026-03-24 新质生产力'
	articles a 2026-03-24 '中国代表访问了中国的伙伴莫桑比克。' '莫桑比克欢迎中国。' |
		hotwords --distinctive --type POSITION --top 1 | gives .word 莫桑比克
	fails 64 --rising hotwords --distinctive --rising --against /dev/null
	fails 64 --distinctive hotwords --distinctive --new
}
