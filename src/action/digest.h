/* Reduces captures to a digest. */
#pragma once

#include <stdio.h>

#include "model/selection.h"

/* Digests the job's captures in scope, whatever their status. Notes and any failure go to stderr. */
enum outcome write_digest(FILE *out, const struct dataset_options *input, const struct scope *scope,
			  struct text_pool *pool);
