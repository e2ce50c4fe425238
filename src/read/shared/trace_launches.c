#include "read/shared/trace_launches.h"

#include <string.h>

#include "base/ascii.h"
#include "base/number.h"
#include "base/text.h"

void trace_links_add_mark(struct trace_links *links, const char *name, int64_t start, int64_t end)
{
	static const char prefix[] = "ProfilerStep#";
	int64_t id;
	if (starts_with(name, prefix) && parse_integer(name + strlen(prefix), &id))
		VECTOR_PUSH(links->marks.list, (struct step_mark){ id, start, end });
}

static size_t number_of(struct trace_links *links, int64_t correlation)
{
	size_t number = NUMBER_FOR(&links->correlations, &correlation, sizeof(correlation), links->calls,
				   (struct moment){ NONE, NONE });
	return number;
}

void trace_links_add_call(struct trace_links *links, int64_t correlation, struct moment call)
{
	size_t number = number_of(links, correlation);
	links->calls.items[number] = correlation == NONE ? (struct moment){ NONE, NONE } : call;
}

void trace_links_add_task(struct trace_links *links, int64_t correlation, int64_t start)
{
	VECTOR_PUSH(links->tasks, (struct keyed){ start, number_of(links, correlation) });
}

static void take_slice(struct trace_links *links, const struct trace_event *event)
{
	if (starts_with(event->category, "cuda_") || text_equal(event->category, "Runtime"))
		trace_links_add_call(
			links, text_equal(event->category, "cuda_sync") ? NONE : trace_fixed(event, "correlation", 0),
			(struct moment){ event->start, event->thread });
	else if (ascii_casecmp(event->category, "kernel") == 0)
		trace_links_add_task(links, trace_fixed(event, "correlation", 0), event->start);
	else if (!text_equal(event->category, "gpu_user_annotation"))
		trace_links_add_mark(links, event->name, event->start, event->start + event->duration);
}

static const struct launch unknown_launch = { NONE, { NONE, NONE }, { NONE, NONE } };

/* NULL for an id that is no number, or is out of order. */
static struct launch *rising_flow(struct flows *flows, const char *text)
{
	enum { NARROW_DIGITS = 19, MOST_DIGITS = 38 };
	uint64_t narrow = 0;
	size_t digits = 0, count = flows->rising_ids.count;
	for (; digits < NARROW_DIGITS && (unsigned char)(text[digits] - '0') < 10; digits++)
		narrow = 10 * narrow + (unsigned char)(text[digits] - '0');
	__uint128_t id = narrow;
	for (; digits < MOST_DIGITS && (unsigned char)(text[digits] - '0') < 10; digits++)
		id = 10 * id + (unsigned char)(text[digits] - '0');
	if (text[digits] || *text < '1')
		return NULL;
	if (!count || id > flows->rising_ids.items[count - 1]) {
		VECTOR_PUSH(flows->rising_ids, id);
		VECTOR_PUSH(flows->rising, unknown_launch);
		return &flows->rising.items[count];
	}
	size_t low = id == flows->rising_ids.items[count - 1] ? count - 1 : 0;
	for (size_t high = count - 1; low < high;) {
		size_t middle = (low + high) / 2;
		if (flows->rising_ids.items[middle] < id)
			low = middle + 1;
		else
			high = middle;
	}
	return flows->rising_ids.items[low] == id ? &flows->rising.items[low] : NULL;
}

static struct launch *flow_for(struct flows *flows, const char *id)
{
	struct launch *launch = rising_flow(flows, id);
	if (launch)
		return launch;
	size_t number = NUMBER_FOR(&flows->other_ids, id, strlen(id), flows->others, unknown_launch);
	return &flows->others.items[number];
}

bool trace_links_take(struct trace_links *links, const struct trace_event *event)
{
	if (event->phase == 'X')
		take_slice(links, event);
	if (event->phase != 's' && event->phase != 'f')
		return false;
	bool cann = text_equal(event->category, "HostToDevice");
	if (!cann && !text_equal(event->category, "async_npu"))
		return true;
	struct launch *launch = flow_for(&links->flows[cann], event->id);
	if (event->phase == 'f')
		launch->task_start = event->start;
	else
		*(cann ? &launch->cann : &launch->framework) = (struct moment){ event->start, event->thread };
	return true;
}

/* Frees them. */
static void add_whole_flows(struct records *records, struct launch *launches, size_t count)
{
	for (size_t i = 0; i < count; i++)
		if (launches[i].task_start != NONE && launch_moment(&launches[i]).time != NONE)
			VECTOR_PUSH(*writable_launches(records), launches[i]);
	free(launches);
}

void trace_links_finish(struct trace_links *links, struct records *records)
{
	for (struct flows *flows = links->flows; flows < links->flows + COUNT_OF(links->flows); flows++) {
		free(flows->rising_ids.items);
		dictionary_free(&flows->other_ids);
		add_whole_flows(records, flows->rising.items, flows->rising.count);
		add_whole_flows(records, flows->others.items, flows->others.count);
	}
	EACH(task, links->tasks)
		if (links->calls.items[task->index].time != NONE)
			VECTOR_PUSH(*writable_launches(records),
				    (struct launch){ task->key, { NONE, NONE }, links->calls.items[task->index] });
	dictionary_free(&links->correlations);
	free(links->calls.items);
	free(links->tasks.items);
	launches_settle(records);
}
