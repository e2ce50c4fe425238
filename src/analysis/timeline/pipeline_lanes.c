#include "analysis/timeline/pipeline_lanes.h"

#include <math.h>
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
	const struct shown_cores *shown;
};

/* The events of the core in one capture. */
struct core_events {
	const struct pipe_event *all; /* those of every core */
	struct keyed *order;
	size_t count;
	const char *run; /* what the records call the core's launch */
	int64_t origin; /* the first start */
};

static bool is_of_launch(const struct selection *selection, const struct capture *capture, const char *run,
			 const struct core *core)
{
	return launch_in_scope(selection, capture, run) && launch_name(selection, capture, run) == core->launch;
}

/* They come in order of time. The caller frees the order. */
static struct core_events find_events(const struct selection *selection, const struct core *core,
				      const struct capture *capture, const struct records *records)
{
	pipe_events_vector all = pipe_events_in(records);
	struct core_events events = { .all = all.items, .order = allocate(all.count, sizeof(*events.order)) };

	for (size_t i = 0; i < all.count; i++) {
		const struct pipe_event *event = &all.items[i];
		if (event->core != core->name)
			continue;
		if (event->run != events.run && !is_of_launch(selection, capture, event->run, core))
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
	if (is_wait_instruction(event->name, event->pipe))
		return PART_FREE;
	if (list_has(COMPUTE_PIPES, event->pipe))
		return PART_COMPUTING;
	if (starts_with(event->pipe, "MTE") || text_equal(event->pipe, "FIXP"))
		return PART_COMMUNICATION;
	return PART_COUNT;
}

/* Events with the same key make a group, which is labelled with their pipe unless a label is given. */
static void add_groups(struct timeline *timeline, const struct core_events *events, const char *label, int64_t offset)
{
	const struct keyed *order = events->order;
	size_t group = 0;

	for (size_t i = 0; i < events->count; i++) {
		const struct pipe_event *event = &events->all[order[i].index];
		if (i == 0 || (!label && order[i].key != order[i - 1].key))
			group = timeline_open_group(timeline, LANE_PIPE, label ? label : event->pipe, NONE);

		struct slice slice = {
			.start = event->start - offset,
			.end = event->end - offset,
			.name = event->name,
			.call = (uint32_t)order[i].index,
			.part = (uint8_t)part_of_event(event),
		};
		timeline_add(timeline, group, slice);
	}
}

/* The row of the pipe's flag instruction or barrier that ends closest to that time, or NO_SLICE. */
static size_t flag_row(const struct timeline *timeline, size_t owner, const char *pipe, int64_t time)
{
	size_t found = NO_SLICE;
	int64_t least = INT64_MAX;

	EACH(lane, timeline->lanes) {
		if (lane->owner != owner || lane->label != pipe)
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
static void add_flow(struct timeline *timeline, size_t owner, const struct flag *flag)
{
	if (flag->set.time == NONE || flag->awaited.time == NONE)
		return;

	int64_t offset = timeline->owners.items[owner].offset;
	size_t setter = flag_row(timeline, owner, flag->set.pipe, flag->set.time - offset);
	size_t waiter = flag_row(timeline, owner, flag->awaited.pipe, flag->awaited.time - offset);
	VECTOR_PUSH(timeline->flows, (struct flow){ .rows = { setter, waiter } });
}

static void add_flows(struct timeline *timeline, const struct records *records, const char *run)
{
	for (size_t owner = 0; owner < timeline->owners.count; owner++)
		EACH(flag, pipe_flags_in(records))
			if (flag->core == timeline->owners.items[owner].core && flag->run == run)
				add_flow(timeline, owner, flag);
}

/* The cores share the simulator's clock, and the axis starts with the first core shown. */
static void add_core(const struct pipeline_builder *builder, const struct capture *capture, const struct core *core,
		     struct core_events *events)
{
	struct timeline *timeline = builder->timeline;
	int64_t offset = timeline->owners.count ? timeline->owners.items[0].offset : events->origin;
	struct timeline_owner owner = {
		.capture = capture->name,
		.rank = NONE,
		.device = NONE,
		.core = core->name,
		.launch = core->launch,
		.origin = events->origin - offset,
		.offset = offset,
	};
	VECTOR_PUSH(timeline->owners, owner);

	if (builder->shown->lane_for_each_core) {
		add_groups(timeline, events, core->name ? core->name : "", offset);
	} else {
		order_by_pipe(events);
		add_groups(timeline, events, NULL, offset);
	}
}

static void add_capture(void *context, const struct capture *capture, const struct records *records)
{
	const struct pipeline_builder *builder = context;
	struct timeline *timeline = builder->timeline;
	const char *run = NULL;

	EACH(core, builder->shown->list) {
		struct core_events events = find_events(builder->selection, *core, capture, records);
		if (events.count) {
			add_core(builder, capture, *core, &events);
			run = events.run;
		}
		free(events.order);
	}

	if (run) {
		timeline_settle(timeline);
		add_flows(timeline, records, run);
	}
}

/* Whether both are parts of one AI core, as core3.cubecore0 and core3.veccore1 are. */
static bool share_ai_core(const char *name, const char *other)
{
	size_t length = name ? strcspn(name, ".") : 0;
	return length && other && strncmp(name, other, length) == 0 && strcspn(other, ".") == length;
}

struct shown_cores choose_cores(const struct cores *cores, const char *launch, const char *name, bool with_siblings)
{
	struct shown_cores shown = { .lane_for_each_core = text_equal(name, "all") };
	const struct core *first = name && !shown.lane_for_each_core ? core_named(cores, launch, name) : NULL;
	const struct core *of_launch = first ? first : longest_core(cores);
	if (!of_launch)
		return shown;
	if (!name)
		first = of_launch;

	if (first)
		VECTOR_PUSH(shown.list, first);
	if (first && !with_siblings)
		return shown;

	EACH(core, cores->list) {
		bool wanted = shown.lane_for_each_core || share_ai_core(first ? first->name : name, core->name);
		if (wanted && core != first && core->launch == of_launch->launch && !isnan(core->duration))
			VECTOR_PUSH(shown.list, core);
	}

	return shown;
}

bool timeline_gather_pipeline(struct timeline *timeline, struct selection *selection, const struct shown_cores *shown)
{
	struct pipeline_builder builder = { .timeline = timeline, .selection = selection, .shown = shown };
	return selection_visit(selection, RECORDS_PIPELINE, add_capture, &builder) && timeline->row_count;
}
