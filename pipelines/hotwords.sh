#!/usr/bin/env bash
# Usage: hotwords.sh [OPTION...]
# Saves the hot words of the last thirty days, for "hotwords --show nightly".
#   --full                       count them again, even if nothing has changed
# shellcheck source=common.sh
source "$(dirname "$(realpath "$0")")/common.sh"

read_step_options 30d "$@"
enter_home
open_staging

# shellcheck disable=SC2317 # cached calls it
count_words() {
	search "${window[@]}" |
		hotwords "$rejects" --top 1000
}

key=$({ store mark && describe_articles "${window[@]}"; } | sha256sum)
cached nightly "$key" count_words >"$staging/words.ndjson"

# The count succeeded, so --force is safe: even a much shorter list is correct.
hotwords --counted --force --save nightly "$staging/words.ndjson" >/dev/null
