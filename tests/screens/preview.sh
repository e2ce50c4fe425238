#!/bin/bash
# The next level beside or below a list, and the heights of the first screen's panes.
# shellcheck source=tests/screens/lib.sh
. "$(dirname "$0")/lib.sh"

two_operators() {
	plant '{type: "Cast", shapes: "11,13", output: "11,13", us: 400, gap_us: 900, stall: "util.py(7): save"}' '.outputs = "text trace"'
}

test_an_operator_shows_its_shapes_and_histogram_and_follows_the_cursor() {
	two_operators
	explore job 200 50
	press c
	see 'Operators: MatMulV3' '4096,4096;4096,7168' 'Durations of MatMulV3'
	press j
	see 'Operators: Cast' ' 11,13 ' 'Durations of Cast'
	see_no 'Durations of MatMulV3'
	press z
	see_no 'Durations of'
	press z
	see 'Durations of Cast'
}

test_a_low_wide_screen_has_it_beside_and_a_small_one_not_at_all() {
	two_operators
	explore job 160 24
	press c
	see 'Top operators.*Operators: MatMulV3'
	terminal resize-window -x 80 -y 24
	see_no 'Operators: MatMulV3'
	see MatMulV3 Cast
}

test_a_finding_shows_its_evidence_and_its_step_in_the_plan() {
	two_operators
	explore job 200 50
	see 'K Critical path' 'host +util.py\(7\): save' 'waits for Python code'
	press j
	see 'Causes of free time: python-code' 'Fix 1 takes the'
	see_no 'K Critical path'
	press F
	see 'Plan +Fix 1 takes the step from 23\.[0-9]+ ms to 14\.[0-9]+ ms' 'Causes of free time: python-code' 'Of that'
}

test_a_rank_shows_its_steps_in_place_of_all_steps() {
	cluster 2
	explore job 200 50
	press 3 j
	see 'Steps.*rank 1 '
	see_no '5 Steps'
	press 0
	see '5 Steps'
}

test_the_upper_panes_take_the_height_of_their_rows() {
	cluster 3 '' '.steps = 1'
	explore job 200 50
	see '2 Validity' MatMulV3
	settle
	same $(($(grep -n '2 Validity' screen | cut -d: -f1) - $(grep -n '1 Files' screen | cut -d: -f1))) 6
}

test_a_level_that_lacks_its_data_keeps_the_row_under_the_reason() {
	printf '%s\n' 'OP Type,Core Type,Count,Total Time(us),Min Time(us),Avg Time(us),Max Time(us),Ratio(%)' \
		'Cast,AI_VECTOR_CORE,4,100,25,25,25,100' >op_statistic.csv
	explore op_statistic.csv
	press 4
	see 'Cast +4 '
	press Enter
	see 'op_statistic has totals only' 'Type +Cast' 'Calls +4'
	press Escape t
	see 'No call in scope has a start time' 'Type +Cast'
}

test_such_a_level_tries_again_after_a_reload() {
	plant '{type: "Cast", us: 400}'
	local out=job/rank0_ascend_pt/$OUT
	mv "$out/kernel_details.csv" .
	rm -f "$out"/communication*.json
	explore job
	press 3 t
	see 'Found no kernel table' 'Rank +0'
	mv kernel_details.csv "$out"
	press R
	see 'Stream 2'
}

run_tests
