#!/bin/bash
# shellcheck source=tests/lib.sh
. "$(dirname "$0")/../lib.sh"

# sized WANT TYPE SHAPES OUTPUT [FORMATS [DTYPES]]: batch, M, N, K, FLOPs and the remark's first word.
sized() {
	printf '%s\n' 'Name,Type,Duration(us),Input Shapes,Output Shapes,Input Formats,Input Data Types' \
		"a,$2,100,\"$3\",\"$4\",${5-},${6-}" >kernel_details.csv
	gives "$1" '.rows[0] | [.batch, .m, .n, .k, .flops, (.remark // "" | split("[ :]"; "")[0])]' show matmuls .
}

test_the_output_settles_transposes() {
	sized '[1,32,4096,9216,2415919104,""]' MatMulV2 '32,9216;4096,9216;4096' 32,4096
	sized '[1,64,64,32,262144,""]' MatMulV2 '32,64;32,64' 64,64
	sized '[1,32,32,64,131072,""]' MatMulV2 '32,64;32,64' 32,32
	sized '[1,2,5,3,60,""]' MatMul '3,2;5,3' ''
}

test_what_cannot_be_settled_says_so() {
	sized '[null,null,null,null,null,"ambiguous"]' MatMulV2 '32,64;32,64' ''
	sized '[null,null,null,null,null,"inconsistent"]' MatMulV2 '32,64;65,8' 32,8
	sized '[null,null,null,null,null,"no"]' MatMulV2 '-1,64;64,8' 32,8
	sized '[null,null,null,null,null,"no"]' MatMulV2 '99999999999,99999999999;64,8' 32,8
	sized '[null,null,null,null,null,"unknown"]' FusedInferAttentionScore '4,32,128;900,128,512;900,128,512' 4,32,128
}

test_fractal_operands_are_unpadded() {
	sized '[1,3072,12288,2048,154618822656,""]' MatMulV2 '3072,2048;128,768,16,16' 3072,12288 'ND;FRACTAL_NZ'
	sized '[1,3072,12288,2048,154618822656,""]' MatMulV2 '3072,2048;768,128,16,16' 3072,12288
	sized '[1,2,12288,2048,100663296,""]' MatMulV2 '128,1,16,16;128,768,16,16' 2,12288 'FRACTAL_NZ;FRACTAL_NZ'
	sized '[1,32,64,128,524288,""]' MatMulV2 '8,2,16,16;4,8,16,16' 4,2,16,16 'FRACTAL_NZ;FRACTAL_NZ'
	sized '[1,8,96,64,98304,""]' QuantBatchMatmulV3 '8,64;3,4,16,32;96' 8,96 'ND;FRACTAL_NZ;ND' 'INT8;INT8;FLOAT'
}

test_batches_groups_and_packed_weights() {
	sized '[6,16,16,16,49152,""]' BatchMatMulV2 '2,3,16,16;1,3,16,16' 2,3,16,16 'ND;ND'
	sized '[1,24,5,7,1680,""]' MatMulV2 '3,8,7;7,5' 24,5
	sized '[1,768,1536,2048,4831838208,"an"]' GroupedMatmul '768,2048;16,2048,1536;;;;;;16' 768,1536
	sized '[1,2048,1536,768,4831838208,"an"]' GroupedMatmul '768,2048;768,1536' 16,2048,1536
	sized '[1,4,512,256,1048576,"packed"]' WeightQuantBatchMatmulV2 '4,256;256,64' 4,512 'ND;ND' 'FLOAT16;INT32'
}

test_attention_in_each_layout() {
	local shape
	for shape in 4096,2,512 2,4096,512 2,4,4096,128 2,4096,4,128; do
		sized '[8,4096,4096,128,68719476736,"taken"]' FlashAttentionScore "$shape;$shape;$shape" 2,4,4096,8
	done
	sized '[8,4096,1024,128,34359738368,"taken"]' FlashAttentionScoreGrad '4096,2,512;1024,2,128;1024,2,128;4096,2,512;;2,4,4096,8' ''
}

test_attention_too_fast_for_its_matrix_unit_was_causal() {
	plant '{type: "FlashAttentionScore", shapes: "4096,2,512;4096,2,512;4096,2,512", output: "2,4,4096,8", us: 410.188, cube: [0.352, 0, 0, 0, 0]}'
	gives '[284,568,284]' '.rows[0] | [.mfu_pct, .full_mfu_pct, .causal_mfu_pct | . * 10 | round]' show matmuls job --chip 20x1800 --filter category=attention
}

test_the_peak_is_inferred_recorded_or_given_and_follows_the_type() {
	plant '("FLOAT", "INT8") as $type | {type: "MatMul", shapes: "64,64;64,64", output: "64,64", dtype: $type, us: 50, cube: [0.9]}'
	gives '[270.336,67.584,540.672]' '[.rows[].peak_tflops]' show matmuls job
	noted '' inferred
	gives 353.8944 '.rows[0].peak_tflops' show matmuls job --chip Ascend910B2
	mkdir -p job/rank0_ascend_pt/PROF_1/device_0
	echo '{"DeviceInfo": [{"ai_core_num": 25, "aic_frequency": "1850"}]}' >job/rank0_ascend_pt/PROF_1/device_0/info.json.0
	gives '[378.88,[]]' '[.rows[0].peak_tflops, .notes]' show matmuls job
	exits 2 show matmuls job --chip 20x
	has err 910B2
}

test_the_pivot_has_sizes_only_where_they_are_one() {
	plant '{type: "MatMulV3", shapes: "32,64;32,64", output: ("64,64", "32,32"), us: 5, cube: [0.9]}'
	gives '["M=4096 N=7168 K=4096",null]' '[.rows[].sizes]' show operators job --group-by shapes
}

test_categories_also_come_from_bare_names() {
	kernels kernel_details.csv 1,aclnnMm_MatMulCommon_MatMulV2,,AI_CORE,0,9, 1,aclnnMm_MatMulCommon_MemSet,,AI_CORE,10,8, \
		1,trans_TransData_3,,AI_CORE,20,7, 1,Default/net/Mul-op4,,AI_CORE,30,6, 1,a,MoeDistributeDispatchV2,AI_CPU,40,5, \
		1,a,Cast,AI_CPU,50,4, 1,a,AddRmsNorm,AI_CORE,60,3, 1,a,ApplyAdamW,AI_CORE,70,2, 1,a,Adder,AI_CORE,80,1,
	gives '"matmul copy conversion elementwise fused-communication ai-cpu norm optimizer other"' \
		'[.rows[].category] | join(" ")' show categories .
}

test_the_histogram_holds_every_call_and_outliers_are_judged_by_shape() {
	plant '{type: "Add", shapes: "8", us: 10}, {type: "Add", shapes: "800", us: 700}' '.blocks += [{ops: [{type: "Add", shapes: "8", us: 40}]}]'
	gives '[42,20,20]' '[([.rows[].calls] | add), .rows[0].calls, .rows[-1].calls]' show durations job --filter type=Add
	gives '[[40,10],[40,10]]' '[.rows[] | [.duration_us, (.median_us | round)]]' show outliers job
}

test_the_roofline_is_drawn_in_text() {
	job
	exits 0 show roofline job --ascii --width 80
	grep -qE '^ +270\|.*-{9}' out
	has out 'TFLOPS up, FLOPs/byte across'
}

run_tests
