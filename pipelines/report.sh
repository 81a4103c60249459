#!/usr/bin/env bash
# Usage: report.sh [OPTION...]
# Makes the morning page from the last seven days, as report.html in the home folder, and a
# timeline page for each of its stories in report-stories/ beside it.
#   -o, --out FILE               publish it there instead
#   --lang zh|en                 the language of the page (default: zh)
#   --near NAME                  draw the graph around NAME, not the person most named
#   --query EXPR                 add the articles that match EXPR, as in search --query
#   --full                       count the words again, even if nothing has changed
# shellcheck source=common.sh
source "$(dirname "$(realpath "$0")")/common.sh"

read_options 7d "$@"
read_full_option
out='' lang=zh near='' query=''
set -- "${rest[@]}"
while (($#)); do
	case $1 in
	--out=* | --lang=* | --near=* | --query=*) set -- "${1%%=*}" "${1#*=}" "${@:2}" ;;
	-o) set -- --out "${@:2}" ;;
	--out | --lang | --near | --query)
		[[ ${2:-} ]] || die 64 "$1 needs a value"
		printf -v "${1#--}" %s "$2"
		shift 2
		;;
	*) end_on_argument "$1" ;;
	esac
done
[[ $lang == zh || $lang == en ]] || die 64 "--lang is zh or en, not \"$lang\""
enter_home
open_staging
sections=()

# in_language CHINESE ENGLISH prints the text for the page's language.
in_language() {
	if [[ $lang == zh ]]; then echo "$1"; else echo "$2"; fi
}

# section HEADING COMMAND... adds the command's records to the page, if there are any. The heading
# "-" stands for the section's default heading.
section() {
	local file=$staging/${#sections[@]}.ndjson

	"${@:2}" >"$file"
	[[ ! -s $file ]] || sections+=("--heading=$1" "$file")
}

count_words() {
	[[ -e $staging/articles ]] || search "${window[@]}" >"$staging/articles" || return
	hotwords "$rejects" "$@" "$staging/articles"
}

# words NAME OPTION... prints what `hotwords` makes of the window, from the cache if it is current.
words() {
	cached "report-$1" "$key" count_words "${@:2}"
}

count_rising_words() {
	search "${earlier[@]}" >"$staging/earlier" || return
	[[ ! -s $staging/earlier ]] || count_words --against "$staging/earlier" --top 12
}

# Prints a text that changes with anything that the word counts depend on.
describe_input() {
	store mark && echo "$period" && describe_articles "${window[@]}" || return
	((${#earlier[@]} == 0)) || describe_articles "${earlier[@]}"
}

# Prints the graph around the chosen or most named person. If there is no graph yet, or the most
# named person is not in it, the page omits this section.
neighbours() {
	local name=$near status=0

	[[ $name ]] || name=$(hotwords --counted --top 1 --format csv --fields word "$staging/people" |
		sed '1d; s/\r$//')
	[[ $name ]] || return 0
	graphwalk near "${window[@]}" --limit 14 -- "$name" 2>"$staging/remarks" || status=$?
	[[ $status == 0 || ($status == 66 && ! $near) ]] && return
	cat "$staging/remarks" >&2
	return "$status"
}

# Prints the first and the last day that have articles in the window.
days() {
	search "${window[@]}" --by day --format csv | sort |
		awk -F , '/^[0-9]/ { last = $1; first = first ? first : $1 }
			END { print first (last == first ? "" : " – " last) }'
}

# Writes the timeline page of each story in the briefing, unless the page is newer than the last
# change to the briefing or the articles. It adds the pages to `current`. A story's record
# begins with its id.
write_story_pages() {
	local id page stamp

	stamp=$({ echo "$key $lang" && cat "$staging/briefing"; } | sha256sum)
	cached report-stories "$stamp" true
	while read -r id; do
		page=$pages/$id.$format
		current[$page]=yes
		[[ ! $page -nt $home/word-counts/report-stories ]] || continue
		[[ -d $pages ]] || (umask "$caller_umask" && mkdir -- "$pages") || exit 73
		stories show "$id" >"$staging/story"
		(umask "$caller_umask" && report "$rejects" --lang "$lang" --out "$page" "$staging/story")
	done < <(sed -n '/"kind":"story"/s/^{"id":"\([0-9a-z]*\)".*/\1/p' "$staging/briefing")
}

# Removes the pages of stories that the morning page no longer shows, and no other file.
remove_stale_pages() {
	local page

	for page in "$pages"/*."$format"; do
		[[ ${page##*/} =~ ^[se][0-9a-f]{8,}\.$format$ && ! ${current[$page]:-} ]] || continue
		rm -- "$page"
	done
}

out=${out:-$home/report.html}
file=${out##*/}
pages=${out%"$file"}${file%.*}-stories
format=html
[[ ${file,,} != *.docx ]] || format=docx
declare -A current=()

period=day
((${#window[@]})) || period=month
# Only the default window has rising words, since it has a month to compare with.
earlier=()
[[ ${window[*]} != --since=7d ]] || earlier=(--since 37d --until 7d)

key=$(describe_input | sha256sum)
briefing "${window[@]}" >"$staging/briefing"
words people --type PERSON --top 8 >"$staging/people"
search "${window[@]}" --limit 12 >"$staging/newest"
events list "${window[@]}" --sort size --limit 12 >"$staging/events"

section - cat "$staging/briefing"
section - words distinctive --distinctive --top 12
if ((${#earlier[@]})); then
	section - cached report-rising "$key" count_rising_words
fi
section "$(in_language 人物 People)" cat "$staging/people"
section "$(in_language 地点 Places)" words places --type POSITION --top 8
section - words trends --distinctive --by "$period"
if [[ -s $staging/newest ]]; then
	section "$(in_language 发稿量 Published)" search "${window[@]}" --by "$period"
fi
if [[ -s $staging/events ]]; then
	section - events stats "${window[@]}" --by "$period"
fi
section - cat "$staging/events"
section - neighbours
if [[ $query ]]; then
	section "$query" search "${window[@]}" --query="$query" --passages --limit 12
fi
# The newest articles get a section even if it is empty, since a week without any is news.
sections+=("--heading=$(in_language 最新稿件 'Newest articles')" "$staging/newest")
section - jobctl status
subtitle=$(days)

jobctl held
[[ ${file,,} == *.xlsx ]] || write_story_pages
umask "$caller_umask"
report "$rejects" --lang "$lang" --title "$(in_language 稿库早报 'Morning page')" \
	${subtitle:+"--subtitle=$subtitle"} --story-pages "${pages##*/}" --out "$out" "${sections[@]}"
[[ ${file,,} == *.xlsx ]] || remove_stale_pages
