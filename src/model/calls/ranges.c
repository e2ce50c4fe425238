#include "model/calls/ranges.h"

#include "base/number.h"
#include "base/sort.h"
#include "read/shared/launches.h"
#include "records/host.h"

enum matching { BY_LAUNCH, BY_DEVICE_TIME, BY_HOST_TIME };

static enum matching matching_for(const struct records *records)
{
	if (launches_in(records).count)
		return BY_LAUNCH;

	EACH(range, ranges_in(records))
		if (range->device_start != NONE)
			return BY_DEVICE_TIME;

	return BY_HOST_TIME;
}

static void note_matching(void *context, const struct capture *capture, const struct records *records)
{
	struct table *table = context;
	(void)capture;

	if (!ranges_in(records).count)
		notes_add(&table->notes, SEVERITY_INFO, records->files.items[0],
			  _("it has no mstx or msproftx ranges"));
	else if (matching_for(records) == BY_HOST_TIME)
		notes_add(&table->notes, SEVERITY_WARNING, records->files.items[0],
			  _("nothing ties these ranges to kernels, so each gets those that started while it was open "
			    "on the host; the device may lag"));
}

bool ranges_load(struct selection *selection)
{
	return selection_visit(selection, RECORDS_RANGES, note_matching, selection->table);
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
static ranges_vector ranges_to_match(const struct records *records, enum matching matching)
{
	ranges_vector ranges = { 0 };
	EACH(range, ranges_in(records)) {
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
static int64_t time_to_match(const struct records *records, const struct kernel *kernel, enum matching matching)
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

const char **ranges_of_calls(const struct selection *selection, const struct capture *capture,
			     const struct records *kernels)
{
	kernels_vector calls = kernels_in(kernels);
	if (!calls.count)
		return NULL;
	struct records *records = dataset_records(selection->dataset, capture, RECORDS_RANGES, selection->job);
	if (!records)
		return NULL;

	enum matching matching = matching_for(records);
	struct keyed *times = allocate(calls.count, sizeof(*times));
	for (size_t i = 0; i < calls.count; i++)
		times[i] = (struct keyed){ .key = time_to_match(records, &calls.items[i], matching), .index = i };
	sort_keyed(times, calls.count);

	const char **names = allocate(calls.count, sizeof(*names));
	ranges_vector ranges = ranges_to_match(records, matching);
	name_innermost(names, ranges, times, calls.count);

	free(ranges.items);
	free(times);
	records_release(records);
	return names;
}
