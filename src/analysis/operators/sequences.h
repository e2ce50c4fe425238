/* Runs of elementwise kernels, and operators that are written out, each of which one fused kernel could replace. */
#pragma once

#include "model/calls/tracks.h"
#include "model/result_cache.h"

/* All the runs of the same operator types. Its times are ns per step and rank. */
struct sequence {
	const char *const *types; /* SEQUENCE_MOST of them, the last ones NULL */
	int64_t count;
	double time;

	/* What fusing saves of each kernel. It spares the longest, and conversions unless the run is an operator
	 * written out. */
	double saved[SEQUENCE_MOST];
};

struct sequences {
	VECTOR(struct sequence) list; /* largest saving first */
	struct dictionary numbers; /* it holds the sequences' lists of types */
	int64_t rank_count;
	bool incomplete; /* some kernel table is cut short or sampled */
};

extern const struct analysis sequences_analysis;

/* NULL if that failed the table. The caller releases it with analysis_release. */
const struct sequences *sequences_of(struct selection *selection);

/* The sequences of one track, in no order and with times per step. The caller frees them with sequences_free. */
struct sequences sequences_of_track(const struct track *track);
void sequences_free(struct sequences *sequences);

/* What fusing saves of all its kernels together. */
double sequence_saving(const struct sequence *sequence);
