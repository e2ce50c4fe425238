/* Problems ranked by the time at stake, from the rules of all three sub-analyses. */
#pragma once

#include "analysis/operators/chip.h"
#include "analysis/replay/remedy.h"
#include "findings/rule_file.h"
#include "model/roles.h"
#include "model/selection.h"
#include "table/condition.h"

/* Its texts belong to the selection's table. */
struct finding {
	const char *id, *title, *evidence, *advice;
	const char *summed_evidence; /* a sentence that opens the evidence, unless a replay puts it better; or NULL */
	enum part area;

	/* The ns per step that its fix adds to the plan, or without a replay a sum. NAN if there is no telling. */
	double stake;
	double alone; /* the ns per step that its fix saves by itself */

	struct remedy remedy; /* the change that it advises; empty if that cannot be replayed */
	bool assumed; /* the remedy rests on a speed-up that the capture does not show */
	bool names_part; /* its title says which part of the model it is about */

	/* Its place in the plan, from 1. It is 0 if the stake is a sum, and then the other three are not set. */
	size_t order;
	double step_after; /* ns, once this fix and the earlier ones are made */
	const char *after, *enables; /* the ids of a finding that must come first, and of one that needs this one */

	/* The query that shows the evidence. These texts are interned or constant. */
	const char *view, *group_by, *sort, *ranks, *steps, *item;
	struct conditions filters;

	const char *event; /* the name of the call that shows it best in a timeline, or NULL */
};

/* What became of a rule. */
struct rule_outcome {
	const char *id;
	enum part area;
	const char *lacks; /* what it needs and how to get that, if it could not run */
	bool optional; /* what it lacks is not worth a note */
	bool disabled;
	int64_t found; /* how many findings it raised */
};

/* It starts zeroed. */
struct findings {
	VECTOR(struct finding) list; /* largest stake first */
	VECTOR(struct rule_outcome) outcomes; /* in running order */
	double step; /* ns, of the replay if there is one; NAN if unknown */
	const char *replay_quality; /* a sentence on the replay; NULL if all stakes are sums */
	int64_t inferred; /* iterations of one rank, if no steps are marked */
	double fused_pct; /* of computing, in kernels that communicate too */
	struct worker_role role; /* the workers that were judged, in a job with several roles */
	bool provisional; /* rules whose data is still to be read were left out */
};

struct findings_request {
	const struct rules *rules;
	const struct chip *chip; /* the user's, or zeroed */
	bool accepts_provisional;
	bool with_replay; /* if not, stakes are sums */
};

/* Runs the rules. False if that failed the table. */
bool findings_seek(struct findings *findings, struct selection *selection, struct findings_request request);
void findings_free(struct findings *findings);

/* One fix for each finding, in their order. The caller frees them with fixes_free. */
struct fix *compile_findings(const struct findings *findings, const struct graph *graph, struct selection *selection);
