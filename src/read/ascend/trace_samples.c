/* System counters, such as the core frequency, from a trace. */
#include <math.h>
#include <string.h>

#include "base/text.h"
#include "read/ascend/trace_parts.h"
#include "read/readers.h"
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

/* An event's first value goes by the event's name, and each other adds its key. */
static struct counter_name name_counter(struct sample_reader *reader, const char *event, const char *key, bool is_first)
{
	buffer_clear(&reader->key);
	buffer_add_bytes(&reader->key, event, strlen(event) + 1);
	buffer_add_bytes(&reader->key, key, strlen(key) + is_first);

	size_t number = dictionary_add(&reader->known, reader->key.bytes, reader->key.length);
	if (!reader->names.items || number == reader->names.count) {
		struct text_pool *pool = reader->lanes.reading->pool;
		const char *name = is_first ? intern(pool, event) : intern_format(pool, "%s/%s", event, key);
		VECTOR_PUSH(reader->names, (struct counter_name){ .name = name, .unit = unit_in(pool, key) });
	}

	return reader->names.items[number];
}

/* Devices come once lanes are known. */
bool trace_samples_take(void *context, const struct trace_event *event)
{
	struct sample_reader *reader = context;
	struct lanes *lanes = &reader->lanes;
	if (lanes_take(lanes, event) || event->phase != EVENT_COUNTER || event->start == NONE)
		return true;

	bool is_first = true;
	for (size_t i = 0; i < event->argument_count; i++) {
		struct sample sample = { .time = event->start };
		if (!parse_value(&event->arguments[i], &sample.value))
			continue;

		const char *key = event->arguments[i].key;
		struct counter_name named = name_counter(reader, event->name, key, is_first);
		sample.name = named.name;
		sample.unit = named.unit;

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

bool trace_samples_finish(struct sample_reader *reader)
{
	struct lanes *lanes = &reader->lanes;
	samples_vector *samples = writable_samples(lanes->reading->records);
	size_t count = lanes->of_records.count;
	for (size_t i = 0; i < count; i++)
		samples->items[samples->count - count + i].device = lane_device(lanes, lanes->of_records.items[i]);

	lanes_free(lanes);
	dictionary_free(&reader->known);
	free(reader->names.items);
	buffer_free(&reader->key);
	return count > 0;
}

enum read_result read_trace_samples(struct reading *reading)
{
	struct sample_reader reader = { .lanes.reading = reading };
	enum read_result scanned = trace_scan(reading, 0, trace_samples_take, &reader);

	return trace_result(scanned, trace_samples_finish(&reader));
}
