#!/bin/bash
# shellcheck source=tests/lib.sh
. "$(dirname "$0")/../lib.sh"

VECTOR='vector: [0.9, 0.1, 0.3, 0.2]'

test_a_healthy_job_has_no_findings() {
	plant ''
	gives '[]' .rows show findings job
	exits 0 show findings job
	has err 'No rule found 1% of the step'
}

test_ai_cpu() {
	plant '{type: "NonZero", core: "AI_CPU", shapes: "9", us: 200}'
	finds ai-cpu 2000
	plant '{type: "NonZero", core: "AI_CPU", shapes: "9", us: 15}'
	silent ai-cpu
}

test_format_conversion() {
	plant "{type: \"TransData\", us: 100, $VECTOR}, {type: \"Cast\", us: 50, $VECTOR}"
	finds format-conversion 1500
	same "$(jq -c '[.rows[].type]' evidence)" '["TransData","Cast"]'
	plant "{type: \"Cast\", us: 40, $VECTOR}"
	silent format-conversion
}

test_frequency_drop() {
	local output
	for output in trace db; do
		plant "{type: \"Gelu\", us: 400, mhz: 825, $VECTOR}" ".outputs = \"text $output\""
		finds frequency-drop 2000
		plant "{type: \"Gelu\", us: 400, mhz: 1600, $VECTOR}" ".outputs = \"text $output\""
		silent frequency-drop
	done
}

# 35% MFU, so half of its time goes at the good 70%.
half_speed() { echo "{type: \"MatMulV2\", shapes: \"4096,$1;$1,4096\", output: \"4096,4096\", us: ($1 * 0.35463), cube: [0.4, 0.2, 0.3, 0.9, 0.1]}"; }

test_cube_alignment() {
	plant "$(half_speed 2750)"
	finds cube-alignment 4876
	plant "$(half_speed 2816)"
	silent cube-alignment
}

test_low_mfu() {
	plant "$(half_speed 2816) | .us *= 2"
	finds low-mfu 14980
	plant "$(half_speed 2816)"
	silent low-mfu
}

test_time_is_charged_to_one_finding() {
	plant "$(half_speed 2750) | .us *= 2"
	finds cube-alignment 14628
	silent low-mfu
}

attention() {
	echo "{type: \"FlashAttentionScore\", shapes: \"2,8,2048,$1;2,8,2048,$1;2,8,2048,$1\", output: \"2,8,2048,8\", us: 400, cube: [0.85, 0, 0, 0, 0]}"
}

test_attention_alignment() {
	plant "$(attention 96)"
	finds attention-alignment 1000
	plant "$(attention 128)"
	silent attention-alignment
}

test_block_dim() {
	plant '{type: "Conv2D", shapes: "8", blocks: 21, us: 200, cube: [0.9, 0, 0, 0, 0]}'
	finds block-dim 950 --chip 910B4
	plant '{type: "Conv2D", shapes: "8", blocks: 40, us: 200, cube: [0.9, 0, 0, 0, 0]}'
	silent block-dim --chip 910B4
}

test_unstable_duration() {
	local gelu="{type: \"Gelu\", shapes: \"8\", us: 100, $VECTOR}"
	plant "$gelu" ".blocks += [{ops: [$gelu | .us = 900]}]"
	finds unstable-duration 800
	same "$(jq -c '[.rows[].duration_us]' evidence)" '[900,900]'
	plant "$gelu" ".blocks += [{ops: [$gelu | .us = 900 | .shapes = \"72\"]}]"
	silent unstable-duration
}

test_fusible_sequence() {
	local run="{type: \"Pow\", us: 30, $VECTOR}, {type: \"Add\", us: 50, $VECTOR}"
	plant "$run, {type: \"Rsqrt\", us: 20, $VECTOR}"
	finds fusible-sequence 500
	same "$(jq -c '[.rows[] | .sequence, .count]' evidence)" '["Pow Add Rsqrt",20]'
	plant "$run"
	silent fusible-sequence
}

test_scalar_bound() {
	plant '{type: "Index", us: 200, vector: [0.1, 0.9, 0.2, 0.1]}'
	finds scalar-bound 1400
	plant "{type: \"Index\", us: 200, $VECTOR}"
	silent scalar-bound
}

test_memory_bound() {
	plant '{type: "Add", us: 200, vector: [0.1, 0.1, 0.98, 0.4]}'
	finds memory-bound 1000
	plant "$(half_speed 2816)"
	silent memory-bound
}

test_dynamic_shape() {
	plant '{type: "Conv2D", state: "dynamic", us: 500, cube: [0.9, 0, 0, 0, 0]}'
	silent dynamic-shape
	sed -i 's/aclnnConv2D_//' job/*/$OUT/kernel_details.csv
	finds dynamic-shape 500
}

test_dominant_operator() {
	plant '{type: "TopK", us: 1000, vector: [0.4, 0.1, 0.1, 0.1]}'
	finds dominant-operator 5000
	plant '{type: "TopK", us: 300, vector: [0.4, 0.1, 0.1, 0.1]}'
	silent dominant-operator
}

test_kernels_side_by_side_have_no_more_at_stake_than_computing() {
	kernels job/kernel_details.csv 1,a,NonZero,AI_CPU,0,1000, 1,a,NonZero,AI_CPU,0,1000, 1,b,Add,AI_CORE,9000,1,
	finds ai-cpu 1000
}

run_tests
