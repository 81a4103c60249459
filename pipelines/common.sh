# shellcheck shell=bash
# Every pipeline sources this file first. It finds gaoku's programs, and provides option parsing, a
# lock and a folder for staging results.

set -euo pipefail

# Whatever a pipeline creates is private, except a result that it publishes under caller_umask.
# shellcheck disable=SC2034
caller_umask=$(umask)
umask 077

# Each pipeline sources this file by its real path, and may itself be called through a link.
pipelines=${BASH_SOURCE[0]%/*}
name=$0
[[ ! -L $name ]] || name=$(realpath "$name")
name=${name##*/}
name=${name%.sh}

# In a checkout the programs are in build/bin; installed, this folder is PREFIX/share/gaoku/pipelines.
for bin in "${GAOKU_BIN:-}" "$pipelines/../build/bin" "$pipelines/../../../bin"; do
	if [[ $bin && -x $bin/gaoku-config ]]; then
		[[ $bin == /* ]] || bin=$PWD/$bin
		PATH=$bin:$PATH
		break
	fi
done

say() {
	printf '%s: %s\n' "$name.sh" "$*" >&2
}

# die STATUS MESSAGE prints the message and exits with the status.
die() {
	say "$2"
	exit "$1"
}

# Prints the comment that opens the calling script, which serves as its help.
print_usage() {
	sed -n '2,/^[^#]/s/^# \?//p' "$0" | grep -v '^shellcheck'
}

print_help() {
	print_usage
	echo "  --since TIME, --until TIME   work on this window instead"
	echo "  --all                        work on every article"
}

# Handles an argument that the pipeline does not know: answers --help or --version, or fails.
end_on_argument() {
	case $1 in
	--help) print_usage && exit ;;
	--version) exec gaoku-config --version ;;
	*) die 64 "unexpected argument \"$1\"; see --help" ;;
	esac
}

# read_options DEFAULT ARG... sets `window` to the time options for `search`, `all` if --all is
# given, and `rest` to the other arguments. DEFAULT is how far to look back if no window is given,
# or "all".
read_options() {
	local default_span=$1

	window=() rest=() all=
	shift
	while (($#)); do
		case $1 in
		--since | --until)
			(($# > 1)) || die 64 "$1 needs a time"
			window+=("$1=$2")
			shift
			;;
		--since=* | --until=*) window+=("$1") ;;
		--all) all=yes ;;
		--help) print_help && exit ;;
		--version) exec gaoku-config --version ;;
		--) rest+=("$@") && break ;;
		*) rest+=("$1") ;;
		esac
		shift
	done
	if [[ $all ]] && ((${#window[@]})); then
		die 64 "--all does not go with --since or --until"
	elif [[ ! $all && $default_span != all ]] && ((${#window[@]} == 0)); then
		window=("--since=$default_span")
	fi
}

# Works like read_options, for a pipeline that takes no arguments other than a time window.
read_window() {
	read_options "$@"
	((${#rest[@]} == 0)) || end_on_argument "${rest[0]}"
}

# Takes --full out of `rest`, for the steps of the night, and sets `full` to it or to nothing.
read_full_option() {
	local option others=()

	full=()
	for option in "${rest[@]}"; do
		if [[ $option == --full ]]; then full=(--full); else others+=("$option"); fi
	done
	rest=("${others[@]}")
}

# Works like read_window, but also takes --full.
read_step_options() {
	read_options "$@"
	read_full_option
	((${#rest[@]} == 0)) || end_on_argument "${rest[0]}"
}

# Sets `home` to gaoku's home folder, and `rejects` to the option that saves today's rejects.
enter_home() {
	command -v gaoku-config >/dev/null ||
		die 69 "could not find gaoku's programs; run make, or set GAOKU_BIN to their folder"
	home=$(gaoku-config home)
	[[ -d $home/rejects ]] || mkdir -p "$home/rejects" || exit 73
	# shellcheck disable=SC2034
	rejects=--rejects=$home/rejects/$name-$(gaoku-config today).ndjson
}

# Sets `staging` to an empty folder, under a lock that makes a second run wait for the first.
# A further call keeps the folder and the lock.
staging=
open_staging() {
	[[ ! $staging ]] || return 0
	staging=$home/staging/$name
	[[ -d $home/staging ]] || mkdir -p "$home/staging" || exit 73
	exec {lock}>"$staging.lock" || exit 73
	flock "$lock"
	[[ ! -e $staging ]] || rm -rf "$staging"
	mkdir "$staging" || exit 73
	trap 'rm -rf "$staging"' EXIT
}

# update_articles PROGRAM [OPTION...] stores the articles as `archive` or `pedia` changes them.
# Without a window it takes only what changed since the program's checkpoint, and moves that last.
# It then repeats until nothing is written, so that the next run does not meet its own writes.
# The options in `first_pass` are left out of those repeats.
first_pass=() max_passes=5
update_articles() {
	local put=(store put "$rejects" --on-conflict skip) pass counts

	if ((${#window[@]})); then
		search "${window[@]}" |
			"$1" "$rejects" "${first_pass[@]}" "${@:2}" |
			"${put[@]}" >/dev/null
		return
	fi
	[[ ! $all && ! ${full[*]} ]] || first_pass+=(--full)
	open_staging
	for ((pass = 1; pass <= max_passes; pass++)); do
		counts=$(
			"$1" "$rejects" --changed --checkpoint="$staging/checkpoint" "${first_pass[@]}" "${@:2}" |
				"${put[@]}" --verbose
		)
		jobctl held
		store put --collection checkpoints --replace "$staging/checkpoint" >/dev/null
		[[ $counts != *'"updated":0,'* ]] || return 0
		first_pass=()
	done
}

# describe_articles OPTION... prints what tells the articles of a time window from those of another
# window on the same store: their number, and the newest.
describe_articles() {
	search "$@" --count && search "$@" --limit 1 --fields id
}

# cached NAME KEY COMMAND... prints the command's output, which it keeps in the folder word-counts.
# It runs the command again only if the key, one line, has changed, or with --full. Take the key
# before the command reads anything, and call open_staging first.
cached() {
	local file=$home/word-counts/$1 saved_key=

	[[ ! -f $file ]] || read -r saved_key <"$file"
	if [[ $saved_key != "$2" ]] || ((${#full[@]})); then
		{ echo "$2" && "${@:3}"; } >"$staging/$1.new" || return
		mkdir -p "$home/word-counts" && sync "$staging/$1.new" && mv "$staging/$1.new" "$file" ||
			return 73
	fi
	tail -n +2 "$file"
}

failure=0

# step TITLE COMMAND... runs a command and carries on if it fails. `failure` keeps the exit status
# of the first step that failed.
step() {
	local status=0

	"${@:2}" || status=$?
	((status == 0)) || say "$1 failed with status $status"
	((failure)) || failure=$status
}
