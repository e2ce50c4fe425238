/* Chooses the captures whose host calls are read, when those of all would be too large. */
#pragma once

#include "model/selection.h"

/* Whether the host calls of all the captures are few enough to be read for one question. */
bool host_calls_fit(const struct selection *selection);

/*
 * Keeps the captures with the most free time whose host calls fit, and returns how many. If a byte budget allows not
 * even one, it keeps all and returns 0. It reads the step times through `fork`, which is a fork of the selection.
 */
size_t keep_idlest_captures(struct selection *selection, struct selection *fork);

/* The size of the files that hold the captures' host calls. */
int64_t host_call_bytes(const struct selection *selection);
