/* The rules of rules.def, each by its name and all in a list. */
#pragma once

#include "findings/rule.h"

#define RULE(name) extern const struct rule name;
#include "findings/rules.def"
#undef RULE

/* They are in running order. */
extern const struct rule *const all_rules[];
extern const size_t all_rule_count;
