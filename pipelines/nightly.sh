#!/usr/bin/env bash
# Usage: nightly.sh [OPTION...]
# Runs learn.sh, archive.sh, pedia.sh (if a glossary or a wiki is set), stories.sh, hotwords.sh,
# graph.sh and report.sh. A step that fails does not stop the others; its status is the exit status.
#   --full                       redo every step, even where nothing has changed
# shellcheck source=common.sh
source "$(dirname "$(realpath "$0")")/common.sh"

read_step_options all "$@"
enter_home
encyclopedia=$(gaoku-config glossary && gaoku-config wiki)

step learn.sh "$pipelines/learn.sh" "${full[@]}"
step archive.sh "$pipelines/archive.sh" "$@"
if [[ $encyclopedia ]]; then
	step pedia.sh "$pipelines/pedia.sh" "$@"
	# Move the checkpoint of filing past the new notes, so that the next night need not read them.
	((failure || ${#window[@]})) || step archive.sh "$pipelines/archive.sh"
fi
# Move the checkpoints of learning past this night's writes, so that the next need not read them.
((failure)) || step learn.sh "$pipelines/learn.sh"
step stories.sh "$pipelines/stories.sh" "${full[@]}"
for script in hotwords graph report; do
	step "$script.sh" "$pipelines/$script.sh" "$@"
done
exit "$failure"
