/* Gathers a file's samples into profiles and frames. */
#pragma once

#include "base/dictionary.h"
#include "read/reading.h"
#include "records/cpu.h"

/* Starts zeroed but for `reading`. */
struct profiler {
	struct reading *reading;
	struct dictionary events, frames;
};

/* The number of the file's profile of that event, which may be NULL. */
uint32_t profile_for(struct profiler *profiler, const char *event);
/* The number of the frame with those texts, profile and parent. Its weights are added, the self one to the whole too.
 */
uint32_t add_frame(struct profiler *profiler, struct stack_frame frame);
/* Frees it. Unless the file failed, the result is whether it had any frames. */
enum read_result profiler_finish(struct profiler *profiler, enum read_result result);
