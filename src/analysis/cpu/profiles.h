/* Choosing one profile of the host's functions, and adding up its frames. */
#pragma once

#include "analysis/host/call_tree.h"
#include "records/cpu.h"
#include "table/condition.h"

/* The caller releases its records. */
struct chosen_profile {
	struct records *records; /* NULL if there is none */
	const struct profile *profile;
	uint32_t number;
	size_t others;
};

/*
 * The first that passes the filters on `run` and `event`, of the files with stacks if there are any. Reads as few files
 * as that takes. Fails the table if there is none.
 */
struct chosen_profile choose_profile(struct selection *selection, const struct conditions *filters);
/* What the column `run` calls a file. */
const char *run_path(const struct selection *selection, const char *path);

/* Gives a frame the name under which it is added up, which is compared by address; NULL leaves it out. */
typedef const char *frame_namer(void *context, const struct stack_frame *frame);
/* Weights are percentages of the profile. Without stacks, a total is the file's own, or NAN. */
struct call_tree profile_tree(const struct chosen_profile *chosen, frame_namer *name, void *context);
/* By function, with the most self time first. */
struct call_tree profile_functions(const struct chosen_profile *chosen);
