/* Puts fixes in the order in which to make them: the one that saves most, then the best of the rest. */
#pragma once

#include "analysis/replay/remedy.h"
#include "base/job.h"

/* Times are ns of the mean step. */
struct planned_fix {
	const struct fix *fix;

	double alone; /* what it saves by itself, which is negative if it lengthens the step */
	double added; /* what it saves once the earlier fixes are made */
	double step_after;
	size_t order; /* from 1 */
	const struct planned_fix *after; /* the earlier fix without which it saves far less, or NULL */
};

struct plan_request {
	const struct scenario *start; /* the job as it is */
	const struct scope *scope;
	const struct job *job; /* may be NULL */
	unsigned threads;
};

/*
 * Fills in the fixes, of which the caller sets only `fix`, and returns the step before any is made. What they add sums
 * to what they save together. A fix that would lengthen the step is left out, and adds 0. NAN if the job was stopped.
 */
double plan_fixes(struct planned_fix *fixes, size_t count, const struct plan_request *request);

/* Whether a replay takes so long that only the fixes that matter should be planned. */
bool is_costly_to_plan(const struct graph *graph);
