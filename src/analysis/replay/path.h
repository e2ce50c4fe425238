/* The critical path of a replay: the edges that won, followed back from the end of the last step. */
#pragma once

#include "analysis/replay/replay.h"

enum path_cause {
	PATH_COMPUTE,
	PATH_TRANSFER,
	PATH_COPY,
	PATH_HOST,
	PATH_LATE_RANK,
	PATH_LATENCY,
	PATH_UNEXPLAINED,
	PATH_CAUSE_COUNT,
};

/* Some time on the path, and what it was spent on. What does not apply is NULL or NONE. */
struct path_part {
	enum path_cause cause;
	const struct capture *capture;
	int64_t rank, device;

	const char *type, *name, *shapes; /* of a kernel or a collective; a latency has only a name */
	const char *host, *code; /* the host's function, and the user's line that reached it or launched the kernel */
	const struct attribution *attribution; /* of a kernel or a collective; it belongs to the graph */

	double time; /* ns of the mean step */

	/* These are set for a single edge: its measured time from its rank's first task, and its call in the capture.
	 */
	int64_t start, duration;
	int64_t call;
};

typedef VECTOR(struct path_part) path_parts;

/* The path's time by activity and host function. The parts add up to the scope's step. The caller frees the items. */
path_parts path_totals(const struct replay *replay, const struct scope *scope);

/* Each edge of the path that takes time, in order; host work is named by its largest function. */
path_parts path_edges(const struct replay *replay, const struct scope *scope);

struct path_split {
	double times[PATH_CAUSE_COUNT]; /* ns of the mean step */
	enum path_cause largest;
};

struct path_split path_split_of(const struct replay *replay, const struct scope *scope);

enum path_cause cause_of_activity(const struct activity *activity);
const char *path_cause_name(enum path_cause cause);
