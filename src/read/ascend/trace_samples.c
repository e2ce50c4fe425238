/* System counters, such as the core frequency, from a trace. */
#include <math.h>
#include <string.h>

#include "base/text.h"
#include "read/readers.h"
#include "read/shared/trace_lanes.h"
#include "records/device.h"

/* A key is a unit such as "MHz", or has one as "Read(MB/s)" does. NULL for one such as "value". */
static const char *unit_in(struct text_pool *pool, const char *key)
{
	const char *bracket = strchr(key, '(');
	if (bracket)
		return intern_bytes(pool, bracket + 1, strcspn(bracket + 1, ")"));
	return list_has("MHz KB MB B", key) ? intern(pool, key) : NULL;
}

/* False if the argument is an id, or no finite number. */
static bool parse_value(const struct trace_argument *argument, double *value)
{
	char *end;
	*value = strtod(argument->value, &end);

	bool is_number = end != argument->value && !*end && isfinite(*value);
	return is_number && !ends_with(argument->key, "_id");
}

/* An event's first value goes by the event's name, and each other adds its key. Devices come once lanes are known. */
static bool take_event(void *context, const struct trace_event *event)
{
	struct lanes *lanes = context;
	if (lanes_take(lanes, event) || event->phase != EVENT_COUNTER || event->start == NONE)
		return true;

	struct text_pool *pool = lanes->reading->pool;
	bool is_first = true;

	for (size_t i = 0; i < event->argument_count; i++) {
		struct sample sample = { .time = event->start };
		if (!parse_value(&event->arguments[i], &sample.value))
			continue;

		const char *key = event->arguments[i].key;
		sample.name = is_first ? intern(pool, event->name) : intern_format(pool, "%s/%s", event->name, key);
		sample.unit = unit_in(pool, key);

		/* Its key says %, but only the database has it so. */
		if (starts_with(event->name, "LLC") && strstr(key, "Hit Rate") && sample.value <= 1)
			sample.value *= 100;

		VECTOR_PUSH(*writable_samples(lanes->reading->records), sample);
		is_first = false;

		uint32_t lane = lane_of_event(lanes, event);
		VECTOR_PUSH(lanes->of_records, lane);
	}
	return true;
}

enum read_result read_trace_samples(struct reading *reading)
{
	samples_vector *samples = writable_samples(reading->records);
	size_t first = samples->count;
	struct lanes lanes = { .reading = reading };
	enum read_result scanned = trace_scan(reading, 0, take_event, &lanes);

	for (size_t i = 0; i < lanes.of_records.count; i++)
		samples->items[first + i].device = lane_device(&lanes, lanes.of_records.items[i]);

	lanes_free(&lanes);
	return trace_result(scanned, samples->count > first);
}
