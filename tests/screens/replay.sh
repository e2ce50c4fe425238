#!/bin/bash
# The critical path on the first screen and in the timeline, and asking what a change would save.
# shellcheck source=tests/screens/lib.sh
. "$(dirname "$0")/lib.sh"

# A step of 20 ms: ten times a matmul of 1 ms, a gap of 0.6 ms and a Gelu of 0.4 ms.
gapped() { plant '{type: "Gelu", us: 400, gap_us: 600}'; }
late() { cluster 2 '' '.late = [{rank: 1, cause: "host", us: 500}]'; }

test_the_share_bar_is_as_long_as_the_shares() {
	gapped
	explore 'job --ascii' 150 50
	see 'computing (69|70)\.[0-9]+% .*%  #{56}\.{24} '
}

test_the_path_is_a_bar_under_the_verdict_and_a_key_opens_it() {
	gapped
	explore 'job --ascii'
	see '^ Critical path  # compute 70%  \. host 30%  #{24,25}\.{10,11}$' 'K path'
	press K
	see 'Verdict > Critical path' '^ compute +14\.0. ms' 'W what if'
	press Escape W
	see 'Verdict > What if' '^ host:inf ' '^ type=MatMulV3:2 '
}

test_a_kernel_has_no_line_for_the_path() {
	RECIPE=$SOURCE/data/demo/simulator.json job
	explore job
	settle
	see_no 'Critical path'
}

test_changes_stack_and_are_taken_back() {
	gapped
	explore job
	press 4
	see MatMulV3
	press w
	see 'type=MatMulV3: how many times as fast'
	press Enter
	see 'from 20\.0. ms to 15\.0. ms, and is then limited by compute'
	press 4 j w inf Enter
	see_on_line 1 'What if type=MatMulV3:2, type=Gelu:inf'
	see ' 3/3 ' '^ all +20\.0. ms +11\.0. ms' 'limited by host'
	press u
	see 'Took back type=Gelu:inf' ' 1/1 '
	see_on_line 1 'What if type=MatMulV3:2 '
	press u
	see_no 'What if'
	press u
	see 'no change to take back'
}

test_a_finding_is_fixed_in_part() {
	gapped
	explore job
	see '^ Fix '
	press j w
	see 'fix:[a-z-]+: how many'
	press Enter
	see 'The step goes from 20\.0. ms to 1[0-9]\.'
	see_on_line 1 'What if fix:[a-z-]+:2 '
}

test_a_refused_change_is_not_stacked() {
	gapped
	explore job
	press w host:2 Enter
	see 'The step goes'
	press w type=Absent:2 Enter
	see 'type=Absent:2 matches no kernel' ' 1/1 '
	press w nonsense Enter
	see 'is not a change' 'The forms are'
	see_on_line 1 'What if host:2 '
	press Escape u
	see 'Took back host:2'
}

test_a_rank_a_collective_and_a_row_of_the_path_give_their_changes() {
	late
	explore job 120 30
	press 3
	settle
	press j w
	see 'rank=1: how many.*on time'
	press 'on time' Enter
	see_on_line 1 'What if on-time:1 '
	press v / collectives Enter
	see '^ allReduce '
	press w 4 Enter
	see_on_line 1 'on-time:1, op=allReduce:4 '
	press K
	see '^ transfer '
	press / transfer Enter w
	see 'network: how many'
	press Escape Enter
	see '^ allReduce '
	press w
	see 'op=allReduce: how many'
}

test_the_timeline_steps_along_the_path_and_follows_it_to_another_rank() {
	late
	explore job
	press 3
	settle
	press t
	see 'rank 0 Steps' '\] path'
	press ']'
	see '^ Critical path ' '^ 1/[0-9]+  rank '
	press ']'
	see '^ 2/[0-9]+  rank 1 ' 'rank 1 Steps'
	see_no 'rank 0 Steps'
	press '[' '['
	see '^ 1/[0-9]+  rank '
}

test_the_report_has_the_bar_and_ends_with_its_table() {
	gapped
	exits 0 report job --ascii
	has out 'Critical path  # compute 70%  . host 30%  ###'
	exits 0 report job --format markdown
	has out '    Critical path  # compute 70%'
	exits 0 report job --format html
	has out '<div class="path"><i class="computing compute"'
	gives '["verdict","findings","critical-path","job"]' '[.tables[0, 1, -2, -1].view]' report job
	gives false 'any(.tables[]; .view == "critical-path")' report job --no-replay
}

test_real_captures_show_their_path_and_step_across_ranks() {
	needs_real_captures
	explore "$CAPTURES/pytorch-llm-4rank"
	see 'Critical path .* compute 61% .* host 26% .* transfer 13%'
	press t
	see 'rank 0 Steps'
	press ']'
	see '^ 1/[0-9]+  rank 1 \(roughly, on 0\)'
	press ']' ']'
	see '^ 3/[0-9]+  rank 3 \(roughly, on 2\)'
	press ']'
	see '^ 4/[0-9]+ .* MatMulV3 and ' '^ MatMulV3 '
}

run_tests
