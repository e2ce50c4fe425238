#include "analysis/communication/matching.h"

#include <math.h>

#include "analysis/communication/rank_map.h"
#include "base/histogram.h"
#include "base/sort.h"
#include "base/text.h"

/* A collective that takes this many times its usual time may hide a wait for an uncaptured rank. */
enum { SUSPECT_FACTOR = 3 };

/* What tells the call's communicator from others, as far as the capture says. */
static uint64_t communicator_code(const struct collectives *collectives, const struct rank_call *rank_call)
{
	if (rank_call->communicator)
		return rank_call->communicator->hash;
	if (rank_call->call.communicator)
		return rank_call->call.communicator;
	if (rank_call->fused_count)
		return (uint64_t)rank_stage(rank_of(collectives, rank_call));

	return (uint64_t)communicator_digits(rank_call->call.name);
}

static size_t number_communicator(struct dictionary *communicators, const struct collectives *collectives,
				  const struct rank_call *rank_call)
{
	/* Members are interned, so their address tells them apart. */
	struct {
		uint64_t code, members;
	} key = {
		.code = communicator_code(collectives, rank_call),
		.members = rank_call->communicator ? (uintptr_t)rank_call->communicator->members : 0,
	};

	return dictionary_add(communicators, &key, sizeof(key));
}

/* Calls with equal keys are one collective. It has no padding, since it is compared as bytes. */
struct collective_key {
	uint64_t communicator_index;
	uint64_t name; /* the address of the interned text */
	int64_t marked_step;

	/* Ranks in different phases, or on idle batches, arrive apart by design and are matched only with their like.
	 */
	uint32_t phase, idle;

	/* Fused kernels are matched by their order, which means nothing where ranks ran different numbers of them. */
	uint32_t repeat, fused_count;
};

static void group_calls(struct collectives *collectives)
{
	struct dictionary communicators = { 0 };
	struct dictionary known = { 0 };

	EACH(rank_call, collectives->calls) {
		bool idle = rank_of(collectives, rank_call)->role == SERVING_IDLE;
		struct collective_key key = {
			.communicator_index = number_communicator(&communicators, collectives, rank_call),
			.name = (uintptr_t)rank_call->call.name,
			.marked_step = rank_call->marked_step,
			.phase = idle ? PHASE_UNKNOWN : rank_call->phase,
			.idle = idle,
			.repeat = rank_call->repeat,
			.fused_count = rank_call->fused_count,
		};

		struct collective empty = { .communicator_index = (uint32_t)key.communicator_index };
		size_t index = NUMBER_FOR(&known, &key, sizeof(key), collectives->list, empty);
		rank_call->collective_index = (uint32_t)index;
		collectives->list.items[index].call_count++;
	}

	collectives->communicator_count = communicators.keys.count;
	dictionary_free(&communicators);
	dictionary_free(&known);
}

static void order_calls(struct collectives *collectives)
{
	const struct rank_call *calls = collectives->calls.items;
	size_t count = collectives->calls.count;
	struct keyed *by_duration = allocate(count, sizeof(*by_duration));
	for (size_t i = 0; i < count; i++)
		by_duration[i] = (struct keyed){ .key = calls[i].call.duration, .index = i };
	sort_keyed(by_duration, count);

	/* Each collective gets its stretch of the order, and counts its calls again as they are placed there. */
	uint32_t next = 0;
	EACH(collective, collectives->list) {
		collective->first_call = next;
		next += collective->call_count;
		collective->call_count = 0;
	}

	collectives->call_order = allocate(count, sizeof(*collectives->call_order));
	for (size_t i = 0; i < count; i++) {
		size_t call_index = by_duration[i].index;
		struct collective *collective = &collectives->list.items[calls[call_index].collective_index];
		collectives->call_order[collective->first_call + collective->call_count] = (uint32_t)call_index;
		collective->call_count++;
	}

	free(by_duration);
}

static bool is_pipeline(const struct collectives *collectives, const struct collective *collective)
{
	const struct rank_call *shortest = shortest_call(collectives, collective);
	const struct communicator *communicator = shortest->communicator;
	if (is_point_to_point(shortest->call.op))
		return true;
	if (communicator && communicator->name && list_has("pp embd", communicator->name))
		return true;

	int64_t stage = rank_stage(rank_of(collectives, shortest));
	for (size_t i = 1; i < collective->call_count; i++)
		if (rank_stage(rank_of(collectives, call_in(collectives, collective, i))) != stage)
			return true;

	return false;
}

/* What leads from the peer in a wait to one of collectives.ranks. */
struct peer_lookup {
	struct rank_map global_ranks;
	struct dictionary numbers; /* global ranks */
	VECTOR(uint32_t) rank_indexes; /* one for each of `numbers` */
};

static void fill_peer_lookup(struct peer_lookup *lookup, const struct collectives *collectives)
{
	for (uint32_t i = 0; i < collectives->ranks.count; i++)
		if (dictionary_add_new(&lookup->numbers, &collectives->ranks.items[i].number, sizeof(int64_t)))
			VECTOR_PUSH(lookup->rank_indexes, i);

	EACH(rank_call, collectives->calls)
		if (rank_call->local_rank != NONE && !rank_call->communicator)
			rank_map_learn(&lookup->global_ranks, communicator_code(collectives, rank_call),
				       rank_call->local_rank, rank_of(collectives, rank_call)->number);
}

/* The index of that global rank. If it is new, it is added as an uncaptured rank with that many steps. */
static uint32_t find_or_add_rank(struct collectives *collectives, struct peer_lookup *lookup, int64_t number,
				 double steps)
{
	uint32_t next_index = (uint32_t)collectives->ranks.count;
	size_t entry = NUMBER_FOR(&lookup->numbers, &number, sizeof(number), lookup->rank_indexes, next_index);
	uint32_t index = lookup->rank_indexes.items[entry];

	if (index == next_index) {
		struct rank uncaptured = {
			.number = number, .device = NONE, .steps = steps, .parts = { NAN, NAN, NAN }
		};
		VECTOR_PUSH(collectives->ranks, uncaptured);
	}
	return index;
}

/* If even the last rank seen waited for a peer that has no calls here, that peer came later still. */
static void infer_last_rank(struct collectives *collectives, struct collective *collective, struct peer_lookup *lookup)
{
	const struct rank_call *shortest = shortest_call(collectives, collective);
	if (shortest->peer == NONE || collective->pipeline || rank_of(collectives, shortest)->number == NONE)
		return;

	/* Up to the transit, a wait is that for the peer's data. */
	int64_t wait = MIN(shortest->peer_wait, shortest->call.duration) - MAX(shortest->call.transit, 0);
	int64_t peer = rank_map_find(&lookup->global_ranks, shortest->communicator,
				     communicator_code(collectives, shortest), shortest->peer);
	if (wait <= 0 || peer == NONE)
		return;

	uint32_t peer_index = find_or_add_rank(collectives, lookup, peer, rank_of(collectives, shortest)->steps);
	if (peer_index < collectives->captured_count)
		return;

	collective->last_rank_index = peer_index;
	collective->time_together -= wait;
	collective->last_inferred = true;
}

static void find_last_ranks(struct collectives *collectives)
{
	struct peer_lookup lookup = { 0 };
	fill_peer_lookup(&lookup, collectives);

	EACH(collective, collectives->list) {
		const struct rank_call *shortest = shortest_call(collectives, collective);
		collective->last_rank_index = shortest->rank_index;
		collective->time_together = shortest->call.duration;
		collective->pipeline = is_pipeline(collectives, collective);
		infer_last_rank(collectives, collective, &lookup);
	}

	rank_map_free(&lookup.global_ranks);
	dictionary_free(&lookup.numbers);
	free(lookup.rank_indexes.items);
}

/* The median time_together of each communicator. The caller frees them. */
static int64_t *median_times(const struct collectives *collectives)
{
	struct histogram *times = allocate(collectives->communicator_count, sizeof(*times));
	EACH(collective, collectives->list)
		histogram_add(&times[collective->communicator_index], collective->time_together);

	int64_t *medians = allocate(collectives->communicator_count, sizeof(*medians));
	for (size_t i = 0; i < collectives->communicator_count; i++) {
		medians[i] = histogram_percentile(&times[i], 50);
		histogram_free(&times[i]);
	}

	free(times);
	return medians;
}

static bool has_all_ranks(const struct collectives *collectives, const struct collective *collective)
{
	const struct communicator *communicator = shortest_call(collectives, collective)->communicator;
	return communicator ? communicator->size == collective->call_count : !collectives->lacks_ranks;
}

enum { LONGEST_OVERHEAD_NS = 500000 };

struct like_counts {
	struct dictionary keys;
	VECTOR(size_t) counts;
};

/* Calls without sizes are alike in communicator, operation and length, to a twentieth. */
static size_t *count_of_length(struct like_counts *counts, const struct collectives *collectives,
			       const struct collective *collective, int offset)
{
	const double classes_per_doubling = 14;

	int64_t length = llround(classes_per_doubling * log2((double)MAX(collective->time_together, 1))) + offset;
	int64_t key[] = { collective->communicator_index, (intptr_t)shortest_call(collectives, collective)->call.op,
			  length };
	size_t number = NUMBER_FOR(&counts->keys, key, sizeof(key), counts->counts, 0);
	return &counts->counts.items[number];
}

/* Waiting varies, so a long call that comes again and again with the same length is a large one. */
static void clear_steady_calls(struct collectives *collectives)
{
	enum { LEAST_REPEATS = 3 };

	struct like_counts counts = { 0 };
	EACH(collective, collectives->list)
		if (collective->uncaptured_wait)
			++*count_of_length(&counts, collectives, collective, 0);

	EACH(collective, collectives->list) {
		if (!collective->uncaptured_wait || shortest_call(collectives, collective)->call.transit > 0)
			continue;

		size_t alike = 0;
		for (int offset = -1; offset <= 1; offset++)
			alike += *count_of_length(&counts, collectives, collective, offset);
		if (alike >= LEAST_REPEATS)
			collective->uncaptured_wait = 0;
	}

	dictionary_free(&counts.keys);
	free(counts.counts.items);
}

static int64_t suspected_wait(const struct collectives *collectives, const struct collective *collective,
			      int64_t median)
{
	const struct rank_call *shortest = shortest_call(collectives, collective);
	if (has_all_ranks(collectives, collective) || collective->pipeline)
		return 0;
	if (shortest->peer != NONE || shortest->fused_count)
		return 0;

	int64_t usual = shortest->call.transit > 0 ? shortest->call.transit : median;
	int64_t excess = collective->time_together - usual;
	int64_t spread = time_ahead(collectives, longest_call(collectives, collective));
	bool suspect = collective->time_together > SUSPECT_FACTOR * usual && excess > spread;

	/* A small call always takes far longer than its transit. */
	if (excess < LONGEST_OVERHEAD_NS && collective->time_together <= SUSPECT_FACTOR * median)
		return 0;
	return suspect ? excess : 0;
}

void match_calls(struct collectives *collectives)
{
	group_calls(collectives);
	order_calls(collectives);
	find_last_ranks(collectives);

	int64_t *medians = median_times(collectives);
	EACH(collective, collectives->list)
		collective->uncaptured_wait =
			suspected_wait(collectives, collective, medians[collective->communicator_index]);
	free(medians);
	clear_steady_calls(collectives);
}
