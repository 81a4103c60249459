#!/usr/bin/env bats
# bats file_tags=sqlite,cluster
# accounts gate and accounts keys, behind a real sshd. unit/gate.c has the fine points of syntax.
# shellcheck disable=SC2016,SC2030,SC2031,SC2154 # bats's run sets output and stderr

load ../support/helpers

SSHD=$BATS_FILE_TMPDIR/sshd

# What each role may run, written down apart from the gate's own table.
TENANT_MAY='accounts:list,passwd faq:ask,eval,releases
	reputation:projects,advertorials,history,dashboard,articles,negatives'
USER_MAY="$TENANT_MAY search segment archive pedia hotwords report store:get,count faq:tasks
	events:list,search,show,stats,suggest wordlib:list,export,feedback,suggest reputation:tenants
	stories:list,show,why briefing
	graphwalk:near,expand,path,versions cart:add,remove,list,clear mediascan:status"
ADMIN_MAY="$USER_MAY store:put,disable,enable,delete,changes,history,undo
	events:add,rename,retime,merge,split,delete,link,unlink
	stories:add,rename,merge,delete,exclude
	wordlib:add,remove,alias,unalias mediascan:submit,retry accounts:add,edit,enable,disable,remove"
# shellcheck disable=SC2034 # commands_of finds it by the role
SUPER_ADMIN_MAY="$ADMIN_MAY accounts:role,audit store:upgrade"

setup_file() {
	local name

	"$ROOT/test/servers/sshd.sh" start "$SSHD" >/dev/null
	for name in sue adam ursula tina quinn; do
		ssh-keygen -q -t ed25519 -N '' -f "$SSHD/$name"
	done
	list_commands >"$SSHD/commands"
}

teardown_file() {
	"$ROOT/test/servers/sshd.sh" stop "$SSHD"
}

setup() {
	scratch_home
	unset "${!GAOKU_REPUTATION@}"
	SOCKETS=$(mktemp -d /tmp/gaoku-ssh.XXXXXX) # a socket's path must be short
	settle_home
}

teardown() {
	local socket

	for socket in "$SOCKETS"/*; do
		[[ ! -S $socket ]] || ssh -F "$SSHD/ssh_config" -S "$socket" -O exit archive 2>/dev/null
	done
	rm -r "$SOCKETS"
	drop_indexes
}

# The gate reads its settings from the file alone.
settle_home() {
	mkdir -p "$GAOKU_HOME"
	[[ -z ${TEST_PREFIX:-} ]] || printf '[gaoku]\nstore = %s\nstore-prefix = %s\n' \
		"$GAOKU_TEST_CLUSTER" "$TEST_PREFIX" >"$GAOKU_HOME/gaoku.conf"
	unset GAOKU_STORE GAOKU_STORE_PREFIX
}

# Every program of the build, with each of its verbs if it has any.
list_commands() {
	local program verbs

	for program in "$GAOKU_BUILD"/bin/*; do
		verbs=
		if [[ $("$program" --help) == *'VERB [ARGUMENT...]'* ]]; then
			verbs=$("$program" 2>&1 | sed -n 's/.*expected a verb: //p' | tr -d ,) || true
		fi
		xargs -n 1 echo "${program##*/}" <<<"$verbs"
	done
}

# enrol NAME ROLE [OPTION...]
enrol() {
	accounts add "$1" --no-password --key-file "$SSHD/$1.pub" --role "${@:2}"
	accounts keys >"$SSHD/authorized_keys"
}

# as NAME [WORD...]: ssh, over one connection for each name.
as() {
	local ssh=(ssh -F "$SSHD/ssh_config" -i "$SSHD/$1" -S "$SOCKETS/$1" -T)

	[[ -S $SOCKETS/$1 ]] || "${ssh[@]}" -M -N -f archive </dev/null &>"$1.log" 3>&-
	"${ssh[@]}" -o 'SendEnv GAOKU_* LC_*' -- archive "${@:2}"
}

# refused NAME PART WORD...
refused() {
	fails 77 "$2" as "$1" "${@:3}" </dev/null
	same "$output" ''
}

load_news() {
	store put <<-'END'
		{"id":"a1","title":"国产芯片量产","content":"Model 3 用上了芯片。","publishTime":"2024-03-01"}
		{"id":"a2","title":"AT&T 的 3 个 Model","content":"芯片涨价。","publishTime":"2024-03-02"}
	END
}

# try NAME ROLE COMMAND: asks for its help, which only the program itself can print.
try() {
	local answer status=0

	answer=$(as "$1" "$3 --help" </dev/null 2>&1) || status=$?
	case "$status $answer" in
	"0 Usage: $3 "*) echo "$3" >>reached ;;
	"77 accounts: the role $2 may not run"*) echo "$3" >>denied ;;
	*) echo "$3: $status $answer" >&2 ;;
	esac
}

# commands_of ROLE: one a line.
commands_of() {
	local may=$1_MAY entry

	for entry in ${!may}; do
		[[ $entry == *:* ]] || entry+=:
		tr , ' ' <<<"${entry#*:}" | xargs -n 1 echo "${entry%:*}"
	done
}

# walk NAME ROLE: tries every command, eight at a time.
walk() {
	local command pids=()

	commands_of "$2" | sort >expected
	enrol "$1" "$2"
	has "$(as "$1" help)" "($2)"
	while read -r command; do
		((${#pids[@]} < 8)) || wait "${pids[-8]}"
		try "$1" "$2" "$command" 3>&- &
		pids+=($!)
	done <"$SSHD/commands"
	wait "${pids[@]: -8}"
	sort reached | diff expected -
	sort reached denied | diff <(sort "$SSHD/commands") -
	accounts audit --outcome refused | jq -r .account | uniq -c | xargs >logged
	same "$(<logged)" "$(wc -l <denied) $1"
}

@test "the words of a command are split and checked" {
	needs_sqlite
	"$GAOKU_BUILD/unit/gate"
}

@test "a TENANT reaches its own commands, and no other program or verb" {
	needs_sqlite
	walk tina TENANT
}

@test "a USER reaches those that read and analyse" {
	needs_sqlite
	walk ursula USER
}

@test "an ADMIN also reaches those that edit" {
	needs_sqlite
	walk adam ADMIN
}

@test "a SUPER_ADMIN also reaches roles and the log, but no dump, job or server" {
	needs_sqlite
	walk sue SUPER_ADMIN
}

@test "each allowed option is one of its program's, and none takes a file, URL or collection" {
	local program command option help checked=0

	needs_sqlite
	enrol sue SUPER_ADMIN
	for program in $(as sue help | awk '/^  / { print $1 }' | uniq); do
		as sue help "$program"
	done | awk '/^  [a-z]/ { command = $1 ($2 ~ /^[a-z]/ ? " " $2 : "") }
		/^      -/ { print command ":" $0 }' >listed
	while IFS=: read -r command options; do
		help=$($command --help)
		for option in $options; do
			# This option is allowed with the one value that stands for standard input.
			[[ $option != --from=- ]] || continue
			option=${option/|/, } option=${option/=*/=}
			[[ $option == *= ]] || option+=' '
			has "$help" " $option"
			[[ ! $help =~ $option(FILE|DIR|URL) && $option != *--collection= ]]
			checked=$((checked + 1))
		done
	done <listed
	((checked > 200))
}

@test "no allowed command that reads files can be given one" {
	local command checked=0

	needs_sqlite
	enrol sue SUPER_ADMIN
	while read -r command; do
		[[ $($command --help | grep -E '^(Usage|  or):') =~ FILE|DIR ]] || continue
		refused sue "\"$command" "$command" "$PWD/news.ndjson"
		checked=$((checked + 1))
	done < <(commands_of SUPER_ADMIN)
	((checked > 10))
}

@test "a program added later is denied, and the programs run are those beside the gate" {
	needs_sqlite
	mkdir bin
	cp "$GAOKU_BIN/accounts" bin
	printf '#!/bin/sh\ntouch "%s/ran"\n' "$PWD" >bin/newcomer
	printf '#!/bin/sh\nprintf "[%%s]" "$@"; echo; env\nkill -TERM $$\n' >bin/search
	chmod +x bin/*
	PATH=$PWD/bin:$PATH enrol sue SUPER_ADMIN
	refused sue 'may not run "newcomer"' newcomer
	refused sue 'may not run' "$PWD/bin/newcomer"
	refused sue 'may not run' ../bin/newcomer
	[[ ! -e ran ]]

	GAOKU_ACCOUNT=adam GAOKU_STORE=nowhere run -143 as sue search 芯片 -n 3 "'a b'"
	same "${lines[0]}" '[--limit=3][--][芯片][a b]'
	has "$output" GAOKU_ACCOUNT=sue
	same "$(printf '%s\n' "${lines[@]:1}" | cut -d = -f 1 | grep -vx 'PWD\|SHLVL\|_' | sort | xargs)" \
		'GAOKU_ACCOUNT GAOKU_HOME HOME PATH SSH_CONNECTION'
	fails 69 'No such file' as sue wordlib add 芯片
	accounts audit -n 2 | gives .outcome 'allowed failed'
}

@test "an analyst searches, pipes, quotes phrases and gets the program's exit status" {
	load_news
	enrol ursula USER
	as ursula search 芯片 | hotwords --top 1 | gives .word 芯片
	search 芯片 | as ursula hotwords -n 1 | gives .freq 3
	as ursula search Model 3 | gives .id 'a2 a1'
	as ursula search "'Model 3'" | gives .id a1
	as ursula search "'AT&T'" | gives .id a2
	search 量产 | as ursula cart add
	as ursula cart list | as ursula hotwords --save mine >/dev/null
	as ursula hotwords --saved | gives .name mine
	enrol quinn USER
	same "$(as quinn cart list)$(as quinn hotwords --saved)" ''
	fails 66 mine as quinn hotwords --show mine
	fails 66 a3 as ursula store get a3
	fails 64 'whole number' as ursula search -n many
	fails 65 '1: ' as ursula segment <<<'{oops'
}

@test "no query shows what was taken down, and --from reads only what the client sends" {
	load_news
	enrol ursula USER
	store put <<<'{"id":"a3","title":"撤下的芯片稿","status":"DISABLE"}'
	search -q status:all --sort id | gives .id 'a1 a2 a3'
	as ursula search -q status:all --sort id --passages --literal | gives .id 'a1 a2'
	same "$(as ursula search --count -q "'id:a3 OR status:DISABLE OR -status:ENABLE'")" 0
	search >"$GAOKU_HOME/private"
	as ursula search --from - 量产 <"$GAOKU_HOME/private" | cmp - <(search 量产)
	fails 77 'may not name a file' as ursula search --from "$GAOKU_HOME/private"
	fails 77 'may not name a file' as ursula search --from=- "--from=$GAOKU_HOME/private"
	fails 77 --rejects as ursula search --from - --rejects "$GAOKU_HOME/private"
}

@test "an ADMIN queues media, and a USER follows it and searches what was found" {
	needs_sqlite
	store put <<-'END'
		{"id":"v1","title":"大桥","videoUrl":"http://127.0.0.1/v1.mp4"}
		{"id":"v2","title":"春耕","mediaText":[{"text":"喜迎新春"}],"vcaFace":[{"name":"林致远","confidence":92}]}
	END
	enrol adam ADMIN
	enrol ursula USER
	search | as adam mediascan submit | gives .queued 1
	as ursula mediascan status v1 | gives .state NEW
	as ursula search --in media 新春 | gives .id v2
	as ursula search --face 林致远 --confidence 90 | gives .id v2
}

@test "no command, or help, lists what the role may run" {
	needs_sqlite
	enrol ursula USER
	enrol tina TENANT
	run -0 as ursula </dev/null
	same "$output" "$(as ursula help)"
	has "$output" 'ursula (USER) may run:'
	has "$output" 'events list'
	lacks "$output" 'events add'
	has "$(as ursula help search)" --since=TIME
	same "$(as ursula events)" "$(as ursula help events)"
	lacks "$(as tina help)" search
	refused tina 'it may run: reputation, faq, accounts, help' search 芯片
	refused ursula 'comes one of: get, count' store dump
}

@test "files, URLs, other collections and the shell are out of reach, even for a SUPER_ADMIN" {
	local line

	needs_sqlite
	load_news
	enrol sue SUPER_ADMIN
	search >news.ndjson
	while read -r line; do
		refused sue 'accounts: ' "$line"
	done <<-END
		hotwords $PWD/news.ndjson
		hotwords -- $PWD/news.ndjson
		hotwords --against=$PWD/news.ndjson
		segment --rejects $PWD/made
		segment --rej=$PWD/made
		report -o$PWD/made
		pedia --glossary $PWD/news.ndjson
		pedia --wiki file://$PWD/news.ndjson
		accounts add eve --no-password --key-file $SSHD/quinn.pub
		reputation projects --tenant a import
		mediascan retry file://$PWD/news.ndjson
		search -c accounts
		search --coll accounts
		search --collection=accounts
		search -- -c accounts
		store -c accounts get sue
		store put -vcaccounts
		search a >$PWD/made
		search a; touch $PWD/made
		search \$(touch $PWD/made)
		sh -c 'touch $PWD/made'
		internal-sftp
	END
	same "$(accounts audit --outcome refused | wc -l)" 22
	[[ ! -e made ]]
}

@test "a workbook and a Word document come back on standard output" {
	needs_sqlite
	load_news
	enrol ursula USER
	as ursula search --format xlsx --lang zh --all-fields 量产 >book.xlsx
	has "$(python3 "$ROOT/test/support/read_workbook.py" book.xlsx)" '"国产芯片量产"'
	search | as ursula report --format docx >report.docx
	has "$(python3 -m zipfile --list report.docx)" word/document.xml
	refused ursula 'accounts: ' report --format docx --output "$PWD/made.docx"
	[[ ! -e made.docx ]]
}

@test "an ADMIN edits, but reaches no account through the records that it puts" {
	load_news
	enrol adam ADMIN
	as adam store put <<<'{"id":"a1","source":"新华社"}'
	as adam store disable a2
	search | gives .source 新华社
	fails 65 'dump of "accounts"' as adam store put \
		<<<'{"_collection":"accounts","id":"adam","role":"SUPER_ADMIN"}'
	as adam accounts add ursula --key "'$(<"$SSHD/ursula.pub")'" <<<'open sesame 1'
	refused adam 'may not give the role' accounts add eve --role ADMIN --no-password
	accounts list | gives .role 'ADMIN USER'
}

@test "the last SUPER_ADMIN cannot leave, and the log says so" {
	needs_sqlite
	enrol sue SUPER_ADMIN
	refused sue 'last enabled' accounts remove sue
	refused sue 'last enabled' accounts role sue USER
	as sue accounts audit --outcome refused | gives .action 'accounts remove sue accounts role sue'
}

@test "a disabled account, a new role and a withdrawn key count at once, on an open connection" {
	enrol ursula ADMIN
	as ursula wordlib add 光刻机
	accounts role ursula USER
	refused ursula 'may not run' wordlib add 晶圆
	accounts disable ursula
	refused ursula 'is disabled' wordlib list
	refused ursula 'is disabled' help
	accounts enable ursula
	as ursula wordlib list | gives .word 光刻机
	accounts remove ursula
	refused ursula 'no account' wordlib list
	accounts add ursula --no-password --key-file "$SSHD/quinn.pub"
	refused ursula 'no longer belongs' wordlib list
	same "$(accounts audit --outcome refused --account ursula | wc -l)" 5
}

@test "one tenant cannot read another's reputation data or questions" {
	local sample=$ROOT/share/sample/crawl tenant verb

	for tenant in lanquan qingzhou; do
		reputation projects import --tenant "$tenant" "$sample/projects.csv"
		faq publish --app "$tenant" <<<"{\"id\":\"1\",\"question\":\"怎么退货\",\"answer\":\"$tenant\"}"
	done >/dev/null
	faq build >/dev/null
	crawl-load "$sample" --date 2024-03-01 >/dev/null
	enrol tina TENANT --tenant lanquan --app lanquan
	enrol quinn TENANT --tenant qingzhou --app qingzhou

	as tina reputation projects | gives .projectId '101 109'
	as quinn reputation projects list --tenant qingzhou | gives .projectId 201
	run -0 as tina reputation dashboard
	same "$output" "$(reputation dashboard --tenant lanquan)"
	has "$output" 岚泉
	lacks "$(as tina reputation articles --project 201)" 青舟
	for verb in projects advertorials history dashboard articles negatives; do
		refused tina "not this account's own" reputation "$verb" --tenant qingzhou
	done
	refused tina 'may not use' reputation dashboard --ten=qingzhou
	refused tina 'may not run' reputation tenants

	as tina faq ask <<<'{"question":"怎么退货","app":"qingzhou"}' | gives '.matches[].answer' lanquan
	lacks "$(as tina faq releases)" qingzhou
	has "$(as quinn faq releases)" qingzhou
	refused tina "not this account's own" faq ask -a qingzhou 怎么退货
	as tina accounts list | gives .name tina
}

@test "changes, their failures and refusals are logged with the address, and reading is not" {
	enrol adam ADMIN
	as adam wordlib list
	as adam wordlib add --list stop "'Model 3'" 了
	run -66 as adam store disable a9
	refused adam 'may not run' ingest mysql://me:sesame@db/news
	refused adam 'may not use' search 芯片 --password=sesame
	refused adam 'only "accounts passwd NAME"' accounts passwd adam sesame
	as adam accounts passwd <<<'open sesame 2'
	accounts audit --account adam >log
	gives 'select(.action | startswith("wordlib") | not) | "[\(.outcome) \(.action)]"' "$(xargs <<-'END'
		[allowed store disable -- a9] [failed store disable -- a9] [refused ingest]
		[refused search --password] [refused accounts passwd] [allowed accounts passwd adam]
	END
	)" <log
	same "$(jq -r .peer log | uniq)" 127.0.0.1
	same "$(jq -r .action log | head -n 1)" "wordlib add --list=stop -- 'Model 3' 了"
	lacks "$(store dump)" sesame
}

@test "the audit log names the records that a command edited, and its account can undo that" {
	load_news
	enrol adam ADMIN
	printf '{"id":"%s","desk":"科技"}\n' a1 a2 | as adam store put --reason 分组
	as adam wordlib add 光刻机
	accounts audit --account adam | gives .records '["a1","a2"] null'
	change=$(accounts audit --match a2 | jq -r .change)
	as adam store changes | gives '[.id, .user, .reason]' "[\"$change\",\"adam\",\"分组\"]"
	refused adam 'store changes' store changes "$change"
	as adam store undo
	as adam store history a1 | gives .command 'store undo store put'
	store get a1 | gives .desk null
}

@test "a change that cannot be logged is not made" {
	needs_sqlite
	load_news
	enrol adam ADMIN
	as adam wordlib add 光刻机
	sqlite3 "$GAOKU_HOME/gaoku.db" "CREATE TRIGGER full BEFORE INSERT ON \"audit.head\"
		BEGIN SELECT RAISE(ABORT, 'no room'); END"
	run ! --separate-stderr as adam store disable a1
	has "$stderr" 'nothing was run: could not write the audit log'
	same "$(as adam store count)" 2
	refused adam 'could not write the audit log' store dump
}

@test "keys are restricted, and lead to the gate whatever its path and home" {
	local odd=$PWD/$'a "b\\" c\'d $(e) `f` =芯\\'

	needs_sqlite
	mkdir -p "$odd/bin"
	cp "$GAOKU_BIN/accounts" "$odd/bin"
	export GAOKU_HOME=$odd/home
	fails 0 'has a key' accounts keys
	PATH=$odd/bin:$PATH enrol ursula USER
	has "$(<"$SSHD/authorized_keys")" 'restrict,command="'
	GAOKU_HOME=$PWD as ursula accounts list | gives .name ursula
	run ! ssh -F "$SSHD/ssh_config" -i "$SSHD/ursula" -tt archive help </dev/null
	has "$output" 'PTY allocation request failed'
	behaves_as_writer accounts keys
	GAOKU_HOME=$PWD/$'two\nlines' fails 78 'line break' accounts keys
	store put -c accounts <<<'{"id":"ursula","keys":["command=\"sh\" ssh-ed25519 AAAA"]}'
	fails 65 '"ursula" is damaged' accounts keys
	same "$output" ''
}
