#include "read/shared/launches.h"

#include "base/number.h"
#include "base/sort.h"
#include "records/kernels.h"

/* This is the start of a step's window until a task falls in it. */
#define NOT_STARTED INT64_MAX

void add_launch(struct records *records, const struct launch *launch)
{
	if (launch->task_start != NONE && launch_moment(launch).time != NONE)
		VECTOR_PUSH(*writable_launches(records), *launch);
}

static void sort_by_task_start(launches_vector *launches)
{
	struct keyed *order = allocate(launches->count, sizeof(*order));
	for (size_t i = 0; i < launches->count; i++)
		order[i] = (struct keyed){ .key = launches->items[i].task_start, .index = i };

	sort_keyed(order, launches->count);
	VECTOR_REORDER(*launches, order);
	free(order);
}

void launches_settle(struct records *records)
{
	launches_vector *launches = writable_launches(records);
	sort_by_task_start(launches);

	size_t kept = 0;
	EACH(launch, *launches) {
		struct launch *last = kept ? &launches->items[kept - 1] : NULL;
		if (!last || last->task_start != launch->task_start) {
			launches->items[kept++] = *launch;
			continue;
		}

		if (launch->framework.time > last->framework.time)
			last->framework = launch->framework;
		if (launch->cann.time > last->cann.time)
			last->cann = launch->cann;
	}
	launches->count = kept;
}

const struct launch *launch_of(const struct records *records, int64_t task_start)
{
	enum { ROUNDING_NS = 300 };

	if (task_start == NONE)
		return NULL;

	launches_vector launches = launches_in(records);
	size_t low = 0;
	for (size_t high = launches.count; low < high;) {
		size_t middle = (low + high) / 2;
		if (launches.items[middle].task_start < task_start)
			low = middle + 1;
		else
			high = middle;
	}

	int64_t to_next = low < launches.count ? launches.items[low].task_start - task_start : INT64_MAX;
	int64_t to_previous = low > 0 ? task_start - launches.items[low - 1].task_start : INT64_MAX;
	if (MIN(to_previous, to_next) > ROUNDING_NS)
		return NULL;
	return to_previous < to_next ? &launches.items[low - 1] : &launches.items[low];
}

struct moment launch_moment(const struct launch *launch)
{
	return launch->framework.time == NONE ? launch->cann : launch->framework;
}

static int by_start(const void *a, const void *b)
{
	return compare_integers(((const struct step_mark *)a)->start, ((const struct step_mark *)b)->start);
}

/* The last mark to start by then, if it has not ended; or NULL. */
static const struct step_mark *mark_at(const struct step_marks *marks, int64_t time)
{
	size_t low = 0;
	for (size_t high = marks->list.count; low < high;) {
		size_t middle = (low + high) / 2;
		if (marks->list.items[middle].start <= time)
			low = middle + 1;
		else
			high = middle;
	}
	if (low == 0)
		return NULL;

	const struct step_mark *latest = &marks->list.items[low - 1];
	return time <= latest->end ? latest : NULL;
}

/*
 * The device lags the host, so a step's window on it runs from the first task that the step launched to its last.
 * The windows are in order of start, and the caller frees them.
 */
static struct step_marks device_windows(kernels_vector kernels, size_t first, const struct records *links,
					const struct step_marks *marks)
{
	struct step_marks windows = { 0 };
	EACH(mark, marks->list)
		VECTOR_PUSH(windows.list, (struct step_mark){ .id = mark->id, .start = NOT_STARTED, .end = mark->end });

	for (size_t i = first; windows.list.count && i < kernels.count; i++) {
		const struct kernel *kernel = &kernels.items[i];
		const struct launch *launch = launch_of(links, kernel->start);
		const struct step_mark *mark = launch ? mark_at(marks, launch_moment(launch).time) : NULL;
		if (!mark)
			continue;

		struct step_mark *window = &windows.list.items[mark - marks->list.items];
		window->start = MIN(window->start, kernel->start);
		window->end = MAX(window->end, kernel->start + kernel->duration);
	}

	VECTOR_SORT(windows.list, by_start);
	return windows;
}

void assign_steps(struct records *records, size_t first, const struct records *links, struct step_marks *marks)
{
	kernels_vector kernels = kernels_in(records);
	VECTOR_SORT(marks->list, by_start);
	struct step_marks windows = device_windows(kernels, first, links, marks);

	/* A step that launched nothing has no window. If no step has one, the host's marks must do. */
	bool linked = windows.list.count && windows.list.items[0].start != NOT_STARTED;
	const struct step_marks *steps = linked ? &windows : marks;

	for (size_t i = first; steps->list.count && i < kernels.count; i++) {
		struct kernel *kernel = &kernels.items[i];
		const struct step_mark *step = mark_at(steps, kernel->start);
		kernel->step = step ? small_id(step->id) : NO_ID;
	}

	free(windows.list.items);
	free(marks->list.items);
}
