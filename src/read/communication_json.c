/* communication.json: step, then "p2p" or "collective", then "NAME@GROUP". msprof's own has the calls at the top. */
#include <string.h>

#include "base/number.h"
#include "base/text.h"
#include "read/json_file.h"
#include "read/readers.h"
#include "read/signatures.h"

enum { COMMUNICATION_LIMIT_MIB = 1024, CALL_DEPTH = 2 };

static const char times_key[] = "Communication Time Info";

/* SDMA is the sum of HCCS, PCIE and SIO, so these two are all. */
static int64_t bytes_moved(const cJSON *call)
{
	int64_t sdma = json_scaled(json_at(call, "Communication Bandwidth Info/SDMA/Transit Size(MB)"), 1e6);
	int64_t rdma = json_scaled(json_at(call, "Communication Bandwidth Info/RDMA/Transit Size(MB)"), 1e6);
	return sdma < 0 && rdma < 0 ? NONE : MAX(sdma, 0) + MAX(rdma, 0);
}

static void read_call(struct reading *reading, const cJSON *call, int64_t step)
{
	const cJSON *times = json_at(call, times_key);
	const char *at = strchr(call->string, '@');
	struct collective collective = {
		.name = intern_bytes(reading->pool, call->string, strcspn(call->string, "@")),
		.op = collective_op(reading->pool, call->string),
		.group = intern(reading->pool, at ? at + 1 : NULL),
		.step = step,
		.device = reading->device,
		.start = json_scaled(json_at(times, "Start Timestamp(us)"), 1e3),
		.duration = json_scaled(json_at(times, "Elapse Time(ms)"), 1e6),
		.transit = json_scaled(json_at(times, "Transit Time(ms)"), 1e6),
		.wait = json_scaled(json_at(times, "Wait Time(ms)"), 1e6),
		.bytes = bytes_moved(call),
	};
	/* The profiler times the main plane only, and calls transfers on the others idle. */
	int64_t on_links = MAX(json_scaled(json_at(call, "Communication Bandwidth Info/SDMA/Transit Time(ms)"), 1e6),
			       json_scaled(json_at(call, "Communication Bandwidth Info/RDMA/Transit Time(ms)"), 1e6));
	if (collective.transit <= 0 && on_links > 0)
		collective.transit = MIN(on_links, collective.duration);
	if (records_admit_time(reading->records, collective.duration))
		VECTOR_PUSH(reading->records->collectives, collective);
	else
		reading_note_line(reading, NONE, _("%.80s has no usable Elapse Time(ms); call skipped"), call->string);
}

static void read_level(struct reading *reading, const cJSON *object, int depth, int64_t step)
{
	for (const cJSON *child = cJSON_IsObject(object) ? object->child : NULL; child; child = child->next) {
		if (starts_with(child->string, "Total"))
			continue;
		int64_t own_step = step;
		if (starts_with(child->string, "step"))
			parse_integer(child->string + strlen("step"), &own_step);
		if (json_at(child, times_key) || depth == CALL_DEPTH)
			read_call(reading, child, step);
		else
			read_level(reading, child, depth + 1, own_step);
	}
}

enum read_result read_communication_json(struct reading *reading)
{
	cJSON *root = json_file_read(reading, COMMUNICATION_LIMIT_MIB);
	if (!root)
		return READ_FAILED;
	read_level(reading, root, 0, NONE);
	cJSON_Delete(root);
	return reading->records->collectives.count ? READ_DONE : reading->line_notes ? READ_FAILED : READ_ABSENT;
}
