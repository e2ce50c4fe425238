/* What a rule is, and what its function is written with. To add one, define a struct rule and list it in rules.def. */
#pragma once

#include "base/sums.h"
#include "findings/audience.h"
#include "findings/facts.h"
#include "findings/findings.h"

/* A number that a rule file may change. Its key names the unit, as in "least_us". */
struct rule_threshold {
	const char *key;
	double value;
};

/* Advice for a special case, which the rule's function picks with change_advice, or for one of audience.h. */
struct rule_advice {
	const char *key, *text;
};

/* Where a finding stands in the plan. */
struct plan_place {
	const struct scenario *unchanged;
	const struct scenario *before; /* with the fixes that come before its own */
};

enum { RULE_LIST_LIMIT = 10 };

/* Each list in it ends at its first empty item. The thresholds and the advice are the defaults of a rule file. */
struct rule {
	const char *id;
	enum part area;

	/* It runs on the results of msprof op, where the other rules do not. */
	bool for_single_kernel;

	/* What it looks for exists on Ascend alone, so it is passed over for a GPU. */
	bool for_ascend;

	/* Its remedy takes a speed-up for granted, where other rules remove measured time or match a measured peer. */
	bool assumes_speed_up;

	/* It runs only if all are met. The user is told of the first that is not. */
	const struct need *needs[RULE_LIST_LIMIT];

	struct rule_threshold thresholds[RULE_LIST_LIMIT];

	/* These are marked with N_(). The advice for GPU captures may be left out. */
	const char *advice, *gpu_advice;
	struct rule_advice other_advice[RULE_LIST_LIMIT];

	/* The names of the views that show its evidence. A finding has the first, unless change_view picks another. */
	const char *views[RULE_LIST_LIMIT];

	/* Raises any number of findings. */
	void (*find)(struct rule_context *context);

	/* If set, it is given each of this rule's findings after all rules have run, to add what came to light since.
	 */
	void (*conclude)(struct rule_context *context, struct finding *finding);

	/* If set, it is given each of this rule's findings once the job is replayed. The facts are gone by then. */
	void (*after_plan)(struct rule_context *context, struct finding *finding, const struct plan_place *place);
};

/* Steps through one of the lists of a struct rule. `field` is an expression of `item` that is NULL past the end. */
#define EACH_IN_RULE(item, list, field) \
	for (__typeof__(&(list)[0]) item = (list); item < (list) + RULE_LIST_LIMIT && (field); item++)

/* The state of one search for findings. */
struct rule_context {
	struct findings *findings;
	struct selection *selection; /* to be forked for each thing that is read, since that may fail alone */
	const struct rules *rules;
	const struct chip *chip; /* the user's, or zeroed */
	bool accepts_provisional;
	bool trace_is_of_other_run, samples_are_of_other_run; /* the ftrace and perf files beside a capture */
	bool has_reported_steps; /* every capture has the profiler's own step file */
	bool lacks_whole_table; /* a kernel table is cut short or sampled, so nothing may be blamed on kernels or gaps
				 */
	double step_parts[PART_COUNT]; /* ns of the mean step; NAN without step times */
	const struct rule *rule; /* the one that is running */
	struct fact_store store;
	struct known_job job; /* it outlasts the facts, since advice is also given after the replay */

	/* The change that the running rule advises. Claims add to it, and the next finding takes it. */
	struct remedy remedy;
};

/* A threshold of the running rule. A key that the rule does not declare aborts the program. */
double threshold(const struct rule_context *context, const char *key);

/* A threshold of any rule, for facts and for rules that must agree with it. */
double threshold_of(const struct rule_context *context, const struct rule *rule, const char *key);

/* A threshold that belongs to no single rule. They are listed in rule_file.c. */
double shared_threshold(const struct rule_context *context, const char *key);

/*
 * Adds a finding with the rule's advice, first view and remedy. The stake is a sum in ns per step and rank, or NAN. The
 * finding is valid until the next.
 */
struct finding *raise_finding(struct rule_context *context, double stake, const char *title_format, ...)
	PRINTF_LIKE(3, 4);

/* Adds a sentence to the latest finding's evidence. */
void add_evidence(struct rule_context *context, const char *format, ...) PRINTF_LIKE(2, 3);
void add_evidence_to(struct rule_context *context, struct finding *finding, const char *format, ...) PRINTF_LIKE(3, 4);

/* The running rule's advice under that key, in its form for this job. It lasts as long as the table. */
const char *advice_text(struct rule_context *context, const char *key);

/* Gives the latest finding one of the rule's other advice. A key that the rule does not declare aborts. */
void change_advice(struct rule_context *context, const char *key);

/* Says that the latest finding is about start-up, if the first of several steps has nearly all of it. */
void note_start_up(struct rule_context *context, double first_step_share);

/* Leads the latest finding to another of the rule's views. A view that the rule does not declare aborts. */
void change_view(struct rule_context *context, const char *view);

/* Adds a filter to the latest finding's view. */
void narrow_evidence(struct rule_context *context, const char *column, enum relation relation, const char *value);

/* A time such as "147.6 ms", which lasts as long as the table. */
const char *time_text(const struct rule_context *context, double ns);

/* Hands the text to the table, and frees the buffer. */
const char *kept_text(const struct rule_context *context, struct buffer *text);

/* The text with the largest total, or NULL if there is none. */
const char *largest_sum(const struct sums *sums);
