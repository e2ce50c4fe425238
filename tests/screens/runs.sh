#!/bin/bash
# Several runs in the explorer.
# shellcheck source=tests/screens/lib.sh
. "$(dirname "$0")/lib.sh"

# run_of NAME MICROSECONDS: tries/NAME, whose Add takes that long.
run_of() {
	plant "{type: \"Add\", shapes: \"8;8\", us: $2}"
	mkdir -p tries
	mv job "tries/$1"
}

two_runs() {
	run_of first 300
	run_of second 100
	explore tries 100 24
	see 'second is fastest' 'second .* 1.00 +baseline'
}

test_enter_opens_a_run_and_r_comes_back() {
	two_runs
	press Down Enter
	see 'only first' 'of the 13.0[0-9] ms step'
	press r
	see 'second is fastest'
}

test_b_moves_the_baseline() {
	two_runs
	press Down B
	see 'first .* 1.00 +baseline' 'second .* 0.85'
}

test_x_compares_two_runs_and_enter_goes_down_on_both() {
	two_runs
	press Down x Up x
	see 'from first to second' '2.000 ms shorter: Add'
	press Enter
	see 'Add +3.000 ms +1.000 ms'
}

test_a_new_run_appears_without_moving_the_cursor() {
	two_runs
	press Down
	run_of third 50
	see 'third is fastest'
	press Enter
	see 'only first'
}

run_tests
