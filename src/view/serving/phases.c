/* A serving job's iterations, summed up by phase. */
#include "view/drill.h"
#include "view/grouping.h"
#include "view/serving/iterations.h"

enum { PHASE_KEY, RANK_KEY };

static const struct column phase_keys[] = {
	[PHASE_KEY] = { PHASE_COLUMN_FIELDS, .key = true },
	[RANK_KEY] = { .id = "rank", .title = N_("Rank"), .help = N_("Global rank"), .unit = UNIT_ID, .key = true },
};

enum { COUNT, P50, P99, LONGEST, TOTAL, SHARES, VERDICT = SHARES + PART_COUNT, SLOW_COUNT, BAR };

static const struct column columns[] = {
	[COUNT] = { .id = "iterations",
		    .title = N_("Count"),
		    .help = N_("Over all ranks"),
		    .unit = UNIT_COUNT,
		    .largest_first = true },
	[P50] = { .id = "p50_us",
		  .title = N_("p50"),
		  .help = N_("The median latency, by nearest rank"),
		  .unit = UNIT_TIME,
		  .largest_first = true },
	[P99] = { .id = "p99_us",
		  .title = N_("p99"),
		  .help = N_("The 99th percentile"),
		  .unit = UNIT_TIME,
		  .largest_first = true },
	[LONGEST] = { .id = "max_us",
		      .title = N_("Max"),
		      .help = N_("The longest"),
		      .unit = UNIT_TIME,
		      .largest_first = true },
	[TOTAL] = { .id = "total_us",
		    .title = N_("Total"),
		    .help = N_("Over all ranks"),
		    .unit = UNIT_TIME,
		    .largest_first = true },
	[SHARES + PART_COMPUTING] = { .id = "computing_pct",
				      .title = N_("Comp%"),
				      .help = N_("Computing as a share of that"),
				      .unit = UNIT_PERCENT,
				      .largest_first = true },
	[SHARES + PART_COMMUNICATION] = { .id = "communication_pct",
					  .title = N_("Comm%"),
					  .help = N_("Exposed communication"),
					  .unit = UNIT_PERCENT,
					  .largest_first = true },
	[SHARES + PART_FREE] = { .id = "free_pct",
				 .title = N_("Free%"),
				 .help = N_("Free time"),
				 .unit = UNIT_PERCENT,
				 .largest_first = true },
	[VERDICT] = { .id = "verdict",
		      .title = N_("Verdict"),
		      .help = N_("By the same rule as the whole job's"),
		      .unit = UNIT_TEXT,
		      .term = true },
	[SLOW_COUNT] = { .id = "slow",
			 .title = NC_("count", "Slow"),
			 .help = N_("Outliers among them"),
			 .unit = UNIT_COUNT,
			 .largest_first = true },
	[BAR] = { .id = "split",
		  .title = "",
		  .help = N_("Computing, exposed communication and free time"),
		  .unit = UNIT_BAR,
		  .parts = { "computing_pct", "communication_pct", "free_pct" },
		  .colours = { COLOUR_COMPUTING, COLOUR_COMMUNICATION, COLOUR_FREE } },
};

static void fill_row(union cell *row, struct latency_summary summary)
{
	row[COUNT].integer = summary.count;
	row[SLOW_COUNT].integer = summary.slow_count;

	row[P50].integer = summary.p50;
	row[P99].integer = summary.p99;
	row[LONGEST].integer = summary.longest;
	row[TOTAL].integer = summary.total;

	for (enum part part = 0; part < PART_COUNT; part++)
		row[SHARES + part].real = (double)summary.shares[part] / 100;
	row[VERDICT].text = verdict_name(summary.verdict);
}

static void add_rows(struct grouping *grouping, const iterations_by_length *iterations, const struct limits *limits)
{
	/* There cannot be more rows than iterations. */
	iterations_by_length *of_row = allocate(iterations->count, sizeof(*of_row));

	EACH(judged, *iterations) {
		const struct iteration *iteration = &(*judged)->iteration;
		union cell keys[] = {
			[PHASE_KEY] = { .text = phase_name(iteration->phase) },
			[RANK_KEY] = { .integer = iteration->split.rank },
		};
		size_t row = grouping_row(grouping, keys);
		VECTOR_PUSH(of_row[row], *judged);
	}

	for (size_t row = 0; row < grouping->table->row_count; row++) {
		fill_row(grouping_cells(grouping, row), summarise_latency(&of_row[row], limits));
		free(of_row[row].items);
	}
	free(of_row);
}

static void build(const struct request *request)
{
	const struct latency *latency = request_latency(request);
	if (!latency)
		return;

	iterations_by_length iterations = iterations_in_scope(latency, &request->query->scope);
	struct grouping grouping = grouping_start(request);
	add_rows(&grouping, &iterations, &request->context->limits);
	grouping_finish(&grouping, "-total_us");
	free(iterations.items);

	if (latency->inferred)
		request->table->caption =
			_("No steps are marked; these iterations are inferred from the repeating kernels.");
	analysis_release(latency);
}

static bool open_phase(struct drill *drill)
{
	drill_into_keys(drill);
	drill->next.view = &iterations_view;
	return true;
}

const struct view phases_view = {
	.name = "phases",
	.title = N_("Phases"),
	.help = N_("Prefill and decode: count, latency, split and verdict"),
	.needs = RECORDS_KERNELS,
	.columns = columns,
	.column_count = COUNT_OF(columns),
	.lead = "iterations p50_us p99_us max_us verdict computing_pct communication_pct free_pct slow split",
	.keys = phase_keys,
	.key_count = COUNT_OF(phase_keys),
	.default_keys = "phase",
	.build = build,
	.open_row = open_phase,
	.open_outliers = open_slow_iterations,
	.suggests = { .outliers = true, .choosing_phase = true },
};
