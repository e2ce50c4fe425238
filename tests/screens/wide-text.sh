#!/bin/bash
# shellcheck source=tests/screens/lib.sh
. "$(dirname "$0")/lib.sh"

# Each name has 7 calls of 3 us, and so the same cells after it.
names() {
	local name call
	for name; do for call in {1..7}; do echo "1,k,\"$name\",AI_CORE,$((call * 10)),3,"; done; done >rows
	{ echo "$KERNEL_HEADER" && cat rows; } >kernel_details.csv
}

# aligned FILE COUNT: so many lines have the count of calls, and it ends in the same cell of each.
aligned() {
	local line
	grep -E '  7( |$)' "$1" | sed -E 's/  7( .*)?$//' >starts
	[ "$(wc -l <starts)" = "$2" ] && [ "$(while IFS= read -r line; do wc -L <<<"$line"; done <starts | sort -u | wc -l)" = 1 ]
}

test_chinese_combining_and_emoji_names_are_cut_whole_at_every_width() {
	names "$(printf '矩阵乘法%.0s' {1..9})" "a$(printf '算子%.0s' {1..18})" "$(printf 'e\xcc\x81%.0s' {1..70})" \
		"$(printf '🚀x%.0s' {1..24})" "$(printf 'plain%.0s' {1..14})"
	local width
	for width in {34..64}; do
		exits 0 show operators kernel_details.csv --width "$width" --columns type,calls,total_us
		iconv -f UTF-8 -t UTF-16 out >/dev/null
		aligned out 5 && [ "$(wc -L <out)" -le "$width" ] || fail "at $width" "$(cat out)"
	done
	explore kernel_details.csv
	press 4 z
	for width in {40..80}; do
		terminal resize-window -x "$width" -y 24
		see_on_line 24 "^.{$((width - 7))}q quit\$"
		aligned screen 5 || fail "at $width" "$(cat screen)"
	done
}

test_control_characters_and_gbk_bytes_are_shown_as_text() {
	names $'tab\there' $'cr\rhere' $'esc\e[2Jhere' $'gbk\xcb\xe3\xd7\xd3'
	explore kernel_details.csv
	press 4 z
	see 'tab here' 'cr here' 'esc\\x1b\[2Jhere' 'gbk\\xcb\\xe3\\xd7\\xd3' npuscope
	eventually aligned screen 4
}

cursor_is_at() { [ "$(terminal display -p '#{cursor_x}')" = "$1" ]; }

test_the_cursor_follows_chinese_as_it_is_typed_and_erased() {
	names 矩阵乘 算子
	explore kernel_details.csv
	press 4 /
	eventually cursor_is_at 9
	terminal send-keys -l 矩阵
	eventually cursor_is_at 13
	press Left
	eventually cursor_is_at 11
	press Right BSpace
	see_on_line 24 '^ Search: 矩$'
	eventually cursor_is_at 11
}

test_the_explorer_is_chinese_but_its_export_is_english() {
	open_shell
	type_line 'npuscope --demo --lang zh'
	see '0 瓶颈判定' 未掩盖通信 '4 算子' 'b 下发' 帮助
	press b
	see 数据加载
	press f
	terminal send-keys -l 下发
	press Enter
	see_no 数据加载
	see '^ 下发 '
	press F
	see 依据 帮助
	press e Enter
	see 已把
	npuscope show findings --demo --format csv --columns title | head -n 3 | tr -d '"' >titles
	same "$(grep -cFf titles npuscope-findings.csv)" 3
	LC_ALL=C never_matches -P '[\x80-\xff]' npuscope-findings.csv
}

test_an_export_has_the_rows_shown_even_if_their_order_goes_by_the_language() {
	open_shell
	type_line 'npuscope --demo --lang zh'
	see 'F 全部诊断' 帮助
	press :
	type_line 'select id, title from findings order by title'
	see slow-rank
	press f
	type_line id=slow-rank
	see '1 / ' 帮助
	press e Enter
	see 已把
	same "$(cut -d, -f1 npuscope-sql.csv | xargs)" 'id slow-rank'
}

run_tests
