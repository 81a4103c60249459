#!/usr/bin/env bats
# bats file_tags=sqlite,cluster
# shellcheck disable=SC2030,SC2031

load helpers
load faq-serve

# waiting COUNT: so many questions wait for their vector.
waiting() {
	get a /metrics | grep -x "gaoku_faq_questions_waiting $1" >/dev/null
}

# refuses STATUS PART PATH [CURL_OPTION...]
refuses() {
	same "$(get a "${@:3}" --output body --write-out '%{http_code}')" "$1"
	has "$(jq -r .error body)" "$2"
}

@test "serve behaves as a program, and refuses wrong options and a taken port" {
	needs_sqlite
	behaves_as_program faq serve
	fails 64 'is not a size' faq serve --memory lots
	fails 64 'does not go with' faq serve --all --app shop
	fails 64 'cannot be the name of an app' faq serve --app ../shop
	fails 64 'not HOST:PORT' faq serve --listen here
	serve a --memory 1.5GiB
	get a /status | gives .memory 1610612736
	fails 69 'in use' faq serve --listen "$(address a)"
}

@test "GET and POST answer as faq ask does, and other fields come back" {
	start_service
	app shop 9
	serve a
	same "$(ask a shop)" "$(faq ask --app shop "$QUESTION")"
	record='{"session":7300000000000000001,"question":"退货"}'
	same "$(get a /apps/shop/ask --data "$record")" "$(faq ask --app shop <<<"$record")"
	ask a shop --data top=2 --data only=exact,keyword |
		gives '(.matches | length), .indexes' '2 ["exact","keyword"]'
	printf '\xef\xbb\xbf{\r\n "question": "退货",\r\n "top": 1\r\n}\r\n' >typed.json
	get a /apps/shop/ask --data-binary @typed.json | gives '.matches | length' 1
	get a '/apps/shop/ask?q=xyz&only=keyword' | gives .confident false
	has "$(get a /metrics)" 'gaoku_faq_questions_total{app="shop",outcome="unsure"} '
	stop_cleanly a
}

@test "a bad request is refused with its cause" {
	needs_sqlite
	app shop 3
	serve a
	refuses 400 question /apps/shop/ask
	refuses 400 blank '/apps/shop/ask?q=+'
	refuses 400 UTF-8 '/apps/shop/ask?q=%CD%CB%BB%F5'
	refuses 400 'top must be' '/apps/shop/ask?q=a&top=101'
	refuses 400 'only takes' '/apps/shop/ask?q=a&only=%ff'
	refuses 400 'no semantic index' '/apps/shop/ask?q=a&only=semantic'
	refuses 400 only /apps/shop/ask --data '{"question":"a","only":["exact"]}'
	refuses 400 JSON /apps/shop/ask --data '{"question":'
	refuses 400 'longer than 1000' /apps/shop/ask --data "{\"question\":\"$(printf %01001d 0)\"}"
	refuses 404 'not served here' '/apps/%ff%22/ask?q=a'
	refuses 404 'no such path' /apps/shop
	refuses 405 method /apps/shop/ask --request DELETE
	same "$(status_of a /apps/shop/ask --data "$(printf %070000d 0)")" 413
	answers a shop shop
	stop_cleanly a
}

@test "without Redis it follows every app from an empty store on, through builds and rollbacks" {
	serve a
	same "$(status_of a /healthz)" 200
	corpus 3 old | faq publish --app shop
	faq build
	await 60 answers a shop old
	app bank 3
	app shop 3 new
	await 60 answers a shop new
	await 60 answers a bank bank
	faq rollback --app shop
	await 60 answers a shop old
	get a /status | gives '.used == (.apps | map(.size) | add), .resident > .used' 'true true'
	stop_cleanly a
}

@test "with --app it loads nothing else, and says when there is no release" {
	app shop 3
	app bank 3
	rm -rf home/faq
	serve a --app shop --app later
	await 60 holds a shop
	same "$(ls home/faq)" shop
	refuses 404 'not served here' '/apps/bank/ask?q=a'
	refuses 503 'no live release' '/apps/later/ask?q=a'
}

@test "a host with an empty home folder fetches the files from the store" {
	needs_cluster
	app shop 3
	GAOKU_HOME=$PWD/other serve a
	await 60 answers a shop shop
	compgen -G 'other/faq/shop/keyword-*'
}

@test "a release that this host cannot ask is not swapped in" {
	needs_sqlite
	app shop 3 old
	serve a
	start_service
	app shop 3 new
	await 60 grep -q 'no embeddings service is set' a.log
	answers a shop old
	has "$(get a /status | jq -r '.apps[0].cause')" 'model "small"'
	has "$(get a /metrics)" 'gaoku_faq_behind{app="shop"} 1'
}

@test "questions that wait for the embeddings service hold up no other, and keep their release" {
	needs_sqlite
	app bank 3
	start_service
	app shop 3 old
	serve a
	kill -STOP "$(<service.pid)"
	for number in 1 2 3 4; do
		ask a shop >"slow$number" &
	done
	await 60 waiting 4
	answers a bank bank
	ask a shop --data only=keyword | gives '.matches[0].answer' old
	GAOKU_EMBEDDINGS_URL='' GAOKU_EMBEDDINGS_MODEL='' app shop 3 new
	await 60 grep -q 'app "shop": serving release .*2$' a.log
	answers a shop new
	waiting 4
	kill -CONT "$(<service.pid)"
	await 60 waiting 0
	await 60 test -s slow1 -a -s slow2 -a -s slow3 -a -s slow4
	cat slow? | gives '.matches[0].answer' 'old old old old'
	stop_cleanly a
}

@test "a failing embeddings service gives 503, never a lesser answer" {
	needs_sqlite
	start_service
	app shop 3
	serve a
	echo 500 >faults
	refuses 503 'could not get embeddings' '/apps/shop/ask?q=a'
	has "$(<a.log)" 'status 500'
	answers a shop shop
}

@test "a client may leave, and the server may stop, while a question waits" {
	needs_sqlite
	start_service
	app shop 3
	serve a
	kill -STOP "$(<service.pid)"
	run -28 ask a shop --max-time 0.3
	await 60 waiting 1
	kill -CONT "$(<service.pid)"
	await 60 waiting 0
	answers a shop shop
	kill -STOP "$(<service.pid)"
	run -28 ask a shop --max-time 0.3
	await 60 waiting 1
	stop_cleanly a
}
