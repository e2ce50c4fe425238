/* The step's length by what it was spent on along the critical path. */
#include "base/number.h"
#include "base/text.h"
#include "view/drill.h"
#include "view/grouping.h"
#include "view/query.h"
#include "view/replay/changed_job.h"
#include "view/replay/path_columns.h"
#include "view/row_change.h"
#include "wording/replay.h"

static const struct column keys[] = { PATH_COLUMNS(.key = true), MODEL_COLUMNS(PATH_KEY_COUNT, .key = true) };

enum { TIME, SHARE, ERROR, BAR, ONLY_CAUSE };

static const struct column columns[] = {
	[TIME] = { .id = "time_us",
		   .title = N_("On the path"),
		   .help = N_("Its part of the mean step's length"),
		   .unit = UNIT_TIME,
		   .largest_first = true },
	[SHARE] = { .id = "share_pct",
		    .title = N_("Share%"),
		    .help = N_("Of the step"),
		    .unit = UNIT_PERCENT,
		    .largest_first = true },
	[ERROR] = REPLAY_ERROR_COLUMN,
	[BAR] = { .id = "bar", .title = "", .help = N_("Its share"), .unit = UNIT_BAR, .parts = { "share_pct" } },

	/* The cause of all of a row's time, whatever the grouping; missing if it has several. */
	[ONLY_CAUSE] = { .id = NULL, .title = "", .help = "", .unit = UNIT_TEXT, .hidden = true },
};

static void add_rows(struct grouping *grouping, const struct replay *replay, const struct scope *scope)
{
	double step = replayed_step(replay, scope);
	path_parts parts = path_totals(replay, scope);
	VECTOR(double) times = { 0 };

	EACH(part, parts) {
		union cell cells[COUNT_OF(keys)];
		set_path_cells(cells, part);
		set_path_model_cells(cells + PATH_KEY_COUNT, part);
		if (!grouping_admits(grouping, cells))
			continue;

		size_t row = grouping_row(grouping, cells);
		union cell *only_cause = &grouping_cells(grouping, row)[ONLY_CAUSE];
		if (!times.items || row == times.count) {
			VECTOR_PUSH(times, 0);
			only_cause->text = cells[PATH_KEY_CAUSE].text;
		} else if (!text_equal(only_cause->text, cells[PATH_KEY_CAUSE].text)) {
			only_cause->text = NULL;
		}
		times.items[row] += part->time;
	}

	for (size_t row = 0; row < times.count; row++) {
		grouping_cells(grouping, row)[TIME].integer = rounded(times.items[row]);
		grouping_cells(grouping, row)[SHARE].real = 100 * times.items[row] / step;
		grouping_cells(grouping, row)[ERROR].real = 100 * replay->graph->quality.free_error;
	}

	free(times.items);
	free(parts.items);
}

/* NULL if the row has several. */
static const char *only_cause_of(const struct table *table, size_t row)
{
	size_t key_count = table->columns.count - COUNT_OF(columns);
	return table_cell(table, row, key_count + ONLY_CAUSE).text;
}

static enum colour colour_of_row(const struct table *table, size_t row)
{
	const char *cause = only_cause_of(table, row);
	return cause ? cause_colour(path_cause_named(cause)) : COLOUR_AMOUNT;
}

static void build(const struct request *request)
{
	request->table->colour_of_row = colour_of_row;

	struct grouping grouping = grouping_start(request);
	struct changed_job job;
	struct replay replay = { 0 };

	if (changed_job_open(&job, request, query_needs(request->query)) && replay_for_path(&job, &replay)) {
		add_rows(&grouping, &replay, &request->query->scope);
		caption_replay(&job, true);
	}

	grouping_finish(&grouping, "-time_us");
	replay_free(&replay);
	changed_job_close(&job);
}

/* What each cause opens into, before its calls. */
static const char *const finer_keys[PATH_CAUSE_COUNT] = {
	[PATH_COMPUTE] = "type",   [PATH_TRANSFER] = "type", [PATH_HOST] = "host,code",
	[PATH_LATE_RANK] = "rank", [PATH_LATENCY] = "name",
};

/* NULL for a row that opens into its calls. */
static const char *keys_below(const struct drill *drill)
{
	const char *grouped = query_keys(drill->from);
	if (text_equal(grouped, "rank") && !drill->from->filters.count)
		return "cause";
	if (text_equal(grouped, "type") && table_text_at(drill->table, drill->row, "type"))
		return "shapes,rank";
	if (!text_equal(grouped, "cause"))
		return NULL;

	for (enum path_cause cause = 0; cause < PATH_CAUSE_COUNT; cause++)
		if (text_equal(table_text_at(drill->table, drill->row, "cause"), path_cause_name(cause)))
			return finer_keys[cause];

	return NULL;
}

static bool open_row(struct drill *drill)
{
	drill_into_keys(drill);
	drill->next.changes = drill->from->changes;
	drill->next.group_by = keys_below(drill);
	drill->next.view = drill->next.group_by ? &critical_path_view : &critical_calls_view;
	if (!drill->next.group_by)
		drill->next.sort = "-time_us";

	return true;
}

static struct row_change change_of_row(struct drill *drill)
{
	return change_of_path_row(drill, only_cause_of(drill->table, drill->row));
}

const struct view critical_path_view = {
	.name = "critical-path",
	.title = N_("Critical path"),
	.help = N_("The step's length by cause, along the chain of calls that sets it"),
	.needs = RECORDS_KERNELS,
	.columns = columns,
	.column_count = COUNT_OF(columns),
	.lead = "time_us share_pct bar",
	.keys = keys,
	.key_count = COUNT_OF(keys),
	.default_keys = "cause",
	.filters_before_grouping = true,
	.takes_changes = true,
	.suggests = { .what_if = true },
	.build = build,
	.open_row = open_row,
	.change_of_row = change_of_row,
};
