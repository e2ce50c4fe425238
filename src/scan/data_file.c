#include "scan/data_file.h"

#include <ctype.h>
#include <string.h>

#include "base/ascii.h"
#include "base/path.h"
#include "base/text.h"
#include "read/opprof/opprof.h"
#include "read/readers.h"
#include "read/syntax/stream.h"

/* What numbers after the stem mean. */
enum numbering { NUMBERS_LABEL, NUMBERS_RANK, NUMBERS_MSPROF };

static const struct file_type {
	const char *stem, *extension;
	enum numbering numbering;
	const char *name; /* the stem, unless given */
	bool (*looks_like)(struct reading *reading);
	bool (*starts_like)(const char *head); /* in place of a stem; looks_like must then agree */
	const char *magic; /* likewise: its first bytes */
} types[FILE_KIND_COUNT] = {
	[FILE_PROFILER_INFO] = { "profiler_info", ".json", .numbering = NUMBERS_RANK },
	[FILE_PROFILER_METADATA] = { "profiler_metadata", .extension = ".json" },
	[FILE_STEP_CSV] = { "step_trace_time", ".csv", .looks_like = looks_like_step_csv },
	[FILE_CLUSTER_STEP_CSV] = { "cluster_step_trace_time", ".csv", .looks_like = looks_like_cluster_step_csv },
	[FILE_KERNEL_DETAILS] = { "kernel_details", ".csv", .looks_like = looks_like_kernel_csv },
	[FILE_OP_SUMMARY] = { "op_summary", ".csv", .numbering = NUMBERS_MSPROF, .looks_like = looks_like_kernel_csv },
	[FILE_OP_STATISTIC] = { "op_statistic", ".csv", NUMBERS_MSPROF, .looks_like = looks_like_op_statistic },
	[FILE_COMMUNICATION] = { "communication", .extension = ".json" },
	[FILE_COMMUNICATION_MATRIX] = { "communication_matrix", .extension = ".json" },
	[FILE_CLUSTER_COMMUNICATION] = { "cluster_communication", .extension = ".json" },
	[FILE_CLUSTER_MATRIX] = { "cluster_communication_matrix", .extension = ".json" },
	[FILE_COMMUNICATION_GROUP] = { "communication_group", .extension = ".json" },
	[FILE_TRACE_VIEW] = { "trace_view", .extension = ".json", .looks_like = looks_like_trace },
	[FILE_MSPROF_TRACE] = { "msprof", ".json", NUMBERS_MSPROF, .name = "msprof_timeline",
				.looks_like = looks_like_trace },
	[FILE_MSPROF_TX_CSV] = { "msprof_tx", ".csv", .numbering = NUMBERS_MSPROF, .looks_like = looks_like_range_csv },
	[FILE_MSPROF_TX_TRACE] = { "msprof_tx", ".json", NUMBERS_MSPROF, .name = "msprof_tx_timeline" },
	[FILE_ANALYSIS_DB] = { "analysis", ".db", .name = "analysis_db", .looks_like = looks_like_analysis_db },
	[FILE_COMMUNICATION_DB] = { "communication_analyzer", ".db", .name = "communication_db" },
	[FILE_PYTORCH_DB] = { "ascend_pytorch_profiler", ".db", NUMBERS_RANK, .name = "pytorch_db",
			      .looks_like = looks_like_profiler_db },
	[FILE_MINDSPORE_DB] = { "ascend_mindspore_profiler", ".db", NUMBERS_RANK, .name = "mindspore_db",
				.looks_like = looks_like_profiler_db },
	[FILE_MSPROF_DB] = { "msprof", ".db", NUMBERS_MSPROF, .name = "msprof_db",
			     .looks_like = looks_like_profiler_db },
	[FILE_CLUSTER_DB] = { "cluster_analysis", ".db", .name = "cluster_db", .looks_like = looks_like_cluster_db },
	[FILE_TASK_TIME_CSV] = { "task_time", ".csv", .numbering = NUMBERS_MSPROF,
				 .looks_like = looks_like_task_time_csv },
	[FILE_TASK_TIME_TRACE] = { "task_time", ".json", NUMBERS_MSPROF, .name = "task_time_timeline" },
	[FILE_STEP_TRACE_CSV] = { "step_trace", ".csv", .numbering = NUMBERS_MSPROF,
				  .looks_like = looks_like_step_trace_csv },
	[FILE_STEP_TRACE_TRACE] = { "step_trace", ".json", NUMBERS_MSPROF, .name = "step_trace_timeline" },
	[FILE_HCCL_TRACE] = { "hccl", ".json", NUMBERS_MSPROF, .name = "hccl_timeline" },
	[FILE_FUSION_OP] = { "fusion_op", ".csv", .numbering = NUMBERS_MSPROF, .looks_like = looks_like_fusion_csv },
	[FILE_PROF_RULE] = { "prof_rule", ".json", .numbering = NUMBERS_MSPROF },
	[FILE_API_STATISTIC] = { "api_statistic", ".csv", .numbering = NUMBERS_MSPROF,
				 .looks_like = looks_like_api_statistic },
	[FILE_COMMUNICATION_STATISTIC] = { "communication_statistic", ".csv", .numbering = NUMBERS_MSPROF },
	[FILE_OPERATOR_DETAILS] = { "operator_details", .extension = ".csv" },
	[FILE_OPERATOR_MEMORY] = { "operator_memory", ".csv", .numbering = NUMBERS_MSPROF },
	[FILE_MEMORY_RECORD] = { "memory_record", ".csv", .numbering = NUMBERS_MSPROF },
	[FILE_MODULE_MEMORY] = { "npu_module_mem", ".csv", .numbering = NUMBERS_MSPROF },
	[FILE_NPU_MEMORY] = { "npu_mem", ".csv", .numbering = NUMBERS_MSPROF },
	[FILE_L2_CACHE] = { "l2_cache", ".csv", .numbering = NUMBERS_MSPROF },
	[FILE_KINETO] = { NULL, ".json", .name = "kineto_timeline", .starts_like = starts_like_kineto },
	[FILE_NSIGHT_DB] = { NULL, ".sqlite", .name = "nsys_db", .looks_like = looks_like_nsight_db,
			     .starts_like = starts_like_sqlite },
	[FILE_NSIGHT_TRACE] = { NULL, ".csv", .name = "nsys_gpu_trace", .starts_like = starts_like_nsight_trace },
	[FILE_NSIGHT_KERNEL_SUMS] = { NULL, ".csv", .name = "nsys_kernel_sum",
				      .starts_like = starts_like_nsight_kernel_sums },
	[FILE_NSIGHT_API_SUMS] = { NULL, ".csv", .name = "nsys_api_sum", .starts_like = starts_like_nsight_api_sums },
	[FILE_NSIGHT_COPY_SUMS] = { NULL, ".csv", .name = "nsys_copy_sum",
				    .starts_like = starts_like_nsight_copy_sums },
	[FILE_INSTRUCTIONS] = { NULL, ".csv", .name = "instr_exe" },
	[FILE_CODE_LINES] = { NULL, ".csv", .name = "code_exe" },
	[FILE_CORE_TRACE] = { NULL, ".json", .name = "core_timeline" },
	[FILE_SIMULATOR_TRACE] = { NULL, ".json", .name = "simulator_timeline" },
	[FILE_METRICS] = { NULL, ".csv", .name = "op_metrics" },
	[FILE_VISUALIZE_DATA] = { NULL, ".bin", .name = "visualize_data" },
	[FILE_PLOG] = { "plog", .extension = ".log" },
	[FILE_FTRACE] = { NULL, ".txt", .name = "ftrace", .starts_like = starts_like_ftrace },
	[FILE_PERF_REPORT] = { NULL, ".txt", .name = "perf_report", .starts_like = starts_like_perf_report },
	[FILE_PERF_STAT] = { NULL, ".txt", .name = "perf_stat", .starts_like = starts_like_perf_stat },
	[FILE_PERF_SCRIPT] = { NULL, ".txt", .name = "perf_script", .starts_like = starts_like_perf_script },
	[FILE_PERF_DATA] = { NULL, ".data", .name = "perf_data", .magic = "PERFILE2" },
	[FILE_VTUNE_FUNCTIONS] = { NULL, ".txt", .name = "vtune_functions",
				   .starts_like = starts_like_vtune_functions },
	[FILE_VTUNE_SUMMARY] = { NULL, ".txt", .name = "vtune_summary", .starts_like = starts_like_vtune_summary },
	[FILE_UPROF_REPORT] = { NULL, ".txt", .name = "uprof_report", .starts_like = starts_like_uprof_report },
	[FILE_UPROF_TIMECHART] = { NULL, ".txt", .name = "uprof_timechart",
				   .starts_like = starts_like_uprof_timechart },
	[FILE_FOLDED_STACKS] = { NULL, ".txt", .name = "folded_stacks", .starts_like = starts_like_folded_stacks },
	[FILE_NSIGHT_REPORT] = { NULL, ".nsys-rep", .name = "nsys_report", .magic = "NVIDIA Tegra Profiler Report" },
	[FILE_TRACE_DAT] = { NULL, ".dat", .name = "trace_dat", .magic = "\x17\x08\x44tracing" },
	[FILE_VTUNE_RESULT] = { NULL, ".vtune", .name = "vtune_result" },
	[FILE_UPROF_SESSION] = { NULL, ".uprof", .name = "uprof_session" },
	[FILE_OTHER_CSV] = { "", ".csv", .name = "csv" },
};

enum { TIMESTAMP_DIGITS = 14, DEVICE_LIMIT = 64 };

const char *file_kind_name(enum file_kind kind)
{
	return types[kind].name ? types[kind].name : types[kind].stem;
}

const char *file_kind_extension(enum file_kind kind)
{
	return types[kind].extension;
}

enum family file_kind_family(enum file_kind kind)
{
	return kind == FILE_OTHER_CSV	 ? FAMILY_COUNT :
	       kind >= FILE_PLOG	 ? FAMILY_HOST :
	       kind >= FILE_INSTRUCTIONS ? FAMILY_KERNEL :
					   FAMILY_JOB;
}

bool file_kind_is_trace(enum file_kind kind)
{
	return kind == FILE_TRACE_VIEW || ends_with(file_kind_name(kind), "_timeline");
}

bool file_kind_is_gpu(enum file_kind kind)
{
	return kind >= FILE_KINETO && kind <= FILE_NSIGHT_COPY_SUMS;
}

bool file_kind_is_foreign(enum file_kind kind)
{
	return file_kind_is_gpu(kind) || (kind >= FILE_FTRACE && kind < FILE_OTHER_CSV);
}

/* The length of the name before `extension` or `extension`.gz, or -1. */
static ptrdiff_t base_length(const char *name, const char *extension)
{
	ptrdiff_t length = (ptrdiff_t)strlen(name) - (ends_with(name, ".gz") ? 3 : 0),
		  wanted = (ptrdiff_t)strlen(extension);
	return length > wanted && ascii_ncasecmp(name + length - wanted, extension, (size_t)wanted) == 0 ?
		       length - wanted :
		       -1;
}

bool path_is_csv(const char *path)
{
	return base_length(path, ".csv") >= 0;
}

bool data_file_is_csv(const struct data_file *file)
{
	return strcmp(types[file->kind].extension, ".csv") == 0;
}

/* Takes "_12" off `*rest` if it is a whole part of the name. */
static size_t take_number(const char **rest, const char *prefix, int64_t *number)
{
	if (!starts_with(*rest, prefix))
		return 0;
	const char *digits = *rest + strlen(prefix);
	size_t count = strspn(digits, "0123456789");
	if (!count || count > 18 || (digits[count] && digits[count] != '_'))
		return 0;
	*number = strtoll(digits, NULL, 10);
	*rest = digits + count;
	return count;
}

/* <kind>[_<device>[_<model>][_<iteration>]][_slice_<k>][_<timestamp>]. Returns what is left. */
static const char *take_msprof_numbers(struct data_file *file, const char *rest)
{
	int64_t ids[3] = { NONE, NONE, NONE }, number = NONE;
	size_t id_count = 0;
	for (const char *next = rest;; rest = next) {
		if (take_number(&next, "_slice_", &file->slice))
			continue;
		size_t digits = take_number(&next, "_", &number);
		if (digits >= TIMESTAMP_DIGITS)
			file->exported_at = number;
		else if (digits && id_count < COUNT_OF(ids) && (id_count || number < DEVICE_LIMIT))
			ids[id_count++] = number;
		else
			break;
	}
	file->device = ids[0];
	file->model = id_count == 3 ? ids[1] : NONE;
	file->iteration = id_count > 1 ? ids[id_count - 1] : NONE;
	return rest;
}

static void read_name(struct data_file *file, const char *name, struct text_pool *pool)
{
	const struct file_type *type = &types[file->kind];
	char *base = format_text("%.*s", (int)base_length(name, type->extension), name);
	const char *rest = base + strlen(type->stem);
	if (type->numbering == NUMBERS_MSPROF)
		rest = take_msprof_numbers(file, rest);
	else if (type->numbering == NUMBERS_RANK)
		take_number(&rest, "_", &file->rank);
	file->label = intern(pool, file->kind == FILE_PLOG ? "" : rest);
	free(base);
}

static struct data_file unknown_file(const char *path, struct text_pool *pool)
{
	return (struct data_file){ intern(pool, path), FILE_KIND_COUNT,	    .rank = NONE,
				   .device = NONE,     .model = NONE,	    .iteration = NONE,
				   .slice = NONE,      .exported_at = NONE, .label = intern(pool, "") };
}

/* msopprof puts the core before a name, a time after it, or the meaning in the directory. */
static enum file_kind kernel_file_kind(const char *path)
{
	static const char tables[] = "OpBasicInfo PipeUtilization ArithmeticUtilization Memory MemoryL0 MemoryUB "
				     "L2Cache ResourceConflictRatio";
	const char *name = path_name(path);
	if (*name != '.' && path_is_csv(name) && (strstr(name, "_instr_exe") || strstr(name, "_code_exe")))
		return strstr(name, "_instr_exe") ? FILE_INSTRUCTIONS : FILE_CODE_LINES;
	if (text_equal(name, "visualize_data.bin"))
		return FILE_VISUALIZE_DATA;
	char *stem = format_text("%.*s", (int)strcspn(name, "_."), name), *directory = path_parent(path);
	enum file_kind kind = path_is_csv(name) && list_has(tables, stem) ? FILE_METRICS : FILE_KIND_COUNT;
	if (base_length(name, ".json") == (ptrdiff_t)strlen("trace") && text_equal(stem, "trace"))
		kind = is_core_name(path_name(directory))	     ? FILE_CORE_TRACE :
		       text_equal(path_name(directory), "simulator") ? FILE_SIMULATOR_TRACE :
								       kind;
	free(stem);
	free(directory);
	return kind;
}

bool data_file_recognise(struct data_file *file, const char *path, struct text_pool *pool)
{
	const char *name = path_name(path);
	size_t best = FILE_KIND_COUNT;
	/* The longest stem wins: step_trace_time is not step_trace. Dot files are copies' litter, such as "._x.csv". */
	for (size_t kind = 0; *name != '.' && kind < FILE_KIND_COUNT; kind++) {
		if (!types[kind].stem || (*types[kind].stem && *types[kind].stem != (*name | 0x20)))
			continue;
		size_t stem = strlen(types[kind].stem);
		if (ascii_ncasecmp(name, types[kind].stem, stem) == 0 &&
		    !(stem && isalpha((unsigned char)name[stem])) &&
		    base_length(name, types[kind].extension) >= (ptrdiff_t)stem &&
		    (best == FILE_KIND_COUNT || stem > strlen(types[best].stem)))
			best = kind;
	}
	enum file_kind kernel =
		best == FILE_KIND_COUNT || best == FILE_OTHER_CSV ? kernel_file_kind(path) : FILE_KIND_COUNT;
	if (kernel != FILE_KIND_COUNT) {
		*file = unknown_file(path, pool);
		file->kind = kernel;
		return true;
	}
	if (best == FILE_KIND_COUNT)
		return false;
	*file = unknown_file(path, pool);
	file->kind = (enum file_kind)best;
	read_name(file, name, pool);
	return true;
}

static bool looks_like(enum file_kind kind, const struct reading *reading)
{
	struct reading trial = *reading;
	trial.notes = NULL;
	return types[kind].looks_like(&trial);
}

bool data_file_may_be_foreign(const char *name)
{
	const char *dot = strrchr(name, '.');
	return *name != '.' &&
	       (!dot || list_has(".txt .csv .tsv .log .out .json .gz .trace .folded .collapsed .perf .data .dat .stat "
				 ".script .report .sqlite .db .nsys-rep .qdrep .vtune .uprof",
				 dot));
}

/* Each file is a capture of its own, but that the exports of one Nsight report, BASE.sqlite and BASE_*.csv, are one. */
static const char *foreign_label(enum file_kind kind, const char *name, struct text_pool *pool)
{
	static const char *const reports[] = { "_cuda_gpu_", "_cuda_api_",  "_gpukernsum",
					       "_gputrace",  "_cudaapisum", "_gpumemtimesum",
					       ".sqlite",    ".nsys-rep",   ".qdrep" };
	for (size_t i = 0;
	     (file_kind_is_gpu(kind) || kind == FILE_NSIGHT_REPORT) && kind != FILE_KINETO && i < COUNT_OF(reports);
	     i++)
		if (strstr(name + 1, reports[i]))
			return intern_bytes(pool, name, (size_t)(strstr(name + 1, reports[i]) - name));
	return intern(pool, kind == FILE_FTRACE ? "" : name);
}

static bool starts_as(enum file_kind kind, const struct reading *reading, const char *head)
{
	const struct file_type *type = &types[kind];
	if (type->starts_like)
		return type->starts_like(head) && (!type->looks_like || looks_like(kind, reading));
	return type->magic ? starts_with(head, type->magic) :
			     file_kind_is_foreign(kind) && ends_with(reading->path, type->extension);
}

static bool recognise_within(struct data_file *file, const struct reading *reading, size_t bytes)
{
	char *head = stream_head(reading, bytes);
	enum file_kind kind = 0;
	while (kind < FILE_KIND_COUNT && !starts_as(kind, reading, head))
		kind++;
	free(head);
	if (kind == FILE_KIND_COUNT)
		return false;
	*file = unknown_file(reading->path, reading->pool);
	file->kind = kind;
	file->label = foreign_label(kind, path_name(reading->path), reading->pool);
	return true;
}

bool data_file_recognise_start(struct data_file *file, const struct reading *reading)
{
	return recognise_within(file, reading, 8 * KIB);
}

bool data_file_recognise_content(struct data_file *file, struct reading *reading)
{
	/* A cluster step file also has a rank's columns, so it is tried before that. */
	static const enum file_kind order[] = {
		FILE_MSPROF_DB, FILE_ANALYSIS_DB,    FILE_CLUSTER_DB,	 FILE_TRACE_VIEW,    FILE_CLUSTER_STEP_CSV,
		FILE_STEP_CSV,	FILE_KERNEL_DETAILS, FILE_OP_STATISTIC,	 FILE_TASK_TIME_CSV, FILE_STEP_TRACE_CSV,
		FILE_FUSION_OP, FILE_MSPROF_TX_CSV,  FILE_API_STATISTIC,
	};
	bool named = data_file_recognise(file, reading->path, reading->pool);
	if (named && file->kind != FILE_OTHER_CSV && !*file->label)
		return true;
	if (data_file_recognise_start(file, reading))
		return true;
	for (size_t i = 0; i < COUNT_OF(order); i++) {
		if (!looks_like(order[i], reading))
			continue;
		if (!named || types[file->kind].looks_like != types[order[i]].looks_like) {
			*file = unknown_file(reading->path, reading->pool);
			file->kind = order[i];
			file->label = intern(reading->pool, path_name(reading->path));
		}
		return true;
	}
	/* A tool's summary may follow pages of the program's own output. */
	return (!(named && file->kind != FILE_OTHER_CSV) && recognise_within(file, reading, MIB)) || named;
}
