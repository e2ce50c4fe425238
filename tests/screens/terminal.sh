#!/bin/bash
# shellcheck source=tests/screens/lib.sh
. "$(dirname "$0")/lib.sh"

start_and_note_modes() {
	job '.ranks = 2'
	open_shell
	type_line "stty -g >before; npuscope job; echo EXIT=\$?; stty -g >after"
	see MatMulV3
}

expect_restored() {
	see "EXIT=$1"
	eventually cmp -s before after
	same "$(terminal display -p '#{alternate_on} #{cursor_flag}')" '0 1'
}

test_quitting_restores_the_terminal() {
	start_and_note_modes
	press 4 Enter Q
	expect_restored 0
}

test_ctrl_c_quits_when_idle() {
	start_and_note_modes
	see help
	press C-c
	expect_restored 0
}

test_a_signal_restores_the_terminal() {
	start_and_note_modes
	kill -TERM "$(explorer_pid)"
	expect_restored 143
}

test_suspending_resizing_and_resuming() {
	job '.ranks = 2'
	open_shell
	type_line 'npuscope job'
	see MatMulV3
	press C-z
	see Stopped
	terminal resize-window -x 120 -y 40
	type_line fg
	see MatMulV3 '╭ 0 Verdict'
	press 4 Enter
	see 'Operators › MatMulV3'
}

test_it_ends_with_its_terminal_even_if_hangups_are_ignored() {
	job '.ranks = 2'
	open_shell
	type_line "trap '' HUP; npuscope job"
	see MatMulV3
	local pid try
	pid=$(explorer_pid)
	terminal kill-server
	for ((try = 0; try < 200; try++)); do
		grep -qs '^State:.[RSD]' "/proc/$pid/status" || return 0
		sleep 0.05
	done
	kill -KILL "$pid"
	fail 'still running'
}

test_resizing_works_in_prompts_menus_and_tiny_windows() {
	open_shell
	type_line 'LINES=9 COLUMNS=30 npuscope --demo'
	see MatMulV3
	local opening size
	for opening in / f e p C v '?' Enter; do
		press 4 "$opening"
		for size in 1x1 20x5 25x7 61x17 250x70 80x24; do
			terminal resize-window -x "${size%x*}" -y "${size#*x}"
			sleep 0.03
		done
		press Escape
		see '1 Files' '2 Validity' MatMulV3
	done
}

test_an_unknown_escape_sequence_presses_no_keys() {
	explore --demo
	terminal send-keys -l $'\e[4;99Q'
	press Enter
	see 'Verdict ›'
}

test_nothing_is_written_while_idle() {
	explore --demo
	see MatMulV3 help
	sleep 0.3
	record
	sleep 0.7
	[ ! -s bytes ] || fail "$(od -c bytes)"
}

test_the_c_locale_and_no_color_get_plain_output() {
	open_shell
	record
	type_line 'LC_ALL=C NO_COLOR=1 npuscope --demo'
	see MatMulV3 '#+=+'
	press 4
	eventually grep -qE $'\e\\[(0;)?7m' bytes
	! LC_ALL=C grep -qP '[\x80-\xff]|\e\[[0-9;]*[34][0-7]m' bytes
}

test_an_unusable_terminal_type_is_named() {
	open_shell
	type_line "for type in dumb invented; do TERM=\$type npuscope --demo; echo EXIT=\$?; done"
	see '"dumb"' '"invented"' EXIT=1
}

test_keys_answer_while_a_table_loads_and_it_can_be_cancelled() {
	capture 0 90 5 5
	local table=job/rank0_ascend_pt/$OUT/kernel_details.csv.gz
	# Rows of nothing take long to read and no memory. They vary, to stay under the limit on unpacking.
	RANDOM=1
	for _ in {1..20000}; do echo "1,,,PLACE_HOLDER_SQE,1,$RANDOM,"; done | gzip -1 >piece
	{ echo "$KERNEL_HEADER" | gzip && for _ in {1..1500}; do echo piece; done | xargs cat; } >"$table"
	open_shell
	type_line 'npuscope job'
	see COMPUTE-BOUND 'Reading \[.* of '
	press 2 z
	see_no COMPUTE-BOUND
	press z C-c
	see 'Cancelled. Press L'
	press L
	see 'Reading \['
	press Q
	see ready
}

run_tests
