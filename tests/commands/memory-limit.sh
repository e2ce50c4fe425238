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

test_serving() {
	unchanged show findings --demo=inference
	unchanged show findings --demo=inference --phase decode
	unchanged show iteration --demo=inference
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
