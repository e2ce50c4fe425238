#include "scan/advice.h"

#include <inttypes.h>

#include "base/path.h"
#include "base/text.h"
#include "scan/closed_files.h"
#include "scan/parse_command.h"

/* The profiler's export_type. */
enum export_type { EXPORT_TEXT, EXPORT_DB };

/* What a parsed job should hold, for each type that it exports. */
static const struct expected_file {
	enum capture_kind capture;
	enum export_type export;
	enum file_kind kind;
	const char *name;
} expected_files[] = {
	{ .capture = CAPTURE_PYTORCH, .export = EXPORT_TEXT, .kind = FILE_TRACE_VIEW, .name = "trace_view.json" },
	{ .capture = CAPTURE_PYTORCH,
	  .export = EXPORT_TEXT,
	  .kind = FILE_KERNEL_DETAILS,
	  .name = "kernel_details.csv" },
	{ .capture = CAPTURE_PYTORCH,
	  .export = EXPORT_DB,
	  .kind = FILE_PYTORCH_DB,
	  .name = "ascend_pytorch_profiler*.db" },

	{ .capture = CAPTURE_MINDSPORE, .export = EXPORT_TEXT, .kind = FILE_TRACE_VIEW, .name = "trace_view.json" },
	{ .capture = CAPTURE_MINDSPORE,
	  .export = EXPORT_TEXT,
	  .kind = FILE_KERNEL_DETAILS,
	  .name = "kernel_details.csv" },
	{ .capture = CAPTURE_MINDSPORE,
	  .export = EXPORT_DB,
	  .kind = FILE_MINDSPORE_DB,
	  .name = "ascend_mindspore_profiler*.db" },

	{ .capture = CAPTURE_MSPROF, .export = EXPORT_TEXT, .kind = FILE_MSPROF_TRACE, .name = "msprof_*.json" },
	{ .capture = CAPTURE_MSPROF, .export = EXPORT_TEXT, .kind = FILE_OP_SUMMARY, .name = "op_summary*.csv" },
};

/* An empty file counts as missing. */
static bool has_file(const struct capture *capture, enum file_kind kind)
{
	const struct data_file *file = capture_file(capture, kind);
	return file && file->bytes > 0;
}

static bool has_database(const struct capture *capture)
{
	const struct data_file *file = capture_database(capture);
	return file && file->bytes > 0;
}

static bool exports(const struct capture *capture, enum export_type type)
{
	const struct settings *settings = &capture->settings;
	if (settings->exports_text || settings->exports_db)
		return type == EXPORT_TEXT ? settings->exports_text : settings->exports_db;

	/* The settings do not say, so text is expected unless there is a database. */
	return type == EXPORT_TEXT && !has_database(capture);
}

static void add_list_item(struct buffer *out, const char *item)
{
	buffer_separate(out, ", ");
	buffer_add(out, item);
}

static void add_missing_opprof_file(struct buffer *out, const struct capture *capture)
{
	if (capture->parsed && capture->kind != CAPTURE_FILES) {
		bool simulated = capture->kind == CAPTURE_SIMULATOR;
		if (simulated && !has_file(capture, FILE_INSTRUCTIONS))
			buffer_add(out, "core*_instr_exe.csv");
		else if (!simulated && !has_file(capture, FILE_METRICS))
			buffer_add(out, "OpBasicInfo.csv");
	}

	/* One name is enough, since each core has the same files. */
	EACH(file, capture->files)
		if (!out->length && !file->bytes && !data_file_format(file)->may_be_empty)
			buffer_add(out, path_name(file->path));
}

void add_missing_files(struct buffer *out, const struct capture *capture)
{
	if (capture->family == FAMILY_KERNEL)
		add_missing_opprof_file(out, capture);
	if (!capture->parsed)
		return;

	for (size_t i = 0; i < COUNT_OF(expected_files); i++) {
		const struct expected_file *file = &expected_files[i];
		bool expected = file->capture == capture->kind && exports(capture, file->export);
		if (expected && !has_file(capture, file->kind))
			add_list_item(out, file->name);
	}
}

bool lacks_files(const struct capture *capture)
{
	struct buffer missing = { 0 };
	add_missing_files(&missing, capture);

	bool lacking = missing.length > 0;
	buffer_free(&missing);
	return lacking;
}

void add_ruled_out(struct buffer *out, const struct capture *capture)
{
	if (capture->family != FAMILY_JOB || !lacks_files(capture))
		return;

	bool database = has_database(capture);
	bool timeline = database || has_file(capture, FILE_TRACE_VIEW) || has_file(capture, FILE_MSPROF_TRACE);
	bool table = database || has_file(capture, FILE_KERNEL_DETAILS) || has_file(capture, FILE_OP_SUMMARY);
	bool calls = table || timeline;

	if (!calls && !has_file(capture, FILE_STEP_CSV) && !has_file(capture, FILE_ANALYSIS_DB))
		add_list_item(out, _("the verdict"));
	if (!calls && !has_file(capture, FILE_OP_STATISTIC))
		add_list_item(out, _("operators"));
	if (!calls)
		add_list_item(out, _("single calls"));
	if (!table)
		add_list_item(out, _("shapes and pipe ratios"));
	if (!timeline)
		add_list_item(out, _("host-side causes"));
}

static void add_msprof_fault(struct buffer *out, const struct capture *capture)
{
	EACH(device, capture->devices) {
		if (device->stopped)
			continue;

		buffer_format(out, _("Collection did not end: device_%" PRId64 " has no end_info.%" PRId64 "."),
			      device->id, device->id);
		return;
	}

	buffer_add(out, _("No device was recorded: there is no device_N directory."));
}

void add_fault(struct buffer *out, const struct capture *capture)
{
	if (capture->invalid_parent)
		buffer_format(out, _("It lies in %s, which was not stopped, so it may be incomplete."),
			      path_name(capture->invalid_parent));
	else if (capture->status == STATUS_UNPARSED)
		buffer_add(out, _("It holds raw data that has not been parsed."));
	else if (capture->status == STATUS_INVALID && capture->kind == CAPTURE_MSPROF)
		add_msprof_fault(out, capture);
	else if (capture->status == STATUS_INVALID)
		buffer_add(out, _("The profiler did not stop: profiler_info.json is missing."));
}

static void add_sentence(struct buffer *out, const char *sentence)
{
	start_sentence(out);
	buffer_add(out, sentence);
}

static const char *stopping_advice(const struct capture *capture)
{
	if (capture->kind == CAPTURE_MSPROF)
		return _("Check that the program, or its profiler.stop(), ran to the end and that "
			 "msprof was not killed.");

	return _("Check that profiler.stop() is called, or the with block left, before the job exits.");
}

/* Returns NULL if the profiler's level is high enough, or unknown. */
static const char *level_advice(const struct capture *capture)
{
	const char *level = capture->settings.level;
	if (text_equal(level, "Level_none") || text_equal(level, "LevelNone"))
		return _("This level records no device work; capture with profiler_level=Level1.");
	if (!text_equal(level, "Level0"))
		return NULL;

	if (capture->kind == CAPTURE_MSPROF)
		return _("Capture with --task-time=l1 for operator types and shapes.");
	return _("Capture with profiler_level=Level1 for operator types, shapes and pipe ratios.");
}

void add_advice(struct buffer *out, const struct capture *capture)
{
	add_fault(out, capture);
	if (capture->status == STATUS_INVALID || capture->invalid_parent) {
		add_sentence(out, stopping_advice(capture));
		return;
	}

	if (capture->settings.omits_npu)
		add_sentence(out, _("It was taken without the NPU. Add ProfilerActivity.NPU to activities."));
	else if (lacks_files(capture))
		add_sentence(out, _("Copy the missing files from the host, or parse the capture again."));

	const char *about_level = level_advice(capture);
	if (about_level)
		add_sentence(out, about_level);
}

void add_next_step(struct buffer *out, const struct capture *capture)
{
	add_export_command(out, capture);

	if (capture->status == STATUS_UNPARSED && capture->digest)
		buffer_format(out, _("Run npuscope parse on %s, and make the digest again."), capture->origin);
	else if (capture->cannot_be_parsed)
		buffer_add(out, _("Run msprof op again, and let it finish: only simulated runs can be parsed later."));
	else if (capture->status == STATUS_UNPARSED)
		add_parse_commands(out, capture);
	else if (capture->status == STATUS_INVALID && capture->parsed)
		buffer_add(out, _("Capture again (npuscope help capturing), or analyse what is there with --force."));
	else if (capture->status == STATUS_INVALID)
		buffer_add(out, _("Capture again (npuscope help capturing)."));
}
