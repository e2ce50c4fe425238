/* Device memory from the profiler database: the allocators' and the modules' levels, and allocations. */
#include <math.h>

#include "base/text.h"
#include "read/readers.h"
#include "read/syntax/csv_file.h"
#include "read/syntax/database.h"
#include "records/memory.h"

static double size_at(const struct cursor *row, int column)
{
	double bytes = cursor_real(row, column);
	return bytes >= 0 ? bytes / MIB : NAN;
}

/* From a row of a name, a time, a device, and the reserved and allocated bytes. */
static void add_level(const struct cursor *row, const char *component)
{
	struct reading *reading = row->database->reading;
	if (component)
		VECTOR_PUSH(*writable_memory_levels(reading->records),
			    (struct memory_level){
				    intern(reading->pool, component), reading_device(reading, cursor_integer(row, 2)),
				    possible_instant(cursor_integer(row, 1)), size_at(row, 4), size_at(row, 3) });
}

enum read_result read_db_memory(struct reading *reading)
{
	struct database database;
	if (!database_open(&database, reading))
		return READ_FAILED;
	for (struct cursor row = database_scan(&database, "MEMORY_RECORD",
					       "component timestamp|time_stamp ?deviceId|device_id "
					       "totalReserved|total_reserved totalAllocated|total_allocated");
	     cursor_next(&row);)
		add_level(&row, cursor_string(&row, 0));
	for (struct cursor row = database_scan(&database, "NPU_MEM", "type timestampNs ?deviceId hbm ?allocated");
	     cursor_next(&row);)
		add_level(&row, text_equal(cursor_string(&row, 0), "app") ? "APP" : NULL);
	enum read_result result = database_close(&database, memory_levels_in(reading->records).count > 0);
	records_sort_levels(reading->records);
	return result;
}

enum read_result read_db_module_memory(struct reading *reading)
{
	enum { MODULE_LIMIT = 1024 };
	struct database database;
	const char *names[MODULE_LIMIT] = { 0 };
	if (!database_open(&database, reading))
		return READ_FAILED;
	for (struct cursor row = database_scan(&database, "ENUM_MODULE", "id name"); cursor_next(&row);)
		if ((uint64_t)cursor_integer(&row, 0) < MODULE_LIMIT)
			names[cursor_integer(&row, 0)] = intern(reading->pool, cursor_text(&row, 1));
	for (struct cursor row = database_scan(&database, "NPU_MODULE_MEM",
					       "moduleId timestampNs ?deviceId totalReserved ?allocated");
	     cursor_next(&row);) {
		uint64_t id = (uint64_t)cursor_integer(&row, 0);
		add_level(&row, id < MODULE_LIMIT && names[id] ? names[id] : cursor_text(&row, 0));
	}
	enum read_result result = database_close(&database, memory_levels_in(reading->records).count > 0);
	records_sort_levels(reading->records);
	return result;
}

enum read_result read_db_allocations(struct reading *reading)
{
	struct database database;
	if (!database_open(&database, reading))
		return READ_FAILED;
	for (struct cursor row = database_scan(
		     &database, "OP_MEMORY",
		     "name ?deviceId|device_id allocationTime|allocation_time releaseTime|release_time size");
	     cursor_next(&row);) {
		struct allocation allocation = { intern(reading->pool, cursor_string(&row, 0)),
						 reading_device(reading, cursor_integer(&row, 1)),
						 possible_instant(cursor_integer(&row, 2)),
						 possible_instant(cursor_integer(&row, 3)), size_at(&row, 4) };
		if (allocation.start != NONE && !isnan(allocation.size))
			VECTOR_PUSH(*writable_allocations(reading->records), allocation);
	}
	return database_close(&database, allocations_in(reading->records).count > 0);
}
