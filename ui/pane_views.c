#include "ui/pane_views.h"

#include "model/sources.h"

static const struct {
	const struct view *view;
	int64_t byte_budget;
} job_panes[PANE_COUNT] = {
	[PANE_VERDICT] = { .view = &verdict_view, .byte_budget = UNASKED_BYTES },
	[PANE_FILES] = { .view = &tree_view },
	[PANE_VALIDITY] = { .view = &summary_view },
	[PANE_RANKS] = { .view = &ranks_view, .byte_budget = UNASKED_BYTES },
	[PANE_OPERATORS] = { .view = &operators_view, .byte_budget = UNASKED_BYTES },
	[PANE_STEPS] = { .view = &steps_view, .byte_budget = UNASKED_BYTES },
	[PANE_FINDINGS] = { .view = &findings_view, .byte_budget = UNASKED_BYTES },
	[PANE_PATH] = { .view = &critical_path_view, .byte_budget = UNASKED_BYTES },
	[PANE_PATH_ROWS] = { .view = &critical_path_view, .byte_budget = UNASKED_BYTES },
};

/* The largest pane has alternatives, because a file may be there and yet hold no rows. */
static const struct view *const other_kernel_costs[] = { &instructions_view, &limits_view, &metrics_view, NULL };

static const struct pane_choice kernel_panes[PANE_COUNT] = {
	[PANE_RANKS] = { .view = &cores_view },
	[PANE_OPERATORS] = { .view = &lines_view, .alternatives = other_kernel_costs },
	[PANE_STEPS] = { .view = &pipes_view },
};

/* For host files, these panes show the first of host_views whose records the input has. */
static const enum pane host_panes[] = { PANE_OPERATORS, PANE_RANKS, PANE_STEPS };

static const struct {
	const struct view *view;
	enum record_kind needs;
} host_views[] = {
	{ .view = &functions_view, .needs = RECORDS_FRAMES },	{ .view = &counters_view, .needs = RECORDS_COUNTS },
	{ .view = &threads_view, .needs = RECORDS_THREADS },	{ .view = &hccl_log_view, .needs = RECORDS_LOG_LINES },
	{ .view = &interrupts_view, .needs = RECORDS_THREADS }, { .view = &profiles_view, .needs = RECORDS_FRAMES },
	{ .view = &files_view, .needs = RECORDS_NONE },		{ .view = &counter_view, .needs = RECORDS_NONE },
	{ .view = &notes_view, .needs = RECORDS_NONE },
};

const struct view *pane_default_view(enum pane pane)
{
	return job_panes[pane].view;
}

int64_t pane_byte_budget(enum pane pane)
{
	return job_panes[pane].byte_budget;
}

static bool input_has(const struct survey *survey, enum record_kind kind)
{
	if (kind == RECORDS_NONE)
		return true;

	EACH(capture, survey->captures)
		if (source_size(*capture, kind))
			return true;
	return false;
}

/* NULL if the pane is none of host_panes. */
static const struct view *host_view_for(enum pane pane, const struct survey *survey)
{
	size_t filled = 0;
	for (size_t i = 0; i < COUNT_OF(host_views) && filled < COUNT_OF(host_panes); i++) {
		if (!input_has(survey, host_views[i].needs))
			continue;
		if (host_panes[filled] == pane)
			return host_views[i].view;
		filled++;
	}
	return NULL;
}

struct pane_choice pane_choice_for(enum pane pane, const struct survey *survey)
{
	if (survey->family == FAMILY_KERNEL)
		return kernel_panes[pane];
	if (survey->family == FAMILY_HOST)
		return (struct pane_choice){ .view = host_view_for(pane, survey) };
	return (struct pane_choice){ 0 };
}
