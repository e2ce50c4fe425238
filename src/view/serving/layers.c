/* One typical layer of each repeating block, and how the layers differ. */
#include "analysis/operators/layers.h"

#include <math.h>

#include "base/number.h"
#include "base/sort.h"
#include "view/drill.h"

/* clang-format off */
#define BLOCK_COLUMNS \
	{ "block", NC_("of layers", "Block"), N_("Numbers the repeating blocks, such as forward and backward, the largest first"), UNIT_ID, .key = true }, \
	{ "phase", N_("Phase"), N_("Of the iterations that it is in"), UNIT_TEXT }
/* clang-format on */

enum { BLOCK, PHASE, POSITION, TYPE, MEAN, GAP, SHARE, REPEATS, RUN, SHAPES, RANK, BAR };

static const struct column columns[] = {
	BLOCK_COLUMNS,
	[POSITION] = { "position", N_("No."), N_("The kernel's place in the layer, from 0"), UNIT_ID, .key = true },
	[TYPE] = { "type", N_("Type"), N_("Operator type"), UNIT_TEXT },
	[MEAN] = { "mean_us", N_("Mean"), N_("Its duration, over all layers"), UNIT_TIME, .largest_first = true },
	[GAP] = { "gap_us", N_("Gap before"), N_("The mean free time before it"), UNIT_TIME, .largest_first = true },
	[SHARE] = { "share_pct", N_("Layer%"), N_("Both as a share of the layer's kernels and gaps"), UNIT_PERCENT,
		    .largest_first = true },
	[REPEATS] = { "repeats", N_("Repeats"), N_("Layers in a step"), UNIT_COUNT, .largest_first = true },
	[RUN] = { "run", N_("In a row"), N_("The most that follow each other directly, as in one micro-batch"),
		  UNIT_COUNT, .largest_first = true },
	[SHAPES] = { "shapes", N_("Input shapes"), N_("Of one of its calls"), UNIT_TEXT },
	[RANK] = { "rank", N_("Rank"), N_("The first in scope that has kernels"), UNIT_ID, .hidden = true },
	[BAR] = { "bar", "", N_("Its duration, then the gap"), UNIT_BAR, .parts = { "mean_us", "gap_us" } },
};

enum { LAYER = POSITION, LENGTH, RELATIVE, OUTLIER, TIMES_BAR };

static const struct column time_columns[] = {
	BLOCK_COLUMNS,
	[LAYER] = { "layer", N_("Layer"), N_("Its place in the step, from 0"), UNIT_ID, .key = true },
	[LENGTH] = { "mean_us", N_("Mean"),
		     N_("From the gap before its first kernel to the end of its last, over the steps"), UNIT_TIME,
		     .largest_first = true },
	[RELATIVE] = { "of_median_pct", N_("Of median%"), N_("Against the block's median layer"), UNIT_PERCENT,
		       .largest_first = true },
	[OUTLIER] = { "outlier", N_("Stands out"), N_("slow, from a quarter above the median"), UNIT_TEXT, .term = true,
		      .alerts = true },
	[TIMES_BAR] = { "bar", "", N_("Its length"), UNIT_BAR, .parts = { "mean_us" } },
};

static double median_length(const struct layer_block *block)
{
	double *lengths = allocate(block->places.count, sizeof(*lengths));
	for (size_t i = 0; i < block->places.count; i++)
		lengths[i] = block->places.items[i].length / block->places.items[i].count;
	double median = lower_median(lengths, block->places.count);
	free(lengths);
	return median;
}

static bool stands_out(const struct layer_place *place, double median)
{
	return place->length / place->count > 1.25 * median;
}

static union cell *add_row(struct table *table, const struct layers *layers, const struct layer_block *block,
			   size_t position)
{
	union cell *row = table_add_row(table);
	row[BLOCK].integer = block - layers->blocks.items;
	row[PHASE].text = phase_name(block->phase);
	row[POSITION].integer = (int64_t)position;
	return row;
}

static void add_kernels(struct table *table, const struct layers *layers, const struct layer_block *block,
			struct buffer *caption)
{
	double time = 0, gaps = 0, median = median_length(block);
	size_t outliers = 0;
	EACH(kernel, block->kernels) {
		time += kernel->time;
		gaps += kernel->gap;
	}
	EACH(place, block->places)
		outliers += stands_out(place, median);
	EACH(kernel, block->kernels) {
		union cell *row = add_row(table, layers, block, (size_t)(kernel - block->kernels.items));
		row[TYPE].text = kernel->example.texts[SIGNATURE_TYPE];
		row[MEAN].integer = rounded(kernel->time / block->count);
		row[GAP].integer = rounded(kernel->gap / block->count);
		row[SHARE].real = 100 * (kernel->time + kernel->gap) / (time + gaps);
		row[REPEATS].integer = (int64_t)block->places.count;
		row[RUN].integer = block->run;
		row[SHAPES].text = kernel->example.texts[SIGNATURE_SHAPES];
		row[RANK].integer = layers->rank;
	}
	buffer_separate(caption, " ");
	buffer_format(caption, _("Block %td: %zu layers a step, each "), block - layers->blocks.items,
		      block->places.count);
	add_duration(caption, rounded((time + gaps) / block->count));
	buffer_format(caption, outliers ? _(" and %.0f%% free; slow layers: %zu.") : _(" and %.0f%% free."),
		      100 * gaps / fmax(time + gaps, 1), outliers);
}

static void add_places(struct table *table, const struct layers *layers, const struct layer_block *block)
{
	double median = median_length(block);
	EACH(place, block->places) {
		union cell *row = add_row(table, layers, block, (size_t)(place - block->places.items));
		row[LENGTH].integer = rounded(place->length / place->count);
		row[RELATIVE].real = 100 * place->length / place->count / median;
		row[OUTLIER].text = stands_out(place, median) ? "slow" : NULL;
	}
}

/* Finds the layers, and starts the caption. The caller frees both. */
static void find_layers(const struct request *request, struct layers *layers, struct buffer *caption)
{
	if (layers_find(layers, request->selection) && layers->blocks.count && layers->rank != NONE)
		buffer_format(caption, _("Rank %" PRId64 "."), layers->rank);
	request->table->when_empty = _("No block of kernels repeats inside a step.");
}

static void build_layers(const struct request *request)
{
	struct layers layers = { 0 };
	struct buffer caption = { 0 };
	find_layers(request, &layers, &caption);

	EACH(block, layers.blocks)
		add_kernels(request->table, &layers, block, &caption);

	request->table->caption = table_text(request->table, caption.bytes);
	buffer_free(&caption);
	layers_free(&layers);
}

static void build_layer_times(const struct request *request)
{
	struct layers layers = { 0 };
	struct buffer caption = { 0 };
	find_layers(request, &layers, &caption);

	EACH(block, layers.blocks)
		add_places(request->table, &layers, block);

	request->table->caption = table_text(request->table, caption.bytes);
	buffer_free(&caption);
	layers_free(&layers);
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
