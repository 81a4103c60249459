#!/usr/bin/env bats
# The cluster back end's own: its indexes, its settings, and the faults that it must survive.
# shellcheck disable=SC2154,SC2030,SC2031 # run sets stderr, and each test has its own settings
# bats file_tags=cluster

load ../support/helpers
load cluster

setup() {
	set_up_cluster 2
}

on_sqlite() {
	GAOKU_STORE='' GAOKU_HOME=$PWD/sqlite "$@"
}

# news COUNT: articles over five days, some of them undated.
news() {
	jq -nc "range($1)"' | {id: "n\(.)", title: "第\(.)号"}
		+ if . % 7 == 0 then {} else {publishTime: "2024-03-0\(. % 5 + 1)"} end'
}

indexes() {
	cluster GET "/$GAOKU_STORE_PREFIX*" | jq -r 'keys[]' | sed "s/^$GAOKU_STORE_PREFIX//" |
		paste -sd ' '
}

# alike COMMAND...: it prints the same on both back ends, and prints something.
alike() {
	on_sqlite "$@" >expected
	[[ -s expected ]]
	"$@" | cmp - expected
}

dead_url() {
	echo "http://127.0.0.1:$(free_ports 1)"
}

@test "reading creates nothing, and the first write creates a green index behind an alias" {
	same "$(search && store dump && store check && store count && wordlib list)" 0
	fails 66 'could not find "1"' store disable 1
	store put </dev/null
	same "$(indexes)" ''
	news 1 | store put
	events add --name 春耕 --time 2024-03-01
	wordlib add 岚江
	store put -c material_storage <<<'{"id":"1"}'
	same "$(indexes)" \
		'event_storage_v1 material_storage_collection_v1 material_storage_v1 word_lib_storage_v1'
	cluster GET "/_cluster/health/$articles?wait_for_status=green" | gives .status green
	[[ ! -e $GAOKU_HOME/gaoku.db ]]
}

@test "shards and replicas are settings, and the order holds over several shards" {
	news 2500 | on_sqlite store put
	on_sqlite store dump | GAOKU_STORE_SHARDS=3 GAOKU_STORE_REPLICAS=2 store restore
	cluster GET "/$articles" | gives '.[].settings.index | .number_of_shards, .number_of_replicas' '3 2'
	for order in newest oldest id; do alike search --sort $order; done
	alike search --limit 1200
	alike search --by day
	alike search --by status
}

@test "other programs can search the index by its fields, and unknown ones are not indexed" {
	store put <<<'{"id":"1","title":"AI芯片","content":"臺灣","publishTime":"2024-03-01 08:30","desk":"要闻","relationEvent":{"eventId":"7"}}'
	cluster POST "/$articles/_search" '{"query":{"bool":{"filter":[
		{"match_phrase":{"titleSmart":"AI芯"}}, {"match_phrase":{"contentSmart":"台湾"}},
		{"term":{"status":"ENABLE"}}, {"term":{"relationEvent.eventId":"7"}},
		{"term":{"publishTime":"2024-03-01T08:30:00+08:00"}}]}}}' |
		gives '.hits.hits[] | ._id, ._source.record.desk' '1 要闻'
	lacks "$(cluster GET "/$articles/_mapping")" desk
}

@test "an archive moves to the cluster and back, and no byte of an awkward record changes" {
	on_sqlite store put <<-EOF
		{"id":"1","n":12345678901234567890123,"f":[1.10,1e400,-0],"s":"x\u0000y\ud800","x":1}
		{"id":"2","a.b":1,"a":2,"":{"":3,".":4},"_id":5,"_source":6,"record":7,"x":"mixed"}
		{"id":"3","twice":{"a":1,"a":2},"spaced":[ 1 , { } ],"x":{"y":[]}}
		{"id":"4","vast":1$(printf '%02000d' 0),"publishTime":"1949-10-01 15:00:00.250"}
		{"id":"a/b ?#%2F\n\"𠮷","title":"\u0000"}
		{"id":"_all"}
		{"id":"$(printf '%0512d' 0)"}
	EOF
	on_sqlite store put -c notes <<<'{"id":"-","status":{"a":[1]},"title":[1],"publishTime":"never"}'
	on_sqlite wordlib add 岚江
	on_sqlite store dump >backup
	store restore -v backup | gives .created 9
	store dump | cmp - backup
	alike store get 1 2 3 4 _all
	alike search
	store check
	store dump | GAOKU_STORE='' GAOKU_HOME=back store restore
	GAOKU_STORE='' GAOKU_HOME=back store dump | cmp - backup
	fails 66 'could not find' store get -c notes '' "$(printf '%0513d' 0)"
	same "$output" ''
}

@test "a dump has the writes that a search does not show yet" {
	# The second load lets a refresh that had already begun come to its end.
	news 1 | store put
	cluster PUT "/$articles/_settings" '{"refresh_interval":-1}'
	news 2 | store put
	cluster DELETE "/$articles/_doc/n0"
	store count | gives . 2
	store dump | gives .id n1
}

@test "a long text is searched to its end, and a query may have thousands of characters or terms" {
	jq -nc '{id: "long", content: ("北京" * 150000 + "结尾𠮷")}, {id: "short", content: "北京"}' | store put
	search 结尾𠮷 | gives .id long
	search --phrase "$(jq -nr '"北京" * 1500 + "结"')" | gives .id long
	mapfile -t terms < <(seq -f '无%g' 1500)
	search --any 结尾 "${terms[@]}" | gives .id long
}

@test "an index or alias that gaoku did not create is neither read nor changed" {
	local theirs=${GAOKU_STORE_PREFIX}theirs

	for index in "$articles" "${articles}_v1" "$theirs"; do
		cluster PUT "/$index/_doc/n0?refresh" '{"title":"别人的"}'
		[[ $index != "$theirs" ]] || cluster PUT "/$theirs/_alias/$articles"
		fails 78 'will not use' store put <(news 2)
		[[ $index == *_v1 ]] || fails 78 'gaoku did not create it' store delete --purge n0
		[[ $index == *_v1 ]] || fails 78 'gaoku did not create it' store dump
		cluster GET "/$index/_search?version=true" | gives '.hits.hits[] | ._version, ._source' '1 {"title":"别人的"}'
		drop_indexes
	done
}

@test "a store whose prefix begins with another's stays apart from it" {
	news 1 | store put
	news 2 | elsewhere b store put -c notes
	store dump | gives ._collection articles
	fails 78 'will not use' store put -c b_notes <(news 1)
}

@test "a newer format is refused" {
	news 1 | store put
	cluster PUT "/$articles/_mapping" \
		"$(cluster GET "/$articles" | jq '.[].mappings | {_meta} | ._meta.gaoku.format = 99')"
	fails 78 'has format 99' search
	fails 78 'newer gaoku' store put <(news 2)
}

@test "a writer that loses the race to create an index uses the winner's" {
	through delay --path ^PUT --value "echo '{\"id\":\"winner\"}' | store put"
	news 1 | store put
	search --sort id | gives .id 'n0 winner'
	same "$(indexes)" material_storage_v1
}

@test "an index that is deleted under a writer is not created again without its mapping" {
	news 1 | store put
	through delay --path _bulk --times 1 \
		--value "curl -sf --noproxy '*' -X DELETE ${GAOKU_TEST_CLUSTER%%,*}/${articles}_v1"
	store put <<<'{"id":"late","title":"春耕"}'
	search 春耕 | gives .id late
	same "$(indexes)" material_storage_v1
}

@test "a load refreshes once, and of two states of a record in different batches the later wins" {
	through forward
	jq -nc 'range(14) as $round | {id: "same", $round}, {id: $round, pad: ("x" * 2000000)}' |
		store put -c notes
	(($(grep -c _bulk requests) > 3))
	same "$(grep -c 'notes.*_refresh' requests)" 1
	search -c notes --where round=13 | gives .id same
}

@test "of bulk items that answer 201, 429, 201, 429, only the two are sent again" {
	through throttle --path _bulk --times 1
	news 4 | store put -v | gives .created 4
	same "$(grep _bulk requests | cut -d ' ' -f 3- | paste -sd ,)" 'n0 n1 n2 n3,n1 n3'
	search --sort id | gives '.id, ._version' 'n0 1 n1 1 n2 1 n3 1'
}

@test "an overloaded cluster is asked again, and at last gives 75" {
	for code in 429 503; do
		through refuse --path _bulk --value $code --times 2
		store put -v <<<"{\"id\":$code}" | gives .created 1
		through refuse --path _bulk --value $code
		fails 75 "answered $code" store put <(news 1)
		same "$(grep -c _bulk requests)" 3
	done
	through answer --path _bulk --value '{"items":[{"create":{"status":429,"error":"queue full"}}]}'
	fails 75 'queue full' store put <(news 1)
	same "$(grep -c _bulk requests)" 3
}

@test "413 with an empty body splits the batch, and the article that is too large is rejected by id" {
	through limit_size --path _bulk --value 5000
	{ news 30 && jq -nc '{id: "huge", content: ("北京" * 2000)}' && echo '{"id":"last"}'; } >input
	fails 65 'input:31: the store refused "huge": at ' store put input
	same "$(store count)" 31
	fails 0 'rejected 1 record' store put --rejects rejects input
	gives '.id, ._reject.line' 'huge 31' <rejects
	GAOKU_STORE=$GAOKU_TEST_CLUSTER store put -v rejects | gives .created 1
	fails 73 'the store refused "huge"' store disable huge
}

@test "what the cluster itself finds too large or cannot index is rejected, and the rest written" {
	{
		jq -nc '{id: "term", materialType: ("x" * 40000)}'
		printf '{"id":"huge","pad":"%0*d"}\n' $((101 << 20)) 0
		news 2
	} >backup
	fails 0 'rejected 2 records' store restore -c notes --rejects rejects backup
	gives '.id, ._collection, (._reject.cause | test("32766|too large"))' \
		'term notes true huge notes true' <rejects
	same "$(store count -c notes)" 2
}

@test "a write whose reply is lost is neither done twice nor taken for a conflict" {
	through lose_reply --path "$articles.*_bulk" --times 1
	news 2 | store put -v | gives '.created, .unchanged' '2 0'
	through lose_reply --path "$articles.*_bulk" --times 1 --value "echo '{\"id\":\"n0\",\"desk\":2}' | store put"
	store put -v <<<'{"id":"n0","desk":1,"_version":1}' | gives '.updated, .conflicts' '1 0'
	store get n0 | gives '.desk, ._version' '2 3'
	through lose_reply --path "$articles.*_bulk" --times 1
	store delete --purge n1
	same "$(store count)" 1
}

@test "a write that another got ahead of is merged again" {
	news 1 | store put
	through delay --path "$articles.*_bulk" --times 1 \
		--value "echo '{\"id\":\"n0\",\"a\":1}' | store put"
	store put <<<'{"id":"n0","b":2}'
	store get n0 | gives '.a, .b, ._version' '1 2 3'
	store history n0 | gives .after '{"b":2} {"a":1}'
}

@test "writers wait for a block to end, and give 75 if it does not" {
	news 1 | store put
	cluster PUT "/$articles/_block/write"
	GAOKU_STORE_TIMEOUT=1s GAOKU_STORE_RETRIES=20 fails 75 'still blocked' store disable n0
	through forward
	store disable n0 &
	await 120 awk '/_bulk/ { tries++ } END { exit tries < 5 }' requests
	cluster PUT "/$articles/_settings" '{"index.blocks.write":false}'
	wait $!
	same "$(store count)" 0
}

@test "the words of a writer that died before its refresh apply at once" {
	wordlib add 岚江
	through refuse --path _refresh --value 503
	GAOKU_STORE_RETRIES=0 fails 75 503 store put -c words <<<'{"id":"x","word":"记者走访"}'
	through forward
	same "$(segment --fast --text <<<记者走访)" 记者走访
	rm requests
	same "$(segment --fast --text <<<记者走访)" 记者走访
	same "$(wc -l <requests)" 1
}

@test "with a shard missing, nothing is answered from the rest" {
	news 1 | store put
	cluster GET "/$articles" | jq '.[] | {aliases, mappings, settings: {
		analysis: .settings.index.analysis, number_of_shards: 2, number_of_replicas: 0,
		"routing.allocation.total_shards_per_node": 1}}' >index
	drop_indexes
	cluster PUT "/${articles}_v1?wait_for_active_shards=0" "$(<index)"
	cluster GET "/_cluster/health/$articles?wait_for_active_shards=1"
	news 20 >input
	export GAOKU_STORE_RETRIES=0
	for command in search 'search --limit 5' 'store count' 'store put input'; do
		# shellcheck disable=SC2086
		fails 75 'could not' $command
		same "$output" ''
	done
	fails 65 'articles: a shard is on no node' store check

	# A dump is the exception: it saves the other shard, and cannot pass for complete.
	jq -c '{index: {_id: .id}}, {id, record: {id}}' input >bulk
	cluster POST "/$articles/_bulk?timeout=1ms&refresh" "$(<bulk)"$'\n'
	fails 75 'these shards are on no node' bash -c 'store dump >saved'
	fails 65 'the dump is incomplete' store check saved
}

@test "an answer that admits to being partial is an error" {
	news 3 | store put
	export GAOKU_STORE_RETRIES=0
	while IFS='|' read -r filter cause; do
		through spoil --path _search --value "$filter"
		fails 75 "$cause" search
		same "$output" ''
		fails 75 "$cause" store count
	done <<-EOF
		.timed_out = true|ran out of time
		._shards += {total: 2, failed: 1}|only 1 of 2 shards
		._shards.total = 3|only 1 of 3 shards
	EOF
	through answer --path _bulk --value '{"items":[]}'
	fails 75 'answered for 0 of 1 writes' store disable n0
}

@test "a scroll that is lost goes on with no hit missed or doubled, and one with a hole fails" {
	news 3500 | on_sqlite store put
	on_sqlite store dump | store restore
	through lose_reply --path 'POST /_search/scroll' --times 1
	alike search
	through lose_reply --path 'POST /_search/scroll'
	alike search --sort oldest
	alike store dump
	fails 75 'no answer' search --sort relevance 号
	through refuse --path 'POST /_search/scroll' --value 404
	alike search --limit 2001
	through repeat --path 'POST /_search/scroll' --times 1
	fails 75 'only 2500 of 3500 hits' search --fields id
}

@test "a search sees one moment while its hits are rewritten, and closes its scroll" {
	news 3500 | store put
	through delay --path 'POST /_search/scroll' --times 1 \
		--value "search | jq -c '.publishTime = \"2001-01-01\"' | store put"
	search | jq -s . | gives 'length, (map(.id) | unique | length), all(._version == 1)' '3500 3500 true'
	cluster GET "/$articles/_stats/search" | gives ._all.total.search.scroll_current 0
}

@test "a node that is down or hangs is passed over, and is not asked again" {
	through hang
	export GAOKU_STORE_RETRIES=0 GAOKU_STORE_TIMEOUT=1s
	fails 75 'timed out' search
	rm requests
	GAOKU_STORE="$(dead_url), $GAOKU_STORE/,$GAOKU_TEST_CLUSTER" GAOKU_STORE_TIMEOUT=5s \
		GAOKU_STORE_RETRIES=5 store count
	same "$(wc -l <requests)" 1
}

@test "a node that dies during a load is passed over" {
	through lose_reply --path "$articles.*_bulk" --value "kill \$PPID"
	news 9000 | GAOKU_STORE=$GAOKU_STORE,$GAOKU_TEST_CLUSTER store put -v | gives .created 9000
	has_ended proxy.pid
	GAOKU_STORE=$GAOKU_TEST_CLUSTER search | jq -s . | gives 'length, all(._version == 1)' '9000 true'
}

@test "with no node there, programs give 75 and name the node, but not its password" {
	local url

	url=$(dead_url)
	export GAOKU_STORE=${url/:\/\//://editor:hunter2@} GAOKU_STORE_RETRIES=1
	for command in search 'store put' 'store dump' 'segment --fast'; do
		# shellcheck disable=SC2086
		fails 75 "no answer from $url" $command <<<'{"id":"1"}'
		lacks "$stderr" hunter2
	done
}

@test "a server that is no cluster is not taken for an empty store, and no redirect is followed" {
	for fault in 'refuse --value 404' 'answer --value <html>' redirect; do
		# shellcheck disable=SC2086
		through $fault
		fails 76 'not as a cluster does' store count
	done
}

@test "a proxy in the environment is not used for this host" {
	same "$(http_proxy=$(dead_url) no_proxy='' NO_PROXY='' store count)" 0
}

@test "a password or a key is sent, and one that is refused gives 77 at once" {
	through authenticate --value "Basic $(printf 'editor:p@ss:密' | base64)"
	export GAOKU_STORE_USER=editor
	news 1 | GAOKU_STORE_PASSWORD=p@ss:密 store put
	rm requests
	GAOKU_STORE_PASSWORD=hunter2 fails 77 'refused the credentials' search
	lacks "$stderr" hunter2
	same "$(wc -l <requests)" 1
	unset GAOKU_STORE_USER
	same "$(GAOKU_STORE=${GAOKU_STORE/:\/\//://editor:p%40ss:%E5%AF%86@} store count)" 1

	through authenticate --value "ApiKey $(printf id:secret | base64)"
	fails 77 'store-api-key' search
	same "$(GAOKU_STORE_API_KEY=id:secret store count)" 1
	same "$(GAOKU_STORE_API_KEY=$(printf id:secret | base64) store count)" 1
	GAOKU_STORE_API_KEY=$'hunter2\nmore' fails 78 'line break' search
	lacks "$stderr" hunter2
}

@test "a certificate must come from the authority in store-ca, and name the host" {
	for name in ours other; do
		openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=$name \
			-addext subjectAltName=IP:127.0.0.1 -keyout $name.key -out $name.pem
	done
	cat ours.pem ours.key >both
	through forward --tls both
	fails 78 'hint: store-ca' search
	GAOKU_STORE_CA=other.pem fails 78 'could not trust' search
	mkdir home
	echo 'store-ca = ../ours.pem' >home/gaoku.conf
	news 3 | store put
	same "$(store count)" 3
	GAOKU_STORE=${GAOKU_STORE/127.0.0.1/localhost} fails 78 'could not trust' search
}

@test "a bad setting is named, and no password is shown" {
	while IFS='|' read -r setting cause; do
		fails 78 "$cause" env "GAOKU_$setting" store count
		lacks "$stderr" hunter2
	done <<-EOF
		STORE=127.0.0.1:9200|store: not a URL
		STORE=file:///tmp|store: not a URL
		STORE=http://editor:hunter2/x@127.0.0.1:9200|%2F
		STORE=$GAOKU_STORE?hunter2|has a query
		STORE_PREFIX=News*|store-prefix
		STORE_SHARDS=0|store-shards
		STORE_TIMEOUT=soon|store-timeout
		STORE_PASSWORD=hunter2|store-user is not
		STORE_CA=absent.pem|absent.pem
	EOF
}

@test "check names a document that somebody changed behind gaoku's back" {
	news 3 | store put
	cluster POST "/$articles/_update/n1" '{"doc":{"status":"DISABLE"}}'
	cluster PUT "/$articles/_doc/stray?refresh" '{"id":"stray","sortTime":0}'
	fails 65 'articles: n1: a field differs' store check
	has "$stderr" 'articles: stray: the record is missing'
	fails 74 'could not read the record "stray"' search --status all
}

@test "a collection that has lost its alias is not taken for an empty one" {
	store put <<<'{"id":"1","title":"只此一份"}'
	reindex
	reindex --prune
	cluster DELETE "/${articles}_v2/_alias/$articles"
	fails 78 "\"${articles}_v2\" is there" store count
	fails 78 'is gone' store put <<<'{"id":"2","title":"新稿"}'
	fails 78 'is gone' reindex
	cluster PUT "/${articles}_v2/_alias/$articles"
	search | gives .id 1
}
