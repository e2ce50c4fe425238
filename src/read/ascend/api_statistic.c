/* api_statistic*.csv: the whole capture's CANN calls, one row per level and name. */
#include "read/readers.h"
#include "read/shared/decimals.h"
#include "read/syntax/csv_file.h"
#include "records/host.h"

enum { LEVEL, NAME, TOTAL, COUNT, LONGEST };

static const struct csv_field fields[] = {
	[LEVEL] = { .names = { "Level" }, .required = true },
	[NAME] = { .names = { "API Name" }, .required = true },
	[TOTAL] = { .names = { "Time(us)" }, .required = true, .numeric = true },
	[COUNT] = { .names = { "Count" }, .required = true, .numeric = true },
	[LONGEST] = { .names = { "Max(us)" }, .numeric = true },
};

static void take_total(struct csv_file *file, struct reading *reading)
{
	struct api_total total = {
		.level = intern(reading->pool, csv_file_text(file, LEVEL)),
		.name = intern(reading->pool, csv_file_text(file, NAME)),
	};
	total.calls = csv_file_fixed(file, COUNT, 0);
	total.total = csv_file_fixed(file, TOTAL, US_AS_NS);
	total.longest = possible_part(csv_file_fixed(file, LONGEST, US_AS_NS), total.total);

	if (!total.level || !total.name)
		csv_file_reject(file, _("no level or name, but perhaps a row of totals"));
	if (csv_file_admit_total(file, total.calls, total.total))
		VECTOR_PUSH(*writable_api_totals(reading->records), total);
}

enum read_result read_api_statistic(struct reading *reading)
{
	return csv_file_each(reading, fields, COUNT_OF(fields), take_total);
}

bool looks_like_api_statistic(struct reading *reading)
{
	return csv_file_has_fields(reading, fields, COUNT_OF(fields));
}
