#include "analysis/condense.h"

#include <string.h>

#include "analysis/communication/attendances.h"
#include "analysis/host/gap_summary.h"
#include "analysis/memory.h"
#include "analysis/operators/frequency.h"
#include "analysis/operators/sequences.h"
#include "records/groups.h"

enum { STEPS_KEPT_APART = 8, GROUPS_KEPT_APART = 5000 };

/* Steps stay apart while either they or their groups are few. */
static struct records *operator_groups(const struct records *kernels)
{
	struct records *apart = group_kernels(kernels, false);
	if (call_groups_in(apart).count <= GROUPS_KEPT_APART ||
	    step_marks_in(apart).count <= STEPS_KEPT_APART * MAX(origins_in(apart).count, 1))
		return apart;
	records_release(apart);
	return group_kernels(kernels, true);
}

/* Empty, but for what they say of their source. */
static struct records *records_like(const struct records *from)
{
	struct records *records = records_new();
	records->failed = from->failed;
	records->derived = from->derived;
	records->inferred = from->inferred;
	if (from->files.count)
		VECTOR_PUSH(records->files, from->files.items[0]);
	notes_append(&records->notes, &from->notes);
	return records;
}

/* Those on single files that an analysis read besides. Its others would be about one rank alone. */
static void take_file_notes(struct records *records, const struct table *table)
{
	EACH(note, table->notes.list)
		if (note->path)
			notes_add_copy(&records->notes, note);
	notes_drop_repeats(&records->notes);
}

static void add_calls(struct records *records, struct selection *selection)
{
	struct meetings meetings = { 0 };
	attendances_collect(&meetings, selection, true);
	EACH(own, meetings.attendances) {
		struct measured_call measured = { own->call,	 own->fused_count > 0, own->overlapped,
						  own->exposed,	 own->local_rank,      own->peer,
						  own->peer_wait };
		measured.call.step = own->marked_step;
		VECTOR_PUSH(*writable_measured_calls(records), measured);
	}
	meetings_free(&meetings);
}

struct condensing {
	const struct selection *selection;
	struct records *records;
	uint32_t track;
};

static void add_sequences(void *context, const struct track *track, void *summary)
{
	struct condensing *run = context;
	struct sequences sequences = { 0 };
	(void)summary;
	sequences_of_track(&sequences, track);
	EACH(sequence, sequences.list) {
		struct sequence_total total = { run->track, .count = sequence->count, .time = sequence->time };
		memcpy(total.types, sequence->types, sizeof(total.types));
		memcpy(total.saved, sequence->saved, sizeof(total.saved));
		VECTOR_PUSH(*writable_sequence_totals(run->records), total);
	}
	run->track++;
	sequences_free(&sequences);
}

static void add_tracks(struct records *records, struct selection *selection)
{
	struct gaps gaps = { 0 };
	gaps_find(&gaps, selection);
	EACH(device_gaps, gaps.devices) {
		summarise_gaps(records, device_gaps);
		VECTOR_PUSH(*writable_track_totals(records), device_gaps->total);
	}
	gaps_free(&gaps);
	tracks_reduce(selection, &(struct track_reducer){ 1, NULL, add_sequences },
		      &(struct condensing){ selection, records });
}

static void add_track_clocks(void *context, const struct track *track, void *summary)
{
	struct condensing *run = context;
	struct clocks clocks = clocks_of_track(run->selection, track);
	(void)summary;
	EACH(clock, clocks.list)
		VECTOR_PUSH(*writable_clock_times(run->records), *clock);
	free(clocks.list.items);
}

static void add_peaks(struct records *records, struct selection *selection, enum record_kind kind)
{
	struct memory_peaks peaks = { .with_growth = true };
	memory_peaks_collect(&peaks, selection, kind);
	EACH(peak, peaks.list)
		VECTOR_PUSH(*writable_memory_peaks(records), *peak);
	free(peaks.list.items);
}

static struct records *condense(struct selection *selection, enum record_kind kind, bool steps_folded)
{
	struct records *from = selection_read(selection, selection->captures.items[0], kind);
	if (kind == RECORDS_STEPS || kind == RECORDS_LINKS || kind == RECORDS_API_TOTALS)
		return from;
	struct records *records = kind == RECORDS_GROUPS ? operator_groups(from) : records_like(from);
	records->steps_folded |= kind == RECORDS_TRACKS && steps_folded;
	if (!from->files.count || from->failed || kind == RECORDS_GROUPS) {
		records_release(from);
		return records;
	}
	if (kind == RECORDS_COLLECTIVES)
		add_calls(records, selection);
	else if (kind == RECORDS_TRACKS)
		add_tracks(records, selection);
	else if (kind == RECORDS_CLOCKS)
		tracks_reduce(selection, &(struct track_reducer){ 1, NULL, add_track_clocks },
			      &(struct condensing){ selection, records });
	else
		add_peaks(records, selection, kind);
	take_file_notes(records, selection->table);
	records_release(from);
	return records;
}

void condense_capture(struct records *parts[DIGEST_KIND_COUNT], struct dataset *dataset, const struct capture *capture)
{
	/* Several parts need these, and each is read once. */
	struct records *kernels = dataset_records(dataset, capture, RECORDS_KERNELS, NULL);
	struct records *spans = dataset_records(dataset, capture, RECORDS_SPANS, NULL);
	bool steps_folded = false;
	for (size_t i = 0; i < DIGEST_KIND_COUNT; i++) {
		struct selection selection = { dataset, &(struct scope){ 0 }, NULL, table_new(SHAPE_ROWS) };
		VECTOR_PUSH(selection.captures, capture);
		parts[i] = condense(&selection, digest_kinds[i].kind, steps_folded);
		steps_folded |= parts[i]->steps_folded;
		table_release(selection.table);
		selection_close(&selection);
	}
	records_release(spans);
	records_release(kernels);
}
