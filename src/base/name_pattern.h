/* Patterns over a run of names. */
#pragma once

#include "base/common.h"

/* The name `offset` places into the run, or NULL past its end. */
typedef const char *name_source(const void *run, size_t offset);

/*
 * How many names the pattern takes from the start of the run, or 0 if it does not fit. A pattern is names in order, as
 * in "?add mul|div softmax": a | sets alternatives apart, and a ? marks one that may be absent.
 */
size_t matched_names(const char *pattern, name_source *name_at, const void *run);
