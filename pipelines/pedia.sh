#!/usr/bin/env bash
# Usage: pedia.sh [OPTION...]
# Gives articles the entries of the configured glossary and wiki, where an article or an entry has
# changed since the last run. Other options go to pedia.
#   --full                       check every article again
# shellcheck source=common.sh
source "$(dirname "$(realpath "$0")")/common.sh"

read_options all "$@"
read_full_option
enter_home

options=()
for option in "${rest[@]}"; do
	if [[ $option == --refresh ]]; then first_pass+=("$option"); else options+=("$option"); fi
	# A glossary that comes through a pipe can be read only once.
	[[ ! -p ${option#*=} ]] || max_passes=1
done
update_articles pedia "${options[@]}"
