# shellcheck shell=bash
# These helpers store short articles whose entities do not depend on the tagger's model.

load ../support/helpers

# put PREFIX TEXT...: stores each text as an article, PREFIX1 and so on. {P:名}, {L:名} and {O:名}
# mark a person, a place and an organisation.
put() {
	printf '%s\n' "${@:2}" |
		jq -Rc --arg prefix "$1" '{id: "\($prefix)\(input_line_number)", publishTime: "2026-03-01",
			marked: ., content: gsub("\\{.:|\\}"; "")}' |
		segment |
		jq -c '.entities = (reduce (.marked | scan("\\{.:[^}]*\\}|[^{]+")) as $piece ({at: 0, found: []};
			($piece | gsub("\\{.:|\\}"; "")) as $text | (.at + ($text | length)) as $stop |
			if $piece == $text then . else .found += [{text: $text, field: "content", start: .at,
				"end": $stop, type: {P: "PERSON", L: "POSITION", O: "ORG"}[$piece[1:2]]}] end |
			.at = $stop) | .found) | del(.marked, .contentNLP)' |
		store put
}
