/* The step split of each step of each rank. */
#include <inttypes.h>

#include "view/drill.h"
#include "view/overview/split_rows.h"
#include "view/topics.h"

enum { STEP = SHARED_COUNT };

static const struct column columns[] = {
#include "view/overview/split_columns.def"
	[STEP] = { .id = "step",
		   .title = N_("Step"),
		   .help = N_("Step number; missing if the job marked none"),
		   .unit = UNIT_ID,
		   .key = true },
};

static void build_steps(const struct request *request)
{
	struct splits splits = { 0 };

	if (splits_collect(&splits, request->selection, GRAIN_STEP)) {
		splits_mark_outliers(&splits);
		EACH(split, splits.list)
			add_split_row(request->table, split)[STEP].integer = split->sum.id;

		choose_split_lead(request, &splits);
		finish_split_table(request, &splits);
	}

	free(splits.list.items);
}

static bool narrow_to_step(struct drill *drill)
{
	int64_t step = table_cell(drill->table, drill->row, STEP).integer;
	if (step == NONE)
		return false;

	drill->next.scope.steps = intern_format(drill->pool, "%" PRId64, step);
	drill->label = intern_format(drill->pool, _("step %" PRId64), step);
	return true;
}

static bool open_step(struct drill *drill)
{
	drill_to_rank(drill);
	const char *rank_label = drill->label;
	bool has_step = narrow_to_step(drill);

	/* The label names the rank, unless the breadcrumb has done so already. */
	bool rank_is_named = drill->from->scope.name != NULL;
	if (has_step && !rank_is_named)
		drill->label = intern_format(drill->pool, "%s, %s", rank_label, drill->label);
	else if (!has_step && rank_is_named)
		drill->label = _("whole capture");

	bool about_free_time = drill->from->topic == &topics[TOPIC_HOST_BOUND];
	drill->next.view = about_free_time ? &gaps_view : &operators_view;
	return true;
}

const struct view steps_view = {
	.name = "steps",
	.title = N_("Steps"),
	.help = N_("How each step of each rank divides"),
	.needs = RECORDS_STEPS,
	.columns = columns,
	.column_count = COUNT_OF(columns),
	.lead = split_lead,
	.build = build_steps,
	.open_row = open_step,
	.narrow_row = narrow_to_step,
	.suggests = { .comparing = true },
};
