/* msprof's fusion_op*.csv: one row for each operator that the graph compiler made of several. */
#include "base/number.h"
#include "read/readers.h"
#include "read/shared/decimals.h"
#include "read/syntax/csv_file.h"
#include "records/device.h"

enum { NAME, ORIGINALS, MODEL, DEVICE, SIZE_KIB, SIZE_BYTES };

static const struct csv_field fields[] = {
	[NAME] = { .names = { "Fusion Op" }, .required = true },
	[ORIGINALS] = { .names = { "Original Ops" }, .required = true },
	[MODEL] = { .names = { "Model Name", "Model ID" } },
	[DEVICE] = { .names = { "Device_id" } },
	[SIZE_KIB] = { .names = { "Memory Total(KB)" }, .numeric = true },
	[SIZE_BYTES] = { .names = { "Memory Total(Bytes)" }, .numeric = true },
};

static int64_t read_bytes(struct csv_file *file)
{
	/* The bounds of an instant also keep a size positive, and small enough to scale. */
	int64_t thousandths_of_kib = possible_instant(csv_file_fixed(file, SIZE_KIB, AS_THOUSANDTHS));
	if (thousandths_of_kib == NONE)
		return csv_file_fixed(file, SIZE_BYTES, 0);
	return scale_rounded(thousandths_of_kib, KIB, 1000);
}

static void take_fusion(struct csv_file *file, struct reading *reading)
{
	struct fusion fusion = {
		.model = intern(reading->pool, csv_file_text(file, MODEL)),
		.name = intern(reading->pool, csv_file_text(file, NAME)),
		.originals = intern(reading->pool, csv_file_text(file, ORIGINALS)),
	};
	fusion.device = reading_device(reading, csv_file_fixed(file, DEVICE, 0));
	fusion.bytes = read_bytes(file);

	VECTOR_PUSH(*writable_fusions(reading->records), fusion);
}

enum read_result read_fusion_csv(struct reading *reading)
{
	return csv_file_each(reading, fields, COUNT_OF(fields), take_fusion);
}

bool looks_like_fusion_csv(struct reading *reading)
{
	return csv_file_has_fields(reading, fields, COUNT_OF(fields));
}
