#!/bin/bash
# shellcheck source=tests/lib.sh
. "$(dirname "$0")/../lib.sh"

test_wrong_usage_is_status_two() {
	capture 0 90 5 5
	local line words
	for line in 'show' 'show nothing' 'report --frobnicate' 'report --form json' 'report --top' 'report --top 0' \
		'report --format xml' 'report --rank one' 'report --free-limit 101' 'report --mouse' 'views job' 'report job --demo' \
		'show ranks job --sort nothing' 'show ranks job --filter rank' 'show ranks job --filter rank=x' \
		'show ranks job --group-by type' 'show operators job --group-by colour' 'show ranks job --columns nothing'; do
		read -ra words <<<"$line"
		exits 2 "${words[@]}"
		[ -s err ] && [ ! -s out ] || fail "npuscope $line"
	done
}

test_without_a_terminal_it_reports() {
	capture 0 90 5 5
	exits 0 job
	has out COMPUTE-BOUND
}

test_the_demo_says_that_it_is_made_up_and_leaves_nothing() {
	mkdir tmp
	TMPDIR=$PWD/tmp exits 0 --demo
	has out made-up
	same "$(ls tmp)" ''
}

test_every_view_has_rows_in_every_format_on_the_demo() {
	RECIPE=$SOURCE/data/demo/inference.json job && mv job server
	RECIPE=$SOURCE/data/demo/simulator.json job && mv job kernel
	RECIPE=$SOURCE/data/demo/training.json job
	list_views

	local view input
	for view in "${views[@]}"; do
		# These have rows only for a named file, a fault, a wait for a flag, a chosen instruction or a second input.
		[[ ! $view =~ ^(csv|notes|stack|stalls|diff)$ ]] || continue

		input=job
		[[ $view != iteration* && $view != phases ]] || input=server
		[[ ! $view =~ ^(cores|pipes|instructions?|lines|source)$ ]] || input=kernel
		[[ ! $view =~ ^(blocks|metrics|limits)$ ]] || input=--demo=board
		[[ ! $view =~ ^(hccl-log|step-trace|fusion-op|prof-rule)$ ]] || input=--demo=graph
		gives "[\"$view\",true]" '[.view, (.rows | length > 0)]' show "$view" $input --top 3
		jq -r '.rows[0] | keys_unsorted | join(",")' out >columns
		exits 0 show "$view" $input --format csv --top 3
		same "$(head -n 1 out)" "$(cat columns)"
		exits 0 show "$view" $input --top 3
		[ -s out ]
	done
}

test_text_fits_the_width() {
	job
	local width
	for width in 40 80 131; do
		for command in 'report --analysis all' check 'show operators' 'show kernels --top 9' 'show tree' --help; do
			# shellcheck disable=SC2086 # several words
			COLUMNS=$width exits 0 $command job
			[ "$(wc -L <out)" -le "$width" ] || fail "$command is wider than $width"
		done
	done
}

test_the_c_locale_gets_ascii() {
	job
	LC_ALL=C exits 0 report job --width 60
	LC_ALL=C never_matches -n '[^ -~]' out
}

test_exports_keep_full_precision() {
	kernels kernel_details.csv 1,a,Add,AI_CORE,1736405443881410.321,1234567.891,8 1,b,Add,AI_CORE,1736405443881410.324,1,8
	exits 0 show kernels . --format csv --columns start_us,duration_us,rank
	same "$(cat out)" $'start_us,duration_us,rank\n0,1234567.891,\n0.003,1,'
}

test_names_stay_text() {
	kernels kernel_details.csv $'1,a,"=1+1\e[2J,""x""\xff",AI_CORE,1,5,8'
	exits 0 show operators .
	lacks out $'\e'
	exits 0 show operators . --format csv --columns type
	same "$(tail -n 1 out)" "\"'=1+1\\x1b[2J,\"\"x\"\"\\xff\""
	gives '"=1+1\u001b[2J,\"x\"\\xff"' '.rows[0].type' show operators .
}

test_any_csv_can_be_shown() {
	printf 'Stream Id,Hit Rate\n10,0.5\n9,N/A\n' >l2_cache.csv
	gives '[{"Stream Id":"9","Hit Rate":null},{"Stream Id":"10","Hit Rate":"0.5"}]' .rows show csv l2_cache.csv --sort 'Stream Id'
}

test_a_failed_write_is_a_failure() {
	capture 0 90 5 5
	local status=0
	npuscope report job >/dev/full 2>err || status=$?
	same $status 1
	has err 'could not be written'
}

test_a_linked_output_is_replaced_whole_or_not_at_all() {
	capture 0 90 5 5
	echo old >target && chmod 600 target && ln -s target link
	exits 1 show ranks absent -o link
	same "$(cat target)" old
	exits 0 show ranks job --format csv -o link
	[ -L link ]
	same "$(stat -c %a target)" 600
	has target computing_us
}

test_a_sorted_tree_is_not_indented_under_false_parents() {
	exits 0 show call-tree --demo
	grep -q '^  [a-zA-Z]' out
	exits 0 show call-tree --demo --sort -self_us
	never_matches '^ ' out
}

test_a_scoped_name_is_cut_at_its_start() {
	kernels kernel_details.csv "1,k,Default/$(printf 'network/%.0s' {1..20})Conv2D-op7,AI_CORE,10,5,"
	exits 0 show operators kernel_details.csv --width 60
	has out Conv2D-op7
}

run_tests
