#include "analysis/replay/replay.h"

#include <math.h>
#include <string.h>

#include "analysis/replay/reschedule.h"

bool changes_pipeline(const struct pipeline_change *change)
{
	return change->stages || change->best_split || change->micro_batches;
}

void set_peer_policy(struct scenario *scenario, const struct uncaptured_peer *peer, enum uncaptured_policy policy)
{
	bool is_input = policy == UNCAPTURED_AS_MEASURED && peer->stays_as_measured;
	bool is_late = policy != UNCAPTURED_ON_TIME && !is_input;

	scenario->scales[peer->arrival] = is_input ? 1 : NAN;
	scenario->scales[peer->lateness] = is_late ? 1 : NAN;
}

static struct scenario empty_scenario(const struct graph *graph)
{
	return (struct scenario){
		.graph = graph,
		.scales = allocate(graph->activities.count, sizeof(double)),
		.savings = allocate(graph->activities.count, sizeof(double)),
		.least_savings = allocate(graph->activities.count, sizeof(double)),
	};
}

struct scenario scenario_new(const struct graph *graph, enum uncaptured_policy policy)
{
	struct scenario scenario = empty_scenario(graph);
	for (size_t i = 0; i < graph->activities.count; i++)
		scenario.scales[i] = 1;

	EACH(peer, graph->peers)
		set_peer_policy(&scenario, peer, policy);
	return scenario;
}

struct scenario scenario_copy(const struct scenario *scenario)
{
	struct scenario copy = empty_scenario(scenario->graph);
	size_t bytes = scenario->graph->activities.count * sizeof(double);
	memcpy(copy.scales, scenario->scales, bytes);
	memcpy(copy.savings, scenario->savings, bytes);
	memcpy(copy.least_savings, scenario->least_savings, bytes);
	copy.pipeline_change = scenario->pipeline_change;
	return copy;
}

void scenario_free(struct scenario *scenario)
{
	free(scenario->scales);
	free(scenario->savings);
	free(scenario->least_savings);
}

static void set_weightings(struct replay *replay, const struct scenario *scenario)
{
	for (size_t i = 0; i < replay->graph->activities.count; i++) {
		const struct activity *activity = &replay->graph->activities.items[i];
		double saving = MAX(scenario->savings[i], scenario->least_savings[i]);
		double factor = scenario->scales[i] * MAX(1 - saving, 0);

		if (replay->mode == REPLAY_FREE && activity->kind == ACTIVITY_LATENCY)
			replay->weightings[i] = (struct weighting){ .constant = (double)activity->usual * factor };
		else
			replay->weightings[i] = (struct weighting){ .factor = factor };
	}
}

/* An edge that is taken out gives NAN, which is never the later of two times. */
static void set_times(struct replay *replay)
{
	const struct graph *graph = replay->graph;
	const struct edge *edge = graph->edges.items;
	double *times = replay->times;
	double remainder_factor = replay->mode == REPLAY_PINNED ? 1 : 0;

	times[0] = 0;
	for (size_t node = 1; node < graph->nodes.count; node++) {
		const struct edge *end = graph->edges.items + graph->edge_ends[node];
		double remainder = (double)graph->remainders[node] * remainder_factor;
		double latest = 0;

		for (; edge < end; edge++) {
			double ready = times[edge->from] + replayed_weight(replay, edge) + remainder;
			latest = ready > latest ? ready : latest;
			remainder = 0;
		}
		times[node] = latest;
	}
}

void replay_run(struct replay *replay, const struct scenario *scenario, enum replay_mode mode)
{
	const struct graph *graph = scenario->graph;
	if (!replay->times) {
		replay->graph = graph;
		replay->weightings = allocate(graph->activities.count, sizeof(*replay->weightings));
		replay->times = allocate(graph->nodes.count, sizeof(*replay->times));
	}

	replay->mode = mode;
	replay->pipeline_change = scenario->pipeline_change;
	set_weightings(replay, scenario);
	set_times(replay);
}

void replay_free(struct replay *replay)
{
	free(replay->weightings);
	free(replay->times);
	*replay = (struct replay){ 0 };
}

bool window_is_in_scope(const struct step_window *window, const struct scope *scope)
{
	return scope_has_step(scope, window->id) && scope_has_phase(scope, window->phase);
}

bool rank_step_is_in_scope(const struct graph_rank *rank, int32_t step, const struct scope *scope)
{
	if (step == NO_ID && rank->windows.count && rank->windows.items[0].id != NONE)
		return false;

	const struct iteration *iteration = records_iteration(rank->groups.records, rank->device, wide_id(step));
	return scope_has_step(scope, wide_id(step)) &&
	       scope_has_phase(scope, iteration ? iteration->phase : PHASE_UNKNOWN);
}

double replayed_step(const struct replay *replay, const struct scope *scope)
{
	double sum = 0;
	double ranks = 0;

	EACH(rank, replay->graph->ranks) {
		double length = 0;
		int64_t steps = 0;
		EACH(window, rank->windows) {
			if (window_is_in_scope(window, scope)) {
				length += replay->times[window->end] - replay->times[window->start];
				steps += window->steps;
			}
		}

		if (steps) {
			sum += length / (double)steps;
			ranks++;
		}
	}

	if (!ranks)
		return NAN;

	struct rescheduling changed;
	if (changes_pipeline(&replay->pipeline_change) && reschedule(&changed, replay, scope))
		return sum / ranks + changed.growth;
	return sum / ranks;
}

double step_of_scenario(struct replay *replay, const struct scenario *scenario, enum replay_mode mode,
			const struct scope *scope)
{
	replay_run(replay, scenario, mode);
	return replayed_step(replay, scope);
}
