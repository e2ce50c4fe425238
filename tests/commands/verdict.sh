#!/bin/bash
# shellcheck source=tests/lib.sh
. "$(dirname "$0")/../lib.sh"

verdict_of() {
	rm -rf job
	capture 0 "$2" "$3" "$4"
	gives "\"$1\"" '.rows[0].verdict' show verdict job "${@:5}"
}

test_each_limit_must_be_passed_not_just_met() {
	verdict_of none 7000 1000 2000
	verdict_of hostbound 6999 1000 2001
	verdict_of none 8500 1000 500
	verdict_of computing 8501 1400 99
	verdict_of communication 8000 1001 999
}

test_the_limits_are_options() {
	verdict_of communication 50 25 25 --free-limit 30
	verdict_of computing 80 5 15 --computing-limit 79.99
	verdict_of none 60 30 10 --communication-limit 30
}

test_shares_round_half_up() {
	capture 0 12345 0 87655
	gives '[12.35,87.66]' '.rows[0] | [.computing_pct, .free_pct]' show verdict job
}

test_files_weigh_alike_however_long() {
	capture 0 50 0 50
	capture 1 99000 0 1000
	gives '["hostbound",25.5]' '.rows[0] | [.verdict, .free_pct]' show verdict job
	same "$(jq -r '.rows[0].max_free' out)" "job/rank0_ascend_pt/$OUT/step_trace_time.csv"
}

test_a_later_rule_that_matches_is_named() {
	capture 0 5 70 25
	exits 0 report job
	has out 'HOST-BOUND'
	has out 'Also: communication 70.00 > 10, the larger loss'
}

test_ranks_sum_their_steps_but_step_us_is_a_mean() {
	capture 0 10 0 10
	echo 2,30,0,0,0,10,0,0 >>"job/rank0_ascend_pt/$OUT/step_trace_time.csv"
	gives '[[40,20,30,null]]' '[.rows[] | [.computing_us, .free_us, .step_us, .preparing_us]]' show ranks job
	gives '[[2,75]]' '[.rows[] | [.step, .computing_pct]]' show steps job --step 2
}

test_scope_options_narrow_the_verdict() {
	job
	gives '"hostbound"' '.rows[0].verdict' show verdict job --rank 5
	gives '[0,1,6]' '[.rows[].rank]' show ranks job --rank 0-1 --rank 6
	gives '[3]' '[.rows[].rank]' show ranks job --capture rank3
	exits 1 show verdict job --rank 99
	exits 1 show verdict job --step 99
}

test_the_late_rank_stands_out() {
	job
	gives '[[5,"free"]]' '[.rows[] | select(.outlier) | [.rank, .outlier[:4]]]' show ranks job
}

test_pipeline_stages_are_compared_apart() {
	for rank in 0 1 2 3 4 5 6; do
		capture $rank $((rank < 4 ? 30 : 60)) $((rank < 4 ? 60 : 30)) 10
		echo "{\"parallel_group_info\": {\"g\": {\"group_name\": \"pp\", \"group_rank\": $((rank / 4))}}}" \
			>job/rank${rank}_ascend_pt/profiler_metadata.json
	done
	gives '[]' '[.rows[].outlier // empty]' show ranks job
}

test_the_verdict_picks_the_sub_analysis() {
	job
	exits 0 report job
	has out 'Ranks by exposed communication'
	lacks out 'Ranks by free time'
	exits 0 report job --rank 5
	has out 'Ranks by free time'
	exits 0 report job --computing-limit 40
	has out 'MatMulV3 by input shapes'
}

test_any_sub_analysis_can_be_asked_for() {
	job
	exits 0 report job --analysis computing --top 2
	has out 'FlashAttentionScore by input shapes'
	lacks out 'Transpose by input shapes'
	gives true '[.tables[].view] | contains(["verdict", "ranks", "files", "operators", "steps"])' report job --analysis all
}

test_a_thousand_ranks_give_a_short_report() {
	job '.ranks = 1024 | .steps = 1 | .outputs = "steps" | .blocks = .blocks[2:]'
	exits 0 report job
	has out '1,024 ranks'
	[ "$(wc -l <out)" -lt 120 ]
}

run_tests
