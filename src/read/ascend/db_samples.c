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

static const char *name_of_row(const struct cursor *row, const struct system_counter *counter)
{
	struct text_pool *pool = row->database->reading->pool;
	int64_t number = cursor_integer(row, NUMBER);
	if (counter->number_format && number >= 0)
		return intern_format(pool, counter->number_format, number);

	return intern_format(pool, counter->name_format, as_in_traces(cursor_string(row, KIND)), number);
}

static void read_counter(struct database *database, const struct system_counter *counter)
{
	struct cursor row = database_scan(database, counter->table, counter->columns);
	struct reading *reading = database->reading;
	const char *unit = intern(reading->pool, counter->unit);
	struct dictionary known = { 0 };
	VECTOR(const char *) names = { 0 };

	while (cursor_next(&row)) {
		int64_t key[] = { (intptr_t)cursor_string(&row, KIND), cursor_integer(&row, NUMBER) };
		size_t number = NUMBER_FOR(&known, key, sizeof(key), names, name_of_row(&row, counter));
		struct sample sample = {
			.name = names.items[number],
			.unit = unit,
			.device = reading_device(reading, cursor_integer(&row, DEVICE)),
			.time = possible_instant(cursor_integer(&row, TIME)),
			.value = cursor_real(&row, VALUE) / counter->divisor,
		};

		if (sample.time != NONE && isfinite(sample.value))
			VECTOR_PUSH(*writable_samples(reading->records), sample);
	}

	dictionary_free(&known);
	free(names.items);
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
