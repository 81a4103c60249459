#!/usr/bin/env bash
# Usage: pedia.sh [OPTION...]
# Gives every article the entries of the configured glossary and wiki, and writes only those whose
# notes change. Other options go to pedia.
# shellcheck source=common.sh
source "$(dirname "$(realpath "$0")")/common.sh"

read_options all "$@"
enter_home

search "${window[@]}" |
	pedia "$rejects" "${rest[@]}" |
	store put "$rejects" --on-conflict skip >/dev/null
