#!/usr/bin/env bats
# What the news programs say to someone who is new to them, and the spellings that they share.
# shellcheck disable=SC2154 # bats's run sets output and stderr

load ../support/helpers

news() {
	store put <<<'{"id":"a","title":"芯片产业","content":"北京芯片","publishTime":"2024-03-01"}'
}

# tells PART COMMAND: a terminal is told PART, and a log is not.
tells() {
	has "$(on_terminal "$2")" "$1"
	lacks "$(bash -c "$2" 2>&1)" "$1"
}

@test "-h and the verb help print the help" {
	same "$(search -h)" "$(search --help)"
	same "$(store put -h)" "$(store put --help)"
	same "$(store -h)" "$(store --help)"
	same "$(store help)" "$(store --help)"
}

@test "--limit, --output and -t mean the same in each program" {
	news
	search | hotwords --limit 1 | gives .word 芯片
	search | hotwords -t POSITION | gives .word 北京
	wordlib add -t PERSON 林致远
	wordlib list -t PERSON | gives .word 林致远
	search | graphgen --output graph
	search | report --output page.html
	[[ -s graph/vertex.csv && -s page.html ]]
}

@test "a terminal is shown the first ten bad records, and a log all" {
	seq 25 >numbers
	run -65 on_terminal 'segment numbers'
	has "$output" numbers:10:
	lacks "$output" numbers:11:
	has "$output" '15 more bad records'
	fails 65 numbers:25: segment numbers
}

@test "words in place of a file or of records get advice, and a mistyped file does not" {
	fails 66 'segment --text' segment 我爱北京
	fails 65 'segment --text' segment <<<我爱北京
	fails 66 'search WORD | hotwords' hotwords 芯片
	fails 66 '--lookup WORD' pedia -g "$ROOT/share/sample/glossary.csv" 芯片
	fails 66 '--name NAME' events add 芯片大会
	fails 66 absent.ndjson segment absent.ndjson
	lacks "$stderr" --text
	fails 65 ingest segment <<<title,content
	lacks "$stderr" --text
}

@test "an error names the command that comes first" {
	fails 66 'events list NAME' events show 芯片大会
	fails 66 'graphgen --out' graphwalk publish absent
	mkdir folder
	touch folder/news.csv
	fails 66 '"folder/news.csv" holds a table or records, name the file' ingest folder
}

@test "a search that finds nothing tells the likely reason" {
	news
	tells '--any A B' 'search 芯片 OR 汽车'
	tells '--not C' "search '芯片 AND 北京'"
	tells 'no wildcards' "search '芯*'"
	tells 'need -q' 'search title:芯片'
	tells 'each term as an argument' "search '芯片 北京'"
	tells 'without --literal' 'search --literal 芯-片'
	tells 'minutes' 'search --since 3m'
	tells 'events list' 'search --event 芯片大会'
	tells '--by FIELD' 'search --where title=芯片'
	tells '--by source' 'search --source 新华'
	tells 'as a query' 'search --entity 产业'
	store put <<<'{"id":"b","title":"春耕","source":"日报"}'
	tells 'no hit has the field "source"' 'search 芯片 --by source'
	lacks "$(on_terminal 'search --by title')" warning
	lacks "$(on_terminal 'search --since 3d 汽车')" hint
}

@test "an unknown short option is printed whole, and a search hints at --not" {
	news
	fails 64 $'invalid option \'-油价\'\nhint: to leave a term out, give --not' search 伊朗 -油价
	fails 64 "'-v油'" store put -v油
	fails 64 "'-油'" store -油
	search --not -油价 -n1 -q -油价 | gives .id a
	tells --not 'search 北京 -- -芯片'
}

@test "other empty or odd results are explained" {
	news
	tells 'events suggest' 'events list'
	tells 'the store has no events' 'search | archive'
	tells 'not the shipped ones' 'wordlib list'
	tells 'wordlib import' 'wordlib add words.txt'
	tells '--out FILE.html' 'search | report'
	events add --name 汽车大会 --time 2024-03-01
	tells 'names alone' 'events list 芯片'
	tells 'only filed articles' 'events search 芯片'
	lacks "$(on_terminal 'events list; search | archive')" hint
}

@test "a program that reads the keyboard says so" {
	has "$(on_terminal hotwords)" 'reading from the terminal'
	has "$(on_terminal 'hotwords --text')" 'reading from the terminal'
}

@test "progress is shown on a terminal, but not over a pager" {
	# More than a pipe holds, so that the second before any progress begins with segment running.
	local slow='(yes {} | head -30000; sleep 1.1; echo {}) | segment --fast >/dev/null'

	on_terminal "stty -icanon; $slow" >paged &
	has "$(on_terminal "$slow")" ' records'
	wait $!
	lacks "$(<paged)" record
}
