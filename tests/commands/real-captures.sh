#!/bin/bash
# shellcheck source=tests/lib.sh
. "$(dirname "$0")/../lib.sh"
# shellcheck source=tests/refusals.sh
. "$SOURCE/tests/refusals.sh"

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

INVALID='msprof-not-stopped pytorch-partial-copy'
BOARD='opprof-board opprof-board-nested'
SINGLE_KERNEL="$BOARD opprof-simulator opprof-simulator-lines"
STEPS_ONLY='cluster-16rank pytorch-steps-only'
TOTALS_ONLY='loose-310p-prefill loose-moe'
NO_DEVICE_WORK='msprof-no-kernels msprof-placeholders'
KERNELS_WITHOUT_TRACE='excerpts pytorch-llm-4rank'
NO_TRACE="$STEPS_ONLY $TOTALS_ONLY $SINGLE_KERNEL $KERNELS_WITHOUT_TRACE"
MSPROF_ONE_DEVICE='msprof-310b msprof-db-only msprof-l0-ascendc msprof-l0-pypto msprof-output-only'
WITH_MEMORY='pytorch-db-level0 pytorch-db-level2 pytorch-text-level0 pytorch-text-level2'
ALL="$INVALID $NO_TRACE $NO_DEVICE_WORK $MSPROF_ONE_DEVICE $WITH_MEMORY msprof-old-layout pytorch-5step"

# without 'WORD...' WORD...: prints the first list less the other words.
without() {
	local word
	for word in $1; do
		[[ " ${*:2} " = *" $word "* ]] || echo "$word"
	done
}

refusals_of_every_capture() {
	refuses 1 'Found no plog files' hccl-log "$ALL"
	refuses 1 'Found no scheduler trace' 'threads interrupts' "$ALL"
	refuses 1 'Found no profile of host functions' 'functions callers function-tree profiles' "$ALL"
	refuses 1 'Found no CPU counters' 'counters counter' "$ALL"
	refuses 2 'A comparison needs two sides' diff "$ALL"
	refuses 1 'Name one CSV file' csv "$(without "$ALL" "$STEPS_ONLY" loose-moe msprof-not-stopped opprof-simulator-lines)"

	# Only the views of the files themselves look at an invalid capture.
	refuses 3 'the profiler did not stop' "$(without "${views[*]}" validity summary files tree csv notes)" "$INVALID"
}

refusals_of_steps_and_kernels() {
	local of_steps='ranks map steps excess' of_totals='operators categories matmuls roofline'
	local of_calls='durations outliers kernels call launch' of_starts='sequences gap-causes gaps gap layers layer-times schedule stages'
	local of_iterations='phases iterations iteration' of_replays='critical-path critical-calls what-if'

	refuses 1 'Found no step times' "$of_steps" "loose-moe $SINGLE_KERNEL"
	refuses 1 'Found no step times' verdict loose-moe
	refuses 1 'the files gave no step times' "verdict $of_steps" "$NO_DEVICE_WORK"
	refuses 1 'No rule has the data' 'findings rules' "$NO_DEVICE_WORK opprof-simulator-lines"

	refuses 1 'Found no kernel table' "$of_totals $of_calls $of_starts $of_iterations $of_replays" "$STEPS_ONLY $SINGLE_KERNEL"
	refuses 1 'Found no kernel table' timeline pytorch-steps-only
	refuses 1 'Found no kernel table' model "$STEPS_ONLY $SINGLE_KERNEL"
	refuses 1 'No compute kernel was recorded' "$of_totals" "$NO_DEVICE_WORK"
	refuses 1 'op_statistic has totals only' "$of_calls" "$TOTALS_ONLY"
	refuses 1 'No call in scope has a start time' "timeline $of_starts $of_replays" "$TOTALS_ONLY $NO_DEVICE_WORK"
	refuses 1 'Found no iterations' "$of_iterations" "$ALL"
}

refusals_of_communication() {
	refuses 1 'Found no communication calls' 'stragglers collectives collective-calls arrivals' \
		"$TOTALS_ONLY $SINGLE_KERNEL pytorch-steps-only"
	refuses 1 'No communication call was recorded' stragglers "$MSPROF_ONE_DEVICE $NO_DEVICE_WORK pytorch-5step"
	refuses 1 'That needs the kernels of the rank and of another' excess \
		"$STEPS_ONLY $KERNELS_WITHOUT_TRACE $MSPROF_ONE_DEVICE loose-310p-prefill pytorch-5step"
	refuses 1 'Found no links' links \
		"$(without "$ALL" cluster-16rank pytorch-db-level0 pytorch-db-level2 pytorch-llm-4rank pytorch-text-level2)"
}

refusals_of_the_host() {
	refuses 1 'Found no host calls' 'launch host-operators call-tree python-tree flame' "$NO_TRACE"
	refuses 1 'no link from this kernel to a host call' launch msprof-old-layout
	refuses 1 'Found no CANN calls' host-api "$(without "$NO_TRACE" pytorch-llm-4rank) pytorch-text-level0"
	refuses 1 'Found no user ranges' ranges "$NO_TRACE"
}

refusals_of_the_device() {
	local no_memory
	no_memory=$(without "$ALL" "$WITH_MEMORY" pytorch-llm-4rank)
	refuses 1 'Found no memory records' 'memory memory-use allocations' "$no_memory"
	refuses 1 'Found no memory by module' memory-modules "$no_memory"

	refuses 1 'Found no system counters' 'system samples' "$NO_TRACE"
	refuses 1 'Found no device tasks' task-time "$NO_TRACE"
	refuses 1 'Found no step_trace data' step-trace "$NO_TRACE msprof-db-only pytorch-db-level0 pytorch-db-level2"
	refuses 1 'Found no fusion_op file' fusion-op "$ALL"
	refuses 1 'Found no prof_rule file' prof-rule "$(without "$ALL" msprof-310b "$NO_DEVICE_WORK")"
}

refusals_of_a_single_kernel() {
	refuses 1 'Found neither instructions nor metrics' 'cores pipes limits' "$(without "$ALL" excerpts "$BOARD" opprof-simulator)"
	refuses 1 'Found neither instructions nor metrics' 'verdict timeline' opprof-simulator-lines
	refuses 1 'Found no instruction pipeline' timeline "$BOARD"
	refuses 1 'Found no simulated instructions' 'instructions stalls' "$(without "$ALL" opprof-simulator)"
	refuses 1 'Found no instruction pipeline' instruction "$(without "$ALL" opprof-simulator)"
	refuses 1 'Found no source lines' 'lines source' "$(without "$ALL" opprof-simulator-lines)"
	refuses 1 'Found no on-board metrics' 'blocks metrics' "$(without "$ALL" excerpts "$BOARD")"
}

test_every_view_answers_or_gives_the_expected_refusal() {
	needs_real_captures
	list_views
	refusals_of_every_capture
	refusals_of_steps_and_kernels
	refusals_of_communication
	refusals_of_the_host
	refusals_of_the_device
	refusals_of_a_single_kernel

	# An emulator is slow to start, so it gets one capture of each kind.
	local captures=$ALL capture view
	[ -z "${EMULATED-}" ] || captures='pytorch-text-level2 pytorch-db-level2 msprof-310b opprof-board opprof-simulator'

	for capture in $captures; do
		for view in "${views[@]}"; do
			answers_or_refuses "$view" "$CAPTURES/$capture" --top 3
		done
	done
}

test_stakes_fit_in_the_step_and_a_large_loss_has_some() {
	needs_real_captures
	local capture
	for capture in "$CAPTURES"/*/; do
		npuscope show findings "$capture" --format json >findings.json 2>/dev/null || continue
		npuscope show verdict "$capture" --format json >verdict.json 2>/dev/null || echo '{"rows": []}' >verdict.json
		jq -es '([.[0].rows[].stake_pct] | add // 0) as $stakes | ([.[1].rows[] | .free_pct, .communication_pct] | add // 0) as $lost |
			$stakes <= 100.5 and ($lost < 25 or $stakes >= 5)' findings.json verdict.json >/dev/null || fail "$capture"
	done
}

test_findings_and_verdicts_point_at_what_the_files_show() {
	needs_real_captures
	gives '"mte2"' '.rows[0].verdict' show verdict "$CAPTURES/opprof-board"
	gives '"ranks"' '.rows[0].view' show findings "$CAPTURES/cluster-16rank" --filter id=pipeline-wait
	gives 'false' 'any(.rows[].advice; test("torch.npu|msprof"))' show findings "$CAPTURES/../host/nsys/csv-old-names-a100"
}

test_the_plan_names_the_device_step_where_the_hosts_is_longer() {
	needs_real_captures
	exits 0 show findings "$CAPTURES/pytorch-text-level2"
	has out "the device's is 129.3 ms"
	exits 0 show findings "$CAPTURES/pytorch-llm-4rank"
	lacks out "the device's is"
}

run_tests
