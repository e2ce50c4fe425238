#include "model/sources.h"

#include "model/derive.h"
#include "read/readers.h"
#include "scan/digest_file.h"

/* Each framework has its own name for the one database, and msprof its own for the one trace. */
#define IN_DATABASE(kind, ...) \
	{ kind, FILE_PYTORCH_DB, __VA_ARGS__ }, { kind, FILE_MINDSPORE_DB, __VA_ARGS__ }, \
	{ \
		kind, FILE_MSPROF_DB, __VA_ARGS__ \
	}
#define IN_TRACE(kind, ...) \
	{ kind, FILE_TRACE_VIEW, __VA_ARGS__ }, \
	{ \
		kind, FILE_MSPROF_TRACE, __VA_ARGS__ \
	}

const struct source sources[] = {
	{ RECORDS_STEPS, FILE_STEP_CSV, read_step_csv },
	{ RECORDS_STEPS, FILE_ANALYSIS_DB, read_db_steps },
	{ RECORDS_STEPS, FILE_COMMUNICATION_DB, read_db_steps },
	{ RECORDS_STEPS, FILE_CLUSTER_STEP_CSV, read_cluster_step_csv },
	{ RECORDS_STEPS, FILE_CLUSTER_DB, read_cluster_db_steps },
	{ RECORDS_STEPS, .from = RECORDS_KERNELS, .derive = derive_steps },

	{ RECORDS_KERNELS, FILE_KERNEL_DETAILS, read_kernel_csv, reread_kernel_csv },
	{ RECORDS_KERNELS, FILE_OP_SUMMARY, read_kernel_csv, reread_kernel_csv },
	IN_DATABASE(RECORDS_KERNELS, read_db_kernels, reread_db_kernel),
	IN_TRACE(RECORDS_KERNELS, read_trace_kernels, reread_trace_kernel),
	{ RECORDS_KERNELS, FILE_KINETO, read_kineto_kernels, reread_trace_kernel },
	{ RECORDS_KERNELS, FILE_NSIGHT_DB, read_nsight_kernels, reread_nsight_kernel },
	{ RECORDS_KERNELS, FILE_NSIGHT_TRACE, read_nsight_trace, reread_nsight_trace },
	{ RECORDS_KERNELS, FILE_NSIGHT_KERNEL_SUMS, read_nsight_kernel_sums },
	{ RECORDS_KERNELS, FILE_OP_STATISTIC, read_op_statistic },

	{ RECORDS_COLLECTIVES, FILE_COMMUNICATION, read_communication_json },
	{ RECORDS_COLLECTIVES, FILE_ANALYSIS_DB, read_db_collectives },
	{ RECORDS_COLLECTIVES, FILE_COMMUNICATION_DB, read_db_collectives },
	{ RECORDS_COLLECTIVES, FILE_CLUSTER_COMMUNICATION, read_cluster_communication_json },
	{ RECORDS_COLLECTIVES, FILE_CLUSTER_DB, read_cluster_db_collectives },
	{ RECORDS_COLLECTIVES, .from = RECORDS_KERNELS, .derive = derive_collectives },

	IN_DATABASE(RECORDS_EXCHANGES, read_db_exchanges),
	{ RECORDS_EXCHANGES, FILE_HCCL_TRACE, read_trace_exchanges },
	IN_TRACE(RECORDS_EXCHANGES, read_trace_exchanges),

	{ RECORDS_LINKS, FILE_COMMUNICATION_MATRIX, read_matrix_json },
	{ RECORDS_LINKS, FILE_ANALYSIS_DB, read_db_links },
	{ RECORDS_LINKS, FILE_COMMUNICATION_DB, read_db_links },
	{ RECORDS_LINKS, FILE_CLUSTER_MATRIX, read_cluster_matrix_json },
	{ RECORDS_LINKS, FILE_CLUSTER_DB, read_cluster_db_links },
	{ RECORDS_LINKS, .from = RECORDS_EXCHANGES, .derive = derive_links },

	{ RECORDS_LOG_LINES, FILE_PLOG, read_plog },

	{ RECORDS_TASKS, FILE_TASK_TIME_CSV, read_task_time_csv },
	{ RECORDS_TASKS, FILE_TASK_TIME_TRACE, read_trace_tasks },
	IN_DATABASE(RECORDS_TASKS, read_db_tasks),
	IN_TRACE(RECORDS_TASKS, read_trace_tasks),

	{ RECORDS_GRAPH_STEPS, FILE_STEP_TRACE_CSV, read_step_trace_csv },
	{ RECORDS_GRAPH_STEPS, FILE_STEP_TRACE_TRACE, read_trace_graph_steps },
	IN_TRACE(RECORDS_GRAPH_STEPS, read_trace_graph_steps),

	{ RECORDS_FUSIONS, FILE_FUSION_OP, read_fusion_csv },
	{ RECORDS_VENDOR_ADVICE, FILE_PROF_RULE, read_prof_rule },

	IN_DATABASE(RECORDS_SAMPLES, read_db_samples),
	IN_TRACE(RECORDS_SAMPLES, read_trace_samples),
	{ RECORDS_SAMPLES, FILE_NPU_MEMORY, read_npu_memory_csv },

	IN_DATABASE(RECORDS_RANGES, read_db_ranges),
	{ RECORDS_RANGES, FILE_MSPROF_TX_CSV, read_range_csv },
	IN_TRACE(RECORDS_RANGES, read_trace_ranges),
	{ RECORDS_RANGES, FILE_MSPROF_TX_TRACE, read_trace_ranges },

	IN_DATABASE(RECORDS_SPANS, read_db_spans),
	IN_TRACE(RECORDS_SPANS, read_trace_spans),
	{ RECORDS_SPANS, FILE_KINETO, read_trace_spans },
	{ RECORDS_SPANS, FILE_NSIGHT_DB, read_nsight_spans },
	{ RECORDS_API_TOTALS, FILE_API_STATISTIC, read_api_statistic },
	{ RECORDS_API_TOTALS, FILE_NSIGHT_API_SUMS, read_nsight_api_sums },
	{ RECORDS_API_TOTALS, .from = RECORDS_SPANS, .derive = derive_api_totals },

	{ RECORDS_MEMORY, FILE_MEMORY_RECORD, read_memory_csv },
	IN_DATABASE(RECORDS_MEMORY, read_db_memory),
	{ RECORDS_MODULE_MEMORY, FILE_MODULE_MEMORY, read_memory_csv },
	IN_DATABASE(RECORDS_MODULE_MEMORY, read_db_module_memory),
	{ RECORDS_ALLOCATIONS, FILE_OPERATOR_MEMORY, read_allocation_csv },
	IN_DATABASE(RECORDS_ALLOCATIONS, read_db_allocations),

	{ RECORDS_THREADS, FILE_FTRACE, read_ftrace },

	{ RECORDS_FRAMES, FILE_PERF_REPORT, read_perf_report },
	{ RECORDS_FRAMES, FILE_PERF_SCRIPT, read_perf_script },
	{ RECORDS_FRAMES, FILE_PERF_DATA, read_perf_data },
	{ RECORDS_FRAMES, FILE_FOLDED_STACKS, read_folded_stacks },
	{ RECORDS_FRAMES, FILE_VTUNE_FUNCTIONS, read_vtune_functions },
	{ RECORDS_FRAMES, FILE_VTUNE_SUMMARY, read_vtune_functions },
	{ RECORDS_FRAMES, FILE_UPROF_REPORT, read_uprof_functions },

	{ RECORDS_COUNTS, FILE_PERF_STAT, read_perf_stat },
	{ RECORDS_COUNTS, FILE_VTUNE_SUMMARY, read_vtune_summary },
	{ RECORDS_COUNTS, FILE_UPROF_REPORT, read_uprof_summary },
	{ RECORDS_COUNTS, FILE_UPROF_TIMECHART, read_uprof_timechart },

	{ RECORDS_INSTRUCTIONS, FILE_INSTRUCTIONS, read_instruction_csv },
	{ RECORDS_INSTRUCTIONS, FILE_VISUALIZE_DATA, read_visualized_instructions },
	{ RECORDS_SOURCE_LINES, FILE_CODE_LINES, read_code_csv },
	{ RECORDS_SOURCE_LINES, FILE_VISUALIZE_DATA, read_visualized_lines },
	{ RECORDS_PIPELINE, FILE_CORE_TRACE, read_pipeline },
	{ RECORDS_PIPELINE, FILE_SIMULATOR_TRACE, read_pipeline },
	{ RECORDS_PIPELINE, FILE_VISUALIZE_DATA, read_visualized_pipeline },
	{ RECORDS_METRICS, FILE_METRICS, read_metric_csv },
	{ RECORDS_METRICS, FILE_VISUALIZE_DATA, read_visualized_metrics },
	{ RECORDS_SOURCE_TEXTS, FILE_VISUALIZE_DATA, read_visualized_sources },
};

const size_t source_count = COUNT_OF(sources);

enum record_kind kind_held(const struct capture *capture, enum record_kind kind)
{
	if (!capture->digest)
		return record_kind_rows(kind);
	return kind == RECORDS_TALLIES || (kind == RECORDS_STEP_GROUPS && !digest_folds_steps(capture)) ?
		       RECORDS_GROUPS :
		       kind;
}

int64_t source_bytes(const struct capture *capture, enum record_kind *kind)
{
	*kind = kind_held(capture, *kind);
	if (capture->digest)
		return digest_bytes(capture, *kind);
	for (size_t i = 0; i < source_count; i++) {
		if (sources[i].gives != *kind)
			continue;
		if (sources[i].derive) {
			*kind = sources[i].from;
			return source_bytes(capture, kind);
		}
		int64_t bytes = 0;
		EACH(file, capture->files)
			bytes += file->kind == sources[i].file && !file->superseded ? file->bytes : 0;
		if (bytes)
			return bytes;
	}
	return 0;
}

int64_t source_size(const struct capture *capture, enum record_kind kind)
{
	return source_bytes(capture, &kind);
}
