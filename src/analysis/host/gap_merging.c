#include "analysis/host/gap_merging.h"

#include "analysis/host/gap_totals.h"
#include "base/buffer.h"
#include "base/sort.h"

struct sliced_gap {
	const struct gap *gap;
	const struct gap_slice *slices;
	size_t slice_count;
};

struct gap_merger {
	struct gap_likeness likeness;
	struct device_gaps merged;
	struct dictionary kind_numbers;
	VECTOR(size_t) first_slices; /* for each kind of gap, where its slices start */
	struct buffer key;
};

static void store_gap(struct device_gaps *device, struct sliced_gap sliced)
{
	for (size_t i = 0; i < sliced.slice_count; i++) {
		struct gap_slice slice = sliced.slices[i];
		slice.gap = (uint32_t)device->gaps.count;
		VECTOR_PUSH(device->slices, slice);
	}

	VECTOR_PUSH(device->gaps, *sliced.gap);
}

static int64_t kept_step(const struct gap_merger *merger, const struct gap *gap)
{
	bool is_first = merger->likeness.by_first_step && gap->step == merger->merged.first_step;
	return merger->likeness.by_step || is_first ? gap->step : NONE;
}

/* The length with all but its first six bits cleared. */
static int64_t close_length(int64_t ns)
{
	enum { KEPT_BITS = 6 };

	int dropped = MAX(64 - __builtin_clzll((uint64_t)ns | 1) - KEPT_BITS, 0);
	return ns >> dropped << dropped;
}

static size_t kind_number(struct gap_merger *merger, struct sliced_gap sliced)
{
	const struct gap *gap = sliced.gap;
	bool closely = merger->likeness.closely;
	int64_t of_gap[] = {
		kept_step(merger, gap),
		gap->phase,
		gap->outside,
		gap->drained,
		gap->leading,
		merger->likeness.by_next ? (intptr_t)gap->next : 0,
		gap_size_class(gap->duration),
		closely ? close_length(gap->duration) : 0,
		closely ? gap->cause : 0,
	};

	buffer_clear(&merger->key);
	buffer_add_bytes(&merger->key, of_gap, sizeof(of_gap));
	for (size_t i = 0; i < sliced.slice_count; i++) {
		const struct gap_slice *slice = &sliced.slices[i];
		int64_t of_slice[] = { slice->cause << 16 | slice->fusable << 8 | slice->queued, (intptr_t)slice->host,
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
		.step = kept_step(merger, gap),
		.count = 1,
		.longest = gap->duration,
		.next = merger->likeness.by_next ? gap->next : NULL,
		.thread = gap->thread,
		.phase = gap->phase,
		.cause = gap->cause,
		.outside = gap->outside,
		.leading = gap->leading,
		.drained = gap->drained,
	};

	sliced.gap = &merged;
	VECTOR_PUSH(merger->first_slices, merger->merged.slices.count);
	store_gap(&merger->merged, sliced);
}

static void merge_gap(struct gap_merger *merger, struct sliced_gap sliced)
{
	size_t kind = kind_number(merger, sliced);
	if (kind >= merger->first_slices.count) {
		start_kind(merger, sliced);
		return;
	}

	struct gap_slice *merged_slices = &merger->merged.slices.items[merger->first_slices.items[kind]];
	for (size_t i = 0; i < sliced.slice_count; i++)
		merged_slices[i].time += sliced.slices[i].time;

	struct gap *merged = &merger->merged.gaps.items[merged_slices->gap];
	merged->count++;
	merged->duration += sliced.gap->duration;
	merged->longest = MAX(merged->longest, sliced.gap->duration);
	for (enum thread_state state = 0; state < THREAD_STATE_COUNT; state++)
		merged->thread.in[state] += sliced.gap->thread.in[state];
}

/* For each gap, whether it is among so many longest. The caller frees the flags. */
static bool *mark_longest(const struct device_gaps *device, size_t wanted)
{
	size_t count = device->gaps.count;
	bool *is_long = allocate(count, sizeof(*is_long));
	if (!wanted)
		return is_long;

	struct keyed *order = allocate(count, sizeof(*order));
	for (size_t i = 0; i < count; i++)
		order[i] = (struct keyed){ .key = -device->gaps.items[i].duration, .index = i };
	sort_keyed(order, count);

	for (size_t i = 0; i < MIN(count, wanted); i++)
		is_long[order[i].index] = true;

	free(order);
	return is_long;
}

/* The device without its gaps and slices. */
static struct device_gaps emptied(const struct device_gaps *device)
{
	struct device_gaps empty = *device;
	empty.gaps = (__typeof__(empty.gaps)){ 0 };
	empty.slices = (__typeof__(empty.slices)){ 0 };
	return empty;
}

static void replace_gaps(struct device_gaps *device, const struct device_gaps *merged)
{
	free(device->gaps.items);
	free(device->slices.items);
	*device = *merged;
}

void merge_alike_gaps(struct device_gaps *device, struct gap_likeness likeness)
{
	const struct gap_slice *slices = device->slices.items;
	struct gap_merger merger = { .likeness = likeness, .merged = emptied(device) };
	bool *is_long = mark_longest(device, likeness.kept_apart);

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
			store_gap(&merger.merged, sliced);
		else
			merge_gap(&merger, sliced);
	}

	replace_gaps(device, &merger.merged);
	dictionary_free(&merger.kind_numbers);
	buffer_free(&merger.key);
	free(merger.first_slices.items);
	free(is_long);
}

void merge_gaps_into_totals(struct device_gaps *device, struct gap_grouping grouping)
{
	struct gaps alone = { .devices = { .items = device, .count = 1 } };
	grouping.by_iteration_or_not = true;
	struct gap_totals totals = add_up_gaps(&alone, grouping);

	struct device_gaps merged = emptied(device);
	EACH(total, totals.list) {
		struct gap gap = *total->first_gap;
		gap.duration = total->time;
		gap.count = total->gaps;
		gap.longest = total->longest;

		struct gap_slice slice = *total->first_slice;
		slice.time = total->time;
		store_gap(&merged, (struct sliced_gap){ .gap = &gap, .slices = &slice, .slice_count = 1 });
	}

	replace_gaps(device, &merged);
	free(totals.list.items);
}
