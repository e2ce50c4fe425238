/*
 * How each sort of option value is read. These functions store the value at `field` and return NULL,
 * or return the words for what the option takes instead.
 */
#pragma once

#include "cli/options.h"

const char *take_flag(struct invocation *invocation, void *field, const char *value);
const char *take_text(struct invocation *invocation, void *field, const char *value);
const char *take_list(struct invocation *invocation, void *field, const char *value);
const char *take_count(struct invocation *invocation, void *field, const char *value);
const char *take_size(struct invocation *invocation, void *field, const char *value);
const char *take_percent(struct invocation *invocation, void *field, const char *value);
const char *take_real(struct invocation *invocation, void *field, const char *value);
const char *take_window(struct invocation *invocation, void *field, const char *value);
const char *take_phase(struct invocation *invocation, void *field, const char *value);
const char *take_language(struct invocation *invocation, void *field, const char *value);
const char *take_demo(struct invocation *invocation, void *field, const char *value);
const char *take_format(struct invocation *invocation, void *field, const char *value);
const char *take_analysis(struct invocation *invocation, void *field, const char *value);
const char *take_filter(struct invocation *invocation, void *field, const char *value);
const char *take_change(struct invocation *invocation, void *field, const char *value);
const char *take_chip(struct invocation *invocation, void *field, const char *value);
