# What the tests of search share.

# finds IDS ARGUMENT...: these hits, in this order, and --count agrees.
finds() {
	search "${@:2}" | gives .id "$1"
	same "$(search --count "${@:2}")" "$(wc -w <<<"$1")"
}

# contents TEXT...: stores articles numbered from 1.
contents() {
	printf '%s\n' "$@" | jq -Rc '{id: input_line_number, content: .}' | store put
}

# sorted_ids ARGUMENT...: prints the ids of the hits on one line. It is quicker than jq.
sorted_ids() {
	search --sort id --format csv --fields id "$@" | tail -n +2 | paste -sd ' '
}
