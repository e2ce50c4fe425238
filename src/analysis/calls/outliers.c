#include "analysis/calls/outliers.h"

#include "base/histogram.h"
#include "base/sort.h"

struct kind {
	struct histogram durations;
	int64_t count, median, fence;
};

/* Tukey's far fence, kept between 1.25 and 2 times the median. */
static void set_fence(struct kind *kind)
{
	enum { LEAST_CALLS = 4 };
	int64_t lower = histogram_percentile(&kind->durations, 25), upper = histogram_percentile(&kind->durations, 75);
	kind->median = histogram_percentile(&kind->durations, 50);
	kind->fence = kind->count < LEAST_CALLS ?
			      INT64_MAX :
			      CLAMP(upper + 3 * (upper - lower), kind->median * 5 / 4, kind->median * 2);
	histogram_free(&kind->durations);
}

static size_t kind_number(struct dictionary *known, const struct calls *calls, struct call call)
{
	const char *const *texts =
		signatures_in(call_source_of(calls, call).records).items[call_kernel(calls, call)->signature].texts;
	const char *key[] = { texts[SIGNATURE_TYPE], texts[SIGNATURE_SHAPES], texts[SIGNATURE_OUTPUT_SHAPES],
			      texts[SIGNATURE_DTYPES] };
	return dictionary_add(known, key, sizeof(key));
}

int64_t *calls_keep_outliers(struct calls *calls)
{
	struct dictionary known = { 0 };
	VECTOR(struct kind) kinds = { 0 };
	EACH(call, calls->list) {
		size_t number = kind_number(&known, calls, *call);
		if (!kinds.items || number == kinds.count)
			VECTOR_PUSH(kinds, (struct kind){ 0 });
		histogram_add(&kinds.items[number].durations, call_kernel(calls, *call)->duration);
		kinds.items[number].count++;
	}
	EACH(kind, kinds)
		set_fence(kind);
	VECTOR(struct keyed) order = { 0 };
	for (size_t i = 0; kinds.items && i < calls->list.count; i++) {
		const struct kind *kind = &kinds.items[kind_number(&known, calls, calls->list.items[i])];
		int64_t duration = call_kernel(calls, calls->list.items[i])->duration;
		if (duration > kind->fence)
			VECTOR_PUSH(order, (struct keyed){ kind->median - duration, i });
	}
	sort_keyed(order.items, order.count);
	struct call *kept = allocate(order.count, sizeof(*kept));
	int64_t *medians = allocate(order.count, sizeof(*medians));
	for (size_t i = 0; i < order.count; i++) {
		kept[i] = calls->list.items[order.items[i].index];
		medians[i] = order.items[i].key + call_kernel(calls, kept[i])->duration;
	}
	free(calls->list.items);
	calls->list.items = kept;
	calls->list.count = calls->list.capacity = order.count;
	free(order.items);
	free(kinds.items);
	dictionary_free(&known);
	return medians;
}
