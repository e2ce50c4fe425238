#include "attribution/call_causes.h"

#include <string.h>

#include "attribution/span_search.h"
#include "base/text.h"

/* A step mark outweighs any number of calls. */
enum { STEP_MARK_WEIGHT = INT32_MAX };

/* Parts of names, in any case, that give a call its cause. The first match decides. */
static const struct {
	enum idle_cause cause;
	const char *parts;
	const char *ending; /* if set, the name must also end in it */
} cause_names[] = {
	{ .cause = IDLE_LOADER, .parts = "dataloader GetNext" },
	{ .cause = IDLE_SYNC,
	  .parts = "Synchronize _local_scalar_dense aten::item aten::is_nonzero ::StreamSync ::WaitTaskFinish "
		   "SyncStream Asnumpy" },
	{ .cause = IDLE_COMPILE,
	  .parts = "opCompile dynamo_timed entire_frame_compile CaptureCompile CompileGradGraph" },
	{ .cause = IDLE_COMPILE, .parts = "triton/compiler/", .ending = ": compile" },
	{ .cause = IDLE_COMPILE, .parts = "_dynamo/convert_frame.py", .ending = ": _compile" },
	{ .cause = IDLE_COMPILE, .parts = "_inductor/compile_fx.py", .ending = ": compile_fx" },
	{ .cause = IDLE_CPU_COLLECTIVE, .parts = "gloo:" },
	{ .cause = IDLE_ALLOCATION,
	  .parts = "aclrtMalloc aclrtFree aclMallocMem aclrtMapMem aclrtUnmapMem DevMalloc DevFree HostMalloc "
		   "empty_cache emptyCache cudaMalloc cudaFree hipMalloc hipFree ::MemoryAlloc ::MemoryFree" },
	{ .cause = IDLE_COPY, .parts = "aclrtMemcpy MemCopySync cudaMemcpy hipMemcpy ::CopyData" },
};

enum idle_cause cause_named_by(const struct span *span)
{
	if (span->level == LEVEL_GC)
		return IDLE_GC;

	/* An asynchronous copy is only launched there. */
	if (strstr(span->name, "Async"))
		return IDLE_UNKNOWN;

	for (size_t i = 0; i < COUNT_OF(cause_names); i++) {
		bool ends_right = !cause_names[i].ending || ends_with(span->name, cause_names[i].ending);
		if (ends_right && contains_any(span->name, cause_names[i].parts))
			return cause_names[i].cause;
	}

	return IDLE_UNKNOWN;
}

bool is_step_mark(const struct span *span)
{
	return starts_with(span->name, "ProfilerStep#");
}

int64_t main_thread_of(const struct records *host)
{
	if (host->several_processes)
		return NONE;

	int64_t main_thread = NONE;
	int64_t most = -1;
	int64_t weight = 0;
	const struct span *previous = NULL;

	EACH(span, spans_in(host)) {
		if (previous && previous->thread != span->thread)
			weight = 0;
		previous = span;

		if (is_step_mark(span))
			weight += STEP_MARK_WEIGHT;
		else if (span->level == LEVEL_PYTHON || span->level == LEVEL_OPERATOR)
			weight++;

		if (weight > most) {
			most = weight;
			main_thread = span->thread;
		}
	}

	return main_thread;
}

bool does_named_work(const struct records *host, int64_t thread, int64_t from, int64_t to)
{
	int64_t half = (to - from) / 2;

	/* An idle server may wait for its peers in a synchronisation or a collective. */
	for (const struct span *span = span_at(host, thread, from + half); span; span = parent_span(host, span)) {
		enum idle_cause cause = cause_named_by(span);
		bool works = cause != IDLE_UNKNOWN && cause != IDLE_SYNC && cause != IDLE_CPU_COLLECTIVE;
		if (works && MIN(span->end, to) - MAX(span->start, from) >= half)
			return true;
	}

	return false;
}
