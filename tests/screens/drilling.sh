#!/bin/bash
# shellcheck source=tests/screens/lib.sh
. "$(dirname "$0")/lib.sh"

test_the_first_screen_is_complete_at_80_by_24() {
	explore --demo
	see made-up-demo COMMUNICATION-BOUND '1 Files' '2 Validity' '3 Ranks' '4 Operators' rank0_ascend_pt 'Status valid' \
		'│ +0 51\.[0-9]+ .*█' 'MatMulV3 +1,176'
}

test_a_large_screen_adds_steps_and_columns() {
	explore --demo 200 50
	see '3 Ranks.*5 Steps' 'free \+2' 'Rank max'
}

test_from_the_verdict_to_one_call_and_back() {
	job
	explore 'job --computing-limit 40'
	press Enter
	see 'Verdict › Top operators'
	press Down Enter
	see 'Top operators › FlashAttentionScore' '4096,1,1024;'
	press Enter
	see aclnnFlashAttentionScore 1/288
	press Down Enter
	see 'call [0-9]+' 'Accelerator Core +MIX_AIC'
	press Escape
	see 2/288
	press q BSpace
	see 'Top operators .* 2/10'
	press Escape Escape
	see '1 Files'
	press q
	see EXIT=0
}

test_each_sub_analysis_has_a_key() {
	explore --demo
	press c
	see 'Top operators' MatMulV3
	press m
	see 'Verdict ›' 'Rank'
	see_no 'Top operators'
	press b Tab Tab
	see 'Ranks by free time'
	see_on_line 5 '^! +5 '
	press Enter
	see '› rank 5' ' 5 +22 '
}

test_choosing_a_rank_and_a_step_narrows_the_other_panes() {
	explore --demo
	press 3 j j j j j Enter
	see 'only rank 5' HOST-BOUND 'MatMulV3 +147' '│\* +5 ' '│ +4 '
	press 5 Enter
	see 'only rank 5, step 20' 'MatMulV3 +49'
	press Escape Escape
	see COMMUNICATION-BOUND 'MatMulV3 +1,176'
}

test_the_tree_narrows_and_opens_any_csv() {
	job '.ranks = 2'
	printf 'Stream Id,Hit Rate\n7,0.93\n' >"job/rank1_ascend_pt/$OUT/l2_cache.csv"
	explore job
	press 1 G Enter
	see 'only rank1_ascend_pt' 'MatMulV3 +147'
	press Right G Enter
	see 'Files › l2_cache.csv' 'Hit Rate' '7 +0.93'
}

test_every_view_is_in_the_list() {
	explore --demo 100 110
	press v
	list_views
	local view
	for view in "${views[@]}"; do
		# The list leaves out csv, which needs a file.
		[ "$view" = csv ] || see "$view"
	done

	press Down Enter
	see 'Verdict › '
	see_no '1 Files'
}

test_help_has_the_view_then_the_keys() {
	explore --demo
	press 4 '?'
	see 'This view' 'Device time summed'
	press G
	see 'Ctrl-Z +Suspend'
}

test_unusable_data_says_what_to_do() {
	capture 0 90 5 5
	rm job/rank0_ascend_pt/profiler_info_0.json
	explore job
	see 'profiler.stop\(\)' BAD 'Status invalid'
}

test_one_key_parses_and_reloads() {
	job '.ranks = 1'
	mv "job/rank0_ascend_pt/$OUT" parsed
	mkdir bin
	printf '#!/bin/sh\necho parser speaking\nmv parsed "$3/%s"\n' "$OUT" >bin/python3
	chmod +x bin/python3
	PATH=$PWD/bin:$PATH explore job
	see raw 'P parse'
	press P
	see torch_npu 'Run them'
	press y Enter
	see 'parser speaking' 'Press Enter'
	press Enter
	see MatMulV3 'Status valid'
}

test_notes_are_counted_and_listed_and_reload_clears_them() {
	job '.ranks = 2'
	cp "job/rank1_ascend_pt/$OUT/step_trace_time.csv" whole
	echo cut,short >>"job/rank1_ascend_pt/$OUT/step_trace_time.csv"
	explore job
	see '! [0-9]+ note'
	press '!'
	see 'line 5' 'cells where'
	mv whole "job/rank1_ascend_pt/$OUT/step_trace_time.csv"
	press Escape R
	see MatMulV3
	see_no '! [0-9]+ note'
	press '!'
	see Notes
	see_no 'line 5'
}

test_a_thousand_ranks_scroll_sort_and_search() {
	job '.ranks = 1024 | .steps = 1 | .outputs = "steps" | .late[0].rank = 700 | .blocks[1].repeat = 1'
	explore job
	press 3 G
	see '1,024/1,024' ' 1023 '
	press / 512 Enter
	see '513/1,024'
	press Right Right Right ']' z
	see_on_line 4 '^! 700 '
}

test_groups_without_data_come_last_and_the_open_chapter_stays_in_sight() {
	explore --demo=simulator
	press v
	see 'A single kernel' ' cores ' ' pipes '
	see_no ' matmuls '
	press m a t m
	see 'Operators' 'matmuls +\(no kernel table\)' '^ It comes from kernel_details.csv'
	see_no ' cores '
	press Q z
	see 'Nothing here'
	press Enter BSpace BSpace BSpace BSpace BSpace BSpace s t a l l s Enter
	see 'Verdict › .*(Stalls|Waits)'
	press Q
	type_line 'npuscope --demo'
	see MatMulV3
	press b
	see gap-causes
	press BTab
	see_on_line 3 counters
}

run_tests
