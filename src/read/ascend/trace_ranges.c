/* The ranges that the user marked with msproftx or mstx, from a trace. */
#include "base/text.h"
#include "read/ascend/user_ranges.h"
#include "read/readers.h"
#include "read/shared/trace_launches.h"

struct range_reader {
	struct reading *reading;
	struct trace_links links;
};

/* A range that names a stream is the device's copy of one on the host. */
static bool is_host_range(const struct trace_event *event)
{
	bool marked = text_equal(event->category, "mstx") || trace_argument(event, "event_type") ||
		      trace_argument(event, "Event_type");
	return marked && !trace_argument(event, "Physic Stream Id");
}

void take_trace_range(struct reading *reading, const struct trace_event *event)
{
	if (!is_host_range(event))
		return;

	struct range range = {
		.name = intern(reading->pool, event->name),
		.start = event->start,
		.end = event->start + event->duration,
		.device_start = NONE,
		.device_end = NONE,
	};
	records_add_range(reading->records, range);
}

static bool take_event(void *context, const struct trace_event *event)
{
	struct range_reader *reader = context;
	if (!trace_links_take(&reader->links, event) && event->phase == EVENT_SLICE)
		take_trace_range(reader->reading, event);

	return true;
}

enum read_result read_trace_ranges(struct reading *reading)
{
	struct range_reader reader = { .reading = reading };
	enum read_result scanned = trace_scan(reading, 0, take_event, &reader);

	trace_links_finish_launches(&reader.links, reading->records);
	return trace_result(scanned, ranges_in(reading->records).count > 0);
}
