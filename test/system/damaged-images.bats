#!/usr/bin/env bats
# Images that were damaged on the disk. `make fuzz` damages them at random.
# shellcheck disable=SC2154 # run sets stderr

load ../support/helpers
load ../graph/graphwalk

# damage FILE SECTION OFFSET SIZE [BYTE]: undoes the damage of the last call first.
damage() {
	if [[ -e sound ]]; then cp sound "$1"; else cp "$1" sound; fi
	python3 "$ROOT/test/system/damage_image.py" "$@"
}

# A segment whose images are copies, in share/gaoku.
install_segment() {
	mkdir bin share
	cp "$GAOKU_BIN/segment" bin
	cp -r "$GAOKU_BUILD/share/gaoku" share
	echo '{"id":"1","title":"张伟明去了上海"}' >article
}

@test "a dictionary whose tags have no end is refused" {
	install_segment
	damage share/gaoku/dictionary.img 5 0 0 110
	fails 72 '"dictionary.img": it is damaged' bin/segment --fast article
}

@test "a tagger whose labels name no type is refused" {
	install_segment
	damage share/gaoku/tagger.img 0 -256 0
	fails 72 '"tagger.img": it is damaged' bin/segment article
}

@test "a words.img that cannot be used is compiled again" {
	wordlib add 大会开幕
	damage "$GAOKU_HOME/words.img" 5 0 0
	same "$(segment --fast --text <<<大会开幕)" 大会开幕
	cmp "$GAOKU_HOME/words.img" sound
}

@test "a listed word of no known type is read as having none" {
	wordlib add 大会开幕
	damage "$GAOKU_HOME/words.img" 4 16 2 0
	python3 "$ROOT/test/system/damage_image.py" "$GAOKU_HOME/words.img" 4 17 1 128
	segment --fast <<<'{"title":"大会开幕"}' | gives .titleNLP 大会开幕/nz
}

build_shop() {
	printf '%s\n' id,question,answer return,怎么退货,七天内可退 | faq publish --app shop
	faq build --app shop
	faq ask --app shop 退货
}

@test "a damaged exact index is an error that says what to do" {
	build_shop
	for place in '1 8 8' '2 8 8' '3 0 0' '4 0 1'; do
		# shellcheck disable=SC2086 # three numbers
		damage "$GAOKU_HOME"/faq/shop/exact-* $place
		fails 72 'the exact index of release' faq ask --app shop 怎么退货
		has "$stderr" 'delete the folder faq'
	done
	rm -r "$GAOKU_HOME/faq"
	faq ask --app shop 怎么退货 | gives '.matches[].answer' 七天内可退
}

@test "damaged postings are an error" {
	build_shop
	damage "$GAOKU_HOME"/faq/shop/keyword-* 2 0 0
	fails 72 'the keyword index of release' faq ask --app shop 退货
}

@test "a search that meets a damaged link between vectors finds none" {
	"$GAOKU_BUILD/unit/hnsw"
}

small_graph() {
	story 1 大桥通车 林致远 周明
	story 2 大会开幕 林致远 周明
	publish_stories
	store disable 2
	graphwalk near 林致远 >expected
}

@test "a cached graph with a damaged end or damaged fates is made again" {
	small_graph
	for section in 1 4; do
		damage "$GAOKU_HOME"/graph-cache/*.img $section -1 0
		graphwalk near 林致远 | cmp - expected
	done
	rm sound
	damage "$GAOKU_HOME"/graph-cache/*.fates 2 0 0
	graphwalk near 林致远 | cmp - expected
}

@test "other damage to a cached graph is an error that names the file" {
	small_graph
	for place in '1 1 45' '2 0 0' '4 4 4' '5 0 0'; do
		# shellcheck disable=SC2086 # three numbers
		damage "$GAOKU_HOME"/graph-cache/*.img $place
		fails 72 '.img": it is damaged' graphwalk near 林致远
		fails 72 '.img": it is damaged' graphwalk expand 林致远
		fails 72 '.img": it is damaged' graphwalk path 林致远 周明
	done
}
