#include "tests/unit/unit.h"

#include "action/report.h"
#include "analysis/kernel/cores.h"

static const char recipe[] = "{'name':'kernel','simulator':{'cores':2,'tiles':4,'tail_tiles':2,'tile_bytes':4096,"
			     "'scalar_ns':60,'load_ns':620,'add_ns':380,'store_ns':110}}";

TEST(a_whole_report_measures_the_cores_once)
{
	struct made *made = made_open(2, recipe);
	struct report_request request = { .context = &made->context, .analysis = "all" };
	struct report report = { 0 };

	report_build(&report, &request);
	assert_int_equal(report.outcome, OUTCOME_DONE);
	assert_int_equal(analysis_computations(made->context.dataset, &cores_analysis), 1);

	report_free(&report);
	made_close(made);
}
