#!/bin/bash
# SQL over the views.
# shellcheck source=tests/lib.sh
. "$(dirname "$0")/../lib.sh"

table() { kernels kernel_details.csv 1,a,Add,AI_CORE,0,10.5,8 1,b,Add,AI_CORE,20,30,9 1,c,Mul,AI_CORE,60,5,; }

test_views_are_tables_with_the_columns_of_their_exports() {
	table
	gives '[{"type":"Add","n":2,"us":40.5},{"type":"Mul","n":1,"us":5}]' .rows sql 'select type, count(*) n, sum(duration_us) us from kernels group by 1' .
	gives '[["b",0.7407]]' '[.rows[] | [.name, .part]]' sql \
		'select k.name, round(k.duration_us / o.total_us, 4) part from kernels k join operators o using (type) where k.duration_us > 20' .
	gives '[{"name":"c"}]' .rows sql 'select name from kernels where shapes is null' .
	gives '[{"n":2}]' .rows sql 'select sum(gaps) n from gap_causes' .
}

test_every_view_gives_the_rows_of_show() {
	job '.ranks = 2 | .late = []'
	local view
	for view in verdict ranks steps operators matmuls collectives links stragglers gap-causes host-api findings; do
		gives "[{\"n\":$(npuscope show $view job --format json | jq '.rows | length')}]" .rows sql "select count(*) n from ${view//-/_}" job
	done
}

test_the_scope_applies() {
	job
	gives '[{"rank":3,"step":21}]' .rows sql 'select rank, step from steps' job --rank 3 --step 21
}

test_nothing_is_written_or_attached() {
	table
	local statement
	for statement in "attach 'made.db' as a" "vacuum into 'made.db'" 'create table t (a)' 'delete from kernels' \
		'pragma temp_store = file' 'select 1; select 2' "select load_extension('made')" "select writefile('made.db', 'a')" ' '; do
		exits 2 sql "$statement" .
		[ -s err ] && [ ! -s out ] && [ ! -e made.db ] || fail "$statement"
	done
}

test_a_mistake_and_a_view_without_data_are_told() {
	table
	exits 2 sql 'select colour from kernels' .
	has err 'no such column: colour'
	exits 1 sql 'select * from memory' .
	has err profile_memory
}

test_a_huge_value_is_refused() {
	table
	exits 2 sql 'select zeroblob(20000000)' .
	has err 'limit of 16 MiB'
}

test_columns_of_one_name_are_all_kept() {
	table
	gives '[1,2]' '[.rows[0][]]' sql 'select 1 a, 2 a' .
}

run_tests
