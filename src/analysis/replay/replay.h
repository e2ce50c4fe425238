/* Replays a graph with some of its activities made faster or slower. One replay is one pass over the edges. */
#pragma once

#include "analysis/replay/pipeline.h"

/* A change to the pipeline's shape, which reschedule.h predicts. Zeroed, it changes nothing. */
struct pipeline_change {
	int32_t stages; /* how many of `layers` are set */
	int32_t layers[MOST_STAGES];
	bool best_split; /* unless they are set, the layers go where the step is shortest */
	int32_t micro_batches;
};

bool changes_pipeline(const struct pipeline_change *change);

/* How long each activity takes, against its measured time. It borrows the graph. */
struct scenario {
	const struct graph *graph;
	double *scales; /* NAN takes the activity's edges out */
	double *savings; /* the shares of its time that findings save, which add up where scales multiply */
	double *least_savings; /* the most that any one of those findings would save by itself */
	struct pipeline_change pipeline_change;
};

enum uncaptured_policy {
	UNCAPTURED_AS_MEASURED, /* a rank that was very late arrives when it did, whatever the others gain */
	UNCAPTURED_ALIKE, /* every uncaptured rank gains what the others do, and stays as far behind them */
	UNCAPTURED_ON_TIME,
};

/* Nothing is changed yet. */
struct scenario scenario_new(const struct graph *graph, enum uncaptured_policy policy);
struct scenario scenario_copy(const struct scenario *scenario);
void scenario_free(struct scenario *scenario);

void set_peer_policy(struct scenario *scenario, const struct uncaptured_peer *peer, enum uncaptured_policy policy);

enum replay_mode {
	REPLAY_PINNED, /* with nothing changed, it gives the measured times */
	REPLAY_FREE, /* latencies are their medians, and what nothing explains is left out */
};

/* What one activity does to the weight of each of its edges. */
struct weighting {
	double factor, constant;
};

/* The result of one pass, and the room for the next. It starts zeroed. */
struct replay {
	const struct graph *graph;
	enum replay_mode mode;
	struct weighting *weightings;
	double *times; /* of each node, in ns */
	struct pipeline_change pipeline_change; /* it is in the step's length, but not in those times */
};

void replay_run(struct replay *replay, const struct scenario *scenario, enum replay_mode mode);
void replay_free(struct replay *replay);

/* The edge's weight in the replay, without any remainder. NAN if it is taken out. */
static inline double replayed_weight(const struct replay *replay, const struct edge *edge)
{
	const struct weighting *weighting = &replay->weightings[edge->activity];
	return (double)edge->weight * weighting->factor + weighting->constant;
}

bool window_is_in_scope(const struct step_window *window, const struct scope *scope);

/* For the step of a call. One that has none is in no step, unless the rank has no steps at all. */
bool rank_step_is_in_scope(const struct graph_rank *rank, int32_t step, const struct scope *scope);

/* The mean length in ns of the scope's steps, over the ranks. NAN if the scope has none. */
double replayed_step(const struct replay *replay, const struct scope *scope);

/* Runs the scenario and gives its step. */
double step_of_scenario(struct replay *replay, const struct scenario *scenario, enum replay_mode mode,
			const struct scope *scope);
