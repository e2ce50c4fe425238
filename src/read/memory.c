/* Device memory from the CSV files or the database: the allocators' levels, the modules' levels, and allocations. */
#include <math.h>
#include <string.h>

#include "base/sort.h"
#include "base/text.h"
#include "read/csv_file.h"
#include "read/database.h"
#include "read/readers.h"

enum { NAME, TIME, DEVICE, DEVICE_ID, FIRST_OWN };
enum { RESERVED = FIRST_OWN, ALLOCATED };
enum { SIZE = FIRST_OWN, RELEASE, DURATION };

/* clang-format off */
#define DEVICE_FIELDS { { "Device Type", "Device" } }, { { "Device_id" } }
/* clang-format on */

/* A size's first spelling is in MB, and its second in KB. */
static const struct csv_field level_fields[] = {
	{ { "Component" }, .required = true },
	{ { "Timestamp(us)" }, .required = true, .numeric = true },
	DEVICE_FIELDS,
	[RESERVED] = { { "Total Reserved(MB)", "Total Reserved(KB)" }, .numeric = true },
	[ALLOCATED] = { { "Total Allocated(MB)", "Total Allocated(KB)" }, .numeric = true },
};

static const struct csv_field allocation_fields[] = {
	{ { "Name" } },
	{ { "Allocation Time(us)" }, .numeric = true },
	DEVICE_FIELDS,
	[SIZE] = { { "Size(MB)", "Size(KB)" }, .required = true, .numeric = true },
	[RELEASE] = { { "Release Time(us)" }, .numeric = true },
	[DURATION] = { { "Duration(us)" }, .numeric = true },
};

/* A negative size stands for an unknown one. */
static double size_in(struct csv_file *file, size_t field)
{
	int64_t size = csv_file_fixed(file, field, 9);
	return size < 0 ? NAN : (double)size / 1e9 / (file->spellings[field] ? 1024 : 1);
}

/* From "NPU:3". False for the host's memory. */
static bool take_device(struct csv_file *file, int64_t *device)
{
	const char *text = csv_file_text(file, DEVICE), *colon = text ? strchr(text, ':') : NULL;
	*device = reading_device(file->rows.reading,
				 colon ? strtoll(colon + 1, NULL, 10) : csv_file_fixed(file, DEVICE_ID, 0));
	return !text || !starts_with(text, "CPU");
}

static void take_level(struct csv_file *file, struct reading *reading)
{
	struct memory_level level = { intern(reading->pool, csv_file_text(file, NAME)), NONE,
				      csv_file_instant(file, TIME), size_in(file, ALLOCATED), size_in(file, RESERVED) };
	if (!level.component || is_total_label(level.component))
		csv_file_reject(file, _("no component, but perhaps a row of totals"));
	if (take_device(file, &level.device) && !file->row_bad)
		VECTOR_PUSH(reading->records->levels, level);
}

static enum read_result put_in_order(struct records *records, enum read_result result)
{
	struct keyed *order = allocate(records->levels.count, sizeof(*order));
	for (size_t i = 0; i < records->levels.count; i++)
		order[i] = (struct keyed){ records->levels.items[i].time, i };
	sort_keyed(order, records->levels.count);
	VECTOR_REORDER(records->levels, order);
	free(order);
	return result;
}

enum read_result read_memory_csv(struct reading *reading)
{
	return put_in_order(reading->records, csv_file_each(reading, level_fields, COUNT_OF(level_fields), take_level));
}

/* One with no start was made before the capture, and only its release was seen. */
static void take_allocation(struct csv_file *file, struct reading *reading)
{
	struct allocation allocation = { intern(reading->pool, csv_file_text(file, NAME)), NONE,
					 csv_file_instant(file, TIME), csv_file_instant(file, RELEASE),
					 size_in(file, SIZE) };
	int64_t duration = possible_instant(csv_file_fixed(file, DURATION, 3));
	if (allocation.end == NONE && allocation.start != NONE && duration != NONE)
		allocation.end = allocation.start + duration;
	if (take_device(file, &allocation.device) && !file->row_bad && allocation.start != NONE &&
	    !isnan(allocation.size))
		VECTOR_PUSH(reading->records->allocations, allocation);
}

enum read_result read_allocation_csv(struct reading *reading)
{
	return csv_file_each(reading, allocation_fields, COUNT_OF(allocation_fields), take_allocation);
}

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
		VECTOR_PUSH(reading->records->levels,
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
	return put_in_order(reading->records, database_close(&database, reading->records->levels.count > 0));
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
	return put_in_order(reading->records, database_close(&database, reading->records->levels.count > 0));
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
			VECTOR_PUSH(reading->records->allocations, allocation);
	}
	return database_close(&database, reading->records->allocations.count > 0);
}
