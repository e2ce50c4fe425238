#!/bin/bash
# shellcheck source=tests/lib.sh
. "$(dirname "$0")/../lib.sh"

DB=job/rank0_ascend_pt/$OUT/ascend_pytorch_profiler_0.db

db_job() { job ".ranks = 1 | .steps = 2 | .blocks[1].repeat = 2 | .outputs = \"${1:-db}\""; }
snapshot() { find job -printf '%p %s %T@\n' | sort; }

test_a_database_export_is_valid_and_complete() {
	db_job 'db analysis'
	gives '["valid",""]' '.rows[0] | [.status, .missing]' check job
	gives '["reported",2]' '.rows[0] | [.source, .steps]' show ranks job
	gives '["MatMulV3",18,true]' '.rows[0] | [.type, .calls, .aic_mac_ratio > 0.4]' show operators job
	gives '"0.97"' '.rows[] | select(.field == "aiv_mte2_ratio") | .value' show call job --filter type=ApplyAdamW
}

test_the_output_directory_alone_is_one_capture() {
	db_job 'db text'
	gives '[[0,"reported"]]' '[.rows[] | [.rank, .source]]' show ranks "job/rank0_ascend_pt/$OUT"
}

test_a_renamed_database_is_known_by_its_tables() {
	db_job 'db analysis'
	cp "$DB" '性能 #1?%20.bin'
	cp "job/rank0_ascend_pt/$OUT/analysis.db" steps
	gives '"MatMulV3"' '.rows[0].type' show operators '性能 #1?%20.bin'
	gives '[20,21]' '[.rows[].step]' show steps steps
}

test_large_tables_read_alike_on_any_number_of_threads() {
	job '.ranks = 1 | .groups = [] | .late = [] | .steps = 40 | .outputs = "db"'
	[ "$(sqlite3 "$DB" 'select count(*) from PYTORCH_API')" -gt 5000 ]
	exits 0 report job --analysis all --format json --jobs 1
	mv out alone
	exits 0 report job --analysis all --format json --jobs 5
	cmp alone out

	exits 0 show operators job --format json --jobs 1
	mv out alone
	sqlite3 "$DB" 'update TASK_PMU_INFO set rowid = rowid * 100000000000 where rowid > 5000'
	exits 0 show operators job --format json --jobs 3
	cmp alone out
}

test_a_damaged_page_in_a_large_table_fails_the_file() {
	job '.ranks = 1 | .groups = [] | .late = [] | .steps = 40 | .outputs = "db"'
	local page
	page=$(sqlite3 "$DB" "select pageno from dbstat where name = 'TASK_PMU_INFO' and pagetype = 'leaf' limit 1 offset 50")
	dd if=/dev/zero of="$DB" bs=4096 seek=$((page - 1)) count=1 conv=notrunc status=none
	exits 1 show operators job --jobs 3
	has err malformed
}

test_a_mindspore_database() {
	db_job
	mv "$DB" "${DB/pytorch/mindspore}"
	mv job/rank0_ascend_pt job/rank0_ascend_ms
	gives '["mindspore",""]' '.rows[0] | [.kind, .missing]' check job
	gives '["derived",2]' '.rows[0] | [.source, .steps]' show ranks job
}

test_nothing_is_written_even_beside_a_log() {
	db_job
	sqlite3 "$DB" '.dbconfig no_ckpt_on_close on' 'pragma journal_mode = wal' "update STRING_IDS set value = 'Logged' where value = 'MatMulV3'" >/dev/null
	rm -f "$DB-shm"
	snapshot >before
	gives '"Logged"' '.rows[0].type' show operators job
	snapshot | diff before -
}

test_a_replayed_task_counts_each_run_with_its_own_counters() {
	sqlite3 msprof_1.db "create table STRING_IDS (id, value); insert into STRING_IDS values (1, 'k'), (2, 'aiv_vec_ratio');
		create table COMPUTE_TASK_INFO (name, globalTaskId); insert into COMPUTE_TASK_INFO values (1, 7), (1, 7);
		create table TASK (globalTaskId, endNs, startNs); insert into TASK values (7, 2000, 1000), (7, 8000, 5000), (8, 9500, 9000);
		create table TASK_PMU_INFO (globalTaskId, name, value); insert into TASK_PMU_INFO values (7, 2, 0.2), (7, 2, 0.6)"
	gives '[[1,0.2],[3,0.6]]' '[.rows[] | [.duration_us, .aiv_vec_ratio]]' show kernels .
	gives '["0.6"]' '[.rows[] | select(.field == "aiv_vec_ratio") | .value]' show call .
}

test_a_lagging_device_keeps_the_step_that_launched_it() {
	db_job
	sqlite3 "$DB" 'update STEP_TIME set startNs = startNs - 30000000, endNs = endNs - 30000000;
		update PYTORCH_API set startNs = startNs - 30000000; update CANN_API set startNs = startNs - 30000000'
	gives '[24,24]' '[.rows[].calls]' show operators job --group-by step
}

test_cluster_databases_give_ranks_and_no_stages() {
	sqlite3 cluster_analysis.db "create table ClusterStepTraceTime (step, type, \"index\", computing, communication_not_overlapped, free);
		insert into ClusterStepTraceTime values ('3', 'rank', '0', 60, 30, 10), ('3', 'rank', '1', 80, 10, 10), ('3', 'stage', '(0, 1)', 80, 30, 10)"
	gives '[[0,60],[1,80]]' '[.rows[] | [.rank, .computing_pct]]' show ranks .
	capture 5 90 5 5
	gives '[5]' '[.rows[].rank]' show ranks .
}

test_a_damaged_database_is_named() {
	db_job
	truncate -s 20000 "$DB"
	exits 1 show operators job
	has err 'ascend_pytorch_profiler_0.db: database disk image is malformed'
	echo 'some text that is no database' >"$DB"
	exits 1 show operators job
	has err 'not a database'
}

test_a_missing_column_or_time_is_named() {
	db_job
	sqlite3 "$DB" 'update TASK set endNs = null where rowid = 1'
	gives 1 '.rows[0].calls' show operators job --filter type=GatherV2
	noted .db 'TASK, row 1'
	sqlite3 "$DB" 'alter table TASK rename endNs to other'
	exits 1 show operators job
	has err 'no column endNs'
}

test_an_endless_view_is_not_run() {
	sqlite3 analysis.db 'create view StepTraceTime as with recursive n as (select 1 as computing, 1 as communication_not_overlapped, 1 as free union all select * from n) select * from n'
	exits 1 show ranks analysis.db
}

test_user_ranges_come_from_mstx_events() {
	db_job
	sqlite3 "$DB" "create table MSTX_EVENTS as select startNs + 0 as startNs, endNs + 0 as endNs, name as message from PYTORCH_API where type = 50004;
		delete from PYTORCH_API where type = 50004"
	gives '[["layers",40],["update",4],["input",4]]' '[.rows[] | [.range, .calls]]' show operators job --group-by range
}

run_tests
