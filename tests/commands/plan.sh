#!/bin/bash
# The findings as a plan: stakes that come from a replay, and the sums that stand in without one.
# shellcheck source=tests/lib.sh
. "$(dirname "$0")/../lib.sh"

# The training demo, whose gaps and waits follow from its work.
training() { RECIPE=$SOURCE/data/demo/training.json job; }

# holds JQ_CONDITION: of the last JSON, in which `finding("id")` is that rule's first row.
holds() {
	jq -e "def finding(\$id): first(.rows[] | select(.id == \$id)); $1" out >/dev/null ||
		fail "false: $1" "$(jq -c '.rows[] | [.order, .id, .stake_us, .alone_us, .basis, .after]' out)"
}

test_stakes_add_up_to_what_all_fixes_save() {
	training
	exits 0 show findings job --format json
	holds '[.rows[] | select(.basis == "replay")] | sort_by(.order) | length > 2 and
		map(.order) == [range(1; length + 1)] and .[0].stake_us == (map(.alone_us) | max) and
		([.[:-1], .[1:]] | transpose | all(.[0].step_after_us - .[1].stake_us - .[1].step_after_us | fabs < 0.01))'
	holds '[.rows[].stake_us | values] | . == (sort | reverse)'

	local changes planned
	mapfile -t changes < <(jq -r '[.rows[] | select(.basis == "replay" and .stake_us > 0).id] | unique[] | "--change=fix:" + .' out)
	planned=$(jq '[.rows[] | select(.basis == "replay").stake_us] | add' out)
	gives true ".rows[-1].saved_us / $planned - 1 | fabs < 0.02" what-if job "${changes[@]}"
}

test_a_fix_can_be_made_in_part() {
	training
	exits 0 show findings job --format json
	local id alone
	read -r id alone < <(jq -r '.rows[] | select(.order == 1) | "\(.id) \(.alone_us)"' out)

	gives true ".rows[0].saved_us - $alone | fabs < 1" what-if job --change "fix:$id"
	gives true ".rows[0].saved_us / $alone | . > 0.4 and . < 1" what-if job --change "fix:$id:2"
	gives 0 '.rows[0].saved_us' what-if job --change "fix:$id:1"
	exits 1 what-if job --change fix:hccl-error
	has err 'names no finding'
}

test_the_caption_says_where_the_plan_leads() {
	training
	exits 0 show findings job
	grep -qE '^Fix .*: [0-9.]+ m?s to [0-9.]+ m?s a step\.' out || fail "$(head -3 out)"
	has out 'Replayed with the host'
}

test_without_a_replay_stakes_are_sums() {
	training
	exits 0 show findings job --no-replay --format json
	holds '[.rows[] | select(.stake_us)] | length > 2 and all(.basis == "sum" and .order == null and .alone_us == .stake_us)'
	holds 'all(.rows[] | select(.stake_us == null); .basis == null and .alone_us == null)'

	exits 0 digest job -o job.npuscope
	exits 0 show findings job.npuscope --format json
	holds 'all(.rows[]; .basis != "replay")'
	noted '' 'stakes are sums'
}

test_sums_together_never_pass_the_step() {
	plant '{type: "NonZero", core: "AI_CPU", us: 1000}, {type: "TransData", us: 1000, gap_us: 400}'
	local steps
	steps=$(find job -name step_trace_time.csv)
	printf '%s\n' "$STEP_HEADER" 1,3000,0,0,0,100,0,0 2,3000,0,0,0,100,0,0 >"$steps"

	exits 0 show findings job --no-replay --format json
	holds '([.rows[].alone_us] | add) > 3100 and ([.rows[].stake_us] | add | . <= 3100 and . > 3099)'
}

test_the_hosts_fixes_pay_only_after_the_late_rank() {
	needs_real_captures
	exits 0 show findings "$CAPTURES/pytorch-text-level2" --format json
	holds 'finding("slow-rank") | .order == 1 and .stake_us > 68000 and .stake_us < 90000 and (.assumed | not)'
	holds 'finding("tiny-launches") | .after == "slow-rank" and .alone_us < 1500 and .stake_us > 10000 and
		(.evidence | contains("pays only after slow-rank"))'
	holds 'finding("format-conversion").alone_us < 100'
}

test_the_stage_that_sets_the_pace_counts_in_full() {
	needs_real_captures
	exits 0 show findings "$CAPTURES/pytorch-llm-4rank" --format json
	holds 'finding("format-conversion").alone_us | . > 35000 and . < 45000'
	holds 'finding("pipeline-wait").alone_us | . > 60000 and . < 120000'
	holds 'finding("memory-bound") | .assumed and (.evidence | contains("assumed speed-up"))'
}

test_a_faster_kernel_does_not_help_a_host_bound_job() {
	needs_real_captures
	exits 0 show findings "$CAPTURES/pytorch-5step" --format json
	holds '.rows[0].area == "hostbound"'
	gives true '.rows[0].saved_us < 1' what-if "$CAPTURES/pytorch-5step" --change 'type~MatMul:2'
}

run_tests
