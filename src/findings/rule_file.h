/* The thresholds and advice in force: those that the rules declare, with the changes of the user's rule file. */
#pragma once

#include <stdbool.h>

#include "base/buffer.h"
#include "table/notes.h"

/* They are immutable once loaded. */
struct rules;

/* `path` may be NULL. Returns NULL, with notes, if that file cannot be used whole. */
struct rules *rules_load(const char *path, struct notes *notes);
void rules_free(struct rules *rules);

/* A NULL id stands for the thresholds that all rules share. A key that is not declared aborts the program. */
double rules_number(const struct rules *rules, const char *id, const char *key);

/* The advice under that key, translated. A key that is not declared aborts the program. */
const char *rules_text(const struct rules *rules, const char *id, const char *key);

bool rules_have(const struct rules *rules, const char *id, const char *key);
bool rules_enable(const struct rules *rules, const char *id);

/* Adds the rule's thresholds in the form "share_pct=5 least_us=20". */
void add_rule_thresholds(struct buffer *out, const struct rules *rules, const char *id);
