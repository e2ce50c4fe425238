#!/bin/bash
# Comparisons, SQL and memory in the explorer.
# shellcheck source=tests/screens/lib.sh
. "$(dirname "$0")/lib.sh"

test_diff_leads_from_an_operator_to_its_shapes() {
	plant '{type: "Add", shapes: "8;8", us: 100}' && mv job base
	plant '{type: "Add", shapes: "8;8", us: 300}'
	open_shell
	type_line 'npuscope diff base job'
	see 'The step went from' 'operator +Add +1.000 ms +3.000 ms'
	press / o p e r a t o r Enter Enter
	see 'shape +Add 8;8'
	see_no MatMulV3
}

test_two_marked_ranks_are_compared() {
	capture 0 90 5 5
	capture 1 70 5 45
	explore job
	see '1 +58.33'
	press 3 x
	see 'Marked rank 0'
	press Down x
	see 'from rank 0 to rank 1' 'free +5.000 .s +45.00 .s'
}

test_sql_has_history_and_can_be_stopped() {
	capture 0 90 5 5
	explore job
	press :
	type_line 'select 6 * 7 answer from ranks'
	see answer '^ +42'
	press :
	type_line 'with recursive n(i) as (select 1 union all select i + 1 from n) select max(i) from n'
	see_no 42
	press C-c
	see Cancelled
	press : Up Up Enter
	see '^ +42'
}

test_memory_leads_to_its_chart_and_its_peak() {
	job '.ranks = 1 | .late = [] | .outputs = "text memory"'
	explore job
	press M
	see 'Memory peaks' PTA
	press Enter
	see 'PTA on rank 0' reserved
	press Enter
	see 'At the peak of' aten::linear
}

run_tests
