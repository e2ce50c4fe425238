/* Device memory from the profiler database: the allocators' and the modules' levels, and allocations. */
#include <math.h>

#include "base/text.h"
#include "read/readers.h"
#include "read/syntax/database.h"
#include "records/memory.h"

/* Every scan for levels has its columns in this order. Sizes are bytes. */
enum { COMPONENT, LEVEL_TIME, LEVEL_DEVICE, RESERVED, ALLOCATED };

enum { MODULE_LIMIT = 1024 };

/* NAN if it is missing or negative. */
static double mib_at(const struct cursor *row, int column)
{
	double bytes = cursor_real(row, column);
	return bytes >= 0 ? bytes / MIB : NAN;
}

/* The component is interned. */
static void add_level(const struct cursor *row, const char *component)
{
	if (!component)
		return;

	struct reading *reading = row->database->reading;
	struct memory_level level = {
		.component = component,
		.device = reading_device(reading, cursor_integer(row, LEVEL_DEVICE)),
		.time = possible_instant(cursor_integer(row, LEVEL_TIME)),
		.allocated = mib_at(row, ALLOCATED),
		.reserved = mib_at(row, RESERVED),
	};
	VECTOR_PUSH(*writable_memory_levels(reading->records), level);
}

/* Sorts the levels, and closes the database. */
static enum read_result finish_levels(struct database *database)
{
	struct records *records = database->reading->records;
	enum read_result result = database_close(database, memory_levels_in(records).count > 0);
	records_sort_levels(records);
	return result;
}

enum read_result read_db_memory(struct reading *reading)
{
	struct database database;
	if (!database_open(&database, reading))
		return READ_FAILED;

	struct cursor row = database_scan(&database, "MEMORY_RECORD",
					  "component timestamp|time_stamp ?deviceId|device_id "
					  "totalReserved|total_reserved totalAllocated|total_allocated");
	while (cursor_next(&row))
		add_level(&row, cursor_interned(&row, COMPONENT));

	row = database_scan(&database, "NPU_MEM", "type timestampNs ?deviceId hbm ?allocated");
	while (cursor_next(&row))
		if (text_equal(cursor_string(&row, COMPONENT), "app"))
			add_level(&row, intern(reading->pool, "APP"));

	return finish_levels(&database);
}

static bool is_module_id(int64_t id)
{
	return id >= 0 && id < MODULE_LIMIT;
}

static void read_module_names(struct database *database, const char *names[MODULE_LIMIT])
{
	enum { ID, NAME };
	struct cursor row = database_scan(database, "ENUM_MODULE", "id name");

	while (cursor_next(&row)) {
		int64_t id = cursor_integer(&row, ID);
		if (is_module_id(id))
			names[id] = intern(database->reading->pool, cursor_text(&row, NAME));
	}
}

enum read_result read_db_module_memory(struct reading *reading)
{
	struct database database;
	if (!database_open(&database, reading))
		return READ_FAILED;

	const char *names[MODULE_LIMIT] = { 0 };
	read_module_names(&database, names);

	struct cursor row =
		database_scan(&database, "NPU_MODULE_MEM", "moduleId timestampNs ?deviceId totalReserved ?allocated");
	while (cursor_next(&row)) {
		int64_t id = cursor_integer(&row, COMPONENT);
		bool named = is_module_id(id) && names[id];
		add_level(&row, named ? names[id] : intern(reading->pool, cursor_text(&row, COMPONENT)));
	}

	return finish_levels(&database);
}

enum read_result read_db_allocations(struct reading *reading)
{
	struct database database;
	if (!database_open(&database, reading))
		return READ_FAILED;

	enum { NAME, DEVICE, START, END, SIZE };
	struct cursor row = database_scan(&database, "OP_MEMORY",
					  "name ?deviceId|device_id allocationTime|allocation_time "
					  "releaseTime|release_time size");

	while (cursor_next(&row)) {
		struct allocation allocation = {
			.name = cursor_interned(&row, NAME),
			.device = reading_device(reading, cursor_integer(&row, DEVICE)),
			.start = possible_instant(cursor_integer(&row, START)),
			.end = possible_instant(cursor_integer(&row, END)),
			.size = mib_at(&row, SIZE),
		};
		if (allocation.start != NONE && !isnan(allocation.size))
			VECTOR_PUSH(*writable_allocations(reading->records), allocation);
	}

	return database_close(&database, allocations_in(reading->records).count > 0);
}
