#!/usr/bin/env bats
# search --from, which searches the records that it is given.

load ../support/helpers
load search

setup() {
	scratch_home
	cat >news <<-'EOF'
		{"id":"b","title":"伊朗局势","content":"以色列回应。","publishTime":"2024-03-02","source":"甲","n":7300000000000000001}
		{"id":"c","title":"油价","content":"王毅谈伊朗，伊朗出口石油。","publishTime":"2024-03-01","source":"甲"}
		{"id":"a","title":"春耕","content":"伊朗小麦。","publishTime":"2024-04-03","source":"乙"}
		{"id":"d","title":"伊朗","status":"DISABLE"}
		{"id":"e","title":"大桥通车"}
	EOF
}

@test "it gives the matching records unchanged and in their order, and needs no store" {
	search --from news 伊朗 | cmp - <(head -n 3 news)
	gzip <news | search --from - 伊朗 | search --from - 以色列 | gives .id b
	finds 'b b' --from news --from news 以色列
	[[ ! -e $GAOKU_HOME/gaoku.db ]]
}

@test "it leaves the store's articles and events out of it" {
	store put <<<'{"id":"s","title":"伊朗"}'
	events add <<<'{"id":"e1","eventName":"新名","eventTime":"2024-03-01"}' >/dev/null
	echo '{"title":"伊朗","status":"draft","relationEvent":{"eventId":"e1","eventName":"旧名"}}' >one
	search --from one -q '伊朗 event:旧名' | cmp - one
}

@test "filters, counts and orders are as in the store" {
	local options words

	needs_sqlite
	store put news
	for options in '--sort newest' '--sort oldest -n 2' '--sort id --status all' \
		'--sort relevance 伊朗' '--fuzzy 伊朗石油' '--fuzzy 伊朗石油 --since 2024-03-02 -n 1' \
		'--sort id --exact 伊' '--sort id --entity 王毅' '--sort id --where source=甲 --not 油'; do
		read -ra words <<<"$options"
		diff <(search --from - "${words[@]}" --fields id,_score <news) \
			<(search "${words[@]}" --fields id,_score)
	done
	for options in --count '--count -n 2' '--by month' '--by source 伊朗'; do
		read -ra words <<<"$options"
		diff <(search --from - "${words[@]}" <news) <(search "${words[@]}")
	done
}

@test "it stops reading once it has enough" {
	search --from <(yes '{"id":"1","title":"伊朗"}') -n 2 伊朗 | gives .id '1 1'
}

@test "a bad record is reported or saved, and an unreadable file is an error" {
	printf '{oops\n{"title":["伊朗"]}\n' >>news
	fails 65 'news:6: ' search --from news 伊朗
	fails 65 'news:7: ' search --from news --fuzzy 伊朗
	search --from news --rejects bad --sort id 伊朗 2>/dev/null | gives .id 'a b c'
	same "$(wc -l <bad)" 2
	fails 66 missing search --from missing 伊朗
}
