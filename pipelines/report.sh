#!/usr/bin/env bash
# Usage: report.sh [OPTION...]
# Makes the morning page from the last seven days, as report.html in the home folder.
#   --out FILE                   publish it there instead
#   --lang zh|en                 the language of the page (default: zh)
#   --near NAME                  draw the graph around NAME, not the person most named
# shellcheck source=common.sh
source "$(dirname "$(realpath "$0")")/common.sh"

read_options 7d "$@"
out='' lang=zh near=''
set -- "${rest[@]}"
while (($#)); do
	case $1 in
	--out=* | --lang=* | --near=*) set -- "${1%%=*}" "${1#*=}" "${@:2}" ;;
	--out | --lang | --near)
		[[ ${2:-} ]] || die 64 "$1 needs a value"
		printf -v "${1#--}" %s "$2"
		shift 2
		;;
	*) die 64 "unexpected argument \"$1\"; see --help" ;;
	esac
done
[[ $lang == zh || $lang == en ]] || die 64 "--lang is zh or en"
enter_home
open_staging
sections=()

# in_language CHINESE ENGLISH
in_language() {
	if [[ $lang == zh ]]; then echo "$1"; else echo "$2"; fi
}

# section HEADING COMMAND...: the command's records, if it has any. The heading - is the usual one.
section() {
	local file=$staging/${#sections[@]}.ndjson

	"${@:2}" >"$file"
	[[ ! -s $file ]] || sections+=("--heading=$1" "$file")
}

words() {
	hotwords "$rejects" "$@" "$staging/articles"
}

# Only the usual window has days before it to compare with.
rising_words() {
	[[ ${window[*]} == --since=7d ]] || return 0
	search --since 37d --until 7d >"$staging/earlier"
	[[ ! -s $staging/earlier ]] || words --against "$staging/earlier" --top 12
}

# With no graph, or a leading name that is newer than the graph, the page goes without.
neighbours() {
	local name=${near:-$(words --type PERSON --top 1 --format csv --fields word | sed '1d; s/\r$//')}
	local status=0

	[[ $name ]] || return 0
	graphwalk near --limit 14 -- "$name" 2>"$staging/remarks" || status=$?
	[[ $status == 0 || ($status == 66 && ! $near) ]] && return
	cat "$staging/remarks" >&2
	return "$status"
}

period=day
((${#window[@]})) || period=month
span=${window[*]//--/}
span=${span//=/ }
[[ $span != 'since 7d' ]] || span=$(in_language 近七天 'the last seven days')
title="$(in_language 稿库早报 'Morning page') $(gaoku-config today)"

search "${window[@]}" >"$staging/articles"
section - words --top 12
section - rising_words
section - words --by "$period"
section "$(in_language 发稿量 Published)" search "${window[@]}" --by "$period"
section - events stats "${window[@]}" --by "$period"
section - events list "${window[@]}" --limit 12
section - neighbours
section "$(in_language 最新稿件 'Newest articles')" head -n 12 "$staging/articles"
section - jobctl status

jobctl held
report --lang "$lang" --title "$title" --subtitle "${span:-$(in_language 全部稿件 'all articles')}" \
	--out "${out:-$home/report.html}" "${sections[@]}" </dev/null
