#!/bin/bash
# From a communication-bound verdict to the rank, the call and the link.
# shellcheck source=tests/screens/lib.sh
. "$(dirname "$0")/lib.sh"

test_the_verdict_leads_to_the_slow_rank_and_its_operators() {
	cluster 4 '' '.late = [{rank: 2, cause: "compute", us: 400}]'
	explore job
	see COMMUNICATION-BOUND 'wait for rank 2'
	press Enter
	see '^! +2 +4.000 ms .* yes +compute'
	press Enter
	see 'Rank 2 beside rank' 'MatMulV3 +4.000 ms'
}

test_the_map_leads_to_the_rank_that_computes_longest() {
	cluster 4 '' '.late = [{rank: 2, cause: "compute", us: 400}]'
	explore job
	see COMMUNICATION-BOUND
	press A
	see 'Cluster map' '▁▁ ▁▁ ◉█ ▁▁'
	press Enter
	see 'Cluster map › rank 2'
}

test_tab_turns_to_the_collectives_and_down_to_who_arrived_when() {
	job
	explore job
	press m Tab Tab
	see 'Collectives' allReduce
	press Enter
	see 'tp +4-7'
	press Enter
	see hcom_allReduce
	press Enter
	see '^! +5 .* last' Arrived
	press Escape Escape Escape Tab Tab
	see 'From down, To across' '◉'
}

test_without_calls_it_opens_the_ranks() {
	capture 0 50 45 5
	explore job
	see COMMUNICATION-BOUND
	press Enter
	see 'Ranks by exposed communication'
}

test_a_repeated_call_of_an_inferred_iteration_opens() {
	needs_real_captures
	explore "'$CAPTURES/../host/nsys/sqlite-2026-nccl'"
	press m
	see Stragglers\|waited
	press Enter
	see 'SendRecv#'
	press Enter
	see Arrived
}

run_tests
