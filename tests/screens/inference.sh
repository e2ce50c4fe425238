#!/bin/bash
# The made-up server in the explorer.
# shellcheck source=tests/screens/lib.sh
. "$(dirname "$0")/lib.sh"

test_the_slow_iteration_is_one_key_from_the_chart() {
	explore --demo=inference
	see 'I phases'
	press I
	see 'decode +234' 'prefill +6'
	press Tab
	see 'Latency up' '▲'
	press o
	see '^! +70 '
	press Enter
	see 'Iteration 70 beside' '\(free\) +9.0'
}

test_a_phase_narrows_every_pane() {
	explore --demo=inference
	see IncreFlashAttention
	press D D
	see 'only prefill' COMMUNICATION-BOUND
	see_no IncreFlashAttention
	press Escape
	see HOST-BOUND
}

run_tests
