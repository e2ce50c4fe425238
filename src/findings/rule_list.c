#include "findings/rule_list.h"

const struct rule *const all_rules[] = {
#define RULE(name) &(name),
#include "findings/rules.def"
#undef RULE
};

const size_t all_rule_count = COUNT_OF(all_rules);
