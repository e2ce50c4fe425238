#include "analysis/replay/clocks.h"

#include <math.h>

#include "base/sort.h"

/* Ranks that share no call, and that started further apart than this, are on clocks with different origins. */
#define MOST_START_SPREAD_NS ((int64_t)3600 * 1000 * 1000 * 1000)

/* What is known of one rank's clock. */
struct rank_clock {
	bool aligned;
	VECTOR(size_t) groups; /* the place of the first member of each group that it shares with another rank */
	int64_t rough_shift; /* that of the first difference, which keeps the others small enough for a double */
	VECTOR(double) differences;
};

struct alignment {
	rank_drafts *ranks;
	const member_list *members;
	struct rank_clock *clocks;
	uint32_t *clock_ids;
	bool *group_used; /* by the place of a group's first member */
	VECTOR(uint32_t) queue; /* the ranks in the order in which they were reached */
};

/* A collective ends at the same moment on all its ranks. */
static void compare_ends(struct alignment *alignment, uint32_t aligned_rank, size_t first)
{
	const struct member *members = alignment->members->items;
	size_t end = end_of_group(alignment->members, first);

	int64_t common_end = 0;
	for (size_t i = first; i < end; i++)
		if (members[i].rank == aligned_rank)
			common_end = members[i].end + alignment->ranks->items[aligned_rank].rank.clock_shift;

	for (size_t i = first; i < end; i++) {
		struct rank_clock *clock = &alignment->clocks[members[i].rank];
		if (clock->aligned)
			continue;

		if (!clock->differences.count) {
			clock->rough_shift = common_end - members[i].end;
			VECTOR_PUSH(alignment->queue, members[i].rank);
		}
		VECTOR_PUSH(clock->differences, (double)(common_end - members[i].end - clock->rough_shift));
	}
}

/* Aligns the ranks that share calls with this one, and queues them. */
static void align_neighbours(struct alignment *alignment, uint32_t rank)
{
	size_t first_new = alignment->queue.count;
	EACH(first, alignment->clocks[rank].groups) {
		if (!alignment->group_used[*first])
			compare_ends(alignment, rank, *first);
		alignment->group_used[*first] = true;
	}

	for (size_t i = first_new; i < alignment->queue.count; i++) {
		uint32_t neighbour = alignment->queue.items[i];
		struct rank_clock *clock = &alignment->clocks[neighbour];
		double median = lower_median(clock->differences.items, clock->differences.count);
		alignment->ranks->items[neighbour].rank.clock_shift = clock->rough_shift + llround(median);
		clock->aligned = true;
	}
}

/* A rank that shares no call with those before it keeps its clock, unless that has another origin. */
static void start_from_rank(struct alignment *alignment, uint32_t rank)
{
	struct graph_rank *first = &alignment->ranks->items[0].rank;
	struct graph_rank *start = &alignment->ranks->items[rank].rank;
	int64_t behind = first->first_task - start->first_task;
	start->clock_shift = llabs(behind) > MOST_START_SPREAD_NS ? behind : 0;

	alignment->clocks[rank].aligned = true;
	alignment->queue.count = 0;
	VECTOR_PUSH(alignment->queue, rank);
	for (size_t i = 0; i < alignment->queue.count; i++) {
		alignment->clock_ids[alignment->queue.items[i]] = rank;
		align_neighbours(alignment, alignment->queue.items[i]);
	}
}

uint32_t *align_clocks(rank_drafts *ranks, const member_list *members)
{
	struct alignment alignment = {
		.ranks = ranks,
		.members = members,
		.clocks = allocate(ranks->count, sizeof(struct rank_clock)),
		.clock_ids = allocate(ranks->count, sizeof(uint32_t)),
		.group_used = allocate(members->count, sizeof(bool)),
	};
	for (size_t first = 0, end; first < members->count; first = end) {
		end = end_of_group(members, first);
		for (size_t i = first; end - first > 1 && i < end; i++)
			VECTOR_PUSH(alignment.clocks[members->items[i].rank].groups, first);
	}

	for (uint32_t rank = 0; rank < ranks->count; rank++)
		if (!alignment.clocks[rank].aligned)
			start_from_rank(&alignment, rank);

	for (size_t rank = 0; rank < ranks->count; rank++) {
		free(alignment.clocks[rank].groups.items);
		free(alignment.clocks[rank].differences.items);
	}
	free(alignment.clocks);
	free(alignment.group_used);
	free(alignment.queue.items);
	return alignment.clock_ids;
}

void join_clocks(rank_drafts *ranks, uint32_t *clock_ids, uint32_t fixed_rank, uint32_t moved_rank, int64_t shift)
{
	uint32_t moved_id = clock_ids[moved_rank];
	for (size_t rank = 0; rank < ranks->count; rank++) {
		if (clock_ids[rank] == moved_id) {
			clock_ids[rank] = clock_ids[fixed_rank];
			ranks->items[rank].rank.clock_shift += shift;
		}
	}
}
