/* What moved between each pair of global ranks. */
#pragma once

#include "model/result_cache.h"
#include "records/communication.h"

struct link_total {
	int64_t source, target; /* NONE if the rank within its communicator is all that is known */
	enum transport transport;
	struct traffic traffic;
	double judged; /* the ns of its transfers that have like ones to compare with */
	double expected; /* the ns that the judged transfers would take at the median speed of their like */
};

struct links {
	VECTOR(struct link_total) list;
	bool has_unknown_targets;
};

extern const struct analysis links_analysis;

/* NULL if that failed the table; else the caller releases it with analysis_release. */
const struct links *links_of(struct selection *selection);

/* The link's bandwidth as a percentage of that of like transfers on other links, or NAN. */
double link_speed_pct(const struct link_total *link);
