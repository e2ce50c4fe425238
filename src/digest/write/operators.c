/* What a digest keeps of each track's repeated sequences and core clocks. */
#include <string.h>

#include "analysis/operators/frequency.h"
#include "analysis/operators/sequences.h"
#include "digest/write/parts.h"

struct track_writer {
	const struct selection *selection;
	struct records *records;
	uint32_t track; /* the number of the one in hand */
};

static void add_sequences(void *context, const struct track *track, void *summary)
{
	struct track_writer *writer = context;
	(void)summary;

	struct sequences sequences = sequences_of_track(track);
	EACH(sequence, sequences.list) {
		struct sequence_total total = { .track = writer->track,
						.count = sequence->count,
						.time = sequence->time };
		memcpy(total.types, sequence->types, sizeof(total.types));
		memcpy(total.saved, sequence->saved, sizeof(total.saved));
		VECTOR_PUSH(*writable_sequence_totals(writer->records), total);
	}

	writer->track++;
	sequences_free(&sequences);
}

void condense_sequences(struct records *records, struct selection *selection)
{
	struct track_writer writer = { .selection = selection, .records = records };
	tracks_reduce(selection, &(struct track_reducer){ .summary_size = 1, .merge = add_sequences }, &writer);
}

static void add_clocks(void *context, const struct track *track, void *summary)
{
	struct track_writer *writer = context;
	(void)summary;

	struct clocks clocks = clocks_of_track(writer->selection, track);
	EACH(clock, clocks.list)
		VECTOR_PUSH(*writable_clock_times(writer->records), *clock);
	free(clocks.list.items);
}

void condense_clocks(struct records *records, struct selection *selection)
{
	struct track_writer writer = { .selection = selection, .records = records };
	tracks_reduce(selection, &(struct track_reducer){ .summary_size = 1, .merge = add_clocks }, &writer);
}
