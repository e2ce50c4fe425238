/* Events in lanes, laid out so that any stretch can be drawn by binary search. Times are ns on the first rank's axis.
 */
#pragma once

#include "base/intervals.h"
#include "records/steps.h"

#define NO_SLICE SIZE_MAX

enum lane_kind {
	LANE_STEPS,
	LANE_BAND,
	LANE_STREAM,
	LANE_COMMUNICATION,
	LANE_FRAMEWORK,
	LANE_CANN,
	LANE_PYTHON,
	LANE_COUNTER,
	LANE_PIPE
};

struct slice {
	int64_t start, end;
	int64_t busy; /* the length of those before it in the lane */
	const char *name;
	union {
		uint32_t call; /* a kernel's number in its capture */
		float value; /* of a counter */
	};
	enum part part; /* sets its colour; PART_COUNT on the host */
};

struct timeline_lane {
	const char *label;
	enum lane_kind kind;
	size_t owner, depth; /* a lane of depth 0 is followed by the deeper ones of its group */
	int64_t thread;
	size_t first_row; /* slices are numbered lane after lane */
	float peak;
	uint32_t *index; /* lane_index_after at even steps from the first start, which saves most of a search */
	int64_t index_step;
	VECTOR(struct slice) slices; /* in order, and none overlaps another */
};

struct timeline_owner {
	const char *capture;
	int64_t rank, device;
	int64_t origin; /* its first task */
	int64_t offset; /* its own clock less the axis */
	struct records *host; /* may be NULL */
};

struct flow {
	size_t rows[2];
};

/* Starts zeroed. */
struct timeline {
	VECTOR(struct timeline_owner) owners;
	VECTOR(struct timeline_lane) lanes;
	VECTOR(struct flow) flows; /* those that the host's launches do not give */
	size_t row_count;
	struct interval extent;
	size_t focus; /* the row to open at, or NO_SLICE for the whole */
};

/* Starts a group of lanes for the last owner, and returns the number of its first. */
size_t timeline_open_group(struct timeline *timeline, enum lane_kind kind, const char *label, int64_t thread);
/* To the group opened last, in order of start: in the first lane that has room. */
void timeline_add(struct timeline *timeline, size_t group, struct slice slice);
/* Drops empty lanes, and numbers the rows. */
void timeline_settle(struct timeline *timeline);
void timeline_free(struct timeline *timeline);

const struct timeline_lane *lane_of_row(const struct timeline *timeline, size_t row);
const struct slice *slice_of_row(const struct timeline *timeline, size_t row);
/* The index of the first slice that ends after then; the count if there is none. */
size_t lane_index_after(const struct timeline_lane *lane, int64_t time);
/* Has the processor fetch what that search will read, so that the searches of a whole line wait for memory together. */
void lane_prefetch(const struct timeline_lane *lane, int64_t time);
/* The row of the slice that is open then, or else of the nearest. */
size_t lane_row_near(const struct timeline_lane *lane, int64_t time);
/* From a kernel to the call that launched it, or from a host call to its first kernel. Or NO_SLICE. */
size_t timeline_follow(const struct timeline *timeline, size_t row);
/* The next event in time after that row, or for -1 the one before, whose name has the text; round the end. Or NO_SLICE.
 */
size_t timeline_search(const struct timeline *timeline, size_t row, int direction, const char *text);
