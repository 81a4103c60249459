#!/usr/bin/env bash
# Usage: redis.sh start DIR [NODES] | stop DIR | kill-node DIR N | start-node DIR N
# Starts a private Redis with a password, or a cluster of NODES masters, and prints its URL.
# Node N, from 1, has its port in DIR/N.port and its process in DIR/N.pid; DIR/password is for all.
set -euo pipefail
# shellcheck source=common.sh
source "$(dirname "$(realpath "$0")")/common.sh"

verb=${1:-} dir=${2:-}

# ask N COMMAND...
ask() {
	REDISCLI_AUTH=$(<"$dir/password") redis-cli -e -h 127.0.0.1 -p "$(<"$dir/$1.port")" "${@:2}"
}

is_up() {
	ask "$1" ping &>/dev/null
}

has_all_slots() {
	[[ $(ask "$1" cluster info) == *cluster_state:ok* ]]
}

start_node() {
	launch "$dir/$1.pid" "$dir/$1.log" redis-server "$dir/$1.conf"
	await 60 is_up "$1" || die "Redis did not start: $(tail -n 3 "$dir/$1.log")"
}

# configure N PORT [BUS_PORT]
configure() {
	echo "$2" >"$dir/$1.port"
	printf '%s\n' 'bind 127.0.0.1' "port $2" "requirepass $(<"$dir/password")" 'save ""' \
		"dir \"$(realpath "$dir")\"" >"$dir/$1.conf"
	[[ ! ${3:-} ]] || printf '%s\n' 'cluster-enabled yes' "cluster-port $3" \
		"cluster-config-file $1.nodes" >>"$dir/$1.conf"
}

start() {
	local count=$1 node ports addresses=

	mkdir -p "$dir"
	echo "sesame-$RANDOM$RANDOM" >"$dir/password"
	mapfile -t ports < <(free_ports $((2 * count)))
	for ((node = 1; node <= count; node++)); do
		configure "$node" "${ports[node - 1]}" "$( ((count == 1)) || echo "${ports[count + node - 1]}")"
		start_node "$node"
		addresses+=,127.0.0.1:${ports[node - 1]}
	done
	for ((node = 1; count > 1 && node <= count; node++)); do
		ask "$node" cluster addslotsrange $((16384 * (node - 1) / count)) $((16384 * node / count - 1))
		ask "$node" cluster set-config-epoch "$node"
		((node == 1)) || ask "$node" cluster meet 127.0.0.1 "${ports[0]}" "${ports[count]}"
	done >/dev/null
	for ((node = 1; count > 1 && node <= count; node++)); do
		await 60 has_all_slots "$node" || die "the cluster did not form"
	done
	echo "redis://:$(<"$dir/password")@${addresses#,}"
}

stop() {
	local pidfile

	for pidfile in "$dir"/*.pid; do
		end_process "$pidfile"
	done
}

case ${dir:+$verb} in
start)
	trap '(($? == 0)) || stop' EXIT
	start "${3:-1}"
	;;
stop) stop ;;
kill-node) end_process "$dir/$3.pid" ;;
start-node) start_node "$3" ;;
*) die "usage: start DIR [NODES] | stop DIR | kill-node DIR N | start-node DIR N" ;;
esac
