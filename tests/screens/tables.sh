#!/bin/bash
# shellcheck source=tests/screens/lib.sh
. "$(dirname "$0")/lib.sh"

open_operators() {
	job
	explore job
	press 4 z
	see_on_line 4 MatMulV3
}

test_sorting_follows_the_column_cursor() {
	open_operators
	press s
	see 'Type▲'
	see_on_line 4 '^ Add'
	press s
	see_on_line 4 '^ Transpose'
	press Right '['
	see 'Calls▲' 'smallest first'
	see_on_line 4 ' 24 '
}

test_search_moves_and_wraps() {
	open_operators
	press / norm
	see '8/10'
	press Enter n
	see wrapped
	press / NORM
	see 'No match'
	press Escape
	see '8/10'
}

test_filters_take_text_or_conditions() {
	open_operators
	press f at
	see '3 of 10' GatherV2
	see_no SwiGlu
	press C-u 'Total>100ms' Enter
	see '2 of 10' FlashAttentionScore
	press f C-u 'bogus>1' Enter
	see 'no column bogus'
	press Escape
	see SwiGlu
}

test_regrouping_by_one_key_or_several() {
	open_operators
	press p j j j Enter
	see 'by core' AI_VECTOR_CORE
	press p Space Enter
	see 'by core,type' 'AI_CPU +NonZero'
}

test_columns_hide_and_scroll_with_the_name_pinned() {
	open_operators
	press Right -
	see_no Calls
	press +
	see Calls
	for _ in {1..30}; do press l; done
	see MTE3 '^◂' '^ MatMulV3'
	press C j Space Enter g
	for _ in {1..30}; do press h; done
	see 'Type +Total'
}

test_export_keeps_the_filter_order_and_columns_and_asks_before_replacing() {
	open_operators
	press f 'calls=24' Enter s Right - e C-u ops.csv Enter
	see 'Wrote 3 rows'
	same "$(cut -d, -f1 ops.csv | xargs)" 'type ApplyAdamW GatherV2 NonZero'
	same "$(head -n 1 ops.csv | cut -d, -f2)" total_us
	echo mine >ops.csv
	press e C-u ops.csv Enter
	see 'Replace it'
	press n
	see_no 'Replace it'
	same "$(cat ops.csv)" mine
}

test_export_never_writes_into_a_capture() {
	job '.ranks = 1'
	explore job
	press 4
	see MatMulV3
	press e C-u job/rank0_ascend_pt/ops.csv Enter
	see 'never written to'
	[ ! -e job/rank0_ascend_pt/ops.csv ]
}

test_copying_goes_through_the_terminal() {
	open_operators
	record
	press j y
	eventually grep -qF $'\e]52;c;'"$(printf FlashAttentionScore | base64)"$'\a' bytes
}

test_the_mouse_selects_opens_and_sorts() {
	open_shell
	job
	type_line 'TERM=xterm-256color npuscope job --mouse'
	see MatMulV3
	press 4 z
	see_on_line 4 MatMulV3
	click() { terminal send-keys -l $'\e[<0;'"$1;$2M"$'\e[<0;'"$1;$2m"; }
	click 3 5
	see '2/10'
	click 3 3
	see 'Type▲'
	click 3 4
	see 'Operators › Add'
}

test_wide_and_hostile_names_keep_their_columns() {
	kernels kernel_details.csv '1,a,矩阵乘法,AI_CORE,1,9,8' $'1,b,"x\e[2J\ty\xb5",AI_CORE,20,5,8'
	explore kernel_details.csv
	press 4 z
	see '^ 矩阵乘法 {11}1 ' '^ x\\x1b\[2J y\\xb5 {5}1 '
	press f 矩阵法 BSpace
	see '1 of 2'
}

test_a_single_device_has_its_step_length_at_80_columns() {
	capture 0 90 5 5
	mv job/rank0_ascend_pt/profiler_info{_0,}.json
	echo '{}' >job/rank0_ascend_pt/profiler_info.json
	sed -i '1s/^/Device_id,/; 2s/^/0,/' "job/rank0_ascend_pt/$OUT/step_trace_time.csv"
	explore job
	see 'Device Comp%.*Step len'
}

run_tests
