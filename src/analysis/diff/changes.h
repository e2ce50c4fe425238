/* The measures of two sides, matched by key. */
#pragma once

#include "analysis/diff/measures.h"

enum change_kind { CHANGE_PLAIN, CHANGE_ADDED, CHANGE_REMOVED, CHANGE_WITHIN_NOISE, CHANGE_RENAMED };

/* Times are ns per step and rank, and NAN is unknown. */
struct change {
	const char *key, *type; /* as the new side has them, if it does */
	struct measure base, new; /* all unknown on a side that lacks the key */
	enum change_kind kind;

	double delta; /* new less base, where a side that lacks the key counts as 0 */
	double ratio; /* new over base, of the values or else the shares where there are no times */
	double call_ratio; /* that of the time of one call, where the counts differ */
	double noise; /* two standard deviations, on the side where that is more */
	int64_t magnitude; /* what changes are ranked by; 0 if nothing changed */
};

struct changes {
	VECTOR(struct change) list; /* the owner frees it */
};

/* Gives a change for each key that either side has, the largest first. A renamed kernel is one change. */
struct changes changes_between(const struct measures *base, const struct measures *new);

/* By how many percent a time grew. NAN unless the base is positive. */
double growth_pct(double base, double new);
