/* A host call's stack as fields. */
#pragma once

#include "records/host.h"
#include "table/table.h"

/* From the span outwards, with the user's own frames marked. `span` may be NULL. */
void add_stack_fields(struct table *table, const char *heading, const struct records *host, const struct span *span);
