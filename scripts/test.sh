#!/usr/bin/env bash
# Usage: test.sh BUILD [FILE.bats...]
# Runs the tests against the programs in BUILD, and ends with "N passed, N failed".
# Those that use the store run on SQLite, and then on a private OpenSearch, or on the one that
# GAOKU_TEST_CLUSTER names.
set -euo pipefail

ON_BOTH=" archive events jobctl pipelines reindex search store wordlib "

tests=$(dirname "$0")/../test
GAOKU_BUILD=$(realpath "$1")
export GAOKU_BUILD
shift
(($#)) || set -- "$tests"/*.bats

on_sqlite=() on_cluster=()
for file in "$@"; do
	name=$(basename "$file" .bats)
	[[ $name == cluster ]] || on_sqlite+=("$file")
	if [[ $ON_BOTH == *" $name "* ]] || grep -q needs_cluster "$file"; then
		on_cluster+=("$file")
	fi
done

scratch=$(mktemp -d)
log=$scratch/log
status=0
trap '"$tests/servers/opensearch.sh" stop "$scratch"; rm -rf "$scratch"' EXIT

# run_bats URL FILE...
run_bats() {
	GAOKU_TEST_CLUSTER=$1 bats --tap --print-output-on-failure "${@:2}" | tee -a "$log" || status=$?
}

# Only where OpenSearch cannot be installed, and never in CI, is it no failure to go without.
run_on_cluster() {
	local url=${GAOKU_TEST_CLUSTER:-} cause=0

	echo '# On OpenSearch'
	[[ -n $url ]] || url=$("$tests/servers/opensearch.sh" start "$scratch") || cause=$?
	if ((cause == 0)); then
		run_bats "$url" "${on_cluster[@]}"
	elif ((cause == 69)) && [[ -z ${CI:-} ]]; then
		echo 'ok the tests on OpenSearch # skip it could not be installed' | tee -a "$log"
	else
		echo 'not ok the tests on OpenSearch: it could not be installed or started' | tee -a "$log"
	fi
}

((${#on_sqlite[@]} == 0)) || run_bats '' "${on_sqlite[@]}"
((${#on_cluster[@]} == 0)) || run_on_cluster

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
