#!/bin/bash
# Each rule on communication, on a planted cause and without it.
# shellcheck source=tests/lib.sh
. "$(dirname "$0")/../lib.sh"

reduce() { echo "{collective: \"allReduce\", mb: $1, us: $2${3:+, $3}}"; }

test_pipeline_wait() {
	local stages='.groups = [{name: "pp", size: 2, stride: 2}]'
	cluster 4 "{type: \"Add\", us: 600, ranks: \"2-3\"}, $(reduce 20.48 1024 'group: "pp"')" "$stages"
	finds pipeline-wait 3015
	has out 'stage 1 has most work'
	gives '[]' '[.rows[] | select(.slow)]' show stragglers job
	cluster 4 "$(reduce 20.48 1024 'group: "pp"')" "$stages"
	silent pipeline-wait
}

test_expert_imbalance() {
	experts() { echo "{type: \"GroupedMatmul\", shapes: \"$1,2048;16,2048,1536\", us: ($1 / 20), ranks: \"$2\"}"; }
	cluster 4 "$(experts 800 0-2), $(experts 1600 3), $(reduce 20.48 1024)"
	finds expert-imbalance 300
	has out 'rank 3 get 60% more'
	cluster 4 "$(experts 800 0-3), $(reduce 20.48 1024)"
	silent expert-imbalance
}

test_rdma_retransmission() {
	cluster 16 '' ".blocks += [{ops: [$(reduce 20.48 4300000)]}]"
	finds rdma-retransmission 537500
	cluster 8 '' ".blocks += [{ops: [$(reduce 20.48 4300000)]}]"
	silent rdma-retransmission
}

test_outlier_call() {
	cluster 2 '' ".steps = 1 | .blocks += [{ops: [$(reduce 20.48 9024)]}]"
	finds outlier-call 8000
	cluster 2 '' ".steps = 1 | .blocks += [{ops: [$(reduce 204.8 9024)]}]"
	silent outlier-call
}

test_slow_link() {
	cluster 4
	silent slow-link
	edit_json "job/rank1_ascend_pt/$OUT/communication_matrix.json" '.[].collective[][]["Transit Time(ms)"] *= 1.5'
	finds slow-link 5120
	same "$(jq -c '.rows[0] | [.src, .dst, .remark]' evidence)" '[1,2,"slow"]'
}

test_misaligned_size() {
	cluster 2 "$(reduce 20.480004 1024)"
	finds misaligned-size 5120
	cluster 2
	silent misaligned-size
}

test_small_packets() {
	cluster 2 "$(reduce 0.18432 110.24)"
	finds small-packets 1000
	cluster 2
	silent small-packets
}

test_low_bandwidth() {
	cluster 2 "$(reduce 18.432 2048)"
	finds low-bandwidth 10240
	cluster 2
	silent low-bandwidth
}

test_poor_overlap() {
	cluster 2 "$(reduce 20.48 500)"
	finds poor-overlap 5000
	cluster 2 "$(reduce 20.48 500 'hidden: true')"
	silent poor-overlap
}

test_a_wait_for_a_slow_rank_is_not_poor_overlap_too() {
	cluster 4 "$(reduce 20.48 20)" '.late = [{rank: 1, cause: "host", us: 2000}]'
	gives '["slow-rank"]' '[.rows[] | select(.area == "communication").id]' show findings job
}

run_tests
