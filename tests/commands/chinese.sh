#!/bin/bash
# shellcheck source=tests/lib.sh
. "$(dirname "$0")/../lib.sh"
# shellcheck source=tests/refusals.sh
. "$SOURCE/tests/refusals.sh"

test_every_marked_text_is_translated() {
	"$SOURCE/.scripts/messages" >template.pot
	[ "$(grep -c ^msgid template.pot)" -gt 1000 ]
	msgcmp "$SOURCE/data/zh.po" template.pot 2>complaints || fail "$(head complaints)" 'Run .scripts/messages merge.'
	lacks complaints 'not used'
	msgfmt --check -o /dev/null "$SOURCE/data/zh.po"
}

# Three English words in a row are a sentence that nobody marked, unless they are in a command or a name.
test_no_english_sentence_is_printed() {
	local demo view status
	for demo in training inference graph simulator board; do
		npuscope report --demo="$demo" --analysis all --all --width 999 --lang zh
	done >printed 2>&1

	job_with_refusals
	list_views
	for view in "${views[@]}"; do
		status=$(expected_status "$view" job)
		[ "$status" = 0 ] || answers_or_refuses "$view" job
		exits "$status" show "$view" job --top 3 --columns all --lang zh
		cat out err >>printed
	done
	npuscope views --lang zh >>printed
	npuscope check job --lang zh >>printed 2>&1

	has printed 快慢卡
	sed -E 's/npuscope [a-z][-a-z0-9 ]*|(perf|trace-cmd|msprof|npu-smi) [-a-z ]*|made_up.cc.*//g' printed >prose
	never_matches -E '\b[a-z]+ [a-z]+ [a-z]+\b' prose
}

test_check_has_one_line_for_each_thing_to_say() {
	capture 0 90 5 5
	exits 0 check job --lang zh --width 20
	same "$(grep -o '^【[^】]*】' out | tr -d '\n') $(wc -l <out)" '【类型】【状态】【配置】【缺失】【建议】【下一步】 6'
	has out '【类型】框架 profiler (PyTorch)，多卡'
	has out '【状态】valid'
	rm -r job && job '.ranks = 1 | .outputs = "text trace"'
	exits 0 check job --lang zh
	same "$(grep -o '^【[^】]*】' out | tr -d '\n')" '【类型】【状态】【配置】【下一步】'
	rm job/*/profiler_info*
	exits 3 check job --lang zh
	has out '【状态】invalid'
	msprof PROF_1
	exits 4 check PROF_1 --lang zh
	has out '【类型】msprof 命令行采集，单卡'
	has out '【状态】unparsed'
	exits 0 check "$(dirname "$(find job -name kernel_details.csv)")" --lang zh
	lacks out 【配置】
}

# speaks WORD [VARIABLE...] COMMAND...: the command says that word, and exits with 0 or the status in STATUS.
speaks() {
	local status=0
	env -u LC_ALL -u LC_CTYPE -u LC_MESSAGES -u LANG -u LANGUAGE "${@:2}" >out 2>&1 || status=$?
	same $status "${STATUS-0}"
	has out "$1"
}

test_the_locale_chooses_unless_the_option_does() {
	speaks 命令 LANG=zh_CN.UTF-8 npuscope --help
	speaks 命令 LANG=C.UTF-8 LC_MESSAGES=zh_CN.utf8 npuscope --help
	speaks 命令 LANG=en_US.UTF-8 LANGUAGE=zh_CN:en npuscope --help
	speaks 命令 LC_ALL=C npuscope --help --lang=zh
	STATUS=2 speaks 没有选项 LC_ALL=C npuscope --wrong --lang zh
	speaks Commands LANG=zh_CN.UTF-8 npuscope --help --lang en
	speaks Commands LANG=zh_CN.UTF-8 LC_ALL=C.UTF-8 LANGUAGE=zh_CN npuscope --help
	speaks Commands LANG=zh_CN.GBK npuscope --help
	exits 2 views --lang fr
}

test_chinese_is_wrapped_by_cells_even_in_the_c_locale() {
	job
	LC_ALL=C exits 0 report job --lang zh --width 50
	[ "$(wc -L <out)" -le 50 ]
	has out 未掩盖通信
	lacks out '?'
	never_matches -E '^ *[，。；：、）]' out
}

test_what_programs_read_stays_english() {
	job '.ranks = 2'
	local format
	for format in json csv; do
		npuscope report job --format $format >english 2>/dev/null
		exits 0 report job --format $format --lang zh
		cmp english out
	done
	echo broken >>"job/rank0_ascend_pt/$OUT/step_trace_time.csv"
	exits 0 digest job -o host.npuscope --lang zh
	exits 0 show ranks host.npuscope --format json
	noted '' 'row skipped'
}

test_a_filter_takes_a_word_in_either_language() {
	job '.ranks = 2'
	local case
	for case in 'category=矩阵乘 category=matmul' 'category!=矩阵乘 category!=matmul' 'category~矩阵 category~matmul'; do
		npuscope show categories job --filter "${case#* }" --format csv >english
		[ "$(wc -l <english)" -gt 1 ]
		exits 0 show categories job --filter "${case% *}" --format csv --lang zh
		cmp english out
	done
	gives 2 '.rows | length' show stragglers job --filter captured=是 --lang zh
}

test_a_script_gets_the_same_rows_in_a_chinese_locale() {
	export LC_ALL=zh_CN.UTF-8
	exits 0 sql "select id from findings where title like '%wait%'" --demo
	has out slow-rank
	exits 0 show findings --demo --filter title~wait --columns id
	has out slow-rank
}

test_documents_have_chinese_labels() {
	local format
	for format in markdown html; do
		exits 0 report --demo --format $format --lang zh
		has out 依据
		lacks out Evidence
	done
}

run_tests
