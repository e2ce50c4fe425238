/* The files of a job on GPUs: PyTorch's Kineto trace, and the reports and exports of Nsight Systems. */
#include "read/format.h"
#include "read/readers.h"
#include "read/shared/settings.h"

const struct file_format kineto_format = {
	.name = "kineto_timeline",
	.family = FAMILY_JOB,
	.extension = ".json",
	.foreign = true,
	.starts_like = starts_like_kineto,
	.looks_like = looks_like_kineto,
	.trace = true,
	.gpu = true,
	.read_settings = read_kineto_identity,
	.readers[RECORDS_KERNELS] = { .read = read_kineto_kernels,
				      .reread = reread_trace_kernel,
				      .level = SOURCE_TIMELINE },
	.readers[RECORDS_SPANS] = { .read = read_trace_spans, .level = SOURCE_TIMELINE },
};

/* The exports of one report, BASE.sqlite and BASE_*.csv, form one capture with it. */
static const char *const nsight_label_ends[] = {
	"_cuda_gpu_",	  "_cuda_api_", "_gpukernsum", "_gputrace", "_cudaapisum",
	"_gpumemtimesum", ".sqlite",	".nsys-rep",   ".qdrep",    NULL,
};

const struct file_format nsight_db_format = {
	.name = "nsys_db",
	.family = FAMILY_JOB,
	.extension = ".sqlite",
	.foreign = true,
	.starts_like = starts_like_sqlite,
	.looks_like = looks_like_nsight_db,
	.other_extensions = ".db",
	.label_ends = nsight_label_ends,
	.gpu = true,
	.readers[RECORDS_KERNELS] = { .read = read_nsight_kernels,
				      .reread = reread_nsight_kernel,
				      .level = SOURCE_TIMELINE },
	.readers[RECORDS_SPANS] = { .read = read_nsight_spans, .level = SOURCE_TIMELINE },
};

const struct file_format nsight_trace_format = {
	.name = "nsys_gpu_trace",
	.family = FAMILY_JOB,
	.extension = ".csv",
	.foreign = true,
	.starts_like = starts_like_nsight_trace,
	.label_ends = nsight_label_ends,
	.gpu = true,
	.readers[RECORDS_KERNELS] = { .read = read_nsight_trace,
				      .reread = reread_nsight_trace,
				      .level = SOURCE_TIMELINE },
};

const struct file_format nsight_kernel_sums_format = {
	.name = "nsys_kernel_sum",
	.family = FAMILY_JOB,
	.extension = ".csv",
	.foreign = true,
	.starts_like = starts_like_nsight_kernel_sums,
	.label_ends = nsight_label_ends,
	.gpu = true,
	.readers[RECORDS_KERNELS] = { .read = read_nsight_kernel_sums, .level = SOURCE_PARTIAL },
};

const struct file_format nsight_api_sums_format = {
	.name = "nsys_api_sum",
	.family = FAMILY_JOB,
	.extension = ".csv",
	.foreign = true,
	.starts_like = starts_like_nsight_api_sums,
	.label_ends = nsight_label_ends,
	.gpu = true,
	.readers[RECORDS_API_TOTALS] = { .read = read_nsight_api_sums },
};

const struct file_format nsight_copy_sums_format = {
	.name = "nsys_copy_sum",
	.family = FAMILY_JOB,
	.extension = ".csv",
	.foreign = true,
	.starts_like = starts_like_nsight_copy_sums,
	.label_ends = nsight_label_ends,
	.gpu = true,
};

/* Without an export it says nothing of a job, so it is kept with the host's files. */
const struct file_format nsight_report_format = {
	.name = "nsys_report",
	.family = FAMILY_HOST,
	.extension = ".nsys-rep",
	.foreign = true,
	.magic = "NVIDIA Tegra Profiler Report",
	.other_extensions = ".qdrep",
	.label_ends = nsight_label_ends,
	.export_command = "nsys export --type sqlite -o $S.sqlite $F",
};
