#!/usr/bin/env bats
# A reload reuses the stored words and entities, but only while they are current.
# shellcheck disable=SC2154 # bats's run sets output and stderr
# bats file_tags=sqlite,cluster

load ../support/helpers

export_file() {
	printf 'id,title,content\n7,岚江大挢通车,%s\n' "$1" >news.csv
}

load_file() {
	"$ROOT/pipelines/ingest.sh" "$@" news.csv
}

# put_gives COUNTS: the records on stdin give these numbers of updated and unchanged records.
put_gives() {
	store put -v | gives '.updated, .unchanged' "$1"
}

# is_tagged_again true|false
is_tagged_again() {
	ingest news.csv | segment --skip-stored | gives 'has("entities")' "$1"
}

setup() {
	scratch_home
	export_file 记者走访北京，了解新质生产力。
	load_file
}

@test "an unchanged record is unchanged in every form, also after it was filed and given notes" {
	store put <<<'{"id":"7","relationEvent":{"eventId":"e"},"pedia":[{"term":"北京","positions":[[4,6]]}]}'
	ingest news.csv | put_gives '0 1'
	ingest news.csv | segment | put_gives '0 1'
	ingest news.csv | segment --fast | put_gives '0 1'
	search | put_gives '0 1'
	search | jq -c '.contentNLP = "错/a"' | put_gives '0 1'
	store get 7 | gives '._version, .pedia[].term, .relationEvent.eventId' '2 北京 e'
}

@test "a change to one field is noticed, among records that are unchanged" {
	ingest news.csv | jq -c '.source = null' | put_gives '0 1'
	ingest news.csv | jq -c '., .source = "岚江日报"' | put_gives '1 1'
	ingest news.csv | jq -c '.source = "云岭日报", .source = "岚江日报"' | put_gives '0 2'
	ingest news.csv | jq -c '.source = null' | put_gives '1 0'
	ingest news.csv | jq -c '.views = null' | put_gives '1 0'
	search | jq -c '._version = 1' | put_gives '0 1'
	search | jq -c '._version = 1 | .views = 2' | store put -v --on-conflict skip | gives .conflicts 1
	ingest news.csv | store put -v --replace | gives .updated 1
}

@test "a source that adopts an editor's correction ends it" {
	store put <<<'{"id":"7","title":"岚江大桥通车"}'
	ingest news.csv | jq -c '.title = "岚江大桥通车"' | put_gives '1 0'
	store get 7 | gives 'has("correctedFields")' false
}

@test "a reload follows a white word that is added, given another type, or removed" {
	wordlib add 新质生产力
	ingest news.csv | put_gives '1 0'
	has "$(store get 7)" ' 新质生产力/n'
	ingest news.csv | put_gives '0 1'
	wordlib remove 新质生产力
	wordlib add --type PERSON 新质生产力
	search | put_gives '1 0'
	has "$(store get 7)" ' 新质生产力/nr '
	wordlib remove 新质生产力
	ingest news.csv | segment | put_gives '1 0'
	lacks "$(store get 7)" ' 新质生产力/'
}

@test "a reload follows the removal of a white word that reindex applied" {
	wordlib add 新质生产力
	"$ROOT/pipelines/reindex.sh"
	has "$(store get 7)" ' 新质生产力/'
	wordlib remove 新质生产力
	ingest news.csv | put_gives '1 0'
	lacks "$(store get 7)" ' 新质生产力/'
}

@test "stored words are reused only once reindex has applied the word library" {
	wordlib add 新质生产力
	"$ROOT/pipelines/reindex.sh"
	store dump -c articles | jq -c 'select(.title) | .titleNLP = "岚江大挢通车/x"' >planted.ndjson
	store restore planted.ndjson
	ingest news.csv | put_gives '0 1'
	wordlib add 云岭新港
	ingest news.csv | put_gives '1 0'
}

@test "articles get the same words and fields in a long load as in a short one" {
	jq -nc 'range(9000) | {id: "n\(.)", title: "记者走访北京", content: "大桥通车。"}' | store put
	store get n0 n8999 | jq -c 'del(.id, .createTime, .updateTime)' | uniq |
		gives .titleNLP '记者/n 走访/v 北京/ns'
}

@test "ingest.sh does not tag a stored text again, but tags a changed one" {
	store get 7 | jq -c '.entities = []' | store put
	load_file
	store get 7 | gives '.entities, ._version' '[] 2'
	export_file 记者走访上海。
	load_file
	store get 7 | gives '.entities[] | select(.field == "content").text' 上海
}

@test "a corrected article is not tagged again until its source changes" {
	store put <<<'{"id":"7","title":"岚江大桥通车","content":"记者走访天津。"}'
	is_tagged_again false
	export_file 记者走访上海。
	is_tagged_again true
}

@test "entities of an older model are replaced, in a corrected article too" {
	for title in 岚江大挢通车 岚江大桥通车; do
		store put <<<"{\"id\":\"7\",\"title\":\"$title\"}"
		store get 7 | jq -c '.entities = [] | .entityStamp |= sub(".*:"; "old:")' | store put
		is_tagged_again true
		load_file
		store get 7 | gives '.title, (.entities[] | select(.field == "content").text)' "$title 北京"
		is_tagged_again false
	done
}

@test "the stories of a stored round-up are not tagged again" {
	jq -nc '{id: "r", title: "国内联播快讯", content: (["北京新建一座大桥", "记者从北京了解到，大桥今天通车。",
		"上海港吞吐量创新高", "今年上海港的吞吐量比去年增长一成。"] | join("\n"))}' >news.csv
	load_file --split-digests
	ingest --split-digests news.csv | segment --skip-stored |
		gives '.parentId, has("entities")' 'r false r false'
}

@test "segment --skip-stored keeps the order, and rejects what segment rejects" {
	{ echo '{"id":"8","title":"上海"}' && ingest news.csv && echo '{"title":"天津"}'; } >mixed.ndjson
	segment --skip-stored mixed.ndjson | gives '.id, has("entities")' '8 true 7 false null true'
	fails 65 'could not read field "title"' segment --skip-stored <<<'{"id":"7","title":[]}'
	fails 64 'does not go with' segment --skip-stored --text </dev/null
}
