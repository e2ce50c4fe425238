#include "analysis/replay/members.h"

#include "analysis/replay/clocks.h"
#include "analysis/replay/exchanges.h"
#include "base/sort.h"
#include "base/text.h"

/* By how much a call's start may differ between a capture's files. */
enum {
	ROUNDING_NS = 3000,
	DRIFT_NS = 100000, /* where its name agrees; the two databases of one capture were seen 4 us apart */
};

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

static bool is_same_call(const struct rank_call *listed, const struct draft_call *call)
{
	int64_t allowed = text_equal(listed->call.name, call->name) ? DRIFT_NS : ROUNDING_NS;
	bool same_kind = (listed->fused_count != 0) == (call->fused_activity != 0);
	return same_kind && listed->call.start >= call->start - allowed && listed->call.start <= call->start + allowed;
}

/* The first call from `*next` on that is this one; or NULL. */
static const struct rank_call *take_matched_call(const struct rank_call *calls, size_t count, size_t *next,
						 const struct draft_call *call)
{
	while (*next < count && calls[*next].call.start < call->start - DRIFT_NS)
		++*next;

	for (size_t i = *next; i < count && calls[i].call.start <= call->start + DRIFT_NS; i++) {
		if (is_same_call(&calls[i], call)) {
			*next = i + 1;
			return &calls[i];
		}
	}

	return NULL;
}

static void add_members_of_rank(member_list *members, uint32_t number, const struct rank_draft *draft,
				const struct collectives *collectives, const struct rank *matched)
{
	size_t next = 0;
	for (uint32_t i = 0; i < draft->collectives.count; i++) {
		const struct draft_call *call = &draft->collectives.items[i];
		struct member member = { .rank = number, .call = i, .start = call->start, .end = call->end };
		if (collectives && matched)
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

bool is_exchange(const struct member *member)
{
	return member->matched && is_point_to_point(member->matched->call.op);
}

static void move_to_common_clock(member_list *members, const rank_drafts *ranks)
{
	EACH(member, *members) {
		member->start += ranks->items[member->rank].rank.clock_shift;
		member->end += ranks->items[member->rank].rank.clock_shift;
	}
}

/* A call that ended before another member arrived is left to stand alone. */
static void dissolve_false_groups(member_list *members, int64_t *unused_group)
{
	for (size_t first = 0, end; first < members->count; first = end) {
		end = end_of_group(members, first);
		int64_t last_start = INT64_MIN;
		for (size_t i = first; i < end; i++)
			last_start = MAX(last_start, members->items[i].start);

		for (size_t i = first; i < end; i++) {
			struct member *member = &members->items[i];
			if (member->end < last_start - MOST_CLOCK_ERROR_NS)
				member->group = (*unused_group)--;
		}
	}
}

static bool may_be_pair(const struct member *a, const struct member *b, const struct collectives *collectives)
{
	uint32_t communicator = collective_of(collectives, a->matched)->communicator_index;
	if (a->rank == b->rank || communicator != collective_of(collectives, b->matched)->communicator_index)
		return false;

	return llabs(a->end - b->end) <= MOST_CLOCK_ERROR_NS && MAX(a->start, b->start) <= MIN(a->end, b->end);
}

/* A send and its receive have different names, but end together. */
static void pair_by_ends(member_list *members, const struct collectives *collectives)
{
	VECTOR(struct keyed) lone = { 0 };
	for (size_t first = 0, end; first < members->count; first = end) {
		end = end_of_group(members, first);
		const struct member *member = &members->items[first];
		if (end - first == 1 && is_exchange(member) && !member->in_long_pipeline)
			VECTOR_PUSH(lone, (struct keyed){ .key = member->end, .index = first });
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

member_list list_members(rank_drafts *ranks, const struct collectives *collectives, struct graph_quality *quality)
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

	int64_t unused_group = -1 - (int64_t)members.count;
	separate_long_pipelines(&members, collectives, &unused_group);
	sort_by_group(&members);

	uint32_t *clock_ids = align_clocks(ranks, &members);
	quality->exchanges_unpaired = !pair_long_pipelines(&members, ranks, clock_ids, collectives);
	free(clock_ids);
	move_to_common_clock(&members, ranks);
	sort_by_group(&members);

	dissolve_false_groups(&members, &unused_group);
	sort_by_group(&members);
	if (collectives)
		pair_by_ends(&members, collectives);
	sort_by_group(&members);
	return members;
}
