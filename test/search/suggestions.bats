#!/usr/bin/env bats
# bats file_tags=sqlite,cluster
# What a terminal is told about near names and taken-down articles when a search finds nothing.

load ../support/helpers

setup() {
	scratch_home
	segment <<-'END' | store put
		{"id":"a","title":"会见","content":"乌克兰总统泽连斯基会见了外交部长王毅。","publishTime":"2024-03-01"}
		{"id":"b","title":"访问","content":"外交部长王毅在重庆出席会议。","publishTime":"2024-03-02"}
		{"id":"off","title":"密件泄露","content":"记者林致远在成都报道。","publishTime":"2024-03-03"}
	END
}

# offers NAME ARGUMENTS
offers() {
	has "$(on_terminal "search $2")" "did you mean $1?"
}

@test "a misspelled name is offered the names that the archive has" {
	offers 泽连斯基 泽连斯机
	offers 泽连斯基 '--entity 泽连司机'
	offers 泽连斯基 '--entity 泽连'
	offers 泽连斯基 "-q '会见 person:泽联斯其基'"
	offers 泽连斯基 "-q '泽连斯机 NEAR/9 王毅'"
	offers 王毅 '--count 王亿'
	same "$(search 泽连斯机 2>&1)" ''
}

@test "a name in pinyin is offered its characters" {
	offers 王毅 wangyi
	offers 王毅 "'Wáng Yì'"
	offers 王毅 'wang yi'
	offers 王毅 "--entity 'wang yi'"
	offers 王毅 "-q 'wang yi'"
	offers 重庆 chongqing
}

@test "no name is offered for a term that is known, excluded or unlike any name" {
	for arguments in '泽连斯基 重庆' '--entity 王毅 --since 2025' '汽车 --not 泽连斯机' 王牌 wang; do
		same "$(on_terminal "search $arguments" | grep -c 'found nothing\|mean')" 1
	done
}

@test "a taken-down match is told of, unless the account may not see it, and lends no names" {
	offers 林致远 林志远
	store disable off
	has "$(on_terminal 'search 密件')" 'only 1 taken-down article matches; add --status all'
	has "$(on_terminal 'search --entity 林致远')" taken-down
	lacks "$(on_terminal 'search 密件 --since 2025')" taken-down
	for arguments in 林志远 linzhiyuan '--status all 林志远'; do
		lacks "$(on_terminal "search $arguments")" 林致远
	done
	same "$(GAOKU_HIDE_TAKEN_DOWN=1 on_terminal 'search 密件')" 'search: found nothing'
}
