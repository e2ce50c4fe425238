#!/bin/bash
# Kineto traces and Nsight Systems exports as ordinary captures.
# shellcheck source=tests/lib.sh
. "$(dirname "$0")/../lib.sh"

GEMM='void cutlass::(anonymous namespace)::sgemm<float, (int)3>(float*, int)'
SPLIT='[.rows[] | [.computing_us, .communication_us, .free_us]]'

# slice CATEGORY NAME START DURATION [CORRELATION]
slice() { echo "{\"ph\": \"X\", \"cat\": \"$1\", \"name\": \"$2\", \"pid\": 1, \"tid\": 5, \"ts\": $3, \"dur\": $4, \"args\": {\"device\": 0, \"stream\": 7, \"correlation\": ${5:-0}}},"; }

# kineto RANK [MEMBERS]: two kernels and an NCCL call, with 300 us of waiting for the data loader.
kineto() {
	echo "{\"schemaVersion\": 1, \"distributedInfo\": {\"rank\": $1, \"pg_config\": [{\"ranks\": [${2:-0}]}]}, \"traceEvents\": ["
	slice user_annotation 'ProfilerStep#3' 0 1000
	slice gpu_user_annotation 'ProfilerStep#3' 500 100
	slice cuda_runtime cudaLaunchKernel 90 10 1 && slice kernel "$GEMM" 100 100 1
	slice user_annotation 'enumerate(DataLoader)#next' 150 340
	slice cuda_runtime cudaLaunchKernel 490 10 2 && slice kernel "$GEMM" 500 100 2
	slice cuda_sync 'Stream Sync' 500 400 2
	slice cuda_runtime cudaLaunchKernel 510 10 3 && slice kernel 'ncclDevKernel_AllReduce_Sum_f32(ncclComm*)' 550 250 3
	echo '{"ph": "M", "name": "process_name", "pid": 1, "args": {"name": "python"}}]}'
}

nsight_db() {
	sqlite3 report.sqlite "create table StringIds(id, value);
		insert into StringIds values (1, '$GEMM'), (2, 'ncclKernel_AllReduce_RING'), (3, 'cudaLaunchKernel_v7000'), (4, 'cudaMalloc_v3020');
		create table TARGET_INFO_SYSTEM_ENV(value); insert into TARGET_INFO_SYSTEM_ENV values ('KEY=secret');
		create table CUPTI_ACTIVITY_KIND_KERNEL(start, end, deviceId, streamId, correlationId, globalPid, demangledName);
		insert into CUPTI_ACTIVITY_KIND_KERNEL values (100000, 200000, 0, 7, 1, 1 << 24, 1), (500000, 600000, 0, 7, 2, 1 << 24, 1),
			(550000, 800000, 0, 8, 3, 1 << 24, 2);
		create table CUPTI_ACTIVITY_KIND_RUNTIME(start, end, globalTid, correlationId, nameId);
		insert into CUPTI_ACTIVITY_KIND_RUNTIME values (90000, 100000, 1 << 24 | 5, 1, 3), (150000, 490000, 1 << 24 | 5, 9, 4),
			(490000, 500000, 1 << 24 | 5, 2, 3), (0, 600000, 2 << 24 | 6, 2, 3);"
}

nsight_trace() {
	printf '%s\n' 'Processing [report.sqlite]...' 'Start (ns),Duration (ns),CorrId,GrdX,Device,Strm,Name' '0,50000,1,None,A100 (0),7,[CUDA memcpy HtoD]' \
		"100000,100000,1,1,A100 (0),7,\"$GEMM\"" "500000,100000,2,1,A100 (0),7,\"$GEMM\"" '550000,250000,3,1,A100 (0),8,ncclKernel_AllReduce_RING' >report_cuda_gpu_trace.csv
}

test_every_source_gives_the_same_split_and_operators() {
	kineto 0 | gzip >trace.json.gz
	nsight_db && nsight_trace
	local file
	for file in trace.json.gz report.sqlite report_cuda_gpu_trace.csv; do
		gives '[[200,200,300]]' "$SPLIT" show ranks $file
		gives '[["sgemm",2,200]]' '[.rows[] | [.type, .calls, .total_us]]' show operators $file
		gives '[["AllReduce",250]]' '[.rows[] | [.op, .total_us]]' show collectives $file
		exits 0 show call $file
		has out _AllReduce_ && has out 550
	done
}

test_every_source_is_replayed() {
	kineto 0 >trace.json
	gives '[340]' '[.rows[] | select(.host == "enumerate(DataLoader)#next").time_us]' show critical-path trace.json --group-by host

	nsight_db && nsight_trace
	local file
	for file in report.sqlite report_cuda_gpu_trace.csv; do
		gives '[["compute",100],["host",350],["transfer",250]]' '[.rows[] | [.cause, .time_us]]' show critical-calls $file
		gives '125' '.rows[0].saved_us' what-if $file --change network:2
	done
}

test_kineto_ranks_steps_and_causes() {
	kineto 4 >a.json && kineto 11 "$(seq -s, 90000)" >b.json
	gives '[[4,3],[11,3]]' '[.rows[] | [.rank, .step]]' show steps .
	gives '["dataloader",300]' '.rows[0] | [.cause, .duration_us]' show gaps a.json
	gives '[["runtime","cudaLaunchKernel",6]]' '[.rows[] | [.level, .name, .calls]]' show host-api .
}

test_a_launch_is_matched_within_its_process() {
	nsight_db
	gives '["allocation","cudaMalloc"]' '.rows[0] | [.cause, .host]' show gaps report.sqlite
}

test_the_exports_of_one_report_are_one_capture_and_keep_its_environment_private() {
	nsight_db && nsight_trace
	printf 'NVIDIA Tegra Profiler Report' >report.nsys-rep
	gives '[2]' '[.rows[].calls]' show operators .
	exits 0 report . --analysis all --format json
	lacks out secret && lacks out 'nsys export'
}

test_totals_are_merged_over_launch_shapes() {
	printf '%s\n' 'Time (%),Total Time (ns),Instances,Min (ns),Max (ns),GridXYZ,Name' "60.0,3000,2,1000,2000,1 1 1,\"$GEMM\"" \
		"40.0,2000,1,2000,2000,2 1 1,\"$GEMM\"" >r_gpukernsum.csv
	printf '%s\n' 'Time (%),Total Time (ns),Num Calls,Max (ns),Name' '100.0,9000,3,5000,cudaMalloc' >r_cudaapisum.csv
	gives '[[3,5,1,2]]' '[.rows[] | [.calls, .total_us, .min_us, .max_us]]' show operators .
	gives '[["cudaMalloc",9]]' '[.rows[] | [.name, .total_us]]' show host-api .
}

test_a_baseline_beside_an_npu_capture_is_no_rank_of_it() {
	capture 0 90 5 5
	kineto 1 >job/baseline.json
	gives '["computing",1]' '.rows[0] | [.verdict, .files]' show verdict job
	noted baseline.json 'left out'
	gives '"hostbound"' '.rows[0].verdict' show verdict job --capture baseline
}

test_a_refusal_names_no_file_of_an_npu() {
	kineto 0 >trace.json
	for view in links memory system task-time; do
		exits 1 show $view trace.json
		has err 'This capture is of GPUs'
		lacks err 'profiler database'
	done

	printf '%s\n' 'Time (%),Total Time (ns),Instances,Name' "100.0,2000,1,\"$GEMM\"" >r_gpukernsum.csv
	exits 1 show call-tree r_gpukernsum.csv
	has err 'nsys export --type sqlite'
}

run_tests
