#!/usr/bin/env bats
# ingest --source and pipelines/ingest.sh, against a real MariaDB. The server's character set is
# latin1 and its zone -05:00, so that nothing passes by luck.
# shellcheck disable=SC2154,SC2016 # run sets output and stderr; SQL has backquotes

load ../support/helpers

server() {
	"$ROOT/test/servers/mariadb.sh" "$1" "$BATS_FILE_TMPDIR/server" "${@:2}"
}

# certify PATH: a key, and a certificate for 127.0.0.1 that is its own CA.
certify() {
	openssl req -x509 -newkey rsa:2048 -nodes -days 2 -subj /CN=127.0.0.1 \
		-addext subjectAltName=IP:127.0.0.1 -keyout "$1.key" -out "$1.pem" 2>/dev/null
}

setup_file() {
	TLS=$(mktemp -d /tmp/gaoku-tls.XXXXXX)
	export TLS
	certify "$TLS/server"
	chmod -R a+rX "$TLS"
	URL=$(server start --character-set-server=latin1 --default-time-zone=-05:00 \
		--skip-character-set-client-handshake --sql-mode= \
		--ssl-cert="$TLS/server.pem" --ssl-key="$TLS/server.key")
	export URL
}

teardown_file() {
	server stop
	rm -rf "$TLS"
}

setup() {
	scratch_home
	database=test$BATS_TEST_NUMBER
	server sql <<<"CREATE DATABASE $database CHARACTER SET utf8mb4"
	sql 'CREATE TABLE news (id BIGINT PRIMARY KEY, title TEXT, content MEDIUMTEXT,
		publish_time DATETIME DEFAULT "2024-03-01 08:30", changed DATETIME DEFAULT "2024-03-01 09:00",
		KEY (changed))'
	configure
}

sql() {
	server sql --database="$database" <<<"SET NAMES utf8mb4; $1"
}

# section NAME LINE...: a later line replaces an earlier one with the same key.
section() {
	printf '%s\n' "[source $1]" "url = $URL/$database" 'table = news' 'cursor = changed' "${@:2}"
}

configure() {
	mkdir -p home
	section cms "$@" >home/gaoku.conf
}

# add ID [CURSOR]
add() {
	sql "INSERT INTO news (id, title, content, changed) VALUES ($1, '标题$1', '正文', ${2:-DEFAULT})"
}

# add_many COUNT [CONTENT]
add_many() {
	sql "INSERT INTO news (id, title, content) SELECT seq, CONCAT('标题', seq), ${2:-NULL}
		FROM seq_1_to_$1"
}

pipeline() {
	"$ROOT/pipelines/ingest.sh" "$@"
}

# What the pipeline does, but for the entities.
pull() {
	ingest --source cms --checkpoint position "$@" | store put && ingest --commit position
}

# prints IDS [OPTION...]
prints() {
	ingest --source cms "${@:2}" | gives .id "$1"
}

stored() {
	store dump -c articles | jq -r 'select(.status == "ENABLE") | .id' | sort -V | paste -sd ' '
}

position() {
	store get -c checkpoints 'source cms' | jq -r .position
}

# eventually COMMAND...
eventually() {
	local deadline=$((SECONDS + 120))

	until "$@"; do
		((SECONDS < deadline)) || return
		sleep 0.1
	done
}

@test "a row gives the article that a file gives, and reading changes nothing" {
	sql "INSERT INTO news (id, title, content) VALUES (7300000000000000001, ' 开幕 ', '<p>一</p><p>二</p>')"
	ingest --source cms --checkpoint position | gives 'del(.sourceReading, .changed)' \
		"$(printf '%s\n' id,title,content,publish_time \
			'7300000000000000001, 开幕 ,<p>一</p><p>二</p>,2024-03-01 08:30' | ingest | jq -c 'del(._origin)')"
	same "$(ls home)" gaoku.conf
	prints 7300000000000000001
	behaves_as_writer ingest --source cms
}

@test "only the rows since the cursor, less the overlap, are read again" {
	add 1 '"2024-03-01 07:59:59"'
	add 2 '"2024-03-01 08:00"'
	add 3
	pull
	same "$(position)" 2024-03-01T09:00:00+08:00
	prints '2 3'
	prints '1 2 3' --full
	configure 'overlap = 59m'
	prints 3
}

@test "a row added later in the same second as the cursor is loaded" {
	configure 'overlap = 0'
	add 5
	pull
	add 4
	add 6
	pull
	same "$(stored)" '4 5 6'
}

@test "25 rows of one timestamp in batches of 10 all arrive, though a run is killed after one" {
	configure 'batch = 10' 'overlap = 0'
	add 100 '"2024-01-01"'
	pipeline
	add_many 25
	replace ingest '"$real" "$@" | head -n 11; [[ $* != *--source* ]] || kill -9 $$'
	run ! pipeline
	ln -sf "$GAOKU_BUILD/bin/ingest" fake
	same "$(store count) $(position)" '11 2024-01-01T00:00:00+08:00'
	prints "100 $(seq -s ' ' 25)"
	pipeline
	same "$(stored)" "$(seq -s ' ' 25) 100"
}

@test "id 700 that commits after 701 is loaded by the overlap, or else by --reconcile" {
	add 701
	pull
	add 700 '"2024-03-01 08:59"'
	add 699 '"2024-02-01"'
	pull
	same "$(stored)" '700 701'
	prints 699 --reconcile
	pipeline --reconcile
	same "$(stored)" '699 700 701'
	prints '' --reconcile
}

@test "an integer cursor has an overlap too, and a counter that starts again is read from the start" {
	configure 'cursor = id' 'overlap = 5' 'batch = 1'
	add 600
	add 701
	pull
	add 700
	add 702
	prints '700 701 702'
	sql 'DELETE FROM news'
	add 1
	prints 1
}

@test "an id that looks like a time is still a counter" {
	configure 'cursor = id'
	add 1700000000
	add 7300000000000000001
	pull
	prints 7300000000000000001
}

@test "ids beyond the precision of a double are paged and reconciled exactly" {
	configure 'batch = 1'
	add 7300000000000000001
	add 7300000000000000002
	add 7300000000000000003
	pull
	sql 'DELETE FROM news WHERE id = 7300000000000000002'
	prints 7300000000000000002 --reconcile
}

@test "when the store is down or the SQL fails, the run fails and the cursor stays" {
	add 1
	pipeline
	add 2 '"2024-04-01"'
	replace store 'cat >/dev/null; exit 75'
	fails 75 'source cms failed' pipeline
	ln -sf "$GAOKU_BUILD/bin/store" fake
	sql 'RENAME TABLE news TO gone'
	fails 78 "news' doesn't exist" pipeline
	same "$(position)" 2024-03-01T09:00:00+08:00
	sql 'RENAME TABLE gone TO news'
	pipeline
	same "$(stored) $(position)" '1 2 2024-04-01T00:00:00+08:00'
}

@test "a zero date is a counted warning, and half a date a reject: never 1970" {
	sql "INSERT INTO news (id, title, publish_time) VALUES
		(1, '一', '0000-00-00 00:00:00'), (2, '二', '2019-00-07'), (3, '三', '2019-01-07')"
	fails 65 'id "2": could not read field "publishTime": "2019-00-07 00:00:00"' ingest --source cms
	has "$stderr" '1 undated article'
	gives '[.id, .publishTime]' '["1",null] ["3","2019-01-07T00:00:00+08:00"]' <<<"$output"
}

@test "rows whose cursor is NULL or no date are loaded, whenever they come or change" {
	add 1 '"2024-01-01"'
	add 2 NULL
	add 3
	pull
	add 4 NULL
	add 5 '"0000-00-00"'
	add 6 '"2019-00-07"'
	add 7 '"1970-01-01"'
	prints '3 4 5 6 7'
	pull
	sql "UPDATE news SET title = '改' WHERE id = 2"
	prints '3 2'
}

@test "a cursor far in the future hides no later row, as a time or as seconds since 1970" {
	add 1
	add 2 '"2999-01-01"'
	pull
	add 3 '"2024-05-01"'
	pull
	same "$(stored) $(position)" '1 2 3 2024-05-01T00:00:00+08:00'
	sql 'CREATE TABLE epochs (id INT, title TEXT, changed BIGINT);
		INSERT INTO epochs VALUES (10, "a", 1700000000), (11, "b", 1710000000), (12, "c", 9999999999)'
	configure 'table = epochs'
	pull
	sql 'INSERT INTO epochs VALUES (13, "d", 1709999000), (14, "e", 1720000000)'
	prints '13 11 14 12'
}

@test "with no cursor, every run prints the rows that have changed" {
	configure 'cursor ='
	add 1
	add 2
	pull
	sql "UPDATE news SET title = '改' WHERE id = 1"
	prints 1
}

@test "DATETIME is in the source's zone, and TIMESTAMP is right in any" {
	sql "CREATE TABLE zoned (id INT, title TEXT, publish_time DATETIME(3), changed TIMESTAMP);
		SET time_zone = '+00:00';
		INSERT INTO zoned VALUES (1, 'a', '2024-01-15 12:00:00.25', '2024-01-15 12:00'),
			(2, 'b', '2024-07-15 12:00', '2024-07-15 12:00')"
	configure 'table = zoned' 'tz = Europe/Paris'
	GAOKU_TZ=UTC ingest --source cms | gives '.publishTime, .changed' \
		"$(printf '2024-%s+00:00 ' 01-15T11:00:00.250 01-15T12:00:00 07-15T10:00:00)2024-07-15T12:00:00+00:00"
	pull
	same "$(position)" 2024-07-15T20:00:00+08:00
	prints 2
}

@test "utf8mb4, GBK and BLOB columns on a latin1 server give exact UTF-8" {
	sql "CREATE TABLE 稿件 (编号 INT, 标题 TEXT CHARSET utf8mb4, 正文 TEXT CHARSET gbk, 副标题 BLOB,
			来源 TEXT CHARSET latin1) CHARSET latin1;
		INSERT INTO 稿件 VALUES (1, '𠮷田😀', '镕基，《稿件》', '字节', 'café')"
	configure 'table = 稿件' 'cursor ='
	ingest --source cms | gives '.title, .content, .subTitle, .source' '𠮷田😀 镕基，《稿件》 字节 café'
}

@test "other columns keep their values, and bytes that are not text are never taken for it" {
	sql "CREATE TABLE typed (id BINARY(2), content BLOB, n BIGINT UNSIGNED, z INT(3) ZEROFILL,
			d DECIMAL(4,2), b BIT(9), raw BLOB);
		INSERT INTO typed VALUES (X'00ff', 'a', 18446744073709551615, 7, 1.5, 257, X'ff00'),
			(X'0100', X'd6d0', 0, 0, 0, 0, ''), (X'2700', 'c', 0, 0, 0, 0, '')"
	configure 'table = typed' 'cursor =' 'batch = 1'
	fails 65 'id "0100": the column "content" holds bytes' ingest --source cms
	has "$output" '{"id":"00ff","content":"a","n":18446744073709551615,"z":"007","d":1.50,"b":257,"raw":"ff00",'
	pull --rejects bad
	sql "DELETE FROM typed WHERE content = 'c'"
	prints 2700 --reconcile --rejects bad
}

@test "ids and names stay text in SQL, and ids that a collation holds equal are all read" {
	cat >rows.sql <<-'EOF'
		CREATE TABLE `odd ``one` (`the ``key` VARCHAR(40), title TEXT, changed DATE DEFAULT '2024-03-01');
		INSERT INTO `odd ``one` (`the ``key`, title) VALUES
			('a', '1'), ('A', '2'), ('𠮷', '3'), ('😀', '4'), ('x'' OR ''1', '5'), ('y\\', '6');
	EOF
	sql "$(<rows.sql)"
	configure 'table = odd `one' 'id = the `key' 'batch = 1'
	pull
	same "$(store count)" 6
	same "$(ingest --source cms | wc -l)" 6
	sql 'DELETE FROM `odd ``one` WHERE title IN (2, 6)'
	prints "A y\\" --reconcile
}

@test "a row with no id is rejected, and so is one over the limit" {
	sql "CREATE TABLE loose (id TEXT, title TEXT);
		INSERT INTO loose VALUES (NULL, '一'), (' ', '二'), ('c', '三'), ('d', REPEAT('长', 999))"
	configure 'table = loose' 'cursor ='
	GAOKU_MAX_RECORD=2K prints c --rejects bad
	gives '._reject.cause[:20]' 'the id column "id" i id "d": it is larger the id column "id" i' <bad
}

@test "a long id in a reject's cause is cut between characters" {
	sql "CREATE TABLE wordy (id TEXT, title TEXT);
		INSERT INTO wordy VALUES ('c', '三'), (REPEAT('号', 50), REPEAT('长', 999))"
	configure 'table = wordy' 'cursor ='
	GAOKU_MAX_RECORD=2K prints c --rejects bad
	gives '._reject.cause | test("^id \"号+…\": it is larger")' true <bad
}

@test "rows too large for one page are all read, once" {
	add_many 30 'REPEAT("x", 1000000)'
	prints "$(seq -s ' ' 30)"
}

@test "a query, the column map and the id prefix shape the article" {
	add 1
	add 2
	configure 'table =' 'id = n' 'id-prefix = cms-' 'Map.Title = name' 'map.source =' \
		'query = SELECT id AS n, title AS name, "x" AS source, changed FROM news WHERE id > 1;'
	ingest --source cms | gives '[.id, .title, .originalSource, .sourceReading.row]' '["cms-2","标题2","x","2"]'
}

@test "a status column's values are mapped, and a deleted flag beats them" {
	add_many 5
	sql 'ALTER TABLE news ADD state INT, ADD deleted_at DATETIME;
		UPDATE news SET state = NULLIF(id, 5); UPDATE news SET deleted_at = NOW(), state = 1 WHERE id = 4'
	configure 'map.status = state' 'status.1 = enable' 'status.2 = DISABLE'
	fails 65 'id "3": could not read field "status"' ingest --source cms
	has "$stderr" status.VALUE
	configure 'map.status = state' 'status.1 = ENABLE' 'status.NULL = ENABLE' 'status.* = DISABLE' \
		'deleted = deleted_at'
	ingest --source cms | gives .status 'ENABLE DISABLE DISABLE DELETE ENABLE'
	configure 'deleted = deleted_at'
	pull
	same "$(stored)" '1 2 3 5'
	sql 'UPDATE news SET deleted_at = NULL'
	pull
	same "$(stored)" '1 2 3 4 5'
}

@test "a row that is taken down and blanked is rejected, but its takedown arrives" {
	add 1
	add 2
	sql 'ALTER TABLE news ADD gone BOOL DEFAULT 0'
	configure 'deleted = gone'
	pipeline
	sql 'UPDATE news SET gone = 1, title = "", content = "" WHERE id = 1'
	fails 0 'rejected 1 record' pipeline
	store get 1 | gives '[.status, .title]' '["DELETE","标题1"]'
}

@test "an older reading never replaces a newer one, even within one cursor value" {
	add 1
	add 2
	ingest --source cms >old
	sql "UPDATE news SET title = '新' WHERE id = 1"
	pull
	sql 'DELETE FROM news WHERE id = 2'
	pull --reconcile
	store dump -c articles >before
	store put old
	store put --replace old
	store dump -c articles | cmp - before
	gives '[.title, .status]' '["新","ENABLE"] ["标题2","DELETE"]' <before
}

@test "loading unchanged rows again leaves the articles untouched" {
	add_many 3
	pipeline
	store dump -c articles >before
	pipeline
	pipeline --full
	pipeline --reconcile
	store dump -c articles | cmp - before
}

@test "a column that becomes NULL or empty clears its field" {
	sql "ALTER TABLE news ADD url TEXT DEFAULT 'http://a.example/1', ADD note TEXT DEFAULT '注'"
	add 1
	pipeline
	sql "UPDATE news SET content = ' ', url = NULL, publish_time = 0, note = NULL"
	pipeline
	store get 1 | gives '[has("content", "contentNLP", "url", "publishTime"), .note, .title]' \
		'[false,false,false,false,null,"标题1"]'
	store check
}

@test "--reconcile marks a deleted row, only its source's, and restores it when it comes back" {
	configure 'batch = 2'
	add_many 5 '"记者王小明在北京报道"'
	pipeline
	echo '{"id":"file","title":"文件"}' | store put
	store disable 3
	store get 2 | jq -c '[.entities, .contentNLP]' >words
	sql 'CREATE TABLE kept AS SELECT * FROM news WHERE id IN (2, 3); DELETE FROM news WHERE id IN (2, 3)'
	pipeline --reconcile
	store get 2 3 | gives .status 'DELETE DISABLE'
	store get 2 | gives '[.entities, .contentNLP]' "$(<words)"
	same "$(stored)" '1 4 5 file'
	prints '' --reconcile
	sql 'INSERT INTO news SELECT * FROM kept'
	pipeline
	store get 2 3 | gives .status 'ENABLE DISABLE'
}

@test "--reconcile finds a row that changed without its cursor, and an article that was erased" {
	add 1 '"2024-01-01"'
	add 2 '"2024-01-01"'
	add 3
	pull
	sql "UPDATE news SET content = '改' WHERE id = 1"
	store delete --purge 2
	prints 3
	prints '1 2' --reconcile
}

@test "--reconcile refuses when the source is suddenly empty" {
	pipeline --reconcile
	add 1
	add 2
	pull
	sql 'TRUNCATE news'
	fails 69 'the source is empty' pipeline --reconcile
	same "$(stored)" '1 2'
	pipeline --reconcile --confirm-deletions
	same "$(stored)" ''
}

@test "--reconcile refuses a mass deletion until it is confirmed, but loads the other rows" {
	add_many 500
	pull
	sql 'DELETE FROM news WHERE id > 1'
	add 501
	fails 65 'refused to delete or disable 499 of its 500 articles' pipeline --reconcile
	has "$stderr" --confirm-deletions
	same "$(search --count)" 501
	pipeline --reconcile --confirm-deletions
	same "$(stored)" '1 501'
}

@test "a deletion needs no confirmation if it is of at most 5% of the source, or 20 articles" {
	add_many 500
	pull
	seq -f '{"id":"file%g","title":"文件"}' 100 | store put
	sql 'DELETE FROM news WHERE id <= 26'
	fails 65 '26 of its 500' ingest --source cms --reconcile
	add 26
	pull --reconcile
	same "$(search --count)" 575
	sql 'DELETE FROM news WHERE id > 50'
	pull --reconcile --confirm-deletions
	sql 'DELETE FROM news WHERE id > 30'
	pull --reconcile
	same "$(search --count)" 105
}

@test "a pull refuses rows that are flagged, disabled or blanked in a mass, and keeps its cursor" {
	add_many 30
	sql 'ALTER TABLE news ADD gone BOOL DEFAULT 0, ADD status TEXT'
	configure 'deleted = gone'
	pipeline
	for change in 'status = "下架"' 'status = NULL, gone = 1' 'title = ""'; do
		sql "UPDATE news SET $change, changed = '2024-04-01' WHERE id > 1"
		fails 65 '29 of its 30' pipeline
		same "$(search --count) $(position)" '30 2024-03-01T09:00:00+08:00'
	done
	pipeline --confirm-deletions
	same "$(stored) $(position)" '1 2024-04-01T00:00:00+08:00'
	pipeline --full
}

@test "with deletions = never, rows that expire or are flagged leave their articles alone" {
	add_many 30
	sql 'ALTER TABLE news ADD is_deleted BOOL DEFAULT 0, ADD status TEXT'
	configure 'deletions = never'
	pipeline
	sql 'DELETE FROM news WHERE id > 2; UPDATE news SET is_deleted = 1 WHERE id = 1;
		UPDATE news SET status = "DISABLE" WHERE id = 2'
	pipeline
	pipeline --reconcile
	sql 'TRUNCATE news'
	pipeline --reconcile
	same "$(stored)" "1 $(seq -s ' ' 3 30)"
	configure 'deletions = sometimes'
	fails 78 'deletions: "sometimes"' pipeline
}

@test "a column named is_deleted needs no setting, and --reconcile applies it to unchanged rows" {
	add_many 3
	sql 'ALTER TABLE news ADD is_deleted BIT DEFAULT 0; UPDATE news SET is_deleted = 1 WHERE id = 2'
	configure 'deleted ='
	pull
	same "$(stored)" '1 2 3'
	configure
	pull --reconcile
	same "$(stored)" '1 3'
	sql 'UPDATE news SET is_deleted = (id = 3)'
	pull
	same "$(stored)" '1 2'
}

@test "when the store was emptied all is loaded again, even after a reload that was cut short" {
	add 1 '"2024-01-01"'
	add 2 '"2024-02-01"'
	add 3
	pull
	store delete --purge 1 2 3
	store enable 1 2 3
	echo '{"id":"file","title":"文件"}' | store put
	prints '1 2 3'
	ingest --source cms | tail -n 1 | store put
	pipeline
	same "$(stored)" '1 2 3 file'
	prints 3
}

@test "a store that is emptied during a partial reading is filled by the next" {
	add 1 '"2024-01-01"'
	add 2
	pull
	ingest --source cms --checkpoint position >rows
	store delete --purge 1 2
	store put rows
	ingest --commit position
	prints '1 2'
}

@test "on a cluster, all is loaded again after the articles' index is deleted" {
	needs_cluster
	add 1 '"2024-01-01"'
	add 2
	pipeline
	cluster DELETE "/${GAOKU_STORE_PREFIX}material_storage_v*"
	pipeline
	same "$(stored)" '1 2'
}

@test "another table, server or map is read from the start, but another user is not" {
	add 1 '"2024-01-01"'
	add 2
	pull
	sql "CREATE TABLE other AS SELECT * FROM news; GRANT SELECT ON * TO mover@'127.0.0.1'"
	for line in 'table = other' 'host = localhost' 'map.subTitle = title'; do
		configure "$line"
		prints '1 2'
	done
	configure 'user = mover'
	prints 2
}

@test "--commit moves the cursor only from where its reading began" {
	add 1
	ingest --source cms --checkpoint slow >/dev/null
	add 2 '"2024-04-01"'
	pull
	fails 75 'has changed since' ingest --commit slow
	ingest --commit position
	same "$(position)" 2024-04-01T00:00:00+08:00
	ingest --source cms >rows
	fails 65 'not a checkpoint' ingest --commit rows
	fails 66 absent ingest --commit absent
}

@test "a job that has lost its lock cannot commit" {
	add 1
	ingest --source cms --checkpoint position | store put
	fails 75 lock jobctl run load -- bash -c '
		store get -c jobs load | jq -c "{id, token: \"another\"}" | store put -c jobs
		ingest --commit position'
	same "$(store count -c checkpoints)" 0
}

@test "a run that fails leaves no checkpoint, not even an earlier one" {
	add 1
	pull
	fails 74 'No space left' bash -c 'ingest --source cms --checkpoint position >/dev/full'
	[[ ! -e position ]]
	sql 'INSERT INTO news (id) VALUES (2)'
	fails 65 'wrote no checkpoint' ingest --source cms --checkpoint position
	[[ ! -e position ]]
	mkdir folder
	fails 64 'not a plain file' ingest --source cms --checkpoint folder
}

@test "one bad row does not stall the source, and its reject can be mended and replayed" {
	configure 'id-prefix = cms-' 'overlap = 0'
	sql 'INSERT INTO news (id) VALUES (1)'
	fails 65 'rejected every record' pipeline
	add 2
	pipeline
	sql 'UPDATE news SET changed = "2024-04-01" WHERE id = 1'
	pipeline
	fails 0 'rejected 1 record' pipeline
	same "$(position)" 2024-04-01T00:00:00+08:00
	tail -n 1 home/rejects/*.ndjson | jq -c '.title = "补"' | ingest | store put
	same "$(stored)" 'cms-1 cms-2'
}

find_sleeper() {
	sleeper=$(sql 'SELECT id FROM information_schema.processlist WHERE state = "User sleep"')
	[[ $sleeper ]]
}

@test "a connection that is lost among the rows is an error, not a short success" {
	add_many 50 'REPEAT("x", 20000)'
	configure 'table =' 'cursor =' 'query = SELECT *, SLEEP(600 * (id = 40)) AS nap FROM news'
	ingest --source cms --checkpoint position >rows 2>said &
	eventually find_sleeper
	sql "KILL $sleeper"
	wait $! || echo $? >status
	same "$(<status)" 75
	has "$(<said)" 'could not read all the rows'
	[[ ! -e position ]]
}

@test "a server that does not answer in time, or is not there, invites a later try" {
	add 1
	configure 'table =' 'timeout = 1s' 'query = SELECT *, SLEEP(5) AS nap FROM news'
	fails 75 '[source cms]: ' ingest --source cms
	configure 'url =' "socket = $PWD/none" 'user = root' "database = $database"
	fails 75 'could not connect' ingest --source cms
}

has_idled() {
	[[ $(sql "SELECT id FROM information_schema.processlist
		WHERE db = '$database' AND command = 'Sleep' AND time > 4") ]]
}

@test "a slow consumer loses no row, and holds no lock on the table" {
	add_many 300 'REPEAT("x", 20000)'
	configure 'batch = 100'
	sql 'SET GLOBAL wait_timeout = 3, GLOBAL net_write_timeout = 3'
	ingest --source cms | {
		eventually has_idled
		sql 'SET GLOBAL wait_timeout = DEFAULT, GLOBAL net_write_timeout = DEFAULT;
			SET lock_wait_timeout = 5; LOCK TABLES news WRITE'
		same "$(wc -l)" 300
	}
}

@test "a password comes from its key, the URL or the environment, and is never shown" {
	add 1
	sql "GRANT SELECT ON * TO reader@'127.0.0.1' IDENTIFIED BY 'hunter@2#'"
	configure 'user = reader' 'password = hunter@2#'
	prints 1
	configure "url = ${URL/root/reader:hunter%402%23}/$database"
	prints 1
	GAOKU_SOURCE_CMS_PASSWORD=hunter3 fails 77 'Access denied' ingest --source cms
	lacks "$stderr" hunter
	configure "url = ${URL/root/reader:hunter@2#}/$database"
	fails 78 'url must have the form' ingest --source cms
	lacks "$stderr$(gaoku-config)" hunter
}

@test "the socket serves too, and no option file is read" {
	add 1
	printf '%s\n' '[client]' 'password = wrong' >.my.cnf
	configure 'url =' "socket = $(realpath "$BATS_FILE_TMPDIR/server/files")/socket" 'user = root' \
		'table = `'"$database"'`.`news`'
	HOME=$PWD MYSQL_PWD=wrong prints 1
}

@test "with ca the connection is encrypted, and the server must be the one that it certifies" {
	add 1
	sql "GRANT SELECT ON * TO careful@'127.0.0.1' REQUIRE SSL"
	configure 'user = careful' "ca = $TLS/server.pem"
	prints 1
	# Oracle's client library uses TLS wherever the server offers it, even without a ca.
	if [[ $(ldd "$GAOKU_BIN/ingest-source") == *libmariadb* ]]; then
		configure 'user = careful'
		fails 77 'Access denied' ingest --source cms
	fi
	certify stranger
	configure 'user = careful' "ca = $PWD/stranger.pem"
	fails 78 'could not connect' ingest --source cms
}

# refuses MESSAGE LINE...
refuses() {
	configure "${@:2}"
	fails 78 "$1" ingest --source cms
	has "$stderr" '[source cms]: '
}

@test "a mistake in the section is named by its key" {
	refuses 'set host, socket or url' 'url ='
	refuses 'host must be' 'host = 127.0.0.1:3306'
	refuses 'id-prefix must' 'id-prefix = cms- # ours'
	refuses 'port must be' 'port = mysql'
	refuses 'set table or query' 'table ='
	refuses 'not both' 'query = SELECT 1'
	refuses 'query: could not run' 'table =' 'query = SELEC 1'
	refuses 'cursor: found no column "updated"' 'cursor = updated'
	refuses 'cursor: the column "title"' 'cursor = title'
	refuses 'deleted: found no column' 'deleted = gone'
	refuses 'set id' 'map.id ='
	refuses 'map: found no column "name" for title' 'map.title = name'
	refuses 'map: "tittle" is not one of' 'map.tittle = title'
	refuses 'status.1: "on" is not one of' 'status.1 = on'
	refuses 'set map.status' 'status.1 = ENABLE'
	refuses 'tz: unknown time zone' 'tz = Beijing'
	refuses 'overlap needs a unit' 'overlap = 300'
	refuses 'overlap: "soon"' 'overlap = soon'
	refuses 'batch must be' 'batch = 0'
	refuses 'ca: there is no file' 'ca = absent.pem'
	refuses '"tabel" is not one of' 'tabel = news'
	configure
	fails 78 'the sources are cms' ingest --source csm
}

@test "options that do not go together are refused" {
	fails 64 'need --source' ingest --full
	fails 64 'do not go with --source' ingest --source cms news.csv
	fails 64 'does not go with --reconcile' ingest --source cms --full --reconcile
	fails 64 'of its own' ingest --source cms --commit position
	fails 64 'cannot move the cursor' ingest --source cms --since 3d --checkpoint position
	fails 64 'do not go with --source' pipeline --source cms news.csv
}

@test "ingest.sh loads every source, goes on after one that fails, and then fails" {
	add 1
	{ section a 'table = absent' && section '通稿 b' 'id-prefix = b-'; } >>home/gaoku.conf
	same "$(gaoku-config sources)" $'a\ncms\n通稿 b'
	fails 78 'source a failed' pipeline
	same "$(stored)" '1 b-1'
	run -0 pipeline --source cms --date-order dmy
	same "$output" ''
	rm home/gaoku.conf
	fails 64 '[source NAME]' pipeline
}

@test "two sources cannot overwrite each other's articles" {
	add 1
	add 2
	sql "CREATE TABLE wire AS SELECT id + 1 AS id, '通稿' AS title, changed FROM news"
	section wire 'table = wire' >>home/gaoku.conf
	fails 0 'rejected 1 record' pipeline
	has "$(cat home/rejects/*)" 'set id-prefix'
	store get 1 2 3 | gives .title '标题1 标题2 通稿'
}

@test "a file and a source cannot overwrite each other's articles, but a row may change entirely" {
	add 1
	printf '%s\n' id,title,content 1,港口扩建,新增泊位。 2,春茶开采,长势好。 >news.csv
	pipeline
	fails 0 'belongs to the unrelated article "标题1"' pipeline news.csv
	add 2
	sql 'UPDATE news SET title = "夜航开通", content = "八点起航。" WHERE id = 1'
	fails 0 'set id-prefix' pipeline
	store get 1 2 | gives .title '夜航开通 春茶开采'
	fails 64 '--id-prefix is for files' pipeline --id-prefix cms-
}

@test "an article whose status an editor decided does not count towards a mass deletion" {
	add_many 21
	pull
	echo '{"id":"1","status":"DISABLE"}' | store put
	sql 'DELETE FROM news'
	add 22
	pull --reconcile
	same "$(stored)" 22
}

@test "ingest.sh --dry-run changes nothing and moves no cursor, and --reason reaches the journal" {
	add 1
	pipeline
	add 2 '"2024-04-01"'
	sql 'UPDATE news SET title = "新" WHERE id = 1'
	pipeline --dry-run | gives '[.created, .updated]' '[1,1]'
	same "$(stored) $(position)" '1 2024-03-01T09:00:00+08:00'
	same "$(pipeline --reason '更正 标题')" ''
	store changes | gives .reason '更正 标题'
}

@test "ingest.sh with a window loads the rows in it, however old, and leaves the cursor" {
	add 1
	pipeline
	sql "INSERT INTO news (id, title, publish_time, changed) VALUES (2, '二', '2020-05-01', '2020-05-01'),
		(3, '三', '2024-05-01', '2024-05-01'), (4, '四', '2020-06-01', '2024-06-01')"
	pipeline --until 2020
	same "$(stored) $(position)" '1 2 4 2024-03-01T09:00:00+08:00'
	sql 'DELETE FROM news WHERE id IN (1, 2)'
	pipeline --reconcile --until 2020
	pipeline
	same "$(stored)" '1 3 4'
}

@test "an editor's correction holds until the row itself changes" {
	add 1
	pipeline
	echo '{"id":"1","title":"改正"}' | store put
	pipeline --full
	store get 1 | gives .title 改正
	sql 'UPDATE news SET title = "更新"'
	pipeline
	store get 1 | gives .title 更新
}

@test "ingest.sh --reconcile moves no cursor, so it cannot fail a load that runs beside it" {
	add 1
	pipeline
	ingest --source cms --checkpoint beside >/dev/null
	add 2 '"2024-04-01"'
	pipeline --reconcile
	search --sort id | gives .id '1 2'
	ingest --commit beside
}

@test "a digest is stored as its stories, which follow its row's changes and its deletion" {
	export GAOKU_SPLIT_DIGESTS=yes
	add 2
	sql "INSERT INTO news (id, title, content) VALUES
		(1, '国内联播快讯', '岚江大桥通车\n全长三公里。\n青溪春茶开采\n长势很好。')"
	pipeline
	pipeline --reconcile
	search | gives '.title' '岚江大桥通车 青溪春茶开采 标题2'
	ingest --source cms | store put -v | gives '.created + .updated' 0
	sql "UPDATE news SET content = '青溪春茶开采\n长势很好。\n云岚夜航开通\n八点起航。',
		changed = '2024-03-02' WHERE id = 1"
	pipeline
	search | gives '.title' '青溪春茶开采 云岚夜航开通 标题2'
	sql 'DELETE FROM news WHERE id = 1'
	pipeline --reconcile
	search | gives .title 标题2
}
