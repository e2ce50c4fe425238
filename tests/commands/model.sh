#!/bin/bash
# Passes, parts, layers and micro-batches: inferred from kernels, and taken from the host's calls.
# shellcheck source=tests/lib.sh
. "$(dirname "$0")/../lib.sh"

LAYER='RmsNorm MatMul FlashAttentionScore MatMul Add RmsNorm MatMul SwiGlu MatMul Add'
LAYER_GRAD='MatMul MatMul SwiGluGrad MatMul MatMul RmsNormGrad MatMul MatMul FlashAttentionScoreGrad MatMul MatMul RmsNormGrad'
HEAD_AND_LOSS='RmsNorm MatMul Cast Sub Exp ReduceSum RealDiv Fill Mul Cast MatMul MatMul RmsNormGrad'
MICRO_BATCH="GatherV2 $LAYER $LAYER $HEAD_AND_LOSS $LAYER_GRAD $LAYER_GRAD EmbeddingDenseGrad"

# sequence 'TYPE[:US]...': ./job, one step of those kernels back to back, each of 10 us unless it says otherwise.
sequence() {
	local kernel rows=() start=0 duration core
	for kernel in $1; do
		duration=10 core=AI_CORE
		[[ $kernel != *:* ]] || duration=${kernel#*:}
		[[ $kernel != @(hcom_|nccl)* ]] || core=HCCL
		rows+=("1,${kernel%:*},${kernel%:*},$core,$start,$duration,")
		start=$((start + duration))
	done
	kernels job/kernel_details.csv "${rows[@]}"
}

# runs KEY WANT [ARG...]: the key's values over the calls in order, each with the length of its run.
runs() {
	exits 0 show kernels job "${@:3}" --format json
	same "$(jq -r ".rows[].$1" out | uniq -c | awk '{ printf "%s%s*%s", (NR > 1 ? " " : ""), $2, $1 }')" "$2"
}

test_a_training_step_is_split_into_passes_parts_and_layers() {
	sequence "ZerosLike $MICRO_BATCH LpNormV2 ApplyAdamW Cast"
	runs pass 'null*1 forward*28 backward*31 optimizer*3'
	runs part 'embedding*1 attention*5 mlp*5 attention*5 mlp*5 head*2 loss*5' --filter pass=forward
	runs part 'loss*3 head*3 mlp*6 attention*6 mlp*6 attention*6 embedding*1' --filter pass=backward
	runs layer 'null*2 0*10 1*10 null*13 1*12 0*12 null*4'

	exits 0 show operators job --group-by part --format json
	noted '' 'inferred from the order of the kernels; 1.6% of the computing fits no part'
}

test_micro_batches_are_not_taken_for_layers() {
	sequence "$MICRO_BATCH $MICRO_BATCH $MICRO_BATCH ApplyAdamW"
	runs micro_batch '1*59 2*59 3*59 null*1'
	gives '[["training",2,3]]' '[.rows[] | [.kind, .layers, .micro_batches]]' show job job
	gives '[2]' '[.rows[].repeats] | unique' show layers job
}

test_recomputation_goes_with_the_layer_that_follows_it() {
	local once="GatherV2 $LAYER $LAYER $HEAD_AND_LOSS $LAYER $LAYER_GRAD $LAYER $LAYER_GRAD EmbeddingDenseGrad"
	sequence "$once $once"
	runs pass 'forward*28 backward*6 recompute*10 backward*12 recompute*10 backward*13' --filter micro_batch=2
	runs layer '1*10 0*10 1*10 0*10' --filter pass=recompute
	gives '[[2,2]]' '[.rows[] | [.layers, .micro_batches]]' show job job
}

test_a_gated_mlp_and_experts_are_told_apart() {
	local attention='AddRmsNorm MatMul RmsNorm RmsNorm FusedInferAttentionScore MatMul'
	local gated='AddRmsNorm MatMul Swish MatMul Mul MatMul'
	local experts='AddRmsNorm MatMul MoeGatingTopK MoeInitRouting GroupedMatmul SwiGlu GroupedMatmul MoeFinalizeRouting'
	sequence "GatherV2 $attention $gated $attention $experts AddRmsNorm GatherV2 MatMul Cast ArgMaxV2"
	runs part 'embedding*1 attention*6 mlp*6 attention*6 moe*8 head*3 sampling*2'
	runs micro_batch 'null*32'
	gives '[["serving",2,null]]' '[.rows[] | [.kind, .layers, .micro_batches]]' show job job
}

test_a_gated_mlp_is_found_without_a_fused_norm() {
	local attention='ReduceMean Rsqrt MatMul MatMul MatMul FlashAttentionScore MatMul'
	local gated='ReduceMean Rsqrt MatMul Swish MatMul Mul MatMul'
	sequence "GatherV2 $attention $gated $attention $gated ReduceMean Rsqrt MatMul ArgMaxV2"
	runs part 'attention*4 mlp*3 attention*4 mlp*3 head*1' --filter type=MatMul
}

test_a_head_may_have_an_activation() {
	sequence "GatherV2 $LAYER $LAYER MatMul Gelu MatMul NLLLoss"
	runs part 'attention*2 mlp*2 attention*2 mlp*2 head*2' --filter type=MatMul
}

test_an_optimizer_without_a_fused_kernel_is_found() {
	sequence "$MICRO_BATCH $(printf 'Mul Add %.0s' {1..20})"
	runs pass 'forward*28 backward*31 optimizer*40'

	sequence "$MICRO_BATCH LpNormV2 MatMul MatMul ApplyAdamW"
	runs pass 'forward*28 backward*31 optimizer*4'
}

test_two_backward_passes_in_a_row_are_two_micro_batches() {
	local forward="GatherV2 $LAYER RmsNorm MatMul NLLLoss"
	local backward="OnesLike NLLLossGrad MatMul MatMul RmsNormGrad $LAYER_GRAD EmbeddingDenseGrad"
	sequence "$forward $forward $backward $backward ApplyAdamW"
	runs micro_batch '1*14 2*14 1*18 2*18 null*1'
}

test_the_scope_of_a_mindspore_kernel_is_not_its_type() {
	sequence 'Default/WithLossCell/Conv2D-op1 Default/WithLossCell/NLLLoss-op2 Gradients/Default/WithLossCell/MatMul-op3'
	runs pass 'forward*2 backward*1'
	runs part 'other*1 loss*1 other*1'
}

test_attention_that_is_not_fused_is_found_by_its_softmax() {
	local layer='LayerNorm MatMul BatchMatMul SoftmaxV2 BatchMatMul MatMul LayerNorm MatMul Gelu MatMul'
	sequence "$layer $layer"
	runs part 'attention*6 mlp*4 attention*6 mlp*4'
}

test_a_model_without_attention_has_passes_but_no_layers() {
	sequence 'Conv2D Relu MatMul LogSoftmaxV2 NLLLoss Fill NLLLossGrad MatMul MatMul ReluGrad Conv2DBackpropFilter ForeachAddList'
	runs pass 'forward*5 backward*6 optimizer*1'
	runs part 'other*3 loss*2 other*1 loss*1 other*4 optimizer*1'
	gives '[["training",null]]' '[.rows[] | [.kind, .layers]]' show job job
}

test_communication_has_a_purpose() {
	sequence "hcom_receive__1_0_1 $LAYER hcom_allReduce__2_0_1 hcom_send__1_1_1 $LAYER_GRAD hcom_reduceScatter__3_0_1
		ApplyAdamW hcom_allGather__3_1_1 hcom_allReduce__4_0_1"
	runs purpose 'pipeline*1 model*1 pipeline*1 gradients*1 parameters*1 model*1' --filter class=communication
	gives '[5]' '[.rows[].saved_us]' what-if job --change purpose=gradients:2

	sequence "$LAYER ncclKernel_SendRecv $LAYER"
	runs purpose 'model*1' --filter class=communication
}

test_the_keys_serve_every_view_of_calls() {
	sequence "${MICRO_BATCH/Exp/Exp:1000}"
	gives '[["loss",1070]]' '[.rows[0] | [.part, .total_us]]' show operators job --group-by part
	gives '[["loss",1070]]' '[.rows[0] | [.part, .time_us]]' show critical-path job --group-by part
	gives '[535]' '[.rows[].saved_us]' what-if job --change part=loss:2
	gives '[220]' '[.rows[].saved_us]' what-if job --change layer=1:inf
	gives '[3]' '[.rows[] | select(.part == "head").calls]' show matmuls job --group-by part
	gives '[{"us":1040}]' .rows sql "select sum(duration_us) us from kernels where part = 'loss' and pass = 'forward'" job

	mv job slow
	sequence "$MICRO_BATCH"
	gives '["loss",990]' 'first(.rows[] | select(.section == "part")) | [.key, .delta_us]' diff job slow
	gives '["forward loss",990]' 'first(.rows[] | select(.section == "pass,part")) | [.key, .delta_us]' \
		diff job slow --group-by pass,part
}

test_the_tree_adds_up_and_draws_as_a_flame_graph() {
	sequence "$MICRO_BATCH ApplyAdamW"
	gives '[["model",600],["embedding",20],["2 layers",440],["attention",220],["mlp",220],["head",50],["loss",80],["optimizer",10]]' \
		'[.rows[] | [.name, .per_step_us]]' show model job
	gives '[280,310,null,100]' '.rows[0] | [.forward_us, .backward_us, .recompute_us, (.path_pct | round)]' show model job
	gives '["model","2 layers"]' '[.rows[0, 1].name]' show flame job --item model
}

test_an_unfused_loss_is_named_and_a_fused_one_is_not() {
	sequence "GatherV2 $LAYER RmsNorm MatMul Cast:900 Sub:900 Exp:900 RealDiv:900 Fill Mul:900 Cast:900 MatMul MatMul
		RmsNormGrad $LAYER_GRAD"
	finds unfused-loss 3600
	has out 'It sweeps over the logits 6 times'

	sequence "GatherV2 $LAYER RmsNorm MatMul Cast:900 CrossEntropyLoss:900 Fill CrossEntropyLossGrad:900 Cast:900 MatMul
		MatMul RmsNormGrad $LAYER_GRAD"
	silent unfused-loss
}

# host NAME START LENGTH [ARGUMENTS [CATEGORY]]: a call of the framework, and a comma.
host() {
	echo "{\"ph\":\"X\",\"name\":\"$1\",\"cat\":\"${5:-cpu_op}\",\"pid\":1,\"tid\":1,\"ts\":$2,\"dur\":$3,\"args\":{${4-}}},"
}

# launched TYPE HOST_TIME: a kernel that starts 1000 us after the host asked for it.
launched() {
	local start=$(($2 + 1000))
	task "$1" $start 10
	echo "{\"ph\":\"s\",\"name\":\"torch_to_npu\",\"cat\":\"async_npu\",\"id\":$start,\"pid\":1,\"tid\":1,\"ts\":$2},"
	echo "{\"ph\":\"f\",\"name\":\"torch_to_npu\",\"cat\":\"async_npu\",\"id\":$start,\"pid\":9,\"tid\":2,\"ts\":$start},"
}

test_a_backward_kernel_takes_the_module_and_line_of_its_forward_twin() {
	mkdir job
	{
		host 'nn.Module: MyAttention_0' 0 100 '' python_function
		host 'nn.Module: Linear_12' 10 80 '' python_function
		host aten::linear 20 60 '"Sequence number":7,"Call stack":"/src/model.py(31): forward;"'
		host aten::mm 30 40 '"Sequence number":7'
		launched MatMul 40

		host 'autograd::engine::evaluate_function: MmBackward0' 200 100 '"Sequence number":-1'
		host MmBackward0 210 80 '"Sequence number":7'
		host aten::mm 220 40
		launched MatMul 230

		host 'autograd::engine::evaluate_function: CheckpointFunctionBackward' 400 100
		host CheckpointFunctionBackward 410 80 '"Sequence number":8'
		host 'nn.Module: MyMLP_0' 420 60 '' python_function
		host aten::mm 430 40
		launched MatMul 440

		host 'Optimizer.step#SGD.step' 600 100 '' user_annotation
		host aten::add_ 610 40
		launched Add 620
	} | trace job/trace_view.json

	runs pass 'forward*1 backward*1 recompute*1 optimizer*1'
	runs module 'Linear*2 MyMLP*1 null*1'
	runs part 'attention*2 mlp*1 optimizer*1'
	runs operator 'aten::linear*1 aten::mm*2 aten::add_*1'
	gives '["model.py(31): forward","model.py(31): forward",null,null]' '[.rows[].code]' show kernels job
}

test_mstx_ranges_name_passes_and_parts() {
	mkdir job
	{
		host forward_step 0 200 '' mstx
		host lm_head 100 90 '' mstx
		launched Mul 40
		launched MatMul 140
		host backward_step 300 100 '' mstx
		launched Mul 340
	} | trace job/trace_view.json

	runs pass 'forward*2 backward*1'
	runs part 'other*1 head*1 other*1'
}

test_an_old_digest_says_that_it_has_no_parts() {
	exits 1 show operators "$SOURCE/tests/commands/version-1.npuscope" --group-by part
	has err 'a digest holds only totals'
}

test_the_real_pipeline_is_held_up_by_its_head_and_loss() {
	needs_real_captures
	local llm=$CAPTURES/pytorch-llm-4rank

	gives '["training",4,1,2,2,2,28,16384]' \
		'.rows[0] | [.kind, .ranks, .tp, .pp, .dp, .micro_batches, .layers, .tokens]' show job "$llm"
	gives '[78,100]' '[.rows[] | select(.name == "head" or .name == "loss").per_step_us / 1000 | round]' show model "$llm"
	gives '[35,35]' '[.rows[] | select(.purpose == "tied-embedding").per_step_us / 1000 | round]' show model "$llm"
	gives '[14,14]' '[.rows[] | [.block, .repeats]] | unique | map(.[1])' show layers "$llm" --rank 2

	exits 0 report "$llm"
	has out 'The head and the loss make stage 1 hold up the pipeline'
	has out '4096 tokens by 151936 words, in FP32'
	has out '--num-layer-list'
}

run_tests
