#include "analysis/calls/ranges.h"

#include "base/number.h"
#include "base/sort.h"
#include "read/shared/launches.h"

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

/* Outer before inner. */
static int by_opening(const void *left, const void *right)
{
	const struct range *a = left, *b = right;
	return a->start != b->start ? compare_integers(a->start, b->start) : compare_integers(b->end, a->end);
}

static void sweep(const char **names, const struct records *records, const struct keyed *times, size_t count,
		  enum matching matching)
{
	VECTOR(struct range) ranges = { 0 };
	EACH(range, ranges_in(records))
		if (matching != BY_DEVICE_TIME || range->device_start != NONE)
			VECTOR_PUSH(ranges,
				    matching == BY_DEVICE_TIME ?
					    (struct range){ range->name, range->device_start, range->device_end } :
					    *range);
	VECTOR_SORT(ranges, by_opening);
	/* Those passed are used up, so the open ones are stacked at the front. */
	size_t next = 0, open = 0;
	for (size_t i = 0; i < count; i++) {
		while (next < ranges.count && ranges.items[next].start <= times[i].key)
			ranges.items[open++] = ranges.items[next++];
		while (open && ranges.items[open - 1].end < times[i].key)
			open--;
		names[times[i].index] = open ? ranges.items[open - 1].name : NULL;
	}
	free(ranges.items);
}

const char **ranges_of_calls(const struct selection *selection, const struct capture *capture,
			     const struct records *kernels)
{
	size_t count = kernels_in(kernels).count;
	struct records *records =
		count ? dataset_records(selection->dataset, capture, RECORDS_RANGES, selection->job) : NULL;
	if (!records)
		return NULL;
	enum matching matching = matching_for(records);
	const char **names = allocate(count, sizeof(*names));
	struct keyed *times = allocate(count, sizeof(*times));
	for (size_t i = 0; i < count; i++) {
		int64_t start = kernels_in(kernels).items[i].start;
		const struct launch *launch = launch_of(records, start);
		times[i] = (struct keyed){ matching != BY_LAUNCH ? start :
					   launch		 ? launch_moment(launch).time :
								   NONE,
					   i };
	}
	sort_keyed(times, count);
	sweep(names, records, times, count, matching);
	free(times);
	records_release(records);
	return names;
}
