#include "analysis/replay/reschedule.h"

#include <string.h>

/* Sums over the batches of one stage's ranks. Times are ns. */
struct stage_sums {
	double batches, length;
	struct pass_cost forward, backward;
};

/* `layers` are the stage's. Where they are not known, all the time counts as fixed. */
static void add_block(struct pass_cost *cost, const struct graph_block *block, const double *times, int32_t layers)
{
	double in_layers = 0;
	if (layers && block->layers_start != NO_INDEX) {
		in_layers = times[block->layers_end] - times[block->layers_start];
		cost->per_layer += in_layers / layers;
	}

	cost->fixed += times[block->end] - times[block->start] - in_layers;
}

static void add_batch(struct stage_sums *sums, struct batch batch, const double *times, int32_t layers)
{
	sums->batches++;
	sums->length += times[batch.blocks[batch.count - 1].end] - times[batch.blocks->start];

	for (const struct graph_block *block = batch.blocks; block < batch.blocks + batch.count; block++)
		add_block(block->block.pass == PASS_FORWARD ? &sums->forward : &sums->backward, block, times, layers);
}

static struct pass_cost mean_cost(struct pass_cost sum, double passes)
{
	return (struct pass_cost){ .fixed = sum.fixed / passes, .per_layer = sum.per_layer / passes };
}

/* An exchange takes what makes the simulated batch as long as the replayed one, so it has the idle time around it too.
 */
static void fit_exchange(struct pipeline_model *model, double length)
{
	enum { HALVINGS = 24 };

	double least = 0;
	double most = length / model->shape.micro_batches;
	for (int i = 0; i < HALVINGS; i++) {
		model->exchange = (least + most) / 2;
		if (simulate_pipeline(model, NULL) < length)
			least = model->exchange;
		else
			most = model->exchange;
	}
}

static void apply_pipeline_change(struct pipeline_model *model, const struct pipeline_change *change)
{
	if (change->micro_batches)
		model->shape.micro_batches = change->micro_batches;

	if (change->stages)
		memcpy(model->shape.layers, change->layers, sizeof(change->layers));
	else if (change->best_split)
		choose_best_split(model);
}

static double batches_per_step(const struct graph_rank *rank)
{
	double batches = 0;
	for (struct batch batch = { 0 }; next_batch(rank, &batch);)
		batches++;

	/* Only where no steps are told apart does one hold several. */
	const struct step_window *window = rank->windows.items;
	return rank->windows.count == 1 && window->id == NONE ? batches / (double)window->steps : 1;
}

bool reschedule(struct rescheduling *result, const struct replay *replay, const struct scope *scope)
{
	struct pipeline_model *model = &result->before;
	*model = (struct pipeline_model){ .shape = pipeline_of(replay->graph) };
	if (model->shape.fault != PIPELINE_IS_1F1B)
		return false;

	struct stage_sums sums[MOST_STAGES] = { 0 };
	EACH(rank, replay->graph->ranks) {
		int64_t stage = stage_of_rank(rank);
		for (struct batch batch = { 0 }; next_batch(rank, &batch);)
			if (follows_schedule(&model->shape, stage, batch) &&
			    rank_step_is_in_scope(rank, batch.blocks->block.step, scope))
				add_batch(&sums[stage], batch, replay->times, model->shape.layers[stage]);
	}

	for (int32_t stage = 0; stage < model->shape.stages; stage++) {
		if (!sums[stage].batches)
			return false;

		double passes = sums[stage].batches * model->shape.micro_batches;
		model->forward[stage] = mean_cost(sums[stage].forward, passes);
		model->backward[stage] = mean_cost(sums[stage].backward, passes);
	}

	double length = sums[0].length / sums[0].batches;
	fit_exchange(model, length);
	result->after = *model;
	apply_pipeline_change(&result->after, &replay->pipeline_change);

	/* What the simulation misses of the replayed batch is taken to grow with the batch. */
	double before = simulate_pipeline(model, NULL);
	double ratio = before > 0 ? simulate_pipeline(&result->after, NULL) / before : 1;
	result->growth = length * (ratio - 1) * batches_per_step(replay->graph->ranks.items);
	return true;
}
