/* What the program prints about itself. */
#pragma once

#include "cli/options.h"

void write_usage(const struct invocation *invocation);

/* A view to a line, its name first. */
void write_view_list(const struct invocation *invocation);
