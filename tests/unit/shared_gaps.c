/* The gaps are computed once, for all the rules and views that want them. */
#include "tests/unit/unit.h"

#include "action/report.h"
#include "analysis/host/gaps.h"

static const char recipe[] = "{'name':'job','ranks':2,'steps':2,'outputs':'text trace',"
			     "'blocks':[{'repeat':5,'ops':[{'type':'Add','us':10,'gap_us':200}]}]}";

static bool has_rows_of(const struct report *report, const struct view *view)
{
	EACH(section, report->sections)
		if (section->view == view->name && section->result.rows.count)
			return true;

	return false;
}

TEST(a_whole_report_finds_the_gaps_once)
{
	struct made *made = made_open(2, recipe);
	struct report report = { 0 };

	report_build(&report, &(struct report_request){ .context = &made->context, .analysis = "all" });
	assert_true(has_rows_of(&report, &findings_view));
	assert_true(has_rows_of(&report, &gap_causes_view));
	assert_true(has_rows_of(&report, &gaps_view));
	assert_int_equal(analysis_computations(made->context.dataset, &gaps_analysis), 1);

	report_free(&report);
	made_close(made);
}
