#!/bin/bash
# Digests: they answer like their captures, say where they cannot, and survive damage.
# shellcheck source=tests/lib.sh
. "$(dirname "$0")/../lib.sh"

# rows ARG...: a view without what tells a digest from its capture, and with reals rounded.
# A digest cannot be replayed, so stakes are compared as sums. Nor has it the modules and lines of kernels,
# or the kernels between two calls, which give a slow rank its reason.
rows() {
	local options=()
	[ "$1" != findings ] || options=(--no-replay)
	exits 0 show "$@" "${options[@]}" --format json
	jq -c '.rows[] | del(.capture, .path, .origin, .command, .next, .max_computing, .max_communication, .max_free, .reason) |
		map_values(if type == "number" then . * 100 | round else . end) |
		if .evidence then .evidence |= gsub(" By (module|line): [^%]*%(, [^%]*%)*[.]"; "") else . end' out
}

# alike CAPTURES DIGESTS VIEW [ARG...]
alike() {
	rows "$3" "$1" "${@:4}" >wanted
	rows "$3" "$2" "${@:4}" >got
	[ -s wanted ] || fail "$3 has no rows"
	diff wanted got >&2 || fail "${*:3} differs"
}

test_a_set_of_digests_answers_like_the_captures() {
	job '.outputs = "text trace memory" |
		.blocks[1].ops += [{type: "Mul", us: 20}, {type: "Add", us: 20}, {type: "Sqrt", us: 400, mhz: 800}]'
	mkdir set
	exits 0 digest job --rank 0-2 -o set/a.npuscope
	exits 0 digest job --rank 3-7 -o set/b.npuscope
	for view in verdict ranks steps validity operators matmuls findings rules collectives collective-calls links \
		stragglers sequences host-api memory; do
		alike job set "$view"
	done
	alike job set operators --group-by type,shapes,rank,step,stream
	alike job set operators --group-by stage,pass,part
	alike job set operators --filter part=mlp
	alike job set operators --step 21 --rank 5
	alike job set stragglers --step 20,22
	alike job set gap-causes --group-by cause,host,code --columns cause,host,code,gaps,total_us,per_step_us
	alike job set gap-causes --step 21 --columns cause,gaps,total_us,per_step_us
	alike job set gaps --top 100
	gives '[5]' '[.rows[] | select(.slow).rank]' show stragglers set
	[ "$(cat set/* | wc -c)" -lt "$(($(find job -type f -exec cat {} + | wc -c) / 5))" ]
}

test_digests_and_captures_mix() {
	job
	mkdir mixed
	exits 0 digest job --rank 0-3 -o mixed/a.npuscope
	cp -r job/rank[4-7]_ascend_pt mixed
	alike job mixed operators
	alike job mixed stragglers
	gives '[4,5,6,7]' '[.rows[].rank] | unique' show kernels mixed
	noted '' 'ranks 0-3: left out, for this needs the raw data'
}

test_real_captures_give_the_same_findings() {
	needs_real_captures
	for name in pytorch-llm-4rank pytorch-db-level2 pytorch-text-level2 msprof-old-layout loose-310p-prefill; do
		exits 0 digest "$CAPTURES/$name" -o real.npuscope
		alike "$CAPTURES/$name" real.npuscope findings
		alike "$CAPTURES/$name" real.npuscope operators --group-by type,shapes
	done
}

test_many_steps_are_kept_by_phase() {
	RECIPE=$SOURCE/data/demo/inference.json job '.ranks = 1 | .groups = [] | .late = [] | .steps = 700 |
		.blocks[2].steps += ",120-699" | .outputs = "kernels"'
	exits 0 digest job -o a.npuscope
	for view in iterations operators findings; do alike job a.npuscope "$view"; done
	alike job a.npuscope operators --phase decode
	alike job a.npuscope gap-causes --phase decode
	for question in 'operators --step 3' 'operators --group-by step' 'gap-causes --step 3' 'gap-causes --group-by step' iteration; do
		# shellcheck disable=SC2086 # several words
		exits 1 show $question a.npuscope
		has err 'needs the raw data'
	done
	exits 0 show findings a.npuscope --step 3 --format json
	noted '' 'a digest does not have it by step'
	exits 0 show gaps a.npuscope --format json
	noted '' 'lists only the longest gaps'
}

test_what_needs_rows_names_the_capture() {
	job '.ranks = 1 | .groups = [] | .late = [] | .outputs = "text trace memory"'
	exits 0 digest job -o a.npuscope
	for view in kernels timeline gap layers call-tree memory-use allocations 'operators --time 0-500' \
		critical-path critical-calls what-if; do
		# shellcheck disable=SC2086 # several words
		exits 1 show $view a.npuscope
		has err "Open the capture on its host, or copy it beside the digests: $(uname -n):$(pwd -P)/job/"
	done
}

test_validity_and_notes_are_kept() {
	capture 0 50 30 20
	capture 1 50 30 20
	capture 2 50 30 20
	rm job/rank1_ascend_pt/profiler_info_1.json
	rm -r "job/rank2_ascend_pt/$OUT"
	echo 'no,row' >>"job/rank0_ascend_pt/$OUT/step_trace_time.csv"
	exits 0 digest job -o a.npuscope
	has err 'did not stop'
	exits 3 check a.npuscope --all --format json
	same "$(jq -c '[.rows[].status] | sort' out)" '["invalid","unparsed","valid"]'
	has out 'and make the digest again'
	gives 1 '.rows | length' show ranks a.npuscope
	noted "$(pwd -P)/job/rank0_ascend_pt/$OUT/step_trace_time.csv" 'line 3'
	gives 2 '.rows | length' show ranks a.npuscope --force
}

test_a_capture_counts_once() {
	job
	exits 0 digest job -o job/a.npuscope
	cp job/a.npuscope job/b.npuscope
	gives 8 '.rows | length' show ranks job/a.npuscope job/b.npuscope job/a.npuscope
	gives 8 '.rows | length' show ranks job
	noted a.npuscope 'count once: 8'
	exits 0 show kernels job --top 1
	exits 0 digest job -o job/a.npuscope
	exits 1 digest job/a.npuscope -o c.npuscope
	has err 'digested already'
}

test_files_tell_a_capture_and_neither_host_nor_path() {
	kernels loose/kernel_details.csv 1,a,Add,AI_CORE,0,10,
	exits 0 digest loose -o a.npuscope
	cp a.npuscope b.npuscope
	sqlite3 b.npuscope "update texts set text = replace(text, '$(uname -n):', 'other:')"
	gives '[1]' '[.rows[].calls]' show operators a.npuscope b.npuscope
	kernels loose/kernel_details.csv 1,a,Add,AI_CORE,0,200,
	exits 0 digest loose -o b.npuscope
	gives '[210]' '[.rows[].total_us]' show operators a.npuscope b.npuscope
}

test_a_digest_of_another_run_gets_a_warning() {
	job
	exits 0 digest job --rank 0-3 -o old.npuscope
	rm -r job
	job '.first_step = 100'
	exits 0 digest job --rank 4-7 -o new.npuscope
	exits 0 show verdict old.npuscope new.npuscope --format json
	noted old.npuscope 'another run than new.npuscope'
}

test_an_impossible_extreme_is_missing() {
	printf '%s\n' 'OP Type,Core Type,Count,Total Time(us),Min Time(us),Max Time(us)' 'Add,AI_CORE,2,30,-1,900' >op_statistic.csv
	exits 0 digest op_statistic.csv -o a.npuscope
	gives '[30,null,null]' '.rows[0] | [.total_us, .min_us, .max_us]' show operators a.npuscope
}

test_a_failure_leaves_the_old_file() {
	echo old >a.npuscope
	mkdir empty
	exits 1 digest empty -o a.npuscope
	exits 2 digest empty -o a.db
	has err 'ends in .npuscope'
	exits 1 report --demo -o a.npuscope
	same "$(cat a.npuscope) $(echo a.*)" 'old a.npuscope'
}

test_threads_change_nothing() {
	job
	for jobs in 1 5; do
		exits 0 digest job --jobs "$jobs" -o "$jobs.npuscope"
		sqlite3 "$jobs.npuscope" .dump | grep -v "INTO about\|,'about'," >"$jobs.sql"
	done
	cmp 1.sql 5.sql
}

test_a_bad_digest_is_named_and_the_rest_load() {
	job '.ranks = 2 | .groups = [] | .late = []'
	mkdir set
	exits 0 digest job --rank 0 -o set/good.npuscope
	exits 0 digest job --rank 1 -o whole.npuscope
	: >set/empty.npuscope
	sqlite3 set/other.npuscope 'create table t(a)'
	head -c 20000 whole.npuscope >set/cut.npuscope
	cp whole.npuscope set/newer.npuscope
	sqlite3 set/newer.npuscope 'pragma user_version = 4'
	gives '[0]' '[.rows[].rank]' show ranks set
	noted empty.npuscope empty
	noted other.npuscope 'not a digest'
	noted cut.npuscope malformed
	noted newer.npuscope 'version 4'
	while read -r change; do
		cp whole.npuscope bad.npuscope
		sqlite3 bad.npuscope "$change"
		exits 0 report set/good.npuscope bad.npuscope --analysis all --format json
		has out 'damaged at'
	done <<-'SQL'
		update operators set signature = 999
		update operators set calls = calls + 1
		update operators set total_ns = 9000000000000000000
		update operators set durations = x'ff'
		delete from operators where n = 1
		update steps set free_ns = null
		update steps set free_ns = 'soon'
		update gap_causes set gap = 99999
		update gap_causes set habit = 200
		update tracks set steps = 0
		update collectives set name = null
		update captures set kind = name
		delete from texts where text = 'MatMulV3'
		drop table gaps
		update steps set free_ns = free_ns + 1
		delete from gaps
		update texts set text = 'MatMulV4' where text = 'MatMulV3'
		drop table checksums
	SQL
}

test_version_1_opens_whole() {
	local file=$SOURCE/tests/commands/version-1.npuscope
	exits 0 report "$file" --analysis all
	lacks err damaged
	same "$(for view in verdict operators stragglers links gap-causes host-api memory sequences findings; do
		exits 0 show "$view" "$file" --top 1 --format json
		jq -c '.rows[0] | [.verdict, .type, .rank, .id, .cause, .name, .calls, .total_us, .waited_for_us, .size_mb, .stake_us,
			.free_pct, .peak_allocated_mb, .saving_us] | map(values)' out
	done)" "$(cat "$SOURCE/tests/commands/version-1.txt")"
}

run_tests
