/* The analyses of operators and iterations are computed once, however many rules and views want them. */
#include "tests/unit/unit.h"

#include "action/report.h"
#include "analysis/operators/layers.h"
#include "analysis/operators/sequences.h"
#include "analysis/steps/latency.h"

static const char server[] =
	"{'name':'job','ranks':2,'steps':8,'outputs':'kernels','blocks':[{'repeat':4,'ops':["
	"{'type':'PagedAttention','us':40},{'type':'Add','us':10},{'type':'Mul','us':10},{'type':'Sub','us':10}]}]}";

static void build_whole_report(struct made *made)
{
	struct report report = { 0 };
	report_build(&report, &(struct report_request){ .context = &made->context, .analysis = "all" });
	assert_int_equal(report.outcome, OUTCOME_DONE);
	report_free(&report);
}

static void assert_has_rows(const struct made *made, const struct view *view)
{
	struct result result = made_run(made, (struct query){ .view = view });
	assert_true(result.rows.count > 0);
	result_free(&result);
}

TEST(a_report_and_the_views_share_the_latency_and_the_sequences)
{
	struct made *made = made_open(2, server);
	build_whole_report(made);
	assert_int_equal(analysis_computations(made->context.dataset, &latency_analysis), 1);
	assert_int_equal(analysis_computations(made->context.dataset, &sequences_analysis), 1);

	assert_has_rows(made, &iterations_view);
	assert_has_rows(made, &iteration_view);
	assert_has_rows(made, &sequences_view);
	assert_int_equal(analysis_computations(made->context.dataset, &latency_analysis), 1);
	assert_int_equal(analysis_computations(made->context.dataset, &sequences_analysis), 1);

	made_close(made);
}

TEST(both_views_of_layers_share_one_search)
{
	struct made *made = made_open(2, server);

	assert_has_rows(made, &layers_view);
	assert_has_rows(made, &layer_times_view);
	assert_int_equal(analysis_computations(made->context.dataset, &layers_analysis), 1);

	made_close(made);
}
