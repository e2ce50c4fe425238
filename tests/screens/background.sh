#!/bin/bash
# Work that runs beside the screen: loading, searching and exporting, and what cancelling or reloading does to it.
# shellcheck source=tests/screens/lib.sh
. "$(dirname "$0")/lib.sh"

test_a_zoom_does_not_outlive_its_table() {
	printf '%s\n' 'main;load;decode 600' 'main;step;launch 400' >stacks.folded
	explore stacks.folded
	see decode
	press T
	see '100.00%, self 0.00% +main'
	press Down Enter
	see_no launch
	rm stacks.folded
	press R
	see_no decode
	settle
	press Escape
	see '1 Files'
	press q
	see EXIT=0
}

# ./perf.data, which perf never finishes reading. It makes the file perf-started.
endless_perf() {
	mkdir bin && mkfifo silence && printf PERFILE2 >perf.data
	printf '#!/bin/sh\ntouch perf-started\nexec cat silence\n' >bin/perf && chmod +x bin/perf
	PATH=$PWD/bin:$PATH
}

test_a_second_ctrl_c_quits_while_cancelled_work_winds_down() {
	endless_perf
	open_shell
	type_line 'npuscope perf.data; echo EXIT=$?'
	eventually test -e perf-started
	terminal send-keys C-c C-c
	see EXIT=0
}

test_l_loads_what_was_cancelled() {
	endless_perf
	open_shell
	type_line 'npuscope perf.data'
	eventually test -e perf-started
	press C-c
	see 'Cancelled. L loads' 'Press L'
	settle

	printf '#!/bin/sh\nprintf "a 1/2  7.1: \\n\\t 1199 busy_loop\\n\\n"\n' >bin/perf
	press L
	see busy_loop
}

# This statement has one row in Chinese. Asked again in English for the export, it never ends.
start_endless_export() {
	local while_ascii='select i + 1, t from n where length(t) = length(cast(t as blob))'
	job
	mkdir -p exports
	open_shell
	type_line 'npuscope job --lang zh; echo EXIT=$?'
	see 'F 全部诊断' 帮助
	press :
	type_line "with recursive n(i, t) as (select 1, (select title from findings) union all $while_ascii) select max(i), t from n"
	see 'max\(i\) +t' 帮助

	press e C-u exports/rows.csv Enter
	see '正在导出 .*0 / 1'
	eventually compgen -G 'exports/*.part'
}

has_no_exports() { [ -z "$(ls exports)" ]; }

export_is_cancelled_by() {
	start_endless_export
	press "$1"
	see 已取消导出 'max\(i\) +t'
	eventually has_no_exports
}

test_ctrl_c_cancels_an_export() { export_is_cancelled_by C-c; }
test_escape_cancels_an_export() { export_is_cancelled_by Escape; }

test_the_screen_is_live_during_an_export_and_quitting_leaves_nothing() {
	start_endless_export
	press 4
	see MatMulV3 正在导出
	press Q
	see EXIT=0
	has_no_exports
}

test_an_export_does_not_wait_for_other_work() {
	endless_perf
	open_shell
	type_line 'npuscope perf.data --lang zh'
	eventually test -e perf-started
	press :
	type_line "select char(20013) as word"
	see '^ 中'
	press e C-u rows.csv Enter
	see 已把
	same "$(xargs <rows.csv)" 'word 中'
}

# A search of so many rows outlasts the moment for which the explorer waits before it takes the next key.
test_keys_typed_ahead_act_on_the_answer_to_a_search() {
	local numbers='with recursive n(i) as (select 1 union all select i + 1 from n where i < 400000)'
	capture 0 90 5 5
	explore job
	press :
	type_line "$numbers select i, iif(i % 100000, 'hay', 'needle') || i as word from n"
	see '1/400,000'

	terminal send-keys / needle Enter n n Enter
	see details 'word +needle300000'
	terminal send-keys Escape
	see '300,000/400,000'
	terminal send-keys / needle1 x BSpace Enter N
	see '100,000/400,000' 'wrapped to the bottom'
	terminal send-keys / needle2 Escape
	settle
	see '100,000/400,000'
}

run_tests
