#!/bin/bash
# shellcheck source=tests/lib.sh
. "$(dirname "$0")/../lib.sh"

test_only_kernels_compute() {
	{ task a 0 10 && task MEMCPY_ASYNC 10 50 SDMA_SQE && task b 60 40 KERNEL_AIVEC; } | trace trace_view.json
	gives '[50,50,"derived"]' '.rows[0] | [.computing_us, .free_us, .source]' show ranks .
	gives '["a","MEMCPY_ASYNC","b"]' '[.rows[].name]' show task-time .
	gives '"KERNEL_AIVEC"' '.rows[] | select(.field == "Task Type") | .value' show call .
}

test_gzipped_and_renamed_traces_read_alike() {
	job '.ranks = 1 | .outputs = "trace"'
	npuscope show operators job --format csv --columns type,calls,total_us >want 2>err
	gzip <"job/rank0_ascend_pt/$OUT/trace_view.json" >'run 7.gz'
	exits 0 show operators 'run 7.gz' --format csv --columns type,calls,total_us
	cmp want out
	gives '"aclnnApplyAdamW_ApplyAdamW"' '.rows[0].value' show call 'run 7.gz' --filter class=compute
}

test_a_cut_gzip_keeps_what_it_has() {
	for i in {1..3000}; do task "k$i" "$i" 0.5; done | trace whole
	gzip <whole | head -c 9000 >trace_view.json.gz
	gives true '.rows | length > 500' show kernels .
	noted trace_view.json.gz 'cut short'
}

test_labels_name_the_devices_of_one_file() {
	{
		task a 0 10 && task b 900 30 | sed 's/"pid":9/"pid":8/'
		echo '{"ph":"M","name":"process_labels","pid":9,"args":{"labels":"NPU 4"}},{"ph":"M","name":"process_labels","pid":8,"args":{"labels":"NPU 6"}},'
	} | trace msprof_20260101000000.json
	gives '[[4,10],[6,30]]' '[.rows[] | [.device, .computing_us]]' show ranks .
	gives '[0,0]' '[.rows[].start_us]' show kernels .
}

test_counters_have_units_and_samples() {
	echo '{"ph":"C","name":"HBM 0/Read","pid":1,"ts":5,"args":{"Read(MB/s)":10}},{"ph":"C","name":"HBM 0/Read","pid":1,"ts":9,"args":{"Read(MB/s)":30}},' |
		trace trace_view.json
	gives '[["HBM 0/Read","MB/s",10,20,30]]' '[.rows[] | [.name, .unit, .min, .mean, .max]]' show system .
	gives '[[0,10],[4,30]]' '[.rows[] | [.time_us, .value]]' show samples .
}

test_ranges_group_and_filter_operators() {
	job '.ranks = 2'
	gives '[["input",3],["layers",3],["update",3]]' '[.rows[] | [.range, .calls]]' show ranges job --rank 0 --sort range
	gives '["NonZero","GatherV2"]' '[.rows[].type]' show operators job --filter range=input
}

test_kernels_export_as_a_trace_whose_slices_never_overlap() {
	job '.ranks = 2 | .outputs = "db" | .blocks[2].ops[0].us = 9000'
	exits 0 show kernels job --format trace --step 21
	same "$(jq -c '[.traceEvents[] | select(.name == "process_name") | .args.name] | sort' out)" '["rank 0","rank 1"]'
	same "$(jq '[.traceEvents[] | select(.ph == "X")] | length' out)" 300
	jq -e '[.traceEvents[] | select(.ph == "X")] | group_by(.tid) |
		all(. as $s | all(range(1; length); $s[. - 1].ts + $s[. - 1].dur <= $s[.].ts + 0.0001))' out
	exits 2 show ranks job --format trace
}

test_input_past_a_limit_is_refused() {
	{ printf '[{"args":{"a":' && head -c 1000 /dev/zero | tr '\0' '['; } >trace_view.json
	exits 1 show ranks .
	has err 'limit of 64 levels'
	{ printf '[{"name":"' && head -c 40000000 /dev/zero | tr '\0' x; } >trace_view.json
	exits 1 show ranks .
	has err 'limit of 16 MiB'
	rm trace_view.json
	{ echo '[' && head -c 60000000 /dev/zero | tr '\0' ' '; } | gzip >trace_view.json.gz
	exits 1 show ranks .
	has err 'over 500 times its size'
	{ echo "$KERNEL_HEADER" && head -c 5000000 /dev/zero | tr '\0' x; } >kernel_details.csv
	exits 1 show operators kernel_details.csv
	has err 'limit of 4 MiB'
	mkdir -p "deep$(printf '/d%.0s' {1..70})"
	exits 1 check deep
	has err 'limit of 64 directories'
}

run_tests
