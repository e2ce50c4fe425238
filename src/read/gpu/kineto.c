/* Kernels from the PyTorch profiler's GPU traces. Their host calls are read as any trace's. */
#include <string.h>

#include "base/ascii.h"
#include "base/text.h"
#include "read/gpu/gpu.h"
#include "read/readers.h"
#include "read/shared/settings.h"
#include "read/shared/trace_launches.h"
#include "read/syntax/stream.h"

struct pass {
	struct signatures signatures;
	struct trace_links links;
};

static bool take_event(void *context, const struct trace_event *event)
{
	struct pass *pass = context;
	if (trace_links_take(&pass->links, event) || event->phase != 'X' ||
	    ascii_casecmp(event->category, "kernel") != 0)
		return true;
	struct kernel kernel = bare_kernel(pass->signatures.reading, event->start, event->duration, event->offset);
	kernel.device = small_id(trace_fixed(event, "device", 0));
	kernel.stream = small_id(trace_fixed(event, "stream", 0));
	gpu_add_kernel(&pass->signatures, event->name, kernel);
	return true;
}

enum read_result read_kineto_kernels(struct reading *reading)
{
	struct records *records = reading->records, *links = records_new();
	struct pass pass = { { reading } };
	enum read_result result = trace_scan(reading, 0, take_event, &pass);
	trace_links_finish(&pass.links, links);
	assign_steps(records, 0, links, &pass.links.marks);
	records_release(links);
	signatures_free(&pass.signatures);
	return result == READ_DONE && !kernels_in(records).count ? READ_ABSENT : result;
}

bool starts_like_kineto(const char *head)
{
	return head[strspn(head, " \t\r\n")] == '{' && strstr(head, "\"schemaVersion\"") &&
	       !strstr(head, "\"profilingType\"") &&
	       contains_any(head, "\"traceEvents\" \"deviceProperties\" \"distributedInfo\"");
}

/* The rank comes early in distributedInfo, which may go on for megabytes and so is not parsed. */
void read_kineto_identity(struct reading *reading, struct settings *settings)
{
	char *head = stream_head(reading, 64 * KIB), *end;
	const char *info = strstr(head, "\"distributedInfo\""), *key = info ? strstr(info, "\"rank\"") : NULL;
	if (key && key < info + strcspn(info, "}")) {
		const char *digits = key + strlen("\"rank\"") + strspn(key + strlen("\"rank\""), " :");
		int64_t rank = strtoll(digits, &end, 10);
		settings->rank = end > digits ? wide_id(small_id(rank)) : NONE;
	}
	free(head);
}
