/* CANN's calls on the host, added up by level and name. */
#include "analysis/host/api_sums.h"
#include "view/grouping.h"
#include "view/query.h"

enum { LEVEL, NAME, RANK, KEY_COUNT };

static const struct column api_keys[] = {
	[LEVEL] = { .id = "level",
		    .title = N_("Level"),
		    .help = N_("acl, model, node, hccl or runtime. Levels nest, so their times must not be added up"),
		    .unit = UNIT_TEXT,
		    .key = true },
	[NAME] = { .id = "name", .title = N_("Name"), .help = N_("The CANN function"), .unit = UNIT_TEXT, .key = true },
	[RANK] = { .id = "rank", .title = N_("Rank"), .help = N_("Global rank"), .unit = UNIT_ID, .key = true },
};

enum { CALLS, TOTAL, MEAN, LONGEST };

static const struct column api_columns[] = {
	[CALLS] = { .id = "calls",
		    .title = N_("Calls"),
		    .help = N_("Over all ranks"),
		    .unit = UNIT_COUNT,
		    .largest_first = true },
	[TOTAL] = { .id = "total_us",
		    .title = N_("Total"),
		    .help = N_("With the calls inside it"),
		    .unit = UNIT_TIME,
		    .largest_first = true },
	[MEAN] = { .id = "mean_us",
		   .title = N_("Mean"),
		   .help = N_("Of one call"),
		   .unit = UNIT_TIME,
		   .largest_first = true },
	[LONGEST] = { .id = "max_us",
		      .title = N_("Max"),
		      .help = N_("The longest call"),
		      .unit = UNIT_TIME,
		      .largest_first = true },
};

static void add_sum_row(struct grouping *grouping, const struct api_sum *sum)
{
	const union cell key_cells[KEY_COUNT] = {
		[LEVEL] = { .text = sum->key.level },
		[NAME] = { .text = sum->key.name },
		[RANK] = { .integer = sum->key.rank },
	};
	size_t number = grouping_row(grouping, key_cells);

	union cell *row = grouping_cells(grouping, number);
	row[CALLS].integer = sum->calls;
	row[TOTAL].integer = sum->total;
	row[MEAN].integer = sum->mean;
	row[LONGEST].integer = sum->longest;
}

static void add_rows(struct grouping *grouping, struct selection *selection)
{
	struct api_grouping chosen = {
		.by_name = grouping->places[NAME] != NO_COLUMN,
		.by_rank = grouping->places[RANK] != NO_COLUMN,
	};

	struct api_sums sums = add_up_api_calls(selection, chosen);
	EACH(sum, sums.list)
		add_sum_row(grouping, sum);
	free(sums.list.items);
}

static void build_api(const struct request *request)
{
	struct table *table = request->table;
	struct grouping grouping = grouping_start(request);
	selection_keep_newest(request->selection, RECORDS_API_TOTALS);

	if (grouping.places[LEVEL] == NO_COLUMN)
		table_fail(table, OUTCOME_USAGE,
			   _("Levels nest and cannot be added up, so the keys must include level."));
	else
		add_rows(&grouping, request->selection);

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
