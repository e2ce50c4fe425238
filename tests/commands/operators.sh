#!/bin/bash
# shellcheck source=tests/lib.sh
. "$(dirname "$0")/../lib.sh"

two_ranks() {
	capture 0 90 5 5
	capture 1 90 5 5
	kernels "job/rank0_ascend_pt/$OUT/kernel_details.csv" \
		'1,mm_a,MatMul,AI_CORE,100,10,"""2,3;3,4"""' '1,add,Add,AI_VECTOR_CORE,115,5,8' \
		'2,mm_b,MatMul,AI_CORE,130,30,"""4,4;4,4"""' '2,hcom_allReduce__1_0_1,hcom_allReduce_,HCCL,160,500,N/A' \
		'2,allreduceAicpuKernel,allreduceAicpuKernel,AI_CPU,160,500,N/A'
	kernels "job/rank1_ascend_pt/$OUT/kernel_details.csv" '1,mm_a,MatMul,AI_CORE,9000,55,"""2,3;3,4"""'
}

test_communication_and_its_carriers_are_no_operators() {
	two_ranks
	gives '[["MatMul",3,95,95,10,55],["Add",1,5,5,5,5]]' \
		'[.rows[] | [.type, .calls, .total_us, .share_pct, .min_us, .max_us]]' show operators job
}

test_spread_and_per_step_follow_each_rank() {
	two_ranks
	gives '[40,55,1,37.5]' '.rows[0] | [.rank_min_us, .rank_max_us, .slowest_rank, .per_step_us]' show operators job
}

test_any_keys_group_and_filter() {
	two_ranks
	gives '[[1,"2,3;3,4",55],[0,"4,4;4,4",30],[0,"2,3;3,4",10]]' '[.rows[] | [.rank, .shapes, .total_us]]' \
		show operators job --group-by rank,shapes --filter type=MatMul
	gives '["Add"]' '[.rows[].type]' show operators job --sort calls --top 1
	gives '["MatMul"]' '[.rows[].type]' show operators job --filter 'total_us>0.05ms'
}

test_a_missing_type_falls_back_to_the_name() {
	kernels kernel_details.csv 1,aclnnMul,N/A,N/A,1,2,N/A
	gives '[["aclnnMul",null,null]]' '[.rows[] | [.type, .bound, .aic_mac_ratio]]' show operators kernel_details.csv
}

test_ratios_are_weighted_by_duration_over_calls_on_that_core() {
	printf '%s\n' 'Name,Type,Duration(us),aic_total_cycles,aic_mac_ratio,aiv_total_cycles,aiv_vec_ratio' \
		a,T,10,5,0.9,0,0 b,T,30,5,0.5,0,0 c,T,60,0,0,7,0.25 >kernel_details.csv
	gives '[0.6,0.25]' '.rows[0] | [.aic_mac_ratio, .aiv_vec_ratio]' show operators .
	exits 0 show operators . --columns type,aic_mac_ratio,aiv_vec_ratio
	has out '*0.60'
	lacks out '*0.25'
}

test_op_statistic_gives_totals_alone() {
	printf '%s\n' 'OP Type,Core Type,Count,Total Time(us),Min Time(us),Max Time(us)' \
		Cast,AI_CORE,2,10,4,6 Cast,AI_CPU,1,20,20,20 >op_statistic_20260101000000.csv
	gives '[["Cast",3,30,4,20,null]]' '[.rows[] | [.type, .calls, .total_us, .min_us, .max_us, .p50_us]]' show operators .
	exits 1 show kernels .
	exits 0 report .
	has out Cast
}

test_calls_are_in_time_order_from_each_ranks_start() {
	two_ranks
	gives '[[0,0],[1,0],[0,15],[0,30]]' '[.rows[] | [.rank, .start_us]]' show kernels job --filter class=compute
}

test_one_call_has_every_column() {
	two_ranks
	gives '"mm_b"' '.rows[] | select(.field == "Name") | .value' show call job --rank 0 --filter type=MatMul
	gives '"115"' '.rows[] | select(.field == "Start Time(us)") | .value' show call job --rank 0 --item 1
}

test_per_step_means_the_same_however_it_is_asked() {
	two_ranks
	gives '[2.5]' '[.rows[].per_step_us]' show operators job --filter type=Add --filter step=1
	gives '[2.5]' '[.rows[].per_step_us]' show operators job --filter type=Add --step 1
	gives '[2.5]' '[.rows[].per_step_us]' show operators job --filter type=Add --group-by type,step
}

test_calls_outside_every_step_are_not_per_step() {
	kernels kernel_details.csv 1,a,Add,AI_CORE,0,100,8 2,a,Add,AI_CORE,200,100,8 N/A,a,Add,AI_CORE,400,1000,8
	gives '[1200,100]' '.rows[0] | [.total_us, .per_step_us]' show operators .
}

test_choosing_steps_of_unnumbered_calls_says_so() {
	kernels kernel_details.csv ,a,Add,AI_CORE,0,100,8
	exits 1 show operators . --step 1
	has err 'no step numbers'
}

test_a_table_shorter_than_its_step_file_is_noted() {
	two_ranks
	gives 2 '.rows | length' show operators job
	noted "rank0_ascend_pt/$OUT/kernel_details.csv" 'only 50% of the computing time'
}

test_rows_that_name_no_device_are_no_rank_of_their_own() {
	printf '%s\n' 'Device_id,Name,Accelerator Core,Start Time(us),Duration(us)' 3,a,AI_CORE,0,100 N/A,hcom_x,HCCL,10,50 >kernel_details.csv
	gives '[[3,0,50]]' '[.rows[] | [.device, .communication_us, .overlapped_us]]' show ranks .
}

test_reruns_of_a_rank_are_never_added_up() {
	two_ranks
	cp -r job/rank0_ascend_pt job/rank0_later_ascend_pt
	gives 3 '.rows[0].calls' show operators job
	noted rank0_ascend_pt 'newer capture'
	gives 3 '.rows[0].calls' show operators job --filter capture~ascend
	gives 3 '.rows | length' show operators job --group-by capture
}

run_tests
