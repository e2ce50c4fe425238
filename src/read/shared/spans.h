/* What the readers of host calls share. */
#pragma once

#include "records/host.h"

/* Adds a span, unless it has no name or impossible times. */
void add_span(struct records *records, struct span span);

/* Puts the spans in order and gives each its parent, once all are there. */
void nest_spans(struct records *records);

/* The type may be NULL. */
bool is_copy_task(const char *task_type);
