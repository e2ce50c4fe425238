#!/bin/bash
# Files in the vendors' other layouts, damaged files, and files that are named but not read.
# shellcheck source=tests/lib.sh
. "$(dirname "$0")/../lib.sh"

TABLE=job/rank0_ascend_pt/$OUT/kernel_details.csv
CALLS='[.rows[].calls] | add'

test_a_table_appended_to_itself_is_counted_once() {
	plant ''
	tail -n +2 "$TABLE" >again
	cat again >>"$TABLE"
	gives 20 "$CALLS" show operators job
	noted kernel_details.csv '20 rows repeat'
}

test_a_large_table_appended_to_itself_is_counted_once_too() {
	plant '' '.blocks[0].repeat = 3000'
	tail -n +2 "$TABLE" >again
	cat again >>"$TABLE"
	gives 6000 "$CALLS" show operators job
	noted kernel_details.csv '6000 rows repeat'
}

test_a_cut_table_is_noted_in_every_view_and_in_a_digest() {
	plant ''
	sed -i '8,$d' "$TABLE"
	exits 0 digest job -o cut.npuscope
	for input in job cut.npuscope; do
		gives 1 '[.rows[] | select(.message | test("cut short"))] | length' show notes $input
		exits 0 show operators $input
		has err 'cut short'
	done
}

test_the_step_file_the_table_and_the_databases_are_held_against_each_other() {
	plant '' '.outputs = "text db analysis"'
	local steps=job/rank0_ascend_pt/$OUT/step_trace_time.csv
	gives '[]' '.rows' show notes job
	sed -i '$d' "$steps"
	exits 0 show notes job
	has out 'it lacks step'
	has out 'of those in analysis.db'

	rm "$steps" job/*/"$OUT"/analysis.db
	rm -f job/*/"$OUT"/op_statistic.csv
	sed -i '12,$d' "$TABLE"
	exits 0 show notes job
	has out '50% of those in ascend_pytorch_profiler'
}

test_summary_tables_in_json() {
	msprof PROF_1
	local to=PROF_1/mindstudio_profiler_output
	cat >$to/op_summary_20260801120000.json <<-'JSON'
		[{"Op Name": "a", "OP Type": "Add", "Task Start Time(us)": "1754049600000000.123\t", "Task Duration(us)": 2.5, "Input Shapes": "\"2,3;3\""},
		 {"OP Type": "Mul", "Op Name": "b", "Task Start Time(us)": "1754049600000010.125\t", "Task Duration(us)": 4, "Input Shapes": null}]
	JSON
	echo '[{"kernel_name": "a", "kernel_type": "AI_CORE", "task_time(us)": 2.5}]' >$to/task_time_20260801120000.json
	gives '[["a",0,2.5,"2,3;3"],["b",10.002,4,null]]' '[.rows[] | [.name, .start_us, .duration_us, .shapes]]' show kernels PROF_1
	gives 1 '.rows | length' show task-time PROF_1

	truncate -s -30 $to/op_summary*.json
	gives 1 "$CALLS" show operators PROF_1
	noted op_summary 'cut short'

	mkdir PROF_1/device_1 && touch PROF_1/device_1/end_info.1
	exits 0 show operators PROF_1
	has err 'only one of the devices'
}

test_nsight_and_vtune_tables_as_people_save_them() {
	printf '%s\r' 'NAME;instances;total_time (ns)' 'gemm;2;9000' >sums.csv
	gives 9 '.rows[0].total_us' show operators sums.csv
	printf '%s\n' 'Total Time (ns);Instances;Avg (ns);Name' '2.272;1;2.272,0;gemm' >sums.csv
	gives 2.272 '.rows[0].total_us' show operators sums.csv
	printf '%s\r' 'module;cpu  time:self;FUNCTION STACK' ';0;Total' 'app;1; main' ';;' 'app;3;  work' >tree.csv
	gives '[["work",75,75],["main",25,100]]' '[.rows[] | [.function, .self_pct, .total_pct]]' show functions tree.csv
	printf '%s\r\n' 'metric value,hierarchy level,metric name' '2.5,0,Elapsed Time' >summary.csv
	gives 2.5 '.rows[0].value' show counters summary.csv
}

test_a_gpu_trace_is_known_by_an_event_far_from_its_start() {
	mkdir gpu
	jq -n '{traceEvents: ([range(400) | {ph: "X", cat: "cpu_op", name: "aten::add", pid: 1, tid: 1, ts: ., dur: 1}] +
		[{ph: "X", cat: "kernel", name: "gemm", pid: 0, tid: 7, ts: 5, dur: 9}]), schemaVersion: 1}' >gpu/t.json
	gives 9 '.rows[0].total_us' show operators gpu
}

test_counters_have_one_scale_and_the_slower_die_counts() {
	counter() { echo "{\"ph\":\"C\",\"name\":\"$1\",\"pid\":9,\"ts\":$2,\"args\":{\"$3\":$4}},"; }
	{
		counter 'LLC 0 Read/Hit Rate' 0 'Hit Rate(%)' 0.75
		counter 'AI Core Freq Die 0' 0 MHz 1800
		counter 'AI Core Freq Die 1' 0 MHz 900
		task a 10 1000
		counter 'AI Core Freq Die 0' 5 MHz 1800
	} | trace trace_view.json
	gives true 'any(.rows[]; any(.[]; . == 75))' show system trace_view.json
	gives 500 '.rows[] | select(.id == "frequency-drop").stake_us' show findings trace_view.json --no-replay
}

test_a_rate_that_the_slower_memory_cannot_give_chooses_the_faster() {
	matmul_of() { plant '' ".blocks[0].ops[0] += {shapes: \"1,8192;8192,8192\", output: \"1,8192\", us: $1}"; }
	matmul_of 200
	exits 0 show roofline job --chip 910B4
	has out "800 GB/s, though some such chips have 1250"
	matmul_of 120
	exits 0 show roofline job --chip 910B4
	has out "1250 GB/s;"
}

test_a_run_that_never_called_an_operator_is_told_from_one_that_did() {
	msprof PROF_1
	local to=PROF_1/mindstudio_profiler_output
	kernels $to/op_summary_20260801120000.csv
	printf '%s\n' 'Level,API Name,Time(us),Count' 'acl,aclrtMalloc,5,1' >$to/api_statistic_20260801120000.csv
	gives true '.rows[0].advice | test("never an operator")' check PROF_1
	echo 'acl,aclnnAdd,5,1' >>$to/api_statistic_20260801120000.csv
	gives true '.rows[0].advice | test("called aclnnAdd,")' check PROF_1
}

test_mixed_decimal_marks_are_refused() {
	{
		echo 'Name;Type;Duration(us);aic_mac_ratio'
		printf 'a;MatMul;%s;0.5\n' 55,161 6,24 7,5 8,25
	} >kernel_details.csv
	exits 1 show operators kernel_details.csv
	has err 'decimal commas'
}

test_instants_keep_their_points_among_decimal_commas() {
	{
		echo 'kernel_name;kernel_type;task_time(us);task_start(us)'
		printf 'a;AI_CORE;%s;"1754049600000%s.125\t"\n' 5,5 000 6,25 010 7,5 020 8,25 030
	} >task_time.csv
	gives '[[0,5.5],[10,6.25],[20,7.5],[30,8.25]]' '[.rows[] | [.start_us, .duration_us]]' show task-time task_time.csv
}

test_a_table_of_msopprof_may_lack_its_last_line_end() {
	printf 'Op Name,Task Duration(us),\nadd,4.5,' >OpBasicInfo.csv
	gives 4.5 '.rows[1].mean' show metrics OpBasicInfo.csv
}

test_a_renamed_table_is_found_in_a_directory() {
	plant ''
	mkdir loose
	cp "$TABLE" loose/friday.csv
	gives 20 "$CALLS" show operators loose
}

test_check_notices_a_half_copied_database() {
	plant '' '.outputs = "db"'
	truncate -s 8192 job/*/"$OUT"/ascend_pytorch_profiler*.db
	"$BUILD/npuscope" check job >said 2>&1 || true
	has said 'it has 8192 of its'
}

test_zeroed_bytes_in_json_are_noted() {
	cluster 2
	dd if=/dev/zero of="job/rank0_ascend_pt/$OUT/communication.json" bs=1 seek=300 count=64 conv=notrunc status=none
	exits 0 show notes job
	has out 'NUL bytes'
}

test_the_litter_of_a_mac_is_no_capture() {
	plant ''
	mkdir -p "job/__MACOSX/rank0_ascend_pt/$OUT"
	gives 1 '.rows | length' check job --all
}

test_what_is_not_read_is_named_with_the_way_out() {
	mkdir lying
	echo x >'lying/my run.tar.gz'
	echo x >lying/table.xlsx
	echo cann-rep >lying/out.rep
	echo '{"schemaVersion": 1, "traceEvents": [{"cat": "mtia_ccp_events"}]}' >lying/trace.json
	exits 1 report lying
	cat out err >said
	has said "tar -xf '"
	has said 'convert-to csv'
	has said 'report container'
	has said MTIA
}

test_a_gpu_trace_is_known_by_its_events() {
	mkdir gpu
	echo '{"metadata": {}, "traceEvents": [{"ph": "X", "cat": "kernel", "name": "gemm", "pid": 0, "tid": 7, "ts": 5, "dur": 9}]}' >gpu/t.json
	gives 9 '.rows[0].total_us' show operators gpu
}

test_the_log_names_the_device_that_the_heartbeat_blames() {
	echo '[ERROR]HCCL(1,python):2026-08-01-12:00:05.049.385[a.cc:6][HeartbeatAbnormal]Cluster Exception Location[IP/ID]:[192.0.2.7/1]' >plog-1.log
	gives '["2026-08-01-12:00:05.049.385","heartbeat","192.0.2.7/1"]' '.rows[0] | [.time, .kind, .failed]' show hccl-log plog-1.log
}

test_captures_in_the_vendors_other_layouts() {
	needs_real_captures
	local faults=$CAPTURES/../faults
	gives 30 "$CALLS" show operators "$faults/slices"
	gives '"slow-rank"' '.rows[0].id' show findings "$faults/cluster-db-old"
	gives '"frequency-drop"' '.rows[0].id' show findings "$faults/freq-die"
	gives '"low-bandwidth"' '.rows[].id | select(. == "low-bandwidth")' show findings "$faults/bandwidth-910b"
	gives '"UB"' '.rows[0].transport' show links "$faults/link-UB"
	gives 80 '.rows[0].mfu_pct | round' show matmuls "$faults/peak-int4"
	gives '"compile"' '.rows[0].cause' show gaps "$faults/mindspore"
	gives '["bank-conflicts","low-l2-hit"]' '[.rows[].id | select(test("bank|l2"))] | sort' show findings "$faults/opprof-950"
	exits 0 report "$faults/opprof-310p"
	has out MTE2-BOUND
	gives true '.rows[0].advice | test("ProfilerActivity.NPU")' check "$faults/cpu-only" --all
	gives true '.rows[0].advice | test("called aclnnLpNormV2,")' check "$CAPTURES/msprof-no-kernels" --all
}

run_tests
