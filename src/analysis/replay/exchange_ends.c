#include "analysis/replay/exchange_ends.h"

#include "analysis/replay/clocks.h"
#include "base/sort.h"

enum {
	FIRST_CALLS = 8, /* of each rank, among which one exchange between the two is expected */
	HALF_FIT_NS = 20000, /* two ends that lie this far apart count half as much as two that coincide */
};

/* A stage has about half of its exchanges with each neighbour, so a true shift fits more than this share. */
#define LEAST_FITTING_SHARE 0.3

/* A shift that scores this share of the best score cannot be ruled out. */
#define RIVAL_SHARE 0.99

/* Two calls that may be the sides of one exchange. */
struct candidate {
	size_t first, second; /* their places in the lists */
	int64_t distance; /* between their ends */
};

typedef VECTOR(struct candidate) candidate_list;

/* For each call of `first`, lists the calls of `second` that end next before and after it, if they are near enough. */
static void list_candidates(candidate_list *candidates, const exchange_list *first, const exchange_list *second,
			    int64_t shift)
{
	size_t after = 0;
	candidates->count = 0;

	for (size_t i = 0; i < first->count; i++) {
		int64_t start = first->items[i]->start - shift;
		int64_t end = first->items[i]->end - shift;
		while (after < second->count && second->items[after]->end < end)
			after++;

		for (size_t j = after ? after - 1 : 0; j <= after && j < second->count; j++) {
			const struct member *other = second->items[j];
			int64_t distance = llabs(other->end - end);
			bool overlap = MAX(start, other->start) <= MIN(end, other->end);
			if (overlap && distance <= MOST_CLOCK_ERROR_NS)
				VECTOR_PUSH(*candidates,
					    (struct candidate){ .first = i, .second = j, .distance = distance });
		}
	}
}

/* How well the ends coincide under one shift. */
struct fit {
	int64_t shift;
	size_t calls; /* those of the first list that have a candidate */
	double score; /* each of them adds up to 1, by how near its nearest candidate ends */
};

static struct fit fit_of_shift(const exchange_list *first, const exchange_list *second, int64_t shift)
{
	candidate_list candidates = { 0 };
	list_candidates(&candidates, first, second, shift);

	struct fit fit = { .shift = shift };
	for (size_t i = 0; i < candidates.count;) {
		size_t call = candidates.items[i].first;
		int64_t nearest = INT64_MAX;
		for (; i < candidates.count && candidates.items[i].first == call; i++)
			nearest = MIN(nearest, candidates.items[i].distance);

		fit.calls++;
		fit.score += HALF_FIT_NS / (double)(HALF_FIT_NS + nearest);
	}

	free(candidates.items);
	return fit;
}

static bool shifts_agree(int64_t a, int64_t b)
{
	return llabs(a - b) <= MOST_CLOCK_ERROR_NS;
}

bool find_shift(const exchange_list *first, const exchange_list *second, int64_t *shift)
{
	struct fit fits[1 + FIRST_CALLS * FIRST_CALLS];
	size_t count = 0;
	fits[count++] = fit_of_shift(first, second, *shift);
	for (size_t i = 0; i < MIN(first->count, FIRST_CALLS); i++)
		for (size_t j = 0; j < MIN(second->count, FIRST_CALLS); j++)
			fits[count++] = fit_of_shift(first, second, first->items[i]->end - second->items[j]->end);

	struct fit best = fits[0];
	for (size_t i = 1; i < count; i++)
		if (fits[i].score > best.score)
			best = fits[i];

	bool has_rival = false;
	for (size_t i = 0; i < count; i++)
		if (!shifts_agree(fits[i].shift, best.shift) && fits[i].score >= RIVAL_SHARE * best.score)
			has_rival = true;

	/* Clocks that already agree do not do so by chance, which settles a tie. */
	if (has_rival && !shifts_agree(best.shift, *shift))
		return false;
	if ((double)best.calls < LEAST_FITTING_SHARE * (double)MIN(first->count, second->count))
		return false;

	*shift = best.shift;
	return true;
}

static void drop_paired(exchange_list *list)
{
	size_t kept = 0;
	EACH(call, *list)
		if (*call)
			list->items[kept++] = *call;

	list->count = kept;
}

size_t pair_nearest_ends(exchange_list *first, exchange_list *second, int64_t shift)
{
	candidate_list candidates = { 0 };
	list_candidates(&candidates, first, second, shift);

	/* The nearest go first, because a stage's exchanges with its two neighbours can follow each other closely. */
	struct keyed *order = allocate(candidates.count, sizeof(*order));
	for (size_t i = 0; i < candidates.count; i++)
		order[i] = (struct keyed){ .key = candidates.items[i].distance, .index = i };
	sort_keyed(order, candidates.count);

	size_t pairs = 0;
	for (size_t i = 0; i < candidates.count; i++) {
		const struct candidate *candidate = &candidates.items[order[i].index];
		struct member **call = &first->items[candidate->first];
		struct member **other = &second->items[candidate->second];
		if (!*call || !*other)
			continue;

		(*other)->group = (*call)->group;
		*call = NULL;
		*other = NULL;
		pairs++;
	}

	drop_paired(first);
	drop_paired(second);
	free(order);
	free(candidates.items);
	return pairs;
}
