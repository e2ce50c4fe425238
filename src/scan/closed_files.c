#include "scan/closed_files.h"

#include <string.h>

#include "base/path.h"

/* In a command, F is the file, D its directory and S the file without its extension; each follows a $. */
static const struct closed_format {
	enum file_kind kind, exports[2];
	const char *command;
} formats[] = {
	{ FILE_NSIGHT_REPORT, { FILE_KIND_COUNT, FILE_KIND_COUNT }, "nsys export --type sqlite -o $S.sqlite $F" },
	{ FILE_TRACE_DAT, { FILE_FTRACE, FILE_FTRACE }, "trace-cmd report -i $F >$S.txt" },
	{ FILE_VTUNE_RESULT,
	  { FILE_VTUNE_FUNCTIONS, FILE_VTUNE_SUMMARY },
	  "vtune -report hotspots -r $D -format csv -csv-delimiter comma -report-output $S-hotspots.csv; "
	  "vtune -report summary -r $D -report-output $S-summary.txt" },
	{ FILE_UPROF_SESSION, { FILE_UPROF_REPORT, FILE_UPROF_TIMECHART }, "AMDuProfCLI report -i $D" },
};

static const struct closed_format *format_of(const struct capture *capture)
{
	for (size_t i = 0; capture->family == FAMILY_HOST && i < COUNT_OF(formats); i++)
		if (!capture->digest && capture_file(capture, formats[i].kind))
			return &formats[i];
	return NULL;
}

void add_export_command(struct buffer *out, const struct capture *capture)
{
	const struct closed_format *format = format_of(capture);
	if (!format)
		return;
	const char *path = capture_file(capture, format->kind)->path, *dot = strrchr(path_name(path), '.');
	char *stem = format_text("%.*s", (int)(dot ? (size_t)(dot - path) : strlen(path)), path);
	for (const char *at = format->command; *at; at++)
		if (*at != '$')
			buffer_add_bytes(out, at, 1);
		else if (*++at == 'F')
			add_shell_word(out, path);
		else
			add_shell_word(out, *at == 'S' ? stem : capture->path);
	free(stem);
}

static bool has_export(const struct survey *survey, const struct capture *closed, const struct closed_format *format)
{
	EACH(other, survey->captures)
		if ((*other)->path == closed->path &&
		    (capture_file(*other, format->exports[0]) || capture_file(*other, format->exports[1])))
			return true;
	return false;
}

void note_closed_files(const struct survey *survey)
{
	EACH(each, survey->captures) {
		struct capture *capture = *each;
		const struct closed_format *format = format_of(capture);
		if (!format || has_export(survey, capture, format))
			continue;
		struct buffer command = { 0 };
		add_export_command(&command, capture);
		notes_add(&capture->notes, SEVERITY_WARNING, capture_file(capture, format->kind)->path,
			  _("only its own tool can read it. Export it with: %s"), command.bytes);
		buffer_free(&command);
	}
}
