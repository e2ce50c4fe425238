#!/bin/bash
# perf's counters and samples, and the rules on the host's CPUs.
# shellcheck source=tests/lib.sh
. "$(dirname "$0")/../lib.sh"

VALUES='[.rows[] | select(.derived | not) | [.name, .value]]'
SHARES='[.rows[] | [.function, .self_pct, .total_pct]]'

# counted ROW...: job/stat.txt, of a run of two seconds.
counted() {
	mkdir -p job
	printf '%s\n' " Performance counter stats for './train':" '' "$@" '' '       2.000000000 seconds time elapsed' >job/stat.txt
}

# sample THREAD PERIOD EVENT FRAME...: of perf script, innermost frame first.
sample() {
	echo "$1 12/13 [002]  7.000100: $2 $3: "
	printf '\t    4005d0 %s+0x1f (/opt/my app (v2)/train)\n' "${@:4}"
	echo
}

samples() {
	sample 'data loader' 600 cycles:u 'copy(int, char (*)(int))' load main
	sample python 300 cycles:u walk walk main
	sample python 100 cycles:u main
	sample python 9000 cache-misses load main
}

test_stat_gives_the_same_in_every_form_and_locale() {
	local title=" Performance counter stats for 'a':" file
	printf '%s\n' "$title" '  1,234.50 msec task-clock # 0.6 CPUs utilized' '  1,234,567  cycles:u  ( +- 1.00% )  (50.00%)' >us
	printf '%s\r\n' "$title" '  1.234,50 msec task-clock' '  1.234.567  cpu-cycles  (50,00%)' >german.txt
	printf '%s\n' "$title" $'  1\u202f234,50 msec task-clock' '  12,34,567  armv8_pmuv3_0/cycles/  (50,00%)' >others.out
	printf '%s\n' '1234.50,msec,task-clock,1.00%,5,100.00,,' '1234567,,cycles,1.00%,5,50.00,,' >repeated.csv
	printf '%s\n' '1234,50,msec,task-clock,5,100,00,0,CPUs utilized' '1234567,,cycles,5,50,00,,' >commas.csv
	printf '%s\n' '1234,50;msec;task-clock;5;100,00;;' '1234567;;cycles;5;50,00;;' >semicolons.csv
	printf '%s\n' '{"counter-value" : "1234,500000", "unit" : "msec", "event" : "task-clock", "pcnt-running" : 100,00}' \
		'{"counter-value" : "1234567,000000", "unit" : "", "event" : "cycles", "pcnt-running" : 50,00}' >german.json
	for file in us german.txt others.out repeated.csv commas.csv semicolons.csv german.json; do
		gives '[["task-clock",1234.5],["cycles",1234567]]' "$VALUES" show counters $file
		same "$(jq -c '[.rows[1].active_pct, .notes]' out)" '[50,[]]'
	done
}

test_intervals_and_cpus_add_up_and_missing_is_not_zero() {
	printf '%s\n' 1.000000000,CPU{0,1},10,,cycles,5,100.00,, 2.000000000,CPU{0,1},30,,cycles,5,100.00,, \
		'2.000000000,CPU0,<not supported>,,branches,0,100.00,,' '2.000000000,CPU0,7,,cpu/event=0x3c,umask=0/,5,100.00,,' >stat.csv
	gives '[["cycles",80],["branches",null],["cpu/event=0x3c,umask=0/",7],["elapsed",2]]' "$VALUES" show counters stat.csv
	gives '[[1000000,20],[2000000,60]]' '[.rows[] | [.time_us, .value]]' show counter stat.csv --filter name=cycles
}

test_kinds_of_core_and_runs_stay_apart() {
	counted '100 cpu_core/cycles/ (90.00%)' '300 cpu_core/instructions/' '100 cpu_atom/cycles/ (10.00%)' '50 cpu_atom/instructions/' \
		'TopdownL1 (cpu_core) # 12.5 % tma_retiring' '100 cpu_core/cycles/'
	cat job/stat.txt job/stat.txt >twice.txt
	gives '[["twice.txt","cpu_core",3],["twice.txt","cpu_atom",0.5],["twice.txt #2","cpu_core",3],["twice.txt #2","cpu_atom",0.5]]' \
		'[.rows[] | [.run, .scope, .value]]' show counters twice.txt --filter name=ipc
	gives '[["cpu_core",12.5]]' '[.rows[] | [.scope, .value]]' show counters job --filter name=retiring_pct
	silent multiplexing
}

test_a_summary_after_pages_of_output_is_found_when_named() {
	counted '5 cycles'
	{ seq 9000 && cat job/stat.txt; } >console
	gives '[["cycles",5],["elapsed",2]]' "$VALUES" show counters console
}

test_samples_weigh_their_periods_and_recursion_counts_once() {
	samples >script.txt
	gives '[["copy(int, char (*)(int))",60,60],["walk",30,30],["main",10,100],["load",0,60]]' "$SHARES" show functions script.txt
	same "$(jq -c '[.rows[0].module, .notes[0].severity]' out)" '["train","info"]'
	gives '[["load",100,100],["main",0,100]]' "$SHARES" show functions script.txt --filter event=cache-misses
	gives '[["data loader",60],["python",40]]' '[.rows[] | [.thread, .self_pct]]' show functions script.txt --group-by thread
	gives '[["caller",null,100],["callee","load",60],["callee","walk",30],["self","main",10]]' \
		'[.rows[] | [.relation, .function, .share_pct]]' show callers script.txt --item main
	gives '[["main",0,100],["load",1,60],["copy(int, char (*)(int))",2,60],["walk",1,30],["walk",2,30]]' \
		'[.rows[] | [.name, .depth, .total_pct]]' show flame script.txt
}

test_folded_stacks_and_a_report_give_the_same_shares() {
	printf '%s\n' 'main;load;copy it_[k] 6' 'main;walk;walk 3' 'main 1' >stacks
	cat >report.txt <<'END'
# Samples: 10  of event 'cycles'
# Event count (approx.): 1000
#
# Children      Self  Command      Shared Object  Symbol
# ........  ........  ...........  .............  ........
#
   100.00%    10.00%  python       train          [.] main
            |
            |--60.00%--load
             --30.00%--walk
    60.00%    60.00%  data loader  [kernel]       [k] copy it
    60.00%     0.00%  data loader  train          [.] load
    30.00%    30.00%  python       train          [.] walk
END
	local file
	for file in stacks report.txt; do
		gives '[["copy it",60,60],["walk",30,30],["main",10,100],["load",0,60]]' "$SHARES" show functions $file
		same "$(jq -c '[.rows[0].module, .notes]' out)" '["[kernel]",[]]'
	done
	exits 1 show flame report.txt
	has err 'gives no stacks'
	gives '[["report.txt",false],["stacks",true]]' '[.rows[] | [.run, .stacks]]' show profiles .
}

test_perf_data_goes_through_perf_or_gets_the_command() {
	mkdir bin && printf 'PERFILE2' >'my perf.data' && samples >script
	printf '#!/bin/sh\n[ "$*" = "script -i ./my perf.data" ] && cat script\n' >bin/perf && chmod +x bin/perf
	PATH=$PWD/bin:$PATH gives 60 '.rows[0].self_pct' show functions 'my perf.data'
	printf '#!/bin/sh\necho "not owned by you" >&2; exit 1\n' >bin/perf
	PATH=$PWD/bin:$PATH exits 1 show functions 'my perf.data'
	has err 'not owned by you' && has err "perf script -i './my perf.data'"
}

test_the_host_analysis_has_the_profile_beside_a_capture() {
	capture 0 50 0 50
	samples >job/script.txt
	gives '["hostbound",1]' '.rows[0] | [.verdict, .files]' show verdict job
	exits 0 report job
	has out 'Hottest functions' && has out 'copy(int'
}

test_low_cpu_use_is_waiting() {
	counted '400.00 msec task-clock'
	finds low-cpu-use null
	gives '"waiting"' '.rows[0].verdict' show verdict job
	counted '1900.00 msec task-clock'
	silent low-cpu-use
	gives '"busy"' '.rows[0].verdict' show verdict job
}

test_the_top_down_rules() {
	local rule
	counted '10 topdown-retiring' '30 topdown-fe-bound' '15 topdown-bad-spec' '45 topdown-be-bound'
	for rule in cpu-memory-bound front-end-bound bad-speculation; do finds $rule null; done
	counted '70 topdown-retiring' '10 topdown-fe-bound' '5 topdown-bad-spec' '15 topdown-be-bound'
	for rule in cpu-memory-bound front-end-bound bad-speculation; do silent $rule; done
	counted '100 cycles' '50 instructions' '100 cache-references' '40 cache-misses' '100 branches' '9 branch-misses'
	finds cpu-memory-bound null
	finds bad-speculation null
}

test_counters_that_cannot_be_trusted() {
	counted '0 cycles' '<not supported> instructions' '5 page-faults'
	finds zero-counters null
	counted '9 cycles (12.00%)'
	silent zero-counters
	finds multiplexing null
}

test_spinning_and_hot_functions() {
	mkdir job && printf '%s\n' 'main;gomp_barrier_wait_end 30' main\;f{1..7}\ 10 >job/stacks
	finds spinning null
	silent hot-function
	printf '%s\n' 'main;work 30' main\;f{1..7}\ 10 >job/stacks
	silent spinning
	finds hot-function null
}

test_every_real_file_gives_a_table_or_a_cause() {
	needs_real_captures
	local file
	while read -r file; do
		npuscope report "$file" >out 2>err || grep -qE 'Export it with|no device work|totals of CUDA' err || fail "$file" "$(cat err)"
		lacks err skipped
	done < <(find "$CAPTURES/../host" -type f)
}

test_cpu_use_is_of_processes_only() {
	counted 'my app-12 100.00 msec task-clock' 'my app-13 300.00 msec task-clock'
	gives 0.2 '.rows[0].value' show counters job --filter name=cpus_utilized
	counted '<not counted> msec task-clock'
	gives '"waiting"' '.rows[0].verdict' show verdict job
	counted '4000.00 msec cpu-clock' && sed -i 's|./train|system wide|' job/stat.txt
	gives '[]' .rows show counters job --filter name=cpus_utilized
}

test_other_fields_and_records_of_perf_script() {
	printf '%s\n' 'a 1 6.5: PERF_RECORD_COMM exec: a:1/1' 'a 1/2  7.1: ' $'\t 1199 f' '' 'a 1/3  7.2: ' $'\t 1199 g' '' 'a 1/3  7.3: ' $'\t 1199 g' >script
	gives '[[3,"g"],[2,"f"]]' '[.rows[] | [.tid, .function]]' show functions script --group-by tid,function
	printf '%s\n' "# Samples: 1 of event 'cycles'" '# Event count (approx.): 1' '# Overhead  Command / Symbol' '# ........  ................' \
		'   100.00%  a' '   100.00%     [.] f' >levels
	exits 1 show functions levels
	has err --hierarchy
}

run_tests
