#!/usr/bin/env bash
# Usage: media.sh [--wait] [OPTION...]
# Queues the video and audio of the last three days' articles, and works on the tasks that are due.
#   --wait                       stay for the tasks that a service has, or that are to be retried
# shellcheck source=common.sh
source "$(dirname "$(realpath "$0")")/common.sh"

read_options 3d "$@"
for argument in "${rest[@]}"; do
	[[ $argument == --wait ]] || end_on_argument "$argument"
done
enter_home

search "${window[@]}" |
	mediascan submit "$rejects" >/dev/null
mediascan run "${rest[@]}" >/dev/null
