/* Device memory from CSV files: the allocators' and the modules' levels, and allocations. */
#include <math.h>
#include <string.h>

#include "base/text.h"
#include "read/readers.h"
#include "read/syntax/csv_file.h"
#include "records/memory.h"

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
		VECTOR_PUSH(*writable_memory_levels(reading->records), level);
}

enum read_result read_memory_csv(struct reading *reading)
{
	enum read_result result = csv_file_each(reading, level_fields, COUNT_OF(level_fields), take_level);
	records_sort_levels(reading->records);
	return result;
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
		VECTOR_PUSH(*writable_allocations(reading->records), allocation);
}

enum read_result read_allocation_csv(struct reading *reading)
{
	return csv_file_each(reading, allocation_fields, COUNT_OF(allocation_fields), take_allocation);
}
