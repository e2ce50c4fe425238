/* msprof_tx*.csv: one row for each range that the user marked. */
#include "read/readers.h"
#include "read/syntax/csv_file.h"
#include "records/host.h"

enum { NAME, START, END, DEVICE_START, DEVICE_END };

static const struct csv_field fields[] = {
	[NAME] = { .names = { "message" }, .required = true },
	[START] = { .names = { "Start_time(us)" }, .required = true, .numeric = true },
	[END] = { .names = { "End_time(us)" }, .numeric = true },
	[DEVICE_START] = { .names = { "Device Start_time(us)" }, .numeric = true },
	[DEVICE_END] = { .names = { "Device End_time(us)" }, .numeric = true },
};

static void take_range(struct csv_file *file, struct reading *reading)
{
	struct range range = { .name = intern(reading->pool, csv_file_text(file, NAME)) };
	range.start = possible_instant(csv_file_instant(file, START));
	range.end = possible_instant(csv_file_instant(file, END));
	range.device_start = possible_instant(csv_file_instant(file, DEVICE_START));
	range.device_end = possible_instant(csv_file_instant(file, DEVICE_END));

	if (!file->row_bad)
		records_add_range(reading->records, range);
}

enum read_result read_range_csv(struct reading *reading)
{
	return csv_file_each(reading, fields, COUNT_OF(fields), take_range);
}

bool looks_like_range_csv(struct reading *reading)
{
	return csv_file_has_fields(reading, fields, COUNT_OF(fields));
}
