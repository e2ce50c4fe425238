/* What moved between each pair of global ranks. */
#pragma once

#include "model/selection.h"

struct link_total {
	int64_t source, target; /* NONE if the rank within its group is all that is known */
	enum transport transport;
	struct traffic traffic;
	double judged,
		expected; /* ns: of its transfers that have like ones to compare with, and what those would take */
};

/* Starts zeroed. */
struct links {
	VECTOR(struct link_total) list;
};

/* False if that failed the table. The caller frees the list either way. */
bool links_collect(struct links *links, struct selection *selection);
/* Its bandwidth as a percentage of that of like transfers on other links, or NAN. */
double link_speed_pct(const struct link_total *link);
