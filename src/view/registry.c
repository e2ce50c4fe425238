#include "base/text.h"
#include "model/sources.h"
#include "view/view.h"

/* In the order in which they are listed. */
/* clang-format off */
const struct view *const views[] = {
	&verdict_view, &findings_view, &ranks_view, &steps_view,
	&operators_view, &categories_view, &matmuls_view, &roofline_view, &durations_view, &outliers_view, &sequences_view,
	&kernels_view, &call_view, &launch_view, &timeline_view,
	&stragglers_view, &excess_view, &collectives_view, &collective_calls_view, &arrivals_view, &links_view,
	&hccl_log_view,
	&gap_causes_view, &gaps_view, &gap_view, &host_api_view, &host_operators_view, &call_tree_view, &python_tree_view,
	&threads_view, &interrupts_view,
	&functions_view, &callers_view, &function_tree_view, &flame_view, &profiles_view, &counters_view, &counter_view,
	&phases_view, &iterations_view, &iteration_view, &layers_view, &layer_times_view,
	&cores_view, &pipes_view, &instructions_view, &lines_view, &source_view, &stack_view, &blocks_view, &metrics_view,
	&memory_view, &memory_use_view, &allocations_view, &memory_modules_view, &diff_view,
	&ranges_view, &system_view, &samples_view, &task_time_view, &step_trace_view, &fusion_view, &prof_rule_view,
	&rules_view, &validity_view, &summary_view, &files_view, &tree_view, &csv_view, &notes_view,
};
/* clang-format on */

const size_t view_count = COUNT_OF(views);

const struct view *view_named(const char *name)
{
	for (size_t i = 0; i < view_count; i++)
		if (text_equal(views[i]->name, name))
			return views[i];
	return NULL;
}

void add_view_names(struct buffer *out)
{
	for (size_t i = 0; i < view_count; i++)
		buffer_format(out, " %s", views[i]->name);
}

bool view_may_answer(const struct view *view, const struct survey *survey)
{
	bool may = view->needs == RECORDS_NONE || view->has_other_sources;
	EACH(capture, survey->captures)
		may = may || source_size(*capture, view->needs) ||
		      ((*capture)->digest && record_kind_info(view->needs)->family == FAMILY_JOB);
	return may;
}
