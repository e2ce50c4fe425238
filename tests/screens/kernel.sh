#!/bin/bash
# The made-up kernel in the explorer.
# shellcheck source=tests/screens/lib.sh
. "$(dirname "$0")/lib.sh"

test_the_panes_show_cores_and_lines() {
	explore --demo=simulator
	see MTE2-BOUND 'Transfers and computing take turns' 'core3.veccore1 +25.74 us' 'add_custom.cpp:9'
}

test_a_line_leads_to_source_instructions_and_stack() {
	explore --demo=simulator
	see 'add_custom.cpp:9'
	press 4 Enter
	see 'for \(uint32_t tile' '#####'
	press '}' Enter
	see 'line 11' MOV_OUT_TO_UB
	see_no VADD
	press Enter
	see 'add_custom.cpp:11' 'add_custom.cpp:9'
}

test_the_timeline_has_a_lane_for_each_pipe() {
	explore --demo=simulator
	see MTE2-BOUND
	press t
	see 'vec1 SCALAR' 'vec0 SCALAR' '^.?MTE2' '^.?VECTOR' '^.?MTE3' '10 us'
}

test_t_opens_the_selected_core_and_r_all_of_them() {
	explore --demo=simulator
	see 'core0.veccore0'
	press 3 Down t
	see 'core0.veccore0, from its first instruction'
	press r Enter
	see 'All 8 cores'
}

test_an_instruction_and_a_range_of_the_timeline() {
	explore --demo=simulator
	see MTE2-BOUND
	press t
	see MUL
	press m Right Right Right m
	see 'Transfers and computing overlap for 0 us' 'MTE2 +5[0-9]'
	press Escape Down Enter
	see 'Instruction +[A-Z]' 'Address +0x' 'add_custom.cpp'
}

run_tests
