/* Recognising a file, and what its name says about it. */
#pragma once

#include "read/reading.h"

enum file_kind {
	FILE_PROFILER_INFO,
	FILE_PROFILER_METADATA,
	FILE_STEP_CSV,
	FILE_CLUSTER_STEP_CSV,
	FILE_KERNEL_DETAILS,
	FILE_OP_SUMMARY,
	FILE_OP_STATISTIC,
	FILE_COMMUNICATION,
	FILE_COMMUNICATION_MATRIX,
	FILE_CLUSTER_COMMUNICATION,
	FILE_CLUSTER_MATRIX,
	FILE_COMMUNICATION_GROUP,
	FILE_TRACE_VIEW,
	FILE_MSPROF_TRACE,
	FILE_MSPROF_TX_CSV,
	FILE_MSPROF_TX_TRACE,
	FILE_ANALYSIS_DB,
	FILE_COMMUNICATION_DB,
	FILE_PYTORCH_DB,
	FILE_MINDSPORE_DB,
	FILE_MSPROF_DB,
	FILE_CLUSTER_DB,
	FILE_TASK_TIME_CSV,
	FILE_TASK_TIME_TRACE,
	FILE_STEP_TRACE_CSV,
	FILE_STEP_TRACE_TRACE,
	FILE_HCCL_TRACE,
	FILE_FUSION_OP,
	FILE_PROF_RULE,
	FILE_API_STATISTIC,
	FILE_COMMUNICATION_STATISTIC,
	FILE_OPERATOR_DETAILS,
	FILE_OPERATOR_MEMORY,
	FILE_MEMORY_RECORD,
	FILE_MODULE_MEMORY,
	FILE_NPU_MEMORY,
	FILE_L2_CACHE,
	/* These are of a job on GPUs. */
	FILE_KINETO,
	FILE_NSIGHT_DB,
	FILE_NSIGHT_TRACE,
	FILE_NSIGHT_KERNEL_SUMS,
	FILE_NSIGHT_API_SUMS,
	FILE_NSIGHT_COPY_SUMS,
	/* These are msopprof's, and like those after them each stands alone. */
	FILE_INSTRUCTIONS,
	FILE_CODE_LINES,
	FILE_CORE_TRACE,
	FILE_SIMULATOR_TRACE,
	FILE_METRICS,
	FILE_VISUALIZE_DATA,
	/* These are about the host. */
	FILE_PLOG,
	FILE_FTRACE,
	FILE_PERF_REPORT,
	FILE_PERF_STAT,
	FILE_PERF_SCRIPT,
	FILE_PERF_DATA,
	FILE_VTUNE_FUNCTIONS,
	FILE_VTUNE_SUMMARY,
	FILE_UPROF_REPORT,
	FILE_UPROF_TIMECHART,
	FILE_FOLDED_STACKS,
	/* These are closed: only their own tools read them. */
	FILE_NSIGHT_REPORT,
	FILE_TRACE_DAT,
	FILE_VTUNE_RESULT,
	FILE_UPROF_SESSION,
	FILE_OTHER_CSV,
	FILE_KIND_COUNT,
};

struct data_file {
	const char *path;
	enum file_kind kind;
	int64_t bytes, changed_at; /* the latter is ns since the epoch */
	bool superseded; /* another file of the capture holds the same data, and is read instead */

	/* From the name, or NONE. */
	int64_t rank, device, model, iteration, slice, exported_at;
	const char *label; /* the rest of the name, such as "_old" in op_summary_old.csv; never NULL */
};

/* Fills in all but the size and time. False if the name says nothing. */
bool data_file_recognise(struct data_file *file, const char *path, struct text_pool *pool);

/* For a file that the user named: lets its content decide where its name does not. */
bool data_file_recognise_content(struct data_file *file, struct reading *reading);
/* For the files of other tools: whether one of that name is worth a look, and that look at its first bytes. */
bool data_file_may_be_foreign(const char *name);
bool data_file_recognise_start(struct data_file *file, const struct reading *reading);

const char *file_kind_name(enum file_kind kind);
const char *file_kind_extension(enum file_kind kind);
bool file_kind_is_trace(enum file_kind kind);
bool file_kind_is_gpu(enum file_kind kind);
/* Known by its content alone. */
bool file_kind_is_foreign(enum file_kind kind);
enum family file_kind_family(enum file_kind kind);
bool data_file_is_csv(const struct data_file *file);
bool path_is_csv(const char *path);
