/* The facts behind the communication rules, and the ledger that charges a call's time to one finding. */
#pragma once

#include "analysis/communication/links.h"
#include "analysis/communication/stragglers.h"
#include "findings/inquiry.h"

struct communication {
	struct meetings meetings;
	struct stragglers stragglers;
	struct links links;
	double *unclaimed; /* ns of each attendance: exposed, after the last arrival, and not yet in a finding */
	double slow_stake; /* of all slow ranks */
	VECTOR(struct log_line) log_lines;
};

/* The ns of a call that the running rule's fix could save. Not above 0, or NAN, if it does not apply. */
typedef double call_estimator(const struct inquiry *inquiry, const struct attendance *own, double unclaimed);

struct call_claim {
	double stake;
	int64_t calls;
	const struct attendance *largest; /* NULL if the rule applies to none */
};

struct call_claim claim_calls(const struct inquiry *inquiry, struct communication *facts, call_estimator *estimate);
/* "rank 4" */
const char *party_text(const struct inquiry *inquiry, const struct party *party);
/* Leads a finding to that call across its ranks. */
void show_arrivals(const struct inquiry *inquiry, const struct communication *facts, struct finding *finding,
		   const struct attendance *own);

typedef void communication_rule(struct inquiry *inquiry, void *facts);

/* waiting_rules.c */
communication_rule find_slow_ranks, find_uncaptured_wait, find_pipeline_wait, find_expert_imbalance, find_log_errors;
/* transfer_rules.c */
communication_rule find_retransmission, find_outlier_call, find_slow_link, find_misaligned_sizes, find_small_packets,
	find_low_bandwidth, find_poor_overlap;
