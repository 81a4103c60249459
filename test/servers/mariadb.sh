#!/usr/bin/env bash
# Usage: mariadb.sh start DIR [SERVER-OPTION...]   prints mysql://root@127.0.0.1:PORT
#        mariadb.sh sql DIR [CLIENT-OPTION...]     runs the statements on stdin, as root
#        mariadb.sh stop DIR
# A private MariaDB. Its root has no password, and its socket is DIR/files/socket.
set -euo pipefail
# shellcheck source=common.sh
source "$(dirname "$0")/common.sh"

PATH=$PATH:/usr/sbin
verb=${1:-} dir=${2:-}

sql() {
	mariadb --no-defaults --socket="$(realpath "$dir/files")/socket" --user=root --batch \
		--skip-column-names --default-character-set=utf8mb4 "$@"
}

has_answered_or_ended() {
	has_ended "$dir/pid" || sql --execute="SELECT 1" >/dev/null 2>&1
}

start() {
	local files port

	command -v mariadbd >/dev/null || die "could not find mariadbd; see packages.txt"
	files=$(server_folder "$dir")
	local options=(--no-defaults --datadir="$files/data" --tmpdir="$files" --skip-name-resolve
		--innodb-log-file-size=16M --innodb-flush-log-at-trx-commit=0)

	"${UNPRIVILEGED[@]}" mariadb-install-db "${options[@]}" --skip-test-db \
		--auth-root-authentication-method=normal >"$dir/log" 2>&1 ||
		die "could not create a database: $(tail "$dir/log")"
	# Someone else may take the port before the server does.
	for _ in 1 2 3; do
		port=$(free_ports 1)
		launch "$dir/pid" "$dir/log" "${UNPRIVILEGED[@]}" mariadbd "${options[@]}" \
			--bind-address=127.0.0.1 --port="$port" --socket="$files/socket" "$@"
		await 180 has_answered_or_ended || break
		if is_running "$dir/pid"; then
			echo "mysql://root@127.0.0.1:$port"
			return
		fi
	done
	stop
	die "the server did not start: $(tail "$dir/log")"
}

stop() {
	end_process "$dir/pid"
	remove_server_folder "$dir"
}

case ${dir:+$verb} in
start | sql | stop) "$verb" "${@:3}" ;;
*) die "usage: start DIR, sql DIR or stop DIR" ;;
esac
