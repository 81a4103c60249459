#!/usr/bin/env bash
# Usage: sshd.sh start DIR | stop DIR
# Starts a private sshd that lets the keys of DIR/authorized_keys in, and prints the path of a
# client's configuration: ssh -F THAT -i KEY archive COMMAND.
set -euo pipefail
# shellcheck source=common.sh
source "$(dirname "$(realpath "$0")")/common.sh"

verb=${1:-} dir=${2:-}

is_up() {
	grep -qs 'Server listening' "$dir/log"
}

# The service user is ourselves under another name, so that our own shell, dot files and locked
# password play no part.
invent_user() {
	printf '%s\n' "archive:*:$EUID:$(id -g)::$dir:/bin/sh" 'sshd:*:65533:65534::/:/bin/false' \
		>"$dir/passwd"
	echo "archive:x:$(id -g):" >"$dir/group"
}

# configure PORT
configure() {
	cat >"$dir/sshd_config" <<-EOF
		ListenAddress 127.0.0.1:$1
		HostKey "$dir/host_key"
		AuthorizedKeysFile "$dir/authorized_keys"
		AuthenticationMethods publickey
		PermitRootLogin forced-commands-only
		StrictModes no
		PidFile none
		# Laxer than a real one should be, to show what the gate keeps from its programs.
		AcceptEnv GAOKU_* LC_*
	EOF
	cat >"$dir/ssh_config" <<-EOF
		Host archive
		HostName 127.0.0.1
		Port $1
		User archive
		BatchMode yes
		IdentitiesOnly yes
		IdentityAgent none
		KexAlgorithms curve25519-sha256
		UserKnownHostsFile "$dir/known_hosts"
		LogLevel ERROR
	EOF
	echo "[127.0.0.1]:$1 $(<"$dir/host_key.pub")" >"$dir/known_hosts"
}

start() {
	mkdir -p "$dir"
	dir=$(realpath "$dir")
	# Root's sshd insists on this empty folder, which its service makes at boot.
	((EUID != 0)) || install -d -m 755 /run/sshd
	ssh-keygen -q -t ed25519 -N '' -f "$dir/host_key"
	touch "$dir/authorized_keys"
	invent_user
	configure "$(free_ports 1)"
	launch "$dir/pid" "$dir/log" env -i LD_PRELOAD=libnss_wrapper.so \
		NSS_WRAPPER_PASSWD="$dir/passwd" NSS_WRAPPER_GROUP="$dir/group" \
		/usr/sbin/sshd -D -e -f "$dir/sshd_config"
	await 60 is_up || die "sshd did not start: $(tail -n 3 "$dir/log")"
	echo "$dir/ssh_config"
}

case ${dir:+$verb} in
start)
	trap '(($? == 0)) || end_process "$dir/pid"' EXIT
	start
	;;
stop) end_process "$dir/pid" ;;
*) die "usage: start DIR | stop DIR" ;;
esac
