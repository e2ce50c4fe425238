#include "analysis/operators/sequences.h"

#include <string.h>

#include "analysis/operators/written_out.h"
#include "base/number.h"
#include "records/kernels.h"
#include "records/tracks.h"

static struct sequence *sequence_for(struct sequences *sequences, const char *const types[SEQUENCE_MOST])
{
	size_t number = dictionary_add(&sequences->numbers, types, SEQUENCE_MOST * sizeof(*types));
	if (number == sequences->list.count)
		VECTOR_PUSH(sequences->list, (struct sequence){ .types = dictionary_key(&sequences->numbers, number) });

	return &sequences->list.items[number];
}

static void add_sequence(struct sequences *sequences, const struct sequence *from)
{
	struct sequence *into = sequence_for(sequences, from->types);

	into->count += from->count;
	into->time += from->time;
	for (size_t i = 0; i < SEQUENCE_MOST; i++)
		into->saved[i] += from->saved[i];
}

static void add_run(struct sequences *sequences, const struct track *track, const struct kernel *const *run,
		    size_t length, bool written_out)
{
	const char *types[SEQUENCE_MOST] = { NULL };
	size_t longest = 0;
	for (size_t i = 0; i < length; i++) {
		types[i] = track_signature(track, run[i])->texts[SIGNATURE_TYPE];
		if (run[i]->duration > run[longest]->duration)
			longest = i;
	}

	struct sequence *sequence = sequence_for(sequences, types);
	sequence->count++;

	for (size_t i = 0; i < length; i++) {
		double time = track_per_step(track, run[i], (double)run[i]->duration);
		sequence->time += time;
		bool converts = track_signature(track, run[i])->category == CATEGORY_CONVERSION;
		if (i != longest && (written_out || !converts))
			sequence->saved[i] += time;
	}
}

static bool is_fusible(const struct signature *signature)
{
	return signature->class == CLASS_COMPUTE &&
	       (signature->category == CATEGORY_ELEMENTWISE || signature->category == CATEGORY_CONVERSION);
}

/* How many calls from that one on are fusible and share its stream, up to SEQUENCE_MOST and to `end`. */
static size_t run_length(const struct track *track, size_t first, size_t end)
{
	const struct kernel *const *run = track->calls.items + first;
	size_t most = MIN(end - first, SEQUENCE_MOST);

	size_t length = 0;
	while (length < most && is_fusible(track_signature(track, run[length])) &&
	       run[length]->stream == run[0]->stream)
		length++;
	return length;
}

static void add_elementwise_runs(struct sequences *sequences, const struct track *track, size_t first, size_t end)
{
	while (first < end) {
		size_t length = run_length(track, first, end);
		if (length >= SEQUENCE_LEAST)
			add_run(sequences, track, track->calls.items + first, length, false);
		first += MAX(length, 1);
	}
}

/* A digest has these totals in place of the calls. */
static void add_digest_totals(struct sequences *sequences, const struct track *track)
{
	EACH(total, sequence_totals_in(track->records)) {
		if (&track_totals_in(track->records).items[total->track] != track->total)
			continue;

		struct sequence sequence = { .types = total->types, .count = total->count, .time = total->time };
		memcpy(sequence.saved, total->saved, sizeof(sequence.saved));
		add_sequence(sequences, &sequence);
	}
}

struct sequences sequences_of_track(const struct track *track)
{
	struct sequences sequences = { 0 };
	add_digest_totals(&sequences, track);

	written_runs written = find_written_runs(track);
	size_t first = 0;
	EACH(run, written) {
		add_elementwise_runs(&sequences, track, first, run->first);
		add_run(&sequences, track, track->calls.items + run->first, run->length, true);
		first = run->first + run->length;
	}
	add_elementwise_runs(&sequences, track, first, track->calls.count);

	free(written.items);
	return sequences;
}

void sequences_free(struct sequences *sequences)
{
	dictionary_free(&sequences->numbers);
	free(sequences->list.items);
}

double sequence_saving(const struct sequence *sequence)
{
	double sum = 0;
	for (size_t i = 0; i < SEQUENCE_MOST; i++)
		sum += sequence->saved[i];

	return sum;
}

static void reduce_track(const void *context, const struct track *track, void *summary)
{
	struct sequences *of_track = summary;
	(void)context;

	*of_track = sequences_of_track(track);
}

static void merge_track(void *context, const struct track *track, void *summary)
{
	struct sequences *all = context;
	struct sequences *of_track = summary;

	EACH(sequence, of_track->list)
		add_sequence(all, sequence);
	all->rank_count++;
	all->incomplete |= track->records->incomplete;
	sequences_free(of_track);
}

static int by_largest_saving(const void *a, const void *b)
{
	return compare_reals(sequence_saving(b), sequence_saving(a));
}

static bool compute_sequences(void *result, struct selection *selection, const void *options)
{
	static const struct track_reducer reducer = {
		.summary_size = sizeof(struct sequences),
		.reduce = reduce_track,
		.merge = merge_track,
		.takes_totals = true,
	};
	struct sequences *sequences = result;
	(void)options;

	if (!tracks_reduce(selection, &reducer, sequences))
		return false;

	EACH(sequence, sequences->list) {
		sequence->time /= (double)sequences->rank_count;
		for (size_t i = 0; i < SEQUENCE_MOST; i++)
			sequence->saved[i] /= (double)sequences->rank_count;
	}

	VECTOR_SORT(sequences->list, by_largest_saving);
	return true;
}

static size_t sequences_bytes(const void *result)
{
	const struct sequences *sequences = result;
	size_t key_bytes = SEQUENCE_MOST * sizeof(const char *) + sizeof(struct dictionary_key);

	return VECTOR_BYTES(sequences->list) + sequences->list.count * key_bytes;
}

static void free_sequences(void *result)
{
	sequences_free(result);
}

const struct analysis sequences_analysis = {
	.result_size = sizeof(struct sequences),
	.compute = compute_sequences,
	.owned_bytes = sequences_bytes,
	.free_result = free_sequences,
};

const struct sequences *sequences_of(struct selection *selection)
{
	return analysis_result(&sequences_analysis, selection, NULL);
}
