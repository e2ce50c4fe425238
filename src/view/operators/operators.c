/* Compute kernels grouped by any keys, and by category. */
#include <math.h>

#include "analysis/operators/pivot.h"
#include "analysis/operators/workload.h"
#include "base/text.h"
#include "view/drill.h"
#include "view/query.h"
#include "view/ratio_columns.h"
#include "view/row_change.h"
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
	HAS_SHAPES,
};

static const struct column columns[] = {
	[CALLS] = { .id = "calls",
		    .title = N_("Calls"),
		    .help = N_("Number of calls"),
		    .unit = UNIT_COUNT,
		    .largest_first = true },
	[TOTAL] = { .id = "total_us",
		    .title = N_("Total"),
		    .help = N_("Device time summed over all calls and ranks"),
		    .unit = UNIT_TIME,
		    .largest_first = true },
	[PER_STEP] = { .id = "per_step_us",
		       .title = N_("Per step"),
		       .help = N_("Device time per step and rank"),
		       .unit = UNIT_TIME,
		       .largest_first = true },
	[MEAN] = { .id = "mean_us",
		   .title = N_("Mean"),
		   .help = N_("Mean duration of a call"),
		   .unit = UNIT_TIME,
		   .largest_first = true },
	[SHORTEST] = { .id = "min_us",
		       .title = N_("Min"),
		       .help = N_("Shortest call"),
		       .unit = UNIT_TIME,
		       .largest_first = true },
	[LONGEST] = { .id = "max_us",
		      .title = N_("Max"),
		      .help = N_("Longest call"),
		      .unit = UNIT_TIME,
		      .largest_first = true },
	[P50] = { .id = "p50_us",
		  .title = N_("p50"),
		  .help = N_("Median call, by nearest rank and within 1%"),
		  .unit = UNIT_TIME,
		  .largest_first = true },
	[P99] = { .id = "p99_us",
		  .title = N_("p99"),
		  .help = N_("99th percentile, by nearest rank and within 1%"),
		  .unit = UNIT_TIME,
		  .largest_first = true },
	[SHARE] = { .id = "share_pct",
		    .title = N_("Share%"),
		    .help = N_("Share of all compute kernel time on the ranks and steps in scope"),
		    .unit = UNIT_PERCENT,
		    .largest_first = true },
	[BOUND] = { .id = "bound",
		    .title = N_("Bound"),
		    .help = N_("The busiest pipe: cube, vector, memory or scalar; latency if none is half busy"),
		    .unit = UNIT_TEXT,
		    .term = true },
	[RANK_LEAST] = { .id = "rank_min_us",
			 .title = N_("Rank min"),
			 .help = N_("The smallest total among the ranks that ran it"),
			 .unit = UNIT_TIME,
			 .largest_first = true },
	[RANK_MOST] = { .id = "rank_max_us",
			.title = N_("Rank max"),
			.help = N_("The largest total of one rank"),
			.unit = UNIT_TIME,
			.largest_first = true },
	[SLOWEST_RANK] = { .id = "slowest_rank",
			   .title = N_("Slowest"),
			   .help = N_("The rank with that largest total"),
			   .unit = UNIT_ID },
	PIPE_COLUMNS(RATIOS),
	[RANKS] = { .id = "ranks",
		    .title = N_("On ranks"),
		    .help = N_("How many ranks ran it"),
		    .unit = UNIT_COUNT,
		    .largest_first = true },
	[SIZES] = { .id = "sizes",
		    .title = N_("Sizes"),
		    .help = N_("Batch, M, N and K, if the row's calls are matmuls or attention of one size"),
		    .unit = UNIT_TEXT },
	[BAR] = { .id = "bar",
		  .title = "",
		  .help = N_("The share, against that of the largest row"),
		  .unit = UNIT_BAR,
		  .parts = { "share_pct" },
		  .colours = { COLOUR_COMPUTING } },
	[HAS_SHAPES] = { .title = "", .help = "", .unit = UNIT_FLAG, .hidden = true },
};

/* NULL unless all its calls are matmuls or attention of one known size. */
static const char *sizes_text(struct table *table, const struct group *group)
{
	if (group->mixed || !has_workload(&group->example))
		return NULL;

	struct workload workload = workload_of(&group->example);
	struct buffer sizes = { 0 };
	add_workload_sizes(&sizes, &workload);
	return table_take_text(table, &sizes);
}

static void add_row(struct table *table, const struct pivot *pivot, const struct group *group)
{
	union cell *keys = table_add_row(table);
	for (size_t i = 0; i < pivot->key_count; i++)
		keys[i] = group->keys[i];

	const struct tally *tally = &group->tally;
	union cell *row = keys + pivot->key_count;
	row[CALLS].integer = tally->calls;
	row[TOTAL].integer = tally->total;
	row[PER_STEP].integer = llround(group->per_step);
	row[SHARE].real = group_share_pct(pivot, group);

	row[MEAN].integer = tally_mean(tally);
	row[SHORTEST].integer = tally->shortest;
	row[LONGEST].integer = tally->longest;
	row[P50].integer = tally_percentile(tally, 50);
	row[P99].integer = tally_percentile(tally, 99);

	row[RANKS].integer = group->rank_count;
	row[RANK_LEAST].integer = group->rank_least;
	row[RANK_MOST].integer = group->rank_most;
	row[SLOWEST_RANK].integer = group->slowest_rank;

	row[BOUND].text = bound_name(tally_bound(tally, NULL));
	for (enum pipe pipe = 0; pipe < PIPE_COUNT; pipe++)
		row[RATIOS + pipe].real = tally_ratio(tally, pipe);

	row[SIZES].text = sizes_text(table, group);
	row[HAS_SHAPES].integer = group->example.texts[SIGNATURE_SHAPES] != NULL;
}

/* A key that a filter has fixed says the same on every row. */
static bool is_fixed(const struct query *query, const char *key)
{
	for (size_t i = 0; i < query->filters.count; i++) {
		const struct condition *filter = &query->filters.items[i];
		if (filter->relation == RELATION_EQUAL && text_equal(filter->column, key))
			return true;
	}

	return false;
}

/* Hides the keys that are fixed, though never all keys, and puts the others first. */
static void arrange_lead(struct table *table, const struct query *query, size_t key_count)
{
	struct buffer lead = { 0 };
	for (size_t i = 0; i < key_count; i++) {
		struct column *column = &table->columns.items[i];
		bool is_only_key_left = !lead.length && i + 1 == key_count;

		column->hidden = is_fixed(query, column->id) && !is_only_key_left;
		if (!column->hidden)
			buffer_format(&lead, "%s ", column->id);
	}

	if (list_has(query_keys(query), "shapes"))
		buffer_add(&lead, "calls total_us mean_us " PIPE_RATIOS " sizes bound share_pct");
	else
		buffer_add(&lead, "calls total_us share_pct bar mean_us bound per_step_us "
				  "rank_min_us rank_max_us slowest_rank");
	table->lead = table_take_text(table, &lead);
}

static void arrange_columns(struct table *table, const struct query *query, const struct pivot *pivot)
{
	static const size_t comparing_ranks[] = { RANK_LEAST, RANK_MOST, SLOWEST_RANK, RANKS };

	arrange_lead(table, query, pivot->key_count);
	table->order = "-total_us";

	for (size_t i = 0; i < COUNT_OF(comparing_ranks); i++)
		table->columns.items[pivot->key_count + comparing_ranks[i]].hidden = pivot->rank_count < 2;
}

static void build(const struct request *request)
{
	struct table *table = request->table;
	const struct query *query = request->query;
	struct pivot_request wanted = { .keys = query_keys(query), .conditions = &query->filters };
	const struct pivot *pivot = pivot_or_refusal(request->selection, wanted);
	if (!pivot)
		return;

	EACH(group, pivot->groups) {
		if (job_cancelled(request->selection->job))
			break;
		add_row(table, pivot, group);
	}
	arrange_columns(table, query, pivot);
	note_pivot_limits(table, pivot);
	analysis_release(pivot);
}

static bool row_has_shapes(const struct drill *drill)
{
	size_t key_count = drill->table->columns.count - COUNT_OF(columns);
	return table_cell(drill->table, drill->row, key_count + HAS_SHAPES).integer;
}

/* A row leads to its types, a type to its shapes, and those to their calls. */
static bool open_row(struct drill *drill)
{
	const char *keys = query_keys(drill->from);
	bool by_operator = list_has(keys, "type") || list_has(keys, "name");
	drill_into_group(drill);

	if (by_operator && (list_has(keys, "shapes") || !row_has_shapes(drill))) {
		drill->next.view = &kernels_view;
		return true;
	}

	drill->next.view = &operators_view;
	drill->next.group_by = intern_format(drill->pool, "%s,%s", keys, by_operator ? "shapes" : "type");
	return true;
}

#define PIVOT_VIEW \
	.needs = RECORDS_KERNELS, .columns = columns, .column_count = COUNT_OF(columns), .keys = call_key_columns, \
	.key_count = KEY_COUNT, .filters_calls = true, .single_pass = true, .build = build, .open_row = open_row, \
	.filter_to_row_calls = drill_into_group, .change_of_row = change_of_calls, .suggests = { .histogram = true }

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
