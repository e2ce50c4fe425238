#include "analysis/replay/pipeline.h"

#include "base/text.h"

int64_t stage_of_rank(const struct graph_rank *rank)
{
	return MAX(rank->capture->settings.place[PARALLEL_PP], 0);
}

bool next_batch(const struct graph_rank *rank, struct batch *batch)
{
	if (!rank->blocks.count)
		return false;

	const struct graph_block *limit = rank->blocks.items + rank->blocks.count;
	const struct graph_block *first = batch->blocks ? batch->blocks + batch->count : rank->blocks.items;
	while (first < limit && first->block.pass == PASS_OPTIMIZER)
		first++;

	const struct graph_block *end = first;
	while (end < limit && end->block.pass != PASS_OPTIMIZER && end->block.step == first->block.step)
		end++;

	*batch = (struct batch){ .blocks = first, .count = (size_t)(end - first) };
	return batch->count > 0;
}

int32_t warm_up_passes(int32_t stages, int32_t micro_batches, int32_t stage)
{
	return MIN(stages - stage - 1, micro_batches);
}

enum pass scheduled_pass(int32_t warm_up, int32_t micro_batches, int32_t position)
{
	if (position < warm_up)
		return PASS_FORWARD;
	if (position >= 2 * micro_batches - warm_up)
		return PASS_BACKWARD;

	return (position - warm_up) % 2 == 0 ? PASS_FORWARD : PASS_BACKWARD;
}

double theoretical_bubble(int32_t stages, int32_t micro_batches)
{
	return (double)(stages - 1) / (micro_batches + stages - 1);
}

bool follows_schedule(const struct pipeline *pipeline, int64_t stage, struct batch batch)
{
	if (batch.count != 2 * (size_t)pipeline->micro_batches)
		return false;

	int32_t warm_up = warm_up_passes(pipeline->stages, pipeline->micro_batches, (int32_t)stage);
	for (int32_t i = 0; i < 2 * pipeline->micro_batches; i++)
		if (batch.blocks[i].block.pass != scheduled_pass(warm_up, pipeline->micro_batches, i))
			return false;

	return true;
}

static int64_t stages_of_rank(const struct graph_rank *rank)
{
	const struct settings *settings = &rank->capture->settings;
	int64_t stages = MAX(stage_of_rank(rank) + 1, settings->sizes.pp);

	EACH(group, settings->groups)
		if (text_equal(group->name, "pp"))
			stages = MAX(stages, (int64_t)group->size);
	return stages;
}

static bool has_unknown_stage(const struct graph_rank *rank)
{
	if (rank->capture->settings.place[PARALLEL_PP] != NONE)
		return false;

	EACH(block, rank->blocks)
		if (block->block.exchanges_before)
			return true;
	return stages_of_rank(rank) > 1;
}

static size_t most_backward_passes(const struct graph_rank *rank)
{
	size_t most = 0;

	for (struct batch batch = { 0 }; next_batch(rank, &batch);) {
		size_t passes = 0;
		for (size_t i = 0; i < batch.count; i++)
			passes += batch.blocks[i].block.pass == PASS_BACKWARD;
		most = MAX(most, passes);
	}

	return most;
}

static enum pipeline_fault measure_size(struct pipeline *pipeline, const struct graph *graph)
{
	int64_t stages = 1;
	size_t micro_batches = 0;

	EACH(rank, graph->ranks) {
		if (has_unknown_stage(rank))
			return PIPELINE_STAGES_UNKNOWN;

		stages = MAX(stages, stages_of_rank(rank));
		micro_batches = MAX(micro_batches, most_backward_passes(rank));
	}

	if (!micro_batches)
		return PIPELINE_HAS_NO_PASSES;
	if (stages > MOST_STAGES || micro_batches > MOST_MICRO_BATCHES)
		return PIPELINE_TOO_LARGE;

	pipeline->stages = (int32_t)stages;
	pipeline->micro_batches = (int32_t)micro_batches;
	return PIPELINE_IS_1F1B;
}

/* What the batches of one stage's ranks show. */
struct stage_evidence {
	size_t batches, following;
	int32_t layers;
	bool layers_differ;
};

static void add_evidence_of_rank(struct stage_evidence *evidence, const struct pipeline *pipeline,
				 const struct graph_rank *rank)
{
	for (struct batch batch = { 0 }; next_batch(rank, &batch);) {
		evidence->batches++;
		if (!follows_schedule(pipeline, stage_of_rank(rank), batch))
			continue;

		if (!evidence->following++)
			evidence->layers = batch.blocks->block.layers;
		for (size_t i = 0; i < batch.count; i++)
			evidence->layers_differ |= batch.blocks[i].block.layers != evidence->layers;
	}
}

struct pipeline pipeline_of(const struct graph *graph)
{
	struct pipeline pipeline = { .faulty_stage = NONE };
	pipeline.fault = measure_size(&pipeline, graph);
	if (pipeline.fault != PIPELINE_IS_1F1B)
		return pipeline;

	struct stage_evidence stages[MOST_STAGES] = { 0 };
	EACH(rank, graph->ranks)
		add_evidence_of_rank(&stages[stage_of_rank(rank)], &pipeline, rank);

	/* A capture may begin or end inside a batch, so half of them are enough. */
	for (int32_t i = 0; i < pipeline.stages; i++) {
		if (!stages[i].batches)
			return (struct pipeline){ .fault = PIPELINE_LACKS_STAGE, .faulty_stage = i };
		if (2 * stages[i].following < stages[i].batches)
			return (struct pipeline){ .fault = PIPELINE_IS_OTHER_SCHEDULE, .faulty_stage = i };

		pipeline.layers[i] = stages[i].layers_differ ? 0 : stages[i].layers;
	}

	return pipeline;
}

bool pipeline_has_layers(const struct pipeline *pipeline)
{
	for (int32_t i = 0; i < pipeline->stages; i++)
		if (!pipeline->layers[i])
			return false;

	return pipeline->fault == PIPELINE_IS_1F1B;
}
