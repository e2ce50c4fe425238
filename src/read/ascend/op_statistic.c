/* op_statistic*.csv: the whole capture's totals, one row per operator type and core. */
#include "read/readers.h"
#include "read/shared/signatures.h"
#include "read/syntax/csv_file.h"

enum { TYPE, CORE, COUNT, TOTAL, SHORTEST, LONGEST, DEVICE };

/* The core is required: communication_statistic has the same columns but for it. */
static const struct csv_field fields[] = {
	[TYPE] = { { "OP Type" }, .required = true },
	[CORE] = { { "Core Type" }, .required = true },
	[COUNT] = { { "Count" }, .required = true, .numeric = true },
	[TOTAL] = { { "Total Time(us)" }, .required = true, .numeric = true },
	[SHORTEST] = { { "Min Time(us)" }, .numeric = true },
	[LONGEST] = { { "Max Time(us)" }, .numeric = true },
	[DEVICE] = { { "Device_id" } },
};

static void read_total(struct csv_file *file, struct signatures *signatures)
{
	struct reading *reading = signatures->reading;
	const char *texts[SIGNATURE_TEXT_COUNT] = {
		[SIGNATURE_TYPE] = csv_file_text(file, TYPE), [SIGNATURE_CORE] = csv_file_text(file, CORE)
	};
	if (!texts[SIGNATURE_CORE] && (!texts[SIGNATURE_TYPE] || is_total_label(texts[SIGNATURE_TYPE])))
		csv_file_reject(file, _("no operator, but perhaps a row of totals"));
	struct kernel_total total = { .calls = csv_file_fixed(file, COUNT, 0) };
	total.total = csv_file_fixed(file, TOTAL, 3);
	total.shortest = possible_part(csv_file_fixed(file, SHORTEST, 3), total.total);
	total.longest = possible_part(csv_file_fixed(file, LONGEST, 3), total.total);
	total.device = reading_device(reading, csv_file_fixed(file, DEVICE, 0));
	if (csv_file_admit_total(file, total.calls, total.total) &&
	    (total.signature = signatures_add(signatures, texts)) != NO_SIGNATURE)
		VECTOR_PUSH(*writable_kernel_totals(reading->records), total);
}

enum read_result read_op_statistic(struct reading *reading)
{
	struct csv_file file;
	if (!csv_file_open(&file, reading, fields, COUNT_OF(fields)))
		return READ_FAILED;
	struct signatures signatures = { .reading = reading };
	while (csv_file_next(&file))
		read_total(&file, &signatures);
	signatures_free(&signatures);
	bool spoilt = csv_file_spoilt(&file);
	csv_file_close(&file);
	return spoilt && !kernel_totals_in(reading->records).count ? READ_FAILED : READ_DONE;
}

bool looks_like_op_statistic(struct reading *reading)
{
	return csv_file_has_fields(reading, fields, COUNT_OF(fields));
}
