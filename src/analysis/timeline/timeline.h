/* Events in lanes, laid out so that any stretch can be drawn by binary search. Times are ns on one axis. */
#pragma once

#include "base/intervals.h"
#include "base/job.h"
#include "records/category.h"
#include "records/steps.h"

#define NO_SLICE SIZE_MAX

enum lane_kind {
	LANE_STEPS,
	LANE_BAND, /* whether the device computes, communicates or is free */
	LANE_STREAM,
	LANE_COMMUNICATION,
	LANE_COLLECTIVES_ALONE, /* the communication of a rank that has no kernel table */
	LANE_SUBTASKS,
	LANE_FRAMEWORK,
	LANE_CANN,
	LANE_PYTHON,
	LANE_COUNTER,
	LANE_PIPE,
};

/* What a host thread is for. */
enum thread_role { THREAD_OTHER, THREAD_MAIN, THREAD_BACKWARD, THREAD_QUEUE, THREAD_ROLE_COUNT };

/* One event in a lane. */
struct slice {
	int64_t start, end;
	int64_t busy; /* the total length of the slices before it in the lane */
	const char *name;
	union {
		uint32_t call; /* the number of a kernel or of a simulated instruction in its capture */
		float value; /* of a counter */
		int32_t peer; /* of a sub-task, numbered within the communicator; or NO_ID */
		int32_t step; /* of a collective without a kernel; NO_ID unless the job marked it */
	};
	uint8_t part; /* an enum part; PART_COUNT on the host */
	uint8_t category; /* an enum category, of a compute kernel */
};

struct timeline_lane {
	const char *label;
	const char *title; /* names a host thread by its role; NULL for any other lane */
	enum thread_role role;
	enum lane_kind kind;
	size_t owner; /* its number among the timeline's owners */
	size_t depth; /* a lane of depth 0 is followed by the deeper ones of its group */
	int64_t thread; /* NONE unless it is a host lane */
	size_t first_row; /* slices are numbered lane after lane */
	float peak; /* the largest value of a counter */

	/* The answers of lane_index_after at even steps from the first start, which save most of a search. */
	uint32_t *index;
	int64_t index_step;

	VECTOR(struct slice) slices; /* in order, and none overlaps another */
	int32_t stream; /* of a LANE_STREAM; NO_ID if the kernels name none */
};

/* The rank or simulated core that some lanes belong to. */
struct timeline_owner {
	const char *capture;
	int64_t rank, device;
	const char *core, *launch; /* of a simulated kernel */
	int64_t origin; /* when its first task starts; the axis is 0 at that of the first owner */
	int64_t offset; /* its clock less the axis */
	struct records *host; /* may be NULL */
};

/* Two rows that lead to each other. */
struct flow {
	size_t rows[2];
};

/* It starts zeroed. */
struct timeline {
	VECTOR(struct timeline_owner) owners;
	VECTOR(struct timeline_lane) lanes;
	VECTOR(struct flow) flows; /* those that the host's launches do not give */
	size_t row_count;
	struct interval extent;
	size_t focus; /* the row to open at, or NO_SLICE for the whole */
	struct interval focus_time; /* what to have in view then; if it is empty, the row decides */
};

/* Starts a group of lanes for the last owner, and returns the number of its first. */
size_t timeline_open_group(struct timeline *timeline, enum lane_kind kind, const char *label, int64_t thread);

/* Adds a slice to the first lane that has room, of the group opened last. Slices come in order of start. */
void timeline_add(struct timeline *timeline, size_t group, struct slice slice);

/* Drops empty lanes, and numbers the rows. */
void timeline_settle(struct timeline *timeline);

void timeline_free(struct timeline *timeline);

const struct timeline_lane *lane_of_row(const struct timeline *timeline, size_t row);
const struct slice *slice_of_row(const struct timeline *timeline, size_t row);

/* Whether its slices are a device's calls. */
bool lane_has_kernels(const struct timeline_lane *lane);

/* Whether its slices are communication calls. */
bool lane_has_communication(const struct timeline_lane *lane);

bool lane_is_on_host(const struct timeline_lane *lane);

/* The index of the first slice that ends after that time; the count if there is none. */
size_t lane_index_after(const struct timeline_lane *lane, int64_t time);

/* Has the processor fetch what lane_index_after will read, so that a whole line's searches wait for memory together. */
void lane_prefetch(const struct timeline_lane *lane, int64_t time);

/* The row of the slice that is open at that time, or else of the nearest. */
size_t lane_row_near(const struct timeline_lane *lane, int64_t time);

/* Leads from a kernel to the call that launched it, and from a host call to its first kernel. Or NO_SLICE. */
size_t timeline_follow(const struct timeline *timeline, size_t row);

/*
 * The row of the next event in time whose name has the text, or for direction -1 of the one before. The search goes
 * round the end. NO_SLICE if there is none, or as soon as the job is cancelled.
 */
size_t timeline_search(const struct timeline *timeline, size_t row, int direction, const char *text,
		       const struct job *job);

/* The first owner's device event that starts closest to that time; a kernel is preferred to the band. Or NO_SLICE. */
size_t timeline_row_at_time(const struct timeline *timeline, int64_t time);

/* The innermost framework operator that is open at that time, on the launch queue or off it; or NO_SLICE. */
size_t timeline_operator_at_time(const struct timeline *timeline, int64_t time, bool on_queue);

/* The rank's communication call that starts closest to that time of its own clock, or NO_SLICE. */
size_t timeline_row_of_collective(const struct timeline *timeline, int64_t rank, int64_t start);

/* The longest event of that name, or NO_SLICE. */
size_t timeline_row_named(const struct timeline *timeline, const char *name);

/* How far the rounding of a profiler's times may have moved the start or end of an event. */
enum { TIMELINE_ROUNDING_NS = 500 };
