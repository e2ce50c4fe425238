/* The files of msopprof, which puts the core before a name, a time after it, or the meaning in the directory. */
#include "base/path.h"
#include "base/text.h"
#include "read/format.h"
#include "read/opprof/opprof.h"
#include "read/readers.h"

static bool is_instruction_table(const char *path)
{
	const char *name = path_name(path);
	return path_is_csv(name) && strstr(name, "_instr_exe");
}

const struct file_format instructions_format = {
	.name = "instr_exe",
	.family = FAMILY_KERNEL,
	.extension = ".csv",
	.matches_path = is_instruction_table,
	.readers[RECORDS_INSTRUCTIONS] = { .read = read_instruction_csv },
};

static bool is_code_table(const char *path)
{
	const char *name = path_name(path);
	return path_is_csv(name) && strstr(name, "_code_exe");
}

const struct file_format code_lines_format = {
	.name = "code_exe",
	.family = FAMILY_KERNEL,
	.extension = ".csv",
	.matches_path = is_code_table,
	.may_be_empty = true,
	.readers[RECORDS_SOURCE_LINES] = { .read = read_code_csv },
};

/* Whether it is a trace.json in a directory whose name passes the test. */
static bool is_trace_in(const char *path, bool (*is_wanted_directory)(const char *name))
{
	const char *name = path_name(path);
	if (!starts_with(name, "trace") || length_before_extension(name, ".json") != (ptrdiff_t)strlen("trace"))
		return false;

	char *directory = path_parent(path);
	bool wanted = is_wanted_directory(path_name(directory));
	free(directory);
	return wanted;
}

static bool is_core_trace(const char *path)
{
	return is_trace_in(path, is_core_name);
}

const struct file_format core_trace_format = {
	.name = "core_timeline",
	.family = FAMILY_KERNEL,
	.extension = ".json",
	.matches_path = is_core_trace,
	.trace = true,
	.readers[RECORDS_PIPELINE] = { .read = read_pipeline },
};

static bool is_simulator_name(const char *name)
{
	return text_equal(name, "simulator");
}

static bool is_simulator_trace(const char *path)
{
	return is_trace_in(path, is_simulator_name);
}

const struct file_format simulator_trace_format = {
	.name = "simulator_timeline",
	.family = FAMILY_KERNEL,
	.extension = ".json",
	.matches_path = is_simulator_trace,
	.trace = true,
	.readers[RECORDS_PIPELINE] = { .read = read_pipeline },
};

static bool is_metric_table(const char *path)
{
	static const char *const tables[] = {
		"OpBasicInfo", "PipeUtilization", "ArithmeticUtilization", "Memory", "MemoryL0",
		"MemoryUB",    "L2Cache",	  "ResourceConflictRatio",
	};

	const char *name = path_name(path);
	if (!path_is_csv(name))
		return false;

	size_t stem_length = strcspn(name, "_.");
	for (size_t i = 0; i < COUNT_OF(tables); i++)
		if (item_is(name, stem_length, tables[i]))
			return true;

	return false;
}

const struct file_format metrics_format = {
	.name = "op_metrics",
	.family = FAMILY_KERNEL,
	.extension = ".csv",
	.matches_path = is_metric_table,
	.readers[RECORDS_METRICS] = { .read = read_metric_csv },
};

static bool is_visualize_data(const char *path)
{
	return text_equal(path_name(path), "visualize_data.bin");
}

const struct file_format visualize_data_format = {
	.name = "visualize_data",
	.family = FAMILY_KERNEL,
	.extension = ".bin",
	.matches_path = is_visualize_data,
	.readers[RECORDS_INSTRUCTIONS] = { .read = read_visualized_instructions, .level = SOURCE_DATABASE },
	.readers[RECORDS_SOURCE_LINES] = { .read = read_visualized_lines, .level = SOURCE_DATABASE },
	.readers[RECORDS_PIPELINE] = { .read = read_visualized_pipeline, .level = SOURCE_DATABASE },
	.readers[RECORDS_METRICS] = { .read = read_visualized_metrics, .level = SOURCE_DATABASE },
	.readers[RECORDS_REMARKS] = { .read = read_visualized_remarks, .level = SOURCE_DATABASE },
	.readers[RECORDS_SOURCE_TEXTS] = { .read = read_visualized_sources, .level = SOURCE_DATABASE },
};
