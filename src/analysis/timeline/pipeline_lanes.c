#include "analysis/timeline/pipeline_lanes.h"

#include <string.h>

#include "analysis/kernel/names.h"
#include "base/sort.h"
#include "base/text.h"
#include "records/opprof.h"

/* How many slices of a lane, before and after a flag's time, may be its instruction. */
enum { FLAG_SLICES_BEFORE = 4, FLAG_SLICES_AFTER = 2 };

struct pipeline_builder {
	struct timeline *timeline;
	const struct selection *selection;
	const struct core *core;
};

/* The events of the core in one capture. */
struct core_events {
	const struct pipe_event *all; /* those of every core */
	struct keyed *order;
	size_t count;
	const char *run; /* what the records call the core's launch */
	int64_t origin; /* the first start */
};

/* They come in order of time. The caller frees the order. */
static struct core_events find_events(const struct pipeline_builder *builder, const struct capture *capture,
				      const struct records *records)
{
	const struct core *core = builder->core;
	pipe_events_vector all = pipe_events_in(records);
	struct core_events events = { .all = all.items, .order = allocate(all.count, sizeof(*events.order)) };

	for (size_t i = 0; i < all.count; i++) {
		const struct pipe_event *event = &all.items[i];
		if (event->core != core->name)
			continue;
		if (event->run != events.run && launch_name(builder->selection, capture, event->run) != core->launch)
			continue;

		events.order[events.count++] = (struct keyed){ .key = event->start, .index = i };
		events.run = event->run;
	}

	sort_keyed(events.order, events.count);
	events.origin = events.count ? events.order[0].key : 0;
	return events;
}

/* The usual pipes come in the order in which data flows, and then any other. The keys number the pipes. */
static void order_by_pipe(struct core_events *events)
{
	static const char *const usual[] = { "SCALAR", "SCALARLDST", "FLOWCTRL", "MTE2", "MTE1",
					     "CUBE",   "FIXP",	     "VECTOR",	 "MTE3" };
	struct dictionary pipes = { 0 };
	for (size_t i = 0; i < COUNT_OF(usual); i++)
		dictionary_add(&pipes, usual[i], strlen(usual[i]));

	for (size_t i = 0; i < events->count; i++) {
		const char *pipe = events->all[events->order[i].index].pipe;
		events->order[i].key = (int64_t)dictionary_add(&pipes, pipe, strlen(pipe));
	}

	sort_keyed(events->order, events->count);
	dictionary_free(&pipes);
}

/* An instruction takes the colour of the part of a step that it resembles. */
static enum part part_of_event(const struct pipe_event *event)
{
	if (is_wait_instruction(event->name))
		return PART_FREE;
	if (list_has(COMPUTE_PIPES, event->pipe))
		return PART_COMPUTING;
	if (starts_with(event->pipe, "MTE") || text_equal(event->pipe, "FIXP"))
		return PART_COMMUNICATION;
	return PART_COUNT;
}

static void add_pipes(struct timeline *timeline, const struct core_events *events)
{
	const struct keyed *order = events->order;
	size_t group = 0;

	for (size_t i = 0; i < events->count; i++) {
		const struct pipe_event *event = &events->all[order[i].index];
		if (i == 0 || order[i].key != order[i - 1].key)
			group = timeline_open_group(timeline, LANE_PIPE, event->pipe, NONE);

		struct slice slice = {
			.start = event->start - events->origin,
			.end = event->end - events->origin,
			.name = event->name,
			.part = part_of_event(event),
		};
		timeline_add(timeline, group, slice);
	}
}

/* The row of the pipe's flag instruction or barrier that ends closest to that time, or NO_SLICE. */
static size_t flag_row(const struct timeline *timeline, const char *pipe, int64_t time)
{
	size_t found = NO_SLICE;
	int64_t least = INT64_MAX;

	EACH(lane, timeline->lanes) {
		if (lane->label != pipe)
			continue;

		size_t after = lane_index_after(lane, time);
		size_t end = MIN(after + FLAG_SLICES_AFTER, lane->slices.count);
		for (size_t i = after - MIN(after, FLAG_SLICES_BEFORE); i < end; i++) {
			const struct slice *slice = &lane->slices.items[i];
			int64_t distance = llabs(slice->end - time);
			if (slice->part == PART_FREE && distance < least) {
				least = distance;
				found = lane->first_row + i;
			}
		}
	}

	return found;
}

/* Links the instruction that sets the flag to the one that waits for it. */
static void add_flow(struct timeline *timeline, const struct flag *flag, int64_t origin)
{
	if (flag->set.time == NONE || flag->awaited.time == NONE)
		return;

	size_t setter = flag_row(timeline, flag->set.pipe, flag->set.time - origin);
	size_t waiter = flag_row(timeline, flag->awaited.pipe, flag->awaited.time - origin);
	VECTOR_PUSH(timeline->flows, (struct flow){ .rows = { setter, waiter } });
}

static void add_capture(void *context, const struct capture *capture, const struct records *records)
{
	const struct pipeline_builder *builder = context;
	struct timeline *timeline = builder->timeline;
	struct core_events events = find_events(builder, capture, records);

	if (events.count) {
		struct timeline_owner owner = { .capture = capture->name, .rank = NONE, .device = NONE };
		VECTOR_PUSH(timeline->owners, owner);

		order_by_pipe(&events);
		add_pipes(timeline, &events);
		timeline_settle(timeline);

		EACH(flag, pipe_flags_in(records))
			if (flag->core == builder->core->name && flag->run == events.run)
				add_flow(timeline, flag, events.origin);
	}

	free(events.order);
}

const struct core *timeline_gather_pipeline(struct timeline *timeline, struct selection *selection,
					    const struct cores *cores, const char *launch, const char *name)
{
	const struct core *core = name ? core_named(cores, launch, name) : longest_core(cores);
	if (!core)
		return NULL;

	struct pipeline_builder builder = { .timeline = timeline, .selection = selection, .core = core };
	bool done = selection_visit(selection, RECORDS_PIPELINE, add_capture, &builder);
	return done && timeline->row_count ? core : NULL;
}
