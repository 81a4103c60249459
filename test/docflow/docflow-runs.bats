#!/usr/bin/env bats
# Runs of a flow file: their inputs and outputs, and status, stop, resume, retry and forget.
# bats file_tags=sqlite,cluster
# shellcheck disable=SC2016,SC2154 # the quoted code is the operators'; bats's run sets stderr

load ../support/helpers
load docflow-runs

setup() {
	scratch_home
	numbered 40 >in.ndjson
}

teardown() {
	rm -f hold
	drop_indexes
}

@test "a query gives the documents that search does, in its order" {
	jq -c '.publishTime = "2024-03-\(.n % 20 + 10)" | .source = "台\(.n % 2)"' in.ndjson | store put
	store disable 11
	flow $'collection = articles\nquery = 1\nsince = 2024-03-15\nwhere = source=台1' \
		'command = cat' ''
	docflow run --batch 2 f.flow >out
	search --since 2024-03-15 --where source=台1 1 | cmp - out
	gives .id '19 17 15 13 31' <out
	flow $'collection = articles\nexpression = id:(11 OR 12 OR 13) -source:台0\nliteral = yes' \
		'command = cat' ''
	docflow run f.flow | gives .id 13
}

@test "a mistake in the input is named" {
	flow $'collection = articles\nsince = someday' 'command = cat' ''
	fails 78 '[input] since: ' docflow run f.flow
	same "$(docflow status)" ''
	flow 'collection = artciles' 'command = cat' ''
	fails 66 'no collection "artciles"' docflow run f.flow
}

@test "a file goes to a file, also when a batch is larger than a record may be" {
	flow 'file = in.ndjson' 'command = jq -c "select(.n > 4)"' 'file = out'
	GAOKU_MAX_RECORD=1024 docflow run --jobs 2 --batch 30 f.flow >summary
	tail -n +5 in.ndjson | cmp - out
	gives '[.state, .percent, .done, .output, .batches]' '["DONE",100,40,36,2]' <summary
	docflow status | gives '.operators[]' '{"name":"it","in":40,"out":36,"failures":0}'
	has "$(on_terminal "docflow status $(last_run)")" '40 of 40 (100%)'
}

@test "a collection gets each record once, whatever its id, though every batch is written twice" {
	flow 'file = in.ndjson' 'command = jq -c "., ., {id: \"x\"}, {n}"' 'collection = made'
	docflow run --jobs 2 f.flow
	store dump -c made >first
	same "$(wc -l <first)" 160
	jq 'select(.id == "x" or .originalId == "x")' first | jq -s length | gives . 40
	store get -c made 17 | gives .title 第17篇
	unmark "$(last_run)"
	docflow resume "$(last_run)" | gives '[.state, .output]' '["DONE",160]'
	store dump -c made | cmp - first
}

@test "the first result of a batch stands" {
	flow 'file = in.ndjson' 'command = jq -c --arg pid $$ ".pid = \$pid"' 'file = out'
	docflow run f.flow
	mv out first
	unmark "$(last_run)"
	docflow resume "$(last_run)"
	cmp out first
}

@test "an output collection must be new" {
	store put -c mine <in.ndjson
	flow 'collection = mine' 'command = cat' 'collection = mine'
	fails 73 'also the input' docflow run f.flow
	flow 'file = in.ndjson' 'command = cat' 'collection = mine'
	fails 73 'not empty' docflow run f.flow
	flow 'file = in.ndjson' 'command = cat' 'collection = events'
	fails 73 "gaoku's own" docflow run f.flow
}

@test "a run that wrote nothing loses its collection to a later one" {
	flow 'file = in.ndjson' 'command = test -e mended && cat' 'collection = made'
	fails 70 'fails whatever' docflow run f.flow
	failed=$(last_run)
	touch mended
	docflow run f.flow
	fails 73 'a later run has taken' docflow resume "$failed"
	same "$(store count -c made)" 40
}

@test "--sample writes nothing" {
	store put <in.ndjson
	flow $'collection = articles\nsort = id' 'command = jq -c "{id}"' 'collection = made'
	docflow run --sample 3 f.flow | gives .id '1 10 11'
	same "$(store dump | jq -r ._collection | sort -u)" articles
}

@test "a killed run resumes with the batches that it had not done, and skips erased documents" {
	store put <in.ndjson
	flow $'collection = articles\nsort = id' "$(holding)" 'file = out'
	docflow run --jobs 1 f.flow 3>&- &
	eventually test -e held
	docflow status | gives '[.state, .done, .secondsLeft > 0]' '["RUNNING",10,true]'
	kill -KILL $!
	wait $! || true
	docflow status | gives .state INTERRUPTED
	[[ ! -e out ]]
	rm hold
	store delete --purge 9
	docflow resume "$(last_run)" | gives '[.state, .missing, .output]' '["DONE",1,39]'
	search --sort id | cmp - out
	same "$(grep -c 第1篇 seen)" 1
}

@test "stop, or a signal, ends a run that can then be resumed" {
	flow 'file = in.ndjson' "$(holding)" ''
	docflow run f.flow >out 2>said 3>&- &
	eventually test -e held
	fails 75 'under way' docflow retry "$(last_run)"
	fails 75 'under way' docflow forget "$(last_run)"
	docflow stop "$(last_run)"
	wait $! || same $? 75
	has "$(<said)" "docflow resume $(last_run)"
	rm held
	docflow resume "$(last_run)" >out 3>&- &
	eventually test -e held
	kill -TERM $!
	wait $! || same $? 75
	docflow status | gives .state STOPPED
	rm hold
	docflow resume "$(last_run)" | cmp - in.ndjson
}

has_slices() {
	[[ -z ${TEST_PREFIX:-} ]] || cluster POST "/$TEST_PREFIX*/_refresh" >/dev/null
	[[ $(store dump -c flow-parts) == */slice/* ]]
}

@test "a run that is killed while cutting is cut afresh" {
	mkfifo source
	flow 'file = source' 'command = cat' 'file = out'
	docflow run f.flow 3>&- &
	exec 8>source
	numbered 20000 | sed 's/第/旧/' >old
	head -c 70000 old >&8
	eventually has_slices
	kill -KILL $!
	wait $! || true
	exec 8>&-
	rm source
	cp in.ndjson source
	docflow resume "$(last_run)" | gives .documents 40
	cmp out in.ndjson
}

@test "rejects are listed, and retried once each" {
	flow 'file = in.ndjson' "$(choking)" 'file = out'
	fails 65 'in.ndjson:23: operator "it"' docflow run f.flow
	same "$(wc -l <out)" 38
	fails 65 'in.ndjson:7: ' docflow retry "$(last_run)"
	docflow status --rejects "$(last_run)" | gives '[.line, .record.id]' '[7,"7"] [23,"23"]'
	touch mended
	docflow retry "$(last_run)" | gives '[.documents, .done, .rejects, .output]' '[40,40,0,40]'
	fails 0 'done already' docflow retry "$(last_run)"
	sort out | cmp - <(sort in.ndjson)
}

@test "a retry reads a mended document again, and corrects the totals" {
	store put <in.ndjson
	flow 'collection = articles' "$(choking)"$'\n[op total]\nfunction = count' 'collection = sums'
	fails 65 'document "23": ' docflow run f.flow
	store dump -c sums | gives .count 38
	echo '{"id":"7","title":"好了"}' | store put
	fails 65 'document "23": ' docflow retry "$(last_run)"
	store dump -c sums | gives .count 39
}

@test "a failed batch ends the run without a file, and retry takes it up" {
	flow 'file = in.ndjson' 'command = test -e mended && cat' 'file = out'
	fails 70 'batch 1: operator "it"' docflow run --jobs 1 f.flow
	docflow status | gives '[.state, .batchesFailed, .operators[0].failures]' '["FAILED",1,1]'
	[[ ! -e out ]]
	touch mended
	docflow retry "$(last_run)" | gives '[.state, .batchesFailed, .cause]' '["DONE",0,null]'
	cmp out in.ndjson
}

@test "two processes on one run count each batch once" {
	flow 'file = in.ndjson' $'command = test -e mended && cat\n[op total]\nfunction = count' \
		'file = out'
	fails 70 operator docflow run --batch 2 f.flow
	touch mended
	docflow resume "$(last_run)" 3>&- &
	docflow resume "$(last_run)"
	wait $!
	gives .count 40 <out
	docflow status | gives '[.done, .output, .operators[0].in]' '[40,1,40]'
}

@test "a collection comes in the order that search gives" {
	jq -nc 'range(1100) | {id: "\(["a", "B", "稿"][. % 3])\(.)", title: "题", content: "文"}
		+ if . % 7 == 0 then {} else {publishTime: "2024-03-0\(. % 5 + 1)T08:00:00.00\(. % 2)Z"} end' |
		store put
	for order in '' oldest id; do
		flow $'collection = articles\n'"${order:+sort = $order}" $'function = select\nfields = id' ''
		docflow run --batch 400 f.flow >out
		search --limit 2000 ${order:+--sort "$order"} | jq -c '{id}' | cmp - out
	done
	same "$(wc -l <out)" 1100
}

@test "forget leaves nothing of a run but its output" {
	flow 'file = in.ndjson' 'command = cat' 'collection = made'
	first=$(docflow run f.flow | jq -r .id)
	flow 'file = in.ndjson' 'command = cat' 'file = out'
	docflow run f.flow
	docflow forget "$first"
	fails 66 'no run' docflow status "$first"
	docflow forget --older-than 1d
	docflow status | gives .state DONE
	sleep 1
	docflow forget --older-than 1s
	same "$(store dump | jq -r ._collection | uniq -c | xargs)" '40 made'
}

@test "status adds up a run of 400,000 batches, and resume finds the one that is left" {
	flow 'file = in.ndjson' 'command = test -e mended && cat' 'collection = made'
	fails 70 operator docflow run f.flow
	id=$(last_run)
	store dump -c flow-runs | jq -c '.batches = 401408 | .documents = 4014080' | store restore
	jq -nc --arg run "$id" 'range(392) | {_collection: "flow-parts", id: "\($run)/ledger/\(.)", $run}
		+ if . == 2 then {states: ("." + "D" * 1023), documents: 10230}
		else {states: ("D" * 1024), documents: 10240} end' | store restore
	docflow status "$id" | gives '[.batchesDone, .done]' '[401407,4014070]'
	touch mended
	docflow resume "$id" | gives '[.state, .batchesDone]' '["DONE",401408]'
	store dump -c made | gives .id "$(seq -s ' ' 21 30)"
}

@test "a terminal is told how far the reading of a long input has come" {
	numbered 100000 >long.ndjson
	printf '%s\n' '[flow]' 'batch = 50000' '[input]' 'file = long.ndjson' '[op n]' \
		'function = count' >long.flow
	has "$(on_terminal 'docflow run long.flow')" 'reading the input: 100000 documents so far'
}
