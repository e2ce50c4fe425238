#!/bin/bash
# The reports of VTune and uProf, and the formats that only their tools read.
# shellcheck source=tests/lib.sh
. "$(dirname "$0")/../lib.sh"

SHARES='[.rows[] | [.function, .module, .self_pct]]'

test_hotspots_as_csv_or_text() {
	printf '%s\n' 'Function,CPU Time,CPU Time:Spin Time,Module' '"f(int, int)",3.0,1.0,a.so' 'g,1.0,0.0,b.so' >commas.csv
	printf '%s\r\n' $'Function\tCPU Time\tModule' $'f(int, int)\t3.0\ta.so' $'g\t1.0\tb.so' >tabs.csv
	printf '%s\n' 'Function     CPU Time  Module' '-----------  --------  ------' 'f(int, int)    3.000s  a.so' 'g              1.000s  b.so' >text
	local file
	for file in commas.csv tabs.csv text; do
		gives '[["f(int, int)","a.so",75],["g","b.so",25]]' "$SHARES" show functions $file
	done
}

test_top_down_is_a_call_tree() {
	printf '%s\n' 'Function Stack,CPU Time:Self,Module' 'Total,0.0,[Unknown]' ' main,1.0,a' '  "f<a, b>",2.0,a' '   g,1.0,a' '  g,4.0,a' >tree.csv
	gives '[["g",62.5,62.5],["f<a, b>",25,37.5],["main",12.5,100]]' '[.rows[] | [.function, .self_pct, .total_pct]]' show functions tree.csv
}

test_the_summary_as_csv_or_text() {
	printf '%s\n' 'Hierarchy Level,Metric Name,Metric Value' '0,Elapsed Time,2.0' '1,CPU Time,4.0' '2,Spin Time,1.0' '1,Clockticks,2000' \
		'1,Instructions Retired,1000' '1,Performance-core (P-core),' '2,Back-End Bound,80.0' '3,Memory Bound,60.0' \
		'0,Collection and Platform Info,' '1,Result Size,27' >summary.csv
	printf '%s\n' $'vtune: Executing actions 75 % Generating a report\r   Elapsed Time: 2.000s' '    CPU Time: 4.000s' ' | Advice: 5' \
		'        Spin Time: 1.000s' '    Clockticks: 2,000' '    Instructions Retired: 1,000' '    Performance-core (P-core)' \
		'        Back-End Bound: 80.0% of Pipeline Slots' '            Memory Bound: 60.0% of Pipeline Slots' '            DRAM Bound: N/A with HT on' \
		'Collection and Platform Info' '    Result Size: 27 MB' >console.txt
	local file
	for file in summary.csv console.txt; do
		gives '[["cpus_utilized",2],["ipc",0.5],["backend_pct",80],["memory_bound_pct",60],["spin_pct",25]]' \
			'[.rows[] | select(.derived) | [.name, .value]]' show counters $file
		same "$(jq '.rows | length' out)" 12
	done
}

test_uprof_shares_are_of_the_processes() {
	printf '%s\n' '' '"AMD uProf (Version:5.0)"' 'PERFORMANCE ANALYSIS REPORT' '' 'PROFILE DETAILS' 'Profile Duration:,"5.0 seconds"' '' \
		'"10 HOTTEST FUNCTIONS (Sort Event - CPU_TIME)"' 'FUNCTION,"CPU_TIME" (seconds),Module' '"f(a, b)",4.0000,"/lib/a.so"' '' \
		'"10 HOTTEST PROCESSES (Sort Event - CPU_TIME)"' 'PROCESS,"CPU_TIME" (seconds)' '"p (PID:1)",6.0000' '"q (PID:2)",4.0000' >report.csv
	gives '[["f(a, b)","a.so",40]]' "$SHARES" show functions .
	gives 2 '.rows[0].value' show counters . --filter name=cpus_utilized
}

test_a_timechart_may_pass_midnight() {
	printf '%s\n' 'AMDPROFILER POWER PROFILE REPORT' '' 'PROFILED COUNTERS' 'COUNTER ID,NAME,CATEGORY,UNIT' '0.,power,Power,W' '' \
		'PROFILE RECORDS' 'RecordId,Timestamp,power' '1,23:59:59:900,  10.00' '2,0:0:0:100,  30.00' '3,0:0:0' >timechart.csv
	gives '[[20,"W",10,30]]' '[.rows[] | [.value, .unit, .min, .max]]' show counters .
	noted timechart.csv 'row skipped'
	gives '[0,200000]' '[.rows[].time_us]' show counter .
}

test_closed_formats_get_their_command_until_exported() {
	mkdir result session
	printf 'NVIDIA Tegra Profiler Report' >'a b.nsys-rep'
	printf '\x17\x08\x44tracing6' >trace.dat
	echo '<xml/>' >result/r0.vtune && echo '{}' >session/session.uprof
	exits 1 report .
	has err "nsys export --type sqlite -o './a b'.sqlite './a b.nsys-rep'"
	has err 'trace-cmd report -i ./trace.dat' && has err 'vtune -report hotspots -r ./result' && has err 'AMDuProfCLI report -i ./session'
	printf '%s\n' 'Function,CPU Time' 'f,1.0' >result/r0-hotspots.csv
	exits 0 report .
	lacks err 'vtune -report'
}

run_tests
