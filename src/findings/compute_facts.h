/* The facts behind the compute rules, which also keep a kernel's time from being charged to two findings. */
#pragma once

#include "analysis/operators/efficiency.h"
#include "analysis/operators/frequency.h"
#include "analysis/operators/sequences.h"
#include "findings/rule.h"

/* The keys by which the rules tell kernels apart. */
#define SIGNATURE_KEYS "type,name,shapes,output_shapes,dtype,formats,core,blocks,state"

/* The calls of one operator type on one kind of input. Times are ns per step and rank. */
struct operator_calls {
	const struct group *group;
	const char *const *texts; /* of their signature */
	enum category category;
	double time;
	double mean; /* ns of one call */
	double type_time; /* of all calls that share their type */
	struct efficiency efficiency;
	enum bound bound;
	double busy; /* the share of their time that the busiest pipe works, or NAN */

	double claimed; /* the time that earlier rules have charged */
	double stake; /* the time that the latest claim took */
};

struct compute_facts {
	const struct pivot *pivot; /* NULL without kernels */
	VECTOR(struct operator_calls) operators;
	double largest_type_time;
	const struct sequences *sequences; /* NULL without single calls */
	struct frequency_loss frequency;
	bool has_kernels, has_single_calls, has_frequency;
};

struct compute_facts *compute_facts(struct rule_context *context);

extern const struct need needs_kernels, needs_single_calls, needs_shapes, needs_pipe_ratios, needs_operator_state,
	needs_chip, needs_frequency;

/* The lack of needs_single_calls, for other needs that the same files would meet. */
extern const char lack_of_single_calls[];

/* The share of the calls' time that the running rule's fix could save. Not above 0, or NAN, if it does not apply. */
typedef double kernel_estimator(struct rule_context *context, const struct operator_calls *calls);

/* The calls that the rules group such a kernel with, or NULL. */
struct operator_calls *calls_like(struct rule_context *context, const struct signature *signature);

/* Charges that many ns per step and rank of the calls to the running rule, whose remedy then saves them. */
void charge_calls(struct rule_context *context, struct operator_calls *calls, double time);

/* What one rule has charged. Times are ns per step and rank. */
struct kernel_claim {
	double stake;
	double time; /* all the time of the calls that it applies to */
	double share_pct; /* that time as a share of all computing */
	size_t groups;
	const struct operator_calls *largest; /* by stake; NULL if the rule applies to none */
	const char *types; /* the main ones with their times: "Cast 3.1 ms, TransData 1.0 ms" */
};

/* Charges what each estimate has above those of earlier rules, unless the calls' share is below `least_pct`. */
struct kernel_claim claim_kernel_time(struct rule_context *context, kernel_estimator *estimate, double least_pct);

/* Charges what that share of the chosen calls has above the estimates of earlier rules. */
struct kernel_claim claim_one_shape(struct rule_context *context, const struct operator_calls *chosen, double share);

/* Narrows the latest finding's view to the operator types of the latest claim. */
void show_claimed_types(struct rule_context *context);

/* Narrows the latest finding's view to the types and the shapes of the latest claim. */
void show_claimed_shapes(struct rule_context *context, struct finding *finding);

/* Adds the claim's time, share and main types to the evidence. */
void describe_claim(struct rule_context *context, const struct kernel_claim *claim);

/* All kernel time, in ns per step and rank. */
double all_kernel_time(struct rule_context *context);

/* The ns below which a call is too brief to be judged. */
double brief_call_ns(const struct rule_context *context);

/* Whether their type is all that runs, as in the test of a hand-written kernel, where no advice on a model applies. */
bool runs_alone(struct rule_context *context, const struct operator_calls *calls);

/* Whether their name is that of a kernel written in Ascend C, Triton or the like, whose source the user can change. */
bool is_own_kernel(struct rule_context *context, const struct operator_calls *calls);

/* Their type, shortened for a title. */
const char *brief_type(const struct rule_context *context, const struct operator_calls *calls);

/* Their type and shapes, as in "MatMulV3 (4096,1024;4096,3072)". */
const char *type_and_shapes(const struct rule_context *context, const struct operator_calls *calls);
