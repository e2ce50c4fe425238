/* Writes a made-up rank's trace_view.json. */
#include <inttypes.h>

#include "demo/machine.h"
#include "demo/writers.h"

/* The profiler's numbers for the layers of a trace, each of which appears as a process. */
enum layer { CANN_LAYER = 7, DEVICE_LAYER = 13, FREQUENCY_LAYER = 14, COMMUNICATION_LAYER = 15 };

/* The line of the trace that an event lies on. */
struct track {
	int64_t process, thread;
};

/* The profiler packs the real process id, the layer and the device into a trace's process id. */
static int64_t process_of(const struct made_rank *rank, enum layer layer)
{
	enum { PROCESS_SHIFT = 10, LAYER_SHIFT = 5, HOST_DEVICE = 31 };
	int64_t device = layer == CANN_LAYER ? HOST_DEVICE : made_device(rank);

	return MADE_PROCESS << PROCESS_SHIFT | layer << LAYER_SHIFT | device;
}

/* A communicator has one thread for its calls, and the next ones for the planes of their sub-tasks. */
static struct track communicator_track(const struct made_rank *rank, const struct made_group *group)
{
	int64_t most_planes = rank->activity ? rank->recipe->ranks : 1;

	return (struct track){
		.process = process_of(rank, COMMUNICATION_LAYER),
		.thread = (1 + most_planes) * (group - rank->recipe->groups.items),
	};
}

static struct track plane_track(const struct made_rank *rank, const struct made_group *group, int64_t plane)
{
	struct track track = communicator_track(rank, group);
	track.thread += 1 + plane;
	return track;
}

static void write_track(FILE *out, struct track track)
{
	fprintf(out, "\"pid\": %" PRId64 ", \"tid\": %" PRId64 ", ", track.process, track.thread);
}

/* The caller writes the event's last member and closes it. */
static void open_slice(FILE *out, const char *name, struct track track, int64_t start, int64_t duration)
{
	fprintf(out, "{\"ph\": \"X\", \"name\": \"%s\", ", name);
	write_track(out, track);
	fprintf(out, "\"ts\": \"" US_FORMAT "\", \"dur\": " US_FORMAT ", ", US_PARTS(start), US_PARTS(duration));
}

/* The phase is 's' at an arrow's start, and 'f' at its finish. */
static void write_arrow_end(FILE *out, char phase, const char *category, int64_t id, struct track track, int64_t time)
{
	fprintf(out, "{\"ph\": \"%c\", \"name\": \"flow\", \"cat\": \"%s\", \"id\": %" PRId64 ", ", phase, category,
		id);
	write_track(out, track);
	fprintf(out, "\"ts\": \"" US_FORMAT "\"},\n", US_PARTS(time));
}

/* Writes one end of an arrow from the host to a call. The call's start serves as the arrow's id. */
static void write_flow(FILE *out, const char *category, const struct made_call *call, struct track track, int64_t time)
{
	write_arrow_end(out, time == call->start ? 'f' : 's', category, call->start, track, time);
}

static void write_cann_span(FILE *out, const struct made_span *span, struct track track)
{
	bool launch = span->level == MADE_LAUNCH;
	char *name = format_text("%s@%s", launch ? "Node" : "AscendCL", span->name);

	open_slice(out, name, track, span->start, span->end - span->start);
	fprintf(out, "\"args\": {\"level\": \"%s\", \"id\": \"%s\"", launch ? "node" : "acl", span->name);
	if (span->id)
		fprintf(out, ", \"Thread Id\": %" PRId64 ", \"connection_id\": %" PRId64, track.thread, span->id);
	fputs("}},\n", out);
	free(name);
}

static void write_framework_span(FILE *out, const struct made_span *span, struct track track)
{
	static const char *const categories[] = {
		[MADE_PYTHON] = "python_function",
		[MADE_OPERATOR] = "cpu_op",
		[MADE_STEP] = "cpu_op",
		[MADE_RANGE] = "mstx",
		[MADE_GC] = "GC",
		[MADE_ENQUEUE] = "enqueue",
		[MADE_DEQUEUE] = "dequeue",
	};

	char *name = made_span_name(span);
	open_slice(out, name, track, span->start, span->end - span->start);
	free(name);

	fprintf(out, "\"cat\": \"%s\"", categories[span->level]);
	if (span->stacked)
		fprintf(out, ", \"args\": {\"Call stack\": \"%s;\\r\\n%s;\\r\\n%s\"}", made_stack[0], made_stack[1],
			made_stack[2]);
	else if (made_span_in_queue(span))
		fprintf(out, ", \"args\": {\"correlation_id\": %" PRId64 "}", span->id);
	fputs("},\n", out);
}

static void write_span(FILE *out, const struct made_rank *rank, const struct made_span *span)
{
	struct track track = { .process = MADE_PROCESS, .thread = made_span_thread(span) };
	if (made_span_in_cann(span)) {
		track.process = process_of(rank, CANN_LAYER);
		write_cann_span(out, span, track);
	} else {
		write_framework_span(out, span, track);
	}

	if (made_span_in_queue(span)) {
		char phase = span->level == MADE_ENQUEUE ? 's' : 'f';
		write_arrow_end(out, phase, "async_task_queue", span->id, track, span->start);
	} else if (span->id && span->call && made_span_in_cann(span)) {
		write_arrow_end(out, 's', "HostToDevice", span->id, track, span->start);
	} else if (span->call) {
		const char *category = span->level == MADE_LAUNCH ? "HostToDevice" : "async_npu";
		write_flow(out, category, span->call, track, span->start);
	}
}

struct sub_task {
	const char *type;
	int64_t start, duration;
	int64_t peer; /* its place in the group */
	int64_t bytes;
};

static void write_sub_task(FILE *out, const struct made_rank *rank, const struct made_group *group,
			   struct sub_task task)
{
	open_slice(out, task.type, plane_track(rank, group, 0), task.start, task.duration);

	fprintf(out, "\"args\": {\"task type\": \"%s\", ", task.type);
	fprintf(out, "\"src rank\": %" PRId64 ", \"dst rank\": %" PRId64 ", ", group_place(group, rank->rank),
		task.peer);
	fprintf(out, "\"size(Byte)\": %" PRId64 ", \"link type\": \"HCCS\"}},\n", task.bytes);
}

/* Each rank but the last to arrive waits for that one, and then each copies to its peer. */
static void write_sub_tasks(FILE *out, const struct made_rank *rank, const struct made_call *call)
{
	const struct made_group *group = call->op->group;

	if (call->awaited != rank->rank) {
		struct sub_task wait = {
			.type = "Notify_Wait",
			.start = call->start,
			.duration = call->wait,
			.peer = group_place(group, call->awaited),
		};
		write_sub_task(out, rank, group, wait);
	}

	struct sub_task copy = {
		.type = "Memcpy",
		.start = call->start + call->wait,
		.duration = call->transit,
		.peer = made_peer(rank, group),
		.bytes = call->op->bytes,
	};
	write_sub_task(out, rank, group, copy);
}

static void write_call(FILE *out, const struct made_rank *rank, const struct made_call *call, struct buffer *scratch)
{
	const struct made_group *group = call->op->group;
	struct track track = { .process = process_of(rank, DEVICE_LAYER), .thread = MADE_COMPUTE_STREAM };
	if (group)
		track = communicator_track(rank, group);

	open_slice(out, made_call_name(scratch, rank, call), track, call->start, call->duration);
	if (group)
		fprintf(out, "\"args\": {\"data_type\": \"INT8\", \"count\": %" PRId64 "}},\n", call->op->bytes);
	else
		fprintf(out, "\"args\": {\"Task Type\": \"%s\", \"Physic Stream Id\": %d, \"Task Id\": %td}},\n",
			call->op->core, MADE_COMPUTE_STREAM, made_call_id(rank, call));

	write_flow(out, "async_npu", call, track, call->start);
	write_flow(out, "HostToDevice", call, track, call->start);
	if (group)
		write_sub_tasks(out, rank, call);
}

static void write_frequency(FILE *out, const struct made_rank *rank, const struct made_call *call)
{
	fputs("{\"ph\": \"C\", \"name\": \"AI Core Freq\", ", out);
	write_track(out, (struct track){ .process = process_of(rank, FREQUENCY_LAYER) });
	fprintf(out, "\"ts\": \"" US_FORMAT "\", ", US_PARTS(call->start));
	fprintf(out, "\"args\": {\"MHz\": %" PRId64 "}},\n", made_clock(call));
}

/* `kind` is "process" or "thread". `after` is a comma, or the bracket that ends the trace. */
static void write_name(FILE *out, const char *kind, struct track track, const char *name, const char *after)
{
	fprintf(out, "{\"ph\": \"M\", \"name\": \"%s_name\", ", kind);
	write_track(out, track);
	fprintf(out, "\"args\": {\"name\": \"%s\"}}%s\n", name, after);
}

static void write_process_name(FILE *out, int64_t process, const char *name, const char *after)
{
	write_name(out, "process", (struct track){ .process = process }, name, after);
}

static void write_stream_task(FILE *out, const struct made_rank *rank, const struct made_task *task, struct track track)
{
	const struct made_call *call = &task->call;
	struct buffer name = { 0 };
	open_slice(out, made_task_name(&name, rank, task), track, call->start, call->duration);
	buffer_free(&name);

	fprintf(out, "\"args\": {\"Model Id\": %" PRIu32 ", \"Task Type\": \"%s\", ", UINT32_MAX, made_task_type(task));
	fprintf(out, "\"Physic Stream Id\": %" PRId64 ", \"Task Id\": %" PRId64 ", ", task->stream, task->connection);
	fprintf(out, "\"Subtask Id\": %" PRId64 ", ", made_task_is_part(task) ? task->plane : UINT32_MAX);
	if (task->kind == TASK_OF_COPY)
		fprintf(out, "\"data size(Byte)\": %" PRId64 ", \"memcpy direction\": \"host to device\", ",
			call->op->bytes);
	fprintf(out, "\"connection_id\": %" PRId64 "}},\n", task->connection);
}

/* A part of a collective appears a second time on its plane, and only there does it name the peer. */
static void write_plane_task(FILE *out, const struct made_rank *rank, const struct made_task *task)
{
	const struct made_call *call = &task->call;
	const struct made_group *group = call->op->group;
	bool transfer = task->kind == TASK_OF_TRANSFER;
	const char *type = transfer ? "Memcpy" : "Notify_Wait";
	open_slice(out, type, plane_track(rank, group, task->plane), call->start, call->duration);

	fprintf(out, "\"args\": {\"stream id\": %" PRId64 ", \"task id\": %" PRId64 ", ", task->stream,
		task->connection);
	fprintf(out, "\"context id\": %" PRId64 ", \"task type\": \"%s\", ", task->plane, type);
	fprintf(out, "\"src rank\": %" PRId64 ", \"dst rank\": %" PRId64 ", ", group_place(group, rank->rank),
		task->peer);
	fprintf(out, "\"transport type\": \"%s\", ", transfer ? "SDMA" : "LOCAL");
	fprintf(out, "\"size(Byte)\": %" PRId64 ", ", transfer ? call->op->bytes : 0);
	fprintf(out, "\"link type\": \"%s\"}},\n", transfer ? "HCCS" : "INVALID_TYPE");
}

static void write_collective(FILE *out, const struct made_rank *rank, const struct made_task *task, struct track track)
{
	const struct made_call *call = &task->call;
	struct buffer name = { 0 };
	open_slice(out, made_call_name(&name, rank, call), track, call->start, call->duration);
	buffer_free(&name);

	fprintf(out, "\"args\": {\"connection_id\": %" PRId64 ", \"model id\": %" PRIu32 ", ", task->connection,
		UINT32_MAX);
	fprintf(out, "\"data_type\": \"INT8\", \"alg_type\": \"MESH-RING\", \"count\": %" PRId64 "}},\n",
		call->op->bytes);
}

static void write_task(FILE *out, const struct made_rank *rank, const struct made_task *task)
{
	const struct made_call *call = &task->call;
	struct track track = { .process = process_of(rank, DEVICE_LAYER), .thread = task->stream };

	if (task->kind == TASK_OF_COLLECTIVE) {
		track = communicator_track(rank, call->op->group);
		write_collective(out, rank, task, track);
	} else {
		write_stream_task(out, rank, task, track);
	}

	if (made_task_is_part(task))
		write_plane_task(out, rank, task);
	if (made_task_has_flows(task)) {
		write_arrow_end(out, 'f', "async_npu", call->start, track, call->start);
		write_arrow_end(out, 'f', "HostToDevice", task->connection, track, call->start);
	}
}

static void write_communicator_names(FILE *out, const struct made_rank *rank, const struct made_group *group)
{
	struct buffer id = { 0 };
	char *name = format_text("Group %s Communication", made_group_id(&id, rank, group));
	write_name(out, "thread", communicator_track(rank, group), name, ",");
	buffer_free(&id);
	free(name);

	int64_t planes = rank->activity ? group->size : 1;
	for (int64_t plane = 0; plane < planes; plane++) {
		name = format_text("Plane %" PRId64, plane);
		write_name(out, "thread", plane_track(rank, group, plane), name, ",");
		free(name);
	}
}

void write_made_trace(FILE *out, const struct made_rank *rank)
{
	struct made_host host = made_host_of(rank);
	struct buffer scratch = { 0 };

	fputc('[', out);
	EACH(span, host.spans)
		if (span->level != MADE_STEP || !rank->recipe->unmarked)
			write_span(out, rank, span);

	EACH(call, rank->calls) {
		if (!rank->activity)
			write_call(out, rank, call, &scratch);
		if (made_clock_changes(rank, call))
			write_frequency(out, rank, call);
	}

	if (rank->activity)
		EACH(task, rank->activity->tasks)
			write_task(out, rank, task);

	EACH(group, rank->recipe->groups)
		write_communicator_names(out, rank, group);

	write_process_name(out, MADE_PROCESS, "Python", ",");
	write_process_name(out, process_of(rank, CANN_LAYER), "CANN", ",");
	write_process_name(out, process_of(rank, COMMUNICATION_LAYER), "Communication", ",");
	write_process_name(out, process_of(rank, DEVICE_LAYER), "Ascend Hardware", "]");

	buffer_free(&scratch);
	free(host.spans.items);
}
