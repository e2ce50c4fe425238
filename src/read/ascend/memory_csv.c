/* Device memory from CSV files: the allocators' and the modules' levels, and allocations. */
#include <math.h>
#include <string.h>

#include "base/text.h"
#include "read/readers.h"
#include "read/shared/decimals.h"
#include "read/syntax/csv_file.h"
#include "records/memory.h"

/* Files of levels and of allocations both have these fields. */
enum { NAME, TIME, DEVICE, DEVICE_ID, COMMON_FIELD_COUNT };

enum { RESERVED = COMMON_FIELD_COUNT, ALLOCATED };
enum { SIZE = COMMON_FIELD_COUNT, RELEASE, DURATION };

/* The spelling of a size's header tells its unit. */
enum { IN_MB, IN_KB };

#define IN_EITHER_UNIT(name) [IN_MB] = name "(MB)", [IN_KB] = name "(KB)"

static const struct csv_field level_fields[] = {
	[NAME] = { .names = { "Component" }, .required = true },
	[TIME] = { .names = { "Timestamp(us)" }, .required = true, .numeric = true },
	[DEVICE] = { .names = { "Device Type", "Device" } },
	[DEVICE_ID] = { .names = { "Device_id" } },
	[RESERVED] = { .names = { IN_EITHER_UNIT("Total Reserved") }, .numeric = true },
	[ALLOCATED] = { .names = { IN_EITHER_UNIT("Total Allocated") }, .numeric = true },
};

static const struct csv_field allocation_fields[] = {
	[NAME] = { .names = { "Name" } },
	[TIME] = { .names = { "Allocation Time(us)" }, .numeric = true },
	[DEVICE] = { .names = { "Device Type", "Device" } },
	[DEVICE_ID] = { .names = { "Device_id" } },
	[SIZE] = { .names = { IN_EITHER_UNIT("Size") }, .required = true, .numeric = true },
	[RELEASE] = { .names = { "Release Time(us)" }, .numeric = true },
	[DURATION] = { .names = { "Duration(us)" }, .numeric = true },
};

/* NAN if the size is missing, or negative, which stands for an unknown one. */
static double read_mib(struct csv_file *file, size_t field)
{
	enum { AS_BILLIONTHS = 9 };

	int64_t billionths = csv_file_fixed(file, field, AS_BILLIONTHS);
	if (billionths < 0)
		return NAN;

	double size = (double)billionths / 1e9;
	return file->spellings[field] == IN_KB ? size / KIB : size;
}

/* A device is named as in "NPU:3", or else has a column for its number. */
static int64_t read_device(struct csv_file *file)
{
	const char *name = csv_file_text(file, DEVICE);
	const char *colon = name ? strchr(name, ':') : NULL;
	int64_t number = colon ? strtoll(colon + 1, NULL, 10) : csv_file_fixed(file, DEVICE_ID, 0);
	return reading_device(file->rows.reading, number);
}

static bool is_host_memory(const struct csv_file *file)
{
	const char *name = csv_file_text(file, DEVICE);
	return name && starts_with(name, "CPU");
}

static void take_level(struct csv_file *file, struct reading *reading)
{
	struct memory_level level = { .component = intern(reading->pool, csv_file_text(file, NAME)) };
	level.time = csv_file_instant(file, TIME);
	level.allocated = read_mib(file, ALLOCATED);
	level.reserved = read_mib(file, RESERVED);

	if (!level.component || is_total_label(level.component))
		csv_file_reject(file, _("no component, but perhaps a row of totals"));

	level.device = read_device(file);
	if (!file->row_bad && !is_host_memory(file))
		VECTOR_PUSH(*writable_memory_levels(reading->records), level);
}

enum read_result read_memory_csv(struct reading *reading)
{
	enum read_result result = csv_file_each(reading, level_fields, COUNT_OF(level_fields), take_level);
	records_sort_levels(reading->records);
	return result;
}

static void take_allocation(struct csv_file *file, struct reading *reading)
{
	struct allocation allocation = { .name = intern(reading->pool, csv_file_text(file, NAME)) };
	allocation.start = csv_file_instant(file, TIME);
	allocation.end = csv_file_instant(file, RELEASE);
	allocation.size = read_mib(file, SIZE);
	int64_t duration = possible_instant(csv_file_fixed(file, DURATION, US_AS_NS));
	allocation.device = read_device(file);
	if (file->row_bad || is_host_memory(file) || isnan(allocation.size))
		return;

	/* One with no start was made before the capture, and only its release was seen. */
	if (allocation.start == NONE)
		return;

	if (allocation.end == NONE && duration != NONE)
		allocation.end = allocation.start + duration;
	VECTOR_PUSH(*writable_allocations(reading->records), allocation);
}

enum read_result read_allocation_csv(struct reading *reading)
{
	return csv_file_each(reading, allocation_fields, COUNT_OF(allocation_fields), take_allocation);
}
