#!/bin/bash
# Dropping rows changes no answer.
# shellcheck source=tests/lib.sh
. "$(dirname "$0")/../lib.sh"

unchanged() {
	exits 0 "$@" --format json
	mv out unlimited
	for limit in 1K 300K; do
		exits 0 "$@" --format json --memory-limit "$limit"
		cmp unlimited out
	done
}

test_training() {
	job '.outputs = "text trace memory" | .steps = 12 | .ranks = 4 | .groups = [] | .late[0].rank = 2'
	unchanged report job --analysis all
	unchanged show kernels job --top 50
	unchanged show gap job
	unchanged sql 'select (select sum(p99_us) from operators), (select count(*) from gaps), (select sum(mfu_pct) from matmuls)' job
}

large_tables() { job '.outputs = "steps kernels" | .steps = 40 | .ranks = 4 | .groups = [] | .late = []'; }

test_rows_give_the_same_answers_spilled_or_read_again() {
	large_tables
	TMPDIR=$PWD unchanged report job
	TMPDIR=$PWD/absent unchanged report job
}

test_many_gaps_are_merged_without_changing_their_totals() {
	large_tables
	gives true '.rows[0].gaps > 4 * 2000' show gap-causes job
	exits 0 sql 'select count(*) as n, round(sum(duration_us)) as sum, max(duration_us) as most from gaps' job --format json
	gives "$(jq -c '.rows[0] | [.n, .sum, .most]' out)" '.rows[0] | [.gaps, (.total_us | round), .max_us]' show gap-causes job
}

# dynamic_table CALLS: no two have the same shapes.
dynamic_table() {
	awk "BEGIN { print \"$KERNEL_HEADER\"
		for (i = 0; i < $1; i++) printf \"%d,n,T%d,AI_CORE,%d,%d,%d\n\", i / 1000, i % 3, i * 20, 1 + i % 13, i }" >kernel_details.csv
}

test_dynamic_shapes_are_kept_for_the_questions_that_use_them() {
	dynamic_table 3000
	streams_like_rows kernel_details.csv
	gives 3000 '[.rows[].shapes] | unique | length' show operators kernel_details.csv --group-by shapes --all
	gives '[1]' '[.rows[].calls]' show operators kernel_details.csv --filter shapes=2999
}

test_a_digest_bounds_its_groups_and_keeps_their_totals() {
	dynamic_table 30000
	exits 0 digest kernel_details.csv -o one.npuscope
	exits 0 show operators kernel_details.csv --format json
	gives "$(jq -c '[.rows[] | [.type, .calls, .total_us]]' out)" '[.rows[] | [.type, .calls, .total_us]]' show operators one.npuscope
	noted '' 'keeps the shapes of the 20000 costliest'
	gives 20001 '.rows | length' show operators one.npuscope --group-by shapes --all
}

test_serving() {
	unchanged show findings --demo=inference
	unchanged show findings --demo=inference --phase decode
	unchanged show iteration --demo=inference
}

# show groups calls while it reads them, and sql keeps them all first.
streams_like_rows() {
	exits 0 show operators "$1" --format json
	jq -c '[.rows[] | [.type, .calls, .total_us, .per_step_us, .p99_us, .rank_max_us, .aic_mac_ratio]], .notes' out >streamed
	exits 0 sql 'select * from operators' "$1" --format json
	same "$(cat streamed)" \
		"$(jq -c '[.rows[] | [.type, .calls, .total_us, .per_step_us, .p99_us, .rank_max_us, .aic_mac_ratio]], .notes' out)"
}

test_grouping_while_reading_changes_no_figure() {
	local step device start
	while IFS='|' read -r step device start; do
		awk "BEGIN { print \"Step Id,Device_id,Name,Type,Start Time(us),Duration(us),aic_mac_ratio\"
			for (i = 0; i < 30000; i++) printf \"%s,%s,n,T%d,1767225600%06d,%d.5,0.%d\\n\", $step, $device, i % 7, $start, i % 13, i % 9 }" \
			>kernel_details.csv
		streams_like_rows kernel_details.csv
	done <<-'CASES'
		int(i / 700)|3|i * 17
		int(i / 700)|3|i * 20
		""|3|i * 17
		(i < 20000 ? int(i / 700) : "")|3|i * 17
		(i < 20000 ? "" : int(i / 700))|3|i * 17
		int(i / 700)|(i < 20000 ? 3 : "N/A")|i * 17
		int(i / 700)|(i < 20000 ? "N/A" : 3)|i * 17
		int(i / 700)|(i < 15000 ? 3 : i < 25000 ? 4 : "N/A")|i * 17
		(i == 20000 ? "x" : int(i / 700))|3|i * 17
	CASES
}

test_real_captures_stream_alike() {
	needs_real_captures
	for name in pytorch-llm-4rank pytorch-text-level2 msprof-old-layout; do streams_like_rows "$CAPTURES/$name"; done
}

test_a_size_needs_its_unit() {
	capture 0 50 30 20
	for size in 512M 1.5g 8GB 2GiB; do exits 0 report job --memory-limit "$size"; done
	for size in 512 0G -1G G 8X 1Gx 99999999999T; do
		exits 2 report job --memory-limit "$size"
		has err 'a size such as'
	done
}

run_tests
