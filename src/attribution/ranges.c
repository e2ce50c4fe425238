#include "attribution/ranges.h"

#include "base/number.h"
#include "base/sort.h"
#include "read/shared/launches.h"
#include "records/kernels.h"

enum range_matching range_matching_for(const struct records *records)
{
	if (launches_in(records).count)
		return BY_LAUNCH;

	EACH(range, ranges_in(records))
		if (range->device_start != NONE)
			return BY_DEVICE_TIME;

	return BY_HOST_TIME;
}

/* An outer range comes before the ranges in it. */
static int by_opening(const void *left, const void *right)
{
	const struct range *a = left;
	const struct range *b = right;
	if (a->start != b->start)
		return compare_integers(a->start, b->start);

	return compare_integers(b->end, a->end);
}

/* The ranges in order, with the times that are matched as their start and end. The caller frees the items. */
static ranges_vector ranges_to_match(const struct records *records, enum range_matching matching,
				     bool (*wanted)(const char *name))
{
	ranges_vector ranges = { 0 };
	EACH(range, ranges_in(records)) {
		if (wanted && !wanted(range->name))
			continue;

		struct range on_device = { .name = range->name,
					   .start = range->device_start,
					   .end = range->device_end };
		if (matching != BY_DEVICE_TIME)
			VECTOR_PUSH(ranges, *range);
		else if (on_device.start != NONE)
			VECTOR_PUSH(ranges, on_device);
	}

	VECTOR_SORT(ranges, by_opening);
	return ranges;
}

/* The time by which a kernel is matched to a range, or NONE. */
static int64_t time_to_match(const struct records *records, const struct kernel *kernel, enum range_matching matching)
{
	if (matching != BY_LAUNCH)
		return kernel->start;

	const struct launch *launch = launch_of(records, kernel->start);
	return launch ? launch_moment(launch).time : NONE;
}

/* `times` are sorted, and their indexes are those of `names`. */
static void name_innermost(const char **names, ranges_vector ranges, const struct keyed *times, size_t count)
{
	VECTOR(const struct range *) open = { 0 };
	size_t next = 0;

	for (size_t i = 0; i < count; i++) {
		for (; next < ranges.count && ranges.items[next].start <= times[i].key; next++)
			VECTOR_PUSH(open, &ranges.items[next]);
		while (open.count && open.items[open.count - 1]->end < times[i].key)
			open.count--;

		names[times[i].index] = open.count ? open.items[open.count - 1]->name : NULL;
	}

	free(open.items);
}

const char **innermost_ranges(const struct records *records, const struct records *kernels,
			      bool (*wanted)(const char *name))
{
	kernels_vector calls = kernels_in(kernels);
	enum range_matching matching = range_matching_for(records);
	struct keyed *times = allocate(calls.count, sizeof(*times));
	for (size_t i = 0; i < calls.count; i++)
		times[i] = (struct keyed){ .key = time_to_match(records, &calls.items[i], matching), .index = i };
	sort_keyed(times, calls.count);

	const char **names = allocate(calls.count, sizeof(*names));
	ranges_vector ranges = ranges_to_match(records, matching, wanted);
	name_innermost(names, ranges, times, calls.count);

	free(ranges.items);
	free(times);
	return names;
}
