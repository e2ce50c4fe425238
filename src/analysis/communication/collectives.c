#include "analysis/communication/collectives.h"

#include <inttypes.h>
#include <math.h>

#include "analysis/communication/hidden_waits.h"
#include "analysis/communication/matching.h"
#include "analysis/communication/rank_calls.h"
#include "base/text.h"
#include "model/splits.h"

/* Sets the rank's steps to the number that its calls name. Returns the calls' span per step, or NAN. */
static double guess_steps(struct rank *rank, const struct rank_call *calls)
{
	struct dictionary steps = { 0 };
	int64_t start = NONE;
	int64_t end = 0;

	for (size_t i = 0; i < rank->call_count; i++) {
		const struct collective_call *call = &calls[rank->first_call + i].call;
		if (call->step != NONE)
			dictionary_add(&steps, &call->step, sizeof(call->step));
		if (start == NONE)
			start = call->start;
		end = MAX(end, MAX(call->start, 0) + call->duration);
	}

	rank->steps = (double)MAX(steps.keys.count, 1);
	dictionary_free(&steps);
	return start == NONE ? NAN : (double)(end - start) / rank->steps;
}

/* Fills in what stands for ranks, and for a job, without step times. */
static void guess_step_times(struct collectives *collectives)
{
	double step_sum = 0;
	EACH(rank, collectives->ranks) {
		step_sum += guess_steps(rank, collectives->calls.items);
		for (enum part part = 0; part < PART_COUNT; part++)
			rank->parts[part] = NAN;
	}

	collectives->step = step_sum / (double)collectives->ranks.count;
}

/* The step times of each device, by capture, rank and device. */
struct split_index {
	struct dictionary places;
	VECTOR(const struct split *) splits;
};

static void index_split(struct split_index *index, const struct split *split, int64_t device)
{
	int64_t key[] = { (int64_t)split->capture->index, split->sum.rank, device };
	if (dictionary_add_new(&index->places, key, sizeof(key)))
		VECTOR_PUSH(index->splits, split);
}

/* NULL if the rank has no step times. */
static const struct split *split_of_rank(const struct split_index *index, const struct rank *rank)
{
	int64_t device = rank->number == NONE ? rank->device : NONE;
	int64_t key[] = { (int64_t)rank->capture->index, rank->number, device };
	size_t number = dictionary_find(&index->places, key, sizeof(key));

	return number < index->splits.count ? index->splits.items[number] : NULL;
}

static void apply_splits(struct collectives *collectives, const struct splits *splits)
{
	struct split_index index = { 0 };
	EACH(split, splits->list) {
		index_split(&index, split, split->sum.device);

		/* A rank that knows no device takes its capture's first. */
		index_split(&index, split, NONE);
	}

	double step_sum = 0;
	size_t timed_ranks = 0;
	EACH(rank, collectives->ranks) {
		const struct split *split = split_of_rank(&index, rank);
		if (!split)
			continue;

		rank->steps = (double)split->step_count;
		for (enum part part = 0; part < PART_COUNT; part++)
			rank->parts[part] = (double)split->sum.parts[part] / rank->steps;
		step_sum += (double)split_length(split) / rank->steps;
		timed_ranks++;
	}
	if (timed_ranks)
		collectives->step = step_sum / (double)timed_ranks;

	dictionary_free(&index.places);
	free(index.splits.items);
}

static void take_step_times(struct collectives *collectives, struct selection *selection)
{
	struct selection fork = selection_fork(selection);
	struct splits splits = { .by_iteration = true };
	splits_collect(&splits, &fork, GRAIN_DEVICE);
	apply_splits(collectives, &splits);

	collectives->ranks_with_steps = splits.list.count;
	EACH(split, splits.list) {
		double bubble = (double)MAX(split->sum.bubble, 0) / (double)split->step_count;
		collectives->bubble += bubble / (double)splits.list.count;
	}

	free(splits.list.items);
	selection_join(selection, &fork);
}

/* Without kernels, each call is taken to be exposed in the share that the step times give for all of them. */
static void set_costs(struct rank *rank, struct rank_call *calls)
{
	double unfused = 0;
	for (size_t i = 0; i < rank->call_count; i++) {
		const struct rank_call *rank_call = &calls[rank->first_call + i];
		double per_step = (double)rank_call->call.duration / rank->steps;
		if (rank_call->fused_count)
			rank->fused += per_step;
		else
			unfused += per_step;
	}

	double exposed_share = fmin(rank->parts[PART_COMMUNICATION] / unfused, 1);
	for (size_t i = 0; i < rank->call_count; i++) {
		struct rank_call *rank_call = &calls[rank->first_call + i];
		if (rank_call->exposed != NONE)
			rank_call->cost = rank_call->exposed;
		else if (rank_call->fused_count)
			rank_call->cost = rank_call->call.duration;
		else
			rank_call->cost = llround((double)rank_call->call.duration * exposed_share);
	}
}

static bool compute_collectives(void *result, struct selection *selection, const void *options)
{
	struct collectives *collectives = result;
	if (!rank_calls_collect(collectives, selection, options))
		return false;

	guess_step_times(collectives);
	take_step_times(collectives, selection);
	EACH(rank, collectives->ranks)
		set_costs(rank, collectives->calls.items);

	match_calls(collectives);
	pass_on_hidden_waits(collectives);
	return true;
}

size_t collectives_bytes(const struct collectives *collectives)
{
	return VECTOR_BYTES(collectives->ranks) + VECTOR_BYTES(collectives->calls) + VECTOR_BYTES(collectives->list) +
	       collectives->calls.count * sizeof(*collectives->call_order);
}

void collectives_free(struct collectives *collectives)
{
	free(collectives->ranks.items);
	free(collectives->calls.items);
	free(collectives->list.items);
	free(collectives->call_order);
}

static bool same_plans(const void *a, const void *b)
{
	return peer_plans_equal(a, b);
}

static size_t owned_bytes(const void *result)
{
	return collectives_bytes(result);
}

static void free_result(void *result)
{
	collectives_free(result);
}

const struct analysis collectives_analysis = {
	.options_size = sizeof(struct peer_plan),
	.result_size = sizeof(struct collectives),
	.compute = compute_collectives,
	.same_options = same_plans,
	.owned_bytes = owned_bytes,
	.free_result = free_result,
};

const struct collectives *collectives_of(struct selection *selection, struct peer_plan plan)
{
	return analysis_result(&collectives_analysis, selection, &plan);
}

int64_t exposed_wait(const struct collectives *collectives, const struct rank_call *rank_call)
{
	const struct collective_call *call = &rank_call->call;

	/* The two ends of a transfer have names of their own, or end at different times. */
	if (is_point_to_point(call->op))
		return MIN(call->duration - MAX(call->transit, 0), rank_call->cost);

	return MIN(time_ahead(collectives, rank_call), rank_call->cost);
}

double per_step_and_rank(const struct collectives *collectives, const struct rank_call *rank_call, double ns)
{
	const struct rank *rank = rank_of(collectives, rank_call);
	if (rank->marks_steps && rank_call->marked_step == NONE)
		return 0;

	return ns / rank->steps / (double)collectives->captured_count;
}

const char *rank_call_name(const struct rank_call *rank_call, struct text_pool *pool)
{
	if (!rank_call->repeat)
		return rank_call->call.name;

	return intern_format(pool, "%s#%" PRIu32, rank_call->call.name, rank_call->repeat + 1);
}

static bool is_named(const struct rank_call *rank_call, const char *name, struct text_pool *pool)
{
	/* The first test spares most calls the interning of a numbered name. */
	return starts_with(name, rank_call->call.name) && text_equal(name, rank_call_name(rank_call, pool));
}

const struct collective *find_collective(const struct collectives *collectives, const char *name, int64_t rank,
					 struct text_pool *pool)
{
	const struct collective *found = NULL;
	int64_t longest_wait = -1;

	EACH(rank_call, collectives->calls) {
		int64_t wait = time_ahead(collectives, rank_call);
		if (wait <= longest_wait)
			continue;
		if (rank != NONE && rank_of(collectives, rank_call)->number != rank)
			continue;
		if (name && !is_named(rank_call, name, pool))
			continue;

		longest_wait = wait;
		found = collective_of(collectives, rank_call);
	}

	return found;
}

int64_t rank_stage(const struct rank *rank)
{
	return rank->capture ? rank->capture->settings.place[PARALLEL_PP] : NONE;
}

const char *serving_role_name(enum serving_role role)
{
	switch (role) {
	case SERVING_PREFILL:
		return phase_name(PHASE_PREFILL);
	case SERVING_DECODE:
		return phase_name(PHASE_DECODE);
	case SERVING_IDLE:
		return "idle";
	default:
		return NULL;
	}
}
