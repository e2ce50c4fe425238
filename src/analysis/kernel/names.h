/* What msopprof's launches, pipes and instructions are called, and what those names mean. */
#pragma once

#include "model/selection.h"

/* These are lists for list_has. */
#define TRANSFER_PIPES "MTE1 MTE2 MTE3 FIXP"
#define COMPUTE_PIPES "CUBE VECTOR"

/* Whether it is a flag or a barrier, which stalls a pipe and does no work. */
bool is_wait_instruction(const char *name);

/*
 * The interned name of the launch that a record calls `run`. With several captures it starts with the capture's name.
 * It is NULL for the only launch of the only capture.
 */
const char *launch_name(const struct selection *selection, const struct capture *capture, const char *run);
