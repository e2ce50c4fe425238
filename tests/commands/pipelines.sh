#!/bin/bash
# The replay of pipelines whose stages all send and receive on one communicator.
# shellcheck source=tests/lib.sh
. "$(dirname "$0")/../lib.sh"

# pipeline FORWARD_US: ./job, with three stages that each have a clock of their own.
pipeline() {
	job "{name, ranks: 3, steps: 3, noise_pct: 3, clock_skew_us: 900000, outputs: \"text\",
		machine: {host_us: 5, ranks_per_clock: 1}, groups: [{name: \"pp\", size: 3, stride: 1}],
		pipeline: {group: \"pp\", micro_batches: 4, us: 100, mb: 1},
		blocks: [{pass: \"forward\", ops: [{type: \"MatMulV3\", us: $1}]},
			{pass: \"backward\", ops: [{type: \"MatMulV3\", us: 9000}]}]}"
}

test_stages_whose_exchanges_do_not_end_together_are_refused() {
	pipeline 5000
	exits 0 what-if job --change network:2

	# The last stage is swapped for that of another run.
	mv job first
	pipeline 17000
	local stages=(first/*_ascend_pt) others=(job/*_ascend_pt)
	rm -r "${stages[2]}"
	mv "${others[2]}" first

	exits 1 what-if first --change network:2
	has err 'do not show which belong together'
}

test_a_stage_that_was_not_captured_gets_a_note() {
	pipeline 5000
	rm -r job/rank2_ascend_pt

	exits 0 what-if job --change network:2 --format json
	noted '' 'which no change reaches'
}

run_tests
