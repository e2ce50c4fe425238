#include "analysis/replay/device_tier.h"

#include <math.h>

#include "analysis/replay/windows.h"
#include "base/sort.h"
#include "read/shared/communicator.h"

enum {
	ROUNDING_NS = 2000, /* by which a call may seem to start before the one that it follows has ended */
	BACK_TO_BACK_NS = 3000, /* a shorter gap is the device's latency, and no host's doing */
	JUST_AFTER_NS = 50000, /* a call that starts so soon after another has ended was waiting for it */

	/* Between two gaps this long, a host that took no more than the second for each launch set the pace. */
	STARVED_GAP_NS = 10000,
	MOST_LAUNCH_NS = 100000,
};

/* A stream, or the calls of one communicator. */
struct lane {
	const struct draft_call *last; /* may be NULL */
	const struct draft_call *kernel_before_last; /* the last to end before it, if it is communication that queued */
};

struct device_walk {
	struct rank_draft *rank;
	struct dictionary lane_keys;
	VECTOR(struct lane) lanes;

	VECTOR(const struct draft_call *) running; /* calls that have started, and are not known to have ended */
	const struct draft_call *last_ended; /* of all calls */
	const struct draft_call *last_ended_kernel;
	int64_t computing_until; /* the latest end of the kernels that have started */

	/* Communication that has ended, and that no kernel is yet known to have waited for. */
	VECTOR(const struct draft_call *) unawaited;
	int32_t step;

	/* The last kernel that started on an idle device, and the calls since then. */
	const struct draft_call *last_starved;
	int64_t launches_since;

	uint32_t gap_activities[GAP_CLASS_COUNT]; /* 0 until it is looked up */
};

static struct lane *lane_of(struct device_walk *walk, const struct draft_call *call)
{
	int64_t key[] = { call->communicates, call->kernel->stream };
	if (call->communicates && call->kernel->stream == NO_ID)
		key[1] = communicator_digits(signature_name(track_signature(walk->rank->track, call->kernel)));

	size_t number = NUMBER_FOR(&walk->lane_keys, key, sizeof(key), walk->lanes, (struct lane){ 0 });
	return &walk->lanes.items[number];
}

static bool ends_later(const struct draft_call *call, const struct draft_call *other)
{
	return !other || call->end >= other->end;
}

static void retire_calls(struct device_walk *walk, int64_t now)
{
	size_t kept = 0;
	EACH(listed, walk->running) {
		const struct draft_call *call = *listed;
		if (call->end > now + ROUNDING_NS) {
			walk->running.items[kept++] = call;
			continue;
		}

		if (ends_later(call, walk->last_ended))
			walk->last_ended = call;
		if (call->communicates)
			VECTOR_PUSH(walk->unawaited, call);
		else if (ends_later(call, walk->last_ended_kernel))
			walk->last_ended_kernel = call;
	}
	walk->running.count = kept;
}

/* Adds the edge that carries the time between two calls. */
static void add_gap_edge(struct device_walk *walk, const struct draft_call *before, const struct draft_call *call)
{
	int64_t length = call->start - before->end;
	uint32_t activity = PLAIN_ORDER;

	if (length > BACK_TO_BACK_NS) {
		uint32_t gap_class = gap_class_of(length);
		struct activity wanted = { .kind = ACTIVITY_GAP, .gap_class = gap_class };
		if (!walk->gap_activities[gap_class])
			walk->gap_activities[gap_class] = rank_activity(walk->rank, wanted);
		activity = walk->gap_activities[gap_class];
	}

	add_measured_edge(&walk->rank->draft, before->end_node, call->start_node, activity);
}

/* Whether a kernel waited for communication that ended after its stream's last kernel, or only happened to follow it.
 */
static bool waited_for(const struct device_walk *walk, const struct draft_call *communication,
		       const struct draft_call *call, const struct draft_call *last_in_stream)
{
	int64_t idle_after = call->start - communication->end;
	bool ran_alone = communication->start + ROUNDING_NS >= walk->computing_until;

	return ran_alone || idle_after < JUST_AFTER_NS || idle_after < communication->end - last_in_stream->end;
}

/* The call whose end this one waited for, or NULL. */
static const struct draft_call *cause_of_start(const struct device_walk *walk, const struct draft_call *call,
					       const struct draft_call *last_in_lane)
{
	const struct draft_call *latest = walk->last_ended;
	if (!last_in_lane)
		return latest;

	bool queued_behind = call->start - last_in_lane->end <= BACK_TO_BACK_NS;
	if (!latest || queued_behind || latest->end <= last_in_lane->end)
		return last_in_lane;
	if (call->communicates || !latest->communicates)
		return latest;

	return waited_for(walk, latest, call, last_in_lane) ? latest : last_in_lane;
}

/* Hidden communication is awaited by the optimizer, or else by the next step. A faster step would expose it there. */
static void await_communication(struct device_walk *walk, const struct draft_call *call)
{
	bool new_step = call->kernel->step != walk->step;
	walk->step = call->kernel->step;
	if (!new_step && track_signature(walk->rank->track, call->kernel)->category != CATEGORY_OPTIMIZER)
		return;

	EACH(communication, walk->unawaited)
		add_edge(&walk->rank->draft, (*communication)->end_node, call->start_node, PLAIN_ORDER, 0);
	walk->unawaited.count = 0;
}

/*
 * Where a starved device gets its kernels at the rate of a host's launches, faster kernels only widen the gaps. So such
 * a kernel also comes no sooner after the last one than it did.
 */
static void keep_host_pace(struct device_walk *walk, const struct draft_call *call, const struct draft_call *cause)
{
	walk->launches_since++;
	if (cause && cause->communicates)
		walk->last_starved = NULL;
	if (cause && call->start - cause->end < STARVED_GAP_NS)
		return;

	const struct draft_call *last = walk->last_starved;
	if (last && call->start - last->start <= walk->launches_since * MOST_LAUNCH_NS) {
		uint32_t pace = rank_activity(walk->rank, (struct activity){ .kind = ACTIVITY_HOST_PACE });
		add_measured_edge(&walk->rank->draft, last->start_node, call->start_node, pace);
	}

	walk->last_starved = call;
	walk->launches_since = 0;
}

/*
 * A communication call that queued behind another does not show which kernel made its data. The last of such a backlog
 * is taken to need the last kernel that had ended before it.
 */
static void tie_backlog_to_kernel(struct device_walk *walk, struct lane *lane)
{
	if (lane->last && lane->kernel_before_last)
		add_edge(&walk->rank->draft, lane->kernel_before_last->end_node, lane->last->start_node, PLAIN_ORDER,
			 0);
	lane->kernel_before_last = NULL;
}

static void add_call(struct device_walk *walk, struct draft_call *call)
{
	add_call_nodes(walk->rank, call);
	retire_calls(walk, call->start);

	/* Without stream ids, calls that overlap share a lane. */
	struct lane *lane = lane_of(walk, call);
	const struct draft_call *last_in_lane = lane->last;
	if (last_in_lane && last_in_lane->end > call->start + ROUNDING_NS)
		last_in_lane = NULL;

	const struct draft_call *cause = cause_of_start(walk, call, last_in_lane);
	if (!call->communicates)
		keep_host_pace(walk, call, cause);
	if (cause)
		add_gap_edge(walk, cause, call);
	if (last_in_lane && last_in_lane != cause)
		add_edge(&walk->rank->draft, last_in_lane->end_node, call->start_node, PLAIN_ORDER, 0);

	if (!call->communicates) {
		await_communication(walk, call);
		walk->computing_until = MAX(walk->computing_until, call->end);
	}
	if (call->communicates) {
		bool queued = last_in_lane && cause == last_in_lane;
		if (!queued)
			tie_backlog_to_kernel(walk, lane);
		lane->kernel_before_last = queued ? walk->last_ended_kernel : NULL;
	}

	lane->last = call;
	VECTOR_PUSH(walk->running, call);
}

/* A call that starts before any has ended follows the first call's start. */
static void tie_to_first_call(struct rank_draft *rank, const struct draft_call *call)
{
	int64_t length = call->start - rank->calls.items[0].start;
	struct activity gap = { .kind = ACTIVITY_GAP, .gap_class = gap_class_of(length) };
	add_measured_edge(&rank->draft, rank->calls.items[0].start_node, call->start_node, rank_activity(rank, gap));
}

void build_device_tier(struct rank_draft *rank)
{
	struct device_walk walk = { .rank = rank, .step = NO_ID };
	rank->rank.tier = TIER_DEVICE;

	EACH(call, rank->calls) {
		add_call(&walk, call);
		if (!walk.last_ended && call != rank->calls.items)
			tie_to_first_call(rank, call);
	}
	EACH(lane, walk.lanes)
		tie_backlog_to_kernel(&walk, lane);
	add_windows_of_calls(rank, NO_INDEX);

	dictionary_free(&walk.lane_keys);
	free(walk.lanes.items);
	free(walk.running.items);
	free(walk.unawaited.items);
}

/* The same instant on the replica's clock and on the other rank's. */
struct anchor {
	int64_t on_replica, on_rank;
};

typedef VECTOR(struct anchor) anchor_list;

/* The starts and ends of their communication calls, as far as both ranks have them in the same order. */
static anchor_list list_anchors(const struct rank_call *replica, const struct rank_call *other, size_t count)
{
	anchor_list all = { 0 };
	for (size_t i = 0; i < count; i++) {
		struct anchor start = { .on_replica = replica[i].call.start, .on_rank = other[i].call.start };
		struct anchor end = { .on_replica = start.on_replica + replica[i].call.duration,
				      .on_rank = start.on_rank + other[i].call.duration };
		VECTOR_PUSH(all, start);
		VECTOR_PUSH(all, end);
	}

	struct keyed *order = allocate(all.count, sizeof(*order));
	for (size_t i = 0; i < all.count; i++)
		order[i] = (struct keyed){ .key = all.items[i].on_replica, .index = i };
	sort_keyed(order, all.count);

	anchor_list rising = { 0 };
	for (size_t i = 0; i < all.count; i++) {
		struct anchor anchor = all.items[order[i].index];
		if (!rising.count || anchor.on_rank >= rising.items[rising.count - 1].on_rank)
			VECTOR_PUSH(rising, anchor);
	}

	free(order);
	free(all.items);
	return rising;
}

static int64_t time_on_rank(const anchor_list *anchors, int64_t on_replica)
{
	if (!anchors->count)
		return on_replica;

	size_t after = 0;
	for (size_t high = anchors->count; after < high;) {
		size_t middle = (after + high) / 2;
		if (anchors->items[middle].on_replica <= on_replica)
			after = middle + 1;
		else
			high = middle;
	}

	const struct anchor *before = &anchors->items[after ? after - 1 : 0];
	int64_t since = on_replica - before->on_replica;
	if (!after || after == anchors->count)
		return before->on_rank + since;

	const struct anchor *next = &anchors->items[after];
	double stretch = (double)(next->on_rank - before->on_rank) / (double)(next->on_replica - before->on_replica);
	return before->on_rank + llround((double)since * stretch);
}

void fit_to_replica(struct rank_draft *rank, const struct collectives *collectives, const struct rank *replica,
		    const struct rank *without_kernels)
{
	const struct rank_call *replica_calls = &collectives->calls.items[replica->first_call];
	const struct rank_call *rank_calls = &collectives->calls.items[without_kernels->first_call];
	anchor_list anchors = list_anchors(replica_calls, rank_calls, replica->call_count);

	rank->rank.capture = without_kernels->capture;
	rank->rank.number = without_kernels->number;
	rank->rank.device = without_kernels->device;
	rank->rank.from_replica = true;
	rank->rank.host_lack = HOST_NOT_RECORDED;
	rank->rank.first_task = time_on_rank(&anchors, rank->rank.first_task);

	/* Its communication calls take their measured times, which the kernel table has only to a microsecond. */
	size_t next = 0;
	EACH(call, rank->calls) {
		while (next < replica->call_count && replica_calls[next].call.start < call->start - ROUNDING_NS)
			next++;

		bool listed = next < replica->call_count && replica_calls[next].call.start <= call->start + ROUNDING_NS;
		if (call->communicates && listed) {
			call->start = rank_calls[next].call.start;
			call->end = call->start + rank_calls[next].call.duration;
			next++;
		} else {
			call->start = time_on_rank(&anchors, call->start);
			call->end = time_on_rank(&anchors, call->end);
		}
	}
	free(anchors.items);

	struct keyed *order = allocate(rank->calls.count, sizeof(*order));
	for (size_t i = 0; i < rank->calls.count; i++)
		order[i] = (struct keyed){ .key = rank->calls.items[i].start, .index = i };
	sort_keyed(order, rank->calls.count);
	VECTOR_REORDER(rank->calls, order);
	free(order);
}
