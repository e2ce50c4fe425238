#include "analysis/operators/layers.h"

#include <math.h>

#include "analysis/operators/repeats.h"
#include "base/sort.h"
#include "model/sources.h"

enum {
	MOST_BLOCKS = 6, /* that are looked for */
	LEAST_LAYERS = 2, /* that must follow each other directly */
	LEAST_SHARE_PCT = 2, /* of all kernel time, that a block must take */
};

/* A place is slow if its layers take this many times as long as those of the median place. */
static const double slow_factor = 1.25;

/* Adds the layer that starts with those kernels, and marks them as taken. */
static void add_layer(struct layer_block *block, struct chain_kernel *kernels, size_t place)
{
	const struct kernel *first = kernels[0].call;
	const struct kernel *last = kernels[block->kernels.count - 1].call;
	int64_t length = last->start + last->duration - first->start + kernels[0].gap;

	if (!block->places.items || place == block->places.count)
		VECTOR_PUSH(block->places, (struct layer_place){ 0 });
	block->places.items[place].count++;
	block->places.items[place].total_length += (double)length;
	block->count++;

	for (size_t i = 0; i < block->kernels.count; i++) {
		block->kernels.items[i].total_time += (double)kernels[i].call->duration;
		block->kernels.items[i].total_gap += (double)kernels[i].gap;
		kernels[i].taken = true;
	}
}

static struct layer_block empty_block(const struct track *track, const struct chain_kernel *kernels, size_t count)
{
	struct layer_block block = { .phase = kernel_phase(track->records, kernels[0].call) };
	for (size_t i = 0; i < count; i++)
		VECTOR_PUSH(block.kernels,
			    (struct layer_kernel){ .example = *track_signature(track, kernels[i].call) });

	return block;
}

/* Sums all repeats of the pattern into a block, and takes their kernels out of later searches. */
static struct layer_block fold_repeats(const struct track *track, struct kernel_chain *chain, struct stretch pattern)
{
	struct chain_kernel *kernels = chain->kernels;
	struct layer_block block = empty_block(track, &kernels[pattern.start], pattern.length);
	size_t place = 0;
	size_t previous_end = 0;
	int64_t run = 0;

	size_t start = 0;
	while (start < chain->count) {
		if (!repeats_at(chain, pattern, start)) {
			start++;
			continue;
		}

		bool same_pass = previous_end && kernels[previous_end - 1].pass == kernels[start].pass;
		place = same_pass ? place + 1 : 0;
		run = same_pass && previous_end == start ? run + 1 : 1;
		block.longest_run = MAX(block.longest_run, run);

		add_layer(&block, &kernels[start], place);
		start += pattern.length;
		previous_end = start;
	}

	kernel_chain_count_taken(chain);
	return block;
}

static double block_kernel_time(const struct layer_block *block)
{
	double time = 0;
	EACH(kernel, block->kernels)
		time += kernel->total_time;

	return time;
}

static void average_kernels(struct layer_block *block)
{
	double gaps = 0;
	EACH(kernel, block->kernels)
		gaps += kernel->total_gap;

	double length = block_kernel_time(block) + gaps;
	block->mean_length = length / block->count;
	block->free_pct = 100 * gaps / fmax(length, 1);

	EACH(kernel, block->kernels) {
		kernel->mean_time = kernel->total_time / block->count;
		kernel->mean_gap = kernel->total_gap / block->count;
		kernel->share_pct = 100 * (kernel->total_time + kernel->total_gap) / length;
	}
}

static void compare_places(struct layer_block *block)
{
	double *lengths = allocate(block->places.count, sizeof(*lengths));
	for (size_t i = 0; i < block->places.count; i++) {
		struct layer_place *place = &block->places.items[i];
		place->mean_length = place->total_length / place->count;
		lengths[i] = place->mean_length;
	}

	double median = lower_median(lengths, block->places.count);
	free(lengths);

	EACH(place, block->places) {
		place->of_median_pct = 100 * place->total_length / place->count / median;
		place->slow = place->mean_length > slow_factor * median;
		if (place->slow)
			block->slow_places++;
	}
}

static void free_block(struct layer_block *block)
{
	free(block->kernels.items);
	free(block->places.items);
}

static double chain_kernel_time(const struct kernel_chain *chain)
{
	double time = 0;
	for (size_t i = 0; i < chain->count; i++)
		time += (double)chain->kernels[i].call->duration;

	return time;
}

struct layer_search {
	const struct selection *selection;
	struct layers *layers;
};

/* Of a capture's tracks, the first that has blocks counts. */
static void find_blocks(void *context, const struct track *track, void *summary)
{
	const struct layer_search *search = context;
	struct layers *layers = search->layers;
	(void)summary;
	if (layers->blocks.count)
		return;

	struct text_pool *pool = search->selection->dataset->pool;
	struct call_source source =
		call_source_open(search->selection, track->capture, track->records, NEEDS_PARTS | NEEDS_NO_HOST);
	struct kernel_chain chain = kernel_chain_of(track, &source, pool);
	call_source_close(&source);

	double all_time = chain_kernel_time(&chain);
	layers->rank = track->rank;

	for (int attempt = 0; attempt < MOST_BLOCKS && !job_cancelled(track->job); attempt++) {
		struct stretch pattern = find_repeat(&chain);
		if (!pattern.length)
			break;

		struct layer_block block = fold_repeats(track, &chain, pattern);
		if (block.longest_run < LEAST_LAYERS || 100 * block_kernel_time(&block) < LEAST_SHARE_PCT * all_time) {
			free_block(&block);
			continue;
		}

		EACH(kernel, block.kernels)
			kernel->example.texts[SIGNATURE_TYPE] = type_in_layer(&kernel->example, pool);
		average_kernels(&block);
		compare_places(&block);
		VECTOR_PUSH(layers->blocks, block);
	}

	kernel_chain_free(&chain);
}

/* If none has kernels, the last is kept, and reading it gives the refusal. */
static void keep_first_with_kernels(struct selection *selection)
{
	const struct capture **captures = selection->captures.items;

	size_t first = 0;
	while (first + 1 < selection->captures.count && !source_size(captures[first], RECORDS_KERNELS))
		first++;

	captures[0] = captures[first];
	selection->captures.count = 1;
}

static bool compute_layers(void *result, struct selection *selection, const void *options)
{
	static const struct track_reducer reducer = { .summary_size = 1, .merge = find_blocks };
	(void)options;

	selection_keep_newest(selection, RECORDS_KERNELS);
	keep_first_with_kernels(selection);
	return tracks_reduce(selection, &reducer, &(struct layer_search){ .selection = selection, .layers = result });
}

static size_t layers_bytes(const void *result)
{
	const struct layers *layers = result;

	size_t bytes = VECTOR_BYTES(layers->blocks);
	EACH(block, layers->blocks)
		bytes += VECTOR_BYTES(block->kernels) + VECTOR_BYTES(block->places);
	return bytes;
}

static void free_layers(void *result)
{
	struct layers *layers = result;
	EACH(block, layers->blocks)
		free_block(block);

	free(layers->blocks.items);
}

const struct analysis layers_analysis = {
	.result_size = sizeof(struct layers),
	.compute = compute_layers,
	.owned_bytes = layers_bytes,
	.free_result = free_layers,
};

const struct layers *layers_of(struct selection *selection)
{
	return analysis_result(&layers_analysis, selection, NULL);
}
