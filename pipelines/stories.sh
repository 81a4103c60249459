#!/usr/bin/env bash
# Usage: stories.sh [--full]
# Finds and extends the running stories, from the articles that have changed since the last run.
#   --full   read every article again
# shellcheck source=common.sh
source "$(dirname "$(realpath "$0")")/common.sh"

for option; do
	[[ $option == --full ]] || end_on_argument "$option"
done
enter_home

stories update "$@" >/dev/null
