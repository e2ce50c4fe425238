#!/bin/bash
# The rules on fusion, shapes and the network, and advice that fits the job.
# shellcheck source=tests/lib.sh
. "$(dirname "$0")/../lib.sh"

# ops TYPE[:US]...: operators for plant.
ops() {
	local op
	for op; do
		[[ $op == *:* ]] || op=$op:100
		printf '{type: "%s", us: %s},' "${op%:*}" "${op#*:}"
	done | sed 's/,$//'
}

advice() {
	exits 0 show findings job "${@:2}" --format json
	jq -r --arg id "$1" 'first(.rows[] | select(.id == $id)).advice' out >advice
}

test_unfused_attention() {
	local product='{type: "BatchMatMulV2", shapes: "32,512,64;32,64,512", output: "32,512,512", us: 100}'
	plant "$product"', {type: "SoftmaxV2", shapes: "1,32,512,512", output: "1,32,512,512", us: 300}'
	finds unfused-attention 3000
	has out 'scores of 512 by 512'

	plant "$product"', {type: "SoftmaxV2", shapes: "1,4096,64", output: "1,4096,64", us: 300}'
	silent unfused-attention
}

test_operators_that_are_written_out() {
	plant "$(ops Cast Pows:200 ReduceMean Add Rsqrt Mul Cast Mul)"
	finds unfused-operator 7000
	has out RMSNorm && has out npu_rms_norm
	silent fusible-sequence

	plant "$(ops Mul Slice Slice Neg ConcatD:200 Mul Add)"
	finds unfused-operator 6000
	has out npu_rotary_mul

	plant "$(ops Swish Mul:200)"
	finds unfused-operator 1000
	has out npu_swiglu

	plant "$(ops ReduceMean Add Neg Mul)"
	silent unfused-operator
}

test_a_timing_loop_gets_no_advice_on_fusion() {
	plant '' '.blocks = [{repeat: 100, ops: [{type: "relu_kernel", us: 50}]}]'
	silent fusible-sequence
}

test_the_costliest_shape_is_named_whatever_its_mfu() {
	plant '{type: "MatMulV3", shapes: "4096,4096;4096,3584", output: "4096,3584", us: 900, cube: [0.6, 0.2, 0.5, 0.8, 0.1]}'
	silent low-mfu
	finds costliest-shape 2650
	has out 'M=4096 N=3584 K=4096'

	plant '{type: "Conv2D", shapes: "8,3,224,224;64,3,14,14", us: 1000, cube: [0.35, 0.2, 0.5, 0.96, 0.1]}'
	finds costliest-shape 5000
	has out 'patch embedding'
}

test_only_the_users_own_kernel_is_to_be_rewritten() {
	plant '{type: "div_kernel", us: 500, vector: [0.1, 0.95, 0.1, 0.1]}' '.outputs = "kernels"'
	sed -i 's/aclnndiv_kernel_//' "job/rank0_ascend_pt/$OUT/kernel_details.csv"
	advice scalar-bound
	has advice 'vector instructions'

	plant '{type: "Index", us: 500, vector: [0.1, 0.95, 0.1, 0.1]}'
	advice scalar-bound
	has advice 'contiguous tensors'
}

test_a_saturated_network_is_a_finding() {
	RECIPE=$SOURCE/tests/machine.json job '.noise_pct = 0 | .blocks = [
		{repeat: 10, ops: [{type: "MatMulV3", us: 1000}, {collective: "allReduce", group: "dp", mb: 32, us: 1600, hidden: true}]},
		{ops: [{join: true}, {type: "ApplyAdamW", us: 100}, {synchronize: "stream"}]}]'
	gives '["network-bound",true]' '.rows[0] | [.id, .stake_pct > 25]' show findings job
}

test_a_large_loss_has_a_finding_from_step_times_alone() {
	capture 0 4000 3000 3000
	finds unexplained-idle 3000
	finds unexplained-communication 3000

	capture 0 9000 500 500
	gives '[]' .rows show findings job
}

SMALL_KERNELS='.blocks = [{repeat: 100, ops: [{type: "Add", us: 5, gap_us: 30}, {type: "Mul", us: 5, gap_us: 30}]}]'

test_advice_follows_the_kind_of_job() {
	plant '' "$SMALL_KERNELS"
	advice tiny-launches
	has advice TASK_QUEUE_ENABLE=2
	has advice 'larger batch'

	edit_json job/rank0_ascend_pt/profiler_metadata.json \
		'.distributed_args = {tensor_model_parallel_size: 1, pipeline_model_parallel_size: 1, data_parallel_size: 1}'
	advice tiny-launches
	lacks advice 'larger batch'

	plant '' "$SMALL_KERNELS"' | .blocks[0].ops[1].type = "Add"'
	advice tiny-launches
	has advice 'The loop measures'
}

test_a_setting_that_is_on_is_not_advised() {
	plant '{type: "Add", us: 10, gap_us: 500, stall: "aclrtMalloc"}' '.outputs = "text trace"'
	advice allocator-calls
	has advice expandable_segments:True

	edit_json job/rank0_ascend_pt/profiler_metadata.json '.ENV_VARIABLES = {PYTORCH_NPU_ALLOC_CONF: "expandable_segments:True"}'
	advice allocator-calls
	has advice 'on already'

	plant '{type: "Add", us: 10, gap_us: 900, stall: "aclmdlRIExecuteAsync"}' '.outputs = "text trace"'
	advice tiny-launches
	lacks advice TASK_QUEUE_ENABLE
}

test_the_users_advice_holds_for_every_job() {
	plant '' "$SMALL_KERNELS"' | .blocks[0].ops[1].type = "Add"'
	echo '{"rules": {"tiny-launches": {"advice": "See the wiki."}}}' >rules.json
	advice tiny-launches --rules rules.json
	same "$(cat advice)" 'See the wiki.'
}

run_tests
