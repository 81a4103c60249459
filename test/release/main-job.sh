#!/usr/bin/env bash
# Usage: main-job.sh PREFIX HOME
# Runs the installed suite's main job on its sample, with no more environment than cron gives, and
# fails unless each step has left its result. Run it as an ordinary user, who owns HOME.
set -euo pipefail

share=$1/share/gaoku home=$2

as_cron() {
	env -i -C "$home" HOME="$home" LOGNAME="$(id -un)" SHELL=/bin/sh \
		"$(grep '^PATH=' "$share/crontab.example")" /bin/sh -c "$1" - "$share/sample"
}

# expect WHAT COMMAND: the command must print something.
expect() {
	local printed

	printed=$(as_cron "$2")
	[[ $printed ]] || { echo "main-job.sh: there are no $1" >&2 && exit 1; }
}

((EUID != 0))
mkdir -p "$home/.local/share/gaoku"
echo "glossary = $share/sample/glossary.csv" >"$home/.local/share/gaoku/gaoku.conf"

# shellcheck disable=SC2016 # for cron's shell
as_cron 'jobctl run ingest -- ingest.sh "$1/news.csv" && events add "$1/events.csv" >/dev/null'
as_cron 'jobctl run archive -- archive.sh --all'
as_cron 'jobctl run nightly -- nightly.sh --all'
as_cron 'jobctl check'

expect hits 'search 芯片'
expect 'filed articles' 'search --where archiveStatus=AI'
expect 'hot words' 'hotwords --show nightly'
expect notes 'search --fields pedia.term | grep term'
expect 'neighbours in the graph' 'graphwalk near 上海'
expect 'headings in the morning page' 'grep "<h1" .local/share/gaoku/report.html'
