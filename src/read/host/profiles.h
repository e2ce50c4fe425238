/* Gathers a file's samples into profiles and frames. */
#pragma once

#include "base/dictionary.h"
#include "read/reading.h"
#include "records/cpu.h"

/* It starts zeroed but for `reading`. */
struct profiler {
	struct reading *reading;
	struct dictionary events, frames;
};

/* The number of the file's profile of that event, which may be NULL. */
uint32_t profile_for(struct profiler *profiler, const char *event);

/*
 * Adds the weights to the frame with those texts, profile and parent, and returns its number. The self weight is
 * also added to the profile's whole. The texts need not be interned.
 */
uint32_t add_frame(struct profiler *profiler, struct stack_frame frame);

/* Frees the profiler. A file with any frames is done; one without has failed if it had a fault, and is else absent. */
enum read_result profiler_finish(struct profiler *profiler, enum read_result result);
