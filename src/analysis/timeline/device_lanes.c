#include "analysis/timeline/device_lanes.h"

#include "base/sort.h"
#include "records/kernels.h"

enum { COUNTER_LIMIT = 16 };

/* A counter's values are kept within this, which a float can hold. */
static const double largest_value = 1e30;

static int64_t end_of_call(const struct kernel *call)
{
	return call->start + call->duration;
}

static void add_steps(struct timeline *timeline, const struct track *track, int64_t offset, struct text_pool *pool)
{
	size_t group = timeline_open_group(timeline, LANE_STEPS, NULL, NONE);

	for (size_t i = 0; i < track->calls.count;) {
		const struct kernel *first = track->calls.items[i];
		struct slice slice = { .start = first->start - offset, .end = NONE, .part = PART_COUNT };
		for (; i < track->calls.count && track->calls.items[i]->step == first->step; i++)
			slice.end = MAX(slice.end, end_of_call(track->calls.items[i]) - offset);
		if (first->step == NO_ID)
			continue;

		slice.name = intern_format(pool, "step %" PRId32, first->step);
		timeline_add(timeline, group, slice);
	}
}

/* The lane that says what the device is doing. It is filled from left to right. */
struct band {
	struct timeline *timeline;
	const struct job *job;
	size_t group;
	int64_t end;
};

/* Does nothing if the band already reaches that far. */
static void extend_band(struct band *band, enum part part, int64_t end)
{
	static const char *const names[PART_COUNT] = {
		[PART_COMPUTING] = "computing",
		[PART_COMMUNICATION] = "communication",
		[PART_FREE] = "free",
	};

	if (end <= band->end)
		return;

	struct slice slice = { .start = band->end, .end = end, .name = names[part], .part = (uint8_t)part };
	timeline_add(band->timeline, band->group, slice);
	band->end = end;
}

/* Whatever part of a busy stretch is not computing is communication. */
static void fill_band(struct band *band, const struct intervals *busy, const struct intervals *computing)
{
	size_t next = 0;

	EACH(stretch, busy->list)
		while (band->end < stretch->end && !job_cancelled(band->job)) {
			bool computes_later = next < computing->list.count;
			int64_t next_computing = computes_later ? computing->list.items[next].start : INT64_MAX;

			if (band->end < stretch->start) {
				extend_band(band, PART_FREE, stretch->start);
			} else if (band->end < next_computing || !computes_later) {
				extend_band(band, PART_COMMUNICATION, MIN(next_computing, stretch->end));
			} else {
				extend_band(band, PART_COMPUTING, computing->list.items[next].end);
				next++;
			}
		}
}

static void add_band(struct timeline *timeline, const struct track *track, int64_t offset)
{
	struct intervals busy = { 0 };
	struct intervals computing = { 0 };
	EACH(each, track->calls) {
		if (job_cancelled(track->job))
			break;

		int64_t start = (*each)->start - offset;
		int64_t end = start + (*each)->duration;
		intervals_add(&busy, start, end);
		if (track_signature(track, *each)->class == CLASS_COMPUTE)
			intervals_add(&computing, start, end);
	}

	struct band band = {
		.timeline = timeline,
		.job = track->job,
		.group = timeline_open_group(timeline, LANE_BAND, NULL, NONE),
		.end = track->calls.items[0]->start - offset,
	};

	fill_band(&band, &busy, &computing);

	free(busy.list.items);
	free(computing.list.items);
}

static bool starts_group(const struct keyed *order, size_t i)
{
	return i == 0 || order[i].key != order[i - 1].key;
}

static struct slice slice_of_call(const struct track *track, const struct kernel *call, int64_t offset)
{
	const struct signature *signature = track_signature(track, call);
	struct slice slice = {
		.start = call->start - offset,
		.end = end_of_call(call) - offset,
		.call = (uint32_t)(call - kernels_in(track->records).items),
	};

	bool computes = signature->class == CLASS_COMPUTE;
	slice.name = computes ? signature->texts[SIGNATURE_TYPE] : signature_name(signature);
	slice.category = (uint8_t)signature->category;
	slice.part = computes ? PART_COMPUTING : PART_COMMUNICATION;
	return slice;
}

/* Each stream's compute kernels make a group, and all the communication makes the last. */
static void add_streams(struct timeline *timeline, const struct track *track, int64_t offset)
{
	const int64_t communication_key = INT64_MAX;
	struct keyed *order = allocate(track->calls.count, sizeof(*order));
	for (size_t i = 0; i < track->calls.count; i++) {
		const struct kernel *call = track->calls.items[i];
		bool computes = track_signature(track, call)->class == CLASS_COMPUTE;
		order[i] = (struct keyed){ .key = computes ? call->stream : communication_key, .index = i };
	}
	sort_keyed(order, track->calls.count);

	size_t group = 0;
	for (size_t i = 0; i < track->calls.count && !job_cancelled(track->job); i++) {
		const struct kernel *call = track->calls.items[order[i].index];
		if (starts_group(order, i)) {
			enum lane_kind kind = order[i].key == communication_key ? LANE_COMMUNICATION : LANE_STREAM;
			group = timeline_open_group(timeline, kind, NULL, NONE);
			timeline->lanes.items[group].stream = call->stream;
		}
		timeline_add(timeline, group, slice_of_call(track, call, offset));
	}

	free(order);
}

/* Orders the device's samples by counter, which the keys number, and each counter's by time. Returns their count. */
static size_t order_by_counter(struct keyed *order, const samples_vector *samples, int32_t device)
{
	size_t count = 0;
	for (size_t i = 0; i < samples->count; i++) {
		const struct sample *sample = &samples->items[i];
		bool of_device = sample->device == NONE || device == NO_ID || sample->device == device;
		if (sample->time != NONE && of_device)
			order[count++] = (struct keyed){ .key = sample->time, .index = i };
	}
	sort_keyed(order, count);

	struct dictionary names = { 0 };
	for (size_t i = 0; i < count; i++) {
		const char *name = samples->items[order[i].index].name;
		order[i].key = (int64_t)dictionary_add(&names, &name, sizeof(name));
	}
	sort_keyed(order, count);

	dictionary_free(&names);
	return count;
}

/* A sample holds until the next, and a counter's last until the end of the last call. */
void add_counter_lanes(struct timeline *timeline, const struct track *track, samples_vector samples, int64_t offset)
{
	if (!samples.items)
		return;

	struct keyed *order = allocate(samples.count, sizeof(*order));
	size_t count = order_by_counter(order, &samples, track->device);
	int64_t track_end = end_of_call(track->calls.items[track->calls.count - 1]);
	size_t group = 0;

	for (size_t i = 0; i < count && order[i].key < COUNTER_LIMIT; i++) {
		const struct sample *sample = &samples.items[order[i].index];
		if (starts_group(order, i))
			group = timeline_open_group(timeline, LANE_COUNTER, sample->name, NONE);

		bool is_last = i + 1 == count || starts_group(order, i + 1);
		int64_t end = is_last ? track_end : samples.items[order[i + 1].index].time;
		if (end <= sample->time)
			continue;

		struct slice slice = {
			.start = sample->time - offset,
			.end = end - offset,
			.name = sample->unit ? sample->unit : "",
			.value = (float)CLAMP(sample->value, -largest_value, largest_value),
			.part = PART_COUNT,
		};
		timeline_add(timeline, group, slice);
	}

	free(order);
}

void add_device_lanes(struct timeline *timeline, const struct track *track, int64_t offset, struct text_pool *pool)
{
	add_steps(timeline, track, offset, pool);
	add_band(timeline, track, offset);
	if (!job_cancelled(track->job))
		add_streams(timeline, track, offset);
}

void add_subtask_lanes(struct timeline *timeline, const struct track *track, subtask_runs_vector runs, int64_t offset)
{
	struct keyed *order = allocate(runs.count, sizeof(*order));
	size_t count = 0;
	for (size_t i = 0; i < runs.count; i++)
		if (runs.items[i].device == NO_ID || track->device == NO_ID || runs.items[i].device == track->device)
			order[count++] = (struct keyed){ .key = runs.items[i].start, .index = i };
	sort_keyed(order, count);

	size_t group = timeline_open_group(timeline, LANE_SUBTASKS, NULL, NONE);
	for (size_t i = 0; i < count && !job_cancelled(track->job); i++) {
		const struct subtask_run *run = &runs.items[order[i].index];
		struct slice slice = {
			.start = run->start - offset,
			.end = run->start + run->duration - offset,
			.name = run->type,
			.peer = run->peer,
			.part = PART_COMMUNICATION,
		};
		timeline_add(timeline, group, slice);
	}

	free(order);
}

/* Only its calls tell where a step lies. */
static void add_steps_of_collectives(struct timeline *timeline, const struct rank_call *calls, size_t count,
				     int64_t offset, struct text_pool *pool)
{
	size_t group = timeline_open_group(timeline, LANE_STEPS, NULL, NONE);

	for (size_t i = 0; i < count;) {
		const struct collective_call *first = &calls[i].call;
		int64_t end = NONE;
		for (; i < count && calls[i].call.step == first->step; i++)
			end = MAX(end, calls[i].call.start + calls[i].call.duration);
		if (first->step == NONE || first->start == NONE)
			continue;

		struct slice slice = {
			.start = first->start - offset,
			.end = end - offset,
			.name = intern_format(pool, "step %" PRId64, first->step),
			.part = PART_COUNT,
		};
		timeline_add(timeline, group, slice);
	}
}

void add_collective_lanes(struct timeline *timeline, const struct rank_call *calls, size_t count, int64_t offset,
			  struct text_pool *pool)
{
	add_steps_of_collectives(timeline, calls, count, offset, pool);

	size_t group = timeline_open_group(timeline, LANE_COLLECTIVES_ALONE, NULL, NONE);
	for (const struct rank_call *each = calls; each < calls + count; each++) {
		if (each->call.start == NONE)
			continue;

		struct slice slice = {
			.start = each->call.start - offset,
			.end = each->call.start + each->call.duration - offset,
			.name = rank_call_name(each, pool),
			.step = small_id(each->marked_step),
			.part = PART_COMMUNICATION,
		};
		timeline_add(timeline, group, slice);
	}
}
