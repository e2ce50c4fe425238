#!/bin/bash
# shellcheck source=tests/lib.sh
. "$(dirname "$0")/../lib.sh"

parsed_msprof() {
	msprof "$1"
	kernels "$1/mindstudio_profiler_output/op_summary_20260101000000.csv" 1,a,Add,AI_CORE,10,5,8
}

test_a_valid_capture_shows_its_configuration() {
	job '.ranks = 2'
	gives '["pytorch","valid","multi","Level1",true,false,true,false,"20-22"]' \
		'.rows[0] | [.kind, .status, .cards, .level, .with_stack, .with_modules, .record_shapes, .profile_memory, .steps]' check job
}

test_the_next_step_covers_the_whole_input() {
	job '.ranks = 2'
	rm "job/rank1_ascend_pt/$OUT/kernel_details.csv"
	gives '"npuscope report job"' '.rows[0].next' check job
	noted rank1 'lacks kernel_details.csv'
}

test_valid_data_goes_on_silently() {
	job '.ranks = 2'
	exits 0 show operators job
	same "$(cat err)" ''
}

test_missing_files_and_what_they_rule_out_are_named() {
	capture 0 90 5 5
	gives '["valid","trace_view.json, kernel_details.csv"]' '.rows[0] | [.status, .missing]' check job
	has out 'operators, single calls'
	exits 1 show operators job
	has err kernel_details.csv
}

test_a_capture_that_was_not_stopped_stops_the_analysis() {
	capture 0 90 5 5
	rm job/rank0_ascend_pt/profiler_info_0.json
	exits 3 check job
	exits 3 report job
	has err 'profiler.stop()'
	gives '"computing"' '.rows[0].verdict' show verdict job --force
	noted rank0 'analysed all the same'
}

test_files_of_an_invalid_capture_carry_its_warning() {
	capture 0 90 5 5
	rm job/rank0_ascend_pt/profiler_info_0.json
	gives 90 '.rows[0].computing_pct' show verdict "job/rank0_ascend_pt/$OUT"
	noted rank0 'not stopped'
}

test_unparsed_data_gets_its_command() {
	mkdir -p "it's_ascend_pt" a_ascend_ms PROF_1/device_0
	echo '{}' | tee "it's_ascend_pt/profiler_info.json" a_ascend_ms/profiler_info_0.json PROF_1/device_0/end_info.0 >/dev/null
	exits 4 report "it's_ascend_pt"
	has err "analyse(sys.argv[1])' 'it'\\''s_ascend_pt'"
	exits 4 check a_ascend_ms
	has out mindspore.profiler
	exits 4 check PROF_1
	has out 'msprof --export=on --output=PROF_1'
}

test_check_names_every_bad_rank_and_invalid_wins() {
	for rank in 0 1 2 3; do capture $rank 90 5 5; done
	rm -r "job/rank2_ascend_pt/$OUT"
	exits 4 check job
	rm job/rank3_ascend_pt/profiler_info_3.json
	exits 3 check job --format json
	same "$(jq -c '[.rows[].status]' out)" '["valid","unparsed","invalid"]'
	exits 3 check job --all --format json
	same "$(jq '.rows | length' out)" 4
	gives '[0,1]' '[.rows[].rank]' show ranks job
	noted rank3 'left out'
	same "$(jq -r .coverage out)" '2 of 4 ranks'
}

test_msprof_needs_every_device_to_have_ended() {
	parsed_msprof PROF_1
	gives '["msprof","valid","single"]' '.rows[0] | [.kind, .status, .cards]' check PROF_1
	mkdir PROF_1/device_1
	exits 3 check PROF_1
	has out end_info.1
}

test_renamed_captures_are_known_by_their_markers() {
	capture 0 90 5 5
	mv job/rank0_ascend_pt 'job/第一 次'
	parsed_msprof job/second
	gives '["pytorch","msprof"]' '[.rows[].kind]' check job --all
}

test_a_nested_msprof_capture_is_the_same_run() {
	capture 0 90 5 5
	parsed_msprof job/rank0_ascend_pt/PROF_1
	gives '["pytorch"]' '[.rows[].kind]' check job --all
	gives '["msprof"]' '[.rows[].kind]' check job/rank0_ascend_pt/PROF_1
}

test_a_path_given_twice_counts_once() {
	capture 0 90 5 5
	ln -s job link
	gives 1 '.rows | length' show ranks job link job/rank0_ascend_pt "job/rank0_ascend_pt/$OUT/step_trace_time.csv"
}

test_link_loops_end() {
	capture 0 90 5 5
	ln -s .. job/up
	ln -s ../.. "job/rank0_ascend_pt/$OUT/summary"
	ln -s nowhere job/kernel_details.csv
	gives 1 '.rows | length' show ranks job
}

test_an_unreadable_directory_costs_only_itself() {
	capture 0 90 5 5
	mkdir -m 0 job/locked
	local drop=()
	[ "$(id -u)" != 0 ] || drop=(setpriv '--bounding-set=-dac_override,-dac_read_search')
	if ! "${drop[@]}" true || "${drop[@]}" ls job/locked 2>/dev/null; then
		skip 'root cannot give up its right to read every file'
	fi
	"${drop[@]}" npuscope show ranks job --format json >out
	same "$(jq '.rows | length' out)" 1
	noted locked 'Permission denied'
}

test_nothing_found_is_status_one() {
	mkdir empty
	exits 1 report empty
	has err 'Found no profiling data'
	exits 1 check absent
	has err 'absent: cannot be read'
}

test_a_run_without_kernels_is_told_to_capture_again() {
	msprof PROF_1
	kernels PROF_1/mindstudio_profiler_output/op_summary_1.csv
	gives '["valid","Capture again (npuscope help capturing)."]' '.rows[0] | [.status, .next]' check PROF_1
	has out 'give no kernels'
	kernels PROF_1/mindstudio_profiler_output/op_summary_1.csv 1,,,PLACE_HOLDER_SQE,1,1,
	gives '"Capture again (npuscope help capturing)."' '.rows[0].next' check PROF_1
}

run_tests
