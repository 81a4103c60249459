#!/usr/bin/env bash
# Usage: packages.sh [--list] PURPOSE...
# Installs what packages.txt lists for these purposes, if it is missing; or only prints the names.
set -euo pipefail

list=$(dirname "$0")/../packages.txt

wanted() {
	awk -v purposes=" $* " '
		{ sub(/#.*/, "") }
		/^\[/ { on = index(purposes, " " substr($1, 2, length($1) - 2) " "); next }
		on && NF { print $1 }' "$list"
}

[[ $1 != --list ]] || { wanted "$@" && exit; }
mapfile -t packages < <(wanted "$@")

if ! command -v dpkg-query >/dev/null || ! command -v apt-get >/dev/null; then
	echo "This system has no apt. If the build fails, install its counterparts of:" >&2
	echo "  ${packages[*]}" >&2
	exit 0
fi

missing=()
for package in "${packages[@]}"; do
	state=$(dpkg-query --show --showformat '${db:Status-Status}\n' "$package" 2>/dev/null) || true
	grep -qx installed <<<"$state" || missing+=("$package")
done
((${#missing[@]})) || exit 0

as_root=(env DEBIAN_FRONTEND=noninteractive)
if ((EUID != 0)); then
	if ! command -v sudo >/dev/null; then
		echo "Packages are missing, and there is no sudo. As root, run:" >&2
		echo "  apt-get install ${missing[*]}" >&2
		exit 69
	fi
	as_root=(sudo "${as_root[@]}")
fi

echo "Installing with apt-get: ${missing[*]}" >&2
"${as_root[@]}" apt-get -qq update
"${as_root[@]}" apt-get -qq install --yes --no-install-recommends "${missing[@]}" >/dev/null
