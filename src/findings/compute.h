/* The facts behind the compute rules, and the ledger that charges a kernel's time to one finding. */
#pragma once

#include "analysis/operators/efficiency.h"
#include "analysis/operators/frequency.h"
#include "analysis/operators/sequences.h"
#include "findings/inquiry.h"

/* Like calls: one type on one kind of input. Times are ns per step and rank. */
struct suspect {
	const struct group *group;
	const char *const *texts; /* of its signature */
	enum category category;
	double time, mean; /* the mean is that of a call */
	double type_time; /* of all that share its type */
	struct efficiency efficiency;
	enum bound bound;
	double busy; /* of its busiest pipe, or NAN */

	double claimed; /* by earlier rules */
	double stake; /* of the latest claim */
};

struct compute {
	struct pivot pivot;
	VECTOR(struct suspect) suspects;
	struct sequences sequences;
	struct frequency_loss frequency;
};

/* The share of a suspect's time that the running rule's fix could save. Not above 0, or NAN, if it does not apply. */
typedef double estimator(const struct inquiry *inquiry, const struct compute *compute, const struct suspect *suspect);

struct claim {
	double stake, time, share_pct; /* the share is that of their time in all computing */
	size_t groups;
	const struct suspect *largest; /* by stake; NULL if the rule applies to none */
	const char *types; /* the main ones with their times: "Cast 3.1 ms, TransData 1.0 ms" */
};

/* Takes, of each suspect, what the estimate has above that of earlier rules, unless their share is below `least_pct`.
 */
struct claim claim_time(struct inquiry *inquiry, struct compute *compute, estimator *estimate, double least_pct);
/* Leads the latest finding to the latest claim's suspects in that view, by type or also by shapes. */
void show_suspects(struct inquiry *inquiry, const struct compute *compute, struct finding *finding, const char *view,
		   bool by_shapes);
const char *brief_type(const struct inquiry *inquiry, const struct suspect *suspect);
/* "MatMulV3 (4096,1024;4096,3072)" */
const char *suspect_text(const struct inquiry *inquiry, const struct suspect *suspect);

typedef void compute_rule(struct inquiry *inquiry, void *compute);
/* operator_rules.c */
compute_rule find_ai_cpu, find_format_conversion, find_frequency_drop, find_dynamic_shapes, find_fusible_sequences,
	find_scalar_bound, find_memory_bound, find_unstable_durations, find_dominant_operator;
/* cube_rules.c */
compute_rule find_decode_bandwidth, find_block_dim, find_cube_alignment, find_attention_alignment, find_low_mfu;
