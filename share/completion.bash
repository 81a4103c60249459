# shellcheck shell=bash
# Completion of verbs, options and formats. It reads them from --help, so it is never out of date.

_gaoku() {
	local command=("$1") word=$2 previous=$3 help offers typed

	help=$("$1" --help 2>/dev/null)
	for typed in "${COMP_WORDS[@]:1:COMP_CWORD-1}"; do
		[[ $typed == [a-z]* && $help == *$'\n'"  $typed  "* ]] || break
		command+=("$typed")
		help=$("${command[@]}" --help 2>/dev/null)
	done
	[[ $word != = ]] || word=
	[[ $previous != = ]] || previous=${COMP_WORDS[COMP_CWORD - 2]}

	if [[ $word == -* ]]; then
		offers=$(sed -En 's/^ {2,6}(-., )?(--[a-z0-9-]+).*/\2/p' <<<"$help")
	elif [[ $previous == --format ]]; then
		offers=$(sed -En '/^ +--format=/{ s/.*=[A-Z]+ +//; s/,//gp }' <<<"$help")
	elif ((${#command[@]} == COMP_CWORD)); then
		offers=$(sed -En 's/^  ([a-z][a-z-]*)  .*/\1/p' <<<"$help")
	fi
	mapfile -t COMPREPLY < <(compgen -W "${offers:-}" -- "$word")
}

complete -o default -F _gaoku accounts archive briefing cart crawl-load docflow events faq gaoku \
	gaoku-config gaoku-legacy graphgen graphwalk hotwords ik-dict-server ingest ingest-source \
	jobctl mediascan pedia reindex report reputation search segment store stories wordlib
