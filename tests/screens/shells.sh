#!/bin/bash
# The completions in real shells, and the manual in a pager.
# shellcheck source=tests/screens/lib.sh
. "$(dirname "$0")/lib.sh"

# completes TYPED RESULT
completes() {
	terminal send-keys -l -- "$1" \; send-keys Tab
	see "npuscope $2 *\$"
	press C-u
}

complete_everything() {
	mkdir captures-of-today
	completes 'npuscope gat' gather
	completes 'npuscope show stragg' 'show stragglers'
	completes 'npuscope show ranks --format=mark' 'show ranks --format=markdown'
	completes 'npuscope show operators --sort -total' 'show operators --sort -total_us'
	completes 'npuscope report captures-of' 'report captures-of-today/'
	completes 'npuscope captures-of' 'captures-of-today/'
}

test_bash() {
	open_shell
	type_line ". '$SOURCE/data/completion.bash'; clear"
	complete_everything
}

test_zsh() {
	needs_program zsh
	mkdir functions && cp "$SOURCE/data/completion.zsh" functions/_npuscope
	open_shell
	type_line 'zsh -f'
	type_line 'bindkey -e; fpath=($PWD/functions $fpath); autoload compinit; compinit -uD; clear; echo LOADED=$?'
	see LOADED=0
	complete_everything
}

test_help_goes_through_a_pager_if_there_is_one() {
	open_shell
	type_line "PAGER='sed s/^/paged:/' npuscope help sort"
	see 'paged: +--sort'
	type_line "clear; PAGER= PATH=/nowhere '$BUILD/npuscope' help top"
	see '^ +--top N'
}

run_tests
