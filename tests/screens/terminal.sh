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

test_a_fatal_error_restores_the_terminal() {
	start_and_note_modes
	kill -ABRT "$(explorer_pid)"
	expect_restored 134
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
	see MatMulV3 '╭ 0 Verdict' 'Enter open'
	see_no ›
	press 4 Enter
	see 'Operators › MatMulV3'
}

# ends_with_its_terminal [SHELL_COMMAND]
ends_with_its_terminal() {
	job '.ranks = 2'
	open_shell
	type_line "${1-:}; npuscope job"
	see MatMulV3
	local pid
	pid=$(explorer_pid)
	terminal kill-server
	wait_until has_ended "$pid" && return
	kill -KILL "$pid"
	fail 'still running'
}

# LeakSanitizer's check at exit can spin on the SIGCONT that comes with a hang-up.
test_it_ends_with_its_terminal() { ends_with_its_terminal 'export ASAN_OPTIONS=detect_leaks=0'; }
test_it_ends_with_its_terminal_even_if_hangups_are_ignored() { ends_with_its_terminal "trap '' HUP"; }

resize() { terminal resize-window -x "${1%x*}" -y "${1#*x}"; }

# Has the explorer draw itself at several sizes. They are set on the device, as tmux drops sizes that come quickly.
shake() {
	local device size
	device=$(terminal display -p '#{pane_tty}')
	for size in 1x1 20x5 25x7 61x17 250x70 80x24; do
		repaints_after stty -F "$device" columns "${size%x*}"
		repaints_after stty -F "$device" rows "${size#*x}"
	done
}

test_resizing_keeps_each_prompt_menu_and_level() {
	touch npuscope-operators.csv
	explore --demo
	local case
	for case in '/ M a|Search: Ma' 'f M a|Filter.*: Ma' ': 1 2|SQL.*: 12' 'e|Export as CSV' 'e Enter|Replace it' 'p|Group by' \
		'C|Space shows' 'v|Views' '?|This view' 'Enter|Operators ›'; do
		# shellcheck disable=SC2086 # several keys
		press 4 ${case%|*}
		see "${case#*|}"
		shake
		see "${case#*|}"
		press Escape
		see '1 Files' '2 Validity' MatMulV3 '\? help'
	done
	press t
	see 'w s zoom'
	press r
	shake
	see 'Ranks to stack'
}

test_the_size_is_the_terminals_whatever_the_environment_says() {
	job '.ranks = 2'
	open_shell
	local prefix size
	for prefix in '' 'LINES=9 COLUMNS=30'; do
		type_line "clear; $prefix npuscope job"
		for size in 120x40 70x18 80x24; do
			resize "$size"
			see_on_line "${size#*x}" "^.{$((${size%x*} - 7))}q quit\$"
		done
		press q
		see ready
	done
}

test_every_small_window_shows_something_with_one_rank_or_a_thousand() {
	local rank ranks size
	for ((rank = 0; rank < 1024; rank++)); do capture "$rank" 90 5 5; done
	open_shell
	for ranks in job/rank0_ascend_pt job; do
		type_line "clear; npuscope $ranks"
		see COMPUTE-BOUND
		for size in {1,2,5,23,24,25,59,60}x{1,2,5,6,7,15,16}; do
			resize "$size"
			press Tab Down
		done
		resize 20x5
		see 'Too small'
		resize 24x6
		see npuscope
		resize 80x24
		see '1 Files' '2 Validity'
		press Q
		see ready
	done
}

# A busy machine can stretch or swallow a pause, so a test of timing may try again.
at_some_try() {
	local try
	for try in 1 2 3 4 5; do "$@" && return; done
	fail "never in $try tries: $*" "$(cat screen)"
}

# split_key PAUSE: sends the bytes of Down on the help screen, with a pause after the Escape.
split_key() {
	press 0 '?'
	see 'This view'
	terminal send-keys -H 1b \; run-shell "sleep $1" \; send-keys -H 4f 42
	settle
}

escape_acts() { split_key 0.2 && hides 'This view'; }
arrow_stays_whole() { split_key 0.03 && shows 'This view'; }

test_escape_acts_soon_but_an_arrow_may_come_in_pieces() {
	job '.ranks = 2'
	open_shell
	type_line 'env -u ESCDELAY npuscope job'
	see MatMulV3
	at_some_try escape_acts
	at_some_try arrow_stays_whole
}

# runs_with VARIABLE...: opens and closes the explorer, and leaves what it wrote in the file `bytes`.
runs_with() {
	type_line clear
	see_no DONE
	record
	type_line "env $* npuscope job; echo DONE=\$?"
	see MatMulV3 '\? help'
	press 4 v
	see Views
	press Q
	eventually grep -qa DONE=0 bytes
	terminal pipe-pane
}

test_lines_are_never_drawn_in_the_alternate_character_set() {
	job '.ranks = 2'
	open_shell
	local type locale
	for type in vt100 linux xterm screen tmux-256color; do
		for locale in C C.UTF-8; do
			runs_with "TERM=$type" "LC_ALL=$locale"
			echo "$type in $locale:"
			LC_ALL=C never_matches -qaP '\e\(0|\x0e' bytes
			[ $locale != C ] || LC_ALL=C never_matches -qaP '[\x80-\xff]' bytes
		done
	done
}

test_a_locale_that_the_host_lacks_still_gives_utf8() {
	job '.ranks = 2'
	open_shell
	runs_with LC_ALL=xx_XX.UTF-8
	has bytes ─
}

# The ink and paper of each letter that the screens show, as pairs of colour numbers. 9 is the terminal's own.
letter_colours() {
	local keys
	for keys in 0 1 2 3 4 '4 / M Enter' 'F' '!' 'c'; do
		# shellcheck disable=SC2086 # several keys
		press $keys
		settle
		terminal capture-pane -ep
		printf '\e[0m\n'
	done >screens

	LC_ALL=C awk -v RS='\033' 'BEGIN { ink = paper = 9 } {
		count = split(substr($0, 2, index($0, "m") - 2), codes, ";")
		for (i = 1; i <= count; i++)
			if (codes[i] == 0) ink = paper = 9
			else if (codes[i] ~ /^3.$/) ink = codes[i] - 30
			else if (codes[i] ~ /^4.$/) paper = codes[i] - 40
		if (substr($0, index($0, "m") + 1) ~ /[A-Za-z0-9]/) print ink paper
	}' screens | sort -u >colours
}

test_with_eight_colours_letters_stand_out_on_dark_and_on_light_backgrounds() {
	open_shell
	type_line 'export TERM=screen; npuscope --demo'
	see MatMulV3 '\? help'
	letter_colours
	has colours 69
	# Black or blue on the terminal's own; the terminal's own on a colour; any colour beyond the basic eight.
	never_matches -E '^(09|49|9[0-7]|.*8)' colours
	press Q
	type_line "COLORFGBG='0;15' npuscope --demo"
	see MatMulV3 '\? help'
	letter_colours
	has colours 49
	never_matches -E '^(39|69|79|9[0-7]|.*8)' colours
}

test_the_screen_and_the_page_give_the_parts_of_a_step_the_same_colours() {
	open_shell
	type_line 'TERM=screen-256color npuscope --demo'
	see MatMulV3 '\? help'
	terminal capture-pane -ep | sed -E 's/\x1b\[(39|49|0)m//g' >coloured
	has coloured $'38;5;68m█ computing'
	has coloured $'38;5;172m█ communication'

	# These are the colours 68 and 172 of xterm.
	exits 0 report --demo --format html
	has out '--computing: #5f87d7'
	has out '--communication: #d78700'
}

test_an_unknown_escape_sequence_presses_no_keys() {
	explore --demo
	terminal send-keys -l $'\e[4;99Q'
	press Enter
	see 'Verdict ›'
}

# Silence has no event to wait for. The pause is how long the test listens, and a busy machine cannot make it fail.
stays_silent() {
	settle
	record
	sleep 0.7
	[ ! -s bytes ]
}

test_nothing_is_written_while_idle() {
	explore --demo
	see MatMulV3 '\? help'
	at_some_try stays_silent
}

test_the_c_locale_and_no_color_get_plain_output() {
	open_shell
	record
	type_line 'LC_ALL=C NO_COLOR=1 npuscope --demo'
	see MatMulV3 '#+=+'
	press 4
	eventually grep -qE $'\e\\[(0;)?7m' bytes
	LC_ALL=C never_matches -qP '[\x80-\xff]|\e\[[0-9;]*[34][0-7]m' bytes
}

test_an_unusable_terminal_type_is_named() {
	open_shell
	type_line "for type in dumb invented; do TERM=\$type npuscope --demo; done; env -u TERM npuscope --demo; echo EXIT=\$?"
	see '"dumb"' '"invented"' 'type ""' TERM=xterm-256color EXIT=1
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

test_quitting_does_not_wait_for_a_silent_perf() {
	mkdir tools
	printf '#!/bin/sh\ntouch started\nexec sleep 600\n' >tools/perf
	chmod +x tools/perf
	printf 'PERFILE2%0200d' 0 >perf.data
	open_shell
	type_line "PATH=\$PWD/tools:\$PATH npuscope perf.data; echo EXIT=\$?"
	eventually test -e started
	press Q
	see EXIT=0
}

run_tests
