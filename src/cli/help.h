/* What the program prints about itself. */
#pragma once

#include "cli/options.h"

void write_usage(const struct invocation *invocation);

/* Writes a line for each view, with its name first. */
void write_view_list(const struct invocation *invocation);
