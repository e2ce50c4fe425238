/* The host's calls, and the copies on the device, from a trace. */
#include <string.h>

#include "base/text.h"
#include "read/ascend/trace_parts.h"
#include "read/ascend/user_ranges.h"
#include "read/readers.h"
#include "read/shared/spans.h"
#include "read/shared/trace_lanes.h"
#include "read/shared/trace_launches.h"
#include "read/shared/trace_streams.h"
#include "records/device.h"
#include "records/streams.h"

struct span_reader {
	struct reading *reading;
	struct lanes lanes;
	struct trace_links links;
	struct trace_streams streams;
	struct exchange_reader *exchanges;
	struct sample_reader samples;

	/* The level of each word that has been seen. */
	struct dictionary level_words;
	VECTOR(enum level) word_levels;
};

/* The words are categories of events, or values of their argument "level". */
static const struct {
	const char *words;
	enum level level;
} levels[] = {
	{ .words = "python_function", .level = LEVEL_PYTHON },
	{ .words = "cpu_op user_annotation mstx Operator", .level = LEVEL_OPERATOR },
	{ .words = "enqueue dequeue", .level = LEVEL_QUEUE },
	{ .words = "GC", .level = LEVEL_GC },
	{ .words = "acl AscendCL", .level = LEVEL_ACL },
	{ .words = "model Model", .level = LEVEL_MODEL },
	{ .words = "node Node", .level = LEVEL_NODE },
	{ .words = "hccl communication Hccl", .level = LEVEL_HCCL },
	{ .words = "runtime Runtime cuda_runtime cuda_driver", .level = LEVEL_RUNTIME },
};

/* MindSpore's framework events have no category. They are Module::Event::scope, or a bare stage. */
static bool is_mindspore_call(const char *name)
{
	static const char modules[] = "Kernel RuntimeFramework PynativeFramework GraphExecutorPy Python Capture";
	static const char stages[] = "RunGraph RunOp Asnumpy SyncStream WaitPipeline CompileGradGraph";

	const char *separator = strstr(name, "::");
	if (!separator)
		return starts_with(name, "ProfilerStep#") || list_has(stages, name);

	const char *list = modules;
	const char *module;
	for (size_t length = next_item(&list, &module); length; length = next_item(&list, &module))
		if (name + length == separator && strncmp(name, module, length) == 0)
			return true;

	return false;
}

static enum level level_of_word(const char *word)
{
	for (size_t i = 0; i < COUNT_OF(levels); i++)
		if (list_has(levels[i].words, word))
			return levels[i].level;

	return LEVEL_COUNT;
}

/* LEVEL_COUNT for an event that is no host call. */
static enum level level_of_event(struct span_reader *reader, const struct trace_event *event)
{
	const char *word = *event->category ? event->category : trace_argument(event, "level");
	if (!word)
		return !event->argument_count && is_mindspore_call(event->name) ? LEVEL_OPERATOR : LEVEL_COUNT;

	size_t number = NUMBER_FOR(&reader->level_words, word, strlen(word), reader->word_levels, level_of_word(word));
	return reader->word_levels.items[number];
}

static void take_host_call(struct reading *reading, const struct trace_event *event, enum level level)
{
	/* CANN's names start with their level, as in "AscendCL@aclrtMemcpy". */
	const char *at_sign = level_is_cann(level) ? strchr(event->name, '@') : NULL;
	struct span span = {
		.name = intern(reading->pool, at_sign ? at_sign + 1 : event->name),
		.start = event->start,
		.end = event->start + event->duration,
		.thread = (uint32_t)event->thread,
		.level = level,
		.connection = NO_CONNECTION,
	};
	if (level == LEVEL_QUEUE || level_is_cann(level))
		span.connection = connection_of_event(event);
	else if (level == LEVEL_OPERATOR)
		span.connection = connection_id(trace_fixed(event, "Sequence number", 0));

	const char *stack = trace_argument(event, "Call stack");
	if (stack && *stack)
		span.stack = intern(reading->pool, stack);
	add_span(reading->records, span);
}

/* The copy gets its device later, once the lanes are known. */
static void take_copy(struct span_reader *reader, const struct trace_event *event)
{
	struct task copy = { .start = event->start, .duration = event->duration };
	VECTOR_PUSH(*writable_tasks(reader->reading->records), copy);

	uint32_t lane = lane_of_event(&reader->lanes, event);
	VECTOR_PUSH(reader->lanes.of_records, lane);
}

/* The type of a copy may be the queue that ran it, such as PCIE_DMA_SQE. */
static bool is_copy(const struct trace_event *event)
{
	const char *type = trace_argument(event, "Task Type");

	return is_copy_task(event->category) || (type && stream_task_kind_of(type, event->name) == TASK_COPY);
}

static bool take_event(void *context, const struct trace_event *event)
{
	struct span_reader *reader = context;
	trace_exchanges_take(reader->exchanges, event);
	trace_samples_take(&reader->samples, event);
	if (lanes_take(&reader->lanes, event) || trace_links_take(&reader->links, event))
		return true;
	if (event->phase != EVENT_SLICE)
		return true;

	take_trace_range(reader->reading, event);

	enum level level = level_of_event(reader, event);
	if (level != LEVEL_COUNT) {
		take_host_call(reader->reading, event, level);
		return true;
	}

	trace_streams_take(&reader->streams, event);
	if (is_copy(event))
		take_copy(reader, event);
	return true;
}

enum read_result read_trace_spans(struct reading *reading)
{
	struct records *records = reading->records;
	tasks_vector *copies = writable_tasks(records);
	size_t first_copy = copies->count;
	struct span_reader reader = {
		.reading = reading,
		.lanes.reading = reading,
		.exchanges = trace_exchanges_start(reading),
		.samples.lanes.reading = reading,
	};
	reader.streams.lanes = &reader.lanes;
	enum read_result scanned = trace_scan(reading, 0, take_event, &reader);

	dictionary_free(&reader.level_words);
	free(reader.word_levels.items);
	trace_exchanges_finish(reader.exchanges);
	trace_samples_finish(&reader.samples);
	trace_streams_finish(&reader.streams);
	struct lanes *lanes = &reader.lanes;
	for (size_t i = 0; i < lanes->of_records.count; i++)
		copies->items[first_copy + i].device = lane_device(lanes, lanes->of_records.items[i]);
	lanes_free(lanes);

	trace_links_finish_launches(&reader.links, records);
	nest_spans(records);
	return trace_result(scanned, spans_in(records).count > 0);
}
