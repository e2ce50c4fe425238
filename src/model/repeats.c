#include "model/repeats.h"

#include <math.h>
#include <string.h>

#include "base/dictionary.h"
#include "base/sort.h"
#include "base/text.h"

enum { LEAST_REPEATS = 3, LEAST_KERNELS = 4 };

/* Lengths within this share of each other are alike, and this share of a marker's stretches must be. */
#define ALIKE 0.2
#define REGULAR 0.7

static const char embeddings[] = "Gather Embedding";
static const char samplers[] = "ArgMax Multinomial TopK Exponential Sample";

/* An operator type, as the possible mark of an iteration. */
struct candidate {
	const char *type;
	const struct keyed *places; /* `index` is the position */
	size_t count;
	double period; /* the median distance between its places; 0 if that is irregular */
};

struct sequence {
	const struct records *records;
	const struct kernel *const *calls;
	size_t count, attentions;
	double *scratch;
};

static const struct signature *signature_at(const struct sequence *sequence, size_t place)
{
	return &signatures_in(sequence->records).items[sequence->calls[place]->signature];
}

static bool is_alike(double length, double usual)
{
	return fabs(length - usual) <= MAX(ALIKE * usual, 2);
}

static double period_of(const struct sequence *sequence, const struct candidate *candidate)
{
	size_t stretches = candidate->count - 1, alike = 0;
	if (candidate->count < LEAST_REPEATS)
		return 0;
	for (size_t i = 0; i < stretches; i++)
		sequence->scratch[i] = (double)(candidate->places[i + 1].index - candidate->places[i].index);
	double period = lower_median(sequence->scratch, stretches);
	for (size_t i = 0; i < stretches; i++)
		alike += is_alike(sequence->scratch[i], period);
	bool covers = (double)(alike + 1) * period >= (double)sequence->count / 2;
	return period >= LEAST_KERNELS && covers && (double)alike >= REGULAR * (double)stretches ? period : 0;
}

/* A period with one attention kernel is a layer, unless the model shows by embedding and sampling that it has but one.
 */
static bool is_above_layers(const struct sequence *sequence, const struct candidate *candidate)
{
	return !sequence->attentions ||
	       (double)sequence->attentions / (double)sequence->count * candidate->period > 1.5 ||
	       contains_any(candidate->type, "ArgMax");
}

/* The longest period, but before all one at which the model embeds or samples. */
static double choose_period(const struct sequence *sequence, const struct candidate *candidates, size_t count)
{
	double longest = 0, telling = 0;
	for (const struct candidate *each = candidates; each < candidates + count; each++) {
		if (!is_above_layers(sequence, each))
			continue;
		longest = MAX(longest, each->period);
		telling = contains_any(each->type, embeddings) || contains_any(each->type, samplers) ?
				  MAX(telling, each->period) :
				  telling;
	}
	return telling ? telling : longest;
}

/* `shift` is 1 to look after each place. */
static double mean_gap(const struct sequence *sequence, const struct candidate *candidate, size_t shift)
{
	double sum = 0;
	for (size_t i = 0; i < candidate->count; i++) {
		size_t place = candidate->places[i].index + shift;
		if (place && place < sequence->count)
			sum += (double)(sequence->calls[place]->start - sequence->calls[place - 1]->start -
					sequence->calls[place - 1]->duration);
	}
	return sum / (double)candidate->count;
}

/* Of the types that every iteration has once: before an embedding, or else beside the longest pause. */
static void cut_at_period(struct cuts *cuts, const struct sequence *sequence, const struct candidate *candidates,
			  size_t count, double period)
{
	const struct candidate *chosen = NULL;
	size_t most = 0, shift = 0;
	double best = -INFINITY;
	for (const struct candidate *each = candidates; each < candidates + count; each++)
		most = each->period && is_alike(each->period, period) ? MAX(most, each->count) : most;
	size_t fewest_missed = 0;
	for (const struct candidate *each = candidates; each < candidates + count; each++)
		for (size_t side = 0;
		     side < 2 && each->period && is_alike(each->period, period) && each->count + 1 >= most; side++) {
			size_t whole = 0;
			for (size_t i = 1; i < each->count; i++)
				whole += (double)(each->places[i].index - each->places[i - 1].index) < 1.5 * period;
			double score = !side && contains_any(each->type, embeddings) ? INFINITY :
										       mean_gap(sequence, each, side);
			size_t missed = each->count - 1 - whole;
			if (chosen && (missed > fewest_missed || (missed == fewest_missed && score <= best)))
				continue;
			chosen = each;
			fewest_missed = missed;
			shift = side;
			best = score;
		}
	for (size_t i = 0; chosen && i < chosen->count; i++)
		VECTOR_PUSH(cuts->list, chosen->places[i].index + shift);
}

static void cut_by_repeat(struct cuts *cuts, struct sequence *sequence)
{
	struct dictionary types = { 0 };
	uint32_t *numbers = allocate(signatures_in(sequence->records).count, sizeof(*numbers));
	EACH(signature, signatures_in(sequence->records))
		numbers[signature - signatures_in(sequence->records).items] =
			(uint32_t)dictionary_add(&types, &signature->texts[SIGNATURE_TYPE], sizeof(const char *));
	struct keyed *places = allocate(sequence->count, sizeof(*places));
	for (size_t i = 0; i < sequence->count; i++) {
		places[i] = (struct keyed){ numbers[sequence->calls[i]->signature], i };
		sequence->attentions += signature_at(sequence, i)->category == CATEGORY_ATTENTION;
	}
	sort_keyed(places, sequence->count);
	struct candidate *candidates = allocate(types.keys.count, sizeof(*candidates));
	size_t count = 0;
	for (size_t first = 0, end = 0; first < sequence->count; first = end, count++) {
		while (end < sequence->count && places[end].key == places[first].key)
			end++;
		candidates[count] =
			(struct candidate){ signature_at(sequence, places[first].index)->texts[SIGNATURE_TYPE],
					    places + first, end - first };
		candidates[count].period = period_of(sequence, &candidates[count]);
	}
	double period = choose_period(sequence, candidates, count);
	if (period)
		cut_at_period(cuts, sequence, candidates, count, period);
	dictionary_free(&types);
	free(numbers);
	free(places);
	free(candidates);
}

/* What lies before the first cut or after the last is an iteration too, if it is as long as the shortest usual one. */
static void add_ends(struct cuts *cuts, const struct sequence *sequence)
{
	size_t stretches = cuts->list.count - 1, head = cuts->list.items[0],
	       tail = sequence->count - cuts->list.items[stretches];
	for (size_t i = 0; i < stretches; i++)
		sequence->scratch[i] = (double)(cuts->list.items[i + 1] - cuts->list.items[i]);
	double usual = stretches ? lower_median(sequence->scratch, stretches) : (double)tail, least = usual - 1;
	for (size_t i = 0; i < stretches; i++)
		least = is_alike(sequence->scratch[i], usual) ? MIN(least, sequence->scratch[i] - 1) : least;
	if (tail && (double)tail >= least && (double)tail < 1.5 * usual)
		VECTOR_PUSH(cuts->list, sequence->count);
	if (head && (double)head > least && is_alike((double)head, usual)) {
		VECTOR_PUSH(cuts->list, 0);
		memmove(cuts->list.items + 1, cuts->list.items, (cuts->list.count - 1) * sizeof(size_t));
		cuts->list.items[0] = 0;
	}
}

struct cuts find_cuts(const struct records *records, const struct kernel *const *calls, size_t count,
		      const char *marker)
{
	struct sequence sequence = { records, calls, count, .scratch = allocate(count, sizeof(double)) };
	struct cuts cuts = { 0 };
	for (size_t i = 0; marker && i < count; i++)
		if (text_equal(signature_at(&sequence, i)->texts[SIGNATURE_TYPE], marker) ||
		    text_equal(signature_at(&sequence, i)->texts[SIGNATURE_NAME], marker))
			VECTOR_PUSH(cuts.list, i);
	if (!marker)
		cut_by_repeat(&cuts, &sequence);
	if (cuts.list.count)
		add_ends(&cuts, &sequence);
	free(sequence.scratch);
	return cuts;
}
