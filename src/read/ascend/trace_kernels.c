/* Kernels and communication calls from a trace. It has their names and times, but no types, shapes or counters. */
#include <inttypes.h>
#include <string.h>

#include "base/text.h"

#include "read/readers.h"
#include "read/shared/signatures.h"
#include "read/shared/trace_lanes.h"
#include "read/shared/trace_launches.h"

/* A slice that is a communication call if its lane turns out to be theirs. */
struct candidate {
	const char *name;
	int64_t start, duration, offset;
	uint32_t lane;
};

struct pass {
	struct reading *reading;
	struct signatures signatures;
	struct lanes lanes;
	struct trace_links links;
	VECTOR(struct candidate) candidates;
	struct dictionary names;
};

/* NULL for a task that computes nothing, such as a copy or a wait. */
static const char *core_of(const char *task_type)
{
	static const char *const cores[][2] = {
		{ "AI_CORE", "KERNEL_AICORE" },	 { "AI_VECTOR_CORE", "KERNEL_AIVEC" }, { "AI_CPU", "KERNEL_AICPU" },
		{ "MIX_AIC", "KERNEL_MIX_AIC" }, { "MIX_AIV", "KERNEL_MIX_AIV" },      { "DSA_SQE", "DSA" },
	};
	for (size_t i = 0; i < COUNT_OF(cores); i++)
		if (text_equal(task_type, cores[i][0]) || text_equal(task_type, cores[i][1]))
			return cores[i][0];
	return starts_with(task_type, "KERNEL_") ? task_type : NULL;
}

/* Its device is the lane's number until the lanes are known. */
static void add_call(struct pass *pass, const struct candidate *call, const char *core, int64_t stream)
{
	struct records *records = pass->reading->records;
	const char *texts[SIGNATURE_TEXT_COUNT] = { [SIGNATURE_NAME] = call->name, [SIGNATURE_CORE] = core };
	struct kernel kernel = bare_kernel(pass->reading, call->start, call->duration, call->offset);
	kernel.stream = small_id(stream);
	kernel.device = (int32_t)call->lane;
	if (!records_admit_time(records, kernel.duration))
		reading_note_line(pass->reading, NONE, _("byte %" PRId64 ": an impossibly long event; skipped"),
				  call->offset);
	else if ((kernel.signature = signatures_add(&pass->signatures, texts)) != NO_SIGNATURE)
		VECTOR_PUSH(*writable_kernels(records), kernel);
}

static bool may_be_communication(const struct trace_event *event)
{
	bool host_or_subtask = *event->category || trace_argument(event, "level") || trace_argument(event, "task type");
	return !host_or_subtask && !list_has("Computing Communication Free", event->name) &&
	       !starts_with(event->name, "Communication(");
}

static bool take_event(void *context, const struct trace_event *event)
{
	struct pass *pass = context;
	if (lanes_take(&pass->lanes, event) || trace_links_take(&pass->links, event) || event->phase != 'X')
		return true;
	const char *task_type = trace_argument(event, "Task Type"), *core = task_type ? core_of(task_type) : NULL;
	struct candidate call = { event->name, event->start, event->duration, event->offset };
	/* A collective that runs on vector cores shows on its stream too. */
	if (core && !starts_with(event->name, "hcom_")) {
		call.lane = lane_of_event(&pass->lanes, event);
		add_call(pass, &call, core, event->thread);
	} else if (!task_type && may_be_communication(event)) {
		call.lane = lane_of_event(&pass->lanes, event);
		call.name =
			dictionary_key(&pass->names, dictionary_add(&pass->names, event->name, strlen(event->name)));
		VECTOR_PUSH(pass->candidates, call);
	}
	return true;
}

enum read_result read_trace_kernels(struct reading *reading)
{
	struct records *records = reading->records, *links = records_new();
	struct pass pass = { reading, { reading }, { reading } };
	size_t first = kernels_in(records).count;
	enum read_result result = trace_scan(reading, 0, take_event, &pass);
	EACH(call, pass.candidates)
		if (lane_has_collectives(&pass.lanes, call->lane, call->name))
			add_call(&pass, call, "COMMUNICATION", NONE);
	for (size_t i = first; i < kernels_in(records).count; i++)
		kernels_in(records).items[i].device =
			small_id(lane_device(&pass.lanes, (uint32_t)kernels_in(records).items[i].device));
	trace_links_finish(&pass.links, links);
	assign_steps(records, first, links, &pass.links.marks);
	records->names_only = true;
	records_release(links);
	signatures_free(&pass.signatures);
	lanes_free(&pass.lanes);
	dictionary_free(&pass.names);
	free(pass.candidates.items);
	return result == READ_DONE && kernels_in(records).count == first ? READ_ABSENT : result;
}

struct rereading {
	const struct kernel *kernel;
	field_sink *sink;
	void *context;
	bool same;
};

static bool give_fields(void *context, const struct trace_event *event)
{
	struct rereading *rereading = context;
	rereading->same = event->start == rereading->kernel->start && event->duration == rereading->kernel->duration;
	if (!rereading->same)
		return false;
	rereading->sink(rereading->context, "Name", event->name);
	give_call_times(rereading->kernel, rereading->sink, rereading->context);
	for (size_t i = 0; i < event->argument_count; i++)
		rereading->sink(rereading->context, event->arguments[i].key, event->arguments[i].value);
	return false;
}

bool reread_trace_kernel(struct reading *reading, const struct kernel *kernel, field_sink *sink, void *context)
{
	struct rereading rereading = { kernel, sink, context };
	trace_scan(reading, kernel->place, give_fields, &rereading);
	return rereading.same;
}
