/*
 * The readers and recognisers that the entries in each directory's formats.c name. struct file_format says what each
 * kind of function does. A format whose entry stands beside its reader declares nothing here.
 */
#pragma once

#include "read/reading.h"
#include "records/kernels.h"
#include "table/table.h"

/* These read the tables of steps and kernels. */
enum read_result read_step_csv(struct reading *reading);
bool looks_like_step_csv(struct reading *reading);

enum read_result read_cluster_step_csv(struct reading *reading);
bool looks_like_cluster_step_csv(struct reading *reading);

enum read_result read_kernel_csv(struct reading *reading);
bool looks_like_kernel_csv(struct reading *reading);
bool reread_kernel_csv(struct reading *reading, const struct kernel *kernel, field_sink *sink, void *context);

enum read_result read_op_statistic(struct reading *reading);
bool looks_like_op_statistic(struct reading *reading);

/* These read communication, from files of any syntax. */
enum read_result read_communication_json(struct reading *reading);
enum read_result read_cluster_communication_json(struct reading *reading);
enum read_result read_matrix_json(struct reading *reading);
enum read_result read_cluster_matrix_json(struct reading *reading);
enum read_result read_db_collectives(struct reading *reading);
enum read_result read_cluster_db_collectives(struct reading *reading);
enum read_result read_db_links(struct reading *reading);
enum read_result read_cluster_db_links(struct reading *reading);
enum read_result read_db_exchanges(struct reading *reading);
enum read_result read_trace_exchanges(struct reading *reading);
enum read_result read_db_subtasks(struct reading *reading);
enum read_result read_trace_subtasks(struct reading *reading);
enum read_result read_plog(struct reading *reading);

/* These read msprof's smaller files. */
enum read_result read_task_time_csv(struct reading *reading);
enum read_result read_step_trace_csv(struct reading *reading);
enum read_result read_fusion_csv(struct reading *reading);
enum read_result read_npu_memory_csv(struct reading *reading);
enum read_result read_range_csv(struct reading *reading);
bool looks_like_task_time_csv(struct reading *reading);
bool looks_like_step_trace_csv(struct reading *reading);
bool looks_like_fusion_csv(struct reading *reading);
bool looks_like_range_csv(struct reading *reading);
enum read_result read_prof_rule(struct reading *reading);

/* These read the profiler's databases. */
enum read_result read_db_steps(struct reading *reading);
enum read_result read_cluster_db_steps(struct reading *reading);
enum read_result read_db_kernels(struct reading *reading);
bool reread_db_kernel(struct reading *reading, const struct kernel *kernel, field_sink *sink, void *context);
enum read_result read_db_tasks(struct reading *reading);
enum read_result read_db_samples(struct reading *reading);
enum read_result read_db_ranges(struct reading *reading);
bool looks_like_analysis_db(struct reading *reading);
bool looks_like_cluster_db(struct reading *reading);
bool looks_like_profiler_db(struct reading *reading);

/* These read the profiler's traces. */
enum read_result read_trace_kernels(struct reading *reading);
bool reread_trace_kernel(struct reading *reading, const struct kernel *kernel, field_sink *sink, void *context);
enum read_result read_trace_tasks(struct reading *reading);
enum read_result read_trace_graph_steps(struct reading *reading);
enum read_result read_trace_samples(struct reading *reading);
enum read_result read_trace_ranges(struct reading *reading);
bool looks_like_trace(struct reading *reading);

/* These read the host's calls. */
enum read_result read_trace_spans(struct reading *reading);
enum read_result read_db_spans(struct reading *reading);
enum read_result read_api_statistic(struct reading *reading);
bool looks_like_api_statistic(struct reading *reading);

/* These read the use of device memory. */
enum read_result read_memory_csv(struct reading *reading);
enum read_result read_allocation_csv(struct reading *reading);
enum read_result read_db_memory(struct reading *reading);
enum read_result read_db_module_memory(struct reading *reading);
enum read_result read_db_allocations(struct reading *reading);

/* These read msopprof's files. */
enum read_result read_instruction_csv(struct reading *reading);
enum read_result read_code_csv(struct reading *reading);
enum read_result read_metric_csv(struct reading *reading);
enum read_result read_pipeline(struct reading *reading);
enum read_result read_visualized_sources(struct reading *reading);
enum read_result read_visualized_pipeline(struct reading *reading);
enum read_result read_visualized_lines(struct reading *reading);
enum read_result read_visualized_instructions(struct reading *reading);
enum read_result read_visualized_metrics(struct reading *reading);
enum read_result read_visualized_remarks(struct reading *reading);

/* These read the text of the kernel's tracer. */
enum read_result read_ftrace(struct reading *reading);
bool starts_like_ftrace(const char *head);

/* These read the output of perf, and stacks that were folded from it. */
enum read_result read_perf_stat(struct reading *reading);
enum read_result read_perf_report(struct reading *reading);
enum read_result read_perf_script(struct reading *reading);
enum read_result read_perf_data(struct reading *reading);
enum read_result read_folded_stacks(struct reading *reading);
bool starts_like_perf_stat(const char *head);
bool starts_like_perf_report(const char *head);
bool starts_like_perf_script(const char *head);
bool starts_like_folded_stacks(const char *head);

/* These read Intel VTune's reports. */
enum read_result read_vtune_functions(struct reading *reading);
enum read_result read_vtune_summary(struct reading *reading);
bool starts_like_vtune_functions(const char *head);
bool starts_like_vtune_summary(const char *head);

/* These read AMD uProf's reports. */
enum read_result read_uprof_functions(struct reading *reading);
enum read_result read_uprof_summary(struct reading *reading);
enum read_result read_uprof_timechart(struct reading *reading);
bool starts_like_uprof_report(const char *head);
bool starts_like_uprof_timechart(const char *head);

/* These read PyTorch's trace of a job on GPUs. */
enum read_result read_kineto_kernels(struct reading *reading);
bool starts_like_kineto(const char *head);
bool looks_like_kineto(struct reading *reading);

/* These read the SQLite export of Nsight Systems. */
enum read_result read_nsight_kernels(struct reading *reading);
enum read_result read_nsight_spans(struct reading *reading);
bool reread_nsight_kernel(struct reading *reading, const struct kernel *kernel, field_sink *sink, void *context);
bool starts_like_sqlite(const char *head);
bool looks_like_nsight_db(struct reading *reading);

/* These read the tables that nsys stats writes. */
enum read_result read_nsight_trace(struct reading *reading);
bool reread_nsight_trace(struct reading *reading, const struct kernel *kernel, field_sink *sink, void *context);
enum read_result read_nsight_kernel_sums(struct reading *reading);
enum read_result read_nsight_api_sums(struct reading *reading);
bool starts_like_nsight_trace(const char *head);
bool starts_like_nsight_kernel_sums(const char *head);
bool starts_like_nsight_api_sums(const char *head);
bool starts_like_nsight_copy_sums(const char *head);

/* Fills an empty table with the columns and cells of any CSV file. */
enum read_result read_any_csv(struct reading *reading, struct table *table);
