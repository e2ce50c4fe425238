#include "analysis/host/blame.h"

#include "analysis/host/span_search.h"
#include "base/sort.h"
#include "read/shared/launches.h"
#include "records/device.h"

/* ns above the least lag that a launch may take when nothing is in the way. */
enum { LAUNCH_LATENCY = 100000 };

/* The one with the most framework calls; NONE where that might be another rank's. */
static int64_t find_main_thread(const struct records *host)
{
	int64_t thread = NONE, most = -1, count = 0;
	EACH(span, spans_in(host)) {
		count = span > spans_in(host).items && span[-1].thread == span->thread ? count : 0;
		count += is_step_mark(span) ? INT32_MAX : span->level <= LEVEL_OPERATOR;
		thread = count > most ? span->thread : thread;
		most = MAX(most, count);
	}
	return host->several_processes ? NONE : thread;
}

static int64_t find_lag(const struct records *host)
{
	enum { LAG_LIMIT = 1000000 };
	int64_t lag = INT64_MAX;
	EACH(launch, launches_in(host))
		if (launch->cann.time != NONE && launch->task_start - launch->cann.time > -LAG_LIMIT)
			lag = MIN(lag, launch->task_start - launch->cann.time);
	return lag > LAG_LIMIT ? 0 : lag;
}

struct blame blame_start(struct device_gaps *device_gaps, struct text_pool *pool)
{
	const struct records *host = device_gaps->host;
	struct blame blame = { device_gaps, host_roles(host, pool, &device_gaps->total.counts),
			       .main_thread = find_main_thread(host), .lag = find_lag(host) };
	struct keyed *order = allocate(tasks_in(host).count, sizeof(*order));
	size_t count = 0;
	EACH(copy, tasks_in(host))
		if (copy->device == NONE || device_gaps->total.device == NONE ||
		    copy->device == device_gaps->total.device)
			order[count++] = (struct keyed){ copy->start - blame.lag, (size_t)copy->duration };
	sort_keyed(order, count);
	for (size_t i = 0; i < count; i++)
		intervals_add(&blame.copies, order[i].key, order[i].key + (int64_t)order[i].index);
	free(order);
	return blame;
}

void blame_finish(struct blame *blame)
{
	free(blame->roles);
	free(blame->copies.list.items);
	dictionary_free(&blame->known);
}

static void add_piece(struct blame *blame, struct gap_slice slice)
{
	struct device_gaps *device_gaps = blame->device_gaps;
	if (slice.time <= 0)
		return;
	slice.gap = (uint32_t)device_gaps->gaps.count - 1;
	int64_t key[] = { (int64_t)slice.gap << 16 | slice.cause << 8 | slice.fusable, (intptr_t)slice.host,
			  (intptr_t)slice.code };
	size_t number = dictionary_add(&blame->known, key, sizeof(key));
	if (number < device_gaps->slices.count)
		device_gaps->slices.items[number].time += slice.time;
	else
		VECTOR_PUSH(device_gaps->slices, slice);
}

static const struct role *role_of(const struct blame *blame, const struct span *span)
{
	return &blame->roles[span - spans_in(blame->device_gaps->host).items];
}

static struct gap_slice piece_of(const struct blame *blame, const struct span *span, int64_t time)
{
	const struct role *role = span ? role_of(blame, span) : NULL;
	if (!role || !role->cause)
		return (struct gap_slice){ .time = time };
	return (struct gap_slice){
		0,	    role->cause, role->fusable, spans_in(blame->device_gaps->host).items[role->owner].name,
		role->code, time
	};
}

/* A thread, and what to blame where it is in no call. */
struct suspect {
	int64_t thread;
	const struct suspect *otherwise;
	struct gap_slice idle;
};

static void blame_stretch(struct blame *blame, const struct suspect *suspect, int64_t from, int64_t to)
{
	const struct records *host = blame->device_gaps->host;
	while (from < to) {
		const struct span *span = span_at(host, suspect->thread, from);
		int64_t until = MIN(span ? MIN(span->end, to) : to, next_span_start(host, suspect->thread, from));
		struct gap_slice slice = span ? piece_of(blame, span, 0) : suspect->idle;
		slice.time = until - from;
		if (span || !suspect->otherwise)
			add_piece(blame, slice);
		else
			blame_stretch(blame, suspect->otherwise, from, until);
		from = until;
	}
}

/* The kernel was launched already, so the device had something else to do. */
static void blame_device(struct blame *blame, const struct span *launcher, int64_t from, int64_t to)
{
	int64_t copying = from < to ? intervals_overlap(&blame->copies, from, to) : 0, rest = to - from - copying;
	struct gap_slice latency = piece_of(blame, launcher, rest);
	latency.cause = IDLE_LAUNCH;
	add_piece(blame,
		  (struct gap_slice){ .cause = IDLE_COPY, .host = copying ? "MEMCPY_ASYNC" : NULL, .time = copying });
	add_piece(blame, rest <= LAUNCH_LATENCY ? latency : (struct gap_slice){ .time = rest });
}

/* The deepest call that covers half of the stretch must be open in its middle. */
static const struct span *covering(const struct blame *blame, int64_t thread, int64_t from, int64_t to)
{
	const struct records *host = blame->device_gaps->host;
	const struct span *span = span_at(host, thread, from + (to - from) / 2);
	while (span && (is_step_mark(span) || MIN(span->end, to) - MAX(span->start, from) < (to - from) / 2))
		span = span_parent(host, span);
	return span;
}

static void sum_up(const struct blame *blame, struct gap *gap, size_t first_piece)
{
	const struct device_gaps *device_gaps = blame->device_gaps;
	int64_t times[IDLE_CAUSE_COUNT] = { 0 };
	const struct gap_slice *largest = NULL;
	for (size_t i = first_piece; i < device_gaps->slices.count; i++)
		times[device_gaps->slices.items[i].cause] += device_gaps->slices.items[i].time;
	for (enum idle_cause cause = 0; cause < IDLE_CAUSE_COUNT; cause++)
		gap->cause = times[cause] > times[gap->cause] ? cause : gap->cause;
	for (const struct gap_slice *slice = device_gaps->slices.items + first_piece;
	     slice < device_gaps->slices.items + device_gaps->slices.count; slice++)
		if (slice->cause == gap->cause && (!largest || slice->time > largest->time))
			largest = slice;
	gap->drained = times[IDLE_SYNC] > 0;
	bool covered = gap->span && gap->cause && gap->cause <= IDLE_LAUNCH;
	gap->host = covered ? gap->span->name : largest ? largest->host : NULL;
	gap->code = covered && role_of(blame, gap->span)->code ? role_of(blame, gap->span)->code :
		    largest				       ? largest->code :
								 NULL;
}

/* The framework's thread has the gap until its operator returns, CANN's until the launch does, and the device the rest.
 */
void blame_gap(struct blame *blame, int64_t start, int64_t end)
{
	struct device_gaps *device_gaps = blame->device_gaps;
	struct gap *gap = &device_gaps->gaps.items[device_gaps->gaps.count - 1];
	size_t first_piece = device_gaps->slices.count;
	const struct launch *launch = launch_of(device_gaps->host, end);
	start -= blame->lag;
	end -= blame->lag;
	struct moment asked = launch ? launch_moment(launch) : (struct moment){ end, blame->main_thread };
	struct moment sent = launch ? launch->cann : (struct moment){ NONE, NONE };
	const struct span *asker = launch ? span_at(device_gaps->host, asked.thread, asked.time) : NULL;
	const struct span *sender = sent.time == NONE ? NULL : span_at(device_gaps->host, sent.thread, sent.time);
	int64_t launched = sent.time == NONE ?
				   end :
				   CLAMP(sender && level_is_cann(sender->level) ? sender->end : sent.time, start, end);
	int64_t queued =
		sent.thread == asked.thread ? launched : CLAMP(asker ? asker->end : asked.time, start, launched);
	struct suspect main = { blame->main_thread },
		       framework = { asked.thread, asked.thread == main.thread ? NULL : &main };
	struct suspect queue = { sent.thread, .idle = piece_of(blame, asker, 0) };
	queue.idle.cause = IDLE_LAUNCH;
	device_gaps->total.unlinked += !launch;
	blame_stretch(blame, &framework, start, queued);
	if (sent.time == NONE)
		blame_device(blame, asker, queued, end);
	else
		blame_stretch(blame, &queue, queued, launched);
	blame_device(blame, asker, launched, end);
	if (queued - start >= end - queued)
		gap->span = covering(blame, asked.thread, start, queued);
	else if (launched - queued >= end - launched && sent.time != NONE)
		gap->span = covering(blame, sent.thread, queued, launched);
	gap->launcher = asker;
	sum_up(blame, gap, first_piece);
}
