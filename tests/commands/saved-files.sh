#!/bin/bash
# shellcheck source=tests/lib.sh
. "$(dirname "$0")/../lib.sh"

# Each form of one table must give the clean table's totals.
expect_clean() {
	gives '[["MatMul",2,1234.75],["Add",1,0.125]]' '[.rows[] | [.type, .calls, .total_us]]' show operators "${@:-kernel_details.csv}"
}

clean() { printf '%s\n' 'Name,Type,Start Time(us),Duration(us)' a,MatMul,10.5,1234.5 b,Add,2000,0.125 c,MatMul,3000,0.25; }

test_marks_line_ends_and_a_missing_last_one() {
	{ printf '\xef\xbb\xbf' && clean | sed 's/$/\r/'; } >kernel_details.csv
	expect_clean
	clean | tr '\n' '\r' | head -c -1 >kernel_details.csv
	expect_clean
	same "$(jq '[.notes[] | select(.severity != "info")] | length' out)" 0
}

test_tabs_semicolons_and_decimal_commas() {
	clean | tr , '\t' >kernel_details.csv
	expect_clean
	clean | tr ,. ';,' | sed 's/1234/1.234/' >kernel_details.csv
	expect_clean
}

test_header_case_spacing_titles_and_empty_rows() {
	{ printf 'Rank 0, second try\n\n' && clean | sed '1s/.*/ NAME , type,start time (us),DURATION (us)/; 2s/$/\n,,,\n/'; } >kernel_details.csv
	expect_clean
}

# In Turkish, I is not the capital of i.
test_header_case_in_a_turkish_locale() {
	[ -e /usr/share/i18n/locales/tr_TR ] || skip 'the sources of the locales are not installed'
	localedef -i tr_TR -f UTF-8 ./tr_TR.UTF-8
	local turkish=(env LOCPATH="$PWD" LC_ALL=tr_TR.UTF-8)
	same "$("${turkish[@]}" sed 's/I/\L&/' <<<I)" ı

	clean | sed '1s/Duration(us)/DURATION(US)/' >kernel_details.csv
	"${turkish[@]}" npuscope show operators kernel_details.csv --format json >out
	same "$(jq -c '[.rows[] | [.type, .total_us]]' out)" '[["MatMul",1234.75],["Add",0.125]]'
}

test_a_renamed_file_in_a_chinese_directory() {
	mkdir '性能 数据'
	clean >'性能 数据/算子 (1).txt'
	expect_clean '性能 数据/算子 (1).txt'
}

test_a_row_of_totals_is_not_a_call() {
	{ clean && echo Total,,,1234.875; } >kernel_details.csv
	expect_clean
	noted kernel_details.csv 'line 5'
}

test_scientific_starts_cost_the_split_but_not_the_durations() {
	clean | sed -E '2,$s/,[0-9.]+,/,1.69512E+15,/' >kernel_details.csv
	expect_clean
	noted kernel_details.csv 'scientific notation'
	exits 1 show verdict .
	has err 'no start time'
}

test_an_ambiguous_comma_is_not_guessed() {
	printf '%s\n' 'Name,Duration(us)' 'a,"1,234"' >kernel_details.csv
	exits 1 show operators .
	has err 'line 2: Duration(us) is "1,234", where the comma may mark decimals or thousands'
}

test_other_encodings_are_named_never_guessed() {
	clean | iconv -t UTF-16 >kernel_details.csv
	exits 1 show operators .
	has err --encoding
	expect_clean kernel_details.csv --encoding UTF-16
	printf 'Name,Duration(us)\n矩阵,5\n' | iconv -t GB18030 >kernel_details.csv
	gives '"矩阵"' '.rows[0].type' show operators . --encoding GB18030
	gives 5 '.rows[0].total_us' show operators .
	noted kernel_details.csv 'not UTF-8'
}

test_impossible_counters_are_left_out_of_means() {
	printf '%s\n' 'Name,Duration(us),aiv_time(us),aiv_total_cycles,aiv_vec_ratio' a,218,115350428,9,0.001 a,10,9,9,0.5 >kernel_details.csv
	gives '[2,0.5]' '.rows[0] | [.calls, .aiv_vec_ratio]' show operators .
	noted kernel_details.csv 'line 2: impossible hardware counters'
}

test_starts_kept_as_text_do_not_decide_the_decimal_mark() {
	printf '%s\n' 'Name;Type;Start Time(us);Duration（us）' $'a;A;1767225600000000.125\t;356,987' \
		$'a;A;1767225600001000.125\t;2,5' >kernel_details.csv
	gives '[[0,356.987],[1000,2.5]]' '[.rows[] | [.start_us, .duration_us]]' show kernels .
}

test_a_total_under_the_device_column_is_no_step() {
	printf '%s\n' "Device_id,$STEP_HEADER" 0,1,5,1,0,1,1,0,0 0,2,5,1,0,1,1,0,0 Total,3,10,2,0,2,2,0,0 >step_trace_time.csv
	gives '[1,2]' '[.rows[].step]' show steps .
	noted step_trace_time.csv totals
}

run_tests
