#!/usr/bin/env bash
# Usage: crawl.sh [ROOT] [--date DATE] [--tenant ID] [--jobs N] [--settle SPAN] [--encoding NAME]
# Loads a day of every tenant's crawl files, by default today's, and prints a record for each tenant.
# ROOT is by default the setting "root" of [reputation]. The options are those of crawl-load.
# shellcheck source=common.sh
source "$(dirname "$(realpath "$0")")/common.sh"

root='' date='' tenant='' options=()
while (($#)); do
	case $1 in
	-d) set -- --date "${@:2}" && continue ;;
	-t) set -- --tenant "${@:2}" && continue ;;
	-j) set -- --jobs "${@:2}" && continue ;;
	--date | --tenant | --jobs | --settle | --encoding)
		(($# > 1)) || die 64 "$1 needs a value"
		set -- "$1=$2" "${@:3}"
		continue
		;;
	--date=?*) date=${1#*=} ;;
	--tenant=*) tenant=yes options+=("$1") ;;
	--jobs=* | --settle=* | --encoding=*) options+=("$1") ;;
	*)
		[[ $1 && $1 != -* && ! $root ]] || end_on_argument "$1"
		root=$1
		;;
	esac
	shift
done
enter_home

[[ $root ]] || root=$(gaoku-config crawl-root)
if [[ ! $root ]]; then
	[[ ! $date$tenant ]] || die 78 'name the ROOT, or set "root" in [reputation]'
	# With nothing set up there is nothing to do, so the crontab's line can stay on every host.
	exit 0
fi
[[ $date ]] || date=$(gaoku-config crawl-date)

exec crawl-load --date="$date" "${options[@]}" -- "$root"
