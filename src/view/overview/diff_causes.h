/* The sentences that say why two sides differ, from the rows of their comparison. */
#pragma once

#include "base/buffer.h"
#include "table/table.h"

/* Adds what the change of the step is mostly due to, and which findings came and went. */
void add_diff_causes(struct buffer *out, struct table *table);
