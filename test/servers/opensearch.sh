#!/usr/bin/env bash
# Usage: opensearch.sh install               fetches it if need be; exits 69 if it cannot be had
#        opensearch.sh start DIR [NODES]     prints the URLs, joined by commas
#        opensearch.sh stop DIR
#        opensearch.sh kill-node DIR N       nodes count from 1
#        opensearch.sh start-node DIR N
# A private OpenSearch on loopback, from conda-forge. The environment may set
#   OPENSEARCH_VERSION    default: 3.5.0
#   OPENSEARCH_JAVA_OPTS  default: a small heap, and a quick start at the cost of speed
#   OPENSEARCH_SETTINGS   more lines for opensearch.yml
set -euo pipefail
# shellcheck source=common.sh
source "$(dirname "$0")/common.sh"

version=${OPENSEARCH_VERSION:-3.5.0}

# Root's own cache folder is closed to nobody, whom the server runs as.
cache=${XDG_CACHE_HOME:-$HOME/.cache}
((EUID != 0)) || cache=/var/cache
prefix=$cache/gaoku/opensearch-$version
home=$prefix/libexec/opensearch

# Tests mostly create and delete small indexes. The Java agent of OpenSearch 3, which vets each
# file operation for the sake of plugins, takes a quarter of that time; only its classes are kept.
unwanted='gc\.log\|HeapDump\|ErrorFile'
if [[ -z ${OPENSEARCH_JAVA_OPTS:-} ]]; then
	unwanted+='\|javaagent\|UseG1GC'
	OPENSEARCH_JAVA_OPTS="-Xms1g -Xmx1g -XX:TieredStopAtLevel=1 -XX:-AlwaysPreTouch -XX:+UseSerialGC"
	classes=agent/opensearch-agent-bootstrap-$version # named from $home, where Java runs
	OPENSEARCH_JAVA_OPTS+=" -Xbootclasspath/a:$classes.jar:$classes-SNAPSHOT.jar"
fi

install() (
	local packages=("opensearch=$version")

	[[ ! -e $prefix/installed ]] || return 0
	if ! command -v micromamba >/dev/null; then
		echo "OpenSearch $version is not installed, and there is no micromamba to fetch it" >&2
		exit 69
	fi
	umask 022
	mkdir -p "${prefix%/*}"
	exec {lock}>"$prefix.lock"
	flock "$lock"
	[[ ! -e $prefix/installed ]] || return 0
	[[ $version != 2.* ]] || packages+=(openjdk=21) # it does not start on the newest
	echo "Installing OpenSearch $version in $prefix" >&2
	rm -rf "$prefix"
	micromamba create --quiet --yes --prefix "$prefix" --override-channels --channel conda-forge \
		"${packages[@]}" >&2 || exit 69
	mkdir -p "$home/plugins"
	chmod -R a+rX "$prefix"
	touch "$prefix/installed"
)

# configure NODE HTTP_PORT TRANSPORT_PORT DISCOVERY
configure() {
	local node=$files/$1

	mkdir -p "$node/tmp"
	cp -r "$home/config" "$node"
	sed -i "/$unwanted/d" "$node/config/jvm.options"
	cat >"$node/config/opensearch.yml" <<-EOF
		cluster.name: gaoku-test-$$
		node.name: node$1
		network.host: 127.0.0.1
		http.port: $2
		transport.port: $3
		path.data: $node/data
		path.logs: $node/logs
		cluster.routing.allocation.disk.threshold_enabled: false
		$4
		${OPENSEARCH_SETTINGS:-}
	EOF
	echo "http://127.0.0.1:$2" >"$node/url"
	echo "$home" >"$node/home"
	hand_over "$node"
}

launch_node() {
	local node=$files/$1 home

	home=$(<"$node/home")
	launch "$dir/$1.pid" "$dir/$1.log" "${UNPRIVILEGED[@]}" env -i -C "$node" PATH="$PATH" \
		LC_ALL=C.UTF-8 OPENSEARCH_JAVA_HOME="$home/../../lib/jvm" \
		OPENSEARCH_JAVA_OPTS="$OPENSEARCH_JAVA_OPTS" OPENSEARCH_PATH_CONF="$node/config" \
		OPENSEARCH_TMPDIR="$node/tmp" "$home/bin/opensearch"
}

# has_joined NODE NODES: or has died, which await_node tells apart.
has_joined() {
	has_ended "$dir/$1.pid" ||
		curl --silent --fail --noproxy '*' --max-time 10 --output /dev/null \
			"$(<"$files/$1/url")/_cluster/health?wait_for_nodes=ge($2)&wait_for_status=yellow&timeout=5s"
}

await_node() {
	await 600 has_joined "$@" && is_running "$dir/$1.pid" && return
	tail -n 20 "$dir/$1.log" >&2
	die "node $1 did not start"
}

start() {
	local count=${1:-1} discovery='discovery.type: single-node' ports nodes node

	install
	files=$(server_folder "$dir")
	trap stop EXIT
	mapfile -t ports < <(free_ports $((2 * count)))
	mapfile -t nodes < <(seq "$count")
	((count == 1)) || discovery="discovery.seed_hosts: [$(printf '"127.0.0.1:%s",' "${ports[@]:count}")]
cluster.initial_cluster_manager_nodes: [$(printf 'node%s,' "${nodes[@]}")]"
	for node in "${nodes[@]}"; do
		configure "$node" "${ports[node - 1]}" "${ports[count + node - 1]}" "$discovery"
		launch_node "$node"
	done
	for node in "${nodes[@]}"; do await_node "$node" "$count"; done
	trap - EXIT
	cat "$files"/*/url | paste -sd ,
}

stop() {
	local pidfile

	for pidfile in "$dir"/*.pid; do end_process "$pidfile"; done
	remove_server_folder "$dir"
}

dir=${2:-}
case ${1:-}:$# in
install:1) install ;;
start:[23]) start "${3:-1}" ;;
stop:2) stop ;;
kill-node:3) end_process "$dir/$3.pid" ;;
start-node:3)
	files=$(realpath "$dir/files")
	has_ended "$dir/$3.pid" || die "node $3 is running"
	launch_node "$3"
	await_node "$3" 1
	;;
*)
	sed -n '2,6s/^# //p' "$0" >&2
	exit 64
	;;
esac
