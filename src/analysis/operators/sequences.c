#include "analysis/operators/sequences.h"

#include <string.h>

#include "base/number.h"

static struct sequence *sequence_for(struct sequences *sequences, const char *const types[SEQUENCE_MOST])
{
	size_t number = dictionary_add(&sequences->known, types, SEQUENCE_MOST * sizeof(*types));
	if (number == sequences->list.count)
		VECTOR_PUSH(sequences->list, (struct sequence){ dictionary_key(&sequences->known, number) });
	return &sequences->list.items[number];
}

static void add_run(struct sequences *sequences, const struct track *track, const struct kernel *const *run,
		    size_t length)
{
	const char *types[SEQUENCE_MOST] = { NULL };
	size_t longest = 0;
	for (size_t i = 0; i < length; i++) {
		types[i] = track_signature(track, run[i])->texts[SIGNATURE_TYPE];
		longest = run[i]->duration > run[longest]->duration ? i : longest;
	}
	struct sequence *sequence = sequence_for(sequences, types);
	sequence->count++;
	for (size_t i = 0; i < length; i++) {
		double time = track_per_step(track, run[i], (double)run[i]->duration);
		sequence->time += time;
		if (i != longest && track_signature(track, run[i])->category != CATEGORY_CONVERSION)
			sequence->saved[i] += time;
	}
}

static bool is_fusible(const struct signature *signature)
{
	return signature->class == CLASS_COMPUTE &&
	       (signature->category == CATEGORY_ELEMENTWISE || signature->category == CATEGORY_CONVERSION);
}

static void add_sequence(struct sequences *sequences, const struct sequence *from)
{
	struct sequence *into = sequence_for(sequences, from->types);
	into->count += from->count;
	into->time += from->time;
	for (size_t i = 0; i < SEQUENCE_MOST; i++)
		into->saved[i] += from->saved[i];
}

void sequences_of_track(struct sequences *sequences, const struct track *track)
{
	EACH(total, sequence_totals_in(track->records))
		if (&track_totals_in(track->records).items[total->track] == track->total) {
			struct sequence sequence = { total->types, total->count, total->time };
			memcpy(sequence.saved, total->saved, sizeof(sequence.saved));
			add_sequence(sequences, &sequence);
		}
	const struct kernel *const *calls = track->calls.items;
	for (size_t first = 0, length; first < track->calls.count; first += MAX(length, 1)) {
		length = 0;
		while (length < SEQUENCE_MOST && first + length < track->calls.count &&
		       is_fusible(track_signature(track, calls[first + length])) &&
		       calls[first + length]->stream == calls[first]->stream)
			length++;
		if (length >= SEQUENCE_LEAST)
			add_run(sequences, track, calls + first, length);
	}
}

static void reduce(const void *context, const struct track *track, void *summary)
{
	(void)context;
	sequences_of_track(summary, track);
}

static void merge(void *context, const struct track *track, void *summary)
{
	(void)track;
	struct sequences *all = context, *own = summary;
	EACH(from, own->list)
		add_sequence(all, from);
	all->rank_count++;
	sequences_free(own);
}

double sequence_saving(const struct sequence *sequence)
{
	double sum = 0;
	for (size_t i = 0; i < SEQUENCE_MOST; i++)
		sum += sequence->saved[i];
	return sum;
}

static int by_saving(const void *a, const void *b)
{
	return compare_reals(sequence_saving(b), sequence_saving(a));
}

bool sequences_find(struct sequences *sequences, struct selection *selection)
{
	if (!tracks_reduce(selection, &(struct track_reducer){ sizeof(*sequences), reduce, merge, true }, sequences))
		return false;
	EACH(sequence, sequences->list) {
		sequence->time /= (double)sequences->rank_count;
		for (size_t i = 0; i < SEQUENCE_MOST; i++)
			sequence->saved[i] /= (double)sequences->rank_count;
	}
	VECTOR_SORT(sequences->list, by_saving);
	return true;
}

void sequences_free(struct sequences *sequences)
{
	dictionary_free(&sequences->known);
	free(sequences->list.items);
}

void add_sequence_types(struct buffer *out, const struct sequence *sequence, const char *separator)
{
	for (size_t i = 0; i < SEQUENCE_MOST && sequence->types[i]; i++)
		buffer_format(out, "%s%s", i ? separator : "", sequence->types[i]);
}
