#include "scan/advice.h"

#include <inttypes.h>

#include "base/path.h"
#include "base/text.h"
#include "scan/closed_files.h"
#include "scan/parse_command.h"

enum export_type { EXPORT_TEXT, EXPORT_DB };

static const struct expected_file {
	enum capture_kind capture;
	enum export_type export_type;
	enum file_kind kind;
	const char *name;
} expected_files[] = {
	{ CAPTURE_PYTORCH, EXPORT_TEXT, FILE_TRACE_VIEW, "trace_view.json" },
	{ CAPTURE_PYTORCH, EXPORT_TEXT, FILE_KERNEL_DETAILS, "kernel_details.csv" },
	{ CAPTURE_PYTORCH, EXPORT_DB, FILE_PYTORCH_DB, "ascend_pytorch_profiler*.db" },
	{ CAPTURE_MINDSPORE, EXPORT_TEXT, FILE_TRACE_VIEW, "trace_view.json" },
	{ CAPTURE_MINDSPORE, EXPORT_TEXT, FILE_KERNEL_DETAILS, "kernel_details.csv" },
	{ CAPTURE_MINDSPORE, EXPORT_DB, FILE_MINDSPORE_DB, "ascend_mindspore_profiler*.db" },
	{ CAPTURE_MSPROF, EXPORT_TEXT, FILE_MSPROF_TRACE, "msprof_*.json" },
	{ CAPTURE_MSPROF, EXPORT_TEXT, FILE_OP_SUMMARY, "op_summary*.csv" },
};

static bool has_file(const struct capture *capture, enum file_kind kind)
{
	const struct data_file *file = capture_file(capture, kind);
	return file && file->bytes > 0;
}

static bool has_database(const struct capture *capture)
{
	return capture_database(capture) && capture_database(capture)->bytes > 0;
}

static bool exports(const struct capture *capture, enum export_type type)
{
	const struct settings *settings = &capture->settings;
	if (settings->exports_text || settings->exports_db)
		return type == EXPORT_TEXT ? settings->exports_text : settings->exports_db;
	return type == EXPORT_TEXT && !has_database(capture);
}

void add_missing_files(struct buffer *out, const struct capture *capture)
{
	if (capture->parsed && capture->family == FAMILY_KERNEL && capture->kind != CAPTURE_FILES &&
	    !has_file(capture, capture->kind == CAPTURE_SIMULATOR ? FILE_INSTRUCTIONS : FILE_METRICS))
		buffer_add(out, capture->kind == CAPTURE_SIMULATOR ? "core*_instr_exe.csv" : "OpBasicInfo.csv");
	EACH(file, capture->files)
		if (capture->family == FAMILY_KERNEL && !file->bytes && !data_file_format(file)->may_be_empty &&
		    !out->length)
			buffer_add(out, path_name(file->path));
	for (size_t i = 0; capture->parsed && i < COUNT_OF(expected_files); i++) {
		const struct expected_file *file = &expected_files[i];
		if (file->capture == capture->kind && exports(capture, file->export_type) &&
		    !has_file(capture, file->kind)) {
			buffer_separate(out, ", ");
			buffer_add(out, file->name);
		}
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
	bool timeline =
		has_database(capture) || has_file(capture, FILE_TRACE_VIEW) || has_file(capture, FILE_MSPROF_TRACE);
	bool table =
		has_database(capture) || has_file(capture, FILE_KERNEL_DETAILS) || has_file(capture, FILE_OP_SUMMARY);
	bool steps = has_file(capture, FILE_STEP_CSV) || has_file(capture, FILE_ANALYSIS_DB) || table || timeline;
	const char *lost[] = {
		steps ? NULL : _("the verdict"),
		table || timeline || has_file(capture, FILE_OP_STATISTIC) ? NULL : _("operators"),
		table || timeline ? NULL : _("single calls"),
		table ? NULL : _("shapes and pipe ratios"),
		timeline ? NULL : _("host-side causes"),
	};
	for (size_t i = 0; capture->family == FAMILY_JOB && lacks_files(capture) && i < COUNT_OF(lost); i++)
		if (lost[i]) {
			buffer_separate(out, ", ");
			buffer_add(out, lost[i]);
		}
}

void add_fault(struct buffer *out, const struct capture *capture)
{
	if (capture->invalid_parent) {
		buffer_format(out, _("It lies in %s, which was not stopped, so it may be incomplete."),
			      path_name(capture->invalid_parent));
	} else if (capture->status == STATUS_UNPARSED) {
		buffer_add(out, _("It holds raw data that has not been parsed."));
	} else if (capture->status == STATUS_INVALID && capture->kind != CAPTURE_MSPROF) {
		buffer_add(out, _("The profiler did not stop: profiler_info.json is missing."));
	} else if (capture->status == STATUS_INVALID) {
		EACH(device, capture->devices)
			if (!device->stopped) {
				buffer_format(
					out,
					_("Collection did not end: device_%" PRId64 " has no end_info.%" PRId64 "."),
					device->id, device->id);
				return;
			}
		buffer_add(out, _("No device was recorded: there is no device_N directory."));
	}
}

static void add_sentence(struct buffer *out, const char *sentence)
{
	start_sentence(out);
	buffer_add(out, sentence);
}

void add_advice(struct buffer *out, const struct capture *capture)
{
	const char *level = capture->settings.level;
	bool msprof = capture->kind == CAPTURE_MSPROF;
	add_fault(out, capture);
	if (capture->status == STATUS_INVALID || capture->invalid_parent) {
		add_sentence(out, msprof ? _("Check that the program, or its profiler.stop(), ran to the end and that "
					     "msprof was not killed.") :
					   _("Check that profiler.stop() is called, or the with block left, before the "
					     "job exits."));
		return;
	}
	if (lacks_files(capture))
		add_sentence(out, _("Copy the missing files from the host, or parse the capture again."));
	if (text_equal(level, "Level0"))
		add_sentence(
			out,
			msprof ? _("Capture with --task-time=l1 for operator types and shapes.") :
				 _("Capture with profiler_level=Level1 for operator types, shapes and pipe ratios."));
	else if (text_equal(level, "Level_none") || text_equal(level, "LevelNone"))
		add_sentence(out, _("This level records no device work; capture with profiler_level=Level1."));
}

void add_next_step(struct buffer *out, const struct capture *capture)
{
	add_export_command(out, capture);
	if (capture->status == STATUS_UNPARSED && capture->digest)
		buffer_format(out, _("Run npuscope parse on %s, and make the digest again."), capture->origin);
	else if (capture->status == STATUS_UNPARSED)
		add_parse_command(out, capture);
	else if (capture->status == STATUS_INVALID)
		buffer_add(out, capture->parsed ? _("Capture again, or analyse what is there with --force.") :
						  _("Capture again."));
}
