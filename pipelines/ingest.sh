#!/usr/bin/env bash
# Usage: ingest.sh [OPTION...] [FILE...]
# Loads files of news into the store, with their words and names. With no file, it loads the new
# rows of every source in gaoku.conf. Other options go to ingest.
#   --source NAME                load only this source; may be repeated
#   --full                       read all of a source's rows
#   --reconcile                  mark what a source has deleted, and load what was missed
#   --confirm-deletions          apply a source's deletions, however many they are
#   --id-prefix TEXT             put TEXT before each id of the files
#   --overwrite                  overwrite stored articles, however unlike the new ones they are
#   --reason TEXT                note in the journal why this is loaded
#   --dry-run                    count what would change, and change nothing
#   --split-digests              store each item of a round-up as an article
# shellcheck source=common.sh
source "$(dirname "$(realpath "$0")")/common.sh"

# Sorts the arguments: `sources` gets the named sources, `put_options` the options for `store put`,
# and `options` all others. Also sets `has_file` and `is_dry_run`.
sort_arguments() {
	sources=() put_options=() options=() has_file='' is_dry_run=''
	while (($#)); do
		case $1 in
		--source=*) sources+=("${1#*=}") ;;
		--reason=*) put_options+=("$1") ;;
		--dry-run) is_dry_run=yes put_options+=("$1") ;;
		--source | --reason | --map | --columns | --date-order | --id-prefix | --encoding | --rejects)
			(($# > 1)) || die 64 "$1 needs a value"
			set -- "$1=$2" "${@:3}"
			continue
			;;
		--format* | --fields* | --bom) die 64 "$1 is for ingest, which prints; this stores" ;;
		--)
			(($# == 1)) || has_file=yes options+=("$@")
			break
			;;
		-?*) options+=("$1") ;;
		*) has_file=yes options+=("$1") ;;
		esac
		shift
	done
}

# Stores the articles on stdin. Only a dry run prints the counts.
put() {
	local command=(store put "$rejects" --on-conflict skip "${put_options[@]}")

	if [[ $is_dry_run ]]; then "${command[@]}"; else "${command[@]}" >/dev/null; fi
}

load() {
	ingest "$rejects" "${window[@]}" "$@" "${options[@]}" |
		segment "$rejects" --skip-stored |
		put
}

# shellcheck disable=SC2317 # step calls it
load_source() {
	if [[ ! ${staging:-} ]]; then
		load --source="$1"
	else
		load --source="$1" --checkpoint="$staging/checkpoint" &&
			ingest --commit="$staging/checkpoint"
	fi
}

read_options all "$@"
sort_arguments "${rest[@]}"
enter_home

if [[ $has_file ]]; then
	((${#sources[@]} == 0)) || die 64 "files do not go with --source"
	load
	exit
fi

# Check the options once here, so that a wrong option is not reported again for each source.
ingest "${options[@]}" --version >/dev/null
((${#sources[@]})) || mapfile -t sources < <(gaoku-config sources)
((${#sources[@]})) ||
	die 64 "name the files to load, or - for stdin, or add a [source NAME] to $home/gaoku.conf"
# Only a run that has a staging folder moves the source's cursor. A time window leaves rows out,
# --reconcile runs beside the regular loads, and a dry run stores nothing, so none of them may.
((${#window[@]})) || [[ $is_dry_run || " ${options[*]} " == *" --reconcile "* ]] || open_staging

for source in "${sources[@]}"; do
	step "source $source" load_source "$source"
done
exit "$failure"
