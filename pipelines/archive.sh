#!/usr/bin/env bash
# Usage: archive.sh [OPTION...]
# Files the unfiled articles of the last three days under events.
# shellcheck source=common.sh
source "$(dirname "$(realpath "$0")")/common.sh"

read_window 3d "$@"
enter_home

search --unfiled "${window[@]}" |
	archive "$rejects" |
	store put "$rejects" --on-conflict skip >/dev/null
