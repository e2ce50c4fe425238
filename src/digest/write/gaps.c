/* What a digest keeps of gaps: the longest, and the rest added up by what they share. */
#include "wording/gaps.h"

#include "base/buffer.h"
#include "base/dictionary.h"
#include "base/sort.h"
#include "digest/write/parts.h"
#include "records/tracks.h"

enum { GAPS_KEPT_APART = 200 };

struct sliced_gap {
	const struct gap *gap;
	const struct gap_slice *slices;
	size_t slice_count;
};

/* Adds up one device's gaps that are alike. */
struct gap_merger {
	struct records *records;
	struct dictionary kind_numbers;
	VECTOR(size_t) first_slices; /* for each kind of gap, where its slices start in the records */
	struct buffer key;
};

/* The gap belongs to the track whose total is added next. */
static void store_gap(struct records *records, struct sliced_gap sliced)
{
	for (size_t i = 0; i < sliced.slice_count; i++) {
		struct gap_slice slice = sliced.slices[i];
		slice.gap = (uint32_t)gaps_in(records).count;
		VECTOR_PUSH(*writable_gap_slices(records), slice);
	}

	struct gap gap = *sliced.gap;
	gap.track = (uint32_t)track_totals_in(records).count;
	VECTOR_PUSH(*writable_gaps(records), gap);
}

static int64_t stored_step(const struct records *records, const struct gap *gap)
{
	return records->steps_folded ? NONE : gap->step;
}

/* Gaps are of one kind if every rule and every grouping treats them alike. */
static size_t kind_number(struct gap_merger *merger, struct sliced_gap sliced)
{
	const struct gap *gap = sliced.gap;
	int64_t step = stored_step(merger->records, gap);
	int64_t size = gap_size_class(gap->duration);
	int64_t of_gap[] = { step, gap->phase, gap->outside, gap->drained, gap->leading, (intptr_t)gap->next, size };

	buffer_clear(&merger->key);
	buffer_add_bytes(&merger->key, of_gap, sizeof(of_gap));
	for (size_t i = 0; i < sliced.slice_count; i++) {
		const struct gap_slice *slice = &sliced.slices[i];
		int64_t of_slice[] = { slice->cause, slice->fusable, slice->queued, (intptr_t)slice->host,
				       (intptr_t)slice->code };
		buffer_add_bytes(&merger->key, of_slice, sizeof(of_slice));
	}

	return dictionary_add(&merger->kind_numbers, merger->key.bytes, merger->key.length);
}

static void start_kind(struct gap_merger *merger, struct sliced_gap sliced)
{
	const struct gap *gap = sliced.gap;
	struct gap merged = {
		.start = NONE,
		.duration = gap->duration,
		.step = stored_step(merger->records, gap),
		.count = 1,
		.longest = gap->duration,
		.next = gap->next,
		.phase = gap->phase,
		.cause = gap->cause,
		.outside = gap->outside,
		.leading = gap->leading,
		.drained = gap->drained,
	};

	sliced.gap = &merged;
	VECTOR_PUSH(merger->first_slices, gap_slices_in(merger->records).count);
	store_gap(merger->records, sliced);
}

static void merge_gap(struct gap_merger *merger, struct sliced_gap sliced)
{
	size_t kind = kind_number(merger, sliced);
	if (kind >= merger->first_slices.count) {
		start_kind(merger, sliced);
		return;
	}

	struct gap_slice *merged_slices =
		&writable_gap_slices(merger->records)->items[merger->first_slices.items[kind]];
	for (size_t i = 0; i < sliced.slice_count; i++)
		merged_slices[i].time += sliced.slices[i].time;

	struct gap *merged = &writable_gaps(merger->records)->items[merged_slices->gap];
	merged->count++;
	merged->duration += sliced.gap->duration;
	merged->longest = MAX(merged->longest, sliced.gap->duration);
}

/* For each gap, whether it is among the longest. The caller frees the flags. */
static bool *mark_longest(const struct device_gaps *device)
{
	size_t count = device->gaps.count;
	struct keyed *order = allocate(count, sizeof(*order));
	for (size_t i = 0; i < count; i++)
		order[i] = (struct keyed){ .key = -device->gaps.items[i].duration, .index = i };
	sort_keyed(order, count);

	bool *is_long = allocate(count, sizeof(*is_long));
	for (size_t i = 0; i < MIN(count, GAPS_KEPT_APART); i++)
		is_long[order[i].index] = true;

	free(order);
	return is_long;
}

static void condense_device(struct records *records, const struct device_gaps *device)
{
	const struct gap_slice *slices = device->slices.items;
	struct gap_merger merger = { .records = records };
	bool *is_long = mark_longest(device);

	for (size_t first = 0, end = 0; first < device->slices.count; first = end) {
		uint32_t number = slices[first].gap;
		while (end < device->slices.count && slices[end].gap == number)
			end++;

		struct sliced_gap sliced = {
			.gap = &device->gaps.items[number],
			.slices = slices + first,
			.slice_count = end - first,
		};
		if (is_long[number])
			store_gap(records, sliced);
		else
			merge_gap(&merger, sliced);
	}

	dictionary_free(&merger.kind_numbers);
	buffer_free(&merger.key);
	free(merger.first_slices.items);
	free(is_long);
}

void condense_gaps(struct records *records, struct selection *selection)
{
	/* Nothing else asks for these gaps, so they are not shared. */
	struct gaps gaps = { 0 };
	find_gaps_with_notes(&gaps, selection, false);

	EACH(device, gaps.devices) {
		condense_device(records, device);
		VECTOR_PUSH(*writable_track_totals(records), device->total);
	}

	gaps_free(&gaps);
}
