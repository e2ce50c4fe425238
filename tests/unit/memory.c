#include "tests/unit/unit.h"

#include "action/report.h"
#include "analysis/memory.h"

TEST(a_report_finds_each_sort_of_memory_peak_once)
{
	struct made *made = made_open(2, "{'name':'job','ranks':2,'steps':3,'outputs':'steps kernels memory',"
					 "'blocks':[{'repeat':8,'ops':[{'type':'Add','us':10}]}]}");
	struct report report = { 0 };

	report_build(&report, &(struct report_request){ .context = &made->context, .analysis = "all" });
	assert_int_equal(report.outcome, OUTCOME_DONE);

	/*
	 * The rules and the view of peaks share the peaks with growth. The allocations ask without growth, which spares
	 * reading the kernels, and the modules have records of another kind.
	 */
	assert_int_equal(analysis_computations(made->context.dataset, &memory_peaks_analysis), 3);

	struct result use = made_run(made, (struct query){ .view = &memory_use_view });
	assert_true(use.rows.count > 0);
	assert_int_equal(analysis_computations(made->context.dataset, &memory_peaks_analysis), 3);

	result_free(&use);
	report_free(&report);
	made_close(made);
}
