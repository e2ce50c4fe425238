#include "analysis/host/gap_summary.h"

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

static void add_gap(struct records *records, struct gap gap, const struct piece *pieces, size_t count)
{
	gap.track = (uint32_t)records->tracks.count;
	for (size_t i = 0; i < count; i++) {
		VECTOR_PUSH(records->pieces, pieces[i]);
		records->pieces.items[records->pieces.count - 1].gap = (uint32_t)records->gaps.count;
	}
	VECTOR_PUSH(records->gaps, gap);
}

/* Gaps are alike if every rule and every grouping treats them so. */
static void merge_gap(struct merger *merger, const struct gap *gap, const struct piece *pieces, size_t count)
{
	struct records *records = merger->records;
	int64_t step = records->steps_folded ? NONE : gap->step;
	int64_t key[] = {
		step, gap->phase, gap->outside, gap->drained, (intptr_t)gap->next, size_class(gap->duration)
	};
	buffer_clear(&merger->key);
	buffer_add_bytes(&merger->key, key, sizeof(key));
	for (size_t i = 0; i < count; i++) {
		int64_t identity[] = { pieces[i].cause << 8 | pieces[i].habit, (intptr_t)pieces[i].host,
				       (intptr_t)pieces[i].code };
		buffer_add_bytes(&merger->key, identity, sizeof(identity));
	}
	size_t number = dictionary_add(&merger->known, merger->key.bytes, merger->key.length);
	if (!merger->first_pieces.items || number == merger->first_pieces.count) {
		VECTOR_PUSH(merger->first_pieces, records->pieces.count);
		add_gap(records,
			(struct gap){ NONE, gap->duration, step, 1, gap->duration, .next = gap->next,
				      .phase = gap->phase, .cause = gap->cause, .outside = gap->outside,
				      .drained = gap->drained },
			pieces, count);
		return;
	}
	struct piece *merged_pieces = &records->pieces.items[merger->first_pieces.items[number]];
	struct gap *merged = &records->gaps.items[merged_pieces->gap];
	merged->count++;
	merged->duration += gap->duration;
	merged->longest = MAX(merged->longest, gap->duration);
	for (size_t i = 0; i < count; i++)
		merged_pieces[i].time += pieces[i].time;
}

void summarise_gaps(struct records *records, const struct idler *idler)
{
	struct keyed *order = allocate(idler->gaps.count, sizeof(*order));
	bool *apart = allocate(idler->gaps.count, sizeof(*apart));
	for (size_t i = 0; i < idler->gaps.count; i++)
		order[i] = (struct keyed){ -idler->gaps.items[i].duration, i };
	sort_keyed(order, idler->gaps.count);
	for (size_t i = 0; i < MIN(idler->gaps.count, GAPS_KEPT_APART); i++)
		apart[order[i].index] = true;
	struct merger merger = { records };
	const struct piece *pieces = idler->pieces.items;
	for (size_t first = 0, end = 0; first < idler->pieces.count; first = end) {
		while (end < idler->pieces.count && pieces[end].gap == pieces[first].gap)
			end++;
		const struct gap *gap = &idler->gaps.items[pieces[first].gap];
		if (apart[pieces[first].gap])
			add_gap(records, *gap, pieces + first, end - first);
		else
			merge_gap(&merger, gap, pieces + first, end - first);
	}
	dictionary_free(&merger.known);
	buffer_free(&merger.key);
	free(merger.first_pieces.items);
	free(apart);
	free(order);
}
