#!/bin/bash
# Who is waited for.
# shellcheck source=tests/lib.sh
. "$(dirname "$0")/../lib.sh"

SLOW='[.rows[] | select(.slow) | [.rank, .cause, .captured]]'
late() { echo ".late = [$(printf '{rank: %s, cause: "%s", us: %s},' "$@" | sed 's/,$//')]"; }

test_a_healthy_job_has_none_and_points_to_the_logs() {
	cluster 8 '' '.noise_pct = 3'
	gives '[]' "$SLOW" show stragglers job
	silent slow-rank
	exits 0 show stragglers job
	has out 'HCCL logs'
}

test_the_time_waited_is_the_planted_delay() {
	cluster 3 '' "$(late 1 host 300)"
	gives '[1,3000,20]' '.rows[0] | [.rank, .waited_for_us, .late_calls]' show stragglers job
	finds slow-rank 3000
	has out 'rank 1, whose host is late'
}

test_a_rank_that_computes_longer_has_its_operators_named() {
	cluster 4 '' "$(late 2 compute 400)"
	finds slow-rank 4000
	has out 'MatMulV3 4.000 ms (10 calls against 10)'
	same "$(jq -c '.rows[0] | [.type, .excess_us, .rank]' evidence)" '["MatMulV3",4000,2]'
	gives '"slow"' '.rows[0].card' show stragglers job
	gives null '.rows[0].card' show stragglers job --speed-threshold 2
	gives 2 '.rows[0].rank' show excess job
	exits 2 show excess job --item two
}

test_a_slow_link_is_charged_once() {
	cluster 4 '' "$(late 3 link 1000)"
	gives '[[3,"link",true]]' "$SLOW" show stragglers job
	finds slow-rank 10000
	silent slow-link
}

test_a_rank_that_is_waited_for_less_than_a_later_one_is_not_slow() {
	cluster 8 '' "$(late 1 host 900 6 host 400)"
	gives '[[1,"host",true]]' "$SLOW" show stragglers job
}

test_ranks_that_are_late_together_share_the_stake() {
	cluster 8 '' "$(late 1 host 700 6 compute 700)"
	gives '[[1,"host",true],[6,"compute",true]]' "$SLOW | sort" show stragglers job
	finds slow-rank 3000
}

test_a_rank_that_comes_early_makes_no_other_slow() {
	cluster 8 '{type: "Add", us: 900, ranks: "1-7"}, {collective: "allReduce", mb: 1, us: 50}'
	gives '[]' "$SLOW" show stragglers job
}

test_a_delay_passed_on_to_another_group_blames_its_origin_alone() {
	local outputs
	for outputs in text 'steps kernels' 'db analysis' trace; do
		rm -rf job
		job ".outputs = \"$outputs\""
		gives '[[5,"host",true]]' "$SLOW" show stragglers job
	done
}

test_a_missing_call_hides_nothing() {
	cluster 4 '' "$(late 1 host 300) | .outputs = \"steps kernels\""
	sed -i '/hcom_allReduce__..._7_1/d' "job/rank2_ascend_pt/$OUT/kernel_details.csv"
	gives '[[1,"host",true]]' "$SLOW" show stragglers job
}

test_the_vote_needs_four_ranks_and_is_beside_the_time() {
	cluster 8 '' "$(late 5 host 300) | .noise_pct = 1 | .steps = 3"
	gives '[5,30,true,2.65]' '.rows[0] | [.rank, .votes, .voted_slow, (.z * 100 | round / 100)]' show stragglers job
	cluster 3 '' "$(late 1 host 300) | .noise_pct = 1"
	gives '[1,0,true]' '.rows[0] | [.rank, .votes, .slow]' show stragglers job
	cluster 120 '' "$(late 77 host 300) | .noise_pct = 1 | .steps = 1"
	gives '[77,10]' '.rows[0] | [.rank, .votes]' show stragglers job
}

test_one_rank_names_an_uncaptured_one_by_its_global_rank() {
	local outputs
	for outputs in 'text trace' 'db analysis'; do
		cluster 8 '{collective: "allReduce", group: "tp", mb: 1, us: 50}' \
			"$(late 6 host 900) | .groups = [{name: \"tp\", size: 4}] | .outputs = \"$outputs\""
		gives '[[6,null,false]]' "$SLOW" show stragglers job/rank4_ascend_pt
		gives '[6,"last (inferred)"]' '.rows[0] | [.rank, .role]' show arrivals job/rank4_ascend_pt
		exits 0 show findings job/rank4_ascend_pt --no-replay
		has out 'passing on'
	done
	rm job/rank4_ascend_pt/profiler_metadata.json
	gives '[]' "$SLOW" show stragglers job/rank4_ascend_pt
}

test_ranks_that_all_wait_for_an_unseen_one_are_not_blamed() {
	cluster 3 '' '.outputs = "steps kernels" | .steps = 1 | .blocks += [{ops: [
		{type: "Add", us: 5000, ranks: "1"}, {type: "Add", us: 30000, ranks: "2"}, {collective: "allReduce", us: 1000}]}]'
	rm -r job/rank2_ascend_pt
	gives '[]' "$SLOW" show stragglers job
	exits 0 show stragglers job --width 400
	has out 'waits for an uncaptured one'
	finds uncaptured-wait 27500
	cluster 3
	silent uncaptured-wait
}

test_one_rank_alone_says_that_it_is_too_few() {
	cluster 2
	exits 0 show stragglers job/rank0_ascend_pt
	has out 'Too few ranks'
	plant ''
	exits 1 show stragglers job
}

test_fused_kernels_count_as_collectives() {
	local rank work
	for rank in 0 1 2; do
		work=$((rank == 1 ? 900 : 100))
		capture $rank 2000 0 10
		kernels "job/rank${rank}_ascend_pt/$OUT/kernel_details.csv" \
			"1,mm,MatMul,AI_CORE,0,$work," "1,d,MoeDistributeDispatchV2,MIX_AIV,$work,$((1000 - work))," \
			"1,mm,MatMul,AI_CORE,1000,$work," "1,d,MoeDistributeDispatchV2,MIX_AIV,$((1000 + work)),$((1000 - work)),"
	done
	gives '[[1,"compute",true]]' "$SLOW" show stragglers job
	gives '[1,800]' '.rows[0] | [.rank, .arrival_us]' show arrivals job --item 'MoeDistributeDispatchV2#2'
	gives '[]' .rows show collectives job
	gives '["slow-rank",1600]' '.rows[0] | [.id, .stake_us]' show findings job
	exits 0 report job
	has out 'is 63% of computing'
}

test_real_captures() {
	needs_real_captures
	gives '[[4,null,false]]' "$SLOW" show stragglers "$CAPTURES/pytorch-db-level2"
	gives '[[5,null,false]]' "$SLOW" show stragglers "$CAPTURES/pytorch-text-level2"
	gives '[[3,null,false]]' "$SLOW" show stragglers "$CAPTURES/pytorch-text-level0"
	gives '[]' "$SLOW" show stragglers "$CAPTURES/pytorch-llm-4rank"
}

test_choosing_a_rank_still_compares_it_with_all() {
	cluster 4 '' "$(late 1 host 300)"
	gives '[[1,true]]' '[.rows[] | [.rank, .slow]]' show stragglers job --rank 1
}

test_ranks_late_at_once_in_different_groups_share_one_stake() {
	cluster 4 '{collective: "allReduce", group: "dp", mb: 20.48, us: 1024}' "$(late 2 host 500 3 host 500) | .groups = [{name: \"dp\", size: 2, stride: 2}]"
	finds slow-rank 2500
}

run_tests
