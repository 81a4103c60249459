#!/usr/bin/env bash
# Usage: nightly.sh [OPTION...]
# Runs archive.sh, hotwords.sh, pedia.sh (if a glossary or a wiki is set), graph.sh and report.sh.
# A step that fails does not stop the others; its status is the exit status.
# shellcheck source=common.sh
source "$(dirname "$(realpath "$0")")/common.sh"

read_window all "$@"
enter_home
encyclopedia=$(gaoku-config glossary && gaoku-config wiki)

for script in archive hotwords ${encyclopedia:+pedia} graph report; do
	step "$script.sh" "$pipelines/$script.sh" "$@"
done
exit "$failure"
