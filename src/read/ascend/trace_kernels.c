/* Kernels and communication calls from a trace. It has their names and times, but no types, shapes or counters. */
#include <inttypes.h>
#include <string.h>

#include "base/text.h"
#include "read/readers.h"
#include "read/shared/signatures.h"
#include "read/shared/trace_lanes.h"
#include "read/shared/trace_launches.h"

struct slice {
	const char *name;
	int64_t start, duration, offset;
	uint32_t lane;
};

struct kernel_reader {
	struct reading *reading;
	struct signatures signatures;
	struct lanes lanes;
	struct trace_links links;

	/* These are communication calls if their lane turns out to be one for such calls. */
	VECTOR(struct slice) candidates;
	struct dictionary candidate_names;
};

static struct slice slice_of(struct kernel_reader *reader, const struct trace_event *event)
{
	return (struct slice){
		.name = event->name,
		.start = event->start,
		.duration = event->duration,
		.offset = event->offset,
		.lane = lane_of_event(&reader->lanes, event),
	};
}

/* The call gets its device later, once the lanes are known. */
static void add_call(struct kernel_reader *reader, const struct slice *slice, const char *core, int64_t stream)
{
	struct reading *reading = reader->reading;
	if (!records_admit_time(reading->records, slice->duration)) {
		reading_note_line(reading, NONE, _("byte %" PRId64 ": an impossibly long event; skipped"),
				  slice->offset);
		return;
	}

	const char *texts[SIGNATURE_TEXT_COUNT] = { [SIGNATURE_NAME] = slice->name, [SIGNATURE_CORE] = core };
	struct kernel kernel = bare_kernel(reading, slice->start, slice->duration, slice->offset);
	kernel.stream = small_id(stream);
	kernel.signature = signatures_add(&reader->signatures, texts);
	if (kernel.signature == NO_SIGNATURE)
		return;

	VECTOR_PUSH(*writable_kernels(reading->records), kernel);
	VECTOR_PUSH(reader->lanes.of_records, slice->lane);
}

static void take_task(struct kernel_reader *reader, const struct trace_event *event, const char *task_type)
{
	/* A collective that runs on vector cores shows on its stream too. */
	const char *core = core_of_task_type(task_type);
	if (!core || starts_with(event->name, "hcom_"))
		return;

	struct slice slice = slice_of(reader, event);
	add_call(reader, &slice, core, event->thread);
}

static bool may_be_communication(const struct trace_event *event)
{
	bool is_host_call = *event->category || trace_argument(event, "level");
	if (is_host_call || trace_argument(event, "task type"))
		return false;

	/* These are the slices of the profiler's overlap analysis. */
	return !list_has("Computing Communication Free", event->name) && !starts_with(event->name, "Communication(");
}

static void take_candidate(struct kernel_reader *reader, const struct trace_event *event)
{
	struct slice slice = slice_of(reader, event);
	size_t name = dictionary_add(&reader->candidate_names, event->name, strlen(event->name));
	slice.name = dictionary_key(&reader->candidate_names, name);
	VECTOR_PUSH(reader->candidates, slice);
}

static bool take_event(void *context, const struct trace_event *event)
{
	struct kernel_reader *reader = context;
	if (lanes_take(&reader->lanes, event) || trace_links_take(&reader->links, event))
		return true;
	if (event->phase != EVENT_SLICE)
		return true;

	const char *task_type = trace_argument(event, "Task Type");
	if (task_type)
		take_task(reader, event, task_type);
	else if (may_be_communication(event))
		take_candidate(reader, event);
	return true;
}

enum read_result read_trace_kernels(struct reading *reading)
{
	kernels_vector *kernels = writable_kernels(reading->records);
	size_t first = kernels->count;
	struct kernel_reader reader = { .reading = reading, .signatures.reading = reading, .lanes.reading = reading };
	enum read_result scanned = trace_scan(reading, 0, take_event, &reader);

	struct lanes *lanes = &reader.lanes;
	EACH(slice, reader.candidates)
		if (lane_has_collectives(lanes, slice->lane, slice->name))
			add_call(&reader, slice, "COMMUNICATION", NONE);

	for (size_t i = 0; i < lanes->of_records.count; i++)
		kernels->items[first + i].device = small_id(lane_device(lanes, lanes->of_records.items[i]));
	trace_links_finish_steps(&reader.links, reading->records, first);
	reading->records->names_only = true;

	signatures_free(&reader.signatures);
	lanes_free(lanes);
	dictionary_free(&reader.candidate_names);
	free(reader.candidates.items);
	return trace_result(scanned, kernels->count > first);
}

struct field_request {
	const struct kernel *kernel;
	field_sink *sink;
	void *context;
	bool found; /* the event at the kernel's place is still that kernel */
};

/* Stops the scan at its first event. */
static bool give_fields(void *context, const struct trace_event *event)
{
	struct field_request *request = context;
	const struct kernel *kernel = request->kernel;
	request->found = event->start == kernel->start && event->duration == kernel->duration;
	if (!request->found)
		return false;

	request->sink(request->context, "Name", event->name);
	give_call_times(kernel, request->sink, request->context);
	for (size_t i = 0; i < event->argument_count; i++)
		request->sink(request->context, event->arguments[i].key, event->arguments[i].value);
	return false;
}

bool reread_trace_kernel(struct reading *reading, const struct kernel *kernel, field_sink *sink, void *context)
{
	struct field_request request = { .kernel = kernel, .sink = sink, .context = context };
	trace_scan(reading, kernel->place, give_fields, &request);
	return request.found;
}
