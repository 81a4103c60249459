#!/usr/bin/env bats
# shellcheck disable=SC2154 # run sets stderr
# bats file_tags=sqlite,cluster

load ../support/helpers

setup() {
	scratch_home
	export GAOKU_NOW=2026-03-25
	pipelines=$ROOT/pipelines sample=$ROOT/share/sample
}

load_sample() {
	"$pipelines/ingest.sh" "$sample/news.csv"
	events add "$sample/events.csv" >/dev/null
}

@test "every pipeline has help, and refuses what it does not know" {
	for name in ingest archive hotwords pedia graph nightly; do
		run -0 "$pipelines/$name.sh" --help
		has "$output" "Usage: $name.sh"
		fails 64 no-such-option "$pipelines/$name.sh" --no-such-option
		fails 64 'needs a time' "$pipelines/$name.sh" --since
		fails 64 'does not go with' "$pipelines/$name.sh" --all --since 3d
	done
	fails 64 'name the files' "$pipelines/ingest.sh"
}

@test "the whole job runs silently from another folder, through links, in cron's environment" {
	mkdir -p 'pre fix/share/gaoku' home
	cp -r "$pipelines" 'pre fix/share/gaoku'
	ln -s "$GAOKU_BIN" 'pre fix/bin'
	ln -s 'pre fix/share/gaoku/pipelines'/{ingest,nightly}.sh .
	echo "glossary = $sample/glossary.csv" >home/gaoku.conf
	events add "$sample/events.csv"
	# shellcheck disable=SC2016
	run -0 env -i PATH=/usr/bin:/bin GAOKU_HOME="$GAOKU_HOME" GAOKU_NOW="$GAOKU_NOW" \
		GAOKU_STORE="${GAOKU_STORE:-}" GAOKU_STORE_PREFIX="${GAOKU_STORE_PREFIX:-}" \
		sh -c 'cd / && "$1/ingest.sh" "$2" && "$1/nightly.sh"' - "$PWD" "$sample/news.csv"
	same "$output" ''
	search --event 20260323001 | gives .id 's11 s10'
	search --entity 郑海峰 | gives '[.pedia[].term] | index("斜拉桥") != null' true
	hotwords --show nightly | gives 'select(.word == "茶叶") | .docs' 6
	grep -q '^ev-20260323001#云岚跨江大桥合龙#EVENT#\[6-7\]$' home/graph/vertex.csv
	same "$(find home/rejects -type f)" ''
}

@test "a second load and a second night change no article" {
	export GAOKU_GLOSSARY=$sample/glossary.csv
	load_sample
	"$pipelines/nightly.sh"
	store dump -c articles >first.ndjson
	load_sample
	"$pipelines/nightly.sh"
	store dump -c articles | cmp - first.ndjson
	same "$(find home/graphs -name edge.csv | wc -l)" 1
}

@test "a night takes a digest's stories to their events, the graph and the page, until it is taken down" {
	jq -nc '{id: "d", title: "国内联播快讯", publishTime: "2026-03-25",
		 content: "岚江大桥通车\n郑海峰在上海剪彩。\n春茶开采\n王海涛在杭州采茶。"},
		{id: "a", title: "<script>alert(1)</script>", publishTime: "2026-03-25",
		 content: "郑海峰到访北京。\n获取更多RSS："}' >news.ndjson
	"$pipelines/ingest.sh" --split-digests news.ndjson
	events add --name 岚江大桥通车 --time 2026-03-25
	"$pipelines/nightly.sh"
	search --event 20260325001 | gives .id 'd~1'
	graphwalk near 郑海峰 --type POSITION | jq -s 'map(.name) | sort[]' |
		gives . '上海 北京 岚江大桥'
	has "$(<home/report.html)" 春茶开采
	has "$(<home/report.html)" '&lt;script&gt;alert(1)&lt;/script&gt;'
	hotwords --show nightly | gives 'select(.word == "RSS")' ''
	store disable d
	graphwalk near 郑海峰 | gives .name 北京
	"$pipelines/report.sh"
	lacks "$(<home/report.html)" 春茶开采
}

@test "ingest.sh takes a window and ingest's options, and keeps bad rows, dated" {
	printf '%s\n' 'id,name,date' 'a,一,2024-03-01' 'b,二,soon' 'c,三,2024-04-01' >'my news.csv'
	fails 0 'rejected 1 record' "$pipelines/ingest.sh" --until 2024-03 --map title=name 'my news.csv'
	search | gives .id a
	gives .id b <"home/rejects/ingest-$(gaoku-config today).ndjson"
	fails 66 absent.csv "$pipelines/ingest.sh" absent.csv
}

@test "archive.sh files articles of any date, unless given a window" {
	load_sample
	export GAOKU_NOW=2026-03-27 GAOKU_AUTO_EVENTS=no
	"$pipelines/archive.sh" --since 3d
	search --where archiveStatus=AI | gives .id 's14 s13'
	"$pipelines/archive.sh" --since 2026-03-23 --until=2026-03-23
	search --where archiveStatus=AI | gives .id 's14 s13 s10'
	"$pipelines/archive.sh"
	search --where archiveStatus=AI | gives .id 's14 s13 s12 s11 s10'
}

@test "hotwords.sh looks back thirty days, unless given a window" {
	load_sample
	GAOKU_NOW=2026-04-23 "$pipelines/hotwords.sh"
	hotwords --show nightly | gives 'select(.word == "茶叶") | .docs' 2
	GAOKU_NOW=2026-04-23 "$pipelines/hotwords.sh" --all
	hotwords --show nightly | gives 'select(.word == "茶叶") | .docs' 6
}

@test "when search dies halfway, yesterday's hot words stay, and nightly.sh fails" {
	load_sample
	"$pipelines/nightly.sh"
	hotwords --show nightly >words.ndjson
	wordlib add --list stop 茶叶
	# shellcheck disable=SC2016
	replace search '"$real" "$@" --limit 2; kill -9 $$'
	fails 137 'hotwords.sh failed' "$pipelines/nightly.sh"
	hotwords --show nightly | cmp - words.ndjson
}

@test "nightly.sh skips pedia.sh without a glossary, and goes on after it fails" {
	load_sample
	"$pipelines/nightly.sh"
	search | gives 'select(has("pedia")) | .id' ''
	rm home/graph
	GAOKU_GLOSSARY=absent.csv fails 66 'pedia.sh failed' "$pipelines/nightly.sh"
	[[ -s home/graph/edge.csv ]]
}

@test "an editor's filing made while archive.sh runs holds, and is no failure" {
	load_sample
	# shellcheck disable=SC2016
	replace archive '"$real" "$@" >held.ndjson; events link 20260325001 s10 >/dev/null; cat held.ndjson'
	"$pipelines/archive.sh"
	store get s10 s11 | gives '[.archiveStatus, .relationEvent.eventId]' \
		'["PERSON","20260325001"] ["AI","20260323001"]'
}

@test "two runs of graph.sh at once, after one that was killed, leave one whole graph" {
	load_sample
	mkdir -p home/staging/graph/graph home/graphs/orphan
	"$pipelines/graph.sh" &
	"$pipelines/graph.sh"
	wait $!
	search | graphgen --out expected
	diff -r expected home/graph/
	same "$(find home/graphs -mindepth 1 -maxdepth 1 | wc -l)" 1
}

@test "the demo shows every result on the sample, and leaves the user's archive alone" {
	run -0 "$ROOT/scripts/demo.sh" "$GAOKU_BIN" demo
	for part in 'Articles: 21' 'digests: 3' '3  云岚地铁二号线开通' contains '"芯片"' VERSE \
		'graphwalk near' 'What to try'; do
		has "$output" "$part"
	done
	same "${lines[-1]}" "$(realpath demo/report.html)"
	has "$(<demo/report.html)" 云岚地铁二号线开通
	[[ ! -e $GAOKU_HOME ]]
}

@test "the demo counts back from the newest article of the user's file, and takes undated ones" {
	printf '%s\n' 标题,正文,日期 港口开工,港口建设开始。,2019-05-01 铁路通车,铁路连接两地。,2018-01-01 >'my news.csv'
	run -0 "$ROOT/scripts/demo.sh" "$GAOKU_BIN" dated 'my news.csv'
	GAOKU_STORE='' GAOKU_HOME=dated hotwords --show nightly | gives 'select(.freq > 1) | .word' 港口
	GAOKU_STORE='' GAOKU_HOME=dated events list | gives .articleCount '1 1'
	printf '%s\n' 标题,正文 港口开工,港口建设开始。 >undated.csv
	run -0 "$ROOT/scripts/demo.sh" "$GAOKU_BIN" undated undated.csv
	GAOKU_STORE='' GAOKU_HOME=undated hotwords --show nightly --top 1 | gives .word 港口
}

@test "report.sh adds a section for a query" {
	store put <<<'{"id":"a","title":"大桥通车","publishTime":"2024-03-01"}'
	"$pipelines/report.sh" --all --query '通车 -隧道' -o page.html
	has "$(<page.html)" '大桥<mark class="match">通车</mark>'
	fails 64 'never closed' "$pipelines/report.sh" --all --query '(通车'
}

@test "report.sh and faq.sh take their programs' short options, and migrate.sh offers no window" {
	"$pipelines/report.sh" -o page.html
	[[ -s page.html ]]
	fails 66 'app "absent"' "$pipelines/faq.sh" -a absent
	lacks "$("$pipelines/migrate.sh" --help)" --since
}
