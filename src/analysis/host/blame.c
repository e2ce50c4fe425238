#include "analysis/host/blame.h"

#include "attribution/span_search.h"
#include "base/sort.h"
#include "read/shared/launches.h"
#include "records/device.h"

enum {
	LAUNCH_LATENCY_NS = 100000, /* what a launch may take above the least lag when nothing is in the way */
	LAG_LIMIT_NS = 1000000, /* a lag beyond this, either way, is not believed */
	STEP_MARK_WEIGHT = INT32_MAX, /* a step mark outweighs any number of calls */
};

/* A thread that is charged for a stretch of a gap. */
struct charged_thread {
	int64_t thread;

	/* Where it is in no call, the fallback is charged. If there is none, the time gets this slice's cause. */
	const struct charged_thread *fallback;
	struct gap_slice between_calls;
};

/* How the kernel that ends a gap was launched. The times are by the host's clock, and lie within the gap. */
struct launch_path {
	bool linked; /* the kernel is tied to a launch */
	struct moment framework, cann;
	const struct span *launcher; /* the framework's call, or NULL */
	int64_t queued; /* when the framework's operator returned */
	int64_t launched; /* when CANN's launch returned */
};

/* The thread with the most framework calls; NONE where that might be another rank's. */
static int64_t find_main_thread(const struct records *host)
{
	if (host->several_processes)
		return NONE;

	int64_t main_thread = NONE;
	int64_t most = -1;
	int64_t weight = 0;
	const struct span *previous = NULL;

	EACH(span, spans_in(host)) {
		if (previous && previous->thread != span->thread)
			weight = 0;
		previous = span;

		if (is_step_mark(span))
			weight += STEP_MARK_WEIGHT;
		else if (span->level == LEVEL_PYTHON || span->level == LEVEL_OPERATOR)
			weight++;

		if (weight > most) {
			most = weight;
			main_thread = span->thread;
		}
	}

	return main_thread;
}

static int64_t find_lag(const struct records *host)
{
	int64_t least = INT64_MAX;
	EACH(launch, launches_in(host)) {
		if (launch->cann.time == NONE)
			continue;

		int64_t lag = launch->task_start - launch->cann.time;
		if (lag > -LAG_LIMIT_NS)
			least = MIN(least, lag);
	}

	return least > LAG_LIMIT_NS ? 0 : least;
}

/* The only device tasks among the host's records are copies. */
static struct intervals find_copies(const struct records *host, int64_t device, int64_t lag)
{
	tasks_vector tasks = tasks_in(host);
	struct keyed *order = allocate(tasks.count, sizeof(*order));
	size_t count = 0;

	for (size_t i = 0; i < tasks.count; i++)
		if (tasks.items[i].device == NONE || device == NONE || tasks.items[i].device == device)
			order[count++] = (struct keyed){ .key = tasks.items[i].start - lag, .index = i };
	sort_keyed(order, count);

	struct intervals copies = { 0 };
	for (size_t i = 0; i < count; i++) {
		int64_t start = order[i].key;
		intervals_add(&copies, start, start + tasks.items[order[i].index].duration);
	}

	free(order);
	return copies;
}

struct blame blame_start(struct device_gaps *device, struct text_pool *pool)
{
	const struct records *host = device->host;
	struct blame blame = {
		.device = device,
		.host = host,
		.spans = spans_in(host).items,
		.main_thread = find_main_thread(host),
		.lag = find_lag(host),
	};

	blame.roles = host_roles(host, pool, &device->total.counts);
	blame.copies = find_copies(host, device->total.device, blame.lag);
	return blame;
}

void blame_finish(struct blame *blame)
{
	free(blame->roles);
	free(blame->copies.list.items);
	dictionary_free(&blame->slice_numbers);
}

/* Adds the time to the last gap, in the slice that is like `kind`. */
static void charge(struct blame *blame, struct gap_slice kind, int64_t time)
{
	if (time <= 0)
		return;

	struct device_gaps *device = blame->device;
	kind.gap = (uint32_t)device->gaps.count - 1;

	/* The key is compared as bytes, so its fields leave no padding. */
	struct {
		uint32_t gap;
		uint16_t cause, fusable;
		const char *host, *code;
	} key = { .gap = kind.gap, .cause = kind.cause, .fusable = kind.fusable, .host = kind.host, .code = kind.code };

	size_t number = NUMBER_FOR(&blame->slice_numbers, &key, sizeof(key), device->slices, kind);
	device->slices.items[number].time += time;
}

static const struct role *role_of(const struct blame *blame, const struct span *span)
{
	return &blame->roles[span - blame->spans];
}

/* A slice with no time yet, for what is spent in that span. The span may be NULL. */
static struct gap_slice slice_in(const struct blame *blame, const struct span *span)
{
	const struct role *role = span ? role_of(blame, span) : NULL;
	if (!role || role->cause == IDLE_UNKNOWN)
		return (struct gap_slice){ .cause = IDLE_UNKNOWN };

	return (struct gap_slice){
		.cause = role->cause,
		.fusable = role->fusable,
		.host = blame->spans[role->cause_span].name,
		.code = role->code,
	};
}

/* A slice with no time yet, for a kernel that is on its way from that call to the device. */
static struct gap_slice launch_slice(const struct blame *blame, const struct span *launcher)
{
	struct gap_slice slice = slice_in(blame, launcher);
	slice.cause = IDLE_LAUNCH;
	return slice;
}

static void charge_thread(struct blame *blame, const struct charged_thread *charged, int64_t from, int64_t to)
{
	while (from < to) {
		const struct span *span = span_at(blame->host, charged->thread, from);
		int64_t next_start = next_span_start(blame->host, charged->thread, from);
		int64_t until = MIN(to, next_start);
		if (span)
			until = MIN(until, span->end);

		if (span)
			charge(blame, slice_in(blame, span), until - from);
		else if (charged->fallback)
			charge_thread(blame, charged->fallback, from, until);
		else
			charge(blame, charged->between_calls, until - from);
		from = until;
	}
}

/* The kernel was launched already, so the device had something else to do. */
static void charge_device(struct blame *blame, const struct span *launcher, int64_t from, int64_t to)
{
	if (from >= to)
		return;

	int64_t copying = intervals_overlap(&blame->copies, from, to);
	charge(blame, (struct gap_slice){ .cause = IDLE_COPY, .host = "MEMCPY_ASYNC" }, copying);

	int64_t rest = to - from - copying;
	if (rest <= LAUNCH_LATENCY_NS)
		charge(blame, launch_slice(blame, launcher), rest);
	else
		charge(blame, (struct gap_slice){ .cause = IDLE_UNKNOWN }, rest);
}

/* `launch` is NULL if the kernel is tied to none. The main thread then has the whole gap. */
static struct launch_path follow_launch(const struct blame *blame, const struct launch *launch, struct interval gap)
{
	struct launch_path path = {
		.framework = { .time = gap.end, .thread = blame->main_thread },
		.cann = { .time = NONE, .thread = NONE },
		.queued = gap.end,
		.launched = gap.end,
	};
	if (!launch)
		return path;

	path.linked = true;
	path.framework = launch_moment(launch);
	path.cann = launch->cann;
	path.launcher = span_at(blame->host, path.framework.thread, path.framework.time);

	if (path.cann.time != NONE) {
		const struct span *call = span_at(blame->host, path.cann.thread, path.cann.time);
		int64_t returned = call && level_is_cann(call->level) ? call->end : path.cann.time;
		path.launched = CLAMP(returned, gap.start, gap.end);
	}

	if (path.cann.thread == path.framework.thread) {
		path.queued = path.launched;
	} else {
		int64_t returned = path.launcher ? path.launcher->end : path.framework.time;
		path.queued = CLAMP(returned, gap.start, path.launched);
	}

	return path;
}

/* The framework's thread has the gap until its operator returns, CANN's until the launch does, then the device. */
static void charge_path(struct blame *blame, const struct launch_path *path, struct interval gap)
{
	struct charged_thread main_thread = { .thread = blame->main_thread };
	struct charged_thread framework = { .thread = path->framework.thread };
	if (framework.thread != main_thread.thread)
		framework.fallback = &main_thread;
	charge_thread(blame, &framework, gap.start, path->queued);

	if (path->cann.time == NONE) {
		charge_device(blame, path->launcher, path->queued, gap.end);
		return;
	}

	struct charged_thread cann = {
		.thread = path->cann.thread,
		.between_calls = launch_slice(blame, path->launcher),
	};
	charge_thread(blame, &cann, path->queued, path->launched);
	charge_device(blame, path->launcher, path->launched, gap.end);
}

/* The deepest call that covers half of the stretch, or NULL. Any such call is open in its middle. */
static const struct span *covering_span(const struct records *host, int64_t thread, int64_t from, int64_t to)
{
	int64_t half = (to - from) / 2;

	for (const struct span *span = span_at(host, thread, from + half); span; span = parent_span(host, span)) {
		int64_t covered = MIN(span->end, to) - MAX(span->start, from);
		if (!is_step_mark(span) && covered >= half)
			return span;
	}

	return NULL;
}

/* The call that stands for the gap, on the thread that has most of it. NULL if the device has. */
static const struct span *main_span(const struct records *host, const struct launch_path *path, struct interval gap)
{
	if (path->queued - gap.start >= gap.end - path->queued)
		return covering_span(host, path->framework.thread, gap.start, path->queued);
	if (path->cann.time != NONE && path->launched - path->queued >= gap.end - path->launched)
		return covering_span(host, path->cann.thread, path->queued, path->launched);

	return NULL;
}

static void choose_cause(struct gap *gap, const struct device_gaps *device, size_t first_slice)
{
	int64_t times[IDLE_CAUSE_COUNT] = { 0 };
	for (size_t i = first_slice; i < device->slices.count; i++)
		times[device->slices.items[i].cause] += device->slices.items[i].time;

	for (enum idle_cause cause = 0; cause < IDLE_CAUSE_COUNT; cause++)
		if (times[cause] > times[gap->cause])
			gap->cause = cause;

	gap->drained = times[IDLE_SYNC] > 0;
}

static void choose_host_and_code(struct gap *gap, const struct blame *blame, size_t first_slice)
{
	const struct gap_slice *largest = NULL;
	for (size_t i = first_slice; i < blame->device->slices.count; i++) {
		const struct gap_slice *slice = &blame->device->slices.items[i];
		if (slice->cause == gap->cause && (!largest || slice->time > largest->time))
			largest = slice;
	}

	if (largest) {
		gap->host = largest->host;
		gap->code = largest->code;
	}

	/* Dispatch is spread over many small calls, so the one around them says more. */
	if (gap->span && cause_is_dispatch(gap->cause)) {
		const char *code = role_of(blame, gap->span)->code;
		gap->host = gap->span->name;
		if (code)
			gap->code = code;
	}
}

void blame_gap(struct blame *blame, int64_t start, int64_t end)
{
	struct device_gaps *device = blame->device;
	struct interval on_host = { .start = start - blame->lag, .end = end - blame->lag };
	struct launch_path path = follow_launch(blame, launch_of(blame->host, end), on_host);
	if (!path.linked)
		device->total.unlinked++;

	size_t first_slice = device->slices.count;
	charge_path(blame, &path, on_host);

	struct gap *gap = &device->gaps.items[device->gaps.count - 1];
	gap->span = main_span(blame->host, &path, on_host);
	gap->launcher = path.launcher;
	choose_cause(gap, device, first_slice);
	choose_host_and_code(gap, blame, first_slice);
}
