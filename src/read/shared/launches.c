#include "read/shared/launches.h"

#include "base/number.h"
#include "records/kernels.h"

static int by_task_start(const void *a, const void *b)
{
	return compare_integers(((const struct launch *)a)->task_start, ((const struct launch *)b)->task_start);
}

void launches_settle(struct records *records)
{
	struct launch *launches = launches_in(records).items;
	size_t kept = 0;
	VECTOR_SORT(launches_in(records), by_task_start);
	EACH(launch, launches_in(records)) {
		struct launch *last = kept ? &launches[kept - 1] : NULL;
		if (!last || last->task_start != launch->task_start) {
			launches[kept++] = *launch;
			continue;
		}
		last->framework = launch->framework.time > last->framework.time ? launch->framework : last->framework;
		last->cann = launch->cann.time > last->cann.time ? launch->cann : last->cann;
	}
	writable_launches(records)->count = kept;
}

const struct launch *launch_of(const struct records *records, int64_t task_start)
{
	enum { ROUNDING_NS = 300 };
	const struct launch *launches = launches_in(records).items;
	size_t low = 0, high = task_start == NONE ? 0 : launches_in(records).count, count = high;
	while (low < high) {
		size_t middle = (low + high) / 2;
		if (launches[middle].task_start < task_start)
			low = middle + 1;
		else
			high = middle;
	}
	int64_t after = low < count ? launches[low].task_start - task_start : INT64_MAX;
	int64_t before = low ? task_start - launches[low - 1].task_start : INT64_MAX;
	return MIN(before, after) > ROUNDING_NS ? NULL : &launches[low - (before < after)];
}

struct moment launch_moment(const struct launch *launch)
{
	return launch->framework.time == NONE ? launch->cann : launch->framework;
}

static int by_start(const void *a, const void *b)
{
	return compare_integers(((const struct step_mark *)a)->start, ((const struct step_mark *)b)->start);
}

/* The last to start by then, if it has not ended; or NULL. */
static const struct step_mark *mark_at(const struct step_marks *marks, int64_t time)
{
	size_t low = 0, high = marks->list.count;
	while (low < high) {
		size_t middle = (low + high) / 2;
		if (marks->list.items[middle].start <= time)
			low = middle + 1;
		else
			high = middle;
	}
	return low && time <= marks->list.items[low - 1].end ? &marks->list.items[low - 1] : NULL;
}

/* The device lags the host, so a step's window on it runs from the first task that the step launched to its last. */
void assign_steps(struct records *records, size_t first, const struct records *links, struct step_marks *marks)
{
	struct step_marks windows = { 0 };
	VECTOR_SORT(marks->list, by_start);
	EACH(mark, marks->list)
		VECTOR_PUSH(windows.list, (struct step_mark){ mark->id, INT64_MAX, mark->end });
	for (size_t i = first; marks->list.count && i < kernels_in(records).count; i++) {
		const struct kernel *kernel = &kernels_in(records).items[i];
		const struct launch *launch = launch_of(links, kernel->start);
		const struct step_mark *mark = launch ? mark_at(marks, launch_moment(launch).time) : NULL;
		if (!mark)
			continue;
		struct step_mark *window = &windows.list.items[mark - marks->list.items];
		window->start = MIN(window->start, kernel->start);
		window->end = MAX(window->end, kernel->start + kernel->duration);
	}
	/* A step that launched nothing has no window, unless there are no links to tell by. */
	bool linked = false;
	EACH(window, windows.list)
		linked |= window->start != INT64_MAX;
	VECTOR_SORT(windows.list, by_start);
	for (size_t i = first; marks->list.count && i < kernels_in(records).count; i++) {
		const struct step_mark *window = mark_at(linked ? &windows : marks, kernels_in(records).items[i].start);
		kernels_in(records).items[i].step = window ? small_id(window->id) : NO_ID;
	}
	free(windows.list.items);
	free(marks->list.items);
}
