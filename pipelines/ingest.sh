#!/usr/bin/env bash
# Usage: ingest.sh [OPTION...] FILE...
# Loads files of news into the store, with their words and names. Other options go to ingest.
# shellcheck source=common.sh
source "$(dirname "$(realpath "$0")")/common.sh"

read_options all "$@"
((${#rest[@]})) || die 64 "name the files to load, or - for stdin; see --help"
enter_home

ingest "$rejects" "${window[@]}" "${rest[@]}" |
	segment "$rejects" |
	store put "$rejects" --on-conflict skip >/dev/null
