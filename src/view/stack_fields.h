/* A host call's stack as fields. */
#pragma once

#include "records/host.h"
#include "table/table.h"

/* Lists the calls from the span outwards, and marks the frames of the user's code. `span` may be NULL. */
void add_stack_fields(struct table *table, const char *heading, const struct records *host, const struct span *span);
