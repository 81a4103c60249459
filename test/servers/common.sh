# What the scripts that start private servers share: ports, folders, processes and waiting.
# shellcheck shell=bash

# die MESSAGE
die() {
	echo "${0##*/}: $1" >&2
	exit 1
}

# free_ports COUNT: one a line. They lie below those that the kernel gives to outgoing
# connections, so a server that is stopped can have its port again.
free_ports() {
	python3 - "$1" <<-'EOF'
		import contextlib, random, socket, sys
		held = []
		while len(held) < int(sys.argv[1]):
		    with contextlib.suppress(OSError):
		        held.append(socket.create_server(("127.0.0.1", random.randrange(10000, 32000))))
		print(*(server.getsockname()[1] for server in held), sep="\n")
	EOF
}

# Put before a command, this runs it as nobody if we are root, and otherwise as ourselves.
UNPRIVILEGED=()
((EUID != 0)) || UNPRIVILEGED=(setpriv --reuid=nobody --regid=nogroup --clear-groups)

# server_folder DIR: makes DIR/files, for a server that runs unprivileged, and prints its true path.
# It is a link into the temporary folder if nobody may not reach DIR, as under /root or bats.
server_folder() {
	mkdir -p "$1"
	if "${UNPRIVILEGED[@]}" test -x "$(realpath "$1")"; then
		mkdir "$1/files"
	else
		ln -sT "$(mktemp -d /tmp/gaoku-server.XXXXXX)" "$1/files"
	fi || return
	hand_over "$1/files/"
	realpath "$1/files"
}

# hand_over PATH: gives a folder and all in it to the user that servers run as.
hand_over() {
	((EUID != 0)) || chown -R nobody:nogroup "$1"
}

# remove_server_folder DIR
remove_server_folder() {
	[[ ! -e $1/files ]] || rm -rf "$(realpath "$1/files")" "$1/files"
}

# launch PIDFILE LOG COMMAND...: starts it in the background, holding none of our descriptors
# (bats would wait for them).
launch() {
	local pidfile=$1 log=$2 fd

	shift 2
	(
		for fd in "/proc/$BASHPID/fd/"*; do
			fd=${fd##*/}
			((fd <= 2)) || exec {fd}>&-
		done
		exec setsid "$@"
	) </dev/null >>"$log" 2>&1 &
	echo $! >"$pidfile"
	[[ -z ${GAOKU_TEST_LAUNCHED:-} ]] || identify $! >>"$GAOKU_TEST_LAUNCHED"
	disown
}

# identify PID: its id and its time of birth, which no later process shares.
identify() {
	sed -E 's/ \(.*\)( [^ ]+){19}( [0-9]+) .*/\2/' "/proc/$1/stat" 2>/dev/null || true
}

# end_launched: kills the servers listed in $GAOKU_TEST_LAUNCHED that no teardown has stopped.
end_launched() {
	local pid birth

	[[ -e $GAOKU_TEST_LAUNCHED ]] || return 0
	while read -r pid birth; do
		[[ $(identify "$pid") != "$pid $birth" ]] || kill -KILL -- "-$pid" || true
	done <"$GAOKU_TEST_LAUNCHED"
}

# is_running PIDFILE: a zombie is not.
is_running() {
	[[ -s $1 ]] && grep -qs '^State:\s*[^Z[:space:]]' "/proc/$(<"$1")/task/"*/status
}

# await SECONDS COMMAND...: until it succeeds; fails if the time runs out.
await() {
	local deadline=$((SECONDS + $1))

	shift
	until "$@"; do
		((SECONDS < deadline)) || return
		sleep 0.1
	done
}

has_ended() {
	! is_running "$1"
}

# end_process PIDFILE [SIGNAL]: returns once it is gone. The default is KILL.
end_process() {
	if is_running "$1"; then
		kill -s "${2:-KILL}" "$(<"$1")"
		await 60 has_ended "$1" || die "process $(<"$1") did not end"
	fi
	rm -f "$1"
}
