#!/usr/bin/env bash
# Usage: embeddings.sh start DIR [MODEL] | stop DIR
# Serves a real sentence model on loopback, and prints the settings that use it, as shell commands.
# The first start fetches sentence-transformers from conda-forge, and the model from Hugging Face.
set -euo pipefail
here=$(dirname "$(realpath "$0")")
# shellcheck source=common.sh
source "$here/common.sh"

verb=${1:-} dir=${2:-}
model=${3:-sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2}
prefix=${XDG_CACHE_HOME:-$HOME/.cache}/gaoku/sentence-transformers

install() {
	[[ ! -e $prefix/installed ]] || return 0
	command -v micromamba >/dev/null || die "there is no micromamba to fetch sentence-transformers"
	echo "Installing sentence-transformers in $prefix" >&2
	rm -rf "$prefix"
	micromamba create --quiet --yes --prefix "$prefix" --override-channels --channel conda-forge \
		python=3.12 pytorch-cpu sentence-transformers >&2
	touch "$prefix/installed"
}

# is_up PORT
is_up() {
	is_running "$dir/embeddings.pid" || die "it did not start: $(tail -n 3 "$dir/embeddings.log")"
	(: <>"/dev/tcp/127.0.0.1/$1") 2>/dev/null
}

start() {
	local port

	install
	mkdir -p "$dir"
	port=$(free_ports 1)
	launch "$dir/embeddings.pid" "$dir/embeddings.log" \
		"$prefix/bin/python" "$here/embeddings.py" "$model" "$port"
	await 900 is_up "$port" || die "the model was not loaded in 15 minutes"
	printf 'export GAOKU_EMBEDDINGS_URL=%q GAOKU_EMBEDDINGS_MODEL=%q\n' \
		"http://127.0.0.1:$port/v1" "$model"
}

case ${dir:+$verb} in
start)
	trap '(($? == 0)) || end_process "$dir/embeddings.pid"' EXIT
	start
	;;
stop) end_process "$dir/embeddings.pid" ;;
*) die "usage: start DIR [MODEL] | stop DIR" ;;
esac
