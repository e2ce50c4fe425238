#include "analysis/operators/outliers.h"

#include "base/histogram.h"
#include "base/sort.h"

/* The calls of one type, shapes and data types. */
struct similar_calls {
	struct histogram durations;
	int64_t count, median;
	int64_t fence; /* a longer call is an outlier */
};

struct outlier_search {
	struct dictionary keys;
	VECTOR(struct similar_calls) groups;
};

static struct similar_calls *calls_like(struct outlier_search *search, const struct calls *calls, struct call call)
{
	const struct records *records = call_source_of(calls, call).records;
	const char *const *texts = kernel_signature(records, call_kernel(calls, call))->texts;
	const char *key[] = {
		texts[SIGNATURE_TYPE],
		texts[SIGNATURE_SHAPES],
		texts[SIGNATURE_OUTPUT_SHAPES],
		texts[SIGNATURE_DTYPES],
	};

	size_t number = NUMBER_FOR(&search->keys, key, sizeof(key), search->groups, (struct similar_calls){ 0 });
	return &search->groups.items[number];
}

/* It is Tukey's far fence, kept between 1.25 and 2 times the median. */
static void set_fence(struct similar_calls *group)
{
	enum { LEAST_CALLS = 4 };

	int64_t lower = histogram_percentile(&group->durations, 25);
	int64_t upper = histogram_percentile(&group->durations, 75);
	group->median = histogram_percentile(&group->durations, 50);
	histogram_free(&group->durations);

	int64_t far_fence = upper + 3 * (upper - lower);
	group->fence = CLAMP(far_fence, group->median * 5 / 4, group->median * 2);
	if (group->count < LEAST_CALLS)
		group->fence = INT64_MAX;
}

int64_t *calls_keep_outliers(struct calls *calls)
{
	struct outlier_search search = { 0 };
	EACH(call, calls->list) {
		struct similar_calls *group = calls_like(&search, calls, *call);
		histogram_add(&group->durations, call_kernel(calls, *call)->duration);
		group->count++;
	}
	EACH(group, search.groups)
		set_fence(group);

	VECTOR(struct keyed) order = { 0 };
	for (size_t i = 0; i < calls->list.count; i++) {
		const struct similar_calls *group = calls_like(&search, calls, calls->list.items[i]);
		int64_t duration = call_kernel(calls, calls->list.items[i])->duration;
		if (duration > group->fence)
			VECTOR_PUSH(order, (struct keyed){ .key = group->median - duration, .index = i });
	}
	sort_keyed(order.items, order.count);

	calls->list.count = order.count;
	VECTOR_REORDER(calls->list, order.items);
	int64_t *medians = allocate(calls->list.count, sizeof(*medians));
	for (size_t i = 0; i < calls->list.count; i++)
		medians[i] = calls_like(&search, calls, calls->list.items[i])->median;

	free(order.items);
	free(search.groups.items);
	dictionary_free(&search.keys);
	return medians;
}
