#!/usr/bin/env bash
# Usage: graph.sh [OPTION...]
# Builds the graph of every article, as graph/vertex.csv and graph/edge.csv in the home folder.
# Then publishes it for graphwalk, and keeps seven versions. Only what changed is analysed again.
#   --no-orgs                    leave out the organisations that are not white words
#   --full                       analyse every article again
# shellcheck source=common.sh
source "$(dirname "$(realpath "$0")")/common.sh"

read_options all "$@"
read_full_option
for option in "${rest[@]}"; do
	[[ $option == --no-orgs || $option == --orgs ]] || end_on_argument "$option"
done
enter_home

if [[ ${full[*]} && -d $home/graph-update ]]; then
	mkdir -p "$home/staging" || exit 73
	flock "$home/staging/graph.lock" rm -rf "$home/graph-update"
fi

graphwalk update "${window[@]}" "${rest[@]}" "$rejects" >/dev/null
graphwalk prune --keep 7 >/dev/null
