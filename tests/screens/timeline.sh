#!/bin/bash
# The timeline, and the way from a host-bound verdict to a line of code.
# shellcheck source=tests/screens/lib.sh
. "$(dirname "$0")/lib.sh"

stalled() { plant '{type: "Gelu", host: "aten::gelu", us: 400, gap_us: 900, stall: "util.py(7): save"}' '.outputs = "text trace"'; }

test_the_verdict_leads_to_the_line_of_code_and_its_stack() {
	stalled
	explore job
	see HOST-BOUND 'waits for Python code'
	press Enter
	see 'Free time by cause' '^ python '
	press Enter
	see 'util.py\(7\): save'
	press Enter
	see '900.0 us python'
	press Enter
	see Meanwhile 'train.py\(120\)' 'Next launch'
}

test_it_opens_at_a_gap_and_zooms_and_pans() {
	stalled
	explore job
	press b Tab
	see '900.0 us python'
	press t
	see '^ 3.600 ms ' '▏free' '▏MatMulV3' '▏util.py' '^ free +900.0 us at 1 ms'
	press w
	see '^ 1.800 ms '
	press s s
	see '^ 7.200 ms ' '│0 ms'
	press d d d
	see_no '│0 ms'
	press Z
	see '▏step 20' '▏step 21'
}

test_keys_step_between_events_and_follow_a_launch_there_and_back() {
	stalled
	explore job
	press t
	see '▏step 20'
	press j j g
	see '^ MatMulV3 +1.000 ms at 0 ms'
	press l
	see '^ Gelu +400.0 us at 1.9 ms'
	press f
	see '^ aten::gelu '
	press f
	see '^ Gelu +400.0 us at 1.9 ms'
	press Enter
	see 'call 1' aclnnGelu
	press Enter
	see 'Launched by' aten::gelu
}

test_search_and_a_marked_range() {
	stalled
	explore job
	press t
	see '▏step 20'
	press / Gelu Enter n
	see '^ Gelu +400.0 us at 4.203 ms'
	press m l l l m
	see '4203-7909 us' 'MatMulV3 +2 ' 'Gelu +2 '
}

test_ranks_stack_and_are_lined_up_whatever_their_clocks() {
	cluster 2 '' '.late = [{rank: 1, cause: "host", us: 500}]'
	gives 1 '[.rows[] | select(.lane == "Comm") | [.name, .start_us + .duration_us]] | group_by(.[0]) | map(unique | length) | max' show timeline job
	explore job
	press 3 t
	see 'rank 0 Steps'
	see_no 'rank 1 Steps'
	press r C-u 0-1 Enter
	see 'rank 0 Steps' 'rank 1 Steps'
	terminal resize-window -x 30 -y 8
	press w w j j j j l s Z
	terminal resize-window -x 80 -y 24
	see 'rank 1 Steps'
}

test_the_call_tree_folds() {
	stalled
	explore job
	press v / python Enter
	see '▾ train.py\(120\)' 'util.py\(7\): save +20 '
	press h
	see '▸ train.py\(120\)'
	see_no util.py
}

run_tests
