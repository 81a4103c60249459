#!/usr/bin/env bash
# Usage: mediawiki.sh start DIR | stop DIR | write DIR | upload DIR FOLDER
# Starts a private Chinese MediaWiki, on SQLite and PHP's own server, and prints the URL of its API.
# "write" saves the pages on stdin, each a line of {title, text}. "upload" saves a folder's
# pictures. mediawiki.php tells how to watch the wiki, and how to make it misbehave.
set -euo pipefail
servers=$(dirname "$(realpath "$0")")
# shellcheck source=common.sh
source "$servers/common.sh"

verb=${1:-} dir=${2:-}
wiki=/usr/share/mediawiki

# maintain SCRIPT ARG...
maintain() {
	MW_CONFIG_FILE=$dir/settings.php php "$wiki/maintenance/$1.php" "${@:2}" >>"$dir/log" 2>&1 ||
		die "$1 failed: $(tail -n 3 "$dir/log")"
}

is_up() {
	curl --silent --fail --noproxy '*' --output /dev/null "$1"
}

start() {
	local address

	address=127.0.0.1:$(free_ports 1)
	maintain install --dbtype sqlite --dbpath "$dir/data" --dbname wiki --confpath "$dir" --lang zh \
		--server "http://$address" --scriptpath '' --pass "sesame-$SRANDOM" --skins Vector 百科 Admin
	cat "$dir/LocalSettings.php" <(tail -n +2 "$servers/mediawiki.php") >"$dir/settings.php"
	MW_CONFIG_FILE=$dir/settings.php launch "$dir/pid" "$dir/log" php -q -S "$address" -t "$wiki"
	await 120 is_up "http://$address/api.php?action=query&format=json" ||
		die "MediaWiki did not start: $(tail -n 3 "$dir/log")"
	echo "http://$address/api.php"
}

write() {
	jq -rs '"<mediawiki xmlns=\"http://www.mediawiki.org/xml/export-0.11/\">",
		(.[] | @html "<page><title>\(.title)</title><revision><text>\(.text)</text></revision></page>"),
		"</mediawiki>"' | maintain importDump
}

[[ ! $dir ]] || { mkdir -p "$dir" && dir=$(realpath "$dir"); }
case ${dir:+$verb} in
start)
	trap '(($? == 0)) || end_process "$dir/pid"' EXIT
	start
	;;
stop) end_process "$dir/pid" ;;
write) write ;;
upload) maintain importImages "$3" ;;
*) die "usage: start DIR | stop DIR | write DIR | upload DIR FOLDER" ;;
esac
