#!/bin/bash
# The replay of a step: the critical path, and what a change would save. A made-up job that is run again with the
# change gives the true answer.
# shellcheck source=tests/lib.sh
. "$(dirname "$0")/../lib.sh"

RECIPE=$SOURCE/tests/machine.json
HOST_CAPTURES=$CAPTURES/../host
FORMS='The forms are host:F, network:F, KEY=VALUE[+KEY=VALUE]:F, op=COLLECTIVE:F, on-time:RANK, layers:N,N,...'

SLOW_HOST='.machine.host_us = 400'
SLOW_LOADER='.late = [{rank: 2, cause: "loader", us: 6000}]'
SLOW_DEVICE='.late = [{rank: 2, cause: "compute", slower_pct: 60}]'

# true_step JQ_FILTER [CHANGE...]: the mean step, in microseconds, of that job when it is run with the changes.
true_step() { jq "$1 | .changes = \$ARGS.positional" "$RECIPE" --args "${@:2}" | "$BUILD/tests/make-job" --step; }

# near JQ_FILTER WANT PERCENT: the filter's result on the JSON of the last run is within so many percent.
near() {
	jq -e --argjson want "$2" --argjson percent "$3" "(($1) - \$want | fabs) <= (\$want | fabs) * \$percent / 100" \
		out >/dev/null || fail "$1 is $(jq -c "$1" out), which is not within $3% of $2"
}

# holds JQ_FILTER: on the JSON of the last run.
holds() { jq -e "$1" out >/dev/null || fail "false: $1" "$(head -c 3000 out)"; }

# predicts JQ_FILTER CHANGE: the last what-if has that job's step after the change, and what it saves, within 2%.
predicts() {
	local row=".rows[] | select(.change == \"$2\")" before after
	before=$(true_step "$1")
	after=$(true_step "$1" "$2")
	near "$row | .new_step_us" "$after" 2
	near "$row | .saved_us" "$(jq -n "$before - $after")" 2
}

# replays_with_the_host PATH: and with an error under 1%.
replays_with_the_host() {
	exits 0 show critical-path "$1" --width 200
	grep -qE '^Replayed with the host: error [-+]0\.[0-9]+% in the step' out || fail "$1: $(head -n 1 out)"
	lacks err 'from kernels alone'
}

test_the_critical_path_adds_up_to_the_step_in_every_grouping() {
	job
	local step keys
	step=$(true_step .)

	for keys in cause rank type name,shapes host code cause,rank,type,host,code; do
		exits 0 show critical-path job --group-by $keys --format json
		holds '.rows | length > 1'
		near '[.rows[].time_us] | add' "$step" 0.1
		near '[.rows[].share_pct] | add' 100 0.01
	done
}

test_a_synchronisation_shows_by_its_timing_without_canns_calls() {
	job
	local file
	for file in job/*/"$OUT"/trace_view.json; do
		edit_json "$file" 'map(select(.ph != "X" or (.name | test("^(AscendCL|Node|Runtime)@") | not)) |
			if .name == "aten::_local_scalar_dense" then .name = "aten::copy_" else . end)'
	done

	replays_with_the_host job
	exits 0 what-if job --change type=MatMulV3:2 --format json
	predicts . type=MatMulV3:2
}

test_each_step_lasts_until_its_kernels_end_when_the_host_runs_ahead() {
	local ahead='del(.blocks[-1]) | .steps = 4' step
	job "$ahead"

	for step in 2 3 4; do
		exits 0 what-if job --step $step --change host:2 --format json
		near '.rows[0].step_us' "$(true_step "$ahead")" 5
		holds '.rows[0].saved_pct | fabs < 1'
	done
}

test_any_test_of_op_picks_transfers() {
	job
	exits 0 what-if job --change 'op~Reduce:2' --change 'op!=broadcast:2' --format json
	near '.rows[0].new_step_us' "$(true_step . network:2)" 2
	near '.rows[1].new_step_us' "$(true_step . network:2)" 2
	exits 2 what-if job --change 'type=Cast+op~Reduce:2'
}

test_waits_for_ranks_that_are_left_out_get_a_warning() {
	job "$SLOW_DEVICE | .outputs = \"text\""
	exits 0 what-if job --change network:inf
	lacks err 'counts as transfer'

	rm job/*/"$OUT"/communication*.json
	exits 0 what-if job --rank 0 --change network:inf
	has err 'waiting for those counts as transfer'
}

test_the_critical_path_has_only_the_work_that_sets_the_pace() {
	job
	gives '["transfer","compute","copy"]' '[.rows[:3][].cause]' show critical-path job
	near '.rows[0].time_us' $((8 * 700)) 2

	# The eight allReduces hide seven of the eight backward matmuls.
	exits 0 show critical-path job --group-by type --format json
	near '.rows[] | select(.type == "MatMulV3").time_us' $((8 * 260 + 520)) 2
	near '.rows[] | select(.type == "Cast").time_us' $((8 * 60)) 2
}

test_a_host_bound_job_names_the_function_and_the_line() {
	job '.blocks[1].ops[2] += {stall: "model.py(88): pad_batch", gap_us: 1500}'
	gives '"host"' '.rows[0].cause' show critical-path job
	gives '["model.py(88): pad_batch","model.py: pad_batch"]' '.rows[0] | [.host, .code]' \
		show critical-path job --group-by host,code
	near '.rows[0].time_us' $((8 * 1500)) 2
}

test_a_late_rank_is_named_with_its_cause() {
	job "$SLOW_LOADER"
	gives '["host",2,true,"train.py: train_step"]' '.rows[0] | [.cause, .rank, (.host | test("DataLoader")), .code]' \
		show critical-path job --group-by cause,rank,host,code
	near '.rows[0].time_us' 6000 5

	rm -r job
	job "$SLOW_DEVICE"
	gives '["compute",2,true]' '.rows[0] | [.cause, .rank, .share_pct > 90]' show critical-path job --group-by cause,rank
}

test_the_critical_path_after_a_change_adds_up_to_the_new_step() {
	job "$SLOW_HOST"
	gives '["host",true]' '.rows[0] | [.cause, .share_pct > 90]' show critical-path job
	gives '"transfer"' '.rows[0].cause' show critical-path job --change host:inf
	near '[.rows[].time_us] | add' "$(true_step "$SLOW_HOST" host:inf)" 2

	exits 0 show critical-path job --change host:inf
	has out 'After host:inf.'
}

test_critical_calls_are_in_time_order_and_cross_ranks() {
	# Rank 1 is the last to reach the first allReduce, and rank 3 the last to reach the second.
	local recipe='.clock_skew_us = 0 | .blocks = [{ops: [
		{type: "Start", us: 100}, {type: "First", us: 2000, ranks: "1"}, {collective: "allReduce", mb: 1, us: 300},
		{type: "Second", us: 3000, ranks: "3"}, {collective: "allReduce", mb: 1, us: 300}, {synchronize: "stream"}]}]'
	job "$recipe"

	gives '[[1,"First"],[3,"Second"],[1,"First"],[3,"Second"],[1,"First"],[3,"Second"]]' \
		'[.rows[] | select(.cause == "compute" and .type != "Start") | [.rank, .type]]' show critical-calls job
	near '[.rows[].time_us] | add' "$(true_step "$recipe")" 0.1

	# Each rank counts from its first task, so starts compare exactly only within a rank.
	holds '.rows | group_by(.rank) | all(map(.start_us) | . == sort)'
	holds '[.rows[] | select(.duration_us > 200).start_us] | length == 12 and . == sort'
}

test_each_change_and_all_together_match_a_rerun() {
	job "$SLOW_HOST"
	gives '["host:2","type=ApplyAdamWV2:3","network:2","all"]' '[.rows[].change]' \
		what-if job --change host:2 --change type=ApplyAdamWV2:3 --change network:2
	near '.rows[0].step_us' "$(true_step "$SLOW_HOST")" 0.1

	predicts "$SLOW_HOST" host:2
	predicts "$SLOW_HOST" type=ApplyAdamWV2:3
	predicts "$SLOW_HOST" network:2
	near '.rows[3].new_step_us' "$(true_step "$SLOW_HOST" host:2 type=ApplyAdamWV2:3 network:2)" 2

	gives '["host:2"]' '[.rows[].change]' what-if job --change host:2
}

test_kernel_tables_alone_predict_changes_of_the_device() {
	job '.outputs = "text"'
	exits 0 what-if job --change type=MatMulV3:2 --change network:2 --format json
	noted '' '4 of 4 ranks are replayed from kernels alone'
	predicts . type=MatMulV3:2
	predicts . network:2
}

test_a_slower_change_saves_a_negative_time() {
	job
	gives '[true,true]' '[.rows[:2][] | .saved_us < 0 and .saved_pct < 0]' what-if job --change network:0.5 --change rank=3:0.5
	predicts . network:0.5
	predicts . rank=3:0.5
}

test_the_usual_changes_are_ranked() {
	job "$SLOW_HOST"
	gives '[["host:inf","transfer"],["host:2","transfer"],["class=compute:2","host"]]' '[.rows[:3][] | [.change, .limit]]' \
		what-if job
	holds '[.rows[].saved_us] | length > 5 and . == (sort | reverse)'
	predicts "$SLOW_HOST" host:inf
}

# is_no_change CHANGE REASON
is_no_change() {
	exits 2 what-if job --change host:2 --change "$1"
	has err "\"$1\" is not a change. ${2:+$2 }$FORMS"
	same "$(cat out)" ''
}

test_a_wrong_change_is_a_usage_error_that_shows_the_forms() {
	job '.outputs = "text"'
	local change
	for change in '' faster host type=Cast Cast:2 fix:; do
		is_no_change "$change" ''
	done
	for change in host: host:0 host:-1 network:fast type=Cast:0.0001 fix:slow-rank:0; do
		is_no_change $change 'Its speed must be a number from 0.001 up, or inf.'
	done
	is_no_change on-time:last 'Its rank must be a number, or all.'
	is_no_change rank=last:2 '"last" is not a value of rank.'
	is_no_change op=allReduce+type=Cast:2 'type is not one of its keys: name op.'

	exits 2 show critical-path job --change colour=red:2
	has err 'colour is not one of its keys: type name shapes'
	has err "$FORMS"
}

test_an_option_is_refused_where_it_has_no_effect() {
	job '.outputs = "text"'
	exits 2 show operators job --change host:2
	has err 'operators takes no --change; what-if, critical-path and critical-calls do.'
	exits 2 what-if job --no-replay
	has err '--no-replay does not apply to what-if.'
}

# matches_nothing CHANGE MESSAGE_PART
matches_nothing() {
	exits 1 what-if job --change host:2 --change "$1"
	has err "$1 $2"
	same "$(cat out)" ''
}

test_a_change_that_matches_nothing_says_so() {
	job '.outputs = "text"'
	matches_nothing type=Conv2D:2 'matches no kernel'
	matches_nothing type=Cast+rank=9:2 'matches no kernel'
	matches_nothing op=allGather:2 'matches no communication call'
	matches_nothing on-time:9 'names a rank that is neither captured nor waited for'
	matches_nothing on-time:all 'changes nothing'
	matches_nothing fix:aicpu 'names no finding whose fix can be replayed'
}

test_a_digest_says_that_a_replay_needs_the_raw_data() {
	job '.outputs = "text"'
	exits 0 digest job -o a.npuscope
	exits 1 what-if a.npuscope --change host:2
	has err 'That needs the raw data, and a digest holds only totals'
	same "$(cat out)" ''
}

# event CATEGORY NAME START DURATION CORRELATION: of a Kineto trace, and a comma.
event() {
	echo "{\"ph\": \"X\", \"cat\": \"$1\", \"name\": \"$2\", \"pid\": 1, \"tid\": 5, \"ts\": $3, \"dur\": $4,
		\"args\": {\"device\": 0, \"stream\": 7, \"correlation\": $5}},"
}

test_graph_launches_fall_back_to_kernels_alone() {
	local kernel
	{
		echo '{"schemaVersion": 1, "traceEvents": ['
		event cuda_runtime cudaGraphLaunch 0 50 1
		for kernel in {1..20}; do event kernel sgemm $((kernel * 100)) 100 1; done
		echo '{"ph": "M", "name": "process_name", "pid": 1, "args": {"name": "python"}}]}'
	} >trace.json

	gives '[2000,1000]' '.rows[0] | [.step_us, .new_step_us]' what-if trace.json --change type=sgemm:2
	noted '' 'from kernels alone, so every gap counts as the host'
	noted '' 'the job launches whole graphs'
}

test_a_small_memory_limit_replays_a_stated_sample() {
	# Two ranks make 49 calls each in a step, and 40,000 calls are always replayed.
	local recipe='.outputs = "kernels" | .ranks = 2 | .groups[0].size = 2 | .steps = 420'
	job "$recipe"

	exits 0 what-if job --change type=Cast:2 --memory-limit 1M --format json
	noted '' 'to keep within the memory limit, only the first 408 of 420 steps are replayed'
	near '.rows[0].saved_us' $((8 * 30)) 2

	exits 1 show critical-path job --memory-limit 1M --step 419
	has err 'Only the first 408 steps fit the memory limit'
}

test_a_rank_without_a_kernel_table_takes_the_changes_of_its_replica() {
	job '.without_kernels = "3" | .without_trace = "3"'

	# If rank 3 stayed as measured, the others would wait for it and the change would save nothing.
	exits 0 what-if job --change type=MatMulV3:2 --format json
	noted '' 'ranks with no kernel table take the kernels and the changes of a replica: 3'
	predicts . type=MatMulV3:2
}

test_a_late_rank_that_was_not_captured_can_be_put_on_time() {
	job "$SLOW_LOADER | .uncaptured = \"2\""
	gives '["late-rank",2]' '.rows[0] | [.cause, .rank]' show critical-path job --group-by cause,rank
	noted '' 'arrive as measured, unless they are put on time: 2'

	exits 0 what-if job --change on-time:2 --change type=Cast:2 --format json
	predicts "$SLOW_LOADER" on-time:2
	near '.rows[2].new_step_us' "$(true_step "$SLOW_LOADER" on-time:2 type=Cast:2)" 2

	# The casts pay only once the rank is on time.
	holds '.rows[1].saved_us | fabs < 5'
	near '.rows[1].saved_on_time_us' $((8 * 30)) 2
}

test_differing_clocks_do_not_change_the_answer() {
	local skew table
	for skew in 0 5000000; do
		rm -rf job
		job "$SLOW_DEVICE | .machine.ranks_per_clock = 1 | .clock_skew_us = $skew"
		for table in job/*/"$OUT"/kernel_details.csv; do sed -n 2p "$table"; done >"first-kernels-$skew"

		exits 0 what-if job --change on-time:2 --change network:2 --format json
		predicts "$SLOW_DEVICE" on-time:2
		jq -c '[.rows[] | .step_us, .saved_us | round]' out >"answers-$skew"

		exits 0 show critical-path job --group-by cause,rank --format json
		jq -c '[.rows[:2][] | .cause, .rank, (.time_us | round)]' out >>"answers-$skew"
	done

	! cmp -s first-kernels-0 first-kernels-5000000 || fail 'the clocks are alike'
	same "$(cat answers-5000000)" "$(cat answers-0)"
}

test_every_view_prints_the_error_and_the_unexplained_share() {
	job
	local view
	for view in critical-path critical-calls what-if; do
		exits 0 show $view job --top 1 --width 200
		grep -qE '^Replayed with the host: error [-+]0\.0.% in the step and 0\.[0-9]+ us in a typical start, unexplained 0\.0%\.$' out ||
			fail "$view: $(head -n 1 out)"
	done

	rm job/*/"$OUT"/trace_view.json
	exits 0 what-if job --top 1 --width 200
	grep -qE '^Replayed from kernels alone, with gaps as measured: error [-+]0\.00%, unexplained 0\.0%\. Gains are rough' out ||
		fail "$(head -n 1 out)"
}

test_real_llm_spends_little_of_its_path_in_transfers() {
	needs_real_captures
	exits 0 show critical-path "$CAPTURES/pytorch-llm-4rank" --format json
	near '.rows[] | select(.cause == "transfer").share_pct' 13 5

	exits 0 what-if "$CAPTURES/pytorch-llm-4rank" --change category=conversion:inf --format json
	near '.rows[0].saved_us' 39000 3
	noted '' 'the changes of a replica: 1, 3'

	exits 1 what-if "$CAPTURES/pytorch-llm-4rank" --change rank=3:2
	has err 'names a rank with no kernel table'
}

test_real_set_up_moves_with_a_faster_host() {
	needs_real_captures
	exits 0 what-if "$CAPTURES/msprof-l0-pypto" --change host:2 --format json
	near '.rows[0].saved_us' 25400 3
	near '.rows[0].error_pct' 0.09 20
}

test_real_poor_fit_is_called_rough() {
	needs_real_captures
	exits 0 show critical-path "$CAPTURES/msprof-l0-ascendc" --format json
	noted '' 'take its answers as rough'
}

test_real_usual_changes_are_gains_and_are_ranked_even_without_an_answer() {
	needs_real_captures
	gives true 'all(.rows[]; .saved_us >= 0)' what-if "$CAPTURES/pytorch-text-level0"
	gives '["host:inf",null]' '.rows[0] | [.change, .saved_us]' what-if "$HOST_CAPTURES/kineto/two-ranks"
}

test_real_fast_host_pays_only_once_the_late_ranks_are_on_time() {
	needs_real_captures
	exits 0 what-if "$CAPTURES/pytorch-text-level2" --change host:inf --change on-time:5 --format json
	near '.rows[0].saved_us' 1100 10
	near '.rows[0].saved_on_time_us' 35000 5
	near '.rows[1].saved_us' 76000 3
}

test_real_database_keeps_the_synchronisation_of_a_side_thread() {
	needs_real_captures
	exits 0 what-if "$CAPTURES/pytorch-db-level2" --change on-time:4 --format json
	near '.rows[0].saved_us' 62000 3
}

test_real_databases_whose_starts_differ_a_little_name_the_same_calls() {
	needs_real_captures
	gives '["allReduce"]' '[.rows[].type]' show critical-path "$CAPTURES/pytorch-db-level2" --group-by type --filter cause=transfer
}

test_real_gpu_captures_replay_with_the_host() {
	needs_real_captures
	replays_with_the_host "$HOST_CAPTURES/nsys/sqlite-2026-nccl"
	replays_with_the_host "$HOST_CAPTURES/kineto/two-ranks"
	replays_with_the_host "$HOST_CAPTURES/kineto/rocm"
}

test_real_captures_are_refused_the_host_with_the_reason() {
	needs_real_captures
	exits 0 show critical-path "$CAPTURES/msprof-output-only"
	has out 'Replayed from kernels alone'
	has err 'a replay with the host misses the step by'
	has err 'where the limits are 10% and 20%'

	exits 0 show critical-path "$CAPTURES/msprof-old-layout"
	has out 'Replayed from kernels alone'
	has err 'the job launches whole graphs, whose tasks have no launches of their own'
}

test_a_slow_card_is_not_said_to_get_more_data_where_calls_overlap_computing() {
	local slower
	for slower in 20 60 150; do
		rm -rf job
		job "$SLOW_DEVICE | .late[0].slower_pct = $slower"
		exits 0 show findings job --format json
		holds 'any(.rows[]; .id == "slow-rank" and (.evidence | contains("Its shapes are the same as theirs")))'
		holds 'all(.rows[]; .id != "data-imbalance")'
	done
}

test_a_hidden_wait_that_delays_queued_calls_is_blamed_on_the_late_rank() {
	local norm='.blocks[3].ops |= [{collective: "allReduce", group: "dp", mb: 0.001, us: 20, hidden: true}] + .'
	local network late gain

	for network in '.blocks[2].ops[2].us = 1500' ".blocks[2].ops[2].us = 1500 | $norm" ".blocks[2].ops[2].us = 550 | $norm"; do
		for late in '.late = [{rank: 2, cause: "loader", us: 2500}]' "$SLOW_DEVICE"; do
			rm -rf job
			job "$network | $late"
			gain=$(jq -n "$(true_step "$network | $late") - $(true_step "$network")")
			exits 0 show stragglers job --format json
			holds '[.rows[] | select(.slow).rank] == [2]'
			near '.rows[0].waited_for_us' "$gain" 10
		done

		rm -rf job
		job "$network"
		gives '[]' '[.rows[] | select(.slow)]' show stragglers job
	done
}

test_each_late_rank_whose_clock_drops_is_told_so() {
	local rank slow='[.rows[] | select(.id == "slow-rank")]'
	job "$SLOW_DEVICE | .late += [.late[0] | .rank = 1] | .outputs = \"db\""
	exits 0 show findings job --format json
	holds "$slow"' | length == 2 and all(.evidence | contains("core clock") | not)'

	# Their kernels take 1.6 times as long, at 1/1.6 of the clock.
	for rank in 1 2; do
		sqlite3 job/*/$OUT/ascend_pytorch_profiler_$rank.db \
			'insert into AICORE_FREQ select deviceId, timestampNs + 1, 1031 from AICORE_FREQ'
	done
	exits 0 show findings job --format json
	holds "$slow"' | length == 2 and all(.evidence | test("from 1650 to 1031 MHz, which explains (4.9|5.0)"))'
	holds "$slow"' | all(.advice | contains("power and cooling"))'
}

run_tests
