/* The arithmetic of matmuls and attention, as a table and under a roofline. */
#include <math.h>

#include "analysis/operators/efficiency.h"
#include "view/drill.h"
#include "view/ratio_columns.h"
#include "wording/operators.h"

enum {
	TYPE,
	SHAPES,
	OUTPUT_SHAPES,
	DTYPE,
	FORMATS,
	KEY_COLUMN_COUNT,
	CALLS = KEY_COLUMN_COUNT,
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
	[TYPE] = { "type", N_("Type"), N_("Operator type"), UNIT_TEXT, .key = true },
	[SHAPES] = { "shapes", N_("Input shapes"), N_("Input shapes"), UNIT_TEXT, .key = true },
	[OUTPUT_SHAPES] = { "output_shapes", N_("Output shapes"), N_("Output shapes"), UNIT_TEXT, .key = true },
	[DTYPE] = { "dtype", N_("Data types"), N_("Input data types, which set the peak"), UNIT_TEXT, .key = true },
	[FORMATS] = { "formats", N_("Formats"), N_("Input formats"), UNIT_TEXT, .key = true },
	[CALLS] = { "calls", N_("Calls"), N_("Number of calls"), UNIT_COUNT, .largest_first = true },
	[TOTAL] = { "total_us", N_("Total"), N_("Device time summed over all calls and ranks"), UNIT_TIME,
		    .largest_first = true },
	[MEAN] = { "mean_us", N_("Mean"), N_("Mean duration of a call"), UNIT_TIME, .largest_first = true },
	[BATCH] = { "batch", "B", N_("Products in a call; of attention, batch times heads"), UNIT_ID,
		    .largest_first = true },
	[M] = { "m", "M", N_("Rows of the result; of attention, the query length"), UNIT_ID, .largest_first = true },
	[N] = { "n", "N", N_("Columns of the result; of attention, the key length"), UNIT_ID, .largest_first = true },
	[K] = { "k", "K", N_("The dimension summed over; of attention, the head size"), UNIT_ID,
		.largest_first = true },
	[FLOPS] = { "flops", N_("FLOPs"), N_("Operations in one call"), UNIT_COUNT, .largest_first = true },
	[TFLOPS] = { "tflops", N_("TFLOPS"), N_("Operations in a second, in trillions"), UNIT_REAL,
		     .largest_first = true },
	[MFU] = { "mfu_pct", N_("MFU%"), N_("TFLOPS as a share of the peak for this data type"), UNIT_PERCENT },
	[GBPS] = { "gbps", N_("GB/s"), N_("Inputs and outputs in a second, each byte counted once"), UNIT_REAL,
		   .largest_first = true },
	[INTENSITY] = { "intensity", N_("FLOPs/byte"), N_("Arithmetic intensity"), UNIT_REAL, .largest_first = true },
	[FULL_MFU] = { "full_mfu_pct", N_("Unmasked%"), N_("Of attention: the MFU if it had no mask"), UNIT_PERCENT },
	[CAUSAL_MFU] = { "causal_mfu_pct", N_("Causal%"), N_("Of attention: the MFU if it had a causal mask"),
			 UNIT_PERCENT },
	[PEAK] = { "peak_tflops", N_("Peak"), N_("Cube cores times clock times operations in a cycle"), UNIT_REAL },
	[BOUND] = { "bound", N_("Bound"), N_("The busiest pipe, as in operators"), UNIT_TEXT, .term = true },
	[REMARK] = { "remark", N_("Remark"), N_("Why the sizes are unknown, or how far to trust them"), UNIT_TEXT,
		     .term = true },
	[RATIOS] = PIPE_COLUMNS,
};

static void add_row(struct table *table, const struct group *group, const struct chip *chip)
{
	struct efficiency own = efficiency_of(group, chip);
	const struct workload *workload = &own.workload;
	union cell *row = table_add_row(table);
	for (size_t i = 0; i < KEY_COLUMN_COUNT; i++)
		row[i] = group->keys[i];
	row[CALLS].integer = group->tally.calls;
	row[TOTAL].integer = group->tally.total;
	row[MEAN].integer = tally_mean(&group->tally);
	row[BATCH].integer = workload->batch;
	row[M].integer = workload->m;
	row[N].integer = workload->n;
	row[K].integer = workload->k;
	row[FLOPS].integer = own.flops < 0x1p63 ? llround(own.flops) : NONE;
	row[TFLOPS].real = own.tflops;
	row[MFU].real = 100 * own.mfu;
	row[GBPS].real = own.gbps;
	row[INTENSITY].real = own.intensity;
	row[PEAK].real = own.peak_tflops;
	row[BOUND].text = bound_name(tally_bound(&group->tally, NULL));
	row[REMARK].text = workload->remark;
	if (isfinite(workload->causal_flops)) {
		row[FULL_MFU].real = 100 * own.mfu * workload->flops / own.flops;
		row[CAUSAL_MFU].real = 100 * own.mfu * workload->causal_flops / own.flops;
		row[REMARK].text = own.causal ? N_("taken as causal: the matrix unit was not busy enough for more") :
						N_("taken as unmasked; the mask is not recorded");
	}
	if (own.mfu > 1)
		row[REMARK].text = N_("above the peak: the chip, the data type or the shapes are not what they seem");
	for (enum pipe pipe = 0; pipe < PIPE_COUNT; pipe++)
		row[RATIOS + pipe].real = tally_ratio(&group->tally, pipe);
}

/* The ceiling is that of the costliest row's data type. */
static void add_roof(struct table *table, const struct chip *chip, const struct rules *rules)
{
	double peak = 0, gbps = chip->gbps ? (double)chip->gbps : rules_number(rules, NULL, "memory_gbps");
	for (size_t row = table->row_count; row--;)
		peak = isfinite(table_row(table, row)[PEAK].real) ? table_row(table, row)[PEAK].real : peak;
	table->plot = (struct plot){ "intensity", "tflops", .logarithmic = true, .slope = gbps / 1e3, .ceiling = peak };
	table->lead = "type m n k intensity tflops mfu_pct total_us gbps calls batch shapes";
	table->caption = table_format(table,
				      chip->gbps ? _("The slope is the memory's %.0f GB/s; %s.") :
						   _("The slope is an assumed %.0f GB/s; %s."),
				      gbps, table->caption);
}

/* Adds a row for each shape, sets the chip, and describes it in the caption. False if that failed the table. */
static bool add_matmuls(const struct request *request, struct chip *found_chip)
{
	struct table *table = request->table;
	struct pivot_request wanted = {
		.keys = "type,shapes,output_shapes,dtype,formats",
		.conditions = &request->query->filters,
		.chip = request->context->chip,
	};
	const struct pivot *pivot = pivot_or_refusal(request->selection, wanted);
	if (!pivot)
		return false;

	EACH(group, pivot->groups)
		if (has_workload(&group->example))
			add_row(table, group, &pivot->chip);
	table->order = "-total_us";
	table->when_empty = _("No matmul or attention kernel ran.");

	struct buffer chip = { 0 };
	add_chip_description(&chip, &pivot->chip);
	table->caption = table_text(table, chip.bytes);
	if (table->row_count && pivot->chip.source < CHIP_RECORDED)
		notes_add(&table->notes, SEVERITY_INFO, NULL, "%s", chip.bytes);
	buffer_free(&chip);

	*found_chip = pivot->chip;
	analysis_release(pivot);
	return true;
}

static void build_matmuls(const struct request *request)
{
	struct chip chip;
	if (add_matmuls(request, &chip))
		request->table->caption = NULL;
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
	.needs = RECORDS_KERNELS, .columns = columns, .column_count = COUNT_OF(columns), \
	.lead = "type batch m n k calls total_us tflops mfu_pct gbps bound remark mean_us shapes", \
	.filters_calls = true, .single_pass = true, .suggests = { .histogram = true }, .open_row = open_row, \
	.filter_to_row_calls = filter_to_row_calls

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
