#!/usr/bin/env bash
# Usage: reindex.sh [--full]
# Applies the changes in the word library to the stored articles.
#   --full   rebuild the indexes, and then drop the versions that they replace
# shellcheck source=common.sh
source "$(dirname "$(realpath "$0")")/common.sh"

full=
for option; do
	case $option in
	--full) full=yes ;;
	--help) print_usage && exit ;;
	--version) exec gaoku-config --version ;;
	*) die 64 "unexpected argument \"$option\"; see --help" ;;
	esac
done
enter_home

if [[ $full ]]; then
	reindex >/dev/null
	reindex --prune >/dev/null
else
	reindex --changed >/dev/null
fi
