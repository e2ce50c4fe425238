/* One typical layer of each repeating block, and how the layers differ. */
#include "analysis/operators/layers.h"
#include "base/number.h"
#include "view/drill.h"
#include "wording/serving.h"

/* Both views start with these. */
enum { BLOCK, PHASE, BLOCK_COLUMN_COUNT };

/* clang-format off */
#define BLOCK_COLUMNS \
	[BLOCK] = { .id = "block", .title = NC_("of layers", "Block"), \
		    .help = N_("Numbers the repeating blocks, such as forward and backward, the largest first"), \
		    .unit = UNIT_ID, .key = true }, \
	[PHASE] = { .id = "phase", .title = N_("Phase"), .help = N_("Of the iterations that it is in"), \
		    .unit = UNIT_TEXT }
/* clang-format on */

enum { POSITION = BLOCK_COLUMN_COUNT, TYPE, MEAN, GAP, SHARE, REPEATS, RUN, SHAPES, RANK, BAR };

static const struct column columns[] = {
	BLOCK_COLUMNS,
	[POSITION] = { .id = "position",
		       .title = N_("No."),
		       .help = N_("The kernel's place in the layer, from 0"),
		       .unit = UNIT_ID,
		       .key = true },
	[TYPE] = { .id = "type", .title = N_("Type"), .help = N_("Operator type"), .unit = UNIT_TEXT },
	[MEAN] = { .id = "mean_us",
		   .title = N_("Mean"),
		   .help = N_("Its duration, over all layers"),
		   .unit = UNIT_TIME,
		   .largest_first = true },
	[GAP] = { .id = "gap_us",
		  .title = N_("Gap before"),
		  .help = N_("The mean free time before it"),
		  .unit = UNIT_TIME,
		  .largest_first = true },
	[SHARE] = { .id = "share_pct",
		    .title = N_("Layer%"),
		    .help = N_("Both as a share of the layer's kernels and gaps"),
		    .unit = UNIT_PERCENT,
		    .largest_first = true },
	[REPEATS] = { .id = "repeats",
		      .title = N_("Repeats"),
		      .help = N_("Layers in one pass"),
		      .unit = UNIT_COUNT,
		      .largest_first = true },
	[RUN] = { .id = "run",
		  .title = N_("In a row"),
		  .help = N_("The most that follow each other directly, as in one micro-batch"),
		  .unit = UNIT_COUNT,
		  .largest_first = true },
	[SHAPES] = { .id = "shapes",
		     .title = N_("Input shapes"),
		     .help = N_("Of one of its calls"),
		     .unit = UNIT_TEXT },
	[RANK] = { .id = "rank",
		   .title = N_("Rank"),
		   .help = N_("The first in scope that has kernels"),
		   .unit = UNIT_ID,
		   .hidden = true },
	[BAR] = { .id = "bar",
		  .title = "",
		  .help = N_("Its duration, then the gap"),
		  .unit = UNIT_BAR,
		  .parts = { "mean_us", "gap_us" },
		  .colours = { COLOUR_COMPUTING, COLOUR_FREE } },
};

enum { LAYER = BLOCK_COLUMN_COUNT, LENGTH, RELATIVE, OUTLIER, TIMES_BAR };

static const struct column time_columns[] = {
	BLOCK_COLUMNS,
	[LAYER] = { .id = "layer",
		    .title = N_("Layer"),
		    .help = N_("Its place in the step, from 0"),
		    .unit = UNIT_ID,
		    .key = true },
	[LENGTH] = { .id = "mean_us",
		     .title = N_("Mean"),
		     .help = N_("From the gap before its first kernel to the end of its last, over the steps"),
		     .unit = UNIT_TIME,
		     .largest_first = true },
	[RELATIVE] = { .id = "of_median_pct",
		       .title = N_("Of median%"),
		       .help = N_("Against the block's median layer"),
		       .unit = UNIT_PERCENT,
		       .largest_first = true },
	[OUTLIER] = { .id = "outlier",
		      .title = N_("Stands out"),
		      .help = N_("slow, from a quarter above the median"),
		      .unit = UNIT_TEXT,
		      .term = true,
		      .alerts = true },
	[TIMES_BAR] = { .id = "bar", .title = "", .help = N_("Its length"), .unit = UNIT_BAR, .parts = { "mean_us" } },
};

static union cell *add_block_row(struct table *table, const struct layers *layers, const struct layer_block *block)
{
	union cell *row = table_add_row(table);
	row[BLOCK].integer = block - layers->blocks.items;
	row[PHASE].text = phase_name(block->phase);
	return row;
}

static void add_kernels(struct table *table, const struct layers *layers, const struct layer_block *block)
{
	EACH(kernel, block->kernels) {
		union cell *row = add_block_row(table, layers, block);
		row[POSITION].integer = kernel - block->kernels.items;
		row[TYPE].text = kernel->example.texts[SIGNATURE_TYPE];
		row[SHAPES].text = kernel->example.texts[SIGNATURE_SHAPES];

		row[MEAN].integer = rounded(kernel->mean_time);
		row[GAP].integer = rounded(kernel->mean_gap);
		row[SHARE].real = kernel->share_pct;

		row[REPEATS].integer = (int64_t)block->places.count;
		row[RUN].integer = block->longest_run;
		row[RANK].integer = layers->rank;
	}
}

static void add_places(struct table *table, const struct layers *layers, const struct layer_block *block)
{
	EACH(place, block->places) {
		union cell *row = add_block_row(table, layers, block);
		row[LAYER].integer = place - block->places.items;
		row[LENGTH].integer = rounded(place->mean_length);
		row[RELATIVE].real = place->of_median_pct;
		row[OUTLIER].text = place->slow ? "slow" : NULL;
	}
}

/* NULL if that failed the table. The caller releases them. */
static const struct layers *find_layers(const struct request *request)
{
	request->table->when_empty = _("No block of kernels repeats inside a step.");
	return layers_of(request->selection);
}

static void build_layers(const struct request *request)
{
	const struct layers *layers = find_layers(request);
	if (!layers)
		return;

	EACH(block, layers->blocks)
		add_kernels(request->table, layers, block);

	struct buffer caption = { 0 };
	add_layers_rank(&caption, layers);
	add_block_summaries(&caption, layers);
	request->table->caption = table_take_text(request->table, &caption);
	analysis_release(layers);
}

static void build_layer_times(const struct request *request)
{
	const struct layers *layers = find_layers(request);
	if (!layers)
		return;

	EACH(block, layers->blocks)
		add_places(request->table, layers, block);

	struct buffer caption = { 0 };
	add_layers_rank(&caption, layers);
	request->table->caption = table_take_text(request->table, &caption);
	analysis_release(layers);
}

static bool open_row(struct drill *drill)
{
	drill_into(drill, "block");
	drill->next.view = &layer_times_view;
	return true;
}

const struct view layers_view = {
	.name = "layers",
	.title = N_("Layers"),
	.help = N_("The block that repeats inside a step or iteration, folded into one typical layer"),
	.needs = RECORDS_KERNELS,
	.columns = columns,
	.column_count = COUNT_OF(columns),
	.lead = "type block phase position mean_us gap_us share_pct repeats bar",
	.build = build_layers,
	.open_row = open_row,
};

const struct view layer_times_view = {
	.name = "layer-times",
	.title = N_("Layer by layer"),
	.help = N_("Each layer's mean length, and those that stand out"),
	.needs = RECORDS_KERNELS,
	.columns = time_columns,
	.column_count = COUNT_OF(time_columns),
	.build = build_layer_times,
};
