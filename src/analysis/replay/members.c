#include "analysis/replay/members.h"

#include <math.h>

#include "base/sort.h"

enum {
	ROUNDING_NS = 3000, /* by which a call's start may differ between a capture's files */
	CLOCK_ERROR_NS = 200000, /* that may remain between two ranks after alignment */
};

/* Ranks that share no call, and that started further apart than this, are on clocks with different origins. */
#define MOST_START_SPREAD_NS ((int64_t)3600 * 1000 * 1000 * 1000)

/* The matched ranks, by their captures. */
struct rank_index {
	struct dictionary keys;
	VECTOR(const struct rank *) ranks;
};

static size_t number_of_rank(struct rank_index *index, const struct capture *capture, int64_t number, int64_t device)
{
	int64_t key[] = { (int64_t)capture->index, number, number == NONE ? device : NONE };
	return NUMBER_FOR(&index->keys, key, sizeof(key), index->ranks, NULL);
}

/* NULL if the rank has no calls among the collectives. Their files may name no device. */
static const struct rank *matched_rank(struct rank_index *index, const struct graph_rank *rank)
{
	size_t number = number_of_rank(index, rank->capture, rank->number, rank->device);
	if (!index->ranks.items[number])
		number = number_of_rank(index, rank->capture, rank->number, NONE);

	return index->ranks.items[number];
}

/* The first call from `*next` on that starts with this one and is not a fused kernel; or NULL. */
static const struct rank_call *take_matched_call(const struct rank_call *calls, size_t count, size_t *next,
						 const struct draft_call *call)
{
	while (*next < count && (calls[*next].fused_count || calls[*next].call.start < call->start - ROUNDING_NS))
		++*next;
	if (*next == count || calls[*next].call.start > call->start + ROUNDING_NS)
		return NULL;

	return &calls[(*next)++];
}

static void add_members_of_rank(member_list *members, uint32_t number, const struct rank_draft *draft,
				const struct collectives *collectives, const struct rank *matched)
{
	size_t next = 0;
	for (uint32_t i = 0; i < draft->collectives.count; i++) {
		const struct draft_call *call = &draft->collectives.items[i];
		struct member member = { .rank = number, .call = i, .start = call->start, .end = call->end };
		if (matched)
			member.matched = take_matched_call(&collectives->calls.items[matched->first_call],
							   matched->call_count, &next, call);

		/* A member that stands alone has a negative number of its own. */
		member.group = member.matched ? member.matched->collective_index : -1 - (int64_t)members->count;
		VECTOR_PUSH(*members, member);
	}
}

static void sort_by_group(member_list *members)
{
	struct keyed *order = allocate(members->count, sizeof(*order));
	for (size_t i = 0; i < members->count; i++)
		order[i] = (struct keyed){ .key = members->items[i].group, .index = i };

	sort_keyed(order, members->count);
	VECTOR_REORDER(*members, order);
	free(order);
}

size_t end_of_group(const member_list *members, size_t first)
{
	size_t end = first;
	while (end < members->count && members->items[end].group == members->items[first].group)
		end++;

	return end;
}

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
	for (size_t i = 0; i < alignment->queue.count; i++)
		align_neighbours(alignment, alignment->queue.items[i]);
}

static void align_clocks(rank_drafts *ranks, member_list *members)
{
	struct alignment alignment = {
		.ranks = ranks,
		.members = members,
		.clocks = allocate(ranks->count, sizeof(struct rank_clock)),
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

	EACH(member, *members) {
		member->start += ranks->items[member->rank].rank.clock_shift;
		member->end += ranks->items[member->rank].rank.clock_shift;
	}

	for (size_t rank = 0; rank < ranks->count; rank++) {
		free(alignment.clocks[rank].groups.items);
		free(alignment.clocks[rank].differences.items);
	}
	free(alignment.clocks);
	free(alignment.group_used);
	free(alignment.queue.items);
}

static bool is_transfer_between_two(const struct member *member)
{
	return member->matched && is_point_to_point(member->matched->call.op);
}

/*
 * Where a communicator has more than two stages, each numbers its sends and receives for itself, so equal names mean
 * nothing. Such calls, and any that ended before another member arrived, are left to stand alone.
 */
static void dissolve_false_groups(member_list *members, int64_t *unused_group)
{
	for (size_t first = 0, end; first < members->count; first = end) {
		end = end_of_group(members, first);
		int64_t last_start = INT64_MIN;
		for (size_t i = first; i < end; i++)
			last_start = MAX(last_start, members->items[i].start);

		for (size_t i = first; i < end; i++) {
			struct member *member = &members->items[i];
			bool ambiguous = is_transfer_between_two(member) && end - first > 2;
			if (ambiguous || member->end < last_start - CLOCK_ERROR_NS)
				member->group = (*unused_group)--;
		}
	}
}

static bool may_be_pair(const struct member *a, const struct member *b, const struct collectives *collectives)
{
	uint32_t communicator = collective_of(collectives, a->matched)->communicator_index;
	if (a->rank == b->rank || communicator != collective_of(collectives, b->matched)->communicator_index)
		return false;

	return llabs(a->end - b->end) <= CLOCK_ERROR_NS && MAX(a->start, b->start) <= MIN(a->end, b->end);
}

/* A send and its receive have different names, but end together. */
static void pair_by_ends(member_list *members, const struct collectives *collectives)
{
	VECTOR(struct keyed) lone = { 0 };
	for (size_t first = 0, end; first < members->count; first = end) {
		end = end_of_group(members, first);
		if (end - first == 1 && is_transfer_between_two(&members->items[first]))
			VECTOR_PUSH(lone, (struct keyed){ .key = members->items[first].end, .index = first });
	}
	sort_keyed(lone.items, lone.count);

	for (size_t i = 0; i < lone.count; i++)
		lone.items[i].key =
			collective_of(collectives, members->items[lone.items[i].index].matched)->communicator_index;
	sort_keyed(lone.items, lone.count);

	for (size_t i = 0; i + 1 < lone.count; i++) {
		const struct member *member = &members->items[lone.items[i].index];
		struct member *next = &members->items[lone.items[i + 1].index];
		if (may_be_pair(member, next, collectives)) {
			next->group = member->group;
			i++;
		}
	}

	free(lone.items);
}

member_list list_members(rank_drafts *ranks, const struct collectives *collectives)
{
	struct rank_index index = { 0 };
	for (size_t i = 0; collectives && i < collectives->captured_count; i++) {
		const struct rank *rank = &collectives->ranks.items[i];
		size_t number = number_of_rank(&index, rank->capture, rank->number, rank->device);
		index.ranks.items[number] = rank;
	}

	member_list members = { 0 };
	for (uint32_t i = 0; i < ranks->count; i++)
		add_members_of_rank(&members, i, &ranks->items[i], collectives,
				    matched_rank(&index, &ranks->items[i].rank));
	dictionary_free(&index.keys);
	free(index.ranks.items);

	sort_by_group(&members);
	align_clocks(ranks, &members);

	int64_t unused_group = -1 - (int64_t)members.count;
	dissolve_false_groups(&members, &unused_group);
	sort_by_group(&members);
	pair_by_ends(&members, collectives);
	sort_by_group(&members);
	return members;
}
