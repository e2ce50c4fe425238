#!/bin/bash
# shellcheck source=tests/lib.sh
. "$(dirname "$0")/../lib.sh"

test_the_four_rank_llm_is_communication_bound() {
	needs_real_captures
	gives '["communication",43.25]' '.rows[0] | [.verdict, .communication_pct]' show verdict "$CAPTURES/pytorch-llm-4rank"
	gives '[[0,0,0],[1,1,0],[2,4,1],[3,5,1]]' '[.rows[] | [.rank, .device, .pp]]' show ranks "$CAPTURES/pytorch-llm-4rank"
	gives '["MatMulV3",564,"2 of 4 ranks"]' '[.rows[0].type, .rows[0].calls, .coverage]' show operators "$CAPTURES/pytorch-llm-4rank"
}

test_derived_steps_match_the_profilers_own() {
	needs_real_captures
	local output
	for output in "$CAPTURES"/pytorch-{5step,text-level0,text-level2}/*/"$OUT"; do
		npuscope show steps "$output/step_trace_time.csv" --format json >reported
		npuscope show steps "$output/kernel_details.csv" --format json >derived
		jq -es '[.[].rows] | transpose | all(.[1].source == "derived" and
			([("computing_us", "communication_us", "free_us") as $part | .[0][$part] - .[1][$part] | fabs] | max < 0.3))' reported derived
	done
}

test_every_view_answers_or_explains_on_every_capture() {
	needs_real_captures
	local capture view status
	for capture in "$CAPTURES"/*; do
		for view in $(npuscope views | cut -d' ' -f1 | grep -vx diff); do
			status=0
			npuscope show "$view" "$capture" --top 3 >out 2>err || status=$?
			[ $status = 0 ] || { [[ $status = [134] ]] && [ -s err ]; } || fail "$view of $capture: $status" "$(cat err)"
		done
	done
}

test_findings_and_verdicts_point_at_what_the_files_show() {
	needs_real_captures
	gives '"mte2"' '.rows[0].verdict' show verdict "$CAPTURES/opprof-board"
	gives '"ranks"' '.rows[0].view' show findings "$CAPTURES/cluster-16rank" --filter id=pipeline-wait
	gives 'false' 'any(.rows[].advice; test("torch.npu|msprof"))' show findings "$CAPTURES/../host/nsys/csv-old-names-a100"
}

run_tests
