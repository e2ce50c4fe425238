/* What a host call's name says about why a device would idle during it. */
#pragma once

#include "records/host.h"
#include "records/tracks.h"

/* IDLE_UNKNOWN for a call whose name says nothing of it. */
enum idle_cause cause_named_by(const struct span *span);

/* Whether it is the range that the profiler puts around a step. */
bool is_step_mark(const struct span *span);

/* The thread with the most framework calls; NONE where that might be another rank's. */
int64_t main_thread_of(const struct records *host);

/* Whether that thread spent half of the stretch in a call that names a cause, such as a compilation. */
bool does_named_work(const struct records *host, int64_t thread, int64_t from, int64_t to);
