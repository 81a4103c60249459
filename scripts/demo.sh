#!/usr/bin/env bash
# Usage: demo.sh BIN HOME [FILE]
# Runs the whole job in a new home folder, on FILE or on the sample, and shows the results.
set -euo pipefail

root=$(realpath "$(dirname "$0")/..")
sample=$root/share/sample
news=("$sample/news.csv" "$sample/wire.csv")
(($# < 3)) || news=("${3/#\~\//$HOME/}")
bin=$(realpath "$1")

# Whatever archive the user has stays out of this.
unset "${!GAOKU_STORE@}" "${!GAOKU_EMBEDDINGS@}" "${!GAOKU_GRAPH@}" GAOKU_REDIS GAOKU_NOW GAOKU_GLOSSARY GAOKU_WIKI
mkdir "$2"
GAOKU_HOME=$(realpath "$2")
export GAOKU_HOME GAOKU_BIN=$bin PATH=$bin:$PATH
printf '%s\n' "glossary = $sample/glossary.csv" 'split-digests = yes' >"$GAOKU_HOME/gaoku.conf"

heading() {
	printf '\n== %s\n' "$*"
}

show() {
	printf '$ %s\n' "$*"
	"$@" --format table
}

# first FIELD COMMAND...: that field of the first record.
first() {
	"${@:2}" --fields "$1" --format csv | tr -d '\r"' | sed -n 2p
}

# As a shell would need it, but with Chinese left readable in any locale.
quote() {
	LC_ALL=C.UTF-8 printf %q "$1"
}

# lines COMMAND...: how many records it prints.
lines() {
	"$@" --fields id --format ndjson | wc -l
}

# The first word of the glossary that a recent article has a note on.
known_term() {
	local term

	while IFS=, read -r term _; do
		[[ $(first id search "${recent[@]}" --limit 1 --where "pedia.term=$term") ]] || continue
		echo "$term"
		return
	done <"$sample/glossary.csv"
	return 1
}

heading "Loading ${news[*]#"$PWD/"}"
"$root/pipelines/ingest.sh" -- "${news[@]}"
echo "Articles: $(store count)"
items=$(search --count --where parentId!= 2>/dev/null)
((!items)) || echo "Of those, items that were split from digests: $items"
newest=$(first publishTime search --limit 1)
window=(--all) recent=() week=()
if [[ $newest ]]; then
	window=() recent=(--since 3d) week=(--since 7d)
	echo "now = ${newest:0:10}" >>"$GAOKU_HOME/gaoku.conf"
	echo "Days count back from the newest article, of ${newest:0:10}."
fi

heading Events
if (($# < 3)); then
	echo "Events from an editor's list: $(lines events add "$sample/events.csv")"
fi
echo "Running the nightly jobs, which create events and file the articles."
"$root/pipelines/archive.sh" --all
[[ $(store count -c events) != 0 ]] || GAOKU_LONE_EVENTS=yes "$root/pipelines/archive.sh" --all
"$root/pipelines/nightly.sh" "${window[@]}"
echo "Articles filed: $(search --count --where archiveStatus=AI 2>/dev/null)"
show events list --sort size --limit 10

heading Filing
show search --where archiveStatus=AI --limit 8 \
	--fields relationEvent.eventId,archiveReason.rule,title

heading "The news of the week, and the words that set it apart"
show briefing "${week[@]}" --fields periodCount,name,sentence
echo "\$ search ${week[*]} | hotwords --distinctive --top 10"
search "${week[@]}" | hotwords --distinctive --top 10 --format table
word=$(search "${week[@]}" | first word hotwords --distinctive)

heading Search
show search --limit 5 "${word:=的}"

heading "Encyclopedia notes, from the sample's glossary"
if term=$(known_term); then
	show search "${recent[@]}" --limit 5 --fields pedia.term,title --where "pedia.term=$term"
else
	echo "The newest articles have none of its words. pedia(1) takes your own glossary, or a wiki."
fi

heading "Graph: who and what is in the same articles"
search "${recent[@]}" >"$GAOKU_HOME/recent.ndjson"
for type in PERSON POSITION ORG; do
	name=$(first word hotwords --type "$type" --top 1 "$GAOKU_HOME/recent.ndjson")
	[[ ! $name ]] || break
done
rm "$GAOKU_HOME/recent.ndjson"
if [[ $name ]]; then
	show graphwalk near --limit 8 "$name"
else
	echo "The newest articles name no person, place or organisation."
fi

heading "What to try next"
cat <<EOF
export PATH=$(printf %q "$bin"):\$PATH GAOKU_HOME=$(printf %q "$GAOKU_HOME")
search $(quote "$word")
events stats --by day --since 7d
search --since 7d | hotwords --type PERSON
graphwalk expand $(quote "${name:-$word}") --format svg >graph.svg
echo 记者走访北京 | segment --text
gaoku help
EOF

heading "The morning page: open it in a browser"
echo "$GAOKU_HOME/report.html"
