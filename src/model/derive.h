/* Records that a capture has no file for, worked out from others that it has. */
#pragma once

#include "read/reading.h"

enum read_result derive_steps(struct reading *reading, const struct records *kernels);
enum read_result derive_collectives(struct reading *reading, const struct records *kernels);
/* From exchanges, which have no steps. */
enum read_result derive_links(struct reading *reading, const struct records *from);
enum read_result derive_api_totals(struct reading *reading, const struct records *from);
/* Adds an iteration, with no phase yet, for each step of the records' own kernels. */
void split_iterations(struct records *records);
