#!/bin/bash
# The timeline, and the way from a host-bound verdict to a line of code.
# shellcheck source=tests/screens/lib.sh
. "$(dirname "$0")/lib.sh"

stalled() { plant '{type: "Gelu", host: "aten::gelu", us: 400, gap_us: 900, stall: "util.py(7): save"}' '.outputs = "text trace"'; }

test_the_verdict_leads_to_the_line_of_code_and_its_stack() {
	stalled
	explore job
	see HOST-BOUND 'waits for Python code'
	press Enter
	see 'Free time by cause' '^ python '
	press Enter
	see 'util.py\(7\): save'
	press Enter
	see 'Of that' '880.0 us 900.0 us'
	press Enter
	see Meanwhile 'train.py\(120\)' 'Next launch'
}

test_it_opens_at_a_gap_and_zooms_and_pans() {
	stalled
	explore job
	press b Tab
	see '900.0 us python'
	press t
	see '^ 3.600 ms ' '▏free' '▏MatMulV3' '▏….*py\(7\): save' '^ main ' '^ Python main ' '^ free +900.0 us at 1 ms'
	press w
	see '^ 1.800 ms '
	press s s
	see '^ 7.200 ms ' '│0 ms'
	press d d d
	see_no '│0 ms'
	press Z
	see '▏step 20' '▏step 21'
}

test_keys_step_between_events_and_follow_a_launch_there_and_back() {
	stalled
	explore job
	press t
	see '▏step 20'
	press j j g
	see '^ MatMulV3  matmul +1.000 ms at 0 ms'
	press l
	see '^ Gelu  elementwise +400.0 us at 1.9 ms'
	press f
	see '^ aten::gelu '
	press f
	see '^ Gelu  elementwise +400.0 us at 1.9 ms'
	press Enter
	see 'call 1' aclnnGelu
	press Enter
	see 'Launched by' aten::gelu
}

test_search_and_a_marked_range() {
	stalled
	explore job
	press t
	see '▏step 20'
	press / Gelu Enter n
	see '^ Gelu  elementwise +400.0 us at 4.203 ms'
	press m l l l m
	see '4203-7909 us' 'MatMulV3 +2 ' 'Gelu +2 '
}

test_ranks_stack_and_are_lined_up_whatever_their_clocks() {
	cluster 2 '' '.late = [{rank: 1, cause: "host", us: 500}]'
	gives 1 '[.rows[] | select(.lane == "Comm") | [.name, .start_us + .duration_us]] | group_by(.[0]) | map(unique | length) | max' show timeline job
	explore job
	press 3 t
	see 'rank 0 Steps'
	see_no 'rank 1 Steps'
	press r C-u 0-1 Enter
	see 'rank 0 Steps' 'rank 1 Steps'
	terminal resize-window -x 30 -y 8
	press w w j j j j l s Z
	terminal resize-window -x 80 -y 24
	see 'rank 1 Steps'
}

test_stacked_ranks_keep_the_zoom_the_cursor_and_their_hosts() {
	cluster 2 '' '.outputs = "text trace"'
	explore job
	press 3 t
	see 'rank 0 Steps'
	press j j g l l z
	see '^ 1.250 ms ' '^ MatMulV3 .* at 4.0[0-9]* ms'
	press r C-u 0-1 Enter
	see 'rank 1 Steps' '^ 1.250 ms ' '^ MatMulV3 .* at 4.0[0-9]* ms'
	same "$(grep -cE '^.{1,3}main ' screen)" 2
}

test_the_overview_shows_where_the_view_lies() {
	stalled
	explore 'job --ascii'
	press t
	see '^ of 46.08 ms +={60,}'
	press j j g z
	see '^ of 46.08 ms +={1,3}-{55,}'
	press G
	see '^ of 46.08 ms +-{55,}={1,4}'
}

test_a_wait_leads_to_the_rank_that_came_last() {
	cluster 4 '' '.late = [{rank: 2, cause: "host", us: 500}]'
	explore job
	press 3 t
	see 'rank 0 Steps'
	press W
	see 'That key works on the communication'
	press / hcom_allReduce Enter
	see 'W waited for'
	press W
	see 'Rank 0 waited [0-9.]+ [mu]s in hcom_allReduce.* for rank 2' 'rank 2 Steps'
	see_no 'rank 1 Steps'
	press W
	see 'Rank 2 came last'
	press Escape Escape
	see_no 'rank 2 Steps'
}

test_a_real_call_unfolds_into_its_sub_tasks_and_names_the_uncaptured_rank() {
	needs_real_captures
	local longest_peers='[.rows[] | select(.lane == "Sub-tasks" and .duration_us > 80000).peer]'
	gives '[5]' "$longest_peers" show timeline "$CAPTURES/pytorch-text-level2" --rank 0
	gives '[4]' "$longest_peers" show timeline "$CAPTURES/pytorch-db-level2" --rank 0

	explore "$CAPTURES/pytorch-text-level2" 120 50
	press t
	see 'Comm ' 'launch queue' 'backward'
	see_no Sub-tasks
	press / hcom_allReduce__271_0_1 Enter
	see 'W waited for'
	press Space
	see Sub-tasks 'Notify_Wait 5'
	press Space
	see_no Sub-tasks
	press W
	see 'for rank 5. That rank was not captured'
}

test_a_rank_without_kernels_shows_its_communication() {
	cluster 2
	rm job/rank1*/*/{kernel_details,op_statistic}.csv -f
	gives '["Comm","Steps"]' '[.rows[].lane] | unique' show timeline job --rank 1
	gives '[2]' '[.rows[] | select(.lane == "Comm") | .start_us + .duration_us | round] | group_by(.) | map(length) | unique' show timeline job
	explore job
	press 3 j t
	see 'show only their communication' 'rank 1 Steps'
	press j Enter
	see Arrived
}

test_a_finding_opens_at_its_longest_wait_and_a_wrong_rank_keeps_the_timeline() {
	cluster 4 '' '.late = [{rank: 2, cause: "host", us: 500}]'
	explore job
	see 'others wait for rank 2'
	press j t
	see 'W waited for'
	press W
	see 'waited 500.0 us .* for rank 2'
	press r C-u 9 Enter
	see 'No capture has rank 9' 'rank 0 Steps'
}

test_a_long_real_call_on_the_last_rank_is_a_probable_wait() {
	needs_real_captures
	explore "$CAPTURES/msprof-old-layout" 120 30
	press t
	see 'rank 1 Steps'
	press / AllReduce-op534_0 Enter
	see 'W waited for'
	press W
	see 'probably waited [0-9.]+ ms in .* for a rank that was not captured'
}

test_a_filter_on_parts_of_gaps_builds_them() {
	stalled
	explore job
	press b Tab
	see '900.0 us python'
	press f part_cause=python Enter
	see 'Of that' '880.0 us'
}

test_the_call_tree_folds() {
	stalled
	explore job
	press v / python Enter
	see '▾ train.py\(120\)' 'util.py\(7\): save +20 '
	press h
	see '▸ train.py\(120\)'
	see_no util.py
}

test_a_moment_of_memory_opens_on_the_rank_and_call_that_allocated() {
	plant '{type: "Gelu", us: 100}, {type: "Mul", us: 300}' '.ranks = 2 | .steps = 1'
	local start
	start=$(npuscope show csv "job/"*1*"/$OUT/kernel_details.csv" --format json |
		jq -r '[.rows[] | select(.Type == "Mul")][0]["Start Time(us)"] | tostring | split(".")[0]')
	printf '%s\n' 'Component,Timestamp(us),Total Allocated(MB),Total Reserved(MB),Device Type' \
		"PTA,$((start - 5000)),1,9,NPU:1" "PTA,$((start + 1)),8,9,NPU:1" >"$(echo job/*1*/"$OUT")/memory_record.csv"
	explore job 120 30
	press v memory-use Enter
	see 'PTA on rank 1'
	press t
	see 'rank 1 Steps' 'Mul .*300.0 us at'
	see_no 'rank 0 Steps'
}

# In memory_record.csv GE makes the peak, for the workspace of Conv2DBackpropFilter10. The main thread is further on.
test_a_real_peak_of_memory_opens_on_the_thread_that_allocated() {
	needs_real_captures
	explore "$CAPTURES/pytorch-text-level2" 120 30
	press v memory Enter
	see 'PTA\+GE'
	press t
	see 'Dequeue@Conv2DBackpropFilter .* at '
}

run_tests
