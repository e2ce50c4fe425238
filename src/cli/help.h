/* What the program prints about itself. */
#pragma once

#include "cli/options.h"
#include "output/output.h"

/* Standard output, as wide as --width, the terminal or COLUMNS says. */
struct page standard_page(const struct invocation *invocation);

void write_usage(const struct invocation *invocation);

/* A view to a line, its name first. */
void write_view_list(const struct invocation *invocation);
