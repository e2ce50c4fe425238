#!/bin/bash
# Suggestions, completions and npuscope help.
# shellcheck source=tests/lib.sh
. "$(dirname "$0")/../lib.sh"

# suggests WORD ARG...
suggests() {
	exits 2 "${@:2}"
	has err "Did you mean $1?"
}

test_a_misspelt_word_gets_a_suggestion() {
	job '.ranks = 1'
	suggests operators show operatros job
	suggests gap-causes show gap_causes job
	suggests --format show ranks job --fromat csv
	suggests --group-by show ranks job -groupby=rank
	suggests json show ranks job --format jsno
	suggests total_us show operators job --sort -total
	suggests calls show operators job --filter 'Calls>1'
	suggests mean_us show operators job --columns type,maen_us
	suggests shapes show operators job --group-by type,shape
	suggests duration_us sql 'select k.duraton_us from kernels k' job
	suggests host_api sql 'select 1 from hostapi' job
	suggests exit-status help exit-staus
	exits 1 reprot
	has err 'Did you mean report?'
}

test_a_word_like_no_other_gets_none() {
	exits 2 show xylophone
	lacks err 'Did you mean'
	exits 2 "--$(printf 'a%.0s' {1..500})"
	lacks err 'Did you mean'
	mkdir reprot
	exits 1 reprot
	lacks err 'Did you mean'
}

# bash_offers WANT LINE
bash_offers() {
	# shellcheck source=data/completion.bash
	. "$SOURCE/data/completion.bash"
	compopt() { :; }
	COMP_WORDBREAKS=' =:' COMP_LINE=$2 COMP_POINT=${#2}
	_npuscope npuscope
	same "${COMPREPLY[*]}" "$1"
}

test_bash_completes_commands_views_options_and_values() {
	bash_offers 'diff digest' 'npuscope di'
	bash_offers 'gap-causes gaps gap' 'npuscope show --top 3 gap'
	bash_offers '--format --filter --fail-over --force --free-limit' 'npuscope diff a --f'
	bash_offers 'zh en' 'npuscope check --lang '
	bash_offers 'inference' 'npuscope --demo=i'
	bash_offers '-total_us' 'npuscope show operators . --sort -to'
	bash_offers 'type,shapes' 'npuscope show operators --group-by=type,sh'
	bash_offers 'tiny-launches' 'npuscope help tiny'
	bash_offers '' 'npuscope show ranks '
	bash_offers '' 'npuscope report -o '
}

test_help_gives_pages_and_their_parts() {
	local topic
	exits 0 help
	has out 'EXIT STATUS'
	lacks out $'\b'
	for topic in 'formats|FILES AS PEOPLE' 'gather|ClusterShell' '--sort|Order the rows' 'matmuls|mfu_pct' \
		'slow-rank|share_pct' 'KEYS|Next row' 'exit status|Wrong usage'; do
		exits 0 help "${topic%|*}"
		has out "${topic#*|}"
	done
	lacks out ENVIRONMENT
}

test_every_value_that_is_offered_is_taken() {
	local option word count=0
	for option in format phase analysis lang demo; do
		for word in $(npuscope --complete "--$option="); do
			exits 0 "$word" --version
			count=$((count + 1))
		done
	done
	[ "$count" -gt 20 ]
}

run_tests
