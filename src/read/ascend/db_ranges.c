/* The ranges that the user marked with mstx, from the profiler database. */
#include "read/ascend/db_launches.h"
#include "read/ascend/user_ranges.h"
#include "read/readers.h"

/* Both scans have their columns in this order. */
enum { NAME, START, END, TYPE };

/* Adds the rows of that type, which is NONE for a table that has no types. */
static void read_ranges(struct database *database, const char *table, const char *columns, int64_t type)
{
	struct cursor row = database_scan(database, table, columns);
	struct reading *reading = database->reading;

	while (cursor_next(&row)) {
		if (cursor_integer(&row, TYPE) != type)
			continue;

		struct range range = {
			.name = cursor_interned(&row, NAME),
			.start = cursor_integer(&row, START),
			.end = cursor_integer(&row, END),
			.device_start = NONE,
			.device_end = NONE,
		};
		records_add_range(reading->records, range);
	}
}

void read_mstx_events(struct database *database)
{
	read_ranges(database, "MSTX_EVENTS", "message startNs endNs ?type", NONE);
}

enum read_result read_db_ranges(struct reading *reading)
{
	struct database database;
	if (!database_open(&database, reading))
		return READ_FAILED;

	/* Where both tables have ranges, they are the same ones. */
	struct records *records = reading->records;
	if (!ranges_in(records).count)
		read_mstx_events(&database);
	if (!ranges_in(records).count)
		read_ranges(&database, "PYTORCH_API", "name startNs endNs ?type", API_MSTX);

	bool found = ranges_in(records).count > 0;
	if (found)
		read_db_launches(&database, records);
	return database_close(&database, found);
}
