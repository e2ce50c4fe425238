/*
 * Communication calls matched across ranks. A call ends at about the same moment everywhere, so the rank that came
 * last has the shortest one, and no clocks need aligning.
 */
#pragma once

#include "model/selection.h"

struct party {
	const struct capture *capture; /* NULL for a rank that was only waited for */
	int64_t rank, device;
	const char *role; /* of a serving rank: "prefill" or "decode" if it ran nothing else, or "idle" without
			     attention; else NULL */
	double steps; /* what per-step figures divide by */
	double parts[PART_COUNT], fused; /* ns per step; the parts are NAN without step times */
};

/* One party's share in a meeting. */
struct attendance {
	struct collective_call call;
	const struct communicator *group; /* NULL if the metadata does not list it */
	int64_t marked_step; /* NONE for an inferred one, whose number means nothing on another rank */
	enum phase phase;
	uint32_t party, meeting;
	uint32_t repeat; /* how many of that name came before it in the step */
	uint32_t fused_count; /* for a fused kernel, how many of that name the step has; else 0 */
	int64_t overlapped, exposed; /* NONE without kernels. An instant is exposed in the earliest call only */
	int64_t cost; /* the exposed time, or without kernels an estimate from the step times */
	int64_t local_rank, peer, peer_wait; /* its longest wait, with ranks numbered within the group; or NONE */
};

struct meeting {
	uint32_t first, count; /* of its attendances in meetings.order, shortest first */
	uint32_t team; /* shared by the meetings of one group */
	uint32_t last; /* the party that came last */
	int64_t floor; /* from that arrival to the end */
	bool pipeline; /* point to point, or across stages */
	int64_t doubtful; /* ns by which it is so long even for the last one seen that a rank not here probably came
			     later */
	bool inferred; /* the last was not there to see, and is known from a wait */
};

/* Starts zeroed. */
struct meetings {
	VECTOR(struct party) parties;
	VECTOR(struct attendance) attendances; /* party by party, in time order */
	VECTOR(struct meeting) list;
	uint32_t *order;
	size_t team_count, captured_count, ranks_with_steps;
	double bubble; /* ns per step and rank, as the step times report it */
	double step; /* its mean length in ns */
	bool lacks_ranks; /* the job has more than these, for all that is known */
	bool has_peers; /* some capture's waits were read */
};

/* Without `peers`, no trace or database is read for its waits. False if that failed the table. */
bool meetings_gather(struct meetings *meetings, struct selection *selection, bool peers);
void meetings_free(struct meetings *meetings);

static inline const struct attendance *meeting_attendance(const struct meetings *meetings,
							  const struct meeting *meeting, size_t index)
{
	return &meetings->attendances.items[meetings->order[meeting->first + index]];
}

/* How much of its cost it spent waiting for the last to arrive. */
int64_t attendance_wait(const struct meetings *meetings, const struct attendance *attendance);
/* A time of one party as a part of the mean step of all captured ranks. */
double meetings_per_step(const struct meetings *meetings, const struct attendance *attendance, double ns);
/* "dp", or else the digits in the call's name; or NULL. Interned. */
const char *attendance_group(const struct attendance *attendance, struct text_pool *pool);
/* The name, with "#2" after the second of it in a step. Interned. */
const char *attendance_name(const struct attendance *attendance, struct text_pool *pool);
/* "rank 4", or for lack of a rank its device or capture. */
void add_party_name(struct buffer *out, const struct party *party);
/* Its pipeline stage, or NONE. */
int64_t party_stage(const struct party *party);
