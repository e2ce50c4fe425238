/* Turns the sums that the rules give into what the fixes would gain, by replaying the step with their remedies. */
#pragma once

#include "findings/early_graph.h"
#include "findings/rule.h"

/* Gives the findings that have remedies their stakes from a replay, or notes why there is none. False if it did
 * neither. */
bool replay_stakes(struct rule_context *context, struct early_graph *early);

/* Scales the stakes that are sums, if need be, so that all stakes together do not pass the step. */
void cap_summed_stakes(struct findings *findings);
