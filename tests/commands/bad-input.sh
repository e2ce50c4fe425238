#!/bin/bash
# shellcheck source=tests/lib.sh
. "$(dirname "$0")/../lib.sh"

test_a_bad_step_file_costs_only_itself() {
	for rank in 0 1 2 3 4; do capture $rank 90 5 5; done
	: >"job/rank1_ascend_pt/$OUT/step_trace_time.csv"
	printf 'Step,Computing\n1,5\n' >"job/rank2_ascend_pt/$OUT/step_trace_time.csv"
	capture 3 0 0 0
	capture 4 90 N/A 5
	gives '[90,1]' '.rows[0] | [.computing_pct, .files]' show verdict job
	noted rank1 empty
	noted rank2 'line 1: the header lacks Communication(Not Overlapped), Free'
	noted rank3 'all zero'
	noted rank4 'line 2: Communication(Not Overlapped) has no value'
}

test_bad_rows_are_skipped_with_their_lines() {
	kernels kernel_details.csv 1,a,Add,AI_CORE,1,5,8 1,b,Add,AI_CORE,9 1,c,Add,AI_CORE,20,fast,8 1,d,Add,AI_CORE,30,-4,8 \
		1,e,Add,AI_CORE,40,7,8
	gives '[2,12]' '.rows[0] | [.calls, .total_us]' show operators .
	noted kernel_details.csv 'line 3: 5 cells where the header has 7'
	noted kernel_details.csv 'line 4: Duration(us) is "fast"'
	noted kernel_details.csv 'line 5: the duration is negative'
}

test_a_table_cut_after_its_header_or_a_comma_is_noted() {
	kernels kernel_details.csv
	exits 1 show operators .
	has err 'no call below the header'
	printf '1,a,Add,AI_CORE,1,5,8\n1,b,Add,AI_CORE,9,5,' >>kernel_details.csv
	gives 1 '.rows[0].calls' show operators .
	noted kernel_details.csv 'line 3: the file ends in the middle of a row'
}

test_many_faults_make_few_notes() {
	kernels kernel_details.csv 1,a,Add,AI_CORE,1,5,8
	yes broken | head -n 5000 >>kernel_details.csv
	gives true '.notes | length < 10' show operators .
	noted kernel_details.csv '4995 more'
}

test_an_unclosed_quote_is_named() {
	kernels kernel_details.csv 1,a,Add,AI_CORE,1,5,8 '1,"b,Add,AI_CORE,9,5,8' 1,c,Add,AI_CORE,20,5,8 1,d,Add,AI_CORE,30,5,8
	gives 1 '.rows[0].calls' show operators .
	noted kernel_details.csv 'line 3: a quote runs on'
}

test_binary_rubbish_and_pipes_are_refused() {
	capture 0 90 5 5
	head -c 100000 "$BUILD/npuscope" >"job/rank0_ascend_pt/$OUT/kernel_details.csv"
	exits 1 show operators job
	has err kernel_details.csv
	mkfifo op_summary.csv
	exits 1 show operators op_summary.csv
	has err 'not a regular file'
}

test_a_broken_marker_leaves_the_capture_usable() {
	capture 0 90 5 5
	printf '{"config":\n{' >job/rank0_ascend_pt/profiler_info_0.json
	gives '[0]' '[.rows[].rank]' show ranks job
	noted profiler_info_0.json 'line 2: not valid JSON'
}

test_impossible_times_cannot_overflow() {
	kernels kernel_details.csv 1,a,Add,AI_CORE,1,9e15,8 1,b,Add,AI_CORE,4e15,9e15,8 1,c,Add,AI_CORE,1e30,5,8
	gives 5 '.rows[0].total_us' show operators .
	noted kernel_details.csv 'impossibly long'
}

test_totals_that_were_all_lost_are_a_failure_and_no_empty_table() {
	{ echo 'OP Type,Core Type,Count,Total Time(us)' && printf '"' && head -c 5000000 /dev/zero | tr '\0' a; } >op_statistic.csv
	exits 1 show operators op_statistic.csv
	has err 'passes the limit'
	lacks err 'ran on the NPU'
}

run_tests
