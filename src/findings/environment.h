/* The environment variables that the captures recorded. */
#pragma once

#include "findings/rule.h"

extern const struct need needs_environment;

/* The value in the first capture that sets it, which lasts as long as the table; or NULL. */
const char *environment_value(const struct rule_context *context, const char *name);

bool has_expandable_segments(const struct rule_context *context);

/* Whether TASK_QUEUE_ENABLE is 2, which only the memory records show. */
bool has_second_task_queue(struct rule_context *context);
