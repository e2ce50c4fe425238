#include "read/shared/trace_launches.h"

#include <string.h>

#include "base/ascii.h"
#include "base/number.h"
#include "base/sort.h"
#include "base/text.h"

static const struct launch unknown_launch = {
	.task_start = NONE,
	.framework = { .time = NONE, .thread = NONE },
	.cann = { .time = NONE, .thread = NONE },
};

/* vLLM writes "execute_context_2(512)_generation_30(30)", with counts of requests, and SGLang "step[DECODE bs=32]". */
static enum phase phase_in_engine_mark(const char *name)
{
	static const char context[] = "context_";

	if (starts_with(name, "step[") && strstr(name, " bs="))
		return contains_any(name, "EXTEND PREFILL MIXED") && !contains_any(name, "DRAFT") ? PHASE_PREFILL :
												    PHASE_DECODE;

	const char *prompts = starts_with(name, "execute_") ? strstr(name, context) : NULL;
	if (!prompts || !strstr(prompts, "_generation_"))
		return PHASE_UNKNOWN;

	return prompts[strlen(context)] == '0' ? PHASE_DECODE : PHASE_PREFILL;
}

void trace_links_add_mark(struct trace_links *links, const char *name, int64_t start, int64_t end)
{
	static const char prefix[] = "ProfilerStep#";

	int64_t id;
	if (starts_with(name, prefix) && parse_integer(name + strlen(prefix), &id))
		VECTOR_PUSH(links->marks.list, (struct step_mark){ .id = id, .start = start, .end = end });

	enum phase phase = phase_in_engine_mark(name);
	if (phase != PHASE_UNKNOWN)
		VECTOR_PUSH(links->engine_marks.list, (struct step_mark){ .start = start, .end = end, .phase = phase });
}

static size_t call_number(struct trace_links *links, int64_t correlation)
{
	size_t number = id_numbers_add(&links->correlations, correlation);
	if (!links->calls.items || number == links->calls.count)
		VECTOR_PUSH(links->calls, UNKNOWN_MOMENT);

	return number;
}

uint32_t trace_links_connection(struct trace_links *links, int64_t correlation)
{
	return correlation == NONE ? NO_CONNECTION : (uint32_t)call_number(links, correlation);
}

void trace_links_add_call(struct trace_links *links, int64_t correlation, struct moment call)
{
	if (correlation == NONE)
		return;

	size_t number = call_number(links, correlation);
	links->calls.items[number] = call;
}

void trace_links_add_task(struct trace_links *links, int64_t correlation, int64_t start)
{
	struct gpu_task task = { .start = start, .call = call_number(links, correlation) };
	VECTOR_PUSH(links->tasks, task);
}

static struct moment moment_of(const struct trace_event *event)
{
	return (struct moment){ .time = event->start, .thread = event->thread };
}

static void take_slice(struct trace_links *links, const struct trace_event *event)
{
	const char *category = event->category;

	if (starts_with(category, "cuda_") || text_equal(category, "Runtime")) {
		if (!text_equal(category, "cuda_sync"))
			trace_links_add_call(links, trace_fixed(event, "correlation", 0), moment_of(event));
	} else if (ascii_casecmp(category, "kernel") == 0) {
		trace_links_add_task(links, trace_fixed(event, "correlation", 0), event->start);
	} else if (!text_equal(category, "gpu_user_annotation")) {
		trace_links_add_mark(links, event->name, event->start, event->start + event->duration);
	}
}

static bool is_decimal_digit(char byte)
{
	return byte >= '0' && byte <= '9';
}

/* False unless the text is a number that fits, with no leading zero. */
static bool parse_flow_id(const char *text, __uint128_t *id)
{
	enum { DIGITS_IN_64_BITS = 19, DIGITS_IN_128_BITS = 38 };

	/* Arithmetic in 64 bits is quicker, and covers most ids. */
	size_t digits = 0;
	uint64_t narrow = 0;
	for (; digits < DIGITS_IN_64_BITS && is_decimal_digit(text[digits]); digits++)
		narrow = 10 * narrow + (unsigned char)(text[digits] - '0');

	__uint128_t wide = narrow;
	for (; digits < DIGITS_IN_128_BITS && is_decimal_digit(text[digits]); digits++)
		wide = 10 * wide + (unsigned char)(text[digits] - '0');

	*id = wide;
	return digits > 0 && !text[digits] && text[0] != '0';
}

/* Finds or adds the flow among the rising ones. NULL for a new id that is out of order. */
static struct launch *rising_flow(struct flows *flows, __uint128_t id)
{
	size_t count = flows->rising_ids.count;
	if (!count || id > flows->rising_ids.items[count - 1]) {
		VECTOR_PUSH(flows->rising_ids, id);
		VECTOR_PUSH(flows->rising, unknown_launch);
		return &flows->rising.items[count];
	}

	/* A flow's two ends are mostly side by side. */
	const __uint128_t *ids = flows->rising_ids.items;
	if (id == ids[count - 1])
		return &flows->rising.items[count - 1];

	size_t low = 0;
	for (size_t high = count - 1; low < high;) {
		size_t middle = (low + high) / 2;
		if (ids[middle] < id)
			low = middle + 1;
		else
			high = middle;
	}
	return ids[low] == id ? &flows->rising.items[low] : NULL;
}

static struct launch *flow_for(struct flows *flows, const char *id_text)
{
	__uint128_t id;
	struct launch *launch = parse_flow_id(id_text, &id) ? rising_flow(flows, id) : NULL;
	if (launch)
		return launch;

	size_t number = NUMBER_FOR(&flows->other_ids, id_text, strlen(id_text), flows->others, unknown_launch);
	return &flows->others.items[number];
}

static void take_flow(struct trace_links *links, const struct trace_event *event)
{
	bool from_cann = text_equal(event->category, "HostToDevice");
	if (!from_cann && !text_equal(event->category, "async_npu"))
		return;

	struct flows *flows = from_cann ? &links->cann_flows : &links->framework_flows;
	struct launch *launch = flow_for(flows, event->id);

	if (event->phase == EVENT_FLOW_END)
		launch->task_start = event->start;
	else if (from_cann)
		launch->cann = moment_of(event);
	else
		launch->framework = moment_of(event);
}

bool trace_links_take(struct trace_links *links, const struct trace_event *event)
{
	bool is_flow = event->phase == EVENT_FLOW_START || event->phase == EVENT_FLOW_END;

	if (is_flow)
		take_flow(links, event);
	else if (event->phase == EVENT_SLICE)
		take_slice(links, event);
	return is_flow;
}

/* Frees each part of the flows as soon as it can, since they may be as large as the launches. */
static void move_flows(struct flows *flows, struct records *records)
{
	free(flows->rising_ids.items);
	dictionary_free(&flows->other_ids);

	EACH(launch, flows->rising)
		add_launch(records, launch);
	free(flows->rising.items);

	EACH(launch, flows->others)
		add_launch(records, launch);
	free(flows->others.items);
}

/* Frees all of the links but the marks. */
static void move_launches(struct trace_links *links, struct records *records)
{
	move_flows(&links->framework_flows, records);
	move_flows(&links->cann_flows, records);

	EACH(task, links->tasks) {
		struct launch launch = {
			.task_start = task->start,
			.framework = UNKNOWN_MOMENT,
			.cann = links->calls.items[task->call],
		};
		if (launch.cann.time != NONE)
			VECTOR_PUSH(*writable_launches(records), launch);
	}

	id_numbers_free(&links->correlations);
	free(links->calls.items);
	free(links->tasks.items);
	launches_settle(records);
}

void trace_links_finish_launches(struct trace_links *links, struct records *records)
{
	move_launches(links, records);
	free(links->marks.list.items);
	free(links->engine_marks.list.items);
}

static int by_start_and_length(const void *left, const void *right)
{
	const struct step_mark *a = left;
	const struct step_mark *b = right;

	return a->start == b->start ? compare_integers(b->end, a->end) : compare_integers(a->start, b->start);
}

/* Where the profiler marked no steps, the outermost of the engine's marks become the steps. */
static void adopt_engine_marks(struct trace_links *links, struct records *records)
{
	bool has_steps = links->marks.list.count || engine_steps_in(records).count;
	VECTOR_SORT(links->engine_marks.list, by_start_and_length);

	int64_t covered = INT64_MIN;
	EACH(mark, links->engine_marks.list) {
		if (has_steps || mark->start < covered)
			continue;

		covered = mark->end;
		mark->id = (int64_t)links->marks.list.count;
		VECTOR_PUSH(links->marks.list, *mark);
		VECTOR_PUSH(*writable_engine_steps(records),
			    (struct engine_step){ .id = mark->id, .phase = mark->phase });
	}

	free(links->engine_marks.list.items);
}

void trace_links_finish_steps(struct trace_links *links, struct records *records, size_t first)
{
	struct records *launches = records_new();
	move_launches(links, launches);
	adopt_engine_marks(links, records);
	assign_steps(records, first, launches, &links->marks);
	records_release(launches);
}
