#!/usr/bin/env bash
# Usage: demo.sh BIN HOME [FILE]
# Runs the whole job in a new home folder, on FILE or on the sample, and shows the results.
set -euo pipefail

root=$(realpath "$(dirname "$0")/..")
sample=$root/share/sample
news=${3:-$sample/news.csv}
news=${news/#\~\//$HOME/}
bin=$(realpath "$1")

# Whatever archive the user has stays out of this.
unset "${!GAOKU_STORE@}" GAOKU_REDIS GAOKU_NOW GAOKU_GLOSSARY GAOKU_WIKI
mkdir "$2"
GAOKU_HOME=$(realpath "$2")
export GAOKU_HOME GAOKU_BIN=$bin PATH=$bin:$PATH
printf 'glossary = %s\n' "$sample/glossary.csv" >"$GAOKU_HOME/gaoku.conf"

heading() {
	printf '\n== %s\n' "$*"
}

show() {
	printf '$ %s\n' "$*"
	"$@" --format table
}

# first FIELD COMMAND...: that field of the first record.
first() {
	"${@:2}" --fields "$1" --format csv | tr -d '\r' | sed -n 2p
}

heading "Loading $news"
"$root/pipelines/ingest.sh" -- "$news"
echo "$(store count) articles"
newest=$(first publishTime search --limit 1 | tr -d '"')
window=(--all) recent=()
if [[ $newest ]]; then
	window=() recent=(--since 3d)
	echo "now = ${newest:0:10}" >>"$GAOKU_HOME/gaoku.conf"
	echo "Days count back from the newest article, of ${newest:0:10}."
fi

heading Events
if (($# < 3)); then
	events add "$sample/events.csv" >/dev/null
elif [[ $newest ]]; then
	echo "The file brings no events, so its newest headlines stand in for some."
	search --limit 5 --fields title,publishTime |
		events add --map eventName=title --map eventTime=publishTime \
			--rejects "$GAOKU_HOME/rejects/events.ndjson" >/dev/null || true
fi
"$root/pipelines/nightly.sh" "${window[@]}"
show events list

heading Filing
show search "${recent[@]}" --where archiveStatus=AI --limit 8 \
	--fields title,relationEvent.eventId,archiveReason.rule

heading "Hot words of the last thirty days"
show hotwords --show nightly --top 10
word=$(first word hotwords --show nightly)

heading Search
show search --limit 5 "${word:=的}"

heading "Encyclopedia notes, from the sample's glossary"
show search --limit 5 --fields title,pedia.term "$word"

heading "Graph: the things that most articles name"
awk -F '#' '
	NR == FNR { name[$1] = $2; type[$1] = $3; next }
	FNR > 1 && type[$1] ~ /^[A-Z]+$/ && type[$1] != "DOCUMENT" { print type[$1], name[$1] }
' "$GAOKU_HOME"/graph/{vertex,edge}.csv |
	LC_ALL=C sort | uniq -c | LC_ALL=C sort -s -k2,2 -k1,1nr |
	awk '$2 != type { printf "%s%-9s", NR == 1 ? "" : "\n", type = $2; shown = 0 }
	     shown++ < 5 { count = $1; $1 = $2 = ""; printf " %s (%d)", substr($0, 3), count }
	     END { print "" }'
echo "The files are $GAOKU_HOME/graph/vertex.csv and edge.csv."

heading "What to try next"
cat <<EOF
export PATH=$(printf %q "$bin"):\$PATH GAOKU_HOME=$(printf %q "$GAOKU_HOME")
search $word
search --since 7d | hotwords --type PERSON
search --by day --since 7d
echo 记者走访北京 | segment --text
man -l $(printf %q "$root/man/gaoku.7")
EOF
