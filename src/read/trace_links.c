#include "read/trace_links.h"

#include <string.h>

#include "base/number.h"
#include "base/text.h"

static void take_step_mark(struct trace_links *links, const struct trace_event *event)
{
	static const char prefix[] = "ProfilerStep#";
	int64_t id;
	if (starts_with(event->name, prefix) && parse_integer(event->name + strlen(prefix), &id))
		VECTOR_PUSH(links->marks.list, (struct step_mark){ id, event->start, event->start + event->duration });
}

bool trace_links_take(struct trace_links *links, const struct trace_event *event)
{
	if (event->phase == 'X')
		take_step_mark(links, event);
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
	launches_settle(records);
}
