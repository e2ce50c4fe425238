/* Replays a graph with some of its activities made faster or slower. One replay is one pass over the edges. */
#pragma once

#include "analysis/replay/graph.h"

/* How long each activity takes, against its measured time. It borrows the graph. */
struct scenario {
	const struct graph *graph;
	double *scales; /* NAN takes the activity's edges out */
	double *savings; /* the shares of its time that findings save, which add up where scales multiply */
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

/* The mean length in ns of the scope's steps, over the ranks. NAN if the scope has none. */
double replayed_step(const struct replay *replay, const struct scope *scope);

/* Runs the scenario and gives its step. */
double step_of_scenario(struct replay *replay, const struct scenario *scenario, enum replay_mode mode,
			const struct scope *scope);
