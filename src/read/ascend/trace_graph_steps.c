/* The iterations of compiled graphs, from a trace. */
#include <string.h>

#include "base/text.h"
#include "read/readers.h"
#include "read/shared/decimals.h"
#include "read/shared/trace_lanes.h"
#include "records/device.h"

struct graph_step_reader {
	struct records *records;
	size_t first; /* the number of this file's first step in the records */
	struct lanes lanes;
	struct dictionary known; /* this file's steps, by lane and iteration */
};

/* Adds the step if it is new. It gets its device and model later, once the lanes are known. */
static struct graph_step *step_for(struct graph_step_reader *reader, uint32_t lane, int64_t iteration)
{
	graph_steps_vector *steps = writable_graph_steps(reader->records);
	int64_t key[] = { lane, iteration };
	size_t number = reader->first + dictionary_add(&reader->known, key, sizeof(key));

	if (number == steps->count) {
		struct graph_step step = {
			.iteration = iteration,
			.forward_start = NONE,
			.backward_end = NONE,
			.end = NONE,
			.duration = NONE,
			.data_wait = NONE,
		};
		VECTOR_PUSH(*steps, step);
		VECTOR_PUSH(reader->lanes.of_records, lane);
	}
	return &steps->items[number];
}

static bool take_event(void *context, const struct trace_event *event)
{
	struct graph_step_reader *reader = context;
	if (lanes_take(&reader->lanes, event) || event->phase != EVENT_SLICE)
		return true;

	int64_t iteration = trace_fixed(event, "Iteration ID", 0);
	if (iteration == NONE || !records_admit_time(reader->records, event->duration))
		return true;

	struct graph_step *step = step_for(reader, lane_of_event(&reader->lanes, event), iteration);
	if (text_equal(event->category, "Iteration Time")) {
		step->forward_start = possible_instant(trace_fixed(event, "FP Start", US_AS_NS));
		step->backward_end = possible_instant(trace_fixed(event, "BP End", US_AS_NS));
		step->end = event->start + event->duration;
		step->duration = event->duration;
	} else if (text_equal(event->category, "Reduce")) {
		step->reductions++;
		step->reduction_time += event->duration;
	}
	return true;
}

/* NONE if the thread's name has no model. */
static int64_t model_of_thread(const char *thread)
{
	static const char prefix[] = "Model ID:";

	const char *label = strstr(thread, prefix);
	if (!label)
		return NONE;
	return wide_id(small_id(strtoll(label + strlen(prefix), NULL, 10)));
}

enum read_result read_trace_graph_steps(struct reading *reading)
{
	graph_steps_vector *steps = writable_graph_steps(reading->records);
	struct graph_step_reader reader = {
		.records = reading->records,
		.first = steps->count,
		.lanes.reading = reading,
	};
	enum read_result scanned = trace_scan(reading, 0, take_event, &reader);

	struct lanes *lanes = &reader.lanes;
	for (size_t i = 0; i < lanes->of_records.count; i++) {
		uint32_t lane = lanes->of_records.items[i];
		struct graph_step *step = &steps->items[reader.first + i];
		step->model = model_of_thread(lane_thread_name(lanes, lane));
		step->device = lane_device(lanes, lane);
	}

	lanes_free(lanes);
	dictionary_free(&reader.known);
	return trace_result(scanned, steps->count > reader.first);
}
