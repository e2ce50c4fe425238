/* step_trace_time.csv and cluster_step_trace_time.csv. Times are us, though no header says so. */

#include "base/ascii.h"
#include "base/number.h"
#include "read/readers.h"
#include "read/syntax/csv_file.h"

enum { STEP = PART_COUNT, DEVICE, OVERLAPPED, BUBBLE, PREPARING, RANK_FIELD_COUNT, TYPE = RANK_FIELD_COUNT, INDEX };

static const struct csv_field fields[] = {
	[PART_COMPUTING] = { { "Computing", "Computing(us)" }, .required = true, .numeric = true },
	[PART_COMMUNICATION] = { { "Communication(Not Overlapped)", "communication_not_overlapped" },
				 .required = true,
				 .numeric = true },
	[PART_FREE] = { { "Free", "Free(us)" }, .required = true, .numeric = true },
	[STEP] = { { "Step", "Step Id" } },
	[DEVICE] = { { "Device_id" } },
	[OVERLAPPED] = { { "Overlapped" }, .numeric = true },
	[BUBBLE] = { { "Bubble" }, .numeric = true },
	[PREPARING] = { { "Preparing" }, .numeric = true },
	[TYPE] = { { "Type" }, .required = true },
	[INDEX] = { { "Index" }, .required = true },
};

static int64_t side_time(struct csv_file *file, struct records *records, size_t field)
{
	return records_admit_signed_time(records, csv_file_fixed(file, field, 3));
}

static void read_step(struct csv_file *file, struct reading *reading, int64_t rank)
{
	struct step step = { .id = NONE, .rank = rank };
	const char *id = csv_file_text(file, STEP);
	if (id && !parse_integer(id, &step.id))
		csv_file_reject(file, _("\"%.40s\" is not a step number"), id);
	if (is_total_label(csv_file_text(file, DEVICE)))
		csv_file_reject(file, _("no step, but a row of totals"));
	step.device = reading_device(reading, csv_file_fixed(file, DEVICE, 0));
	for (size_t part = 0; part < PART_COUNT; part++) {
		step.parts[part] = without_rounding_slack(csv_file_fixed(file, part, 3));
		if (!file->row_bad && !records_admit_time(reading->records, step.parts[part]))
			csv_file_reject(file, _("%s is negative or impossibly long"), fields[part].names[0]);
	}
	step.overlapped = side_time(file, reading->records, OVERLAPPED);
	step.bubble = side_time(file, reading->records, BUBBLE);
	step.preparing = side_time(file, reading->records, PREPARING);
	size_t count = steps_in(reading->records).count;
	if (step.id == NONE && rank == NONE && count && steps_in(reading->records).items[count - 1].id != NONE)
		csv_file_reject(file, _("no step number after numbered steps, like a row of totals"));
	if (!file->row_bad)
		VECTOR_PUSH(*writable_steps(reading->records), step);
}

static enum read_result read_steps(struct reading *reading, bool cluster)
{
	struct csv_file file;
	if (!csv_file_open(&file, reading, fields, cluster ? COUNT_OF(fields) : RANK_FIELD_COUNT))
		return READ_FAILED;
	while (csv_file_next(&file)) {
		/* A `stage` row holds each column's maximum over some ranks, and is no rank. */
		const char *type = cluster ? csv_file_text(&file, TYPE) : NULL;
		if (!cluster)
			read_step(&file, reading, NONE);
		else if (type && ascii_casecmp(type, "rank") == 0)
			read_step(&file, reading, csv_file_fixed(&file, INDEX, 0));
	}
	csv_file_close(&file);
	if (steps_in(reading->records).count)
		return READ_DONE;
	reading_note(reading, SEVERITY_ERROR, _("no usable step below the header; file skipped"));
	return READ_FAILED;
}

enum read_result read_step_csv(struct reading *reading)
{
	return read_steps(reading, false);
}

enum read_result read_cluster_step_csv(struct reading *reading)
{
	return read_steps(reading, true);
}

bool looks_like_step_csv(struct reading *reading)
{
	return csv_file_has_fields(reading, fields, RANK_FIELD_COUNT);
}

bool looks_like_cluster_step_csv(struct reading *reading)
{
	return csv_file_has_fields(reading, fields, COUNT_OF(fields));
}
