/* Problems ranked by the time at stake, from the rules of all three sub-analyses. */
#pragma once

#include "analysis/operators/chip.h"
#include "findings/rule_file.h"
#include "model/selection.h"
#include "table/condition.h"

/* Its texts belong to the selection's table. */
struct finding {
	const char *id, *title, *evidence, *advice;
	enum part area;
	double stake; /* ns per step and rank that fixing it could save at most; NAN if there is no telling */

	/* The query that shows the evidence. These texts are interned or constant. */
	const char *view, *group_by, *sort, *ranks, *steps, *item;
	struct conditions filters;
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
	double step; /* ns; NAN if unknown */
	int64_t inferred; /* iterations of one rank, if no steps are marked */
	double fused_pct; /* of computing, in kernels that communicate too */
	bool provisional; /* rules whose data is still to be read were left out */
};

/* Runs the rules. `chip` is the user's, or zeroed. False if that failed the table. */
bool findings_seek(struct findings *findings, struct selection *selection, const struct rules *rules,
		   const struct chip *chip, bool accepts_provisional);
void findings_free(struct findings *findings);
