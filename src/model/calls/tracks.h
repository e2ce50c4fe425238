/* Each device's calls in time order, for analyses of what follows what. */
#pragma once

#include "model/calls/call_keys.h"
#include "records/call_order.h"
#include "records/tracks.h"

struct track {
	const struct capture *capture;
	const struct records *records;
	const struct job *job; /* the selection's, for long loops to ask; may be NULL */
	int32_t device;
	int64_t rank;
	int64_t steps; /* what per-step figures divide by: 1 at least */
	bool marked; /* its calls have step numbers, so those with none are in no step */
	int64_t origin; /* the start of the device's first call, in scope or not */
	const struct track_total *total; /* a summary that stands in for the calls, or NULL */
	kernel_list calls; /* those in scope that have a start, less carriers; never empty unless there is a total */
};

/* It works as a struct reducer does, with a summary for each track. `reduce` may be NULL. */
struct track_reducer {
	size_t summary_size;
	void (*reduce)(const void *context, const struct track *track, void *summary);
	void (*merge)(void *context, const struct track *track, void *summary);
	bool takes_totals; /* it can do with a summary, which serves if the scope has all steps and times */
};

/* Walks the tracks of the newest capture of each rank. False if that failed the table. */
bool tracks_reduce(struct selection *selection, const struct track_reducer *reducer, void *context);

static inline const struct signature *track_signature(const struct track *track, const struct kernel *call)
{
	return kernel_signature(track->records, call);
}

/* A call's time as a part of the mean step. */
static inline double track_per_step(const struct track *track, const struct kernel *call, double ns)
{
	return track->marked && call->step == NO_ID ? 0 : ns / (double)track->steps;
}
