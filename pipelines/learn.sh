#!/usr/bin/env bash
# Usage: learn.sh [--full]
# Learns new words and false names from the articles added since the last run, and applies them to
# the stored articles. "wordlib list --learned" shows them.
#   --full   read every article again
# shellcheck source=common.sh
source "$(dirname "$(realpath "$0")")/common.sh"

for option; do
	[[ $option == --full ]] || end_on_argument "$option"
done
enter_home
# A purge waits for this lock, so no word is learned from text that is being purged.
open_staging

wordlib learn "$@" >/dev/null
reindex --changed >/dev/null
