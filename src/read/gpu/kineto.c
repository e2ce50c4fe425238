/* Kernels from the PyTorch profiler's GPU traces. Their host calls are read as any trace's. */
#include <string.h>

#include "base/ascii.h"
#include "base/text.h"
#include "read/gpu/gpu.h"
#include "read/readers.h"
#include "read/shared/settings.h"
#include "read/shared/trace_launches.h"
#include "read/syntax/stream.h"

enum { EVENT_SEARCH_MIB = 256 };

struct kineto_reader {
	struct reading *reading;
	struct signatures signatures;
	struct trace_links links;
};

static bool take_event(void *context, const struct trace_event *event)
{
	struct kineto_reader *reader = context;
	if (trace_links_take(&reader->links, event))
		return true;
	if (event->phase != EVENT_SLICE || ascii_casecmp(event->category, "kernel") != 0)
		return true;

	struct kernel kernel = bare_kernel(reader->reading, event->start, event->duration, event->offset);
	kernel.device = small_id(trace_fixed(event, "device", 0));
	kernel.stream = small_id(trace_fixed(event, "stream", 0));
	gpu_add_kernel(&reader->signatures, event->name, kernel);
	return true;
}

enum read_result read_kineto_kernels(struct reading *reading)
{
	struct kineto_reader reader = { .reading = reading, .signatures.reading = reading };
	enum read_result scanned = trace_scan(reading, 0, take_event, &reader);

	trace_links_finish_steps(&reader.links, reading->records, 0);
	signatures_free(&reader.signatures);
	return trace_result(scanned, kernels_in(reading->records).count > 0);
}

static bool has_kineto_keys(const char *head)
{
	if (strstr(head, "\"deviceProperties\""))
		return true;

	return strstr(head, "\"schemaVersion\"") && contains_any(head, "\"traceEvents\" \"distributedInfo\"");
}

/* Its keys come in any order, and any of them may fill the head. */
bool starts_like_kineto(const char *head)
{
	bool is_object = head[strspn(head, " \t\r\n")] == '{';
	if (!is_object || contains_any(head, "\"profilingType\" \"mtia_"))
		return false;

	return has_kineto_keys(head) || contains_any(head, "\"traceEvents\" \"distributedInfo\" \"metadata\"");
}

/* Stops at the first event that tells a GPU from an NPU. */
static bool look_for_gpu_event(void *found, const struct trace_event *event)
{
	static const char gpu_categories[] = "kernel Kernel cuda_runtime cuda_driver ac2g";

	*(bool *)found = list_has(gpu_categories, event->category) || starts_with(event->category, "gpu_");
	bool of_npu = list_has("async_npu HostToDevice enqueue dequeue", event->category);
	return !*(bool *)found && !of_npu && event->offset < EVENT_SEARCH_MIB * MIB;
}

/* A trimmed trace has only its events, and the host's come first. */
bool looks_like_kineto(struct reading *reading)
{
	char *head = stream_head(reading, 8 * KIB);
	bool found = has_kineto_keys(head);
	free(head);

	if (!found)
		trace_scan(reading, 0, look_for_gpu_event, &found);
	return found;
}

/* Where the value of the rank starts, or NULL. */
static const char *find_rank(const char *head)
{
	static const char rank_key[] = "\"rank\"";

	const char *info = strstr(head, "\"distributedInfo\"");
	if (!info)
		return NULL;

	const char *key = strstr(info, rank_key);
	if (!key || key >= info + strcspn(info, "}"))
		return NULL;

	const char *after_key = key + strlen(rank_key);
	return after_key + strspn(after_key, " :");
}

/* The rank comes early in distributedInfo, which may go on for megabytes and so is not parsed. */
void read_kineto_identity(struct reading *reading, struct settings *settings)
{
	char *head = stream_head(reading, 64 * KIB);

	const char *digits = find_rank(head);
	if (digits) {
		char *end;
		int64_t rank = strtoll(digits, &end, 10);
		settings->rank = end > digits ? wide_id(small_id(rank)) : NONE;
	}
	free(head);
}
