#include "analysis/host/blame.h"

#include "attribution/span_search.h"
#include "read/shared/launches.h"

enum {
	LAUNCH_LATENCY_NS = 100000, /* what a launch may take above the least lag when nothing is in the way */
	LAG_LIMIT_NS = 1000000, /* a lag beyond this, either way, is not believed */
	LEAST_HEAD_START_NS = 20000, /* a kernel that was launched this long before a gap was waiting on the device */
};

/* A thread that is charged for a stretch of a gap. */
struct charged_thread {
	int64_t thread;

	/* Where it is in no call, the fallback is charged. If there is none, the time gets this slice's cause. */
	const struct charged_thread *fallback;
	struct gap_slice between_calls;

	/* It works off the task queue, so its launching goes under the name that `between_calls` has. */
	bool serves_queue;
};

/* How the kernel that ends a gap was launched. The times are by the host's clock, and lie within the gap. */
struct launch_path {
	bool linked; /* the kernel is tied to a launch */
	struct moment framework, cann;
	const struct span *launcher; /* the framework's call, or NULL */
	int64_t queued; /* when the framework's operator returned */
	int64_t launched; /* when CANN's launch returned */
	bool ahead; /* the launch had returned well before the gap */
};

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

struct blame blame_start(struct device_gaps *device, const struct known_waits *waits, struct text_pool *pool)
{
	const struct records *host = device->host;
	if (!host)
		return (struct blame){ .device = device, .waits = waits };

	return (struct blame){
		.device = device,
		.waits = waits,
		.host = host,
		.spans = spans_in(host).items,
		.roles = host_roles(host, pool, &device->total.counts),
		.main_thread = main_thread_of(host),
		.lag = find_lag(host),
	};
}

void blame_finish(struct blame *blame)
{
	free(blame->roles);
	dictionary_free(&blame->slice_numbers);
}

static bool are_alike(const struct gap_slice *a, const struct gap_slice *b)
{
	return a->host == b->host && a->code == b->code && a->cause == b->cause && a->fusable == b->fusable &&
	       a->queued == b->queued;
}

/* Finds or adds the last gap's slice of that kind. Most gaps have few, which are searched faster than hashed. */
static struct gap_slice *slice_like(struct blame *blame, const struct gap_slice *kind)
{
	enum { MOST_SEARCHED = 32 };

	struct device_gaps *device = blame->device;
	size_t first_hashed = blame->first_slice + MOST_SEARCHED;
	for (size_t i = blame->first_slice; i < MIN(device->slices.count, first_hashed); i++)
		if (are_alike(&device->slices.items[i], kind))
			return &device->slices.items[i];

	size_t number = device->slices.count;
	if (number >= first_hashed) {
		int64_t key[] = { (intptr_t)kind->host, (intptr_t)kind->code,
				  kind->cause << 16 | kind->fusable << 8 | kind->queued };
		number = first_hashed + dictionary_add(&blame->slice_numbers, key, sizeof(key));
	}

	if (!device->slices.items || number == device->slices.count)
		VECTOR_PUSH(device->slices, *kind);
	return &device->slices.items[number];
}

/* Adds the time to the last gap, in the slice that is like `kind`. */
static void charge(struct blame *blame, struct gap_slice kind, int64_t time)
{
	if (time <= 0)
		return;

	kind.gap = (uint32_t)blame->device->gaps.count - 1;
	kind.time = 0;
	slice_like(blame, &kind)->time += time;
}

/* A host that waits, or is in no call, has no part in what the device is known to wait for. Times are the host's. */
static void charge_stretch(struct blame *blame, struct gap_slice kind, int64_t from, int64_t to)
{
	int64_t rest = to - from;
	bool host_is_busy = kind.cause != IDLE_UNKNOWN && kind.cause != IDLE_SYNC && kind.cause != IDLE_LATENCY;

	for (enum known_wait wait = 0; wait < KNOWN_WAIT_COUNT && !host_is_busy; wait++) {
		int64_t time = intervals_overlap(&blame->waits->times[wait], from + blame->lag, to + blame->lag);
		struct gap_slice slice = known_wait_slice(wait);
		slice.code = kind.code;

		time = MIN(time, rest);
		charge(blame, slice, time);
		rest -= time;
	}

	charge(blame, kind, rest);
}

/* What the thread spent waiting for a CPU is set apart, under the call that it held up. */
static void charge_on_thread(struct blame *blame, struct gap_slice kind, int64_t thread, int64_t from, int64_t to)
{
	struct thread_times times = { 0 };
	if (blame->join.trace)
		add_thread_times(times.in, &blame->join, thread, from, to);

	struct gap_slice queued = kind;
	queued.queued = true;
	charge(blame, queued, times.in[THREAD_QUEUES]);
	charge_stretch(blame, kind, from, to - times.in[THREAD_QUEUES]);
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
	struct span_walk walk = { .host = blame->host, .thread = (uint32_t)charged->thread };

	while (from < to) {
		int64_t next_start;
		const struct span *span = span_walk_to(&walk, from, &next_start);
		int64_t until = MIN(to, next_start);
		if (span)
			until = MIN(until, span->end);

		struct gap_slice slice = span ? slice_in(blame, span) : charged->between_calls;
		if (charged->serves_queue && slice.cause == IDLE_LAUNCH && charged->between_calls.host) {
			slice.host = charged->between_calls.host;
			slice.code = charged->between_calls.code;
		}

		if (!span && charged->fallback)
			charge_thread(blame, charged->fallback, from, until);
		else
			charge_on_thread(blame, slice, charged->thread, from, until);
		from = until;
	}
}

/* The kernel was launched already, so the device had something else to do. */
static void charge_device(struct blame *blame, const struct launch_path *path, int64_t from, int64_t to)
{
	if (from >= to)
		return;

	int64_t copying = intervals_overlap(&blame->waits->times[WAIT_FOR_COPY], from + blame->lag, to + blame->lag);
	int64_t rest = to - from - copying;
	if (rest > LAUNCH_LATENCY_NS) {
		charge_stretch(blame, (struct gap_slice){ .cause = IDLE_UNKNOWN }, from, to);
		return;
	}

	struct gap_slice slice = launch_slice(blame, path->launcher);
	if (path->ahead) {
		slice.cause = IDLE_LATENCY;
		slice.fusable = FUSABLE_NONE;
	}

	charge(blame, known_wait_slice(WAIT_FOR_COPY), copying);
	charge(blame, slice, rest);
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
		path.ahead = returned + LEAST_HEAD_START_NS <= gap.start;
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
		charge_device(blame, path, path->queued, gap.end);
		return;
	}

	struct charged_thread cann = {
		.thread = path->cann.thread,
		.between_calls = launch_slice(blame, path->launcher),
		.serves_queue = true,
	};
	charge_thread(blame, &cann, path->queued, path->launched);
	charge_device(blame, path, path->launched, gap.end);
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
		struct gap_slice around = slice_in(blame, gap->span);
		if (around.host && (around.code || !gap->code)) {
			gap->host = around.host;
			gap->code = around.code;
		}
	}
}

static void blame_host(struct blame *blame, struct gap *gap, int64_t start, int64_t end)
{
	struct interval on_host = { .start = start - blame->lag, .end = end - blame->lag };
	struct launch_path path = follow_launch(blame, launch_of(blame->host, end), on_host);
	if (!path.linked && !gap->leading)
		blame->device->total.unlinked++;

	charge_path(blame, &path, on_host);
	gap->span = main_span(blame->host, &path, on_host);
	gap->launcher = path.launcher;
	if (blame->join.trace)
		add_thread_times(gap->thread.in, &blame->join, path.framework.thread, on_host.start, on_host.end);
}

void blame_gap(struct blame *blame, int64_t start, int64_t end)
{
	struct device_gaps *device = blame->device;
	struct gap *gap = &device->gaps.items[device->gaps.count - 1];
	size_t first_slice = device->slices.count;
	blame->first_slice = first_slice;
	if (blame->slice_numbers.keys.count)
		dictionary_free(&blame->slice_numbers);

	if (blame->host)
		blame_host(blame, gap, start, end);
	else
		charge_stretch(blame, (struct gap_slice){ .cause = IDLE_UNKNOWN }, start, end);

	choose_cause(gap, device, first_slice);
	choose_host_and_code(gap, blame, first_slice);
}
