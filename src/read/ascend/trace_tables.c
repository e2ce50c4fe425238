/* The rest of a trace's device side: tasks, graph iterations and system counters; and the user's ranges. */
#include <math.h>
#include <string.h>

#include "base/text.h"
#include "read/readers.h"
#include "read/shared/trace_lanes.h"
#include "read/shared/trace_launches.h"
#include "records/device.h"

/* Until the scan ends, a record's device is the number of its lane. */
struct pass {
	struct reading *reading;
	struct lanes lanes;
	struct dictionary iterations;
	size_t first;
};

static enum read_result finish(struct pass *pass, enum read_result result, size_t count)
{
	lanes_free(&pass->lanes);
	dictionary_free(&pass->iterations);
	return result == READ_DONE && count == pass->first ? READ_ABSENT : result;
}

static bool take_task(void *context, const struct trace_event *event)
{
	struct pass *pass = context;
	struct reading *reading = pass->reading;
	const char *type =
		lanes_take(&pass->lanes, event) || event->phase != 'X' ? NULL : trace_argument(event, "Task Type");
	if (type && records_admit_time(reading->records, event->duration))
		VECTOR_PUSH(*writable_tasks(reading->records),
			    (struct task){ intern(reading->pool, event->name), intern(reading->pool, type),
					   lane_of_event(&pass->lanes, event), event->thread,
					   trace_fixed(event, "Task Id", 0), event->start, event->duration });
	return true;
}

enum read_result read_trace_tasks(struct reading *reading)
{
	struct records *records = reading->records;
	struct pass pass = { reading, { reading }, .first = tasks_in(records).count };
	enum read_result result = trace_scan(reading, 0, take_task, &pass);
	for (size_t i = pass.first; i < tasks_in(records).count; i++)
		tasks_in(records).items[i].device =
			lane_device(&pass.lanes, (uint32_t)tasks_in(records).items[i].device);
	return finish(&pass, result, tasks_in(records).count);
}

static struct graph_step *graph_step_of(struct pass *pass, const struct trace_event *event, int64_t iteration)
{
	struct records *records = pass->reading->records;
	int64_t key[] = { lane_of_event(&pass->lanes, event), iteration };
	size_t index = pass->first + dictionary_add(&pass->iterations, key, sizeof(key));
	if (index == graph_steps_in(records).count)
		VECTOR_PUSH(*writable_graph_steps(records),
			    (struct graph_step){ key[0], NONE, iteration, NONE, NONE, NONE, NONE, NONE });
	return &graph_steps_in(records).items[index];
}

static bool take_graph_step(void *context, const struct trace_event *event)
{
	struct pass *pass = context;
	int64_t iteration =
		lanes_take(&pass->lanes, event) || event->phase != 'X' ? NONE : trace_fixed(event, "Iteration ID", 0);
	if (iteration == NONE || !records_admit_time(pass->reading->records, event->duration))
		return true;
	struct graph_step *step = graph_step_of(pass, event, iteration);
	if (text_equal(event->category, "Iteration Time")) {
		step->forward_start = possible_instant(trace_fixed(event, "FP Start", 3));
		step->backward_end = possible_instant(trace_fixed(event, "BP End", 3));
		step->end = event->start + event->duration;
		step->duration = event->duration;
	} else if (text_equal(event->category, "Reduce")) {
		step->reductions++;
		step->reduction_time += event->duration;
	}
	return true;
}

enum read_result read_trace_graph_steps(struct reading *reading)
{
	static const char model_prefix[] = "Model ID:";
	struct records *records = reading->records;
	struct pass pass = { reading, { reading }, .first = graph_steps_in(records).count };
	enum read_result result = trace_scan(reading, 0, take_graph_step, &pass);
	for (size_t i = pass.first; i < graph_steps_in(records).count; i++) {
		struct graph_step *step = &graph_steps_in(records).items[i];
		const char *model = strstr(lane_thread_name(&pass.lanes, (uint32_t)step->device), model_prefix);
		step->model = model ? wide_id(small_id(strtoll(model + strlen(model_prefix), NULL, 10))) : NONE;
		step->device = lane_device(&pass.lanes, (uint32_t)step->device);
	}
	return finish(&pass, result, graph_steps_in(records).count);
}

/* The key is "MHz", or "Read(MB/s)", or just "value". */
static const char *unit_in(struct text_pool *pool, const char *key)
{
	const char *bracket = strchr(key, '(');
	if (bracket)
		return intern_bytes(pool, bracket + 1, strcspn(bracket + 1, ")"));
	return list_has("MHz KB MB B", key) ? intern(pool, key) : NULL;
}

static bool take_sample(void *context, const struct trace_event *event)
{
	struct pass *pass = context;
	struct reading *reading = pass->reading;
	if (lanes_take(&pass->lanes, event) || event->phase != 'C' || event->start == NONE)
		return true;
	size_t taken = 0;
	for (size_t i = 0; i < event->argument_count; i++) {
		const char *key = event->arguments[i].key;
		char *end;
		double value = strtod(event->arguments[i].value, &end);
		if (*end || end == event->arguments[i].value || !isfinite(value) || ends_with(key, "_id"))
			continue;
		const char *name = taken++ ? intern_format(reading->pool, "%s/%s", event->name, key) :
					     intern(reading->pool, event->name);
		VECTOR_PUSH(*writable_samples(reading->records),
			    (struct sample){ name, unit_in(reading->pool, key), lane_of_event(&pass->lanes, event),
					     event->start, value });
	}
	return true;
}

enum read_result read_trace_samples(struct reading *reading)
{
	struct records *records = reading->records;
	struct pass pass = { reading, { reading }, .first = samples_in(records).count };
	enum read_result result = trace_scan(reading, 0, take_sample, &pass);
	for (size_t i = pass.first; i < samples_in(records).count; i++)
		samples_in(records).items[i].device =
			lane_device(&pass.lanes, (uint32_t)samples_in(records).items[i].device);
	return finish(&pass, result, samples_in(records).count);
}

struct range_pass {
	struct reading *reading;
	struct trace_links links;
};

static bool take_range(void *context, const struct trace_event *event)
{
	struct range_pass *pass = context;
	if (trace_links_take(&pass->links, event) || event->phase != 'X')
		return true;
	bool marked = text_equal(event->category, "mstx") || trace_argument(event, "event_type") ||
		      trace_argument(event, "Event_type");
	if (marked && !trace_argument(event, "Physic Stream Id"))
		records_add_range(pass->reading->records,
				  (struct range){ intern(pass->reading->pool, event->name), event->start,
						  event->start + event->duration, NONE, NONE });
	return true;
}

enum read_result read_trace_ranges(struct reading *reading)
{
	struct range_pass pass = { reading };
	enum read_result result = trace_scan(reading, 0, take_range, &pass);
	trace_links_finish(&pass.links, reading->records);
	free(pass.links.marks.list.items);
	return result == READ_DONE && !ranges_in(reading->records).count ? READ_ABSENT : result;
}
