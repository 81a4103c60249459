#!/usr/bin/env bash
# Usage: archive.sh [OPTION...]
# Files articles under events, on the days where an article or an event has changed since the last
# run. Articles that it filed before are checked again there. Unless "auto-events" is "no", it then
# creates events for the happenings that the other articles report, and files those too.
#   --full                       check every day again
# shellcheck source=common.sh
source "$(dirname "$(realpath "$0")")/common.sh"

read_step_options all "$@"
enter_home
open_staging
[[ ! $all ]] || full=(--full)

# Filing comes first, so that a further report of an event does not create a second one.
update_articles archive
for ((round = 1; round <= max_passes; round++)); do
	created=$(events auto "${window[@]}" "${full[@]}" | wc -l)
	((created)) || break
	all='' full=() first_pass=()
	update_articles archive
done
