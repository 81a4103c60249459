#!/usr/bin/env bash
# Usage: test.sh BUILD [FILE.bats...]
# Runs the tests against the programs in BUILD, and ends with "N passed, N failed".
set -euo pipefail

GAOKU_BUILD=$(realpath "$1")
export GAOKU_BUILD
shift
(($#)) || set -- "$(dirname "$0")"/../test/*.bats

log=$(mktemp)
trap 'rm -f "$log"' EXIT
status=0
bats --tap --print-output-on-failure "$@" | tee "$log" || status=$?

awk '
	/^ok .* # skip/ { skipped++; next }
	/^ok / { passed++ }
	/^not ok / { failed++ }
	END {
		if (skipped)
			print skipped " skipped"
		printf "%d passed, %d failed\n", passed, failed
		exit failed || !passed
	}' "$log"
exit "$status"
