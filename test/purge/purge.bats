#!/usr/bin/env bats
# store delete --purge: the text goes from every place that had a copy, and all else keeps working.
# shellcheck disable=SC2154 # bats's run sets output and stderr
# bats file_tags=sqlite,cluster

load ../support/helpers
load ../docflow/docflow-runs

HEADLINE=岚江化工厂深夜排污被查处
BODY=知情人周慕白举报该厂私设暗管，废水𠮷直排河道已有三年。
TEA=青溪县春茶全面开采
FIRST=20240301001

setup() {
	scratch_home
	export GAOKU_NOW=2024-03-03 PATH=$PATH:$ROOT/pipelines
	{
		article secret "$HEADLINE" "市长林致远出席会议并讲话。$BODY"
		article tea "$TEA" 市长林致远出席会议并讲话。茶农开始采摘。
	} | segment | store put
}

# article ID TITLE CONTENT
article() {
	jq -nc --arg id "$1" --arg title "$2" --arg content "$3" \
		'{$id, $title, $content, publishTime: "2024-03-01T08:00:00+08:00"}'
}

file_under_suggestions() {
	search --sort id | events suggest --min-articles 1 | events add >/dev/null
	archive.sh
}

# The store's records; on a cluster, also the documents of every index, live or not.
all_records() {
	store dump
	[[ ${GAOKU_TEST_CLUSTER:-} ]] || return 0
	cluster POST "/$TEST_PREFIX*/_refresh" >/dev/null
	cluster GET "/$TEST_PREFIX*/_search?size=10000" | jq -c '.hits.hits[]'
}

# found [TEXT...]: the records and the files that have a part of the article, or else those texts.
found() {
	(($#)) || set -- "${HEADLINE:2:7}" "${BODY:8:7}" 周慕白 𠮷
	all_records >records
	python3 "$ROOT/test/support/find_text.py" "$GAOKU_HOME" "$@" <records
}

# is_gone [TEXT...]
is_gone() {
	local places

	places=$(found "$@")
	same "$places" ''
	store check
}

@test "nothing is left after the nightly jobs, and the other article is as it was" {
	file_under_suggestions
	nightly.sh
	graphwalk publish "$GAOKU_HOME/graph" >/dev/null
	graphwalk near 林致远 >/dev/null
	before=$(store get tea | jq -c 'del(.archiveReason, .updateTime, ._version)')
	places=$(found)
	for place in report.html vertex.csv graph-cache graph-update; do
		has "$places" "$place"
	done
	store delete --purge secret
	is_gone
	same "$(store get tea | jq -c 'del(.archiveReason, .updateTime, ._version)')" "$before"
	has "$(<"$GAOKU_HOME/report.html")" "$TEA"
	lacks "$(<"$GAOKU_HOME/report.html")" secret
	events list | gives .eventName "$TEA"
	graphwalk versions | gives '.state, .articles' 'LIVE 1 READY 1'
	graphwalk rollback
	has "$(graphwalk near 林致远)" "$TEA"
	graphwalk publish "$GAOKU_HOME/graph" | gives .articles 1
	nightly.sh
	is_gone
}

@test "old versions of the index do not keep it" {
	reindex
	store delete --purge secret
	is_gone
	search 春茶 | gives .id tea
	reindex
}

@test "an event with other articles takes a new name, and its file does not bring the old one back" {
	search | events suggest --min-articles 1 >events.ndjson
	events add events.ndjson
	id=$(events search 排污 | jq -r .id)
	article sequel 环保部门责令涉事企业停产 '' | store put
	events link "$id" secret sequel
	graph.sh
	store delete --purge secret
	events show "$id" | gives '.eventName, .status, .articleCount' '环保部门责令涉事企业停产 ENABLE 1'
	events add events.ndjson
	is_gone
}

@test "a former name goes from the event and the journal, and a person's own name stays" {
	events add --name "$HEADLINE" --time 2024-03-01
	events link $FIRST secret
	events rename $FIRST 化工厂整改 --reason "原名 $HEADLINE 不妥"
	events rename $FIRST 环保督察
	store delete --purge secret --reason "撤稿：$HEADLINE"
	is_gone
	events show $FIRST | gives '.eventName, .formerNames' '环保督察 ["化工厂整改"]'
	store changes | gives '.reason // empty' '撤稿：[purged] 原名 [purged] 不妥'
}

@test "a headline that was corrected since goes too" {
	file_under_suggestions
	nightly.sh
	store put <<<'{"id":"secret","title":"某企业接受调查"}'
	store delete --purge secret
	is_gone
}

@test "the names that release 0.1.0 stored in other articles' reasons go" {
	file_under_suggestions
	store get tea | jq -c '._collection = "articles"' | store restore
	has "$(store dump -c articles | jq -c 'select(.id == "tea")')" "$HEADLINE"
	store delete --purge secret
	is_gone
	store get tea | gives .relationEvent.eventName "$TEA"
}

@test "the other stories of a round-up lose its title, and a reload does not restore it" {
	article d '早报丨云岚港渡轮失火；大桥通车' \
		$'云岚港一艘渡轮凌晨失火\n船上乘客已经全部疏散。\n岚江大桥建成通车\n大桥全长三公里。' >digest.ndjson
	ingest.sh --split-digests digest.ndjson
	store delete --purge d~1
	is_gone 渡轮 全部疏散
	ingest.sh --split-digests digest.ndjson
	is_gone 渡轮 全部疏散
	store get d~2 | gives .title 岚江大桥建成通车
}

@test "a run loses the article, and its other documents can still be undone" {
	flow 'collection = articles' "command = jq -ac '.source = \"晚报\"'" 'collection = copies'
	id=$(docflow run f.flow | jq -r .id)
	docflow apply "$id"
	store delete --purge secret
	is_gone
	search -c copies | gives .id tea
	docflow undo "$id" | gives .change 1
	store get tea | gives .source null
	docflow apply "$id" | gives '.change, .invalid' '1 0'
}

@test "a run loses it from the file that it read and from its rejects, also in many pieces" {
	{ store get secret tea && numbered 8 | jq -c '.content = "字" * 600'; } >in.ndjson
	flow 'file = in.ndjson' "command = sh -c 'test -e mended && cat || ! grep -E \"排污|春茶\" >&2'" 'file = out.ndjson'
	GAOKU_MAX_RECORD=4096 run docflow run f.flow
	has "$(found)" "/slice/"
	store delete --purge secret
	is_gone
	touch mended
	docflow retry "$(last_run)"
	gives 'select(.n | not).id' tea <out.ndjson
}

@test "rejects, jobs' logs and what a killed pipeline staged lose it, and keep the rest" {
	{
		article secret "$HEADLINE" "$BODY" | jq -c '.publishTime = "never"'
		article secret 同一编号的另一篇稿件 '' | jq -c '.publishTime = "never"'
		printf '{"title":"%s",\n' "$HEADLINE"
		article other "$HEADLINE" "$BODY" | sed s/𠮷// | iconv -f UTF-8 -t GB18030
		article fine 图书馆延长开放时间 ''
	} >bad.ndjson
	run ingest.sh bad.ndjson
	run jobctl run noisy -- sh -c "echo 'could not send $HEADLINE' >&2; exit 1"
	mkdir -p "$GAOKU_HOME/staging/report"
	search >"$GAOKU_HOME/staging/report/articles"
	store delete --purge secret
	is_gone
	gives '.title // ._reject.raw' '同一编号的另一篇稿件 {"title":"[purged]",' <"$GAOKU_HOME"/rejects/ingest-*
	has "$(store dump -c runs)" 'could not send [purged]'
}

@test "the audit log, and the task of the article's video, lose it" {
	printf '%s\n' '#!/bin/sh' 'cat >/dev/null' \
		"echo '{\"mediaText\":[{\"text\":\"暗访\",\"start\":0,\"end\":1}]}'" >provider
	chmod +x provider
	export GAOKU_MEDIA_PROVIDER=command GAOKU_MEDIA_COMMAND=$PWD/provider
	store put <<<'{"id":"secret","videoUrl":"https://v.example/a.mp4"}'
	store get secret | mediascan submit
	mediascan run
	# The gate takes its settings from the file alone.
	[[ ! ${GAOKU_STORE:-} ]] ||
		printf 'store = %s\nstore-prefix = %s\n' "$GAOKU_STORE" "$TEST_PREFIX" >"$GAOKU_HOME/gaoku.conf"
	accounts add adam --role ADMIN <<<correct-horse-battery
	SSH_ORIGINAL_COMMAND="events add --name $HEADLINE --time 2024-03-01" accounts gate adam
	has "$(accounts audit)" "$HEADLINE"
	has "$(store dump -c tasks)" 暗访
	store delete --purge secret
	is_gone "$HEADLINE" 暗访
	has "$(accounts audit)" 'events add --name=[purged]'
}

@test "a reprint is named, and its copies in a run are not redacted" {
	paragraph=$(printf '第%s段讲述了工厂排放的来龙去脉，' 一 二 三 四 五 六 七 八)
	{ article secret "$HEADLINE" "$paragraph" && article reprint 转载 "$paragraph"; } | store put
	flow 'collection = articles' 'command = cat' 'collection = copies'
	docflow run f.flow
	fails 0 '1 other article: "reprint"' store delete --purge secret
	store get -c copies reprint | gives .content "$paragraph"
	is_gone
}

@test "text that is not gaoku's to remove stays, and is named" {
	article quoting 一周回顾 "本周，${HEADLINE}。" | store put
	mkdir -p "$GAOKU_HOME"
	store get secret >"$GAOKU_HOME/export.ndjson"
	store get secret --format xlsx >"$GAOKU_HOME/export.xlsx"
	store get secret | report -o "$GAOKU_HOME/export.docx"
	store get quoting --format xlsx >"$GAOKU_HOME/harmless.xlsx"
	store put -c notes <<<'{"id":"secret","title":"编号相同","content":"市长林致远出席会议并讲话。"}'
	fails 0 '1 other article: "quoting"' store delete --purge secret
	has "$stderr" 'export.ndjson" has purged text'
	has "$stderr" 'export.xlsx" has purged text'
	has "$stderr" 'export.docx" has purged text'
	lacks "$stderr" harmless
	store get quoting | gives .content "本周，${HEADLINE}。"
	store get -c notes secret | gives .content 市长林致远出席会议并讲话。
}

@test "a purge waits for a pipeline that has read the article" {
	GAOKU_GRAPH_COMMAND='touch built && until [ -e go ]; do sleep 0.05; done' graph.sh 3>&- &
	pipeline=$!
	eventually test -e built
	store delete --purge secret 3>&- &
	sleep 0.5
	touch go
	wait "$pipeline" $!
	is_gone
}

@test "a purge that fails keeps the article, and the next one finishes it" {
	nightly.sh
	chmod a-w "$GAOKU_HOME/report.html"
	fails 74 'run the same command again' unprivileged store delete --purge secret
	store get secret | gives .id secret
	chmod u+w "$GAOKU_HOME/report.html"
	store delete --purge secret
	is_gone
}

@test "a dry run changes nothing" {
	file_under_suggestions
	nightly.sh
	before=$(found)
	store delete --purge --dry-run secret | gives .articles 1
	same "$(found)" "$before"
}

@test "a reject that holds the article under another id goes whole" {
	article tea "$HEADLINE" "$BODY" >copy.ndjson
	run -65 ingest.sh copy.ndjson
	has "$(cat "$GAOKU_HOME"/rejects/*)" 周慕白
	store delete --purge secret
	is_gone
}

@test "names go from the page and the hot words even after a correction, with works and labels" {
	article scandal 欧阳锋岚在乌有镇被查处 欧阳锋岚说，他读过《幽冥秘录》。欧阳锋岚已被带走。 | segment | store put
	events add --name 欧阳锋岚在乌有镇被查处 --time 2024-03-01 >/dev/null
	nightly.sh
	report.sh --near 欧阳锋岚
	for text in 欧阳锋岚 幽冥秘录 '>有镇被查处<'; do
		has "$(<"$GAOKU_HOME/report.html")" "$text"
	done
	store put <<<'{"id":"scandal","title":"更正","content":"本文已更正。"}'
	store delete --purge scandal
	for text in 欧阳锋岚 幽冥秘录 被查处\<; do
		lacks "$(sed "s/$HEADLINE//g" "$GAOKU_HOME/report.html"; hotwords --show nightly)" "$text"
	done
}

@test "an older dump does not bring the headline back to the morning page" {
	file_under_suggestions
	nightly.sh
	store dump >older
	store delete --purge secret
	store restore older
	nightly.sh
	is_gone
}
