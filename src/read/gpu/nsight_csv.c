/* The reports of nsys stats: single kernels, and totals of kernels and of CUDA calls. */
#include <string.h>

#include "base/text.h"
#include "read/gpu/gpu.h"
#include "read/readers.h"
#include "read/shared/decimals.h"
#include "read/syntax/csv_file.h"
#include "read/syntax/lines.h"
#include "records/host.h"

/* The spelling of a time's header tells its unit. */
enum { IN_NS, IN_US, IN_MS, IN_SECONDS };

#define IN_ANY_UNIT(name) \
	[IN_NS] = name " (ns)", [IN_US] = name " (us)", [IN_MS] = name " (ms)", [IN_SECONDS] = name " (sec)"

static int64_t read_time(struct csv_file *file, size_t field)
{
	static const int decimals[CSV_SPELLING_LIMIT] = {
		[IN_NS] = 0,
		[IN_US] = US_AS_NS,
		[IN_MS] = MS_AS_NS,
		[IN_SECONDS] = SECONDS_AS_NS,
	};

	if (!csv_file_has(file, field))
		return NONE;
	return csv_file_fixed(file, field, decimals[file->spellings[field]]);
}

enum { START, DURATION, NAME, DEVICE, STREAM };

static const struct csv_field trace_fields[] = {
	[START] = { .names = { IN_ANY_UNIT("Start") }, .required = true, .numeric = true },
	[DURATION] = { .names = { IN_ANY_UNIT("Duration") }, .required = true, .numeric = true },
	[NAME] = { .names = { "Name" }, .required = true },
	[DEVICE] = { .names = { "Device" } },
	[STREAM] = { .names = { "Strm" } },
};

/* A device is named as in "NVIDIA A100 (3)". */
static int32_t device_number(const char *device)
{
	const char *bracket = device ? strrchr(device, '(') : NULL;
	return bracket ? small_id(strtoll(bracket + 1, NULL, 10)) : NO_ID;
}

static void take_kernel(struct csv_file *file, struct signatures *signatures)
{
	int64_t duration = read_time(file, DURATION);
	int64_t start = read_time(file, START);
	struct kernel kernel = bare_kernel(signatures->reading, start, duration, file->rows.start.offset);
	kernel.device = device_number(csv_file_text(file, DEVICE));
	kernel.stream = small_id(csv_file_fixed(file, STREAM, 0));

	const char *name = csv_file_text(file, NAME);
	bool is_memory_operation = name && starts_with(name, "[CUDA ");
	if (!file->row_bad && !is_memory_operation)
		gpu_add_kernel(signatures, name, kernel);
}

enum read_result read_nsight_trace(struct reading *reading)
{
	struct csv_file file;
	if (!csv_file_open(&file, reading, trace_fields, COUNT_OF(trace_fields)))
		return READ_FAILED;

	struct signatures signatures = { .reading = reading };
	while (csv_file_next(&file))
		take_kernel(&file, &signatures);
	signatures_free(&signatures);

	bool spoilt = csv_file_spoilt(&file);
	csv_file_close(&file);
	if (kernels_in(reading->records).count)
		return READ_DONE;
	return spoilt ? READ_FAILED : READ_ABSENT;
}

bool reread_nsight_trace(struct reading *reading, const struct kernel *kernel, field_sink *sink, void *context)
{
	struct csv_file file;
	if (!csv_file_open(&file, reading, trace_fields, COUNT_OF(trace_fields)))
		return false;

	bool same = csv_file_row_at(&file, kernel->place) && read_time(&file, START) == kernel->start;
	if (same)
		csv_file_give_row(&file, sink, context);

	csv_file_close(&file);
	return same;
}

enum { SUM_NAME, TOTAL, COUNT, SHORTEST, LONGEST, MEAN, SHARE };

static const struct csv_field sum_fields[] = {
	[SUM_NAME] = { .names = { "Name" }, .required = true },
	[TOTAL] = { .names = { IN_ANY_UNIT("Total Time") }, .required = true, .numeric = true },
	[COUNT] = { .names = { "Instances", "Num Calls" }, .required = true, .numeric = true },
	[SHORTEST] = { .names = { IN_ANY_UNIT("Min") }, .numeric = true },
	[LONGEST] = { .names = { IN_ANY_UNIT("Max") }, .numeric = true },

	/* The others may all be whole, so only these show whether "2.272" is in the thousands. */
	[MEAN] = { .names = { IN_ANY_UNIT("Avg") }, .numeric = true },
	[SHARE] = { .names = { "Time (%)" }, .numeric = true },
};

/* The figures of one row, for a kernel or a CUDA call. */
struct row_sums {
	const char *name;
	int64_t calls, total, shortest, longest;
};

/* False if the row is rejected. */
static bool read_sums(struct csv_file *file, struct row_sums *sums)
{
	sums->name = csv_file_text(file, SUM_NAME);
	sums->calls = csv_file_fixed(file, COUNT, 0);
	sums->total = read_time(file, TOTAL);
	sums->shortest = possible_part(read_time(file, SHORTEST), sums->total);
	sums->longest = possible_part(read_time(file, LONGEST), sums->total);

	if (!sums->name || is_total_label(sums->name))
		csv_file_reject(file, _("no name, but perhaps a row of totals"));
	return csv_file_admit_total(file, sums->calls, sums->total);
}

static void take_kernel_total(struct csv_file *file, struct signatures *signatures)
{
	struct row_sums sums;
	if (!read_sums(file, &sums))
		return;

	struct kernel_total total = {
		.signature = gpu_signature(signatures, sums.name),
		.device = NONE,
		.calls = sums.calls,
		.total = sums.total,
		.shortest = sums.shortest,
		.longest = sums.longest,
	};
	if (total.signature != NO_SIGNATURE)
		VECTOR_PUSH(*writable_kernel_totals(signatures->reading->records), total);
}

static void note_communication(struct reading *reading)
{
	const signatures_vector *signatures = writable_signatures(reading->records);
	int64_t communication = 0;
	EACH(total, kernel_totals_in(reading->records))
		if (signatures->items[total->signature].class == CLASS_COMMUNICATION)
			communication += total->total;

	if (communication)
		reading_note(reading, SEVERITY_INFO,
			     _("NCCL's kernels take %.3f ms in all, and are no operators; the report cuda_gpu_trace "
			       "has their calls"),
			     (double)communication / 1e6);
}

enum read_result read_nsight_kernel_sums(struct reading *reading)
{
	struct csv_file file;
	if (!csv_file_open(&file, reading, sum_fields, COUNT_OF(sum_fields)))
		return READ_FAILED;

	struct signatures signatures = { .reading = reading };
	while (csv_file_next(&file))
		take_kernel_total(&file, &signatures);
	signatures_free(&signatures);
	note_communication(reading);

	bool spoilt = csv_file_spoilt(&file);
	csv_file_close(&file);
	return spoilt && !kernel_totals_in(reading->records).count ? READ_FAILED : READ_DONE;
}

static void take_api_total(struct csv_file *file, struct reading *reading)
{
	struct row_sums sums;
	if (!read_sums(file, &sums))
		return;

	struct api_total total = {
		.level = intern(reading->pool, level_name(LEVEL_RUNTIME)),
		.name = gpu_api_name(reading->pool, sums.name),
		.calls = sums.calls,
		.total = sums.total,
		.longest = sums.longest,
	};
	VECTOR_PUSH(*writable_api_totals(reading->records), total);
}

enum read_result read_nsight_api_sums(struct reading *reading)
{
	return csv_file_each(reading, sum_fields, COUNT_OF(sum_fields), take_api_total);
}

bool starts_like_nsight_trace(const char *head)
{
	return csv_text_has_name(head, "CorrId") && csv_text_has_name(head, "GrdX");
}

static bool has_sums_by(const char *head, const char *title)
{
	return csv_text_has_name(head, "Total Time (") && csv_text_has_name(head, title);
}

/* The reports on NVTX ranges have the same figures. */
static bool is_header_of_kernel_sums(char *line)
{
	return has_sums_by(line, "Instances") && !csv_text_has_name(line, "Range");
}

bool starts_like_nsight_kernel_sums(const char *head)
{
	return any_line(head, is_header_of_kernel_sums);
}

bool starts_like_nsight_api_sums(const char *head)
{
	return has_sums_by(head, "Num Calls") && contains_any(head, "cuda cuLaunch cuMem cuModule");
}

bool starts_like_nsight_copy_sums(const char *head)
{
	return has_sums_by(head, "Operation") && strstr(head, "[CUDA mem");
}
