/* The facts behind the communication rules, which also keep a call's time from being charged to two findings. */
#pragma once

#include "analysis/communication/links.h"
#include "analysis/communication/stragglers.h"
#include "findings/rule.h"

struct communication_facts {
	/* These are shared results, and NULL where they could not be had. The stragglers hold the collectives. */
	const struct collectives *collectives;
	const struct stragglers *stragglers;
	const struct links *links;

	VECTOR(struct log_line) log_lines;
	bool has_collectives, has_peers, has_sizes, has_logs;

	/* For each rank's call, the ns that are exposed, come after the last arrival, and are not yet in a finding. */
	double *unclaimed;

	/* The ns per step that are charged to slow ranks. */
	double slow_rank_stake;
};

struct communication_facts *communication_facts(struct rule_context *context);

extern const struct need needs_collectives, needs_peers, needs_transfer_sizes, needs_links, needs_hccl_logs;

/* The ns of a call that a rule may still charge, which the rule then subtracts. */
static inline double *unclaimed_time(const struct communication_facts *facts, const struct rank_call *rank_call)
{
	return &facts->unclaimed[rank_call - facts->collectives->calls.items];
}

/* Takes that many ns from the call's unclaimed time. The running rule's remedy saves them of its transfer. */
void charge_call(struct rule_context *context, const struct rank_call *rank_call, double time);

/* The ns of a call that the running rule's fix could save. Not above 0, or NAN, if it does not apply. */
typedef double call_estimator(const struct rule_context *context, const struct collective_call *call, double unclaimed);

/* What one rule has charged. */
struct call_claim {
	double stake; /* ns per step and rank */
	int64_t calls;
	const struct collective_call *largest; /* NULL if the rule applies to none */
};

/* Charges each call's estimate, as far as its time is unclaimed. */
struct call_claim claim_call_time(struct rule_context *context, call_estimator *estimate);

bool is_in_first_of_several_steps(const struct collectives *collectives, const struct rank_call *rank_call);

/* A name such as "rank 4", which lasts as long as the table. */
const char *rank_label(const struct rule_context *context, const struct rank *rank);

/* Makes a finding's arrivals view show that call across its ranks. */
void show_arrivals(struct rule_context *context, struct finding *finding, const struct rank_call *rank_call);
