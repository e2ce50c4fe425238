#!/bin/bash
# Each rule on the host, on a planted cause and without it.
# shellcheck source=tests/lib.sh
. "$(dirname "$0")/../lib.sh"

stalled() { plant "{type: \"Add\", us: 10, gap_us: ${2:-500}, stall: \"$1\"}" ".outputs = \"text trace\" | ${3:-.}"; }
environment() { edit_json job/rank0_ascend_pt/profiler_metadata.json ".ENV_VARIABLES = $1"; }

test_rules_of_one_cause() {
	local pair
	for pair in DataLoader=slow-dataloader GC=garbage-collection aclopCompileAndExecute=operator-compile aclrtFree=allocator-calls \
		aclrtMemcpy=host-copies aten::item=host-sync 'util.py(7): save=python-code' 'Optimizer.step#AdamW.step=fused-optimizer'; do
		stalled "${pair%=*}" 600
		finds "${pair#*=}" 5850
		same "$(jq -c '[.rows[] | select(.area == "hostbound" and .stake_us).id]' out)" "[\"${pair#*=}\"]"
		plant '' '.outputs = "text trace"'
		silent "${pair#*=}"
	done
}

test_a_fused_optimizer_is_left_alone() {
	stalled 'Optimizer.step#NpuFusedAdamW.step'
	silent fused-optimizer
}

test_launch_blocking() {
	stalled aclrtSynchronizeStream
	silent launch-blocking
	environment '{ASCEND_LAUNCH_BLOCKING: "1"}'
	finds launch-blocking 5030
	stalled aclrtSynchronizeStream 500 '.blocks[0].ops |= .[1:]'
	finds launch-blocking 4750
}

test_sync_batch_norm() {
	stalled SyncBatchNorm 500 '.blocks[0].repeat = 20'
	finds sync-batch-norm 9600
	stalled SyncBatchNorm
	silent sync-batch-norm
}

test_affinity_api() {
	operators() { printf '{type: "Op", us: 1, gap_us: 30, host: "aten::%s"},' "$@" | sed 's/,$//'; }
	plant "$(operators pow mean add rsqrt mul)" '.outputs = "text trace"'
	finds affinity-api 480
	has out 'npu_rms_norm fits 10 times'
	plant "$(operators pow mean add sqrt div)" '.outputs = "text trace"'
	silent affinity-api
}

test_tiny_launches() {
	plant '' '.blocks = [{repeat: 100, ops: [{type: "Add", us: 5, gap_us: 30}]}]'
	finds tiny-launches 2985
	plant '' '.blocks = [{repeat: 100, ops: [{type: "Add", us: 900, gap_us: 30}]}]'
	silent tiny-launches
}

test_unexplained_idle() {
	stalled GC 2000 '.outputs = "text"'
	finds unexplained-idle 20000
	stalled GC 2000
	silent unexplained-idle
}

test_unrecorded_graph_work_is_not_blamed_on_the_host() {
	plant '' '.blocks = [{repeat: 30, ops: [{type: "PagedAttention", us: 50, gap_us: 300}]}]'
	finds unrecorded-graph 8850
	silent tiny-launches
	gives true '.rows | length > 0' show gaps job
	noted '' 'graph work'
	stalled GC 900
	silent unrecorded-graph
}

test_environment() {
	plant ''
	environment '{ASCEND_GLOBAL_LOG_LEVEL: "", ACLNN_CACHE_LIMIT: "100000", HOST_CACHE_CAPACITY: ""}'
	silent environment
	environment '{ASCEND_GLOBAL_LOG_LEVEL: "1"}'
	finds environment null
	has out 'ASCEND_GLOBAL_LOG_LEVEL=1'
}

test_profiler_overhead() {
	stalled GC
	silent profiler-overhead
	stalled 'util.py(7): save'
	finds profiler-overhead null
	sed -i 's/"with_stack": true/"with_stack": false/' job/*/profiler_info_0.json
	silent profiler-overhead
}

test_a_late_host_is_charged_to_the_slow_rank_alone() {
	cluster 2 '' '.late = [{rank: 1, cause: "host", us: 900}] | .outputs = "text trace"'
	finds slow-rank 9000
	has evidence log_metrics && has out log_metrics
	silent python-code
}

run_tests
