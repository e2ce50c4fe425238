/* What a digest keeps of gaps: the longest, and the rest added up by what they share. */
#include "analysis/host/gaps.h"
#include "digest/write/parts.h"

#include "base/sort.h"

enum { GAPS_KEPT_APART = 200 };

/* The next above it of 1, 2, 5, 10, 20 ... us, so that a rule with such a threshold finds no class on both sides. */
static int64_t size_class(int64_t ns)
{
	int64_t decade = 1000;
	while (ns / 10 >= decade)
		decade *= 10;
	return ns < decade ? decade : ns < 2 * decade ? 2 * decade : ns < 5 * decade ? 5 * decade : 10 * decade;
}

struct merger {
	struct records *records;
	struct dictionary known;
	VECTOR(size_t) first_pieces; /* by known kind of gap */
	struct buffer key;
};

static void add_gap(struct records *records, struct gap gap, const struct gap_slice *slices, size_t count)
{
	gap.track = (uint32_t)track_totals_in(records).count;
	for (size_t i = 0; i < count; i++) {
		VECTOR_PUSH(*writable_gap_slices(records), slices[i]);
		gap_slices_in(records).items[gap_slices_in(records).count - 1].gap = (uint32_t)gaps_in(records).count;
	}
	VECTOR_PUSH(*writable_gaps(records), gap);
}

/* Gaps are alike if every rule and every grouping treats them so. */
static void merge_gap(struct merger *merger, const struct gap *gap, const struct gap_slice *slices, size_t count)
{
	struct records *records = merger->records;
	int64_t step = records->steps_folded ? NONE : gap->step;
	int64_t key[] = {
		step, gap->phase, gap->outside, gap->drained, (intptr_t)gap->next, size_class(gap->duration)
	};
	buffer_clear(&merger->key);
	buffer_add_bytes(&merger->key, key, sizeof(key));
	for (size_t i = 0; i < count; i++) {
		int64_t identity[] = { slices[i].cause << 8 | slices[i].fusable, (intptr_t)slices[i].host,
				       (intptr_t)slices[i].code };
		buffer_add_bytes(&merger->key, identity, sizeof(identity));
	}
	size_t number = dictionary_add(&merger->known, merger->key.bytes, merger->key.length);
	if (!merger->first_pieces.items || number == merger->first_pieces.count) {
		VECTOR_PUSH(merger->first_pieces, gap_slices_in(records).count);
		add_gap(records,
			(struct gap){ NONE, gap->duration, step, 1, gap->duration, .next = gap->next,
				      .phase = gap->phase, .cause = gap->cause, .outside = gap->outside,
				      .drained = gap->drained },
			slices, count);
		return;
	}
	struct gap_slice *merged_pieces = &gap_slices_in(records).items[merger->first_pieces.items[number]];
	struct gap *merged = &gaps_in(records).items[merged_pieces->gap];
	merged->count++;
	merged->duration += gap->duration;
	merged->longest = MAX(merged->longest, gap->duration);
	for (size_t i = 0; i < count; i++)
		merged_pieces[i].time += slices[i].time;
}

static void summarise_gaps(struct records *records, const struct device_gaps *device_gaps)
{
	struct keyed *order = allocate(device_gaps->gaps.count, sizeof(*order));
	bool *apart = allocate(device_gaps->gaps.count, sizeof(*apart));
	for (size_t i = 0; i < device_gaps->gaps.count; i++)
		order[i] = (struct keyed){ -device_gaps->gaps.items[i].duration, i };
	sort_keyed(order, device_gaps->gaps.count);
	for (size_t i = 0; i < MIN(device_gaps->gaps.count, GAPS_KEPT_APART); i++)
		apart[order[i].index] = true;
	struct merger merger = { records };
	const struct gap_slice *slices = device_gaps->slices.items;
	for (size_t first = 0, end = 0; first < device_gaps->slices.count; first = end) {
		while (end < device_gaps->slices.count && slices[end].gap == slices[first].gap)
			end++;
		const struct gap *gap = &device_gaps->gaps.items[slices[first].gap];
		if (apart[slices[first].gap])
			add_gap(records, *gap, slices + first, end - first);
		else
			merge_gap(&merger, gap, slices + first, end - first);
	}
	dictionary_free(&merger.known);
	buffer_free(&merger.key);
	free(merger.first_pieces.items);
	free(apart);
	free(order);
}

void condense_gaps(struct records *records, struct selection *selection)
{
	struct gaps gaps = { 0 };
	gaps_find(&gaps, selection);
	EACH(device_gaps, gaps.devices) {
		summarise_gaps(records, device_gaps);
		VECTOR_PUSH(*writable_track_totals(records), device_gaps->total);
	}
	gaps_free(&gaps);
}
