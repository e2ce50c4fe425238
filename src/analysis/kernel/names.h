/* What msopprof's launches, pipes and instructions are called, and what those names mean. */
#pragma once

#include "model/selection.h"

/* These are lists for list_has. */
#define TRANSFER_PIPES "MTE1 MTE2 MTE3 FIXP"
#define COMPUTE_PIPES "CUBE VECTOR"

/* Whether it is a flag or a barrier, which stalls a pipe and does no work. */
bool is_wait_instruction(const char *name, const char *pipe);

/* "cube" or "vector", by a core's name, which may be NULL. It is NULL on a chip whose cores are both. */
const char *core_kind(const char *name);

/* The interned name that --run takes for the launch that a record calls `run`. */
const char *launch_path(struct text_pool *pool, const struct capture *capture, const char *run);

/* The launch_path of what launch_name has named. The selection is open. */
const char *path_of_launch(const struct selection *selection, const char *launch);

bool launch_in_scope(const struct selection *selection, const struct capture *capture, const char *run);

/*
 * The interned name of the launch that a record calls `run`. With several captures in scope it is its
 * launch_path. It is NULL for the only launch.
 */
const char *launch_name(const struct selection *selection, const struct capture *capture, const char *run);
