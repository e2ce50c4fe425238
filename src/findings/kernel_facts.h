/* What the rules on a single kernel share: its longest launch, and what the fixes so far have made of it. */
#pragma once

#include "analysis/kernel/utilisation.h"
#include "findings/rule.h"

struct kernel_facts {
	struct utilisations launches;

	/* These are NULL if there are no cores. */
	const struct utilisation *launch;
	const struct core *slowest;
	const struct core *mean; /* the working core of the limiting kind */

	/* The mean core once the earlier findings are fixed. It has its own pipes, so that time is charged once. */
	struct core fixed;
	double scale; /* the share of its work that is left to it, once all cores have some */
};

struct kernel_facts *kernel_facts(struct rule_context *context);

extern const struct need needs_cores, needs_core_times;

/*
 * Sets the latest finding's stake to what the kernel gains if a pipe of the mean core works so many ns less. With a
 * NULL pipe, that time is taken out of the waits. The core never gets shorter than its busiest pipe.
 */
void charge_kernel_time(struct rule_context *context, const char *pipe, double ns);

/* Leaves that share of the mean core's work to it. */
void spread_kernel_work(struct kernel_facts *facts, double share);

/* Narrows the latest finding's view to the launch that was judged. */
void show_launch(struct rule_context *context);
