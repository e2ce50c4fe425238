/* The host's calls, from a trace. */
#include <string.h>

#include "base/sort.h"
#include "base/text.h"
#include "read/readers.h"
#include "read/shared/spans.h"
#include "read/shared/trace_lanes.h"
#include "read/shared/trace_launches.h"
#include "records/device.h"

struct pass {
	struct reading *reading;
	struct lanes lanes;
	struct trace_links links;
};

static enum level level_of_event(const struct trace_event *event)
{
	static const struct {
		const char *words;
		enum level level;
	} levels[] = { { "python_function", LEVEL_PYTHON },
		       { "cpu_op user_annotation mstx Operator", LEVEL_OPERATOR },
		       { "enqueue dequeue", LEVEL_QUEUE },
		       { "GC", LEVEL_GC },
		       { "acl AscendCL", LEVEL_ACL },
		       { "model Model", LEVEL_MODEL },
		       { "node Node", LEVEL_NODE },
		       { "hccl communication Hccl", LEVEL_HCCL },
		       { "runtime Runtime cuda_runtime cuda_driver", LEVEL_RUNTIME } };
	const char *word = *event->category ? event->category : trace_argument(event, "level");
	for (size_t i = 0; word && i < COUNT_OF(levels); i++)
		if (list_has(levels[i].words, word))
			return levels[i].level;
	return LEVEL_COUNT;
}

static bool take_event(void *context, const struct trace_event *event)
{
	struct pass *pass = context;
	struct reading *reading = pass->reading;
	if (lanes_take(&pass->lanes, event) || trace_links_take(&pass->links, event) || event->phase != 'X')
		return true;
	enum level level = level_of_event(event);
	const char *at = level_is_cann(level) ? strchr(event->name, '@') : NULL,
		   *stack = trace_argument(event, "Call stack");
	if (level != LEVEL_COUNT)
		add_span(reading->records,
			 (struct span){ intern(reading->pool, at ? at + 1 : event->name),
					stack && *stack ? intern(reading->pool, stack) : NULL, event->start,
					event->start + event->duration, (uint32_t)event->thread, .level = level });
	else if (is_copy_task(trace_argument(event, "Task Type")) || is_copy_task(event->category))
		VECTOR_PUSH(*writable_tasks(reading->records),
			    (struct task){ .device = lane_of_event(&pass->lanes, event),
					   .start = event->start,
					   .duration = event->duration });
	return true;
}

enum read_result read_trace_spans(struct reading *reading)
{
	struct records *records = reading->records;
	struct pass pass = { reading, { reading } };
	size_t first_task = tasks_in(records).count;
	enum read_result result = trace_scan(reading, 0, take_event, &pass);
	for (size_t i = first_task; i < tasks_in(records).count; i++)
		tasks_in(records).items[i].device =
			lane_device(&pass.lanes, (uint32_t)tasks_in(records).items[i].device);
	trace_links_finish(&pass.links, records);
	free(pass.links.marks.list.items);
	lanes_free(&pass.lanes);
	nest_spans(records);
	return result == READ_DONE && !spans_in(records).count ? READ_ABSENT : result;
}
