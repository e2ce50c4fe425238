/* Runs of elementwise kernels that repeat, each of which one fused kernel could replace. */
#pragma once

#include "model/calls/tracks.h"

/* Times are ns per step and rank. */
struct sequence {
	const char *const *types; /* SEQUENCE_MOST of them, the last ones NULL */
	int64_t count;
	double time;
	double saved[SEQUENCE_MOST]; /* by kernel: all but the longest of each run, and conversions, which have their
					own rule */
};

/* Starts zeroed. */
struct sequences {
	struct dictionary known;
	VECTOR(struct sequence) list; /* largest saving first */
	int64_t rank_count;
};

/* False if that failed the table. */
bool sequences_find(struct sequences *sequences, struct selection *selection);
/* Adds those of one track, with times per step. */
void sequences_of_track(struct sequences *sequences, const struct track *track);
void sequences_free(struct sequences *sequences);
double sequence_saving(const struct sequence *sequence);
void add_sequence_types(struct buffer *out, const struct sequence *sequence, const char *separator);
