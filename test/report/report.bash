# What the tests of pages and drawings share.

# Markup, quotes and escapes of HTML, XML and DOT, which must all stay text.
# shellcheck disable=SC2034
NASTY='<script>alert(1)</script>"'\''><img src=//x onerror=alert(2)>&amp;&#x41;\N%s'

# record FILTER: one record, in which $x is the nasty text.
record() {
	jq -nc --arg x "$NASTY" "$1"
}

# One record of each kind, with the nasty text in every field that is shown.
# shellcheck disable=SC2016 # $x is jq's
every_kind() {
	record '
		{word: $x, freq: 3, docs: 2},
		{word: $x, freq: 3, baseFreq: 1, score: 2},
		{word: $x, freq: 3, cohesion: 1, score: 2},
		{word: $x, freq: 3, day: ("2024-03-01" + $x)},
		{period: ("2024-03-01" + $x), materialType: $x, events: 1, articles: 1},
		{materialType: $x, events: 1, articles: 1},
		{day: $x, count: 1},
		{($x): $x, count: 1},
		{id: $x, eventName: $x, status: $x, articles: [{title: $x}]},
		{near: $x, name: $x, type: $x, count: 1, articles: [{title: $x}]},
		{kind: "vertex", id: $x, name: $x, type: $x, depth: 0},
		{kind: "vertex", id: "b"}, {kind: "edge", from: $x, to: "b", label: $x},
		{name: $x, state: "FAILED", host: $x, cause: $x, stderr: $x, every: $x, at: $x},
		{id: $x, title: $x, subTitle: $x, source: $x, status: $x, content: $x,
		 url: ("http://127.0.0.1/" + $x), relationEvent: {eventName: $x},
		 pedia: [{term: $x, abstract: $x, url: "javascript:alert(3)",
		          picUrl: "http://127.0.0.1/picture.png", positions: [[0, 8]]}]},
		{($x): [$x]}'
}

# texts FILE XPATH: the text of each match in a page or an XML file, joined by "|".
texts() {
	local -a read=(xmllint --nonet)
	local i count found=()

	[[ $1 != *.html ]] || read+=(--html)
	count=$("${read[@]}" --xpath "count($2)" "$1" 2>/dev/null)
	for ((i = 1; i <= count; i++)); do
		found+=("$("${read[@]}" --xpath "normalize-space(($2)[$i])" "$1" 2>/dev/null)")
	done
	(IFS='|' && echo "${found[*]}")
}

# shows XPATH EXPECTED: in page.html.
shows() {
	same "$(texts page.html "$1")" "$2"
}

# browse PAGE STEP...: see browser.py.
browse() {
	timeout 120 python3 "$ROOT/test/support/browser.py" "$@"
}
