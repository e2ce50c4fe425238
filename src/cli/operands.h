/* The words of a command line that are no options. */
#pragma once

#include "cli/options.h"

/* Sets the view and the paths. False, with a message, for wrong usage. */
bool take_operands(struct invocation *invocation);
