/* Choosing one profile of the host's functions, and adding up its frames. */
#pragma once

#include "analysis/host/call_tree.h"
#include "model/result_cache.h"
#include "records/cpu.h"
#include "table/condition.h"

/* The caller releases its records. */
struct chosen_profile {
	struct records *records; /* NULL if there is none */
	const struct profile *profile;
	uint32_t number; /* among the records' profiles */
	size_t others; /* how many profiles and files were passed over */
};

/*
 * The first profile that passes the filters on `run` and `event`, from the files with stacks if there are any. It reads
 * as few files as that takes. `filters` may be NULL.
 */
struct chosen_profile choose_profile(struct selection *selection, const struct conditions *filters);

/* What the whole of a profile stands for: ns if a clock was sampled, and events or samples. NAN is unknown. */
double profile_ns(const struct profile *profile);
double profile_events(const struct profile *profile);

/* What the column `run` calls a file. */
const char *run_path(const struct selection *selection, const char *path);

/* Gives a frame the name under which it is added up, which is compared by address; NULL leaves it out. */
typedef const char *frame_namer(void *context, const struct stack_frame *frame);

/* Its weights are percentages of the profile. Without stacks, a total is the one that the file gives, or NAN. */
struct call_tree profile_tree(const struct chosen_profile *chosen, frame_namer *name, void *context);

/* The profile by function, with the most self time first. */
struct call_tree profile_functions(const struct chosen_profile *chosen);

/* The profile_functions of the profile that is chosen without filters. */
struct hot_functions {
	const char *path;
	struct call_tree functions;
};

extern const struct analysis hot_functions_analysis;

/* NULL if there is no profile, which does not fail the table. The caller gives it to analysis_release. */
const struct hot_functions *hot_functions_of(struct selection *selection);
