/* The commands digest and gather. */
#pragma once

#include "cli/options.h"

int run_digest(struct invocation *invocation);
int run_gather(struct invocation *invocation);
