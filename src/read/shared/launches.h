/* Links from host calls to device tasks, and the steps that follow from them. */
#pragma once

#include "records/host.h"
#include "records/steps.h"

#define UNKNOWN_MOMENT ((struct moment){ .time = NONE, .thread = NONE })

/* A range named ProfilerStep#id on the host, or one that a serving engine puts around a forward pass. */
struct step_mark {
	int64_t id, start, end;
	enum phase phase; /* of an engine's mark */
};

struct step_marks {
	VECTOR(struct step_mark) list;
};

/* Adds a launch, unless it lacks its task or has neither of its host calls. */
void add_launch(struct records *records, const struct launch *launch);

/* Puts the launches in order, and joins those of one task. */
void launches_settle(struct records *records);

/* The launch of the task that starts then, give or take the rounding between files; or NULL. */
const struct launch *launch_of(const struct records *records, int64_t task_start);

/* When the host asked for the task: the framework's moment, or else CANN's. */
struct moment launch_moment(const struct launch *launch);

/* Gives the kernels from `first` on their steps, by the settled launches in `links`. Frees the marks. */
void assign_steps(struct records *records, size_t first, const struct records *links, struct step_marks *marks);
