#include "analysis/replay/what_if.h"

#include <math.h>

#include "base/sort.h"
#include "base/sums.h"

/* Two answers disagree if they differ by more than both these shares: of the larger, and of the step. */
#define MOST_DISAGREEMENT 0.25
#define LEAST_TELLING_SHARE 0.03

static bool has_input_peers(const struct graph *graph)
{
	EACH(peer, graph->peers)
		if (peer->stays_as_measured)
			return true;

	return false;
}

static double step_with_all_on_time(struct baseline *baseline, const struct scenario *scenario)
{
	struct scenario on_time = scenario_copy(scenario);
	EACH(peer, baseline->graph->peers)
		set_peer_policy(&on_time, peer, UNCAPTURED_ON_TIME);

	double step = step_of_scenario(&baseline->replay, &on_time, REPLAY_PINNED, baseline->scope);
	scenario_free(&on_time);
	return step;
}

struct baseline baseline_of(const struct graph *graph, const struct scope *scope)
{
	struct baseline baseline = { .graph = graph, .scope = scope, .free_step = NAN, .on_time_step = NAN };
	struct scenario unchanged = scenario_new(graph, UNCAPTURED_AS_MEASURED);

	if (graph_has_tier(graph, TIER_HOST))
		baseline.free_step = step_of_scenario(&baseline.replay, &unchanged, REPLAY_FREE, scope);
	if (has_input_peers(graph))
		baseline.on_time_step = step_with_all_on_time(&baseline, &unchanged);
	baseline.step = step_of_scenario(&baseline.replay, &unchanged, REPLAY_PINNED, scope);

	scenario_free(&unchanged);
	return baseline;
}

void baseline_free(struct baseline *baseline)
{
	replay_free(&baseline->replay);
}

double saved_by(struct baseline *baseline, const struct scenario *scenario)
{
	return baseline->step - step_of_scenario(&baseline->replay, scenario, REPLAY_PINNED, baseline->scope);
}

struct prediction predict(struct baseline *baseline, const struct scenario *scenario)
{
	struct prediction prediction = { .saved = saved_by(baseline, scenario), .saved_on_time = NAN };
	prediction.path = path_split_of(&baseline->replay, baseline->scope);

	double second = prediction.saved;
	if (!isnan(baseline->free_step))
		second = baseline->free_step -
			 step_of_scenario(&baseline->replay, scenario, REPLAY_FREE, baseline->scope);
	prediction.least_saved = MIN(prediction.saved, second);
	prediction.most_saved = MAX(prediction.saved, second);

	double spread = prediction.most_saved - prediction.least_saved;
	double larger = MAX(fabs(prediction.saved), fabs(second));
	prediction.trusted = spread <= MOST_DISAGREEMENT * larger || spread <= LEAST_TELLING_SHARE * baseline->step;

	if (!isnan(baseline->on_time_step))
		prediction.saved_on_time = baseline->on_time_step - step_with_all_on_time(baseline, scenario);
	return prediction;
}

static void add_costliest_types(change_texts *changes, const struct graph *graph, struct text_pool *pool)
{
	enum { MOST_TYPES = 6 };

	struct sums types = { 0 };
	EACH(activity, graph->activities) {
		const struct signature *signature = signature_of_activity(graph, activity);
		if (signature && signature->texts[SIGNATURE_TYPE])
			*sum_for(&types, signature->texts[SIGNATURE_TYPE]) += (double)activity->total;
	}

	struct keyed *order = sums_in_order(&types);
	for (size_t i = 0; i < MIN(types.totals.count, MOST_TYPES); i++)
		VECTOR_PUSH(*changes, intern_format(pool, "type=%s:2", sums_text(&types, order[i].index)));

	free(order);
	sums_free(&types);
}

/* The captured rank that has most of the critical path, if the path prefers it to the others. */
static void add_pacing_rank(change_texts *changes, struct baseline *baseline, struct text_pool *pool)
{
	const struct graph *graph = baseline->graph;
	struct scenario unchanged = scenario_new(graph, UNCAPTURED_AS_MEASURED);
	replay_run(&baseline->replay, &unchanged, REPLAY_PINNED);
	scenario_free(&unchanged);

	struct sums ranks = { 0 };
	path_parts parts = path_totals(&baseline->replay, baseline->scope);
	EACH(part, parts)
		if (part->capture && part->rank != NONE && part->cause != PATH_TRANSFER)
			*sum_for(&ranks, intern_format(pool, "on-time:%" PRId64, part->rank)) += part->time;

	struct keyed *order = sums_in_order(&ranks);
	if (ranks.totals.count && graph->ranks.count > 1)
		VECTOR_PUSH(*changes, sums_text(&ranks, order[0].index));

	free(order);
	free(parts.items);
	sums_free(&ranks);
}

static bool has_conversions(const struct graph *graph)
{
	EACH(activity, graph->activities) {
		const struct signature *signature = signature_of_activity(graph, activity);
		if (signature && signature->category == CATEGORY_CONVERSION)
			return true;
	}

	return false;
}

change_texts usual_changes(struct baseline *baseline, struct text_pool *pool)
{
	const struct graph *graph = baseline->graph;
	change_texts changes = { 0 };
	VECTOR_PUSH(changes, "host:2");
	VECTOR_PUSH(changes, "host:inf");
	VECTOR_PUSH(changes, "class=compute:2");
	if (graph->transfers.count) {
		VECTOR_PUSH(changes, "network:2");
		VECTOR_PUSH(changes, "network:inf");
	}

	add_costliest_types(&changes, graph, pool);
	if (has_conversions(graph))
		VECTOR_PUSH(changes, "category=conversion:inf");

	if (pipeline_of(graph).stages > 1)
		VECTOR_PUSH(changes, "layers:best");

	add_pacing_rank(&changes, baseline, pool);
	EACH(peer, graph->peers)
		if (peer->stays_as_measured)
			VECTOR_PUSH(changes, intern_format(pool, "on-time:%" PRId64, peer->number));
	if (graph->peers.count > 1 || (graph->peers.count && !has_input_peers(graph)))
		VECTOR_PUSH(changes, "on-time:all");

	return changes;
}
