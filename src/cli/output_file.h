/* What --output does. */
#pragma once

#include "cli/options.h"

/* Whether it names a directory for a report's tables or gather's digests. */
bool writes_directory(const struct invocation *invocation);

/* Says why the output cannot be written, and returns the exit status. */
int refuse_output(const struct invocation *invocation, const char *reason);

/* Runs the command. The file is replaced only if that printed something, and all of it could be written. */
int run_into_output(struct invocation *invocation);
