#!/usr/bin/env bash
# Usage: fill.sh
# Puts some of everything that gaoku keeps into an empty archive, working in the current folder.
# What a later release comes to keep is added here, and asked about in questions.txt.
set -euo pipefail
sample=$PWD/sample # a copy, so that the store has no path of the checkout
cp -rT "$(dirname "$0")/../../share/sample" "$sample"

wordlib add --type POSITION 白鹭湾湿地
wordlib add --list black --type PERSON 林火
wordlib add --list stop 据悉
jobctl run ingest -- ingest.sh "$sample/news.csv"
jobctl run broken -- false || true
store put <<'END'
{"id":"odd","title":"繁體𠮷字","content":"一行\n\"两行\"","big":12345678901234567890,"own":{"list":[1.5,null]}}
{"id":"video","title":"发布会","publishTime":"2026-03-25","videoUrl":"https://v.example/a.mp4"}
{"id":"queued","title":"专访","publishTime":"2026-03-25","audioUrl":"https://v.example/b.mp3"}
{"id":"down","title":"撤回的稿件"}
END
store disable down
store put -c notes <<<'{"id":"1","text":"自己的集合"}'

events add "$sample/events.csv"
archive.sh --all
events link "$(events add --name 新品发布 --time 2026-03-25 | jq -r .id)" video
search | pedia --glossary "$sample/glossary.csv" | store put
hotwords.sh --all
search 人工智能 | graphgen --out graph && graphwalk publish graph
graph.sh

accounts add editor --role ADMIN --description 编辑 <<<correct-horse-battery
accounts add lanquan --role TENANT --app shop --no-password
accounts edit editor --key 'ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIAABAgMEBQYHCAkKCwwNDg8QERITFBUWFxgZGhscHR4f'
search 芯片 | SSH_ORIGINAL_COMMAND='cart add' accounts gate editor
search 芯片 | SSH_ORIGINAL_COMMAND='hotwords --save chips' accounts gate editor
SSH_ORIGINAL_COMMAND='store dump' accounts gate lanquan 2>/dev/null || true

echo '{"mediaText":[{"text":"屏幕上的字","start":1,"end":3}],"vcaFace":[{"name":"林致远","confidence":90}]}' >found
store get video | mediascan submit
GAOKU_MEDIA_PROVIDER=command GAOKU_MEDIA_COMMAND="cat $PWD/found" mediascan run
store get queued | mediascan submit

# shellcheck disable=SC2016 # for jq
docflow function publish mark --arg with=※ <<<'.text = $with + .text'
printf '[flow]\nname = mark\n[input]\ncollection = notes\n[op mark]\nfunction = mark@1\n[output]\nfile = out\n' >mark.flow
docflow apply "$(docflow run mark.flow | jq -r .id)"

for answer in 七天内可退 三十天内可退; do
	printf 'id,question,answer\n1,怎么退货,%s\n2,运费是多少,包邮\n' $answer | faq publish --app shop
	faq build --app shop
done

for list in projects advertorials history; do
	reputation $list import --tenant lanquan "$sample/crawl/$list.csv"
done
crawl-load "$sample/crawl" --date 2024-03-01 --tenant lanquan
