/* The kinds of worker in one job, whose steps must not be averaged together. */
#pragma once

#include "model/splits.h"

struct worker_role {
	const char *name; /* untranslated, such as "decode" */
	struct scope scope; /* it picks the role's captures, and sets nothing else */
	const char *ranks; /* an interned number list */
	bool marks_no_steps; /* its ranks differ from the others in that alone, as idle ones do */
};

/* The main role comes first: the one with the most device time. It is empty if all workers are of one kind. */
struct roles {
	VECTOR(struct worker_role) list;
};

/* Also sets `role` in each split. The caller frees the list. */
struct roles find_roles(struct splits *splits, struct text_pool *pool);

/* A copy of the role's splits, whose list the caller frees. */
struct splits splits_of_role(const struct splits *splits, size_t role);

/* Drops the captures of all roles but the main one, and gives that one. It is zeroed if nothing was dropped. */
struct worker_role keep_main_role(struct selection *selection);

/* Leaves out reruns of a rank, unless the captures have roles, which use the same ranks again, or have no ranks. */
void drop_reruns(struct selection *selection);
