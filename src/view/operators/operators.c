#include <math.h>

#include "analysis/operators/pivot.h"
#include "analysis/operators/workload.h"
#include "base/text.h"
#include "model/calls/step_count.h"
#include "view/drill.h"
#include "view/query.h"
#include "view/ratio_columns.h"
#include "wording/operators.h"

enum {
	CALLS,
	TOTAL,
	PER_STEP,
	MEAN,
	SHORTEST,
	LONGEST,
	P50,
	P99,
	SHARE,
	BOUND,
	RANK_LEAST,
	RANK_MOST,
	SLOWEST_RANK,
	RATIOS,
	RANKS = RATIOS + PIPE_COUNT,
	SIZES,
	BAR,
	SHAPED
};

static const struct column columns[] = {
	[CALLS] = { "calls", N_("Calls"), N_("Number of calls"), UNIT_COUNT, .largest_first = true },
	[TOTAL] = { "total_us", N_("Total"), N_("Device time summed over all calls and ranks"), UNIT_TIME,
		    .largest_first = true },
	[PER_STEP] = { "per_step_us", N_("Per step"), N_("Device time per step and rank"), UNIT_TIME,
		       .largest_first = true },
	[MEAN] = { "mean_us", N_("Mean"), N_("Mean duration of a call"), UNIT_TIME, .largest_first = true },
	[SHORTEST] = { "min_us", N_("Min"), N_("Shortest call"), UNIT_TIME, .largest_first = true },
	[LONGEST] = { "max_us", N_("Max"), N_("Longest call"), UNIT_TIME, .largest_first = true },
	[P50] = { "p50_us", N_("p50"), N_("Median call, by nearest rank and within 1%"), UNIT_TIME,
		  .largest_first = true },
	[P99] = { "p99_us", N_("p99"), N_("99th percentile, by nearest rank and within 1%"), UNIT_TIME,
		  .largest_first = true },
	[SHARE] = { "share_pct", N_("Share%"), N_("Share of all compute kernel time on the ranks and steps in scope"),
		    UNIT_PERCENT, .largest_first = true },
	[BOUND] = { "bound", N_("Bound"),
		    N_("The busiest pipe: cube, vector, memory or scalar; latency if none is half busy"), UNIT_TEXT,
		    .term = true },
	[RANK_LEAST] = { "rank_min_us", N_("Rank min"), N_("The smallest total among the ranks that ran it"), UNIT_TIME,
			 .largest_first = true },
	[RANK_MOST] = { "rank_max_us", N_("Rank max"), N_("The largest total of one rank"), UNIT_TIME,
			.largest_first = true },
	[SLOWEST_RANK] = { "slowest_rank", N_("Slowest"), N_("The rank with that largest total"), UNIT_ID },
	[RATIOS] = PIPE_COLUMNS,
	[RANKS] = { "ranks", N_("On ranks"), N_("How many ranks ran it"), UNIT_COUNT, .largest_first = true },
	[SIZES] = { "sizes", N_("Sizes"),
		    N_("Batch, M, N and K, if the row's calls are matmuls or attention of one size"), UNIT_TEXT },
	[BAR] = { "bar", "", N_("The share, against that of the largest row"), UNIT_BAR, .parts = { "share_pct" } },
	[SHAPED] = { NULL, "", "", UNIT_FLAG, .hidden = true },
};

static void add_row(struct table *table, const struct pivot *pivot, const struct group *group)
{
	const struct tally *tally = &group->tally;
	union cell *row = table_add_row(table);
	for (size_t i = 0; i < pivot->key_count; i++)
		*row++ = group->keys[i];
	row[CALLS].integer = tally->calls;
	row[TOTAL].integer = tally->total;
	row[PER_STEP].integer = llround(group->per_step);
	row[MEAN].integer = tally_mean(tally);
	row[SHORTEST].integer = tally->shortest;
	row[LONGEST].integer = tally->longest;
	row[P50].integer = tally_percentile(tally, 50);
	row[P99].integer = tally_percentile(tally, 99);
	row[SHARE].real = 100 * (double)tally->total / pivot->compute_total;
	row[BOUND].text = bound_name(tally_bound(tally, NULL));
	row[RANK_LEAST].integer = group->rank_least;
	row[RANK_MOST].integer = group->rank_most;
	row[SLOWEST_RANK].integer = group->slowest_rank;
	for (enum pipe pipe = 0; pipe < PIPE_COUNT; pipe++)
		row[RATIOS + pipe].real = tally_ratio(tally, pipe);
	row[RANKS].integer = group->rank_count;
	if (!group->mixed && has_workload(&group->example)) {
		struct workload workload = workload_of(&group->example);
		struct buffer sizes = { 0 };
		add_workload_sizes(&sizes, &workload);
		row[SIZES].text = table_text(table, sizes.bytes);
		buffer_free(&sizes);
	}
	row[SHAPED].integer = group->example.texts[SIGNATURE_SHAPES] != NULL;
}

/* A key that a filter has fixed says the same on every row. */
static bool is_fixed(const struct query *query, const char *key)
{
	for (size_t i = 0; i < query->filters.count; i++)
		if (query->filters.items[i].relation == RELATION_EQUAL &&
		    text_equal(query->filters.items[i].column, key))
			return true;
	return false;
}

static void arrange_columns(struct table *table, const struct query *query, const struct pivot *pivot)
{
	struct buffer lead = { 0 };
	for (size_t i = 0; i < pivot->key_count; i++) {
		struct column *column = &table->columns.items[i];
		column->hidden = is_fixed(query, column->id) && (lead.length || i + 1 < pivot->key_count);
		if (!column->hidden)
			buffer_format(&lead, "%s ", column->id);
	}
	buffer_add(
		&lead,
		list_has(query_keys(query), "shapes") ?
			"calls total_us mean_us " PIPE_RATIOS " sizes bound share_pct" :
			"calls total_us share_pct bar mean_us bound per_step_us rank_min_us rank_max_us slowest_rank");
	table->lead = table_text(table, lead.bytes);
	table->order = "-total_us";
	buffer_free(&lead);
	static const size_t spread[] = { RANK_LEAST, RANK_MOST, SLOWEST_RANK, RANKS };
	for (size_t i = 0; i < COUNT_OF(spread); i++)
		table->columns.items[pivot->key_count + spread[i]].hidden = pivot->rank_count < 2;
}

static void build(const struct request *request)
{
	struct table *table = request->table;
	const struct query *query = request->query;
	struct pivot_request wanted = { .keys = query_keys(query), .conditions = &query->filters };
	const struct pivot *pivot = pivot_or_refusal(request->selection, wanted);
	if (!pivot)
		return;

	EACH(group, pivot->groups)
		add_row(table, pivot, group);
	arrange_columns(table, query, pivot);
	note_pivot_limits(table, pivot);
	analysis_release(pivot);
}

/* Type, then shapes, then calls. */
static bool open_row(struct drill *drill)
{
	const char *keys = query_keys(drill->from);
	drill_into_group(drill);
	bool named = list_has(keys, "type") || list_has(keys, "name");
	bool shaped =
		table_cell(drill->table, drill->row, drill->table->columns.count - COUNT_OF(columns) + SHAPED).integer;
	if (named && (list_has(keys, "shapes") || !shaped)) {
		drill->next.view = &kernels_view;
	} else {
		drill->next.view = &operators_view;
		drill->next.group_by = intern_format(drill->pool, "%s,%s", keys, named ? "shapes" : "type");
	}
	return true;
}

#define PIVOT_VIEW \
	.needs = RECORDS_KERNELS, .columns = columns, .column_count = COUNT_OF(columns), .keys = call_key_columns, \
	.key_count = KEY_COUNT, .filters_calls = true, .single_pass = true, .build = build, .open_row = open_row, \
	.filter_to_row_calls = drill_into_group, .suggests = { .histogram = true }

const struct view operators_view = {
	.name = "operators",
	.title = N_("Operators"),
	.help = N_("Compute kernels grouped by any keys, largest total first"),
	.default_keys = "type",
	PIVOT_VIEW,
	.titled_with_keys = true,
};

const struct view categories_view = {
	.name = "categories",
	.title = N_("Categories"),
	.help = N_("Computing by kind of work: matmul, attention, conversion and so on"),
	.default_keys = "category",
	PIVOT_VIEW,
};
