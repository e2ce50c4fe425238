/* Kernels from the PyTorch profiler's GPU traces. Their host calls are read as any trace's. */
#include <string.h>

#include "base/ascii.h"
#include "base/text.h"
#include "read/gpu/gpu.h"
#include "read/readers.h"
#include "read/shared/settings.h"
#include "read/shared/trace_launches.h"
#include "read/syntax/stream.h"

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

static bool has_gpu_event(const char *head)
{
	static const char key[] = "\"cat\"";
	static const char *const categories[] = { "kernel\"",	   "Kernel\"", "cuda_runtime\"",
						  "cuda_driver\"", "gpu_",     "ac2g\"" };

	for (const char *at = strstr(head, key); at; at = strstr(at, key)) {
		at += strlen(key);
		at += strspn(at, ": \t\r\n\"");
		for (size_t i = 0; i < COUNT_OF(categories); i++)
			if (starts_with(at, categories[i]))
				return true;
	}

	return false;
}

/* Its keys come in any order, and a trimmed trace may have only its events. */
bool starts_like_kineto(const char *head)
{
	bool is_object = head[strspn(head, " \t\r\n")] == '{';
	if (!is_object || contains_any(head, "\"profilingType\" \"mtia_"))
		return false;
	if (!strstr(head, "\"schemaVersion\""))
		return strstr(head, "\"deviceProperties\"") || (strstr(head, "\"traceEvents\"") && has_gpu_event(head));

	return contains_any(head, "\"traceEvents\" \"deviceProperties\" \"distributedInfo\"");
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
