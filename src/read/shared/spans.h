/* For readers of host calls. */
#pragma once

#include "records/host.h"

/* Leaves out one with no name or impossible times. */
void add_span(struct records *records, struct span span);
/* Once all are there: puts them in order, and gives each its parent. */
void nest_spans(struct records *records);

/* Takes NULL. */
bool is_copy_task(const char *task_type);
