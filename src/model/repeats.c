#include "model/repeats.h"

#include <math.h>
#include <string.h>

#include "base/dictionary.h"
#include "base/sort.h"
#include "base/text.h"

enum { LEAST_REPEATS = 3, LEAST_KERNELS = 4 };

/* Two lengths are alike if they differ by no more than this share. */
#define ALIKE_SHARE 0.2

/* A type is regular if this share of the distances between its calls are alike. */
#define REGULAR_SHARE 0.7

/* A stretch of this many periods has missed a cut. */
#define MISSED_CUT_PERIODS 1.5

static const char embeddings[] = "Gather Embedding";
static const char samplers[] = "ArgMax Multinomial TopK Exponential Sample";

/* An operator type, as the possible mark of an iteration. */
struct candidate {
	const char *type;
	const struct keyed *places; /* each `index` is the place of one of its calls in the sequence */
	size_t count;
	double period; /* the median distance between its places; 0 if that is irregular */
};

typedef VECTOR(struct candidate) candidate_list;

/* One device's compute kernels in time order. */
struct call_sequence {
	const struct records *records;
	const struct kernel *const *calls;
	size_t count, attention_calls;
	double *scratch; /* room for one number for each call */
};

static const struct signature *signature_at(const struct call_sequence *sequence, size_t place)
{
	return kernel_signature(sequence->records, sequence->calls[place]);
}

static bool is_alike(double length, double usual)
{
	return fabs(length - usual) <= MAX(ALIKE_SHARE * usual, 2);
}

/* The number of calls from one of its places to the next. */
static double distance_after(const struct candidate *candidate, size_t place)
{
	return (double)(candidate->places[place + 1].index - candidate->places[place].index);
}

static double period_of(const struct call_sequence *sequence, const struct candidate *candidate)
{
	if (candidate->count < LEAST_REPEATS)
		return 0;

	size_t stretches = candidate->count - 1;
	for (size_t i = 0; i < stretches; i++)
		sequence->scratch[i] = distance_after(candidate, i);
	double period = lower_median(sequence->scratch, stretches);

	size_t alike = 0;
	for (size_t i = 0; i < stretches; i++)
		if (is_alike(sequence->scratch[i], period))
			alike++;

	bool covers_half = (double)(alike + 1) * period >= (double)sequence->count / 2;
	bool regular = (double)alike >= REGULAR_SHARE * (double)stretches;
	return period >= LEAST_KERNELS && covers_half && regular ? period : 0;
}

/* A period with one attention kernel is a layer, unless sampling shows that the model has only one. */
static bool is_above_layers(const struct call_sequence *sequence, const struct candidate *candidate)
{
	if (!sequence->attention_calls || contains_any(candidate->type, "ArgMax"))
		return true;

	double attention_share = (double)sequence->attention_calls / (double)sequence->count;
	return attention_share * candidate->period > 1.5;
}

/* The longest period at which the model embeds or samples, or else the longest of all. 0 if there is none. */
static double choose_period(const struct call_sequence *sequence, const candidate_list *candidates)
{
	double longest = 0;
	double longest_at_ends = 0;
	EACH(candidate, *candidates) {
		if (!is_above_layers(sequence, candidate))
			continue;

		longest = MAX(longest, candidate->period);
		if (contains_any(candidate->type, embeddings) || contains_any(candidate->type, samplers))
			longest_at_ends = MAX(longest_at_ends, candidate->period);
	}

	return longest_at_ends ? longest_at_ends : longest;
}

/* A way to cut the sequence: before or after each call of one type. */
struct cut_choice {
	const struct candidate *candidate;
	size_t shift; /* 0 cuts before each call, and 1 after */
	size_t missed; /* stretches that are too long to be one iteration */
	double score;
};

static double mean_pause_at_cuts(const struct call_sequence *sequence, const struct candidate *candidate, size_t shift)
{
	double sum = 0;
	for (size_t i = 0; i < candidate->count; i++) {
		size_t place = candidate->places[i].index + shift;
		if (!place || place >= sequence->count)
			continue;

		const struct kernel *before = sequence->calls[place - 1];
		sum += (double)(sequence->calls[place]->start - before->start - before->duration);
	}

	return sum / (double)candidate->count;
}

/* The best place to cut is before an embedding, or else at the longest pause. */
static struct cut_choice rate_choice(const struct call_sequence *sequence, const struct candidate *candidate,
				     size_t shift, double period)
{
	struct cut_choice choice = { .candidate = candidate, .shift = shift };
	for (size_t i = 0; i + 1 < candidate->count; i++)
		if (distance_after(candidate, i) >= MISSED_CUT_PERIODS * period)
			choice.missed++;

	bool before_embedding = shift == 0 && contains_any(candidate->type, embeddings);
	choice.score = before_embedding ? INFINITY : mean_pause_at_cuts(sequence, candidate, shift);
	return choice;
}

static bool is_better(const struct cut_choice *choice, const struct cut_choice *best)
{
	if (!best->candidate)
		return true;
	if (choice->missed != best->missed)
		return choice->missed < best->missed;

	return choice->score > best->score;
}

static bool has_period(const struct candidate *candidate, double period)
{
	return candidate->period && is_alike(candidate->period, period);
}

/* Chooses among the types that every iteration has once. */
static void cut_at_period(struct cuts *cuts, const struct call_sequence *sequence, const candidate_list *candidates,
			  double period)
{
	size_t most_calls = 0;
	EACH(candidate, *candidates)
		if (has_period(candidate, period))
			most_calls = MAX(most_calls, candidate->count);

	struct cut_choice best = { 0 };
	EACH(candidate, *candidates) {
		if (!has_period(candidate, period) || candidate->count + 1 < most_calls)
			continue;

		for (size_t shift = 0; shift <= 1; shift++) {
			struct cut_choice choice = rate_choice(sequence, candidate, shift, period);
			if (is_better(&choice, &best))
				best = choice;
		}
	}

	for (size_t i = 0; best.candidate && i < best.candidate->count; i++)
		VECTOR_PUSH(cuts->list, best.candidate->places[i].index + best.shift);
}

/* The places of the calls, keyed and sorted by a number for their type. The caller frees them. */
static struct keyed *places_by_type(const struct call_sequence *sequence)
{
	signatures_vector signatures = signatures_in(sequence->records);
	struct dictionary types = { 0 };
	uint32_t *type_numbers = allocate(signatures.count, sizeof(*type_numbers));
	for (size_t i = 0; i < signatures.count; i++) {
		const char *type = signatures.items[i].texts[SIGNATURE_TYPE];
		type_numbers[i] = (uint32_t)dictionary_add(&types, &type, sizeof(type));
	}

	struct keyed *places = allocate(sequence->count, sizeof(*places));
	for (size_t i = 0; i < sequence->count; i++)
		places[i] = (struct keyed){ .key = type_numbers[sequence->calls[i]->signature], .index = i };
	sort_keyed(places, sequence->count);

	dictionary_free(&types);
	free(type_numbers);
	return places;
}

/* Attention kernels that follow each other, such as one and its reduction, belong to one layer and count once. */
static size_t count_attention(const struct call_sequence *sequence, size_t first, size_t end)
{
	size_t count = 0;
	bool in_attention = false;

	for (size_t i = first; i < end; i++) {
		bool attends = signature_at(sequence, i)->category == CATEGORY_ATTENTION;
		count += attends && !in_attention;
		in_attention = attends;
	}

	return count;
}

/* A pass through a model, up to the token that it picks. */
struct model_pass {
	size_t first, layers;
};

typedef VECTOR(struct model_pass) model_passes;

static model_passes list_passes(const struct call_sequence *sequence)
{
	model_passes passes = { 0 };
	size_t first = 0;

	for (size_t i = 0; i < sequence->count; i++) {
		const struct signature *signature = signature_at(sequence, i);
		if (signature->category != CATEGORY_SAMPLING ||
		    !contains_any(signature->texts[SIGNATURE_TYPE], "ArgMax"))
			continue;

		size_t layers = count_attention(sequence, first, i);
		if (layers)
			VECTOR_PUSH(passes, (struct model_pass){ .first = first, .layers = layers });
		first = i + 1;
	}

	return passes;
}

/* In speculative decoding each pass of the target model is followed by those of a draft with far fewer layers. */
static void cut_at_target_passes(struct cuts *cuts, const struct call_sequence *sequence)
{
	model_passes passes = list_passes(sequence);
	size_t most_layers = 0;
	EACH(pass, passes)
		most_layers = MAX(most_layers, pass->layers);

	size_t drafts = 0;
	EACH(pass, passes) {
		if (pass->layers == most_layers)
			VECTOR_PUSH(cuts->list, pass->first);
		else if (2 * pass->layers <= most_layers)
			drafts++;
	}

	if (cuts->list.count < LEAST_REPEATS || drafts + 1 < cuts->list.count)
		cuts->list.count = 0;
	free(passes.items);
}

static void cut_by_repeat(struct cuts *cuts, struct call_sequence *sequence)
{
	sequence->attention_calls = count_attention(sequence, 0, sequence->count);

	struct keyed *places = places_by_type(sequence);
	candidate_list candidates = { 0 };
	for (size_t first = 0, end = 0; first < sequence->count; first = end) {
		while (end < sequence->count && places[end].key == places[first].key)
			end++;

		struct candidate candidate = {
			.type = signature_at(sequence, places[first].index)->texts[SIGNATURE_TYPE],
			.places = places + first,
			.count = end - first,
		};
		candidate.period = period_of(sequence, &candidate);
		VECTOR_PUSH(candidates, candidate);
	}

	double period = choose_period(sequence, &candidates);
	if (period)
		cut_at_period(cuts, sequence, &candidates, period);

	free(candidates.items);
	free(places);
}

static void cut_at_marker(struct cuts *cuts, const struct call_sequence *sequence, const char *marker)
{
	for (size_t i = 0; i < sequence->count; i++) {
		const char *const *texts = signature_at(sequence, i)->texts;
		if (text_equal(texts[SIGNATURE_TYPE], marker) || text_equal(texts[SIGNATURE_NAME], marker))
			VECTOR_PUSH(cuts->list, i);
	}
}

/* What lies before the first cut or after the last is an iteration too, if it is as long as the shortest usual one. */
static void add_end_cuts(struct cuts *cuts, const struct call_sequence *sequence)
{
	size_t stretches = cuts->list.count - 1;
	double head = (double)cuts->list.items[0];
	double tail = (double)(sequence->count - cuts->list.items[stretches]);

	double *lengths = sequence->scratch;
	for (size_t i = 0; i < stretches; i++)
		lengths[i] = (double)(cuts->list.items[i + 1] - cuts->list.items[i]);
	double usual = stretches ? lower_median(lengths, stretches) : tail;

	double least = usual - 1;
	for (size_t i = 0; i < stretches; i++)
		if (is_alike(lengths[i], usual))
			least = MIN(least, lengths[i] - 1);

	if (tail > 0 && tail >= least && tail < MISSED_CUT_PERIODS * usual)
		VECTOR_PUSH(cuts->list, sequence->count);

	if (head > 0 && head > least && is_alike(head, usual)) {
		VECTOR_PUSH(cuts->list, 0);
		memmove(cuts->list.items + 1, cuts->list.items, (cuts->list.count - 1) * sizeof(size_t));
		cuts->list.items[0] = 0;
	}
}

struct cuts find_cuts(const struct records *records, const struct kernel *const *calls, size_t count,
		      const char *marker)
{
	struct call_sequence sequence = {
		.records = records,
		.calls = calls,
		.count = count,
		.scratch = allocate(count, sizeof(double)),
	};

	struct cuts cuts = { 0 };
	if (marker)
		cut_at_marker(&cuts, &sequence, marker);
	else
		cut_at_target_passes(&cuts, &sequence);

	if (!marker && !cuts.list.count)
		cut_by_repeat(&cuts, &sequence);

	if (cuts.list.count)
		add_end_cuts(&cuts, &sequence);

	free(sequence.scratch);
	return cuts;
}
