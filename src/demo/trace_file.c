#include <inttypes.h>

#include "demo/host_side.h"
#include "demo/writers.h"

enum lane { CANN_LANE = 7, DEVICE_LANE = 13, FREQUENCY_LANE, COMMUNICATION_LANE };

static int64_t process_of(const struct made_rank *rank, enum lane lane)
{
	return MADE_PROCESS << 10 | lane << 5 | (lane == CANN_LANE ? 31 : rank->rank % MADE_DEVICES_PER_HOST);
}

static void open_slice(FILE *out, const char *prefix, const char *name, int64_t process, int64_t thread, int64_t start,
		       int64_t duration)
{
	fprintf(out,
		"{\"ph\": \"X\", \"name\": \"%s%s\", \"pid\": %" PRId64 ", \"tid\": %" PRId64 ", \"ts\": \"" US_FORMAT
		"\", \"dur\": " US_FORMAT ", ",
		prefix, name, process, thread, US_PARTS(start), US_PARTS(duration));
}

static void write_flow(FILE *out, const char *category, const struct made_call *call, int64_t process, int64_t thread,
		       int64_t time)
{
	fprintf(out,
		"{\"ph\": \"%c\", \"name\": \"flow\", \"cat\": \"%s\", \"id\": %" PRId64 ", \"pid\": %" PRId64
		", \"tid\": %" PRId64 ", \"ts\": \"" US_FORMAT "\"},\n",
		time == call->start ? 'f' : 's', category, call->start, process, thread, US_PARTS(time));
}

static void write_span(FILE *out, const struct made_rank *rank, const struct made_span *span)
{
	static const char *const categories[] = { [MADE_PYTHON] = "python_function", "cpu_op", "cpu_op", "mstx", "GC" };
	bool launch = span->level == MADE_LAUNCH, cann = span->level >= MADE_ACL;
	int64_t process = cann ? process_of(rank, CANN_LANE) : MADE_PROCESS,
		thread = launch ? MADE_LAUNCH_THREAD : MADE_MAIN_THREAD;
	char *name = span->name ? copy_text(span->name) : format_text("ProfilerStep#%" PRId64, span->call->step);
	open_slice(out,
		   launch ? "Node@" :
		   cann	  ? "AscendCL@" :
			    "",
		   name, process, thread, span->start, span->end - span->start);
	if (cann)
		fprintf(out, "\"args\": {\"level\": \"%s\", \"id\": \"%s\"}},\n", launch ? "node" : "acl", name);
	else if (span->stacked)
		fprintf(out, "\"cat\": \"cpu_op\", \"args\": {\"Call stack\": \"%s;\\r\\n%s;\\r\\n%s\"}},\n",
			made_stack[0], made_stack[1], made_stack[2]);
	else
		fprintf(out, "\"cat\": \"%s\"},\n", categories[span->level]);
	if (span->call && span->level != MADE_STEP)
		write_flow(out, launch ? "HostToDevice" : "async_npu", span->call, process, thread, span->start);
	free(name);
}

static void write_call(FILE *out, const struct made_rank *rank, const struct made_call *call, struct buffer *name)
{
	const struct made_group *group = call->op->group;
	int64_t process = process_of(rank, group ? COMMUNICATION_LANE : DEVICE_LANE),
		thread = group ? 2 * (group - rank->recipe->groups.items) : 2;
	open_slice(out, "", made_call_name(name, rank, call), process, thread, call->start, call->duration);
	if (group)
		fprintf(out, "\"args\": {\"data_type\": \"INT8\", \"count\": %" PRId64 "}},\n", call->op->bytes);
	else
		fprintf(out, "\"args\": {\"Task Type\": \"%s\", \"Physic Stream Id\": 2, \"Task Id\": %td}},\n",
			call->op->core, call - rank->calls.items);
	write_flow(out, "async_npu", call, process, thread, call->start);
	write_flow(out, "HostToDevice", call, process, thread, call->start);
	if (!group)
		return;
	for (int copies = call->awaited == rank->rank; copies < 2; copies++) {
		const char *type = copies ? "Memcpy" : "Notify_Wait";
		open_slice(out, "", type, process, thread + 1, call->start + (copies ? call->wait : 0),
			   copies ? call->transit : call->wait);
		fprintf(out,
			"\"args\": {\"task type\": \"%s\", \"src rank\": %" PRId64 ", \"dst rank\": %" PRId64
			", \"size(Byte)\": %" PRId64 ", \"link type\": \"HCCS\"}},\n",
			type, group_place(group, rank->rank),
			copies ? made_peer(rank, group) : group_place(group, call->awaited),
			copies ? call->op->bytes : 0);
	}
}

static void write_name(FILE *out, const char *kind, int64_t process, int64_t thread, const char *name,
		       const char *after)
{
	fprintf(out,
		"{\"ph\": \"M\", \"name\": \"%s_name\", \"pid\": %" PRId64 ", \"tid\": %" PRId64
		", \"args\": {\"name\": \"%s\"}}%s\n",
		kind, process, thread, name, after);
}

void write_made_trace(FILE *out, const struct made_rank *rank)
{
	struct made_host host = made_host_of(rank);
	struct buffer name = { 0 };
	fputc('[', out);
	EACH(span, host.spans)
		if (span->level != MADE_STEP || !rank->recipe->unmarked)
			write_span(out, rank, span);
	EACH(call, rank->calls) {
		write_call(out, rank, call, &name);
		if (call == rank->calls.items || made_clock(call) != made_clock(call - 1))
			fprintf(out,
				"{\"ph\": \"C\", \"name\": \"AI Core Freq\", \"pid\": %" PRId64
				", \"tid\": 0, \"ts\": \"" US_FORMAT "\", \"args\": {\"MHz\": %" PRId64 "}},\n",
				process_of(rank, FREQUENCY_LANE), US_PARTS(call->start), made_clock(call));
	}
	for (int64_t i = 0; i < (int64_t)rank->recipe->groups.count; i++) {
		char *group = format_text("Group %s Communication",
					  made_group_id(&name, rank, &rank->recipe->groups.items[i]));
		write_name(out, "thread", process_of(rank, COMMUNICATION_LANE), 2 * i, group, ",");
		write_name(out, "thread", process_of(rank, COMMUNICATION_LANE), 2 * i + 1, "Plane 0", ",");
		free(group);
	}
	write_name(out, "process", MADE_PROCESS, 0, "Python", ",");
	write_name(out, "process", process_of(rank, CANN_LANE), 0, "CANN", ",");
	write_name(out, "process", process_of(rank, COMMUNICATION_LANE), 0, "Communication", ",");
	write_name(out, "process", process_of(rank, DEVICE_LANE), 0, "Ascend Hardware", "]");
	buffer_free(&name);
	free(host.spans.items);
}
