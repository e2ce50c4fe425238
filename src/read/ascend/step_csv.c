/* step_trace_time.csv and cluster_step_trace_time.csv. Times are us, though no header says so. */
#include "base/ascii.h"
#include "base/number.h"
#include "read/readers.h"
#include "read/shared/decimals.h"
#include "read/syntax/csv_file.h"

/* The fields of a rank's file start with the parts of a step. A cluster's file has two more. */
enum { STEP = PART_COUNT, DEVICE, OVERLAPPED, BUBBLE, PREPARING, RANK_FIELD_COUNT };
enum { TYPE = RANK_FIELD_COUNT, INDEX };

static const struct csv_field fields[] = {
	[PART_COMPUTING] = { .names = { "Computing", "Computing(us)" }, .required = true, .numeric = true },
	[PART_COMMUNICATION] = { .names = { "Communication(Not Overlapped)", "communication_not_overlapped" },
				 .required = true,
				 .numeric = true },
	[PART_FREE] = { .names = { "Free", "Free(us)" }, .required = true, .numeric = true },
	[STEP] = { .names = { "Step", "Step Id" } },
	[DEVICE] = { .names = { "Device_id" } },
	[OVERLAPPED] = { .names = { "Overlapped" }, .numeric = true },
	[BUBBLE] = { .names = { "Bubble" }, .numeric = true },
	[PREPARING] = { .names = { "Preparing" }, .numeric = true },
	[TYPE] = { .names = { "Type" }, .required = true },
	[INDEX] = { .names = { "Index" }, .required = true },
};

static int64_t optional_time(struct csv_file *file, struct records *records, size_t field)
{
	return records_admit_signed_time(records, csv_file_fixed(file, field, US_AS_NS));
}

static void read_times(struct csv_file *file, struct records *records, struct step *step)
{
	for (size_t part = 0; part < PART_COUNT; part++) {
		step->parts[part] = without_rounding_slack(csv_file_fixed(file, part, US_AS_NS));
		if (!file->row_bad && !records_admit_time(records, step->parts[part]))
			csv_file_reject(file, _("%s is negative or impossibly long"), fields[part].names[0]);
	}

	step->overlapped = optional_time(file, records, OVERLAPPED);
	step->bubble = optional_time(file, records, BUBBLE);
	step->preparing = optional_time(file, records, PREPARING);
}

static void take_step(struct csv_file *file, struct reading *reading, int64_t rank)
{
	struct step step = { .id = NONE, .rank = rank };
	const char *id = csv_file_text(file, STEP);
	if (id && !parse_integer(id, &step.id))
		csv_file_reject(file, _("\"%.40s\" is not a step number"), id);
	if (is_total_label(csv_file_text(file, DEVICE)))
		csv_file_reject(file, _("no step, but a row of totals"));

	step.device = reading_device(reading, csv_file_fixed(file, DEVICE, 0));
	read_times(file, reading->records, &step);

	steps_vector *steps = writable_steps(reading->records);
	bool after_numbered = steps->count && steps->items[steps->count - 1].id != NONE;
	if (step.id == NONE && rank == NONE && after_numbered)
		csv_file_reject(file, _("no step number after numbered steps, like a row of totals"));

	if (!file->row_bad)
		VECTOR_PUSH(*steps, step);
}

/* A `stage` row holds each column's maximum over some ranks, and is no rank. */
static bool is_rank_row(const struct csv_file *file)
{
	const char *type = csv_file_text(file, TYPE);
	return type && ascii_casecmp(type, "rank") == 0;
}

static enum read_result read_steps(struct reading *reading, bool cluster)
{
	struct csv_file file;
	if (!csv_file_open(&file, reading, fields, cluster ? COUNT_OF(fields) : RANK_FIELD_COUNT))
		return READ_FAILED;

	while (csv_file_next(&file)) {
		if (!cluster)
			take_step(&file, reading, NONE);
		else if (is_rank_row(&file))
			take_step(&file, reading, csv_file_fixed(&file, INDEX, 0));
	}
	csv_file_close(&file);

	if (!steps_in(reading->records).count) {
		reading_note(reading, SEVERITY_ERROR, _("no usable step below the header; file skipped"));
		return READ_FAILED;
	}
	return READ_DONE;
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
