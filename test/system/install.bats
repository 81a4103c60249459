#!/usr/bin/env bats
# make install and make uninstall, and the completion that comes with them.
# shellcheck disable=SC2154 # bats's run sets output

load ../support/helpers
# shellcheck source=../servers/common.sh
source "$BATS_TEST_DIRNAME/../servers/common.sh"

teardown() {
	remove_server_folder open
}

# It builds nothing, since other tests are running the programs.
project() {
	make --silent --directory "$ROOT" BUILD="$GAOKU_BUILD" MAKE=true "$@"
}

# offers WORD...: what bash would offer for the last one.
offers() {
	local COMP_WORDS=("$@") COMP_CWORD=$(($# - 1)) COMPREPLY

	_gaoku "$1" "${@: -1}" "${@: -2:1}"
	echo "${COMPREPLY[*]}"
}

@test "install honours DESTDIR and PREFIX, and no installed file names DESTDIR" {
	project install DESTDIR="$PWD/stage" PREFIX=/opt/news
	same "$(ls stage)" opt
	cd stage/opt/news
	same "$(ls bin)" "$(ls "$GAOKU_BIN")"
	for program in bin/*; do
		[ -f "share/man/man1/${program#bin/}.1" ]
		grep -qw -- "${program#bin/}" <(sed -n '/^complete/,$p' "share/bash-completion/completions/${program#bin/}")
	done
	same "$(ls share/gaoku/pipelines)" "$(ls "$ROOT/pipelines")"
	same "$(ls lib/systemd/system)" "$(ls "$ROOT/share/systemd")"
	grep -qx 'ExecStart="/opt/news/bin/faq" serve' lib/systemd/system/faq-serve.service
	grep -qx '/opt/news/share/gaoku/pipelines/nightly.sh --all' share/man/man7/gaoku-pipelines.7
	grep -qx 'PATH=/opt/news/bin:/opt/news/share/gaoku/pipelines:/usr/bin:/bin' share/gaoku/crontab.example
	grep -q '^ingest /opt/news/share/gaoku/sample/news.csv' share/man/man7/gaoku.7
	run -1 grep -rIl "$BATS_TEST_TMPDIR" .
	same "$(find . -type l -lname '/*')" ''
}

@test "what is installed runs the main job as an ordinary user, in cron's environment" {
	local folder

	folder=$(server_folder open)
	(umask 077 && project install PREFIX="$folder/稿库 2")
	cp "$ROOT/test/release/main-job.sh" "$folder"
	"${UNPRIVILEGED[@]}" "$folder/main-job.sh" "$folder/稿库 2" "$folder"
}

@test "uninstall leaves what was there before, and what others have added since" {
	mkdir -p prefix/bin prefix/lib
	touch prefix/bin/other
	find prefix | sort >before
	project install PREFIX="$PWD/prefix"
	project install PREFIX="$PWD/prefix"
	touch prefix/share/man/man1/other.1
	project uninstall PREFIX="$PWD/prefix"
	same "$(find prefix | sort | comm -3 before - | tr -d '\t' | xargs)" \
		'prefix/share prefix/share/man prefix/share/man/man1 prefix/share/man/man1/other.1'

	touch prefix/bin/search
	run -0 project uninstall PREFIX="$PWD/prefix"
	has "$output" 'not installed'
	[ -e prefix/bin/search ]
}

@test "a relative PREFIX is refused" {
	fails 2 'must be an absolute path' project install DESTDIR="$PWD/stage" PREFIX=here
	[ ! -e stage ]
}

@test "completion offers verbs, options and formats" {
	# shellcheck source=../../share/completion.bash
	source "$ROOT/share/completion.bash"
	same "$(offers events s)" 'search show split stats suggest'
	same "$(offers events list --s)" '--since --sort --status'
	same "$(offers search 芯片 --unf)" --unfiled
	same "$(offers search --format '')" 'ndjson csv table xlsx'
	same "$(offers search --format = t)" table
	same "$(offers events add '')" ''
	same "$(offers gaoku se)" 'segment search'
	same "$(offers gaoku events s)" 'search show split stats suggest'
}
