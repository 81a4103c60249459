# For tests of the cluster that need a fault. They also source ../servers/common.sh.

# through FAULT [OPTION...]: from here on, the store is behind faulty_proxy.py.
through() {
	end_process proxy.pid
	rm -f proxy requests
	GAOKU_STORE=$GAOKU_TEST_CLUSTER launch proxy.pid proxy.log \
		python3 "$ROOT/test/fakes/faulty_proxy.py" "${GAOKU_TEST_CLUSTER%%,*}" "$@"
	await 120 test -e proxy
	GAOKU_STORE=$(<proxy)
	export GAOKU_STORE
}
