#!/bin/bash
# shellcheck source=tests/lib.sh
. "$(dirname "$0")/../lib.sh"

EXPORT=PROF_1/mindstudio_profiler_output

summary() {
	mkdir -p "$(dirname "$1")"
	printf '%s\n' 'Op Name,OP Type,Task Type,Task Start Time(us),Task Duration(us)' "${@:2}" >"$1"
}

test_slices_join_and_only_the_newest_export_counts() {
	msprof PROF_1
	summary $EXPORT/op_summary_20260101000000.csv a,Old,AI_CORE,0,1
	summary $EXPORT/op_summary_slice_2_20260101000000.csv a,Old,AI_CORE,0,1
	summary $EXPORT/op_summary_20260202000000.csv a,Add,AI_CORE,0,10
	summary $EXPORT/op_summary_slice_1_20260202000001.csv a,Add,AI_CORE,30,10
	summary PROF_1/device_0/summary/op_summary_0_1.csv a,Repeated,AI_CORE,0,1
	gives '[["Add",2]]' '[.rows[] | [.type, .calls]]' show operators PROF_1
	gives '[20,20]' '.rows[0] | [.computing_us, .free_us]' show ranks PROF_1
}

test_the_old_layout_has_devices_and_iterations_in_its_names() {
	msprof PROF_1 0 3
	summary PROF_1/device_0/summary/op_summary_0_2_1.csv a,Add,AI_CORE,0,10
	summary PROF_1/device_0/summary/op_summary_0_2_2.csv a,Add,AI_CORE,15,20
	summary PROF_1/device_3/summary/op_summary_3_2_1.csv a,Add,AI_CORE,0,7
	gives '[[0,1,10,5],[0,2,20,0],[3,1,7,0]]' '[.rows[] | [.device, .step, .computing_us, .free_us]]' show steps PROF_1
}

test_devices_of_one_file_are_split_and_have_their_own_ranks() {
	msprof PROF_1 0 1
	echo '{"rank_id": 9}' >PROF_1/device_1/info.json.1
	printf '%s\n' 'Device_id,Op Name,Task Type,Task Start Time(us),Task Duration(us)' 0,a,AI_CORE,0,10 1,a,AI_CORE,5,30 \
		>$EXPORT/op_summary_20260101000000.csv
	gives '[[null,0,10],[9,1,30]]' '[.rows[] | [.rank, .device, .computing_us]]' show ranks PROF_1
	gives 30 '.rows[0].total_us' show operators PROF_1 --rank 9
}

test_inference_chips_name_their_ratios_differently() {
	printf '%s\n' 'Op Name,Task Type,Task Duration(us),total_cycles,mac_exe_ratio,vec_exe_ratio,mte2_exe_ratio' a,AI_CORE,5,100,0.1,0.2,0.9 >op_summary_0.csv
	gives '[0.1,0.2,0.9,"memory"]' '.rows[0] | [.aic_mac_ratio, .aiv_vec_ratio, .aic_mte2_ratio, .bound]' show operators .
}

test_a_start_without_a_unit_is_inferred() {
	printf '%s\n' 'Op Name,Task Start Time,Task Duration(us)' a,5000000,10 b,5020000,10 c,5040000,10 >op_summary_0.csv
	gives '[0,20,40]' '[.rows[].start_us]' show kernels .
	noted op_summary nanoseconds
}

test_task_time_in_both_forms() {
	printf '%s\n' 'kernel_name,kernel_type,stream_id,task_id,task_time(us),task_start(us)' 'k,KERNEL_AICORE,1,0,18.5,110	' N/A,EVENT_WAIT,0,2,0.02,100 >task_time_0.csv
	gives '[[null,"EVENT_WAIT",0],["k","KERNEL_AICORE",10]]' '[.rows[] | [.name, .type, .start_us]]' show task-time .
	printf '%s\n' 'Time(%),Time(us),Count,Type,Task ID,Op Name,Stream ID' 100,42,1,AI_CORE,3,k,1 >oldest.txt
	gives '[["k",42,null]]' '[.rows[] | [.name, .duration_us, .start_us]]' show task-time oldest.txt
}

test_step_trace_as_csv_and_as_json() {
	local columns='[.rows[] | [.model, .iteration, .iteration_us, .fp_bp_us, .refresh_us, .data_wait_us, .reductions, .reduce_us]]'
	local want='[[2,1,100,60,39,null,2,12],[2,2,100,50,40,10,0,0]]'
	printf '%s\n' 'Iteration ID,FP Start(us),BP End(us),Iteration End(us),Iteration Time(us),Data Aug Bound(us),Model ID,Reduce Start(us),Reduce Duration(us),Reduce Start(us),Reduce Duration(us)' \
		1,1,61,100,100,N/A,2,62,5,70,7 2,110,160,200,100,10,2,N/A,N/A,N/A,N/A >step_trace_0_2_1.csv
	gives "$want" "$columns" show step-trace step_trace_0_2_1.csv
	trace step_trace_0_2_1.json <<-'END'
		{"ph":"X","cat":"Iteration Time","pid":1,"tid":1,"ts":0,"dur":100,"args":{"Iteration ID":1,"FP Start":1,"BP End":61}},
		{"ph":"X","cat":"Reduce","pid":1,"tid":1,"ts":62,"dur":5,"args":{"Iteration ID":1}},
		{"ph":"X","cat":"Reduce","pid":1,"tid":1,"ts":70,"dur":7,"args":{"Iteration ID":1}},
		{"ph":"X","cat":"Iteration Time","pid":1,"tid":1,"ts":100,"dur":100,"args":{"Iteration ID":2,"FP Start":110,"BP End":160}},
		{"ph":"M","name":"thread_name","pid":1,"tid":1,"args":{"name":"Model ID:2"}},
	END
	cp step_trace_0_2_1.json step_trace_0_2_2.json
	gives "$want" "$columns" show step-trace step_trace_0_2_?.json
}

test_fused_operators_and_the_profilers_advice() {
	printf '%s\n' 'Model Name,Model ID,Fusion Op,Original Ops,Memory Total(KB)' 'net,1,conv_relu,conv;relu,1.5' >fusion_op_0_1_1.csv
	gives '[["net","conv_relu","conv;relu",1536]]' '[.rows[] | [.model, .name, .originals, .bytes]]' show fusion-op .
	echo '{"data": {"Op Summary": [{"Rule Type": "Quiet", "result": []},
		{"Rule Type": "Memory", "result": [{"Rule Suggestion": "Slow copies", "Tuning Data": ["a", {"n": 2}]}]}]}}' >prof_rule_0.json
	gives '[["Memory","Slow copies","a, {\"n\":2}"]]' '[.rows[] | [.rule, .suggestion, .operators]]' show prof-rule .
}

test_msproftx_ranges_pick_kernels_by_device_time() {
	msprof PROF_1
	summary $EXPORT/op_summary_20260101000000.csv a,Add,AI_CORE,100,1 b,Mul,AI_CORE,150,2 c,Sub,AI_CORE,190,4 d,Div,AI_CORE,300,8
	printf '%s\n' 'pid,Start_time(us),End_time(us),message,Device Start_time(us),Device End_time(us)' \
		1,0,50,outer,90,200 1,10,20,inner,140,160 1,30,30,marker,N/A,N/A >$EXPORT/msprof_tx_20260101000000.csv
	gives '[[null,8],["outer",5],["inner",2]]' '[.rows[] | [.range, .total_us]]' show operators PROF_1 --group-by range
	gives '[["outer",50,110],["inner",10,20]]' '[.rows[] | [.range, .total_us, .device_us]]' show ranges PROF_1
}

test_npu_memory_from_its_csv() {
	printf '%s\n' 'Device_id,event,ddr(KB),hbm(KB),memory(KB),timestamp(us)' 0,app,0,100,100,5 0,app,0,300,300,9 >npu_mem_20260101000000.csv
	gives '[300]' '[.rows[].max]' show system . --filter name=APP/HBM
}

test_cluster_csv_leaves_out_stage_rows() {
	printf '%s\n' 'Step,Type,Index,Computing,Communication(Not Overlapped),Free' 1,rank,0,60,30,10 1,rank,1,80,10,10 \
		'1,stage,"(0, 1)",80,30,10' >cluster_step_trace_time.csv
	gives '[70,1]' '.rows[0] | [.computing_pct, .max_computing_rank]' show verdict .
}

test_a_mindspore_capture() {
	mkdir -p "w_1_20260101000000000_ascend_ms/$OUT"
	cd w_1_20260101000000000_ascend_ms || exit
	echo '{"profiler_parameters": {"profiler_level": "Level1", "with_stack": false}, "ms_profiler_info": {"rank_id": "3", "device_id": "7"}}' >profiler_info_3.json
	printf '%s\n' 'Step ID,Name,Type,Accelerator Core,Start Time(us),Duration(us)' 0,Default/Add-op1/aclnnAdd,Add,AI_CORE,0,10 \
		0,Default/Receive-op2/hcom_receive__1_0_1,hcom_receive_,HCCL,10,30 >"$OUT/kernel_details.csv"
	gives '["mindspore","Level1",false]' '.rows[0] | [.kind, .level, .with_stack]' check .
	gives '[3,7,"w",30,30]' '.rows[0] | [.rank, .device, .host, .communication_us, .bubble_us]' show ranks .
}

run_tests
