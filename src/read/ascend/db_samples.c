/* System counters from the profiler database, named and scaled as they are in traces. */
#include <inttypes.h>
#include <math.h>

#include "base/text.h"
#include "read/readers.h"
#include "read/syntax/database.h"
#include "records/device.h"

/* Every counter has its columns in this order. An optional "kind" or "number" only fills a place. */
enum { TIME, DEVICE, VALUE, KIND, NUMBER };

static const struct system_counter {
	const char *table, *columns;
	const char *name_format; /* it takes the row's kind and number */
	const char *number_format; /* if set, it takes the place of name_format for a row that has a number */
	const char *unit;
	double divisor;
} system_counters[] = {
	{
		.table = "AICORE_FREQ",
		.columns = "timestampNs ?deviceId freq ?kind ?dieId",
		.name_format = "AI Core Freq",
		.number_format = "AI Core Freq Die %" PRId64,
		.unit = "MHz",
		.divisor = 1,
	},
	{
		.table = "HBM",
		.columns = "timestampNs ?deviceId bandwidth type hbmId",
		.name_format = "HBM %2$" PRId64 "/%1$s",
		.unit = "MB/s",
		.divisor = MIB,
	},
	{
		.table = "NPU_MEM",
		.columns = "timestampNs ?deviceId hbm type ?number",
		.name_format = "%s/HBM",
		.unit = "KB",
		.divisor = KIB,
	},
	{
		.table = "NPU_MEM",
		.columns = "timestampNs ?deviceId ddr type ?number",
		.name_format = "%s/DDR",
		.unit = "KB",
		.divisor = KIB,
	},
	{
		.table = "LLC",
		.columns = "timestampNs ?deviceId hitRate mode llcId",
		.name_format = "LLC %2$" PRId64 " %1$s/Hit Rate",
		.unit = "%",
		.divisor = 1,
	},
};

static const char *as_in_traces(const char *kind)
{
	static const struct {
		const char *database, *trace;
	} spellings[] = {
		{ .database = "read", .trace = "Read" },
		{ .database = "write", .trace = "Write" },
		{ .database = "app", .trace = "APP" },
		{ .database = "device", .trace = "Device" },
	};

	for (size_t i = 0; i < COUNT_OF(spellings); i++)
		if (text_equal(kind, spellings[i].database))
			return spellings[i].trace;
	return kind ? kind : "";
}

static void read_counter(struct database *database, const struct system_counter *counter)
{
	struct cursor row = database_scan(database, counter->table, counter->columns);
	struct reading *reading = database->reading;

	while (cursor_next(&row)) {
		const char *kind = as_in_traces(cursor_string(&row, KIND));
		struct sample sample = {
			.name = intern_format(reading->pool, counter->name_format, kind, cursor_integer(&row, NUMBER)),
			.unit = intern(reading->pool, counter->unit),
			.device = reading_device(reading, cursor_integer(&row, DEVICE)),
			.time = possible_instant(cursor_integer(&row, TIME)),
			.value = cursor_real(&row, VALUE) / counter->divisor,
		};
		if (counter->number_format && cursor_integer(&row, NUMBER) >= 0)
			sample.name =
				intern_format(reading->pool, counter->number_format, cursor_integer(&row, NUMBER));

		if (sample.time != NONE && isfinite(sample.value))
			VECTOR_PUSH(*writable_samples(reading->records), sample);
	}
}

enum read_result read_db_samples(struct reading *reading)
{
	struct database database;
	if (!database_open(&database, reading))
		return READ_FAILED;

	for (size_t i = 0; i < COUNT_OF(system_counters); i++)
		read_counter(&database, &system_counters[i]);

	return database_close(&database, samples_in(reading->records).count > 0);
}
