#!/usr/bin/env bash
# Usage: graph.sh [OPTION...]
# Builds the graph of every article, as graph/vertex.csv and graph/edge.csv in the home folder.
# shellcheck source=common.sh
source "$(dirname "$(realpath "$0")")/common.sh"

read_window all "$@"
enter_home
open_staging

search "${window[@]}" |
	graphgen "$rejects" --out "$staging/graph"

# "graph" is a link, so that both files change in one step.
version=$(gaoku-config today).$$.$RANDOM
mkdir -p "$home/graphs"
mv -T "$staging/graph" "$home/graphs/$version"
ln -s "graphs/$version" "$staging/link"
jobctl held
mv -T "$staging/link" "$home/graph"
find "$home/graphs" -mindepth 1 -maxdepth 1 ! -name "$version" -exec rm -rf {} +
