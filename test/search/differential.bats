#!/usr/bin/env bats
# Random searches and counts, against a plain scan. Every back end must pass these.
# bats file_tags=sqlite,cluster

load ../support/helpers

@test "random filters, texts and groups give what a scan of the records gives" {
	python3 "$ROOT/test/search/compare_with_scan.py" load 1
	python3 "$ROOT/test/search/compare_with_scan.py" ask 1 120
}
