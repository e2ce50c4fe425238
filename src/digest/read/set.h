/* The digests among the input. */
#pragma once

#include "scan/survey.h"

/* Adds their captures to the others, but none that is there already, as itself or from a newer digest. */
void survey_add_digests(struct survey *survey, const char *const *paths, size_t count, struct text_pool *pool,
			unsigned threads);
