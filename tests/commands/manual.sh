#!/bin/bash
# shellcheck source=tests/lib.sh
. "$(dirname "$0")/../lib.sh"
# shellcheck source=tests/refusals.sh
. "$SOURCE/tests/refusals.sh"

# The page's own lists are generated; these tests hold the result to what the program does.
plain_manual() { sed 's/\\f[BIR]//g; s/\\&//g; s/\\-/-/g' "$BUILD/man/${1:-npuscope.1}" >manual; }

test_every_view_and_column_is_in_the_manual() {
	plain_manual
	mv manual first-page
	plain_manual npuscope-views.7
	job_with_refusals
	list_views

	local view column
	for view in "${views[@]}"; do
		sed -n "/^.SS $view\$/,/^.S[SH] /p" manual >section
		grep -qx ".B $view" first-page || fail "the first page lacks $view"
		[ -s section ] || fail "no section on $view"
		answers_or_refuses "$view" job --format csv --top 1
		for column in $(head -n 1 out | tr , ' '); do
			grep -qE "^$column( |\$)" section || fail "$view lacks $column"
		done
	done
}

test_every_option_is_in_the_manual_and_no_other() {
	plain_manual
	npuscope --help | grep -oE '^  --[a-z-]+' | tr -d ' ' | sort -u >known
	same "$(grep -oE '^--[a-z-]+' manual | sort -u)" "$(cat known)"
	same "$(grep -hE '^ *(\$ )?npuscope ' manual "$SOURCE/README" | grep -oE -- '--[a-z-]+' | sort -u | comm -23 - known)" ''
}

test_the_examples_run() {
	plain_manual
	job
	mv job prof
	cp -r prof before
	RECIPE=$SOURCE/data/demo/board.json job
	mkdir variants
	cp -r job variants/v1
	mv job variants/v7
	sed -n '/^.SH EXAMPLES/,/^.SH SEE/p' manual | grep '^npuscope ' >examples
	[ "$(wc -l <examples)" -gt 4 ]
	bash -eo pipefail examples >/dev/null </dev/null
}

test_no_placeholder_is_left() {
	never_matches -n '^@' "$BUILD/man/npuscope.1" "$BUILD/man/npuscope-views.7"
}

test_an_empty_directory_and_a_capture_that_did_not_stop_point_to_the_recipes() {
	mkdir empty
	exits 1 report empty
	cat out err >said
	has said 'npuscope help capturing'

	capture 0 90 5 5
	rm job/*/profiler_info_0.json
	exits 3 check job
	has out 'help capturing'

	exits 0 help capturing
	has out torch_npu.profiler
	has out 'msprof op simulator'
	never_matches -F '\(' out
}

run_tests
