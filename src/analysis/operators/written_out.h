/* Operators that have a fused kernel, and that a model has written out as a run of simple ones. */
#pragma once

#include "model/calls/tracks.h"

enum written_out { WRITTEN_NORM, WRITTEN_ROTARY, WRITTEN_SWIGLU, WRITTEN_OUT_COUNT };

struct written_run {
	size_t first, length; /* among a track's calls */
};

typedef VECTOR(struct written_run) written_runs;

/* They are in order, and do not overlap. The caller frees the list. */
written_runs find_written_runs(const struct track *track);

/* Which operator a sequence's types spell, or WRITTEN_OUT_COUNT. */
enum written_out written_out_as(const char *const types[SEQUENCE_MOST]);
