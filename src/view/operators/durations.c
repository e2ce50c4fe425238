/* A histogram of the durations of any calls. */
#include "analysis/operators/duration_bins.h"
#include "base/number.h"
#include "view/drill.h"

enum { FROM, BELOW, CALLS, BAR, TOTAL, SHARE };

static const struct column columns[] = {
	[FROM] = { .id = "from_us",
		   .title = NC_("bin", "From"),
		   .help = N_("The shortest duration that falls in this bin"),
		   .unit = UNIT_TIME,
		   .key = true },
	[BELOW] = { .id = "below_us",
		    .title = N_("Below"),
		    .help = N_("The first that falls in the next"),
		    .unit = UNIT_TIME },
	[CALLS] = { .id = "calls",
		    .title = N_("Calls"),
		    .help = N_("Number of calls"),
		    .unit = UNIT_COUNT,
		    .largest_first = true },
	[BAR] = { .id = "bar",
		  .title = "",
		  .help = N_("The calls, against those of the fullest bin"),
		  .unit = UNIT_BAR,
		  .parts = { "calls" },
		  .colours = { COLOUR_COMPUTING } },
	[TOTAL] = { .id = "total_us",
		    .title = N_("Total"),
		    .help = N_("Their device time"),
		    .unit = UNIT_TIME,
		    .largest_first = true },
	[SHARE] = { .id = "share_pct",
		    .title = N_("Share%"),
		    .help = N_("That as a share of all bins"),
		    .unit = UNIT_PERCENT,
		    .largest_first = true },
};

static void add_bins(struct table *table, const struct calls *calls)
{
	struct duration_bins bins = duration_bins_of(calls);

	for (size_t i = 0; i < bins.count; i++) {
		const struct duration_bin *bin = &bins.items[i];
		union cell *row = table_add_row(table);
		row[FROM].integer = bin->from;
		row[BELOW].integer = bin->below;
		row[CALLS].integer = bin->calls;
		row[TOTAL].integer = bin->total;
		row[SHARE].real = bin->share_pct;
	}

	table->order = "from_us";
}

static void build(const struct request *request)
{
	struct calls calls = { 0 };
	if (calls_collect(&calls, request->selection, &request->query->filters))
		add_bins(request->table, &calls);
	calls_free(&calls);
}

static void filter_to_row_calls(struct drill *drill)
{
	drill_keep_call_filters(drill);
}

/* Filters the calls' durations against the edge of the row's bin that is in that column. */
static void filter_by_edge(struct drill *drill, enum relation relation, size_t column)
{
	struct buffer edge = { 0 };
	add_cell_exact(&edge, UNIT_TIME, table_cell(drill->table, drill->row, column));

	struct condition condition = {
		.column = "duration_us",
		.relation = relation,
		.value = intern(drill->pool, edge.bytes),
	};
	conditions_add(&drill->next.filters, condition);
	buffer_free(&edge);
}

static bool open_row(struct drill *drill)
{
	filter_to_row_calls(drill);
	filter_by_edge(drill, RELATION_AT_LEAST, FROM);
	filter_by_edge(drill, RELATION_BELOW, BELOW);
	drill->next.view = &kernels_view;

	struct buffer from = { 0 };
	add_duration(&from, table_cell(drill->table, drill->row, FROM).integer);
	drill->label = intern_format(drill->pool, _("from %s"), from.bytes);
	buffer_free(&from);
	return true;
}

const struct view durations_view = {
	.name = "durations",
	.title = N_("Durations"),
	.help = N_("A histogram of the durations of the calls that pass the filters"),
	.needs = RECORDS_KERNELS,
	.columns = columns,
	.column_count = COUNT_OF(columns),
	.filters_calls = true,
	.build = build,
	.open_row = open_row,
	.filter_to_row_calls = filter_to_row_calls,
	.suggests = { .outliers = true },
};
