#include "analysis/steps/slow_hosts.h"

#include <math.h>

#include "base/sort.h"
#include "base/text.h"

enum { LEAST_PEERS = 3 };

static double per_step(const struct split *split, enum part part)
{
	return (double)split->sum.parts[part] / (double)split->step_count;
}

struct splits typical_steps(const struct splits *steps)
{
	size_t count = steps->list.count;
	struct keyed *order = allocate(count, sizeof(*order));
	for (size_t i = 0; i < count; i++) {
		const int64_t *parts = steps->list.items[i].sum.parts;
		order[i] = (struct keyed){ .key = parts[PART_COMPUTING] + parts[PART_FREE], .index = i };
	}
	sort_keyed(order, count);

	/* The sort is stable, so each device's steps stay in that order. */
	struct dictionary devices = { 0 };
	for (size_t i = 0; i < count; i++) {
		const struct split *step = &steps->list.items[order[i].index];
		int64_t device[] = { (int64_t)step->capture->index, step->sum.rank, step->sum.device };
		order[i].key = (int64_t)dictionary_add(&devices, device, sizeof(device));
	}
	sort_keyed(order, count);
	dictionary_free(&devices);

	struct splits typical = { 0 };
	for (size_t first = 0, end = 0; first < count; first = end) {
		while (end < count && order[end].key == order[first].key)
			end++;
		VECTOR_PUSH(typical.list, steps->list.items[order[(first + end - 1) / 2].index]);
	}

	free(order);
	return typical;
}

static double median_of_part(const struct splits *splits, const struct keyed *peers, size_t count, enum part part)
{
	double *times = allocate(count, sizeof(*times));
	for (size_t i = 0; i < count; i++)
		times[i] = per_step(&splits->list.items[peers[i].index], part);

	double median = lower_median(times, count);
	free(times);
	return median;
}

/* The others wait for a rank only if it makes up for its extra time by waiting less. */
static void judge_stage(struct slow_hosts *slow, const struct splits *splits, const struct keyed *peers, size_t count,
			double least_share)
{
	double computing = median_of_part(splits, peers, count, PART_COMPUTING);
	double idle = median_of_part(splits, peers, count, PART_FREE);

	double *waits = allocate(count, sizeof(*waits));
	for (size_t i = 0; i < count; i++)
		waits[i] = -per_step(&splits->list.items[peers[i].index], PART_COMMUNICATION);
	double waiting = -lower_median(waits, count);
	free(waits);

	for (size_t i = 0; i < count; i++) {
		const struct split *split = &splits->list.items[peers[i].index];
		double more_computing = per_step(split, PART_COMPUTING) - computing;
		double more_idle = per_step(split, PART_FREE) - idle;
		bool computes = more_computing >= more_idle;

		struct slow_card card = {
			.split = split,
			.part = computes ? PART_COMPUTING : PART_FREE,
			.excess = fmax(more_computing, more_idle),
			.typical = computes ? computing : idle,
		};
		double step = (double)split_length(split) / (double)split->step_count;
		double less_waiting = waiting - per_step(split, PART_COMMUNICATION);
		if (card.excess > 0 && card.excess >= least_share * step && less_waiting >= card.excess / 2)
			VECTOR_PUSH(slow->cards, card);
	}
}

/* Stages differ by design, so ranks of a pipeline that do not say their stage cannot be compared. */
static void find_slow_cards(struct slow_hosts *slow, const struct splits *splits, double least_share)
{
	size_t count = splits->list.count;
	struct keyed *by_stage = allocate(count, sizeof(*by_stage));
	bool has_bubble = false;

	slow->knows_stages = true;
	for (size_t i = 0; i < count; i++) {
		const struct split *split = &splits->list.items[i];
		by_stage[i] = (struct keyed){ .key = split->capture->settings.place[PARALLEL_PP], .index = i };
		slow->knows_stages &= by_stage[i].key != NONE;
		has_bubble |= split->sum.bubble > 0;
	}
	sort_keyed(by_stage, count);

	for (size_t first = 0, end = 0; first < count && (slow->knows_stages || !has_bubble); first = end) {
		while (end < count && by_stage[end].key == by_stage[first].key)
			end++;
		if (end - first >= LEAST_PEERS)
			judge_stage(slow, splits, by_stage + first, end - first, least_share);
	}
	free(by_stage);
}

#define SORT_BY_EXCESS(list) \
	do { \
		struct keyed *order = allocate((list).count, sizeof(*order)); \
		for (size_t i = 0; i < (list).count; i++) \
			order[i] = (struct keyed){ .key = -llround((list).items[i].excess), .index = i }; \
		sort_keyed(order, (list).count); \
		VECTOR_REORDER(list, order); \
		free(order); \
	} while (0)

struct host_tallies {
	struct dictionary numbers;
	VECTOR(struct slow_host) list;
};

/* NULL if the capture does not name its host. It is valid until the next call. */
static struct slow_host *tally_of(struct host_tallies *tallies, const struct split *split)
{
	const char *name = split->capture->settings.host;
	if (!name)
		return NULL;

	size_t number =
		NUMBER_FOR(&tallies->numbers, name, strlen(name), tallies->list, (struct slow_host){ .name = name });
	return &tallies->list.items[number];
}

static bool is_slow_as_a_whole(const struct slow_host *host)
{
	return host->slow_count > 1 && 4 * host->slow_count >= 3 * host->rank_count;
}

/* A host's slowest card decides which part is counted. */
static void add_card(struct slow_host *host, const struct slow_card *card)
{
	if (host->slow_count && host->part != card->part)
		return;

	host->part = card->part;
	host->slow_count++;
	host->excess += (card->excess - host->excess) / (double)host->slow_count;
	host->typical += (card->typical - host->typical) / (double)host->slow_count;
}

struct slow_hosts find_slow_hosts(const struct splits *splits, double least_share)
{
	struct slow_hosts slow = { 0 };
	find_slow_cards(&slow, splits, least_share);
	SORT_BY_EXCESS(slow.cards);

	struct host_tallies tallies = { 0 };
	EACH(split, splits->list) {
		struct slow_host *host = tally_of(&tallies, split);
		if (host)
			host->rank_count++;
	}
	EACH(card, slow.cards) {
		struct slow_host *host = tally_of(&tallies, card->split);
		if (host)
			add_card(host, card);
	}

	EACH(card, slow.cards) {
		const struct slow_host *host = tally_of(&tallies, card->split);
		card->on_slow_host = host && is_slow_as_a_whole(host);
	}
	EACH(host, tallies.list)
		if (is_slow_as_a_whole(host))
			VECTOR_PUSH(slow.hosts, *host);
	SORT_BY_EXCESS(slow.hosts);

	slow.host_count = tallies.list.count;
	dictionary_free(&tallies.numbers);
	free(tallies.list.items);
	return slow;
}

void slow_hosts_free(struct slow_hosts *slow)
{
	free(slow->cards.items);
	free(slow->hosts.items);
}
