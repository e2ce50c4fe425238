/* The reports of nsys stats: single kernels, and totals of kernels and of CUDA calls. */
#include <string.h>

#include "base/text.h"
#include "read/gpu/gpu.h"
#include "read/readers.h"
#include "read/syntax/csv_file.h"
#include "records/host.h"

/* The spellings of a time are in the order of `decimals`. */
#define IN_UNITS(name) \
	{ \
		name " (ns)", name " (us)", name " (ms)", name " (sec)" \
	}

static int64_t read_time(struct csv_file *file, size_t field)
{
	static const int decimals[CSV_SPELLING_LIMIT] = { 0, 3, 6, 9 };
	return csv_file_has(file, field) ? csv_file_fixed(file, field, decimals[file->spellings[field]]) : NONE;
}

enum { START, DURATION, NAME, DEVICE, STREAM };

static const struct csv_field trace_fields[] = {
	[START] = { IN_UNITS("Start"), .required = true, .numeric = true },
	[DURATION] = { IN_UNITS("Duration"), .required = true, .numeric = true },
	[NAME] = { { "Name" }, .required = true },
	[DEVICE] = { { "Device" } },
	[STREAM] = { { "Strm" } },
};

enum read_result read_nsight_trace(struct reading *reading)
{
	struct csv_file file;
	if (!csv_file_open(&file, reading, trace_fields, COUNT_OF(trace_fields)))
		return READ_FAILED;
	struct signatures signatures = { .reading = reading };
	while (csv_file_next(&file)) {
		const char *name = csv_file_text(&file, NAME), *device = csv_file_text(&file, DEVICE);
		struct kernel kernel = bare_kernel(reading, read_time(&file, START), read_time(&file, DURATION),
						   file.rows.start.offset);
		kernel.device =
			device && strchr(device, '(') ? small_id(strtoll(strrchr(device, '(') + 1, NULL, 10)) : NO_ID;
		kernel.stream = small_id(csv_file_fixed(&file, STREAM, 0));
		if (!file.row_bad && !(name && starts_with(name, "[CUDA ")))
			gpu_add_kernel(&signatures, name, kernel);
	}
	signatures_free(&signatures);
	bool spoilt = csv_file_spoilt(&file);
	csv_file_close(&file);
	return kernels_in(reading->records).count ? READ_DONE : spoilt ? READ_FAILED : READ_ABSENT;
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

enum { SUM_NAME, TOTAL, COUNT, SHORTEST, LONGEST };

static const struct csv_field sum_fields[] = {
	[SUM_NAME] = { { "Name" }, .required = true },
	[TOTAL] = { IN_UNITS("Total Time"), .required = true, .numeric = true },
	[COUNT] = { { "Instances", "Num Calls" }, .required = true, .numeric = true },
	[SHORTEST] = { IN_UNITS("Min"), .numeric = true },
	[LONGEST] = { IN_UNITS("Max"), .numeric = true },
};

static bool take_sums(struct csv_file *file, struct kernel_total *total)
{
	*total = (struct kernel_total){ 0, NONE, csv_file_fixed(file, COUNT, 0), read_time(file, TOTAL) };
	total->shortest = possible_part(read_time(file, SHORTEST), total->total);
	total->longest = possible_part(read_time(file, LONGEST), total->total);
	if (!csv_file_text(file, SUM_NAME) || is_total_label(csv_file_text(file, SUM_NAME)))
		csv_file_reject(file, _("no name, but perhaps a row of totals"));
	return csv_file_admit_total(file, total->calls, total->total);
}

enum read_result read_nsight_kernel_sums(struct reading *reading)
{
	struct csv_file file;
	if (!csv_file_open(&file, reading, sum_fields, COUNT_OF(sum_fields)))
		return READ_FAILED;
	struct signatures signatures = { .reading = reading };
	for (struct kernel_total total; csv_file_next(&file);)
		if (take_sums(&file, &total) &&
		    (total.signature = gpu_signature(&signatures, csv_file_text(&file, SUM_NAME))) != NO_SIGNATURE)
			VECTOR_PUSH(*writable_kernel_totals(reading->records), total);
	int64_t communication = 0;
	EACH(total, kernel_totals_in(reading->records))
		communication += signatures_in(reading->records).items[total->signature].class == CLASS_COMMUNICATION ?
					 total->total :
					 0;
	if (communication)
		reading_note(reading, SEVERITY_INFO,
			     _("NCCL's kernels take %.3f ms in all, and are no operators; the report cuda_gpu_trace "
			       "has their calls"),
			     (double)communication / 1e6);
	signatures_free(&signatures);
	bool spoilt = csv_file_spoilt(&file);
	csv_file_close(&file);
	return spoilt && !kernel_totals_in(reading->records).count ? READ_FAILED : READ_DONE;
}

static void take_call(struct csv_file *file, struct reading *reading)
{
	struct kernel_total sums;
	if (take_sums(file, &sums))
		VECTOR_PUSH(*writable_api_totals(reading->records),
			    (struct api_total){ intern(reading->pool, level_name(LEVEL_RUNTIME)),
						gpu_api_name(reading->pool, csv_file_text(file, SUM_NAME)), sums.calls,
						sums.total, sums.longest });
}

enum read_result read_nsight_api_sums(struct reading *reading)
{
	return csv_file_each(reading, sum_fields, COUNT_OF(sum_fields), take_call);
}

bool starts_like_nsight_trace(const char *head)
{
	return strstr(head, "CorrId") && strstr(head, "GrdX");
}

bool starts_like_nsight_kernel_sums(const char *head)
{
	/* The reports on NVTX ranges have the same figures. */
	return strstr(head, "Total Time (") && strstr(head, "Instances") && !strstr(head, "Range");
}

bool starts_like_nsight_api_sums(const char *head)
{
	return strstr(head, "Total Time (") && strstr(head, "Num Calls") &&
	       contains_any(head, "cuda cuLaunch cuMem cuModule");
}

bool starts_like_nsight_copy_sums(const char *head)
{
	return strstr(head, "Total Time (") && strstr(head, "Operation") && strstr(head, "[CUDA mem");
}
