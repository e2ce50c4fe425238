/* Where in the model the kernels are that the compute rules speak of. */
#pragma once

#include "analysis/structure/part_pivot.h"
#include "findings/rule.h"

struct model_facts {
	const struct pivot *pivot; /* from part_pivot_of, by whole signatures; NULL without single calls */
};

struct model_facts *model_facts(struct rule_context *context);

extern const struct need needs_parts;

/* Adds to the evidence the parts, module and line that hold most of what the finding's remedy saves. */
void add_places_of_kernels(struct rule_context *context, struct finding *finding);
