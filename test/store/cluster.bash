# What the tests of the cluster back end share.

load ../support/faulty_proxy

# set_up_cluster RETRIES: also sets `articles` to the name of the articles' index.
set_up_cluster() {
	needs_cluster
	scratch_home
	# shellcheck source=../servers/common.sh
	source "$ROOT/test/servers/common.sh"
	# shellcheck disable=SC2034 # the tests use it
	articles=${GAOKU_STORE_PREFIX}material_storage
	export GAOKU_STORE_RETRIES=$1
}

teardown() {
	[[ ! -e proxy.pid ]] || end_process proxy.pid
	drop_indexes
}
