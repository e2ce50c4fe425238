#!/bin/bash
# Seeded runs of random keys and resizes, while the input is truncated and removed. SEEDS and ACTIONS make them longer.
# shellcheck source=tests/lib.sh
. "$(dirname "$0")/../lib.sh"

# survives [OPTION...]: on a fresh copy of ./job for each seed.
survives() {
	local seed
	for seed in ${SEEDS:-1 2}; do
		rm -rf copy && cp -r job copy
		HOME=$PWD TERM=xterm-256color ESCDELAY=1 "$BUILD/tests/screens/monkey" "$seed" "${ACTIONS:-300}" copy \
			npuscope copy --jobs 4 "$@"
	done
}

test_a_training_job() {
	RECIPE=$SOURCE/data/demo/training.json job '.ranks = 4 | .steps = 2 | .groups = [] | .late = []'
	survives --mouse
}

test_databases_and_a_digest_within_a_small_memory_limit() {
	job '.outputs = "db analysis memory"'
	npuscope digest job --rank 0-3 -o host.npuscope
	rm -r job/rank[0-3]_* && mv host.npuscope job
	survives --memory-limit 64K
}

test_a_server_in_chinese() {
	RECIPE=$SOURCE/data/demo/inference.json job
	survives --lang zh
}

test_a_simulated_kernel_in_ascii() {
	RECIPE=$SOURCE/data/demo/simulator.json job
	survives --ascii
}

run_tests
