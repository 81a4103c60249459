#!/usr/bin/env bash
# Usage: test.sh BUILD [FILE.bats...]
# Runs the tests against the programs in BUILD, and ends with "N passed, N failed".
set -euo pipefail

GAOKU_BUILD=$(realpath "$1")
export GAOKU_BUILD
shift
(($#)) || set -- "$(dirname "$0")"/../test/*.bats

bats --tap --print-output-on-failure "$@" | awk '
	{ print; fflush() }
	/^ok .* # skip/ { skipped++; next }
	/^ok / { passed++ }
	/^not ok / { failed++ }
	END {
		printf "%d passed, %d failed", passed, failed
		print skipped ? ", " skipped " skipped" : ""
		exit failed || !passed
	}'
