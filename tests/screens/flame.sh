#!/bin/bash
# Host profiles in the explorer, and the flame graph.
# shellcheck source=tests/screens/lib.sh
. "$(dirname "$0")/lib.sh"

stacks() { printf '%s\n' 'main;load;decode 600' 'main;step;launch 399' 'main;step;rare 1' >stacks.folded; }

test_a_function_leads_to_its_callers() {
	stacks
	explore stacks.folded
	see 'HOST PROFILE' 'decode +60.00'
	press Enter
	see 'Hottest functions' 'launch +39.90'
	press Enter
	see 'caller +load +60.00'
}

test_the_flame_graph_moves_zooms_and_searches() {
	stacks
	explore stacks.folded
	see decode
	press T
	see '100.00%, self 0.00% +main' '\|load +\|step'
	press Down Right Enter
	see '40.00%, self 0.00% +step' '^ \|launch'
	see_no decode
	press Escape
	see '\|decode'
	press / r a r e Enter
	see '0.10% match +rare' '\|rare'
}

test_the_call_tree_has_the_same_graph() {
	job '.outputs = "text trace"'
	explore job
	press T
	see 'Flame graph' '\|train.py' '\|layers'
}

run_tests
