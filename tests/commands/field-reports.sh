#!/bin/bash
# shellcheck source=tests/lib.sh
. "$(dirname "$0")/../lib.sh"

# Input that people who profile on Ascend have reported trouble with.

test_kernels_nanoseconds_apart_keep_their_order() {
	local quote
	for quote in '' '"'; do
		{ task late "${quote}1736412474759547.855$quote" 0.002 && task early "${quote}1736412474759547.850$quote" 0.002; } | trace trace_view.json
		gives '[["early",0],["late",0.005]]' '[.rows[] | [.name, .start_us]]' show kernels .
	done
}

test_flow_ids_past_a_double_stay_distinct() {
	flow() { echo "{\"ph\":\"$1\",\"cat\":\"async_npu\",\"id\":$2,\"pid\":1,\"tid\":1,\"ts\":$3},"; }
	{
		echo '{"ph":"X","cat":"cpu_op","name":"ProfilerStep#1","pid":1,"tid":1,"ts":0,"dur":9},'
		echo '{"ph":"X","cat":"cpu_op","name":"ProfilerStep#2","pid":1,"tid":1,"ts":10,"dur":9},'
		flow s 1736412474759868276 5 && flow s 1736412474759868277 15 && flow f 1736412474759868276 100 && flow f 1736412474759868277 200
		task a 100 1 && task b 200 1
	} | trace trace_view.json
	gives '[1,2]' '[.rows[].step]' show kernels .
}

test_a_badly_joined_trace_reports_the_offset() {
	{ printf '[' && task a 0 1 | tr -d '\n' && printf '{"name":"cu[' && task b 5 1; } >trace_view.json
	gives '["a","b"]' '[.rows[].name]' show kernels .
	noted trace_view.json 'byte 85: an event is damaged'
}

test_a_huge_trace_is_listed_but_not_read_for_the_summaries() {
	job '.ranks = 1'
	truncate -s 7G "job/rank0_ascend_pt/$OUT/trace_view.json"
	gives '[7516192768]' '[.rows[].bytes]' show files job --filter kind=trace_view
	gives '[]' .notes show operators job
	gives '[]' .notes show verdict job
}

test_only_the_ranks_asked_for_are_read() {
	job '.ranks = 2'
	echo rubbish >"job/rank1_ascend_pt/$OUT/kernel_details.csv"
	gives '[]' .notes show operators job --rank 0 --step 21
}

test_raw_data_without_output_gets_the_command() {
	mkdir -p w_1_20260101000000000_ascend_pt/{FRAMEWORK,PROF_1/device_0/data}
	echo '{}' >w_1_20260101000000000_ascend_pt/profiler_info_0.json
	exits 4 report .
	has err 'import analyse'
}

test_without_a_kernel_table_the_trace_or_database_serves() {
	job '.ranks = 2 | .outputs = "text trace db"'
	rm job/*/"$OUT"/kernel_details.csv "job/rank1_ascend_pt/$OUT"/*.db
	gives '[[0,147],[1,147]]' '[.rows[] | [.rank, .calls]] | sort' show operators job --group-by rank --filter name~MatMul
	noted '' 'come from the trace'
}

test_a_host_only_capture_is_not_all_free() {
	echo '{"ph":"X","cat":"cpu_op","name":"aten::add","pid":1,"tid":1,"ts":0,"dur":900},' | trace trace_view.json
	exits 1 report .
	has err 'no device work'
}

test_good_ranks_load_beside_broken_ones() {
	job '.ranks = 4'
	rm -r "job/rank1_ascend_pt/$OUT" job/rank2_ascend_pt/profiler_info_2.json
	: >"job/rank3_ascend_pt/$OUT/kernel_details.csv"
	gives '"1 of 4 ranks"' .coverage show operators job
	noted rank1 'not been parsed'
	noted rank2 'did not stop'
	noted rank3 empty
	noted "rank3_ascend_pt/$OUT/trace_view.json" 'name it directly'
}

test_kernels_without_host_links_still_get_steps() {
	job '.ranks = 1 | .outputs = "trace"'
	sed -i '/"name": "flow"/d' "job/rank0_ascend_pt/$OUT/trace_view.json"
	gives '[20,21,22]' '[.rows[].step]' show steps job
}

test_lost_steps_do_not_dilute_per_step_figures() {
	job '.ranks = 1 | .noise_pct = 0'
	sed -i '/^20,/d' "job/rank0_ascend_pt/$OUT/kernel_details.csv"
	gives '[2,1900]' '.rows[0] | [.calls, .per_step_us]' show operators job --filter type=ApplyAdamW
}

test_a_rank_that_marked_no_steps_has_them_inferred_or_counts_as_one() {
	job '.ranks = 2'
	sed -i -E 's/^2[0-2],/,/' "job/rank1_ascend_pt/$OUT/kernel_details.csv"
	rm "job/rank1_ascend_pt/$OUT/step_trace_time.csv"
	gives '[[3,"reported"],[1,"derived"]]' '[.rows[] | [.steps, .source]]' show ranks job
	gives true '.rows | length > 0' show operators job
	noted '' 'inferred iterations'
	sed -i '150,$d' "job/rank1_ascend_pt/$OUT/kernel_details.csv"
	gives true '.rows | length > 0' show operators job
	noted '' 'whole capture as one step'
}

test_few_columns_and_no_shapes() {
	printf '%s\n' 'Name,Input Shapes,Duration(us)' a,N/A,5 >kernel_details.csv
	gives '[["a",null,5]]' '[.rows[] | [.type, .shapes, .total_us]]' show operators . --group-by type,shapes
}

test_several_captures_of_a_rank_are_told_apart() {
	job '.ranks = 1'
	cp -r job/rank0_ascend_pt job/rollout_ascend_pt
	gives '["rank0_ascend_pt","rollout_ascend_pt"]' '[.rows[].capture]' show ranks job
	gives 147 '.rows[0].calls' show operators job
	exits 0 report job
	has out rollout_ascend_pt
}

run_tests
