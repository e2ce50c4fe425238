/* Finds the host's calls by thread and time. */
#pragma once

#include "records/host.h"

/* The innermost span of that thread that is open at that time, or NULL. */
const struct span *span_at(const struct records *host, int64_t thread, int64_t time);

/* The start of that thread's first span after that time, or INT64_MAX. */
int64_t next_span_start(const struct records *host, int64_t thread, int64_t time);
