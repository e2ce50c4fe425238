#include "analysis/replay/even_out.h"

#include "analysis/host/host_roles.h"
#include "table/condition.h"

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

/* `type` picks the kernels, and is NULL for all. */
static struct loads measure_loads(const struct graph *graph, const struct test *type)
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

		loads.moves[i] = !type || test_holds(type, (union cell){ .text = signature->texts[SIGNATURE_TYPE] });
		if (loads.moves[i])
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

static bool is_host_time(const struct activity *activity)
{
	if (activity->kind == ACTIVITY_HOST_WORK)
		return cause_is_dispatch(activity->host.cause) || activity->host.cause == IDLE_UNKNOWN;

	return activity->kind == ACTIVITY_GAP || activity->kind == ACTIVITY_HOST_PACE;
}

void even_out_stages(struct scenario *scenario)
{
	const struct graph *graph = scenario->graph;
	struct loads loads = measure_loads(graph, NULL);

	for (size_t i = 0; i < graph->activities.count; i++) {
		const struct activity *activity = &graph->activities.items[i];
		bool moves = loads.moves[i] || is_host_time(activity);
		if (moves && loads.of_stage[activity->rank] > 0)
			scenario->scales[i] *= loads.mean_of_stages / loads.of_stage[activity->rank];
	}

	loads_free(&loads);
}

void even_out_experts(struct scenario *scenario)
{
	const struct graph *graph = scenario->graph;
	struct condition experts = { .column = "type", .relation = RELATION_CONTAINS, .value = "groupedmatmul" };
	struct test type;
	test_prepare(&type, &experts, UNIT_TEXT);
	struct loads loads = measure_loads(graph, &type);

	for (size_t i = 0; i < graph->activities.count; i++) {
		uint32_t rank = graph->activities.items[i].rank;
		if (loads.moves[i])
			scenario->scales[i] *= loads.of_stage[rank] / loads.of_rank[rank];
	}

	loads_free(&loads);
}
