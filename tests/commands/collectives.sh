#!/bin/bash
# Communication calls, links and logs, from each of their sources.
# shellcheck source=tests/lib.sh
. "$(dirname "$0")/../lib.sh"

SUMS='[.rows[] | [.op, .calls, .total_us, .transit_us, .size_mb, .gbps]]'
LINKS='[.rows[] | [.src, .dst, .transport, .size_mb]] | sort'

test_every_source_gives_the_same_sums_and_links() {
	local outputs
	for outputs in text 'kernels trace' trace db; do
		cluster 4 '{collective: "allGather", group: "dp", mb: 2, us: 100}' \
			".groups = [{name: \"dp\", size: 2, stride: 2}] | .outputs = \"$outputs\""
		gives '[["allGather",80,8000,8000,160,20]]' "$SUMS" show collectives job
		gives '[["dp","0, 2"],["dp","1, 3"]]' '[.rows[] | [.group, .members]] | sort' show collectives job --group-by group,members
		gives '[[0,2,"HCCS",40],[1,3,"HCCS",40],[2,0,"HCCS",40],[3,1,"HCCS",40]]' "$LINKS" show links job
	done
}

test_kernels_alone_leave_sizes_missing() {
	cluster 2 '' '.outputs = "kernels"'
	gives '[["allReduce",40,40960,null,null,null]]' "$SUMS" show collectives job
	exits 1 show links job
}

test_exposed_time_is_that_of_the_step_file() {
	job
	exits 0 show ranks job --format json
	gives "$(jq '[.rows[].communication_us] | add / 1000 | round' out)" '[.rows[].exposed_us] | add / 1000 | round' show collectives job
}

test_links_without_metadata_learn_ranks_from_the_captures() {
	cluster 4 '{collective: "allGather", group: "dp", mb: 2, us: 100}' '.groups = [{name: "dp", size: 2, stride: 2}]'
	rm job/*/profiler_metadata.json
	gives '[[0,2,"HCCS",40],[1,3,"HCCS",40],[2,0,"HCCS",40],[3,1,"HCCS",40]]' "$LINKS" show links job
	gives '[[3,null,"HCCS",40]]' "$LINKS" show links job/rank3_ascend_pt
	noted '' 'have no dst'
}

link() { echo "\"$1\": {\"Transport Type\": \"$2\", \"Transit Size(MB)\": $3, \"Transit Time(ms)\": 1}"; }

test_totals_samples_and_local_copies_are_not_added_in() {
	capture 0 1 1 1
	cat >"job/rank0_ascend_pt/$OUT/communication_matrix.json" <<-END
		{"step1": {"collective": {"allreduce-top1@7": {$(link 0-1 HCCS 5)}, "allreduce-bottom2@7": {$(link 0-1 HCCS 5)},
		"allreduce-total@7": {$(link 0-1 HCCS 9), $(link 0-0 LOCAL 9), $(link x HCCS 1)}, "Total Op Info": {$(link 0-1 HCCS 9)}}}}
	END
	gives '[[0,1,"HCCS",9]]' "$LINKS" show links job
	noted communication_matrix.json 'x is not a pair of ranks'
}

test_analysis_db_repeats_sizes_for_each_packet_size() {
	sqlite3 analysis.db "create table CommAnalyzerTime (hccl_op_name, group_name, start_timestamp, elapse_time, transit_time, step);
		insert into CommAnalyzerTime values ('hcom_allReduce__1_0_1', '7', 5, 3, 1, 'step4'), ('Total Op Info', '7', 0, 3, 1, 'step4');
		create table CommAnalyzerBandwidth (hccl_op_name, group_name, transport_type, transit_size, transit_time, package_size, total_duration, step);
		insert into CommAnalyzerBandwidth select 'hcom_allReduce__1_0_1', '7', column1, 10, 2, column2, 0.5, 'step4'
			from (values ('HCCS', 0.001024), ('HCCS', 0.001), ('SDMA', 0));
		create table CommAnalyzerMatrix (hccl_op_name, group_name, src_rank, dst_rank, transport_type, transit_size, transit_time, step);
		insert into CommAnalyzerMatrix values ('allreduce-top1', '7', 0, 1, 'SIO', 4, 1, 'step4'), ('allreduce-total', '7', 0, 1, 'SIO', 10, 2, 'step4')"
	gives '[["allReduce",1,3000,1000,10,5]]' "$SUMS" show collectives analysis.db
	gives '[4,500]' '.rows[0] | [.step, .misaligned_us]' show collective-calls analysis.db
	gives '[[0,1,"SIO",10]]' "$LINKS" show links analysis.db
}

test_cluster_output_has_many_ranks() {
	mkdir text db
	local times='"Communication Time Info": {"Start Timestamp(us)": 1, "Elapse Time(ms)"' directory
	echo "{\"(0, 8)\": {\"step2\": {\"hcom_allReduce__1_0@7\": {\"0\": {$times: 9}}, \"8\": {$times: 1}}},
		\"Total Op Info\": {\"0\": {$times: 9}}}}}}" >text/cluster_communication.json
	echo "{\"(0, 8)\": {\"step2\": {\"allreduce-total@7\": {$(link 8-0 RDMA 3)}}}}" >text/cluster_communication_matrix.json
	sqlite3 db/cluster_analysis.db "create table ClusterCommunicationTime (step, rank_id, hccl_op_name, group_name, start_timestamp, elapsed_time);
		insert into ClusterCommunicationTime values ('step2', 0, 'hcom_allReduce__1_0', '7', 1, 9), ('step2', 8, 'hcom_allReduce__1_0', '7', 1, 1);
		create table ClusterCommunicationMatrix (step, hccl_op_name, group_name, src_rank, dst_rank, transit_size, transit_time, transport_type);
		insert into ClusterCommunicationMatrix values ('step2', 'allreduce-total', '7', 8, 0, 3, 1, 'RDMA')"
	for directory in text db; do
		gives '[[8,8000],[0,0]]' '[.rows[] | [.rank, .waited_for_us]]' show stragglers $directory
		gives '[[8,0,"RDMA",3]]' "$LINKS" show links $directory
	done
}

test_arrivals_line_a_call_up_on_its_end() {
	cluster 3 '' '.late = [{rank: 2, cause: "host", us: 300}]'
	gives '[[2,300,0,"last"],[0,0,300,null],[1,0,300,null]]' '[.rows[] | [.rank, .arrival_us, .ahead_us, .role]]' show arrivals job
	exits 1 show arrivals job --item nothing
}

test_the_heat_map_of_a_thousand_ranks_fits_and_shows_the_slow_link() {
	cluster 1024 '' '.steps = 1 | .blocks[0].repeat = 1 | .outputs = "matrix" | .late = [{rank: 700, cause: "link", us: 3000}]'
	exits 0 show links job --width 80 --ascii
	[ "$(sed '/across/q' out | wc -l)" -le 20 ] && grep -qE '^ +640 \| +#+!' out || fail "$(head -n 22 out)"
}

test_logs_are_listed_and_are_no_ranks() {
	cluster 2
	mkdir job/log
	printf '%s\r\n' '[INFO] HCCL(7,python):2026-01-01-00:00:01.000.000 [a.cc:1] timeout is 1836' \
		'[ERROR] HCCL(7,python):2026-01-01-00:00:09.000.000 [a.cc:2] stream failed' \
		'[ERROR] GE(7,python):2026-01-01-00:00:03.000.000 [b.cc:1] no graph' \
		'[ERROR] HCCL(7,python):2026-01-01-00:00:05.000.000 [a.cc:3] EI0002 remote rank: [24]' >job/log/plog-7_1.log
	echo '[WARNING] HCCL(8,python):2026-01-01-00:00:07.000.000 [a.cc:4] CONNECT TIMEOUT' >job/log/plog-8_1.log
	gives '[["wait-timeout",24,4],["connect-timeout",null,1],["error",null,2]]' '[.rows[] | [.kind, .peer, .line]]' show hccl-log job
	finds hccl-error null
	gives '[2,null]' '[(.rows | length), .coverage]' show ranks job
	exits 0 report job --analysis communication
	has out '2 ranks' && has out 'remote rank: [24]'
	sed -i /ERROR/d job/log/plog-7_1.log && rm job/log/plog-8_1.log
	silent hccl-error
}

test_real_cluster_output() {
	needs_real_captures
	gives '[0,8,"RDMA"]' 'first(.rows[] | select(.dst == 8)) | [.src, .dst, .transport]' show links "$CAPTURES/cluster-16rank"
}

run_tests
