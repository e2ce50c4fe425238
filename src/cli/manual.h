/* The manual for a host without man: its pages as plain text, whole or a section at a time. */
#pragma once

#include "cli/options.h"

int run_help(struct invocation *invocation);

/* Adds the name of every topic, with a space before each. */
void add_manual_topics(struct buffer *out);
