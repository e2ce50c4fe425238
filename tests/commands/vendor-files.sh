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

test_mixed_decimal_marks_are_refused() {
	{
		echo 'Name;Type;Duration(us);aic_mac_ratio'
		printf 'a;MatMul;%s;0.5\n' 55,161 6,24 7,5 8,25
	} >kernel_details.csv
	exits 1 show operators kernel_details.csv
	has err 'decimal commas'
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
