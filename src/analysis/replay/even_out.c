#include "analysis/replay/even_out.h"

#include <math.h>

/* The time that the ranks spend in the kernels that are to be moved. Times are ns per step. */
struct loads {
	bool *moves; /* by activity */
	double *of_rank;
	double *of_stage; /* by rank: the mean of those ranks of its stage that have any load */
	double mean_of_stages;
};

static double steps_of(const struct graph_rank *rank)
{
	int64_t steps = 0;
	EACH(window, rank->windows)
		steps += window->steps;

	return (double)MAX(steps, 1);
}

static void average_stages(struct loads *loads, const struct graph *graph)
{
	struct dictionary known = { 0 };
	size_t *stage_of = allocate(graph->ranks.count, sizeof(*stage_of));
	struct {
		double load, ranks;
	} *stages = allocate(graph->ranks.count, sizeof(*stages));

	for (size_t i = 0; i < graph->ranks.count; i++) {
		if (loads->of_rank[i] <= 0)
			continue;

		int64_t number = graph->ranks.items[i].capture->settings.place[PARALLEL_PP];
		stage_of[i] = dictionary_add(&known, &number, sizeof(number));
		stages[stage_of[i]].load += loads->of_rank[i];
		stages[stage_of[i]].ranks++;
	}

	for (size_t i = 0; i < known.keys.count; i++)
		loads->mean_of_stages += stages[i].load / stages[i].ranks / (double)known.keys.count;
	for (size_t i = 0; i < graph->ranks.count; i++)
		if (loads->of_rank[i] > 0)
			loads->of_stage[i] = stages[stage_of[i]].load / stages[stage_of[i]].ranks;

	free(stages);
	free(stage_of);
	dictionary_free(&known);
}

static struct loads measure_loads(const struct graph *graph)
{
	struct loads loads = {
		.moves = allocate(graph->activities.count, sizeof(bool)),
		.of_rank = allocate(graph->ranks.count, sizeof(double)),
		.of_stage = allocate(graph->ranks.count, sizeof(double)),
	};

	for (size_t i = 0; i < graph->activities.count; i++) {
		const struct activity *activity = &graph->activities.items[i];
		const struct signature *signature = signature_of_activity(graph, activity);
		if (!signature || activity->total <= 0)
			continue;

		loads.moves[i] = true;
		loads.of_rank[activity->rank] += (double)activity->total;
	}

	for (size_t i = 0; i < graph->ranks.count; i++)
		loads.of_rank[i] /= steps_of(&graph->ranks.items[i]);
	average_stages(&loads, graph);
	return loads;
}

static void loads_free(struct loads *loads)
{
	free(loads->moves);
	free(loads->of_rank);
	free(loads->of_stage);
}

/* An `extent` of 1 gives every stage the mean. A stage with fewer kernels also has fewer launches to keep pace with. */
static void move_between_stages(struct scenario *scenario, const struct loads *loads, double extent)
{
	for (size_t i = 0; i < scenario->graph->activities.count; i++) {
		const struct activity *activity = &scenario->graph->activities.items[i];
		bool moves = loads->moves[i] || activity->kind == ACTIVITY_HOST_PACE;
		if (!moves || loads->of_stage[activity->rank] <= 0)
			continue;

		double scale = 1 + extent * (loads->mean_of_stages / loads->of_stage[activity->rank] - 1);
		scenario->scales[i] *= loads->moves[i] ? scale : MIN(scale, 1);
	}
}

/* The extent at which the heaviest stage has lost half of its work, beyond which a move is not believable. */
static double largest_extent(const struct loads *loads, const struct graph *graph)
{
	double heaviest = 0;
	for (size_t i = 0; i < graph->ranks.count; i++)
		heaviest = MAX(heaviest, loads->of_stage[i]);

	return heaviest > loads->mean_of_stages ? heaviest / 2 / (heaviest - loads->mean_of_stages) : 0;
}

/* With few micro-batches, an early stage has time to spare even when it has more work, so the best may be above 1. */
static double best_extent(const struct scenario *scenario, const struct loads *loads)
{
	static const double extents[] = { 0.5, 1, 1.5, 2, 2.5, 3 };
	const struct scope all_steps = { 0 };

	double limit = largest_extent(loads, scenario->graph);
	struct replay replay = { 0 };
	double shortest = INFINITY;
	double best = 0;

	for (size_t i = 0; i < COUNT_OF(extents); i++) {
		double extent = MIN(extents[i], limit);
		struct scenario moved = scenario_copy(scenario);
		move_between_stages(&moved, loads, extent);
		double step = step_of_scenario(&replay, &moved, REPLAY_PINNED, &all_steps);
		scenario_free(&moved);
		if (step >= shortest)
			break;

		shortest = step;
		best = extent;
	}

	replay_free(&replay);
	return best;
}

void even_out_stages(struct scenario *scenario)
{
	struct loads loads = measure_loads(scenario->graph);
	move_between_stages(scenario, &loads, best_extent(scenario, &loads));
	loads_free(&loads);
}

/* The kernels of one type that the ranks of a stage run at one place in a step. */
struct like_work {
	double time, ranks;
};

struct like_works {
	struct dictionary places, places_of_ranks;
	VECTOR(struct like_work) all;
	VECTOR(double) of_ranks;
};

struct work_numbers {
	size_t place, on_rank;
};

static struct work_numbers number_work(struct like_works *works, const struct graph *graph,
				       const struct activity *activity)
{
	const struct graph_rank *rank = &graph->ranks.items[activity->rank];
	const struct attribution *attribution = attribution_of_activity(graph, activity);
	struct attribution place = attribution ? *attribution : NO_ATTRIBUTION;
	const struct kernel *calls = kernels_in(rank->groups.records).items;

	int64_t key[] = {
		rank->capture->settings.place[PARALLEL_PP],
		calls ? calls[activity->group].step : NO_ID,
		(intptr_t)signature_of_activity(graph, activity)->texts[SIGNATURE_TYPE],
		place.pass,
		place.layer,
		place.micro_batch,
	};

	struct work_numbers numbers = { .place = NUMBER_FOR(&works->places, key, sizeof(key), works->all,
							    (struct like_work){ 0 }) };
	size_t on_rank[] = { numbers.place, activity->rank };
	numbers.on_rank = NUMBER_FOR(&works->places_of_ranks, on_rank, sizeof(on_rank), works->of_ranks, 0);
	return numbers;
}

typedef bool kernel_choice(const struct signature *signature);

static bool is_chosen(const struct graph *graph, const struct activity *activity, kernel_choice *chooses)
{
	const struct signature *signature = signature_of_activity(graph, activity);

	return signature && activity->total > 0 && chooses(signature);
}

/* Gives each rank the mean time of the ranks that do the like work. */
static void even_out_ranks(struct scenario *scenario, kernel_choice *chooses)
{
	const struct graph *graph = scenario->graph;
	struct like_works works = { 0 };

	EACH(activity, graph->activities) {
		if (!is_chosen(graph, activity, chooses))
			continue;

		struct work_numbers numbers = number_work(&works, graph, activity);
		works.all.items[numbers.place].ranks += works.of_ranks.items[numbers.on_rank] == 0;
		works.all.items[numbers.place].time += (double)activity->total;
		works.of_ranks.items[numbers.on_rank] += (double)activity->total;
	}

	EACH(activity, graph->activities) {
		if (!is_chosen(graph, activity, chooses))
			continue;

		struct work_numbers numbers = number_work(&works, graph, activity);
		const struct like_work *all = &works.all.items[numbers.place];
		scenario->scales[activity - graph->activities.items] *=
			all->time / all->ranks / works.of_ranks.items[numbers.on_rank];
	}

	free(works.all.items);
	free(works.of_ranks.items);
	dictionary_free(&works.places);
	dictionary_free(&works.places_of_ranks);
}

void even_out_experts(struct scenario *scenario)
{
	even_out_ranks(scenario, runs_experts);
}

static bool follows_data(const struct signature *signature)
{
	return !runs_experts(signature) && signature->category != CATEGORY_FUSED_COMMUNICATION;
}

void even_out_data(struct scenario *scenario)
{
	even_out_ranks(scenario, follows_data);
}
