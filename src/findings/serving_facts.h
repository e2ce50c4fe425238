/* The iterations of a serving job, for the rules on its latency and on decoding. */
#pragma once

#include "analysis/steps/latency.h"
#include "findings/rule.h"

struct serving_facts {
	const struct latency *latency; /* NULL without iterations */
	int64_t decode_tokens; /* the most in a decode iteration, or 0 */
};

struct serving_facts *serving_facts(struct rule_context *context);

extern const struct need needs_iterations;
