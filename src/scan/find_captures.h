/* Searches the inputs for captures, loose files and digests. */
#pragma once

#include "scan/inputs.h"

/* The paths are interned. */
typedef VECTOR(const char *) digest_paths;

/*
 * Adds the captures to the survey, not yet examined, and returns the digests, whose items the caller frees.
 * `encoding` and `job` may be NULL.
 */
digest_paths find_captures(struct survey *survey, struct survey_inputs inputs, const char *encoding,
			   struct text_pool *pool, const struct job *job);
