#include "analysis/timeline/pipeline_lanes.h"

#include <math.h>
#include <string.h>

#include "analysis/kernel/cores.h"
#include "base/path.h"
#include "base/sort.h"
#include "base/text.h"
#include "records/opprof.h"

struct run {
	struct timeline *timeline;
	const struct selection *selection;
	const struct core *core;
};

/* In the order in which data flows, then any other. */
static int64_t place_of(struct dictionary *pipes, const char *pipe)
{
	static const char *const usual[] = { "SCALAR", "SCALARLDST", "FLOWCTRL", "MTE2", "MTE1",
					     "CUBE",   "FIXP",	     "VECTOR",	 "MTE3" };
	for (size_t i = pipes->keys.count; i < COUNT_OF(usual); i++)
		dictionary_add(pipes, usual[i], strlen(usual[i]));
	return (int64_t)dictionary_add(pipes, pipe, strlen(pipe));
}

/* The set flag that ends, or the wait that ends, closest to then. */
static size_t flag_row(const struct timeline *timeline, const char *pipe, int64_t time)
{
	size_t found = NO_SLICE;
	int64_t least = INT64_MAX;
	EACH(lane, timeline->lanes)
		for (size_t after = lane_index_after(lane, time), i = after - MIN(after, 4);
		     lane->label == pipe && i < MIN(after + 2, lane->slices.count); i++)
			if (lane->slices.items[i].part == PART_FREE &&
			    llabs(lane->slices.items[i].end - time) < least) {
				least = llabs(lane->slices.items[i].end - time);
				found = lane->first_row + i;
			}
	return found;
}

static void add_lanes(void *context, const struct capture *capture, const struct records *records)
{
	const struct run *run = context;
	struct timeline *timeline = run->timeline;
	const struct pipe_event *events = pipe_events_in(records).items;
	struct keyed *order = allocate(pipe_events_in(records).count, sizeof(*order));
	struct dictionary pipes = { 0 };
	const char *launch = NULL;
	size_t count = 0;
	EACH(event, pipe_events_in(records))
		if (event->core == run->core->name &&
		    (event->run == launch || run_name(run->selection, capture, event->run) == run->core->run)) {
			order[count++] = (struct keyed){ event->start, (size_t)(event - events) };
			launch = event->run;
		}
	sort_keyed(order, count);
	int64_t origin = count ? order[0].key : 0;
	for (size_t i = 0; i < count; i++)
		order[i].key = place_of(&pipes, events[order[i].index].pipe);
	sort_keyed(order, count);
	if (count)
		VECTOR_PUSH(timeline->owners, (struct timeline_owner){ capture->name, NONE, NONE });
	for (size_t i = 0, group = 0; i < count; i++) {
		const struct pipe_event *event = &events[order[i].index];
		if (!i || order[i].key != order[i - 1].key)
			group = timeline_open_group(timeline, LANE_PIPE, event->pipe, NONE);
		enum part part = is_wait_instruction(event->name)     ? PART_FREE :
				 list_has("CUBE VECTOR", event->pipe) ? PART_COMPUTING :
				 starts_with(event->pipe, "MTE") || text_equal(event->pipe, "FIXP") ?
									PART_COMMUNICATION :
									PART_COUNT;
		timeline_add(timeline, group,
			     (struct slice){ event->start - origin, event->end - origin, .name = event->name,
					     .part = part });
	}
	if (count)
		timeline_settle(timeline);
	EACH(flag, pipe_flags_in(records))
		if (count && flag->core == run->core->name && flag->run == launch && flag->times[0] != NONE &&
		    flag->times[1] != NONE)
			VECTOR_PUSH(timeline->flows,
				    (struct flow){ { flag_row(timeline, flag->pipes[0], flag->times[0] - origin),
						     flag_row(timeline, flag->pipes[1], flag->times[1] - origin) } });
	dictionary_free(&pipes);
	free(order);
}

void timeline_gather_pipeline(struct timeline *timeline, struct selection *selection, const char *core)
{
	struct cores cores = { 0 };
	struct run run = { timeline, selection, NULL };
	cores_collect(&cores, selection);
	EACH(each, cores.list)
		if (!core && (!run.core || each->duration > run.core->duration || isnan(run.core->duration)))
			run.core = each;
	EACH(each, cores.list)
		if (core && !run.core && text_equal(each->name, path_name(core)) &&
		    (core == path_name(core) || (each->run && path_within(core, each->run))))
			run.core = each;
	if (run.core && selection_visit(selection, RECORDS_PIPELINE, add_lanes, &run) && timeline->row_count)
		selection->table->caption = table_format(selection->table, _("%s, from its first instruction."),
							 run.core->name ? run.core->name : _("The core"));
	else if (selection->table->outcome == OUTCOME_DONE && !core)
		refuse_for_lack(selection->table, RECORDS_PIPELINE);
	else if (selection->table->outcome == OUTCOME_DONE)
		table_fail(selection->table, OUTCOME_NO_DATA,
			   _("There is no pipeline of that core; npuscope show cores lists them."));
	cores_free(&cores);
}
