/* One table on standard output, in the format that was asked for. */
#pragma once

#include "cli/options.h"
#include "output/output.h"
#include "view/query.h"

/* Standard output, as wide as --width, the terminal or COLUMNS says. */
struct page standard_page(const struct invocation *invocation);

/* Prints the table, or else says why there is none. */
enum outcome print_result(const struct invocation *invocation, const struct view *view, const struct result *result);
