#!/usr/bin/env bats
# Feeds as sources, polled from a real nginx and from a server whose answers have no end.
# bats file_tags=sqlite,cluster
# shellcheck disable=SC2154 # bats's run sets output and stderr

load ../support/helpers
# shellcheck source=../servers/common.sh
source "$ROOT/test/servers/common.sh"

setup_file() {
	"$ROOT/test/servers/nginx.sh" start "$BATS_FILE_TMPDIR/nginx" >"$BATS_FILE_TMPDIR/url"
	launch "$BATS_FILE_TMPDIR/pid" "$BATS_FILE_TMPDIR/stderr" \
		python3 "$ROOT/test/fakes/endless_site.py" "$BATS_FILE_TMPDIR/port"
	await 60 test -s "$BATS_FILE_TMPDIR/port"
}

teardown_file() {
	"$ROOT/test/servers/nginx.sh" stop "$BATS_FILE_TMPDIR/nginx"
	end_process "$BATS_FILE_TMPDIR/pid"
}

setup() {
	scratch_home
	mkdir "$GAOKU_HOME"
	PATH=$ROOT/pipelines:$PATH
	SITE=$(<"$BATS_FILE_TMPDIR/url") FILES=$BATS_FILE_TMPDIR/nginx/files
	ENDLESS=http://127.0.0.1:$(<"$BATS_FILE_TMPDIR/port")
	: >"$FILES/requests"
	publish a.xml 1=大桥通车
}

# serve NAME: puts stdin on the site, with a later time than any earlier version has.
serve() {
	cat >"$FILES/www/$1"
	chmod 644 "$FILES/www/$1"
	touch -d "@$((1700000000 + 100 * BATS_TEST_NUMBER + $(wc -l <"$FILES/requests")))" "$FILES/www/$1"
}

# publish NAME GUID=TITLE...
publish() {
	local item

	{
		echo '<rss><channel><title>云岚日报</title>'
		for item in "${@:2}"; do
			echo "<item><guid>${item%=*}</guid><title>${item#*=}</title><link>/$1/${item%=*}</link>"
			echo "<description>${item#*=}。</description><pubDate>2024-03-05 08:30</pubDate></item>"
		done
		echo '</channel></rss>'
	} | serve "$1"
}

# add_source NAME URL [SETTING...]
add_source() {
	printf '%s\n' "[source $1]" "url = $2" "${@:3}" >>"$GAOKU_HOME/gaoku.conf"
}

stored() {
	search | jq -s 'sort_by(.id)[]' | gives '.id + "=" + .title' "$1"
}

statuses() {
	same "$(cut -d ' ' -f 2 "$FILES/requests" | paste -sd ' ')" "$1"
}

@test "a feed is polled with conditional requests, and keeps the items that drop off it" {
	add_source a "$SITE/a.xml"
	ingest.sh
	has "$(<"$FILES/requests")" '200 gzip'
	ingest.sh
	store get a:1 | gives '.source, .url' "云岚日报 $SITE/a.xml/1"
	publish a.xml 2=春茶开采
	ingest.sh
	ingest.sh --reconcile
	ingest.sh --full
	ingest.sh
	await 10 statuses '200 304 200 200 200 304'
	stored 'a:1=大桥通车 a:2=春茶开采'
}

@test "an edited item replaces its article, and a takedown holds" {
	add_source a "$SITE/a.xml"
	publish a.xml 1=大桥通车 2=春茶开采
	ingest.sh
	store disable a:2
	publish a.xml 1=新港口今起试运行 2=春茶开采
	ingest.sh
	stored a:1=新港口今起试运行
}

@test "an excerpt or another feed's copy does not replace the whole text" {
	local whole=大桥今天上午通车，两岸居民过江只需五分钟。

	# item FEED TEXT
	item() {
		echo "<rss><channel><title>$1</title><item><guid>https://a.example/1</guid><title>大桥通车</title>"
		echo "<description>$2</description></item></channel></rss>"
	}
	item 日报 "$whole" | sed s/description/content:encoded/g | ingest.sh -
	item 日报 '大桥今天 […]' | serve a.xml
	item 文摘 大桥通车。 | serve b.xml
	add_source a "$SITE/a.xml"
	add_source b "$SITE/b.xml"
	ingest.sh
	search | gives '.source, .content' "日报 $whole"
	item 日报 大桥明天通车。 | sed s/description/content:encoded/g | serve a.xml
	ingest.sh
	search | gives .content 大桥明天通车。
}

@test "the validators are saved only when the whole pipe has succeeded" {
	add_source a "$SITE/a.xml"
	ingest.sh
	publish a.xml 2=春茶开采
	ingest.sh --dry-run
	(
		replace segment 'cat >/dev/null; exit 70'
		run -70 ingest.sh
	)
	ingest.sh
	stored 'a:1=大桥通车 a:2=春茶开采'
}

@test "a feed is fetched again for a store that has lost its articles" {
	echo '<rss><channel><item><title>无编号</title><link>/1</link></item></channel></rss>' | serve a.xml
	add_source a "$SITE/a.xml"
	ingest.sh
	ingest.sh
	store dump -c checkpoints | jq -c 'del(._version)' | elsewhere new store put -c checkpoints --replace
	install -D "$GAOKU_HOME/gaoku.conf" new/gaoku.conf
	elsewhere new ingest.sh
	await 10 statuses '200 304 200'
}

@test "a feed that is down, slow or no feed is reported, and the others are loaded" {
	local down

	down=$("$ROOT/test/servers/nginx.sh" start down)
	"$ROOT/test/servers/nginx.sh" stop down
	echo '<html><head><title>系统维护</title></head><body>请稍后再来</body></html>' | serve page.xml
	echo '{"title":"Too many requests"}' | serve error.json
	publish b.xml 1=春茶开采
	add_source 1 "$down/a.xml"
	add_source 2 "$ENDLESS/drip" 'timeout = 1s'
	add_source 3 "$SITE/absent"
	add_source 4 "$SITE/page.xml"
	add_source 5 "$SITE/error.json"
	add_source a "$SITE/a.xml"
	add_source b "$SITE/b.xml"
	fails 75 "[source 1]: no answer from $down" ingest.sh
	has "$stderr" "[source 2]: no answer from $ENDLESS: Operation timed out"
	has "$stderr" "[source 3]: $SITE answered with status 404"
	has "$stderr" 'it is an HTML page, not a feed'
	has "$stderr" 'it is neither a feed nor a JSON list of articles'
	stored 'a:1=大桥通车 b:1=春茶开采'
}

@test "a reply over the size limit is refused, however it is compressed" {
	add_source a "$ENDLESS/body" 'max-mib = 1'
	add_source b "$ENDLESS/gzip" 'max-mib = 1'
	add_source c "$SITE/big.gz" 'max-mib = 1'
	printf '<rss>%2000000s' '' | gzip | serve big.gz
	fails 76 'larger than 1048576 bytes' ingest --source a
	fails 76 'larger than 1048576 bytes' ingest --source b
	fails 74 'limit of 1048576 bytes' ingest --source c
}

@test "redirects are followed on the feed's own host only" {
	add_source a "$SITE/moved?to=/a.xml"
	add_source b "$SITE/moved?to=file://$FILES/www/a.xml"
	add_source c "$SITE/moved?to=${SITE/127.0.0.1/localhost}/a.xml"
	add_source d "$SITE/loop"
	ingest --source a | gives .title 大桥通车
	fails 76 'not to an http or https URL' ingest --source b
	fails 78 'will not follow a redirect to http://localhost' ingest --source c
	fails 76 'more than 5 redirects' ingest --source d
}

@test "credentials reach the feed, and neither a message nor the store" {
	local login=${SITE/\/\////editor:hunter2@}

	publish b.xml 1=大桥通车
	add_source a "$login/moved?key=hunter2&to=$SITE/private/a.xml"
	add_source b "$SITE/private/b.xml?key=hunter2" 'user = editor' 'password = hunter2'
	add_source c "${login/editor/other}/private/a.xml?key=hunter2"
	fails 77 'status 401' ingest.sh
	stored 'a:1=大桥通车 b:1=大桥通车'
	lacks "$stderr $(store dump) $(store dump -c checkpoints) $(store changes)" hunter2
}

@test "a reply is read in the encoding of its header, and JSON may be mapped" {
	iconv -t gbk <"$FILES/www/a.xml" | serve gbk.xml
	sed s/a.xml/b.xml/ "$FILES/www/a.xml" | iconv -t gbk | serve other.xml
	echo '{"data":{"list":[{"id":1,"name":"春茶开采"}]}}' | serve @list.json
	add_source a "$SITE/gbk/gbk.xml"
	add_source b "$SITE/other.xml" 'encoding = gbk' 'id-prefix = old-'
	add_source c "$SITE/@list.json" 'map.title = name'
	ingest.sh
	stored 'a:1=大桥通车 c:1=春茶开采 old-1=大桥通车'
	add_source d "$SITE/a.xml" 'table = news'
	fails 78 'table is for a database' ingest --source d
}

@test "an item that is polled and also loaded from a file is one article" {
	add_source a "$SITE/a.xml"
	sed "s|<link>|&$SITE|" "$FILES/www/a.xml" >saved.xml
	ingest.sh saved.xml
	store disable "$(search | jq -r .id)"
	ingest.sh
	search --status all | gives '.title, .status' '大桥通车 DISABLE'
}

@test "two feeds without guids do not overwrite one article in turn" {
	local name

	for name in a b; do
		echo "<rss><channel><title>日报$name</title><item><link>https://a.example/1</link>
			<title>大桥通车</title><description>今天通车。</description></item></channel></rss>" | serve "$name.xml"
	done
	add_source a "$SITE/a.xml"
	add_source b "$SITE/b.xml"
	ingest.sh
	search | gives .source 日报a
}
