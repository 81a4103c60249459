#!/usr/bin/env bash
# Usage: run.sh BUILD SECONDS TARGET...
# Fuzzes each target in turn. Its corpus, log and any sample that broke it stay in BUILD/runs/TARGET.
set -euo pipefail

build=$(realpath "$1") seconds=$2
status=0
shift 2

unset "${!GAOKU_@}"
export G_SLICE=always-malloc G_DEBUG=fatal-warnings UBSAN_OPTIONS=print_stacktrace=1
rm -rf "$build/seeds"
"$(dirname "$0")/seeds.sh" "$build/seeds"

for target; do
	run=$build/runs/$target
	rm -rf "$run/scratch"
	mkdir -p "$run/corpus" "$run/scratch" "$build/seeds/$target"
	# Samples that broke it before come first.
	if (cd "$run/scratch" && GAOKU_HOME=$PWD nice -n 19 "$build/targets/$target" \
		-max_total_time="$seconds" -max_len=4096 -timeout=60 -artifact_prefix="$run/corpus/" \
		-print_coverage=1 "$run/corpus" "$build/seeds/$target") >"$run/log" 2>&1; then
		awk -v name="$target" '$2 == "DONE" {
			printf "%-20s ok: %8d samples, %5d edges\n", name, substr($1, 2), $4 }' "$run/log"
	else
		printf '%-20s FAILED: see %s\n' "$target" "$run/log"
		grep -aE 'ERROR|runtime error|CRITICAL|Test unit written' "$run/log" || true
		status=1
	fi
done
exit "$status"
