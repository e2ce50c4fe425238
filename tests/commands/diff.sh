#!/bin/bash
# What changed between two inputs.
# shellcheck source=tests/lib.sh
. "$(dirname "$0")/../lib.sh"

ADD='{type: "Add", shapes: "8;8", us: 100, vector: [0.5, 0.1, 0.5, 0.1]}'

# sides BASE_OPS NEW_OPS [JQ_FILTER for the new side]
sides() {
	plant "$1" && mv job base
	plant "$2" "${3:-.}" && mv job new
}

# section NAME WANT JQ_FILTER
section() { gives "$2" "[.rows[] | select(.section == \"$1\") | $3]" diff base new; }

test_changes_are_per_step_and_largest_first() {
	sides "$ADD, {type: \"Cast\", us: 20}" "($ADD | .us = 150), {type: \"Mul\", us: 70}" '.steps = 5'
	section operator '[["Mul",null,700,700,"added"],["Add",1000,1500,500,null],["Cast",200,null,-200,"removed"],["MatMulV3",10000,10000,0,null]]' \
		'[.key, .base_us, .new_us, .delta_us, .change]'
	section step '["computing",1000]' 'select(.delta_us > 100) | .key, .delta_us'
}

test_more_ranks_are_not_more_time() {
	cluster 2 && mv job base
	cluster 4 && mv job new
	section operator '[["MatMulV3",1,10,10]]' '[.key, .ratio, .base_calls, .new_calls]'
	section collective '[["allReduce",1]]' '[.key, (.ratio * 100 | round / 100)]'
}

test_shapes_are_matched_and_fall_back_to_the_type() {
	sides "$ADD" "($ADD | .shapes = \"9;9\")"
	section shape '[["Add 8;8","removed"],["Add 9;9","added"]]' 'select(.change) | [.key, .change]'
	section operator '[0,0]' .delta_us
}

test_a_side_without_types_is_matched_by_name() {
	mkdir base new
	kernels base/kernel_details.csv 1,aclnnAdd_Add,Add,AI_CORE,0,10,8
	printf '%s\n' 'Step Id,Name,Start Time(us),Duration(us)' 1,aclnnAdd_Add,0,15 >new/kernel_details.csv
	section operator '[["aclnnAdd_Add",5]]' '[.key, .delta_us]'
	noted '' 'a side has no shapes'
}

test_a_change_within_the_noise_is_marked() {
	kernels base/kernel_details.csv 1,a,Add,AI_CORE,0,90,8 2,a,Add,AI_CORE,200,110,8 1,m,Mul,AI_CORE,100,10,8 2,m,Mul,AI_CORE,400,11,8
	kernels new/kernel_details.csv 1,a,Add,AI_CORE,0,100,8 2,a,Add,AI_CORE,200,120,8 1,m,Mul,AI_CORE,100,30,8 2,m,Mul,AI_CORE,400,31,8
	section operator '[["Mul",20,1.414,null],["Add",10,28.284,"noise"]]' '[.key, .delta_us, .noise_us, .change]'
}

test_text_and_database_of_one_run_agree() {
	plant "$ADD" && mv job base
	plant "$ADD" '.outputs = "db"' && mv job new
	gives '[0]' '[.rows[] | select(.section | test("step|operator|shape")) | .delta_us] | unique' diff base new
}

test_two_simulator_runs() {
	RECIPE=$SOURCE/data/demo/simulator.json job && mv job base
	cp -r base new
	gives '[["core","finding","instruction","limit","line","pipe","step"],[0]]' '[([.rows[].section] | unique), ([.rows[].delta_us | numbers] | unique)]' diff base new
}

test_fail_over() {
	capture 0 90 5 5 && mv job base
	capture 0 90 5 15 && mv job new
	exits 5 diff base new --fail-over 9.9
	has err 'grew by 10.00%'
	has out free
	exits 0 diff base new --fail-over 10
	exits 0 diff new base --fail-over 0
}

test_fail_over_does_not_pass_what_it_cannot_judge() {
	mkdir base
	printf '%s\n' 'OP Type,Core Type,Count,Total Time(us)' Add,AI_CORE,1,5 >base/op_statistic.csv
	exits 1 diff base base --fail-over 5
	has err 'cannot be judged'
}

# says TEXT: the comparison's sentences have it.
says() { gives true ".caption | contains(\"$1\")" diff base new; }

test_it_starts_with_what_differs() {
	sides "$ADD" "$ADD"
	says 'The runs are comparable'
	rm -r new
	plant "$ADD" '.ranks = 2 | .steps = 4' && mv job new
	says 'The runs differ: ranks 1, then 2; steps 2, then 4.'
}

test_unrelated_jobs_do_not_pass_the_gate() {
	kernels base/kernel_details.csv 1,a,Add,AI_CORE,0,90,8 1,m,Mul,AI_CORE,100,10,4
	kernels new/kernel_details.csv 1,c,Conv2D,AI_CORE,0,30,2 1,r,Relu,AI_CORE,30,10,1
	says 'These look like different jobs'
	exits 1 diff base new --fail-over 5
	has err --force
	exits 0 diff base new --fail-over 5 --force
}

test_one_sentence_names_the_cause() {
	sides "$ADD" "($ADD | .us = 300)"
	says '2.000 ms longer: Add (+2.000 ms on the critical path)'
}

test_findings_that_came_and_went_are_listed() {
	sides "$ADD" "$ADD, {type: \"TransData\", us: 300}"
	says 'New findings: format-conversion'
	gives true '.caption | contains("Gone: format-conversion")' diff new base
}

test_other_counts_are_compared_per_call() {
	sides "$ADD" "($ADD | .us = 50), ($ADD | .us = 50)"
	section operator '[[1,100,50,0.5]]' 'select(.key == "Add") | [.ratio, .base_call_us, .new_call_us, .call_ratio]'
}

test_a_renamed_kernel_is_paired() {
	sides "$ADD" "($ADD | .type = \"AddV2\" | .us = 300)"
	section operator '[["AddV2","Add",2000]]' 'select(.change == "renamed") | [.key, .base_key, .delta_us]'
}

test_a_gate_on_one_key() {
	sides "$ADD" "($ADD | .us = 120)"
	exits 0 diff base new --fail-over 5
	exits 5 diff base new --fail-over 5 --gate operator=Add
	has err 'grew by 20.00%'
	exits 0 diff base new --fail-over 5 --gate operator=MatMulV3
	exits 1 diff base new --fail-over 5 --gate operator=Absent
	exits 2 diff base new --gate operator
}

test_functions_are_compared_by_their_samples_and_not_their_shares() {
	printf '%s\n' 'main;same 100' 'main;fixed 300' >base.folded
	printf '%s\n' 'main;same 100' 'main;fixed 100' >new.folded
	gives '[["fixed",0.33],["same",1]]' '[.rows[] | select(.key | test("same|fixed")) | [.key, (.ratio * 100 | round / 100)]]' \
		diff base.folded new.folded
}

# The path of this capture includes 18 ms of preparing, which its step file leaves out of the step.
test_shares_of_the_critical_path_are_those_of_its_view() {
	needs_real_captures
	local job=$CAPTURES/pytorch-text-level2
	local late_rank='.rows[] | select(.section == "critical-path" and .key == "late-rank")'

	gives 97 '.rows[] | select(.cause == "late-rank") | .share_pct | round' show critical-path "$job"
	gives '[97,97]' "$late_rank | [.base_pct, .new_pct] | map(round)" diff "$job" "$job"
}

test_a_bad_side_is_named() {
	capture 0 90 5 5
	mkdir empty
	exits 1 diff empty job
	has err 'the base'
	exits 1 diff job empty
	has err 'in empty'
	exits 2 diff job
	echo 'main;work 5' >stacks.folded
	exits 1 diff job stacks.folded
	has err 'not of one sort'
}

run_tests
