#!/bin/bash
# An input with several runs.
# shellcheck source=tests/lib.sh
. "$(dirname "$0")/../lib.sh"

# run_of NAME COMPUTING [RANK...]: tries/NAME, with one step that has 10 us beside its computing.
run_of() {
	local rank
	for rank in "${@:3}"; do capture "$rank" "$2" 5 5; done
	mkdir -p tries
	mv job "tries/$1"
}

# launch DIRECTORY MICROSECONDS
launch() {
	mkdir -p "$1"
	printf '%s\n' 'Op Name,Op Type,Task Duration(us),Block Dim,' "add_custom,vector,$2,1," >"$1/OpBasicInfo.csv"
	printf '%s\n' 'block_id,sub_block_id,aiv_time(us),aiv_vec_time(us),aiv_mte2_time(us),' "0,vector0,$2,1,$(($2 - 1))," \
		>"$1/PipeUtilization.csv"
}

three_runs() {
	run_of slow 390 0 1
	run_of fast 90 0 1
	run_of latest 190 0 1
	find tries/slow tries/fast -type f -exec touch -d yesterday {} +
}

test_runs_come_fastest_first_with_the_newest_marked() {
	three_runs
	gives '[["fast",100,1,false,2],["latest",200,2,true,2],["slow",400,4,false,2]]' \
		'[.rows[] | [.run, .time_us, .ratio, .newest, .ranks]]' show runs tries
	gives '["computing"]' '[.rows[].verdict] | unique' show runs tries
}

test_the_baseline_is_chosen() {
	three_runs
	gives '[0.25,0.5,1]' '[.rows[].ratio]' show runs tries --baseline slow
	exits 1 show runs tries --baseline absent
	has err 'no run absent'
}

test_the_report_leads_with_the_runs_and_describes_the_newest() {
	three_runs
	exits 0 report tries
	has out 'fast is fastest, 50.0% ahead of latest'
	has out 'of the 200.0 us step'
	exits 0 report tries --run slow
	has out 'of the 400.0 us step'
}

test_the_ranks_of_a_job_are_one_run() {
	run_of node0 90 0 1
	run_of node1 90 2 3
	gives '[4]' '[.rows[].ranks]' show runs tries
	exits 0 report tries
	lacks out fastest
}

test_runs_far_apart_are_not_ranked_in_words() {
	run_of small 90 0
	run_of large 9000 0
	exits 0 show runs tries
	has out 'different workloads'
	lacks out fastest
}

test_variants_of_a_kernel() {
	launch tries/v1/OPPROF_a 40
	launch tries/v2/OPPROF_b/add/0 10
	launch tries/v2/OPPROF_b/add/1 12
	launch tries/v2/OPPROF_b/add/2 14
	gives '[["v2",12,3,17,1,"MTE2"],["v1",40,null,null,1,"MTE2"]]' \
		'[.rows[] | [.run, .time_us, .repeats, (.spread_pct | if . then round else . end), .cores, .pipe]]' show runs tries
}

test_kernels_with_unlike_names_do_not_pass_the_gate() {
	launch base/OPPROF_a 40
	launch new/OPPROF_b 30
	sed -i s/add_custom/AddV2/ new/OPPROF_b/OpBasicInfo.csv
	exits 0 diff base new --fail-over 5
	sed -i s/AddV2/Gemv/ new/OPPROF_b/OpBasicInfo.csv
	exits 1 diff base new --fail-over 5
}

# counted FILE SECONDS
counted() {
	mkdir -p "$(dirname "$1")"
	printf '%s\n' " Performance counter stats for './work':" '' '  900.00 msec task-clock' '' "  $2 seconds time elapsed" >"$1"
}

test_programs_are_ranked_and_keep_to_their_own_profiles() {
	counted tries/before/stat.txt 1.5
	counted tries/after/stat.txt 1.0
	mkdir tries/other
	echo 'main;hot 500' >tries/other/stacks.folded
	gives '[["after",1000000,null],["before",1500000,null]]' '[.rows[] | [.run, .time_us, .finding]]' show runs tries
}

test_captures_of_other_tools_or_days_are_no_ranks_of_one_job() {
	needs_real_captures
	local name
	exits 0 show runs "$CAPTURES" --format json
	mv out listed
	for name in pytorch-db-level0 pytorch-text-level0 pytorch-5step msprof-old-layout; do
		gives "$(jq --arg name $name '.rows[] | select(.run == $name).time_us' listed)" '.rows[0].time_us' \
			show runs "$CAPTURES/$name"
	done
}

test_a_diff_gives_the_duration_that_ranks_the_runs() {
	launch base 10 && launch new 8
	sed -i 's/vector,8,/vector,12,/' new/OpBasicInfo.csv
	exits 0 diff base new
	tr '\n' ' ' <out >joined
	has joined 'slowest core went from 10.00 us to 8.000 us: -20.0%'
	has joined 'by which runs are ranked, went from 10.00 us to 12.00 us: +20.0%'
}

run_tests
