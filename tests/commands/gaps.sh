#!/bin/bash
# Idle stretches, and the host code behind them.
# shellcheck source=tests/lib.sh
. "$(dirname "$0")/../lib.sh"

stall() { echo "{type: \"Add\", us: 10, gap_us: ${2:-500}, stall: \"$1\"}"; }
CAUSES='[.rows[] | select(.share_pct > 5) | .cause]'

test_gaps_add_up_to_the_free_time_of_each_step() {
	job
	local scope
	for scope in '--rank 0-7' '--step 21' '--rank 5 --step 22'; do
		read -ra scope <<<"$scope"
		exits 0 show steps job "${scope[@]}" --format json
		jq '[.rows[].free_us] | add | round' out >want
		gives "$(cat want)" '[.rows[].duration_us] | add | round' show gaps job "${scope[@]}"
		gives "$(cat want)" '[.rows[].total_us] | add | round' show gap-causes job "${scope[@]}"
	done
}

test_each_cause_is_told_in_a_trace_and_in_a_database() {
	local output pair
	for output in trace db; do
		for pair in 'enumerate(DataLoader)#Iter.__next__=dataloader' 'util.py(7): save=python' GC=gc aten::item=sync \
			aclrtSynchronizeDevice=sync aclopCompileAndExecute=compile aclrtMalloc=allocation aclrtMemcpy=copy aten::index=launch; do
			plant "$(stall "${pair%=*}")" ".outputs = \"$output\""
			gives "[\"${pair#*=}\"]" "$CAUSES" show gap-causes job
			gives "[500,\"${pair#*=}\",\"${pair%=*}\",\"aclnnAdd_Add\"]" '.rows[0] | [.duration_us, .cause, .host, .next]' show gaps job
		done
	done
}

test_kernels_alone_give_gaps_and_say_what_to_capture() {
	plant "$(stall aten::item)"
	gives '[["unknown",100]]' '[.rows[] | [.cause, .share_pct]]' show gap-causes job
	gives '[500,null]' '.rows[0] | [.duration_us, .host]' show gaps job
	noted '' with_stack
}

host() { echo "{\"ph\":\"X\",\"name\":\"$1\",\"pid\":1,\"tid\":${5:-1},\"ts\":$2,\"dur\":$3,\"cat\":\"${4:-cpu_op}\"${6:+,\"args\":$6}},"; }

test_time_in_no_call_stays_unknown() {
	{ task a 0 100 && task b 1100 100 && host 'ProfilerStep#1' 0 1200 && host aten::item 100 300; } | trace trace_view.json
	gives '[["unknown",700],["sync",300]]' '[.rows[] | [.cause, .total_us]]' show gap-causes .
	noted '' 'no link to its launch'
}

test_the_users_own_frame_is_picked_from_the_stack() {
	local stack='{"Call stack": "/env/lib/python3.9/site-packages/torch/a.py(1): f;\r\n/src/net.py(12): forward;\r\n/src/main.py(3): run"}'
	{ task a 0 100 && task b 1100 100 && host 'torch/b.py(2): g' 0 1200 python_function && host aten::sort 100 1000 cpu_op 1 "$stack"; } |
		trace trace_view.json
	gives '["aten::sort","net.py(12): forward"]' '.rows[0] | [.host, .code]' show gaps .
	gives '["/src/net.py(12): forward","/src/main.py(3): run"]' '[.rows[] | select(.field == "your code").value]' show gap . --item 500
	gives '[]' .rows show gap . --item 50
}

test_a_kernel_leads_to_its_operator_and_stack() {
	local output
	for output in trace db; do
		plant '' ".outputs = \"text $output\""
		exits 0 show launch job --item 3
		has out aten::op && has out 'model.py(57): forward'
	done
	plant ''
	exits 1 show launch job
	has err 'no host calls'
}

test_the_call_tree_has_self_and_total_times() {
	{ task a 0 1 && host aten::linear 0 100 && host aten::t 10 20 && host aten::linear 40 30 && host aten::linear 200 50 cpu_op 2; } | trace trace_view.json
	gives '[["aten::linear",0,2,150,100],["aten::linear",1,1,30,30],["aten::t",1,1,20,20]]' \
		'[.rows[] | [.name, .depth, .calls, .total_us, .self_us]]' show call-tree .
	gives '["aten::linear",3,150,130]' '.rows[0] | [.name, .calls, .total_us, .self_us]' show host-operators .
}

test_cann_levels_are_never_added_up() {
	printf '%s\n' 'Level,API Name,Time(us),Count,Avg(us),Min(us),Max(us)' acl,sync,90,3,30,1,80 runtime,sync,88,3,29,1,79 >api_statistic.csv
	gives '[["acl",90,30,80],["runtime",88,29.333,79]]' '[.rows[] | [.level, .total_us, .mean_us, .max_us]]' show host-api api_statistic.csv
	exits 2 show host-api api_statistic.csv --group-by name
	plant "$(stall aclrtFree)" '.outputs = "db"'
	gives '["acl","aclrtFree",20]' '.rows[0] | [.level, .name, .calls]' show host-api job
}

test_a_window_picks_kernels_and_gaps() {
	plant "$(stall GC)"
	gives '[["MatMulV3",2],["Add",1]]' '[.rows[] | [.type, .calls]]' show operators job --time 0-2000
	gives 2 '.rows | length' show gaps job --time 0-2000
	exits 2 show gaps job --time 5
}

test_a_host_bound_report_leads_to_the_function() {
	plant "$(stall 'util.py(7): save' 900)" '.outputs = "text trace"'
	exits 0 report job
	has out HOST-BOUND && has out 'python by function' && has out 'util.py(7): save'
}

test_real_gaps_have_host_functions() {
	needs_real_captures
	gives true '[.rows[] | select(.cause != "unknown").share_pct] | add > 90' show gap-causes "$CAPTURES/pytorch-db-level2"
}

run_tests
