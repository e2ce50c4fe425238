#!/bin/bash
# The model tree and the schedule in the explorer.
# shellcheck source=tests/screens/lib.sh
. "$(dirname "$0")/lib.sh"

test_the_tree_leads_to_calls_and_to_a_flame_graph() {
	job '.ranks = 2 | .groups = [] | .late = []'
	explore job
	see 'O model'
	press O
	see 'The model' ' attention ' ' mlp '
	press T
	see 'Flame graph' 'attention'
	press Escape / 'mlp' Enter Enter
	see 'mlp' 'MatMulV3 +forward'
}

test_the_head_and_the_loss_of_the_real_pipeline_are_three_keys_away() {
	needs_real_captures
	explore "$CAPTURES/pytorch-llm-4rank"
	see 'The loss is not fused'
	press O
	see 'Stage 1 computes 169\.2 ms a step more than stage 0: loss \+100\.4 ms, head'
	press Tab
	see 'stage 0 .F1.*F2.*B1.*B2' 'stage 1 .\.+F1.*B1.*F2.*B2' 'warm-up .* imbalance'
	press Enter
	see 'stage 0, forward, micro_batch 1' '^ attention '
	press Escape Escape O w
	see 'stage=1\+part=loss: how many times as fast'
}

run_tests
