/* CANN's calls on the host, added up by level and name. */
#include "base/number.h"
#include "records/host.h"
#include "view/grouping.h"
#include "view/outline.h"

static const struct column api_keys[] = {
	{ "level", N_("Level"),
	  N_("acl, model, node, hccl or runtime. Levels nest, so their times must not be added up"), UNIT_TEXT,
	  .key = true },
	{ "name", N_("Name"), N_("The CANN function"), UNIT_TEXT, .key = true },
	{ "rank", N_("Rank"), N_("Global rank"), UNIT_ID, .key = true },
};

enum { CALLS, TOTAL, MEAN, LONGEST };

static const struct column api_columns[] = {
	[CALLS] = { "calls", N_("Calls"), N_("Over all ranks"), UNIT_COUNT, .largest_first = true },
	[TOTAL] = { "total_us", N_("Total"), N_("With the calls inside it"), UNIT_TIME, .largest_first = true },
	[MEAN] = { "mean_us", N_("Mean"), N_("Of one call"), UNIT_TIME, .largest_first = true },
	[LONGEST] = { "max_us", N_("Max"), N_("The longest call"), UNIT_TIME, .largest_first = true },
};

static void add_totals(void *context, const struct capture *capture, const struct records *records)
{
	struct grouping *grouping = context;
	EACH(total, api_totals_in(records)) {
		size_t number = grouping_row(
			grouping,
			(union cell[]){ { total->level }, { total->name }, { .integer = capture->settings.rank } });
		union cell *row = grouping_cells(grouping, number);
		row[CALLS].integer = MAX(row[CALLS].integer, 0) + total->calls;
		row[TOTAL].integer = MAX(row[TOTAL].integer, 0) + total->total;
		row[MEAN].integer = scale_rounded(row[TOTAL].integer, 1, row[CALLS].integer);
		row[LONGEST].integer = MAX(row[LONGEST].integer, total->longest);
	}
}

static void build_api(const struct request *request)
{
	struct table *table = request->table;
	struct grouping grouping = grouping_start(request);
	selection_keep_newest(request->selection, RECORDS_API_TOTALS);
	if (grouping.places[0] == NO_COLUMN)
		table_fail(table, OUTCOME_USAGE,
			   _("Levels nest and cannot be added up, so the keys must include level."));
	else
		selection_visit(request->selection, RECORDS_API_TOTALS, add_totals, &grouping);
	if (request->query->scope.steps)
		notes_add(&table->notes, SEVERITY_WARNING, NULL,
			  _("CANN calls are totals of the whole capture, whatever the steps chosen"));
	table->caption = _("Levels nest: an acl call's time includes that of its runtime calls.");
	table->when_empty = _("No CANN call was recorded; capture with profiler_level=Level1.");
	grouping_finish(&grouping, "-total_us");
}

const struct view host_api_view = {
	.name = "host-api",
	.title = N_("CANN calls"),
	.help = N_("CANN's calls on the host, or CUDA's, by level and name"),
	.needs = RECORDS_API_TOTALS,
	.columns = api_columns,
	.column_count = COUNT_OF(api_columns),
	.keys = api_keys,
	.key_count = COUNT_OF(api_keys),
	.default_keys = "level,name",
	.build = build_api,
};
