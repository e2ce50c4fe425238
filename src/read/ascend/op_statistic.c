/* op_statistic*.csv: the whole capture's totals, one row per operator type and core. */
#include "read/readers.h"
#include "read/shared/decimals.h"
#include "read/shared/signatures.h"
#include "read/syntax/csv_file.h"

enum { TYPE, CORE, COUNT, TOTAL, SHORTEST, LONGEST, DEVICE };

/* The core is required: communication_statistic has the same columns but for it. */
static const struct csv_field fields[] = {
	[TYPE] = { .names = { "OP Type" }, .required = true },
	[CORE] = { .names = { "Core Type" }, .required = true },
	[COUNT] = { .names = { "Count" }, .required = true, .numeric = true },
	[TOTAL] = { .names = { "Total Time(us)" }, .required = true, .numeric = true },
	[SHORTEST] = { .names = { "Min Time(us)" }, .numeric = true },
	[LONGEST] = { .names = { "Max Time(us)" }, .numeric = true },
	[DEVICE] = { .names = { "Device_id" } },
};

static void take_total(struct csv_file *file, struct signatures *signatures)
{
	struct reading *reading = signatures->reading;
	const char *type = csv_file_text(file, TYPE);
	const char *core = csv_file_text(file, CORE);
	if (!core && (!type || is_total_label(type)))
		csv_file_reject(file, _("no operator, but perhaps a row of totals"));

	struct kernel_total total = { .calls = csv_file_fixed(file, COUNT, 0) };
	total.total = csv_file_fixed(file, TOTAL, US_AS_NS);
	total.shortest = possible_part(csv_file_fixed(file, SHORTEST, US_AS_NS), total.total);
	total.longest = possible_part(csv_file_fixed(file, LONGEST, US_AS_NS), total.total);
	total.device = reading_device(reading, csv_file_fixed(file, DEVICE, 0));
	if (!csv_file_admit_total(file, total.calls, total.total))
		return;

	const char *texts[SIGNATURE_TEXT_COUNT] = { [SIGNATURE_TYPE] = type, [SIGNATURE_CORE] = core };
	total.signature = signatures_add(signatures, texts);
	if (total.signature != NO_SIGNATURE)
		VECTOR_PUSH(*writable_kernel_totals(reading->records), total);
}

enum read_result read_op_statistic(struct reading *reading)
{
	struct csv_file file;
	if (!csv_file_open(&file, reading, fields, COUNT_OF(fields)))
		return READ_FAILED;

	struct signatures signatures = { .reading = reading };
	while (csv_file_next(&file))
		take_total(&file, &signatures);
	signatures_free(&signatures);

	bool spoilt = csv_file_spoilt(&file);
	csv_file_close(&file);
	return spoilt && !kernel_totals_in(reading->records).count ? READ_FAILED : READ_DONE;
}

bool looks_like_op_statistic(struct reading *reading)
{
	return csv_file_has_fields(reading, fields, COUNT_OF(fields));
}
