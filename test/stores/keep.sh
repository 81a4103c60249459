#!/usr/bin/env bash
# Usage: keep.sh BUILD CLUSTER
# Makes a small store on SQLite and another in the cluster at that URL, and keeps both in a folder
# named for the version, with what they answer. Run it once for a release that changes a format;
# stores.bats opens every such folder. A folder that was released is never made again.
set -euo pipefail
# shellcheck source=common.sh
source "$(dirname "$0")/common.sh"

GAOKU_BIN=$(realpath "$1/bin") cluster=$2
export GAOKU_BIN PATH=$GAOKU_BIN:$PATH GAOKU_STORE_PREFIX=keep${SRANDOM}_
kept=$STORES/$(store --version | grep -Eo '[0-9]+(\.[0-9]+)+')
mkdir "$kept"
scratch=$(mktemp -d)
cd "$scratch"
trap 'end_process embeddings.pid; rm -rf "$scratch"' EXIT
start_embeddings

# keep BACK_END
keep() {
	export GAOKU_HOME=$scratch/$1
	mkdir "$GAOKU_HOME"
	# The gate reads its settings from nowhere else.
	printf 'store = %s\nstore-prefix = %s\n' "${GAOKU_STORE:-}" "$GAOKU_STORE_PREFIX" >"$GAOKU_HOME/gaoku.conf"
	"$STORES/fill.sh" >/dev/null
	rm "$GAOKU_HOME/gaoku.conf"
	python3 "$STORES/answers.py" ask <"$STORES/questions.txt" | gzip -9 >"$kept/$1-answers.json.gz"
	tar --create --gzip --owner=0 --group=0 --numeric-owner --file "$kept/$1-home.tar.gz" -C "$GAOKU_HOME" .
}

unset GAOKU_STORE
keep sqlite
store dump | gzip -9 >"$kept/sqlite-dump.ndjson.gz"

export GAOKU_STORE=$cluster
keep cluster
python3 "$STORES/indexes.py" save | gzip -9 >"$kept/cluster-indexes.json.gz"
curl --silent --show-error --fail --noproxy '*' --request DELETE "$cluster/$GAOKU_STORE_PREFIX*" >/dev/null
