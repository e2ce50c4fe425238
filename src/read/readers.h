/*
 * One reader per format. `read_*` adds a file's records; `looks_like_*` recognises a renamed file and leaves no
 * note; `reread_*` gives every column of one call, and is false if the file no longer has that call.
 */
#pragma once

#include "read/reading.h"
#include "table/table.h"

enum read_result read_step_csv(struct reading *reading);
bool looks_like_step_csv(struct reading *reading);

enum read_result read_cluster_step_csv(struct reading *reading);
bool looks_like_cluster_step_csv(struct reading *reading);

enum read_result read_kernel_csv(struct reading *reading);
bool looks_like_kernel_csv(struct reading *reading);
bool reread_kernel_csv(struct reading *reading, const struct kernel *kernel, field_sink *sink, void *context);

enum read_result read_op_statistic(struct reading *reading);
bool looks_like_op_statistic(struct reading *reading);

enum read_result read_communication_json(struct reading *reading);

/* Fills an empty table with any CSV file's own columns and cells. */
enum read_result read_any_csv(struct reading *reading, struct table *table);
