/* The facts behind the communication rules, which also keep a call's time from being charged to two findings. */
#pragma once

#include "analysis/communication/links.h"
#include "analysis/communication/stragglers.h"
#include "findings/rule.h"

struct communication_facts {
	struct meetings meetings;
	struct stragglers stragglers;
	struct links links;
	VECTOR(struct log_line) log_lines;
	bool has_collectives, has_peers, has_sizes, has_links, has_logs;

	/* For each rank's call, the ns that are exposed, come after the last arrival, and are not yet in a finding. */
	double *unclaimed;

	/* The ns per step that are charged to slow ranks. */
	double slow_rank_stake;
};

struct communication_facts *communication_facts(struct rule_context *context);

extern const struct need needs_collectives, needs_peers, needs_transfer_sizes, needs_links, needs_hccl_logs;

/* The collective that one rank's call is a part of. */
static inline const struct meeting *collective_of(const struct meetings *matched, const struct attendance *rank_call)
{
	return &matched->list.items[rank_call->meeting];
}

/* The ns of that call that a rule may still charge, which the rule then subtracts. */
static inline double *unclaimed_time(const struct communication_facts *facts, const struct attendance *rank_call)
{
	return &facts->unclaimed[rank_call - facts->meetings.attendances.items];
}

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

/* A name such as "rank 4", which lasts as long as the table. */
const char *rank_label(const struct rule_context *context, const struct party *rank);

/* Makes a finding's arrivals view show that call across its ranks. */
void show_arrivals(struct rule_context *context, struct finding *finding, const struct attendance *rank_call);
