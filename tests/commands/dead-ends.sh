#!/bin/bash
# Enter and t from every finding down lead to rows, and keep the row that they came from.
# shellcheck source=tests/lib.sh
. "$(dirname "$0")/../lib.sh"

# leads_on PATH [REFUSAL...]: each refusal is of something that this capture does not hold.
leads_on() {
	local status=0 refusal
	"$BUILD/tests/follow-findings" "$1" >walked || status=$?
	[ $status -le 1 ] || fail "following $1 exited with $status"

	for refusal in "${@:2}"; do
		grep -q "$refusal" walked || fail "$1 no longer says: $refusal"
		sed -i "/$refusal/d" walked
	done

	# A call leads on to its launch, which only the host's calls can show.
	sed -i '/Enter to launch: Found no host calls/d' walked
	never_matches -v ' opened$' walked
	opened=$((${opened-0} + $(cut -d' ' -f1 walked)))
}

test_the_demos() {
	local recipe
	for recipe in "$SOURCE"/data/demo/*.json; do
		rm -rf job
		RECIPE=$recipe job
		leads_on job
	done
	[ "$opened" -gt 100 ]
}

test_the_real_captures() {
	needs_real_captures
	local path
	for path in "$CAPTURES"/*/ "$CAPTURES"/../host/*/*/; do
		case $(basename "$path") in
		cluster-16rank) leads_on "$path" 'Found no kernel table' ;;
		loose-310p-prefill | loose-moe) leads_on "$path" 'has totals only' 'No call in scope has a start time' ;;
		msprof-old-layout) leads_on "$path" 'no link from this kernel' ;;
		pytorch-steps-only) leads_on "$path" 'Enter to operators: Found no kernel table' ;;
		opprof-board) leads_on "$path" 'Found no instruction pipeline' ;;
		opprof-simulator) leads_on "$path" 'veccore. has no trace' ;;
		report-children) leads_on "$path" 'gives no stacks' ;;
		*) leads_on "$path" ;;
		esac
	done
	[ "$opened" -gt 1000 ]
}

test_a_cause_leads_to_the_gaps_that_it_is_only_a_small_part_of() {
	plant '{type: "Gelu", host: "aten::gelu", us: 400, gap_us: 900, stall: "util.py(7): save"}' '.outputs = "text trace"'
	exits 0 show gap-causes job --format json
	mv out causes

	local cause
	for cause in $(jq -r '.rows[].cause' causes); do
		gives "$(jq --arg cause "$cause" '.rows[] | select(.cause == $cause).total_us | round' causes)" \
			'[.rows[] | select(.part_where == "between kernels").part_us] | add | round' show gaps job --filter "part_cause=$cause"
	done
}

run_tests
