/* Finding the host's calls by thread and time. */
#pragma once

#include "records/host.h"

/* The innermost span of that thread that is open then, or NULL. */
const struct span *span_at(const struct records *host, int64_t thread, int64_t time);
/* When that thread's next span after then starts, or INT64_MAX. */
int64_t next_span_start(const struct records *host, int64_t thread, int64_t time);
/* NULL if it has none. */
const struct span *span_parent(const struct records *host, const struct span *span);
