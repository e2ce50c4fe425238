#!/bin/bash
# Serving jobs, on the made-up server: 120 iterations of 8 layers, with prefills at 0, 45 and 90 and a pause in 70.
# shellcheck source=tests/lib.sh
. "$(dirname "$0")/../lib.sh"

server() { rm -rf job && RECIPE=$SOURCE/data/demo/inference.json job ".ranks = 1 | .noise_pct = 0 | .outputs = \"kernels\" | ${1:-.}"; }
TABLE=job/rank0_ascend_pt/$OUT/kernel_details.csv
PHASES='[.rows[] | [.phase, .iterations]]'

test_phases_have_their_own_latency_and_verdict() {
	server
	gives '[["decode",117,3804,12808,"hostbound",1],["prefill",3,21612,21612,"communication",0]]' \
		'[.rows[] | [.phase, .iterations, .p50_us, .max_us, .verdict, .slow]]' show phases job
}

test_the_headline_covers_the_whole_capture_unless_a_phase_is_chosen() {
	server
	gives '[1,null]' '[(.rows | length), .rows[0].step]' show steps job
	gives '["communication",3]' '[.rows[0].verdict, (.rows | length * 3)]' show verdict job --phase prefill
	gives '[0,45,90]' '[.rows[].step]' show steps job --phase prefill
	gives '[96,15360]' '.rows[0] | [.calls, .per_step_us]' show operators job --phase prefill
	gives 24 '.rows[0].calls' show collectives job --phase prefill
	gives '[0,45,90]' '[.rows[].step] | unique' show gaps job --phase prefill
	gives 1304 '.rows[0].per_step_us' show operators job --phase decode
	exits 2 show steps job --phase warm
}

test_a_capture_cut_mid_iteration_keeps_the_whole_ones() {
	server
	sed -i '2,30d' "$TABLE" && head -n -20 "$TABLE" >shorter && mv shorter "$TABLE"
	gives '[["decode",116],["prefill",2]]' "$PHASES" show phases job
}

test_sizes_tell_the_phase_where_the_attention_kernel_does_not() {
	server '.blocks[].ops[].type |= if . then sub("(Prompt|Incre)Flash"; "FusedInfer") else . end'
	gives '[["decode",117],["prefill",3]]' "$PHASES" show phases job
	server '.blocks[].ops[] |= (del(.shapes) | .type |= if . then sub("(Prompt|Incre)Flash"; "FusedInfer") else . end)'
	gives '[[null,120]]' "$PHASES" show phases job
}

test_the_layers_of_one_pass_are_no_iterations() {
	server '.steps = 1'
	exits 1 show iterations job
	has err iteration-marker
	gives '[8,8]' '[(.rows | length), .rows[0].repeats]' show layers job
	gives 8 '.rows | length' show iterations job --iteration-marker AddRmsNorm
	exits 1 show iterations job --iteration-marker Nothing
	has err 'no kernel has the name or type Nothing'
}

test_marked_steps_of_a_server_get_phases_and_those_of_training_do_not() {
	server '.unmarked = false | .first_step = 40 | .steps = 10 | .outputs = "text"'
	gives '[45]' '[.rows[].index]' show iterations job --phase prefill
	rm -r job && job
	exits 1 show iterations job
}

test_a_wait_for_requests_is_no_latency() {
	server '.blocks = [{steps: "20", ops: [.blocks[0].ops[0] | .gap_us = 5000000]}, (.blocks[0] | .steps = "0-19,21-119")] + .blocks[1:]'
	gives '[70]' '[.rows[] | select(.slow).index]' show iterations job
	gives true '[.rows[].stake_pct] | max < 60' show findings job
}

test_a_slow_iteration_is_set_beside_a_typical_one() {
	server
	gives '["(free)",9000]' '.rows[0] | [.type, .excess_us]' show iteration job
	finds latency-outliers 75
	server 'del(.blocks[3])'
	silent latency-outliers
}

test_a_typical_layer_and_one_that_stands_out() {
	server '.blocks |= .[:2] + [(.[2] | .repeat = 5), (.[2] | .repeat = 1 | .ops[1].us = 500), (.[2] | .repeat = 2)] + .[4:]'
	gives '[["AddRmsNorm",4,32],["MatMulV2",81.75,32]]' '[.rows[:2][] | [.type, .mean_us, .gap_us]]' show layers job --phase decode
	gives '[5]' '[.rows[] | select(.outlier).layer]' show layer-times job --phase decode
}

test_the_rules_on_decoding() {
	server
	finds launch-bound-decode 2108
	finds decode-bandwidth 636
	finds prefill-stall 360
	server '.blocks[].ops[].gap_us = 1 | .blocks[2].ops[].us *= 5 | .blocks[1].steps = "0" | .blocks[2].steps = "1-119"'
	silent launch-bound-decode
	silent decode-bandwidth
	silent prefill-stall
}

test_a_rank_on_idle_batches_makes_no_other_slow() {
	server '.ranks = 4 | .groups[0].size = 4 | .blocks[1, 2].ops[1, 2, 3].ranks = "0-1"'
	gives '[[0,null,false],[1,null,false],[2,"idle",false],[3,"idle",false]]' '[.rows[] | [.rank, .role, .slow]] | sort' show stragglers job
}

test_real_training_layers() {
	needs_real_captures
	gives '[[14,14]]' '[.rows[] | select(.type | startswith("FlashAttention")) | [.repeats, .run]] | unique' show layers "$CAPTURES/pytorch-llm-4rank"
}

run_tests
