/* Records that a capture has no file for, worked out from others that it has. */
#pragma once

#include "read/reading.h"

enum read_result derive_steps(struct reading *reading, const struct records *kernels);
enum read_result derive_collectives(struct reading *reading, const struct records *kernels);

/* The links have no steps, since exchanges have none. */
enum read_result derive_links(struct reading *reading, const struct records *exchanges);

enum read_result derive_api_totals(struct reading *reading, const struct records *spans);

/* Adds an iteration, with no phase yet, for each step of the kernels in these records. */
void split_iterations(struct records *records);
