#!/usr/bin/env bats
# What ingest removes from articles: page numbers, page credits, colour codes and padding.
# shellcheck disable=SC2154 # bats's run sets output and stderr

load ../support/helpers

# titled TITLE...: a record for each.
titled() {
	jq -nc '$ARGS.positional[] | {title: .}' --args "$@"
}

@test "a printed page's number moves from the title to a field" {
	titled '03版 -  大桥通车' 'A01版－港口扩建' '20 版 - 新书架' | ingest |
		gives '.printPage + .title' '03大桥通车 A01港口扩建 20新书架'
	titled 2024版-医保目录 3.0版-谈判完成 22版教材发行 '03版 -' | ingest |
		gives .title '2024版-医保目录 3.0版-谈判完成 22版教材发行 03版 -'
}

@test "a record of page credits is left out with a warning, unless it has a story" {
	cat >news <<-'EOF'
		{"id":"1","title":"08版 - 本版责编：王 岚 李 舟","content":"版式设计：赵云川\n云岚网版权所有，未经许可不得转载。"}
		{"id":"2","title":"一版责编 王 岚 二版责编 李 舟"}
		{"id":"3","title":"本版责编：王 岚","content":"图为大桥通车。"}
		{"id":"4","title":"本版责编：王 岚","status":"DELETE"}
		{"id":"5","title":"本版责编的一天"}
	EOF
	fails 0 'left out 2 records of page credits' ingest news
	gives .id '3 4 5' <<<"$output"
}

@test "colour codes, leaked page metadata and padding in authors' names are removed" {
	cat >news <<-'EOF'
		{"title":"\u001b[1;31m大桥\u001b[0m\u001b[K通车","content":"见\u001b]8;;http://a.cn\u0007全文\u001b]8;;\u001b\\。"}
		{"title":"[50m自由泳]","content":"<p>\u001b[31m决赛\u001b[0m[1m结束[0m</p>"}
		{"title":"港口","content":"扩建。 2024-03-05 00:00:00:0王 岚http://a.cn/1 港口 /enpproperty--> 云 岚 网 版 权 所 有 var x;"}
		{"title":"机场","content":"2024-03-05 00:00:00:0王 岚 /enpproperty-->启用。"}
	EOF
	ingest news | gives '.title + .content' '大桥通车见全文。 [50m自由泳]决赛结束 港口扩建。 机场启用。'
	ingest <<<'{"title":"水 电","author":"王　岚、李  舟 赵云川 张 平"}' |
		gives '[.title, .author]' '["水 电","王岚、李舟 赵云川 张平"]'
}

@test "an article that was stored with its debris keeps its derived id" {
	local id

	id=$(printf '%s\0' '03版 - 大桥通车' 1709568000000 $'今天\e[1m通车。' | md5sum | cut -c -32)
	echo '{"title":"03版 - 大桥通车","content":"今天\u001b[1m通车。","publishTime":"2024-03-05"}' >news
	jq -c --arg id "$id" '.id = $id' news | store put
	ingest news | store put
	search | gives '.id + .title + .content' "${id}大桥通车今天通车。"
}

@test "articles that share a URL keep their ids when they lose their page numbers" {
	local id

	id=$(printf '%s\0' http://a.cn/ 1709568000000 '03版 - 机场启用' | md5sum | cut -c -32)
	titled '01版 - 大桥通车' '02版 - 港口扩建' '03版 - 机场启用' |
		jq -c '. + {url: "http://a.cn/", publishTime: "2024-03-05"}' >news
	ingest news | store put
	ingest --split-digests news | store put
	search --count | gives . 3
	store get "$id" | gives .title 机场启用
}

@test "a padded name in a file of words is one word" {
	printf '王　岚\n小米 14\n' >words.txt
	wordlib import words.txt
	wordlib list | jq -r .word | LC_ALL=C sort | paste -sd, | grep -x '小米 14,王岚'
	wordlib remove <words.txt
	wordlib list | gives .word ''
}
