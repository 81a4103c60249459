#!/usr/bin/env bash
# Usage: archive.sh [OPTION...]
# Files articles under events, on the days where an article or an event has changed since the last
# run. Articles that it filed before are checked again there.
#   --full                       check every day again
# shellcheck source=common.sh
source "$(dirname "$(realpath "$0")")/common.sh"

read_step_options all "$@"
enter_home

update_articles archive
