#!/bin/bash
# A pipeline's schedule, and what other layers or micro-batches would do, against a rerun of the same made-up job.
# shellcheck source=tests/lib.sh
. "$(dirname "$0")/../lib.sh"

# pipeline LAYERS MICRO_BATCHES [OUTPUTS]: ./job, with a rank for each number in LAYERS, such as 6,2.
pipeline() {
	rm -rf job
	job "[$1] as \$layers | (\$layers | length) as \$stages |
		def blocks(\$pass; ops): range(\$stages) as \$stage |
			{pass: \$pass, repeat: \$layers[\$stage], ops: [ops | .ranks = (\$stage | tostring)]};
		{name, seed: 5, ranks: \$stages, steps: 2, noise_pct: 2, clock_skew_us: 900000, outputs: \"${3:-text}\",
		machine: {host_us: 5, ranks_per_clock: 1}, groups: [{name: \"pp\", size: \$stages, stride: 1}],
		pipeline: {group: \"pp\", micro_batches: $2, us: 100, mb: 1},
		blocks: [blocks(\"forward\"; {type: \"RmsNorm\", us: 50}, {type: \"FlashAttentionScore\", us: 450},
				{type: \"MatMulV3\", us: 500}),
			blocks(\"backward\"; {type: \"MatMulV3\", us: 1000}, {type: \"FlashAttentionScoreGrad\", us: 900},
				{type: \"RmsNormGrad\", us: 100}),
			{ops: [{type: \"ApplyAdamW\", us: 200}, {synchronize: \"stream\"}]}]}"
}

# blocks STAGE WANT [ARG...]: the stage's passes in its first step.
blocks() {
	gives "\"$2\"" ".rows[0].step as \$step |
		[.rows[] | select(.stage == $1 and .step == \$step).block // empty] | join(\" \")" show schedule job "${@:3}"
}

step_us() {
	exits 0 what-if job --change "$1" --format json
	jq '.rows[0].new_step_us' out
}

# predicts CHANGE LAYERS MICRO_BATCHES: within 3%, the change gives ./job the step of a job with that shape.
predicts() {
	local predicted rerun
	predicted=$(step_us "$1")
	pipeline "$2" "$3" "${4-}"
	rerun=$(step_us host:1)
	jq -ne "($predicted / $rerun - 1 | fabs) < 0.03" >/dev/null || fail "$1 predicts $predicted us, and a rerun takes $rerun"
}

test_each_stage_has_its_blocks_in_order() {
	pipeline 2,2,2 4
	blocks 0 'F1 F2 F3 B1 F4 B2 B3 B4 Opt'
	blocks 2 'F1 B1 F2 B2 F3 B3 F4 B4 Opt'
	blocks 1 'F1 F2 B1 B2' --change micro-batches:2

	exits 0 show schedule job --ascii
	grep -qE '^stage 2 \|\.+~*F1#+B1=+' out || fail "$(cat out)"
}

test_even_stages_wait_as_long_as_the_theory_says() {
	pipeline 4,4,4,4 6
	gives '[33]' '[.rows[].even_bubble_pct | round] | unique' show stages job
	gives true 'all(.rows[]; (.bubble_pct - 33.3 | fabs) < 2.5 and .imbalance_us < 0.12 * .bubble_us)' show stages job
	gives true 'all(.rows[]; (.warm_up_us + .imbalance_us + .drain_us - .bubble_us | fabs) < 0.01)' show stages job
}

test_a_light_stage_waits_for_the_imbalance() {
	pipeline 2,6 8
	gives '[true,false]' '[.rows[] | .imbalance_us > 0.8 * .bubble_us]' show stages job

	exits 0 show findings job --filter id=pipeline-wait --format json
	has out 'more than stage 0: attention'
	has out 'Pass --num-layer-list 4,4 '
	gives '["layers:4,4"]' '[.rows[].change]' what-if job --change layers:best
}

test_other_layers_and_micro_batches_are_predicted() {
	local outputs
	for outputs in text 'text trace'; do
		pipeline 6,2 6 "$outputs"
		predicts layers:4,4 4,4 6 "$outputs"
		predicts layers:1,7 1,7 6 "$outputs"
		predicts micro-batches:1 1,7 1 "$outputs"

		pipeline 3,2,4,3 3 "$outputs"
		predicts micro-batches:12 3,2,4,3 12 "$outputs"
		predicts layers:3,3,3,3 3,3,3,3 12 "$outputs"
	done
}

test_what_cannot_be_predicted_is_refused_with_the_reason() {
	pipeline 2,2 4
	exits 1 what-if job --change layers:1,1,2
	has err 'It needs a number for each stage; they now have 2,2.'
	exits 1 what-if job --change micro-batches:8 --rank 0
	has err 'No rank of stage 1 with a kernel table is in scope.'
	exits 1 show critical-path job --change layers:3,1
	has err 'what-if and schedule have that step'

	local change
	for change in layers: layers:2,,2 layers:-1,5 layers:2,x micro-batches:0 micro-batches:1.5 micro-batches:99999; do
		exits 2 what-if job --change $change
		has err 'It needs '
	done

	exits 0 what-if job --change layers:2,3 --format json
	noted '' 'the model has 4 layers, and this split gives it 5'
}

test_a_schedule_that_is_not_1f1b_is_drawn_but_not_predicted() {
	local forward='RmsNorm FlashAttentionScore' backward='FlashAttentionScoreGrad RmsNormGrad' type rows=() start=0
	for type in $forward hcom_send__1_0_1 $forward hcom_send__1_1_1 $backward hcom_receive__1_2_1 $backward; do
		rows+=("1,$type,$type,$([[ $type = hcom* ]] && echo HCCL || echo AI_CORE),$start,10,")
		start=$((start + 10))
	done
	kernels job/kernel_details.csv "${rows[@]}"

	blocks null 'F1 F2 B1 B2'
	exits 1 what-if job --change micro-batches:4
	has err 'stages are not known'

	capture 0 80 30 0
	mv job/kernel_details.csv "job/rank0_ascend_pt/$OUT"
	echo '{"parallel_group_info": {"g": {"group_name": "pp", "group_rank": 0, "global_ranks": [0]}}}' \
		>job/rank0_ascend_pt/profiler_metadata.json
	exits 1 what-if job --change micro-batches:4
	has err 'The passes of stage 0 are not in the order of 1F1B'
}

run_tests
