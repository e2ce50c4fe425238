/* The arithmetic of matmuls and attention, as a table and under a roofline. */
#include <math.h>

#include "analysis/operators/efficiency.h"
#include "view/drill.h"
#include "view/model_columns.h"
#include "view/query.h"
#include "view/ratio_columns.h"
#include "view/row_change.h"
#include "wording/operators.h"

enum {
	TYPE,
	SHAPES,
	OUTPUT_SHAPES,
	DTYPE,
	FORMATS,
	CALLS,
	TOTAL,
	MEAN,
	BATCH,
	M,
	N,
	K,
	FLOPS,
	TFLOPS,
	MFU,
	GBPS,
	INTENSITY,
	FULL_MFU,
	CAUSAL_MFU,
	PEAK,
	BOUND,
	REMARK,
	RATIOS
};

static const struct column columns[] = {
	[TYPE] = { .id = "type", .title = N_("Type"), .help = N_("Operator type"), .unit = UNIT_TEXT, .key = true },
	[SHAPES] = { .id = "shapes",
		     .title = N_("Input shapes"),
		     .help = N_("Input shapes"),
		     .unit = UNIT_TEXT,
		     .key = true },
	[OUTPUT_SHAPES] = { .id = "output_shapes",
			    .title = N_("Output shapes"),
			    .help = N_("Output shapes"),
			    .unit = UNIT_TEXT,
			    .key = true },
	[DTYPE] = { .id = "dtype",
		    .title = N_("Data types"),
		    .help = N_("Input data types, which set the peak"),
		    .unit = UNIT_TEXT,
		    .key = true },
	[FORMATS] = { .id = "formats",
		      .title = N_("Formats"),
		      .help = N_("Input formats"),
		      .unit = UNIT_TEXT,
		      .key = true },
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
	[MEAN] = { .id = "mean_us",
		   .title = N_("Mean"),
		   .help = N_("Mean duration of a call"),
		   .unit = UNIT_TIME,
		   .largest_first = true },
	[BATCH] = { .id = "batch",
		    .title = "B",
		    .help = N_("Products in a call; of attention, batch times heads"),
		    .unit = UNIT_ID,
		    .largest_first = true },
	[M] = { .id = "m",
		.title = "M",
		.help = N_("Rows of the result; of attention, the query length"),
		.unit = UNIT_ID,
		.largest_first = true },
	[N] = { .id = "n",
		.title = "N",
		.help = N_("Columns of the result; of attention, the key length"),
		.unit = UNIT_ID,
		.largest_first = true },
	[K] = { .id = "k",
		.title = "K",
		.help = N_("The dimension summed over; of attention, the head size"),
		.unit = UNIT_ID,
		.largest_first = true },
	[FLOPS] = { .id = "flops",
		    .title = N_("FLOPs"),
		    .help = N_("Operations in one call"),
		    .unit = UNIT_COUNT,
		    .largest_first = true },
	[TFLOPS] = { .id = "tflops",
		     .title = N_("TFLOPS"),
		     .help = N_("Operations in a second, in trillions"),
		     .unit = UNIT_REAL,
		     .largest_first = true },
	[MFU] = { .id = "mfu_pct",
		  .title = N_("MFU%"),
		  .help = N_("TFLOPS as a share of the peak for this data type"),
		  .unit = UNIT_PERCENT },
	[GBPS] = { .id = "gbps",
		   .title = N_("GB/s"),
		   .help = N_("Inputs and outputs in a second, each byte counted once"),
		   .unit = UNIT_REAL,
		   .largest_first = true },
	[INTENSITY] = { .id = "intensity",
			.title = N_("FLOPs/byte"),
			.help = N_("Arithmetic intensity"),
			.unit = UNIT_REAL,
			.largest_first = true },
	[FULL_MFU] = { .id = "full_mfu_pct",
		       .title = N_("Unmasked%"),
		       .help = N_("Of attention: the MFU if it had no mask"),
		       .unit = UNIT_PERCENT },
	[CAUSAL_MFU] = { .id = "causal_mfu_pct",
			 .title = N_("Causal%"),
			 .help = N_("Of attention: the MFU if it had a causal mask"),
			 .unit = UNIT_PERCENT },
	[PEAK] = { .id = "peak_tflops",
		   .title = N_("Peak"),
		   .help = N_("Cube cores times clock times operations in a cycle"),
		   .unit = UNIT_REAL },
	[BOUND] = { .id = "bound",
		    .title = N_("Bound"),
		    .help = N_("The busiest pipe, as in operators"),
		    .unit = UNIT_TEXT,
		    .term = true },
	[REMARK] = { .id = "remark",
		     .title = N_("Remark"),
		     .help = N_("Why the sizes are unknown, or how far to trust them"),
		     .unit = UNIT_TEXT,
		     .term = true },
	PIPE_COLUMNS(RATIOS),
};

static const struct column keys[] = {
	MODEL_COLUMNS(0, .key = true),
	[MODEL_KEY_COUNT] = { CODE_FIELDS, .key = true },
};

/* The row's cells after those of the keys that the query chose. */
static union cell *cells_of_row(struct table *table, size_t row)
{
	return table_row(table, row) + table->columns.count - COUNT_OF(columns);
}

static void add_row(struct table *table, const struct pivot *pivot, const struct group *group)
{
	union cell *key_cells = table_add_row(table);
	for (size_t i = 0; i < pivot->key_count; i++)
		key_cells[i] = group->keys[i];

	union cell *row = cells_of_row(table, table->row_count - 1);
	row[CALLS].integer = group->tally.calls;
	row[TOTAL].integer = group->tally.total;
	row[MEAN].integer = tally_mean(&group->tally);
	row[BOUND].text = bound_name(tally_bound(&group->tally, NULL));
	for (enum pipe pipe = 0; pipe < PIPE_COUNT; pipe++)
		row[RATIOS + pipe].real = tally_ratio(&group->tally, pipe);

	struct efficiency efficiency = efficiency_of(group, &pivot->chip);
	row[BATCH].integer = efficiency.workload.batch;
	row[M].integer = efficiency.workload.m;
	row[N].integer = efficiency.workload.n;
	row[K].integer = efficiency.workload.k;
	row[FLOPS].integer = efficiency.flops < (double)INT64_MAX ? llround(efficiency.flops) : NONE;

	row[TFLOPS].real = efficiency.tflops;
	row[GBPS].real = efficiency.gbps;
	row[INTENSITY].real = efficiency.intensity;
	row[PEAK].real = efficiency.peak_tflops;

	row[MFU].real = 100 * efficiency.mfu;
	row[FULL_MFU].real = efficiency.unmasked_mfu_pct;
	row[CAUSAL_MFU].real = efficiency.causal_mfu_pct;
	row[REMARK].text = efficiency_remark(&efficiency);
}

static const char *chip_text(struct table *table, const struct chip *chip)
{
	struct buffer description = { 0 };
	add_chip_description(&description, chip);
	return table_take_text(table, &description);
}

/* Adds a row for each shape, and gives the chip that they are measured against. False if that failed the table. */
static bool add_matmuls(const struct request *request, struct chip *chip)
{
	struct table *table = request->table;
	const char *chosen = query_keys(request->query) ? query_keys(request->query) : "";
	struct pivot_request wanted = {
		.keys = table_format(table, "%s type,shapes,output_shapes,dtype,formats", chosen),
		.conditions = &request->query->filters,
		.chip = request->context->chip,
	};
	const struct pivot *pivot = pivot_or_refusal(request->selection, wanted);
	if (!pivot)
		return false;

	*chip = pivot->chip;
	EACH(group, pivot->groups) {
		if (job_cancelled(request->selection->job))
			break;
		if (has_workload(&group->example))
			add_row(table, pivot, group);
	}
	note_inferred_parts(table, pivot);
	analysis_release(pivot);

	table->lead = table_format(table, "%s %s", chosen, table->lead);
	table->order = "-total_us";
	table->when_empty = _("No matmul or attention kernel ran.");
	if (table->row_count && !chip_is_stated(chip))
		notes_add(&table->notes, SEVERITY_INFO, NULL, "%s", chip_text(table, chip));
	return true;
}

/* The peak for the data type of the costliest row that has one, or 0. */
static double ceiling_tflops(struct table *table)
{
	for (size_t row = 0; row < table->row_count; row++) {
		double peak = cells_of_row(table, row)[PEAK].real;
		if (isfinite(peak))
			return peak;
	}

	return 0;
}

static void add_roof(struct table *table, const struct chip *chip, const struct rules *rules)
{
	double gbps = chip->gbps ? (double)chip->gbps : rules_number(rules, NULL, "memory_gbps");
	table->plot = (struct plot){
		.colour = COLOUR_COMPUTING,
		.x = "intensity",
		.y = "tflops",
		.logarithmic = true,
		.slope = gbps / 1e3,
		.ceiling = ceiling_tflops(table),
	};
	table->lead = "type m n k intensity tflops mfu_pct total_us gbps calls batch shapes";

	const char *peak = chip_text(table, chip);
	if (chip->other_gbps)
		table->caption = table_format(
			table, _("The slope is the memory's %.0f GB/s, though some such chips have %" PRId64 "; %s."),
			gbps, chip->other_gbps, peak);
	else if (chip->gbps)
		table->caption = table_format(table, _("The slope is the memory's %.0f GB/s; %s."), gbps, peak);
	else
		table->caption = table_format(table, _("The slope is an assumed %.0f GB/s; %s."), gbps, peak);
}

static void build_matmuls(const struct request *request)
{
	struct chip chip;
	add_matmuls(request, &chip);
}

static void build_roofline(const struct request *request)
{
	struct chip chip;
	if (add_matmuls(request, &chip))
		add_roof(request->table, &chip, request->context->rules);
}

static void filter_to_row_calls(struct drill *drill)
{
	drill_into_group(drill);
	drill->label = table_text_at(drill->table, drill->row, "type");
}

static bool open_row(struct drill *drill)
{
	filter_to_row_calls(drill);
	drill->next.view = &kernels_view;
	return true;
}

#define MATMUL_VIEW \
	.needs = RECORDS_KERNELS, .columns = columns, .column_count = COUNT_OF(columns), .keys = keys, \
	.key_count = COUNT_OF(keys), \
	.lead = "type batch m n k calls total_us tflops mfu_pct gbps bound remark mean_us shapes", \
	.filters_calls = true, .single_pass = true, .suggests = { .histogram = true }, .open_row = open_row, \
	.change_of_row = change_of_calls, .filter_to_row_calls = filter_to_row_calls

const struct view matmuls_view = {
	.name = "matmuls",
	.title = N_("Matmuls"),
	.help = N_("Sizes, FLOPs and MFU of each matmul and attention shape"),
	MATMUL_VIEW,
	.build = build_matmuls,
};

const struct view roofline_view = {
	.name = "roofline",
	.title = N_("Roofline"),
	.help = N_("The matmuls as points: FLOPs to a byte against TFLOPS, under the chip's limits"),
	MATMUL_VIEW,
	.build = build_roofline,
};
