/* The files of the tools that profile a host's CPUs: ftrace, perf, VTune and uProf. */
#include "read/format.h"
#include "read/readers.h"

const struct file_format ftrace_format = {
	.name = "ftrace",
	.family = FAMILY_HOST,
	.extension = ".txt",
	.foreign = true,
	.starts_like = starts_like_ftrace,
	.other_extensions = ".trace",
	.unlabelled = true,
	.readers[RECORDS_THREADS] = { .read = read_ftrace },
};

const struct file_format trace_dat_format = {
	.name = "trace_dat",
	.family = FAMILY_HOST,
	.extension = ".dat",
	.foreign = true,
	.magic = "\x17\x08\x44tracing",
	.export_command = "trace-cmd report -i $F >$S.txt",
	.exports = { &ftrace_format },
};

const struct file_format perf_report_format = {
	.name = "perf_report",
	.family = FAMILY_HOST,
	.extension = ".txt",
	.foreign = true,
	.starts_like = starts_like_perf_report,
	.other_extensions = ".report",
	.readers[RECORDS_FRAMES] = { .read = read_perf_report },
};

const struct file_format perf_stat_format = {
	.name = "perf_stat",
	.family = FAMILY_HOST,
	.extension = ".txt",
	.foreign = true,
	.starts_like = starts_like_perf_stat,
	.other_extensions = ".stat",
	.readers[RECORDS_COUNTS] = { .read = read_perf_stat },
};

const struct file_format perf_script_format = {
	.name = "perf_script",
	.family = FAMILY_HOST,
	.extension = ".txt",
	.foreign = true,
	.starts_like = starts_like_perf_script,
	.other_extensions = ".perf .script",
	.readers[RECORDS_FRAMES] = { .read = read_perf_script },
};

const struct file_format perf_data_format = {
	.name = "perf_data",
	.family = FAMILY_HOST,
	.extension = ".data",
	.foreign = true,
	.magic = "PERFILE2",
	.readers[RECORDS_FRAMES] = { .read = read_perf_data },
};

const struct file_format folded_stacks_format = {
	.name = "folded_stacks",
	.family = FAMILY_HOST,
	.extension = ".txt",
	.foreign = true,
	.starts_like = starts_like_folded_stacks,
	.other_extensions = ".folded .collapsed",
	.readers[RECORDS_FRAMES] = { .read = read_folded_stacks },
};

const struct file_format vtune_functions_format = {
	.name = "vtune_functions",
	.family = FAMILY_HOST,
	.extension = ".txt",
	.foreign = true,
	.starts_like = starts_like_vtune_functions,
	.readers[RECORDS_FRAMES] = { .read = read_vtune_functions, .level = SOURCE_PARTIAL },
};

const struct file_format vtune_summary_format = {
	.name = "vtune_summary",
	.family = FAMILY_HOST,
	.extension = ".txt",
	.foreign = true,
	.starts_like = starts_like_vtune_summary,
	.readers[RECORDS_FRAMES] = { .read = read_vtune_functions, .level = SOURCE_PARTIAL },
	.readers[RECORDS_COUNTS] = { .read = read_vtune_summary },
};

const struct file_format vtune_result_format = {
	.name = "vtune_result",
	.family = FAMILY_HOST,
	.extension = ".vtune",
	.foreign = true,
	.export_command = "vtune -report hotspots -r $D -format csv -csv-delimiter comma "
			  "-report-output $S-hotspots.csv; "
			  "vtune -report summary -r $D -report-output $S-summary.txt",
	.exports = { &vtune_functions_format, &vtune_summary_format },
};

const struct file_format uprof_report_format = {
	.name = "uprof_report",
	.family = FAMILY_HOST,
	.extension = ".txt",
	.foreign = true,
	.starts_like = starts_like_uprof_report,
	.readers[RECORDS_FRAMES] = { .read = read_uprof_functions, .level = SOURCE_PARTIAL },
	.readers[RECORDS_COUNTS] = { .read = read_uprof_summary },
};

const struct file_format uprof_timechart_format = {
	.name = "uprof_timechart",
	.family = FAMILY_HOST,
	.extension = ".txt",
	.foreign = true,
	.starts_like = starts_like_uprof_timechart,
	.readers[RECORDS_COUNTS] = { .read = read_uprof_timechart },
};

const struct file_format uprof_session_format = {
	.name = "uprof_session",
	.family = FAMILY_HOST,
	.extension = ".uprof",
	.foreign = true,
	.export_command = "AMDuProfCLI report -i $D",
	.exports = { &uprof_report_format, &uprof_timechart_format },
};
