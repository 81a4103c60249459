#!/usr/bin/env bats
# crawl-load's files, names and settings, and pipelines/crawl.sh.
# shellcheck disable=SC2154,SC2016 # run sets output and stderr; sed has dollars

load ../support/helpers
load crawl-load

setup() {
	copy_sample
	enrol lanquan
	enrol qingzhou
}

# rewritten KIND COMMAND...: the file, passed through the command, gives the tables in "clean".
rewritten() {
	local file=101_$1.txt

	"${@:2}" <"$ROOT/share/sample/$DAY/$file" >"$DAY/$file"
	load_day 2024-03-01 --tenant lanquan
	dump lanquan | diff clean -
}

# refused KIND TEXT MESSAGE: a file with this text fails so.
refused() {
	local file=101_$1.txt

	printf '%b\n' "$2" >"$DAY/$file"
	fails 65 "$file$3" load_day 2024-03-01 --tenant lanquan
	cp "$ROOT/share/sample/$DAY/$file" "$DAY"
}

as_json() {
	python3 -c 'import csv, json, sys
for row in csv.DictReader(sys.stdin):
    print(json.dumps(row, indent=int(sys.argv[1]) or None))' "$1"
}

has_database_open() {
	readlink "/proc/$1"/fd/* | grep '\.db$'
}

# cron_runs JOB: as the example crontab does.
cron_runs() {
	PATH=$ROOT/pipelines:$PATH sh -c \
		"$(grep "jobctl run $1 " "$ROOT/crontab.example" | sed -E 's/^([^ ]+ +){5}//')" 2>&1
}

@test "it behaves as every program does" {
	behaves_as_program crawl-load
	behaves_as_writer crawl-load crawl --date 2024-03-01
	fails 64 'name one ROOT' crawl-load crawl crawl --date 2024-03-01
	fails 64 --date crawl-load crawl
	fails 64 2024-02-30 load_day 2024-02-30
	fails 64 'not a day' load_day '2024-03-01 08:00'
	fails 66 crawl/2024-03-09 load_day 2024-03-09
	mkdir crawl/2024-03-09
	fails 66 "no tenant's folder" load_day 2024-03-09
}

@test "it prints a record with counts for each tenant" {
	load_day 2024/3/1 >out
	gives '[.tenant, .date, .status] | join(":")' \
		'lanquan:2024-03-01:loaded qingzhou:2024-03-01:loaded' <out
	head -1 out | gives '.projects, .skipped, .absent, .rows' '1 1 0 62'
	head -1 out | gives '.removedRelations, .removedDetails, .advertorials, .history' '2 2 3 1'
	head -1 out | gives '.dashboard, .articles' '7 9'
	same "$(sql lanquan 'SELECT * FROM tm_f_pro_crawl; SELECT * FROM tf_b_pro_crawl_rel' | xargs)" \
		'2024-03-01 101 2024-03-01 101 18 4 3 1'
}

@test "all missing files are named, and a project that found nothing needs only three" {
	rm "$DAY"/{109_totalSearch,101_sentimentDetailNoise,101_searchsentimentDetail}.txt
	fails 66 lacks load_day 2024-03-01 --tenant lanquan
	gives '.missing[]' \
		'101_searchsentimentDetail.txt 101_sentimentDetailNoise.txt 109_totalSearch.txt' <<<"$output"
	rm "$DAY"/109_* "$DAY"/101_sentimentDetail*
	rm "$DAY"/101_{searchsentimentDetailNoise,sentimentDuplicate}.txt
	load_day 2024-03-01 --tenant lanquan | gives '.status, .dashboard' 'loaded 0'
}

@test "an empty file among full ones fails its tenant, at the first load and at a later one" {
	local file=$DAY/101_sentimentDetailRelation.txt

	: >"$file"
	fails 65 '"101_sentimentDetailRelation.txt" has no rows' load_day 2024-03-01
	gives '.status, .empty[]?' 'failed 101_sentimentDetailRelation.txt loaded' <<<"$output"
	lacks "$(dump lanquan)" 2024-03-01
	cp "$ROOT/share/sample/$file" "$file"
	load_day 2024-03-01
	dump lanquan >before
	for lines in 0 1; do
		head -n "$lines" "$ROOT/share/sample/$file" >"$file"
		fails 65 'has no rows' load_day 2024-03-01
		dump lanquan | diff before -
	done
}

@test "an empty file is loaded by force, and that day may then be loaded again" {
	: >"$DAY/101_sentimentDetail.txt"
	: >"$DAY/101_softPaper.txt"
	fails 0 '"101_sentimentDetail.txt" has no rows' load_day 2024-03-01 --tenant lanquan --force
	gives '.empty[], .removedRelations' '101_sentimentDetail.txt 20' <<<"$output"
	load_day 2024-03-01 --tenant lanquan | gives .status loaded
}

@test "files that were cut short, emptied together or removed do not replace a loaded day" {
	load_day 2024-03-01
	dump lanquan >before
	sed -i '5,$d' "$DAY/101_sentimentDetailRelation.txt"
	fails 65 'sentimentDetailRelation of project 101 would go from 18 rows to 3' load_day 2024-03-01
	truncate -s 0 "$DAY"/101_*
	fails 65 'from 18 rows to 0' load_day 2024-03-01
	rm "$DAY"/101_*
	fails 66 'project 101 is active, and has no files' load_day 2024-03-01
	dump lanquan | diff before -
}

@test "a project that was crawled before is waited for" {
	load_day 2024-03-01
	mkdir -p crawl/2024-03-05/lanquan
	cp "$DAY"/109_* crawl/2024-03-05/lanquan
	fails 66 'project 101 is active, and has no files' load_day 2024-03-05 --tenant lanquan
}

@test "a forced reload drops a project whose files are gone, but keeps a paused one's day" {
	load_day 2024-03-01
	sql lanquan 'UPDATE wi_orm_project SET project_state = 0'
	load_day 2024-03-01 --tenant lanquan | gives '.projects, .skipped' '0 2'
	same "$(sql lanquan 'SELECT COUNT(*) FROM tm_b_dashboard')" 7
	sql lanquan 'UPDATE wi_orm_project SET project_state = 1 WHERE project_id = 101'
	rm "$DAY"/101_*
	load_day 2024-03-01 --tenant lanquan --force | gives '.absent, .skipped' '1 1'
	lacks "$(dump lanquan)" 2024-03-01
	rm "$DAY"/*
	fails 66 'has no .txt file' load_day 2024-03-01 --tenant lanquan
}

@test "a project or a tenant that has no files is named, and so is a day that a reload removes" {
	run --separate-stderr -0 load_day 2024-03-01
	same "$stderr" ''
	reputation projects import --tenant lanquan <<<$'projectId,name,keywords\n7,新,1:水'
	rm "$DAY"/101_*
	fails 0 '"101" had been loaded for this day, which is now removed' load_day 2024-03-01 --force
	has "$stderr" 'lanquan: the project "7" is active, and has no files'
	head -1 <<<"$output" | gives '.absentProjects[], "/", .droppedProjects[]' '7 101 / 101'

	fails 66 'qingzhou: could not open' load_day 2024-03-02
	gives '.tenant, .status' 'lanquan loaded qingzhou failed' <<<"$output"
	lacks "$(load_day 2024-03-02 --tenant lanquan 2>&1)" qingzhou
	reputation projects import --tenant qingzhou <<<$'projectId,state\n201,paused'
	lacks "$(load_day 2024-03-02 2>&1)" qingzhou
}

@test "files that are fresh, or change during the load, leave the tenant for a later try" {
	fails 75 'may still be being written' load_day 2024-03-01 --settle 1h
	lacks "$(dump lanquan)" 2024-03-01
	eventually load_day 2024-03-01 --settle 1s
	dump lanquan >before

	# Another writer holds the load up, once it has looked at the folder.
	coproc WRITER { sqlite3 "$GAOKU_HOME/tenants/lanquan.db" 3>&-; }
	echo "BEGIN IMMEDIATE; SELECT 'held';" >&"${WRITER[1]}"
	read -r _ <&"${WRITER[0]}"
	crawl-load crawl --date 2024-03-01 --tenant lanquan 2>err 3>&- &
	local loader=$! ended=0

	eventually has_database_open "$loader"
	sed -i '$d' "$DAY/101_sentimentDetail.txt"
	echo .quit >&"${WRITER[1]}"
	wait "$loader" || ended=$?
	same "$ended" 75
	has "$(<err)" 'changed while they were loaded'
	dump lanquan | diff before -
}

@test "files as people save them give the same tables" {
	load_day 2024-03-01
	dump lanquan >clean
	rewritten searchsentimentDetail sed '1s/^/\xef\xbb\xbf抓取结果\r\n\r\n/; s/,/;/g; s/$/\r/'
	rewritten searchsentimentDetail sed 's/,/ \t　/g'
	rewritten searchsentimentDetail sed 's/[^,]*/"&"/g'
	rewritten searchsentimentDetail as_json 0
	rewritten searchsentimentDetail as_json 2
	rewritten searchsentimentDetail gzip
	rewritten totalSearch sed 's/5830000/"5,830,000"/; s/48100/４８１００.0/; 3s/^/,,\n/'
	rewritten totalSearch sed -E '1s/.*/Keyword_ID,渠道ID,Total Search,crawlDate/; 2s|$|,NULL|; 3,$s|$|,2024/3/1|'
	rewritten totalSearch sed -E '4i totalSearch,keywordId,channelId
		4,$s/(.*),(.*)/\2,\1/'
	rewritten sentimentDetailRelation sed 's/,0$/,正面/; s/,2$/,Negative/; 1s/brand/competitor/'
	rewritten crawlChannelHis cut -d, -f1,2
	mv "$DAY"/{101_totalSearch.txt,to_b_total_search_his_101.TXT}
	touch "$DAY"/{.101_swap.txt,_SUCCESS} crawl/2024-03-01/notes.txt
	rewritten crawlKeywordHis cat
}

@test "another encoding is asked for, and then read" {
	load_day 2024-03-01
	dump lanquan >clean
	for file in "$DAY"/*; do
		iconv -t gb18030 "$ROOT/share/sample/$file" >"$file"
	done
	fails 65 '--encoding gb18030' load_day 2024-03-01 --tenant lanquan
	load_day 2024-03-01 --tenant lanquan --encoding gb18030
	dump lanquan | diff clean -
}

@test "bad rows are named by file, line and cause" {
	local header=keywordId,channelId,totalSearch row='{"keywordId":1,"channelId":1,"totalSearch":5}'

	refused totalSearch "$header\n1,1,5\n1,2,5.83E+06\n1,3,1.000" ':3: could not read field "totalSearch"'
	has "$stderr" ':4: could not read field "totalSearch": "1.000" is not a whole number'
	refused totalSearch "$header\n1,1,9223372036854775808" ':2: could not read'
	refused totalSearch "$header\n1,1,-1" ':2: could not read'
	refused totalSearch "$header\n1,1" ':2: the field "totalSearch" is missing'
	refused totalSearch "$header\n1,1,5,830" ':2: the row has 4 cells'
	refused totalSearch "$header,projectId\n1,1,5,201" ':2: could not read field "projectId"'
	refused totalSearch "$header,crawlDate\n1,1,5,2024-03-02" ':2: could not read field "crawlDate"'
	refused totalSearch '1,1,5\n1,2,6' ':1: found no column for keywordId'
	refused totalSearch "$row\n\n${row/5/[5]}" ':3: could not read field "totalSearch": it is a list'
	refused totalSearch "$row\n${row%?}" ':2: could not read JSON'
	refused totalSearch "$row\n$row" ':2: an earlier row has the same keywordId and channelId'
	refused sentimentDetailRelation 'detailId,brandId,sentiment\n1,101,4' ':2: could not read field'
	refused sentimentDuplicate "detailId,url\n1,$(printf %070000d 0)" ':2: could not read field "url"'
	refused totalSearch "$header$(printf '\\n1,1,x%s' {1..99})" ':21: '
	has "$stderr" 'more than 20 bad rows'
	lacks "$(dump lanquan)" 2024-03-01
}

@test "no name or link leads to another folder or into the SQL" {
	fails 64 'is not a tenant id' load_day 2024-03-01 --tenant ../2024-03-02/lanquan
	fails 64 '../crawl' load_day ../crawl
	cp -r "$DAY" "crawl/2024-03-01/x'; DROP TABLE tm_b_dashboard; --"
	cp -r "$DAY" crawl/2024-03-01/$'y\xff'
	fails 65 'is not a tenant id' load_day 2024-03-01
	gives .status 'loaded loaded failed failed' <<<"$output"
	dump qingzhou >before

	mkdir crawl/2024-03-02/qingzhou
	ln -s "$PWD"/crawl/2024-03-01/qingzhou/* crawl/2024-03-02/qingzhou
	fails 77 'is a symbolic link' load_day 2024-03-02 --tenant qingzhou
	rm -r crawl/2024-03-02/qingzhou
	ln -s lanquan crawl/2024-03-02/qingzhou
	fails 77 'is a symbolic link' load_day 2024-03-02
	ln -s 2024-03-01 crawl/2024-03-03
	fails 77 'is a symbolic link' load_day 2024-03-03
	ln -sf qingzhou.db "$GAOKU_HOME/tenants/lanquan.db"
	fails 78 'is that of the tenant "qingzhou"' load_day 2024-03-01 --tenant lanquan
	dump qingzhou | diff before -
}

@test "a file that is misnamed, doubled or no file fails its tenant" {
	touch "$DAY/101_totalSerch.txt"
	fails 65 '101_totalSerch.txt" is not named as a crawl file' load_day 2024-03-01
	mv "$DAY"/101_{totalSerch,TOTALSEARCH}.txt
	fails 65 'both 101_TOTALSEARCH.txt and 101_totalSearch.txt' load_day 2024-03-01
	rm "$DAY"/101_{TOTALSEARCH,totalSearch}.txt
	mkfifo "$DAY/101_totalSearch.txt"
	fails 66 'is not a plain file' load_day 2024-03-01
}

@test "the weights are a setting, and a share is rounded half up" {
	GAOKU_REPUTATION_WEIGHTS='1, 31' load_day 2024-03-01
	same "$(sql qingzhou 'SELECT exposure, negative_exposure FROM tm_b_dashboard' | xargs)" \
		'10000 0 313 313'
	GAOKU_REPUTATION_WEIGHTS='0 0 1' load_day 2024-03-01
	same "$(sql qingzhou 'SELECT exposure FROM tm_b_dashboard' | xargs)" '0 0'
	GAOKU_REPUTATION_WEIGHTS='0.5 0.25' fails 78 'write 50, 25' load_day 2024-03-01
	GAOKU_REPUTATION_WEIGHTS=0 fails 78 'above 0' load_day 2024-03-01
}

@test "only a clear answer that is newer than the last recheck changes a page's state" {
	local state='SELECT state FROM tf_b_sentiment_detail_origin'

	load_day 2024-03-02 --tenant lanquan
	mkdir crawl/2024-03-03
	cp -r "$DAY" crawl/2024-03-03
	sed -i 's/,200$/,503/' crawl/2024-03-03/lanquan/101_sentimentDetailOrigin.txt
	load_day 2024-03-03 --tenant lanquan
	same "$(sql lanquan "$state")" gone
	sql lanquan "UPDATE tf_b_sentiment_detail_origin SET checked_date = '2024-03-02'"
	load_day 2024-03-02 --tenant lanquan
	same "$(sql lanquan "$state")" live
}

@test "crawl.sh loads today's folder, and its job fails if a tenant does" {
	export PATH=$ROOT/pipelines:$PATH
	run -0 crawl.sh
	same "$output" ''
	fails 78 'name the ROOT' crawl.sh --date 2024-03-01
	fails 78 'name the ROOT' crawl.sh --tenant lanquan
	crawl.sh crawl --date 2024-03-01 --tenant qingzhou | gives .tenant qingzhou
	fails 64 unexpected crawl.sh --since 3d
	printf '[reputation]\nroot = ../crawl\n' >"$GAOKU_HOME/gaoku.conf"
	GAOKU_NOW=2024-03-02 crawl.sh --tenant lanquan | gives .date 2024-03-02

	mv crawl/2024-03-01 "crawl/$(gaoku-config today)"
	rm crawl/*/qingzhou/201_totalSearch.txt
	GAOKU_NOTIFY_COMMAND="cat >$PWD/notice" run ! jobctl run crawl -- crawl.sh
	has "$(<notice)" 201_totalSearch.txt
}

@test "a tenant whose folder comes late fails the job, and is loaded by its next try" {
	mv crawl/2024-03-01/qingzhou late
	GAOKU_NOW='2024-03-01 06:00' run -66 jobctl run crawl --at 06:00 -- "$ROOT/pipelines/crawl.sh" crawl
	mv late crawl/2024-03-01/qingzhou
	GAOKU_NOW='2024-03-01 06:10' jobctl run crawl --at 06:00 -- "$ROOT/pipelines/crawl.sh" crawl
	reputation dashboard --tenant qingzhou | jq -sc first | gives .date 2024-03-01
}

@test "crawl.sh loads a folder that came after midnight, and no earlier day twice" {
	load_day 2024-03-01 --tenant lanquan
	GAOKU_NOW='2024-03-02 06:00' run --separate-stderr -66 "$ROOT/pipelines/crawl.sh" crawl
	gives 'select(.status == "loaded") | .date, .tenant' '2024-03-01 qingzhou 2024-03-02 lanquan' <<<"$output"
}

@test "the example crontab is quiet without tenants, and waits for a crawler that is late" {
	rm -r "$GAOKU_HOME/tenants"
	run -0 cron_runs recheck
	same "$output" ''
	run -0 cron_runs crawl
	same "$output" ''
	jobctl status | gives .name 'crawl recheck'

	jobctl forget crawl
	mv crawl/2024-03-01 "crawl/$(gaoku-config today)"
	GAOKU_REPUTATION_ROOT=$PWD/crawl run -75 cron_runs crawl
	has "$output" 'may still be being written'
}

@test "a terminal is told of each tenant, and a day's folder is told from the root" {
	run -0 on_terminal 'crawl-load crawl --date 2024-03-01'
	has "$output" 'loading 2 tenants'
	has "$output" 'qingzhou: loaded, 2 of 2'
	fails 66 "name the folder above the day's" crawl-load crawl/2024-03-01 --date 2024-03-01
}

@test "crawl.sh and reputation take the short options of crawl-load" {
	"$ROOT/pipelines/crawl.sh" crawl -d 2024-03-01 -t lanquan -j 1 | gives .tenant lanquan
	reputation dashboard -t lanquan -d 2024-03-01 | jq -sc first | gives .date 2024-03-01
	fails 64 'only once' reputation dashboard --tenant lanquan -t qingzhou
}
