#!/usr/bin/env bats
# The unit tests of the SQLite store's compressed records and inverted index.

load ../support/helpers

@test "any record is restored byte for byte, and damage to one is noticed" {
	"$GAOKU_BUILD/unit/record_codec" --seed "R02S$(printf %032d "${GAOKU_TEST_SEED:-1}")"
}

@test "after random writes, purges and rebuilds, searches and counts equal a plain scan's" {
	"$GAOKU_BUILD/unit/inverted_index" -p /index/small-batches -p /index/several-partitions
}

@test "a flipped bit in the index crashes nothing, and fails the check if it changes an answer" {
	"$GAOKU_BUILD/unit/inverted_index" -p /index/flipped-bits
}
