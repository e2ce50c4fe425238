#include "analysis/structure/schedule.h"

#include <math.h>

#include "base/sort.h"

typedef VECTOR(struct schedule_entry) entry_list;

/* One stage's passes in one batch, and the stretch from the first stage's first pass to its last. */
struct stage_batch {
	entry_list passes;
	double start, end;
};

const char *wait_kind_name(enum wait_kind kind)
{
	static const char *const names[WAIT_KIND_COUNT] = {
		[WAIT_WARM_UP] = N_("warm-up"),
		[WAIT_IMBALANCE] = N_("imbalance"),
		[WAIT_DRAIN] = N_("drain"),
	};

	return names[kind];
}

double stage_wait(const struct stage_summary *stage)
{
	return stage->waits[WAIT_WARM_UP] + stage->waits[WAIT_IMBALANCE] + stage->waits[WAIT_DRAIN];
}

/* Waits */

struct pass_means {
	double forward, backward;
	size_t first_backward, last_forward; /* positions in the batch */
	int64_t micro_batches;
};

static struct pass_means measure_passes(entry_list passes)
{
	struct pass_means means = { .first_backward = passes.count };
	double backwards = 0;

	for (size_t i = 0; i < passes.count; i++) {
		const struct schedule_entry *pass = &passes.items[i];
		if (pass->pass == PASS_FORWARD) {
			means.forward += pass->end - pass->start;
			means.last_forward = i;
			means.micro_batches++;
		} else {
			means.backward += pass->end - pass->start;
			means.first_backward = MIN(means.first_backward, i);
			backwards++;
		}
	}

	means.forward /= (double)MAX(means.micro_batches, 1);
	means.backward /= fmax(backwards, 1);
	return means;
}

/* The wait before the pass at that position, or after the last, if all stages were like this one. */
static double even_wait(const struct pipeline *pipeline, const struct pass_means *means, int64_t stage, size_t position)
{
	if (pipeline->fault != PIPELINE_IS_1F1B)
		return INFINITY;

	double later_stages = (double)(pipeline->stages - 1 - stage);
	double missing_forwards = fmax(later_stages + 1 - pipeline->micro_batches, 0);

	if (position == 0)
		return (double)stage * means->forward;
	if (position == means->first_backward)
		return later_stages * means->backward + missing_forwards * means->forward;
	if (position == 2 * (size_t)pipeline->micro_batches)
		return (double)stage * means->backward;

	return position > means->last_forward + 1 ? means->forward : 0;
}

static enum wait_kind wait_at(const struct pass_means *means, size_t position)
{
	if (position <= means->first_backward)
		return WAIT_WARM_UP;

	return position > means->last_forward + 1 ? WAIT_DRAIN : WAIT_IMBALANCE;
}

/* A wait that is too short to be seen counts in its stage's sums, but gets no entry. */
static void add_wait(struct schedule *schedule, struct schedule_entry wait, enum wait_kind kind, double pass_time)
{
	const double least_share = 0.005;

	double length = fmax(wait.end - wait.start, 0);
	wait.wait = kind;
	schedule->stages.items[schedule->stages.count - 1].waits[kind] += length;
	if (length > least_share * pass_time)
		VECTOR_PUSH(schedule->entries, wait);
}

static void add_waits_before(struct schedule *schedule, const struct stage_batch *batch, const struct pass_means *means,
			     size_t position)
{
	const struct schedule_entry *passes = batch->passes.items;
	struct schedule_entry wait = {
		.rank = passes->rank,
		.stage = passes->stage,
		.step = passes->step,
		.micro_batch = NONE,
		.layers = NONE,
		.start = position ? passes[position - 1].end : batch->start,
		.end = position < batch->passes.count ? passes[position].start : batch->end,
	};

	struct schedule_entry excess = wait;
	wait.end = fmin(wait.end, wait.start + even_wait(&schedule->pipeline, means, MAX(wait.stage, 0), position));
	excess.start = wait.end;

	add_wait(schedule, wait, wait_at(means, position), means->forward);
	add_wait(schedule, excess, WAIT_IMBALANCE, means->forward);
}

/* Stages */

static void agree_on(int64_t *agreed, int64_t value, bool is_first)
{
	*agreed = is_first || *agreed == value ? value : NONE;
}

static void add_batch(struct schedule *schedule, const struct stage_batch *batch)
{
	if (!batch->passes.items)
		return;

	struct pass_means means = measure_passes(batch->passes);
	struct stage_summary *stage = &schedule->stages.items[schedule->stages.count - 1];

	agree_on(&stage->micro_batches, means.micro_batches, !stage->batches);
	EACH(pass, batch->passes)
		agree_on(&stage->layers, pass->layers, !stage->batches && pass == batch->passes.items);
	stage->batches++;
	stage->forward += means.forward;
	stage->backward += means.backward;
	stage->length += batch->end - batch->start;

	for (size_t i = 0; i <= batch->passes.count; i++) {
		if (schedule->has_waits)
			add_waits_before(schedule, batch, &means, i);
		if (i < batch->passes.count)
			VECTOR_PUSH(schedule->entries, batch->passes.items[i]);
	}
}

/* Ranks are added in the order of their stages. */
static void start_rank(struct schedule *schedule, int64_t stage)
{
	if (!schedule->stages.count || schedule->stages.items[schedule->stages.count - 1].stage != stage)
		VECTOR_PUSH(schedule->stages,
			    (struct stage_summary){ .stage = stage, .layers = NONE, .micro_batches = NONE });

	schedule->stages.items[schedule->stages.count - 1].ranks++;
}

static void add_scaled(struct stage_summary *sum, const struct stage_summary *stage, double factor)
{
	sum->forward += factor * stage->forward;
	sum->backward += factor * stage->backward;
	sum->length += factor * stage->length;
	for (enum wait_kind kind = 0; kind < WAIT_KIND_COUNT; kind++)
		sum->waits[kind] += factor * stage->waits[kind];
}

static void average_stages(struct schedule *schedule)
{
	size_t kept = 0;

	EACH(sum, schedule->stages) {
		if (!sum->batches)
			continue;

		struct stage_summary mean = {
			.stage = sum->stage,
			.ranks = sum->ranks,
			.layers = sum->layers,
			.micro_batches = sum->micro_batches,
			.batches = sum->batches,
		};
		add_scaled(&mean, sum, 1 / sum->batches);
		schedule->stages.items[kept++] = mean;
	}

	schedule->stages.count = kept;
}

struct stage_summary mean_stage(const struct schedule *schedule)
{
	struct stage_summary mean = { 0 };
	EACH(stage, schedule->stages)
		add_scaled(&mean, stage, 1 / (double)schedule->stages.count);

	return mean;
}

/* A replayed schedule */

static struct schedule_entry entry_of_block(const struct replay *replay, const struct graph_rank *rank,
					    const struct graph_block *block)
{
	return (struct schedule_entry){
		.rank = rank,
		.stage = rank->capture->settings.place[PARALLEL_PP],
		.step = wide_id(block->block.step),
		.pass = block->block.pass,
		.micro_batch = wide_id(block->block.micro_batch),
		.layers = block->block.layers ? block->block.layers : NONE,
		.start = replay->times[block->start],
		.end = replay->times[block->end],
	};
}

/* Widens the batch to the first stage's batch that it lies in. `of_first` is where the search has got to. */
static void widen_to_first_stage(struct stage_batch *batch, const struct replay *replay, const struct graph_rank *first,
				 struct batch *of_first)
{
	while (!of_first->count || replay->times[of_first->blocks[of_first->count - 1].end] < batch->start)
		if (!next_batch(first, of_first))
			return;

	double start = replay->times[of_first->blocks->start];
	if (start > batch->end)
		return;

	batch->start = fmin(batch->start, start);
	batch->end = fmax(batch->end, replay->times[of_first->blocks[of_first->count - 1].end]);
}

/* An optimizer step that begins while the pipeline drains mostly waits for it, and that time is listed already. */
static void add_optimizer(struct schedule *schedule, struct schedule_entry entry, double drained)
{
	if (entry.end > drained)
		entry.start = fmax(entry.start, drained);

	VECTOR_PUSH(schedule->entries, entry);
}

/* `first` is the rank that begins its pipeline, or NULL. */
static void add_rank(struct schedule *schedule, const struct replay *replay, const struct scope *scope,
		     const struct graph_rank *rank, const struct graph_rank *first)
{
	struct stage_batch timed = { 0 };
	struct batch of_first = { 0 };
	start_rank(schedule, rank->capture->settings.place[PARALLEL_PP]);

	for (struct batch batch = { 0 }; next_batch(rank, &batch);) {
		if (!rank_step_is_in_scope(rank, batch.blocks->block.step, scope))
			continue;

		timed.passes.count = 0;
		for (size_t i = 0; i < batch.count; i++)
			VECTOR_PUSH(timed.passes, entry_of_block(replay, rank, &batch.blocks[i]));
		timed.start = replay->times[batch.blocks->start];
		timed.end = replay->times[batch.blocks[batch.count - 1].end];
		if (first && schedule->has_waits)
			widen_to_first_stage(&timed, replay, first, &of_first);
		add_batch(schedule, &timed);

		const struct graph_block *next = batch.blocks + batch.count;
		if (next < rank->blocks.items + rank->blocks.count && next->block.pass == PASS_OPTIMIZER)
			add_optimizer(schedule, entry_of_block(replay, rank, next), timed.end);
	}

	free(timed.passes.items);
}

static bool is_pipeline(const struct graph *graph)
{
	EACH(rank, graph->ranks)
		EACH(block, rank->blocks)
			if (block->block.exchanges_before)
				return true;

	return false;
}

/* The first rank of each stage forms a pipeline, and so does the second of each, and so on. */
static void add_replayed_ranks(struct schedule *schedule, const struct replay *replay, const struct scope *scope)
{
	const struct graph_rank *ranks = replay->graph->ranks.items;
	size_t count = replay->graph->ranks.count;

	struct keyed *order = allocate(count, sizeof(*order));
	size_t on_first_stage = 0;
	for (size_t i = 0; i < count; i++)
		order[i] = (struct keyed){ .key = ranks[i].number, .index = i };
	sort_keyed(order, count);
	for (size_t i = 0; i < count; i++) {
		order[i].key = ranks[order[i].index].capture->settings.place[PARALLEL_PP];
		on_first_stage += order[i].key == 0;
	}
	sort_keyed(order, count);

	schedule->has_waits = is_pipeline(replay->graph);
	schedule->lacks_first_stage = schedule->has_waits && order[0].key != 0;

	size_t place_in_stage = 0;
	for (size_t i = 0; i < count; i++) {
		place_in_stage = i && order[i].key == order[i - 1].key ? place_in_stage + 1 : 0;

		const struct graph_rank *first = NULL;
		if (order[0].key == 0)
			first = &ranks[order[MIN(place_in_stage, on_first_stage - 1)].index];
		add_rank(schedule, replay, scope, &ranks[order[i].index], first);
	}

	free(order);
}

/* A simulated schedule */

static void add_simulated_stage(struct schedule *schedule, const struct pipeline_model *model, int32_t stage,
				const double *starts, double length)
{
	const struct pipeline *shape = &model->shape;
	int32_t warm_up = warm_up_passes(shape->stages, shape->micro_batches, stage);
	int64_t passes_run[PASS_COUNT] = { 0 };
	struct stage_batch batch = { .end = length };

	for (int32_t i = 0; i < 2 * shape->micro_batches; i++) {
		enum pass pass = scheduled_pass(warm_up, shape->micro_batches, i);
		struct schedule_entry entry = {
			.stage = stage,
			.step = NONE,
			.pass = pass,
			.micro_batch = ++passes_run[pass],
			.layers = shape->layers[stage] ? shape->layers[stage] : NONE,
			.start = starts[i],
			.end = starts[i] + pass_time(model, stage, pass),
		};
		VECTOR_PUSH(batch.passes, entry);
	}

	start_rank(schedule, stage);
	add_batch(schedule, &batch);
	free(batch.passes.items);
}

static void add_simulated_stages(struct schedule *schedule, const struct pipeline_model *model)
{
	size_t passes = 2 * (size_t)model->shape.micro_batches;
	double *starts = allocate((size_t)model->shape.stages * passes, sizeof(*starts));
	double length = simulate_pipeline(model, starts);

	schedule->pipeline = model->shape;
	schedule->simulated = true;
	schedule->has_waits = model->shape.stages > 1;
	for (int32_t stage = 0; stage < model->shape.stages; stage++)
		add_simulated_stage(schedule, model, stage, starts + (size_t)stage * passes, length);

	free(starts);
}

struct schedule schedule_of(const struct replay *replay, const struct scope *scope)
{
	struct schedule schedule = { .pipeline = pipeline_of(replay->graph) };
	struct rescheduling changed;

	if (changes_pipeline(&replay->pipeline_change) && reschedule(&changed, replay, scope))
		add_simulated_stages(&schedule, &changed.after);
	else
		add_replayed_ranks(&schedule, replay, scope);

	average_stages(&schedule);
	return schedule;
}

void schedule_free(struct schedule *schedule)
{
	free(schedule->entries.items);
	free(schedule->stages.items);
}
