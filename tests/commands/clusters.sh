#!/bin/bash
# Many ranks: slow hosts and cards from step times, groups, the map, roles, and absent digests.
# shellcheck source=tests/lib.sh
. "$(dirname "$0")/../lib.sh"

# worker DIRECTORY RANK COMPUTING WAITING FREE [STEP]: a capture with only a step file, on host node(RANK / 4).
worker() {
	local top=$1/node$(($2 / 4))_$((1000 + $2))_20260101000000000_ascend_pt
	mkdir -p "$top/$OUT"
	echo "{\"rank_id\": $2}" >"$top/profiler_info_$2.json"
	printf '%s\n' 'Step,Computing,Communication(Not Overlapped),Overlapped,Communication,Free,Stage,Bubble' \
		"${6-1},$3,$4,0,$4,$5,$(($3 + $4 + $5)),0" >"$top/$OUT/step_trace_time.csv"
}

# hosts [SLOW_RANKS [COMPUTING WAITING FREE]]: ./job, with five hosts of four ranks.
hosts() {
	local rank
	rm -rf job
	for rank in {0..19}; do
		if [[ " ${1:-} " == *" $rank "* ]]; then
			worker job "$rank" "${2:-10000}" "${3:-600}" "${4:-400}"
		else
			worker job "$rank" 8000 2600 400
		fi
	done
}

test_a_slow_host_is_one_finding() {
	hosts '8 9 10 11'
	finds slow-host 2000
	has out 'host node2, whose cards compute longer'
	silent slow-card
}

test_a_host_that_feeds_its_cards_late_gets_its_own_advice() {
	hosts '8 9 10' 8000 600 2400
	finds slow-host 2000
	has out 'CPU governor'
}

test_one_slow_card_is_no_slow_host() {
	hosts 9
	finds slow-card 2000
	has out 'rank 9'
	silent slow-host
}

test_slow_cards_are_one_finding_since_all_must_be_fixed() {
	hosts '1 9 17'
	finds slow-card 2000
	has out 'ranks 1, 9, 17'
}

test_one_card_that_idles_is_found() {
	hosts 9 8000 600 2400
	finds slow-card 2000
	has out 'idle longer: rank 9'
}

test_one_slow_step_makes_no_slow_card() {
	local file
	hosts 9 40000 600 400
	for file in job/*/"$OUT"/step_trace_time.csv; do
		[[ $file == *_1009_* ]] || sed -i 's/2600/32600/g' "$file"
		printf '%s,8000,2600,0,2600,400,11000,0\n' 2 3 >>"$file"
	done
	silent slow-card
}

test_a_rerun_is_not_added_to_its_host() {
	hosts
	cp -r job/node0_1000_20260101000000000_ascend_pt job/node0_1000_20260102000000000_ascend_pt
	gives 4 '.rows[0].ranks' show ranks job --group-by host
	gives 20 '.rows | length' show map job
}

test_ranks_that_nobody_waits_for_are_not_slow() {
	hosts '8 9 10 11' 10000 2600 400
	silent slow-host
	silent slow-card
	gives '"A step takes 11.00 ms on ranks 0-7, 12-19, but 13.00 ms on ranks 8-11."' '.rows[0].remark' show verdict job
}

test_ranks_add_up_by_host() {
	hosts '8 9 10 11'
	gives '[5,["node2",4,"8-11",40000,11000,null]]' \
		'[(.rows | length), (.rows[] | select(.outlier) | [.host, .ranks, .members, .computing_us, .step_us, .rank])]' \
		show ranks job --group-by host
}

test_ranks_add_up_by_their_place() {
	job
	gives '[[0,"0,4"],[1,"1,5"],[2,"2,6"],[3,"3,7"]]' '[.rows[] | [.tp, .members]]' show ranks job --group-by tp
}

test_the_map_has_a_cell_for_each_rank_by_the_sorted_column() {
	hosts 9
	exits 0 show map job
	has out 'node2 ▁▁ ██ ▁▁ ▁▁'
	exits 0 show map job --sort -communication_us
	has out 'node2 ██ ▁▁ ██ ██'
}

test_the_map_by_step_has_a_row_for_each_step_of_each_rank() {
	job
	gives '[24,["step 20","step 21","step 22"]]' '[(.rows | length), ([.rows[].group] | unique)]' show map job --group-by step
	exits 2 show map job --group-by step,layer
}

test_a_report_that_is_cut_leads_with_the_ranks_that_stand_out() {
	local rank
	hosts
	for rank in {20..39}; do worker job "$rank" 8000 2600 400; done
	worker job 40 10000 600 400
	exits 0 report job
	grep -A2 '^Shares of each' out | tail -1 >first
	has first 'computing +18.2'
}

test_roles_are_judged_apart() {
	worker job/prefill 0 90000 0 1000
	worker job/decode 0 2000 0 3000
	worker job/decode 1 2000 0 3000
	gives '[["prefill","computing",91000],["decode","hostbound",5000]]' '[.rows[] | [.role, .verdict, .step_us]]' show verdict job
	exits 0 show findings job
	has err 'role prefill'
}

test_ranks_without_step_marks_never_lead() {
	worker job 0 4000 0 100
	worker job 1 90000 0 100 ''
	gives '[["working","0",4100],["unmarked","1",90100]]' '[.rows[] | [.role, .role_ranks, .step_us]]' show verdict job
}

test_a_host_without_a_digest_is_named() {
	hosts
	mkdir set
	exits 0 digest job --rank 0-7 -o set/a.npuscope
	exits 0 digest job --rank 12-19 -o set/b.npuscope
	gives '"No digest has ranks 8-11 (probably node2)."' '.rows[0].remark' show verdict set
	gives null '.rows[0].remark' show verdict set --rank 0,19
}

test_real_captures_of_moving_imbalance_and_serving() {
	needs_real_captures
	local faults=$CAPTURES/../faults
	gives '"data-imbalance"' '.rows[0].id' show findings "$faults/seqlen-imbalance"
	gives '"expert-imbalance"' '.rows[0].id' show findings "$faults/ep-static-shapes"
	gives '"slow-sampling"' '.rows[0].id' show findings "$faults/sampler-topk"
	gives '[3]' '[.rows[].drafts] | unique' show iterations "$faults/mtp-decode"
	gives true '.rows[0].tpot_us > 0' show job "$faults/mtp-decode"
	gives 1 '.rows | length' show iterations "$faults/layers-as-iterations"
	gives '["garbage-collection",true]' '.rows[0] | [.id, .stake_pct > 50]' show findings "$faults/rotating-gc"
	gives true '.rows[0].title | test("allReduce of every step")' show findings "$faults/one-slow-allreduce"
	gives true 'any(.rows[]; .advice | test("HCCL_OP_EXPANSION_MODE"))' show findings "$faults/aicpu-allreduce"
}

run_tests
