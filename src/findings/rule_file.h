/* Thresholds and advice: data/rules.json, with the user's changes. Immutable once loaded. */
#pragma once

#include <stdbool.h>

#include "base/buffer.h"
#include "table/notes.h"

struct rules;

/* `path` may be NULL. Returns NULL, with notes, if that file cannot be used whole. */
struct rules *rules_load(const char *path, struct notes *notes);
void rules_free(struct rules *rules);

/* With a NULL id, a setting of all rules. The key must be one of data/rules.json. */
double rules_number(const struct rules *rules, const char *id, const char *key);
const char *rules_text(const struct rules *rules, const char *id, const char *key);
bool rules_have(const struct rules *rules, const char *id, const char *key);
bool rules_enable(const struct rules *rules, const char *id);
/* "share_pct=5 least_us=20" */
void add_rule_thresholds(struct buffer *out, const struct rules *rules, const char *id);
