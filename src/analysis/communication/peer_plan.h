/* Chooses the captures whose traces or databases are read for the sub-tasks that say which peer a call waited for. */
#pragma once

#include "model/selection.h"

/* A zeroed plan reads none. */
struct peer_plan {
	bool wanted;
	bool lacks_ranks; /* the job may have ranks that were not captured */
	size_t holders; /* how many captures have sub-tasks */
	size_t chosen; /* how many of the holders may be read, from the first */
};

/* It first narrows the selection to the newest capture of each rank. */
struct peer_plan plan_peer_waits(struct selection *selection);

/* The indexes of the chosen captures, as keys. The caller frees the dictionary. */
struct dictionary peer_plan_captures(const struct peer_plan *plan, const struct selection *selection);

bool peer_plans_equal(const struct peer_plan *a, const struct peer_plan *b);
