#include "analysis/replay/exchanges.h"

#include "analysis/replay/clocks.h"
#include "analysis/replay/exchange_ends.h"
#include "base/sort.h"
#include "read/shared/communicator.h"

/* This share of a pipeline's time in exchanges may stay unpaired, since a capture can cut some at its edges. */
#define MOST_UNPAIRED_SHARE 0.05

/* Exchanges that take less than this share of their ranks' time are stray messages, which need no pairing. */
#define STRAY_SHARE 0.01

/* One rank's part in a pipeline. */
struct stage {
	uint32_t rank; /* among the drafts */
	int64_t place; /* in the communicator, or the global rank where that is not listed */
	exchange_list unpaired;
};

struct pipeline {
	const struct communicator *listed; /* NULL if the metadata does not list it */
	VECTOR(struct stage) stages;
};

struct pairing {
	rank_drafts *ranks;
	uint32_t *clock_ids;
	const struct collectives *collectives;
	struct dictionary replayed; /* the global ranks of the drafts */
};

static uint32_t communicator_index_of(const struct member *member, const struct collectives *collectives)
{
	return collective_of(collectives, member->matched)->communicator_index;
}

/* The ranks that send or receive on one communicator. */
struct callers {
	size_t count;
	uint32_t last_rank;
};

void separate_long_pipelines(member_list *members, const struct collectives *collectives, int64_t *unused_group)
{
	if (!collectives)
		return;

	/* The members are still listed rank by rank. */
	struct callers *all_callers = allocate(collectives->communicator_count, sizeof(*all_callers));
	EACH(member, *members) {
		if (!is_exchange(member))
			continue;

		struct callers *callers = &all_callers[communicator_index_of(member, collectives)];
		if (!callers->count || callers->last_rank != member->rank)
			callers->count++;
		callers->last_rank = member->rank;
	}

	EACH(member, *members) {
		if (!is_exchange(member))
			continue;

		const struct communicator *listed = member->matched->communicator;
		size_t size = listed ? listed->size : all_callers[communicator_index_of(member, collectives)].count;
		member->in_long_pipeline = size > 2;
		if (member->in_long_pipeline)
			member->group = (*unused_group)--;
	}
	free(all_callers);
}

static int64_t place_of_rank(const struct communicator *listed, int64_t number)
{
	for (size_t i = 0; listed && i < listed->size; i++)
		if (listed->members[i] == number)
			return (int64_t)i;

	return number;
}

/* A rank's calls must be added one after another. */
static void add_to_pipeline(struct pipeline *pipeline, struct member *member, const rank_drafts *ranks)
{
	pipeline->listed = member->matched->communicator;

	size_t count = pipeline->stages.count;
	if (!count || pipeline->stages.items[count - 1].rank != member->rank) {
		int64_t place = place_of_rank(pipeline->listed, ranks->items[member->rank].rank.number);
		VECTOR_PUSH(pipeline->stages, (struct stage){ .rank = member->rank, .place = place });
	}

	struct stage *stage = &pipeline->stages.items[pipeline->stages.count - 1];
	VECTOR_PUSH(stage->unpaired, member);
}

/* Returns one for each communicator, most of them without stages. The caller frees them. */
static struct pipeline *list_pipelines(member_list *members, const struct pairing *pairing)
{
	VECTOR(struct keyed) order = { 0 };
	for (size_t i = 0; i < members->count; i++)
		if (members->items[i].in_long_pipeline)
			VECTOR_PUSH(order, (struct keyed){ .key = members->items[i].end, .index = i });
	sort_keyed(order.items, order.count);

	EACH(entry, order)
		entry->key = members->items[entry->index].rank;
	sort_keyed(order.items, order.count);

	struct pipeline *pipelines = allocate(pairing->collectives->communicator_count, sizeof(*pipelines));
	EACH(entry, order) {
		struct member *member = &members->items[entry->index];
		add_to_pipeline(&pipelines[communicator_index_of(member, pairing->collectives)], member,
				pairing->ranks);
	}

	free(order.items);
	return pipelines;
}

static bool is_first_or_last(const struct pipeline *pipeline, const struct stage *stage)
{
	return pipeline->listed && (stage->place == 0 || stage->place == (int64_t)pipeline->listed->size - 1);
}

/* Puts them in order, from the last to the first if the first was not captured. */
static void sort_stages(struct pipeline *pipeline)
{
	bool has_first = false;
	EACH(stage, pipeline->stages)
		if (stage->place == 0)
			has_first = true;

	int64_t direction = pipeline->listed && !has_first ? -1 : 1;
	struct keyed *order = allocate(pipeline->stages.count, sizeof(*order));
	for (size_t i = 0; i < pipeline->stages.count; i++)
		order[i] = (struct keyed){ .key = direction * pipeline->stages.items[i].place, .index = i };

	sort_keyed(order, pipeline->stages.count);
	VECTOR_REORDER(pipeline->stages, order);
	free(order);
}

static bool has_all_ranks(const struct pairing *pairing, const struct pipeline *pipeline)
{
	const struct collectives *collectives = pairing->collectives;
	if (!pipeline->listed)
		return !collectives->lacks_ranks && pairing->ranks->count >= collectives->captured_count;

	for (size_t i = 0; i < pipeline->listed->size; i++) {
		int64_t number = pipeline->listed->members[i];
		if (dictionary_find(&pairing->replayed, &number, sizeof(number)) == NOT_FOUND)
			return false;
	}

	return true;
}

static double unpaired_time(const struct pipeline *pipeline)
{
	double time = 0;
	EACH(stage, pipeline->stages)
		EACH(call, stage->unpaired)
			time += (double)((*call)->end - (*call)->start);

	return time;
}

/* The sum over the stages of the time from the first call to the end of the last communication. */
static double time_of_ranks(const struct pairing *pairing, const struct pipeline *pipeline)
{
	double time = 0;
	EACH(stage, pipeline->stages) {
		const struct rank_draft *draft = &pairing->ranks->items[stage->rank];
		time += (double)(draft->collectives.items[draft->collectives.count - 1].end - draft->rank.first_task);
	}

	return time;
}

/*
 * False if the two have no exchange that can be told. Their clocks are aligned only if all the unpaired calls of one
 * are with the other, since a steady pipeline repeats itself, and calls with a third stage would fit a false shift.
 */
static bool pair_neighbours(struct pairing *pairing, struct stage *earlier, struct stage *later, bool may_align)
{
	const struct rank_draft *drafts = pairing->ranks->items;
	int64_t known_shift = drafts[later->rank].rank.clock_shift - drafts[earlier->rank].rank.clock_shift;
	int64_t shift = known_shift;

	if (pairing->clock_ids[earlier->rank] != pairing->clock_ids[later->rank]) {
		if (!may_align || !earlier->unpaired.count || !find_shift(&earlier->unpaired, &later->unpaired, &shift))
			return false;

		join_clocks(pairing->ranks, pairing->clock_ids, earlier->rank, later->rank, shift - known_shift);
	}

	return pair_nearest_ends(&earlier->unpaired, &later->unpaired, shift) > 0;
}

/*
 * The first stage exchanges only with the second, whose other calls are then with the third, and so on.
 * False if the calls do not follow that pattern, as in a ring.
 */
static bool pair_pipeline(struct pairing *pairing, struct pipeline *pipeline)
{
	bool complete = has_all_ranks(pairing, pipeline);
	double exchange_time = unpaired_time(pipeline);
	bool connected = true;

	sort_stages(pipeline);
	bool follows_pair = false;
	for (size_t i = 1; i < pipeline->stages.count; i++) {
		struct stage *earlier = &pipeline->stages.items[i - 1];
		struct stage *later = &pipeline->stages.items[i];
		if (!complete && pipeline->listed && llabs(later->place - earlier->place) != 1) {
			follows_pair = false;
			continue;
		}

		bool at_end = is_first_or_last(pipeline, earlier) || is_first_or_last(pipeline, later);
		follows_pair = pair_neighbours(pairing, earlier, later, complete || at_end || follows_pair);
		if (!follows_pair)
			connected = false;
	}

	if (exchange_time <= STRAY_SHARE * time_of_ranks(pairing, pipeline))
		return true;

	/* Calls with an uncaptured stage are bound to stay unpaired. */
	if (!complete)
		return connected || !pipeline->listed;

	return connected && unpaired_time(pipeline) <= MOST_UNPAIRED_SHARE * exchange_time;
}

bool pair_long_pipelines(member_list *members, rank_drafts *ranks, uint32_t *clock_ids,
			 const struct collectives *collectives)
{
	if (!collectives)
		return true;

	struct pairing pairing = { .ranks = ranks, .collectives = collectives };
	pairing.clock_ids = clock_ids;
	EACH(draft, *ranks)
		dictionary_add(&pairing.replayed, &draft->rank.number, sizeof(draft->rank.number));

	bool paired = true;
	struct pipeline *pipelines = list_pipelines(members, &pairing);
	for (size_t i = 0; i < collectives->communicator_count; i++) {
		if (pipelines[i].stages.count && !pair_pipeline(&pairing, &pipelines[i]))
			paired = false;

		EACH(stage, pipelines[i].stages)
			free(stage->unpaired.items);
		free(pipelines[i].stages.items);
	}

	free(pipelines);
	dictionary_free(&pairing.replayed);
	return paired;
}
