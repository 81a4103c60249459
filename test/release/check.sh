#!/usr/bin/env bash
# Usage: check.sh PACKAGE.deb [lint|package|checkout...]
# Tries a release where nothing else is installed. It needs root, and tries what is committed.
#   lint      lintian finds no error in the package, and no program without hardening
#   package   in a bare Debian, the package and what it depends on run the main job
#   checkout  in another, a clone passes make demo and make test; and what make install put in
#             runs the main job once the clone is gone
# MIRROR names another mirror than debootstrap's own.
set -euo pipefail

here=$(realpath "$(dirname "$0")")
package=$(realpath "$1")
shift
(($#)) || set -- lint package checkout
scratch=$(mktemp -d)
root=$scratch/root
trap 'rm -rf --one-file-system "$scratch"' EXIT

# Its mounts and its processes end with it.
inside() {
	# shellcheck disable=SC2016
	unshare --mount --pid --fork --kill-child --mount-proc="$root/proc" sh -c '
		mount --rbind /dev "$0/dev" && mount --bind "$0/proc" "$0/proc" &&
		chroot "$0" env -i HOME=/root PATH=/usr/sbin:/usr/bin:/sbin:/bin \
			DEBIAN_FRONTEND=noninteractive bash -euc "$1"' "$root" "$1"
}

fresh_root() {
	if [[ ! -d $scratch/bare ]]; then
		debootstrap --variant=minbase bookworm "$scratch/bare" ${MIRROR:+"$MIRROR"} >/dev/null
		cp /etc/hosts "$scratch/bare/etc"
		# Packages are to start no services.
		install /dev/stdin "$scratch/bare/usr/sbin/policy-rc.d" <<<$'#!/bin/sh\nexit 101'
	fi
	rm -rf --one-file-system "$root"
	cp -a "$scratch/bare" "$root"
	cp "$here/main-job.sh" "$root/opt"
	inside 'useradd --create-home editor && apt-get -qq update'
}

# main_job PREFIX
main_job() {
	inside "runuser -u editor /opt/main-job.sh $1 /home/editor"
}

check_lint() {
	lintian --fail-on error "$package"
	lintian --tags hardening-no-pie,hardening-no-relro,hardening-no-bindnow,hardening-no-fortify-functions \
		--fail-on warning,info "$package"
}

check_package() {
	fresh_root
	cp "$package" "$root/opt/gaoku.deb"
	inside 'apt-get -qq install --no-install-recommends /opt/gaoku.deb >/dev/null'
	main_job /usr
	inside 'apt-get -qq purge gaoku >/dev/null && test ! -e /usr/share/gaoku'
}

check_checkout() {
	fresh_root
	git clone --quiet "file://$(git -C "$here" rev-parse --show-toplevel)" "$root/opt/gaoku"
	inside 'apt-get -qq install --no-install-recommends make >/dev/null'
	inside 'cd /opt/gaoku && make demo >/dev/null && make install && make test'
	rm -rf "$root/opt/gaoku"
	main_job /usr/local
}

for part; do
	echo "== $part"
	"check_$part"
done
echo "The release passes: $*"
