#!/usr/bin/env bash
# Usage: run.sh BUILD DATA [NAME...]
# Measures the programs in BUILD on the data in DATA, beside their peers. The first run installs
# those peers that Debian lacks from PyPI, into BUILD/bench/venv.
set -euo pipefail

if (($# < 2)); then
	echo "usage: $0 BUILD DATA [NAME...]" >&2
	exit 64
fi
here=$(dirname "$0")
venv=$1/bench/venv

if ! cmp --silent "$here/requirements.txt" "$venv/requirements.txt"; then
	echo "Installing into $venv: $(xargs <"$here/requirements.txt")" >&2
	/usr/bin/python3 -m venv --system-site-packages "$venv"
	"$venv/bin/pip" install --quiet --requirement "$here/requirements.txt"
	cp "$here/requirements.txt" "$venv"
fi
exec "$venv/bin/python" -B "$here/main.py" "$@"
