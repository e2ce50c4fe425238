/* The files that the Ascend profilers write for a job: torch_npu, MindSpore, msprof and msprof-analyze. */
#include "read/format.h"
#include "read/readers.h"
#include "read/shared/settings.h"

/* Settings. */

const struct file_format profiler_info_format = {
	.name = "profiler_info",
	.family = FAMILY_JOB,
	.stem = "profiler_info",
	.extension = ".json",
	.numbering = NUMBERS_RANK,
	.read_settings = read_profiler_info,
};

const struct file_format profiler_metadata_format = {
	.name = "profiler_metadata",
	.family = FAMILY_JOB,
	.stem = "profiler_metadata",
	.extension = ".json",
	.read_settings = read_profiler_metadata,
};

/* Steps, kernels and tasks. */

const struct file_format step_csv_format = {
	.name = "step_trace_time",
	.family = FAMILY_JOB,
	.stem = "step_trace_time",
	.extension = ".csv",
	.looks_like = looks_like_step_csv,
	.reports_steps = true,
	.readers[RECORDS_STEPS] = { .read = read_step_csv },
};

const struct file_format kernel_details_format = {
	.name = "kernel_details",
	.family = FAMILY_JOB,
	.stem = "kernel_details",
	.extension = ".csv",
	.looks_like = looks_like_kernel_csv,
	.readers[RECORDS_KERNELS] = { .read = read_kernel_csv, .reread = reread_kernel_csv },
};

const struct file_format op_summary_format = {
	.name = "op_summary",
	.family = FAMILY_JOB,
	.stem = "op_summary",
	.extension = ".csv",
	.numbering = NUMBERS_MSPROF,
	.looks_like = looks_like_kernel_csv,
	.warns_if_superseded = true,
	.readers[RECORDS_KERNELS] = { .read = read_kernel_csv, .reread = reread_kernel_csv },
};

const struct file_format op_statistic_format = {
	.name = "op_statistic",
	.family = FAMILY_JOB,
	.stem = "op_statistic",
	.extension = ".csv",
	.numbering = NUMBERS_MSPROF,
	.looks_like = looks_like_op_statistic,
	.readers[RECORDS_KERNELS] = { .read = read_op_statistic, .level = SOURCE_COARSE },
};

const struct file_format task_time_csv_format = {
	.name = "task_time",
	.family = FAMILY_JOB,
	.stem = "task_time",
	.extension = ".csv",
	.numbering = NUMBERS_MSPROF,
	.looks_like = looks_like_task_time_csv,
	.readers[RECORDS_TASKS] = { .read = read_task_time_csv },
};

const struct file_format task_time_trace_format = {
	.name = "task_time_timeline",
	.family = FAMILY_JOB,
	.stem = "task_time",
	.extension = ".json",
	.numbering = NUMBERS_MSPROF,
	.trace = true,
	.readers[RECORDS_TASKS] = { .read = read_trace_tasks },
};

const struct file_format step_trace_csv_format = {
	.name = "step_trace",
	.family = FAMILY_JOB,
	.stem = "step_trace",
	.extension = ".csv",
	.numbering = NUMBERS_MSPROF,
	.looks_like = looks_like_step_trace_csv,
	.readers[RECORDS_GRAPH_STEPS] = { .read = read_step_trace_csv },
};

const struct file_format step_trace_trace_format = {
	.name = "step_trace_timeline",
	.family = FAMILY_JOB,
	.stem = "step_trace",
	.extension = ".json",
	.numbering = NUMBERS_MSPROF,
	.trace = true,
	.readers[RECORDS_GRAPH_STEPS] = { .read = read_trace_graph_steps },
};

const struct file_format fusion_op_format = {
	.name = "fusion_op",
	.family = FAMILY_JOB,
	.stem = "fusion_op",
	.extension = ".csv",
	.numbering = NUMBERS_MSPROF,
	.looks_like = looks_like_fusion_csv,
	.readers[RECORDS_FUSIONS] = { .read = read_fusion_csv },
};

const struct file_format prof_rule_format = {
	.name = "prof_rule",
	.family = FAMILY_JOB,
	.stem = "prof_rule",
	.extension = ".json",
	.numbering = NUMBERS_MSPROF,
	.readers[RECORDS_VENDOR_ADVICE] = { .read = read_prof_rule },
};

/* Communication. */

const struct file_format communication_format = {
	.name = "communication",
	.family = FAMILY_JOB,
	.stem = "communication",
	.extension = ".json",
	.readers[RECORDS_COLLECTIVES] = { .read = read_communication_json },
};

const struct file_format communication_matrix_format = {
	.name = "communication_matrix",
	.family = FAMILY_JOB,
	.stem = "communication_matrix",
	.extension = ".json",
	.readers[RECORDS_LINKS] = { .read = read_matrix_json },
};

const struct file_format hccl_trace_format = {
	.name = "hccl_timeline",
	.family = FAMILY_JOB,
	.stem = "hccl",
	.extension = ".json",
	.numbering = NUMBERS_MSPROF,
	.trace = true,
	.readers[RECORDS_EXCHANGES] = { .read = read_trace_exchanges, .level = SOURCE_EXTRACT },
	.readers[RECORDS_SUBTASKS] = { .read = read_trace_subtasks, .level = SOURCE_EXTRACT },
};

/* The host's calls, user ranges and logs. */

const struct file_format api_statistic_format = {
	.name = "api_statistic",
	.family = FAMILY_JOB,
	.stem = "api_statistic",
	.extension = ".csv",
	.numbering = NUMBERS_MSPROF,
	.looks_like = looks_like_api_statistic,
	.turn = TURN_GENERIC_TABLE,
	.readers[RECORDS_API_TOTALS] = { .read = read_api_statistic },
};

const struct file_format msprof_tx_csv_format = {
	.name = "msprof_tx",
	.family = FAMILY_JOB,
	.stem = "msprof_tx",
	.extension = ".csv",
	.numbering = NUMBERS_MSPROF,
	.looks_like = looks_like_range_csv,
	.turn = TURN_GENERIC_TABLE,
	.readers[RECORDS_RANGES] = { .read = read_range_csv, .level = SOURCE_EXTRACT },
};

const struct file_format msprof_tx_trace_format = {
	.name = "msprof_tx_timeline",
	.family = FAMILY_JOB,
	.stem = "msprof_tx",
	.extension = ".json",
	.numbering = NUMBERS_MSPROF,
	.trace = true,
	.readers[RECORDS_RANGES] = { .read = read_trace_ranges, .level = SOURCE_TIMELINE },
};

const struct file_format plog_format = {
	.name = "plog",
	.family = FAMILY_HOST,
	.stem = "plog",
	.extension = ".log",
	.unlabelled = true,
	.readers[RECORDS_LOG_LINES] = { .read = read_plog },
};

/* Memory. */

const struct file_format operator_memory_format = {
	.name = "operator_memory",
	.family = FAMILY_JOB,
	.stem = "operator_memory",
	.extension = ".csv",
	.numbering = NUMBERS_MSPROF,
	.readers[RECORDS_ALLOCATIONS] = { .read = read_allocation_csv },
};

const struct file_format memory_record_format = {
	.name = "memory_record",
	.family = FAMILY_JOB,
	.stem = "memory_record",
	.extension = ".csv",
	.numbering = NUMBERS_MSPROF,
	.readers[RECORDS_MEMORY] = { .read = read_memory_csv },
};

const struct file_format module_memory_format = {
	.name = "npu_module_mem",
	.family = FAMILY_JOB,
	.stem = "npu_module_mem",
	.extension = ".csv",
	.numbering = NUMBERS_MSPROF,
	.readers[RECORDS_MODULE_MEMORY] = { .read = read_memory_csv },
};

const struct file_format npu_memory_format = {
	.name = "npu_mem",
	.family = FAMILY_JOB,
	.stem = "npu_mem",
	.extension = ".csv",
	.numbering = NUMBERS_MSPROF,
	.readers[RECORDS_SAMPLES] = { .read = read_npu_memory_csv, .level = SOURCE_PARTIAL },
};

/* The whole timeline, which the frameworks and msprof name differently. */

#define TIMELINE_READERS \
	.readers = { \
		[RECORDS_KERNELS] = { .read = read_trace_kernels, \
				      .reread = reread_trace_kernel, \
				      .level = SOURCE_TIMELINE }, \
		[RECORDS_EXCHANGES] = { .read = read_trace_exchanges, .level = SOURCE_TIMELINE }, \
		[RECORDS_SUBTASKS] = { .read = read_trace_subtasks, .level = SOURCE_TIMELINE }, \
		[RECORDS_TASKS] = { .read = read_trace_tasks, .level = SOURCE_TIMELINE }, \
		[RECORDS_GRAPH_STEPS] = { .read = read_trace_graph_steps, .level = SOURCE_TIMELINE }, \
		[RECORDS_SAMPLES] = { .read = read_trace_samples, .level = SOURCE_TIMELINE }, \
		[RECORDS_RANGES] = { .read = read_trace_ranges, .level = SOURCE_TIMELINE }, \
		[RECORDS_SPANS] = { .read = read_trace_spans, .level = SOURCE_TIMELINE }, \
	}

const struct file_format trace_view_format = {
	.name = "trace_view",
	.family = FAMILY_JOB,
	.stem = "trace_view",
	.extension = ".json",
	.looks_like = looks_like_trace,
	.turn = TURN_TRACE,
	.distinctive_stem = true,
	.trace = true,
	TIMELINE_READERS,
};

const struct file_format msprof_trace_format = {
	.name = "msprof_timeline",
	.family = FAMILY_JOB,
	.stem = "msprof",
	.extension = ".json",
	.numbering = NUMBERS_MSPROF,
	.looks_like = looks_like_trace,
	.trace = true,
	TIMELINE_READERS,
};

/* The profiler database, which each framework names differently. A renamed one is taken as msprof's. */

#define PROFILER_DATABASE_READERS \
	.readers = { \
		[RECORDS_KERNELS] = { .read = read_db_kernels, .reread = reread_db_kernel, .level = SOURCE_DATABASE }, \
		[RECORDS_EXCHANGES] = { .read = read_db_exchanges, .level = SOURCE_DATABASE }, \
		[RECORDS_SUBTASKS] = { .read = read_db_subtasks, .level = SOURCE_DATABASE }, \
		[RECORDS_TASKS] = { .read = read_db_tasks, .level = SOURCE_DATABASE }, \
		[RECORDS_SAMPLES] = { .read = read_db_samples, .level = SOURCE_DATABASE }, \
		[RECORDS_RANGES] = { .read = read_db_ranges, .level = SOURCE_DATABASE }, \
		[RECORDS_SPANS] = { .read = read_db_spans, .level = SOURCE_DATABASE }, \
		[RECORDS_MEMORY] = { .read = read_db_memory, .level = SOURCE_DATABASE }, \
		[RECORDS_MODULE_MEMORY] = { .read = read_db_module_memory, .level = SOURCE_DATABASE }, \
		[RECORDS_ALLOCATIONS] = { .read = read_db_allocations, .level = SOURCE_DATABASE }, \
	}

const struct file_format pytorch_db_format = {
	.name = "pytorch_db",
	.family = FAMILY_JOB,
	.stem = "ascend_pytorch_profiler",
	.extension = ".db",
	.numbering = NUMBERS_RANK,
	.looks_like = looks_like_profiler_db,
	.profiler_database = true,
	PROFILER_DATABASE_READERS,
};

const struct file_format mindspore_db_format = {
	.name = "mindspore_db",
	.family = FAMILY_JOB,
	.stem = "ascend_mindspore_profiler",
	.extension = ".db",
	.numbering = NUMBERS_RANK,
	.looks_like = looks_like_profiler_db,
	.profiler_database = true,
	PROFILER_DATABASE_READERS,
};

const struct file_format msprof_db_format = {
	.name = "msprof_db",
	.family = FAMILY_JOB,
	.stem = "msprof",
	.extension = ".db",
	.numbering = NUMBERS_MSPROF,
	.looks_like = looks_like_profiler_db,
	.turn = TURN_PROFILER_DATABASE,
	.profiler_database = true,
	PROFILER_DATABASE_READERS,
};

/* The database of steps and communication, under its two names. */

#define ANALYSIS_DATABASE_READERS \
	.readers = { \
		[RECORDS_STEPS] = { .read = read_db_steps, .level = SOURCE_DATABASE }, \
		[RECORDS_COLLECTIVES] = { .read = read_db_collectives, .level = SOURCE_DATABASE }, \
		[RECORDS_LINKS] = { .read = read_db_links, .level = SOURCE_DATABASE }, \
	}

const struct file_format analysis_db_format = {
	.name = "analysis_db",
	.family = FAMILY_JOB,
	.stem = "analysis",
	.extension = ".db",
	.looks_like = looks_like_analysis_db,
	.turn = TURN_DATABASE,
	.reports_steps = true,
	ANALYSIS_DATABASE_READERS,
};

const struct file_format communication_db_format = {
	.name = "communication_db",
	.family = FAMILY_JOB,
	.stem = "communication_analyzer",
	.extension = ".db",
	ANALYSIS_DATABASE_READERS,
};

/* The output of msprof-analyze. */

const struct file_format cluster_step_csv_format = {
	.name = "cluster_step_trace_time",
	.family = FAMILY_JOB,
	.stem = "cluster_step_trace_time",
	.extension = ".csv",
	.looks_like = looks_like_cluster_step_csv,
	.turn = TURN_EXTENDED_TABLE,
	.cluster_output = true,
	.readers[RECORDS_STEPS] = { .read = read_cluster_step_csv, .level = SOURCE_CLUSTER },
};

const struct file_format cluster_communication_format = {
	.name = "cluster_communication",
	.family = FAMILY_JOB,
	.stem = "cluster_communication",
	.extension = ".json",
	.cluster_output = true,
	.readers[RECORDS_COLLECTIVES] = { .read = read_cluster_communication_json, .level = SOURCE_CLUSTER },
};

const struct file_format cluster_matrix_format = {
	.name = "cluster_communication_matrix",
	.family = FAMILY_JOB,
	.stem = "cluster_communication_matrix",
	.extension = ".json",
	.cluster_output = true,
	.readers[RECORDS_LINKS] = { .read = read_cluster_matrix_json, .level = SOURCE_CLUSTER },
};

const struct file_format cluster_db_format = {
	.name = "cluster_db",
	.family = FAMILY_JOB,
	.stem = "cluster_analysis",
	.extension = ".db",
	.looks_like = looks_like_cluster_db,
	.turn = TURN_DATABASE,
	.cluster_output = true,
	.readers[RECORDS_STEPS] = { .read = read_cluster_db_steps, .level = SOURCE_CLUSTER },
	.readers[RECORDS_COLLECTIVES] = { .read = read_cluster_db_collectives, .level = SOURCE_CLUSTER },
	.readers[RECORDS_LINKS] = { .read = read_cluster_db_links, .level = SOURCE_CLUSTER },
};

/* Files that are listed, but give no records. */

const struct file_format communication_group_format = {
	.name = "communication_group",
	.family = FAMILY_JOB,
	.stem = "communication_group",
	.extension = ".json",
};

const struct file_format communication_statistic_format = {
	.name = "communication_statistic",
	.family = FAMILY_JOB,
	.stem = "communication_statistic",
	.extension = ".csv",
	.numbering = NUMBERS_MSPROF,
};

const struct file_format operator_details_format = {
	.name = "operator_details",
	.family = FAMILY_JOB,
	.stem = "operator_details",
	.extension = ".csv",
};

const struct file_format l2_cache_format = {
	.name = "l2_cache",
	.family = FAMILY_JOB,
	.stem = "l2_cache",
	.extension = ".csv",
	.numbering = NUMBERS_MSPROF,
};
