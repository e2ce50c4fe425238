#include "read/trace_links.h"

#include <string.h>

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
	size_t number = dictionary_add(&links->correlations, &correlation, sizeof(correlation));
	if (!links->calls.items || number == links->calls.count)
		VECTOR_PUSH(links->calls, (struct moment){ NONE, NONE });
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
	else if (strcasecmp(event->category, "kernel") == 0)
		trace_links_add_task(links, trace_fixed(event, "correlation", 0), event->start);
	else if (!text_equal(event->category, "gpu_user_annotation"))
		trace_links_add_mark(links, event->name, event->start, event->start + event->duration);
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
	/* Ids pass 64 bits, so they are compared as text. */
	size_t number = dictionary_add(&links->ids[cann], event->id, strlen(event->id));
	if (number == links->flows[cann].count)
		VECTOR_PUSH(links->flows[cann], (struct launch){ NONE, { NONE, NONE }, { NONE, NONE } });
	struct launch *launch = &links->flows[cann].items[number];
	if (event->phase == 'f')
		launch->task_start = event->start;
	else
		*(cann ? &launch->cann : &launch->framework) = (struct moment){ event->start, event->thread };
	return true;
}

void trace_links_finish(struct trace_links *links, struct records *records)
{
	for (size_t i = 0; i < COUNT_OF(links->flows); i++) {
		dictionary_free(&links->ids[i]);
		EACH(launch, links->flows[i])
			if (launch->task_start != NONE && launch_moment(launch).time != NONE)
				VECTOR_PUSH(records->launches, *launch);
		free(links->flows[i].items);
	}
	EACH(task, links->tasks)
		if (links->calls.items[task->index].time != NONE)
			VECTOR_PUSH(records->launches,
				    (struct launch){ task->key, { NONE, NONE }, links->calls.items[task->index] });
	dictionary_free(&links->correlations);
	free(links->calls.items);
	free(links->tasks.items);
	launches_settle(records);
}
