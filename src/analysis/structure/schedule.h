/* The passes that each rank runs in a replay, and the waits between them. Times are ns on the graph's clock. */
#pragma once

#include "analysis/replay/reschedule.h"

/* Warm-up and drain are what a stage would wait even if all stages were as fast as it is. */
enum wait_kind { WAIT_NONE, WAIT_WARM_UP, WAIT_IMBALANCE, WAIT_DRAIN, WAIT_KIND_COUNT };

/* A pass, or a wait between two. */
struct schedule_entry {
	const struct graph_rank *rank; /* NULL in a simulated schedule */
	int64_t stage, step; /* the stage is NONE without a pipeline */
	enum pass pass; /* PASS_UNKNOWN for a wait */
	enum wait_kind wait;
	int64_t micro_batch, layers; /* NONE where they do not apply */
	double start, end;
};

/* The times are means over the stage's ranks and their batches. */
struct stage_summary {
	int64_t stage, ranks;
	int64_t layers, micro_batches; /* NONE unless all its batches agree */
	double forward, backward; /* of one pass */
	double waits[WAIT_KIND_COUNT];
	double length; /* of its passes and waits together */
	double batches; /* how many were summed */
};

struct schedule {
	struct pipeline pipeline; /* with the replay's change */
	VECTOR(struct schedule_entry) entries; /* in order of stage, rank and start */
	VECTOR(struct stage_summary) stages; /* in their order */
	bool simulated; /* the replay changes the pipeline, so these are one simulated batch */
	bool has_waits; /* the ranks are stages of a pipeline */
	bool lacks_first_stage; /* so the waits before a stage's first pass and after its last are not known */
};

/* It borrows the graph. */
struct schedule schedule_of(const struct replay *replay, const struct scope *scope);
void schedule_free(struct schedule *schedule);

/* The mean of all stages. Only its times are set. */
struct stage_summary mean_stage(const struct schedule *schedule);

double stage_wait(const struct stage_summary *stage);

/* NULL for WAIT_NONE. */
const char *wait_kind_name(enum wait_kind kind);
