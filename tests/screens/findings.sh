#!/bin/bash
# shellcheck source=tests/screens/lib.sh
. "$(dirname "$0")/lib.sh"

plant_two() {
	plant '{type: "Cast", shapes: "8", us: 100, vector: [0.9, 0, 0, 0]}' \
		'.blocks += [{ops: [{type: "NonZero", core: "AI_CPU", us: 25}, {type: "Cast", shapes: "8", us: 400, vector: [0.9, 0, 0, 0]}]}]'
}

test_a_finding_under_the_verdict_opens_its_evidence() {
	plant_two
	explore job
	see '1.400 ms +12% +Converting formats'
	see_no 'AI CPU'
	press Down Enter
	see 'Verdict . format-conversion' 'keep one data type' '^ Cast +22'
	see_no MatMulV3
}

test_the_list_shows_advice_and_unfolds() {
	plant_two
	explore job
	press F
	see 'Evidence +They take' '1 folded'
	press . End
	see 'NonZero run on the AI CPU' 'Advice +See which'
}

test_histogram_and_outliers_are_a_key_away() {
	plant_two
	explore job
	see 'Cast +22'
	press 4 Down H
	see 'Durations of Cast' '100.0 us .* 20 '
	press o
	see 'Outliers' 'Cast .* 400.0 us' 1/2
}

test_the_roofline_marks_the_cursor_row() {
	job
	explore job
	press v
	see roofline
	press / roofline Enter
	see 'TFLOPS up' '◉'
	grep -n '◉' screen >first
	press j j
	eventually eval 'grep -n ◉ screen | diff -q - first | grep -q differ'
}

run_tests
