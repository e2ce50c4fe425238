/* msprof's npu_mem*.csv: samples of the memory that the application and the whole device use. */
#include "base/ascii.h"
#include "read/readers.h"
#include "read/shared/decimals.h"
#include "read/syntax/csv_file.h"
#include "records/device.h"

enum { OWNER, TIME, DEVICE, DDR, HBM };

static const struct csv_field fields[] = {
	[OWNER] = { .names = { "event" }, .required = true },
	[TIME] = { .names = { "timestamp(us)" }, .required = true, .numeric = true },
	[DEVICE] = { .names = { "Device_id" } },
	[DDR] = { .names = { "ddr(KB)" }, .numeric = true },
	[HBM] = { .names = { "hbm(KB)" }, .numeric = true },
};

/* Completes a sample that has its time and device, and adds it if the row has that kind of memory. */
static void add_sample(struct csv_file *file, struct sample sample, size_t field, const char *memory)
{
	struct reading *reading = file->rows.reading;
	int64_t thousandths = csv_file_fixed(file, field, AS_THOUSANDTHS);
	if (thousandths == NONE)
		return;

	const char *owner = csv_file_text(file, OWNER);
	if (ascii_casecmp(owner, "app") == 0)
		owner = "APP";

	sample.name = intern_format(reading->pool, "%s/%s", owner, memory);
	sample.value = (double)thousandths / 1000;
	VECTOR_PUSH(*writable_samples(reading->records), sample);
}

static void take_samples(struct csv_file *file, struct reading *reading)
{
	struct sample sample = { .unit = "KB" };
	sample.time = possible_instant(csv_file_instant(file, TIME));
	sample.device = reading_device(reading, csv_file_fixed(file, DEVICE, 0));
	if (file->row_bad || !csv_file_text(file, OWNER))
		return;

	add_sample(file, sample, DDR, "DDR");
	add_sample(file, sample, HBM, "HBM");
}

enum read_result read_npu_memory_csv(struct reading *reading)
{
	return csv_file_each(reading, fields, COUNT_OF(fields), take_samples);
}
