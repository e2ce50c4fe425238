#include "scan/closed_files.h"

#include <string.h>

#include "base/path.h"

/* Returns NULL if the capture has none, or is a job that can be read without it. */
static const struct data_file *closed_file(const struct capture *capture)
{
	if (capture->family != FAMILY_HOST || capture->digest)
		return NULL;

	EACH(file, capture->files)
		if (!file->superseded && data_file_format(file)->export_command)
			return file;

	return NULL;
}

/* The caller frees it. */
static char *without_extension(const char *path)
{
	const char *dot = strrchr(path_name(path), '.');
	return dot ? format_text("%.*s", (int)(dot - path), path) : copy_text(path);
}

void add_export_command(struct buffer *out, const struct capture *capture)
{
	const struct data_file *file = closed_file(capture);
	if (!file)
		return;

	char *stem = without_extension(file->path);
	for (const char *at = data_file_format(file)->export_command; *at; at++) {
		if (*at != '$') {
			buffer_add_bytes(out, at, 1);
			continue;
		}

		at++;
		if (*at == 'F')
			add_shell_word(out, file->path);
		else if (*at == 'S')
			add_shell_word(out, stem);
		else
			add_shell_word(out, capture->path);
	}

	free(stem);
}

static bool holds_export(const struct capture *capture, const struct file_format *closed)
{
	EACH(file, capture->files)
		for (size_t i = 0; i < COUNT_OF(closed->exports); i++)
			if (!file->superseded && data_file_format(file) == closed->exports[i])
				return true;

	return false;
}

/* The directory is interned, as the paths of captures are. */
static bool has_export_in(const struct survey *survey, const char *directory, const struct file_format *closed)
{
	EACH(capture, survey->captures)
		if ((*capture)->path == directory && holds_export(*capture, closed))
			return true;

	return false;
}

void note_closed_files(const struct survey *survey)
{
	EACH(each, survey->captures) {
		struct capture *capture = *each;
		const struct data_file *file = closed_file(capture);
		if (!file || has_export_in(survey, capture->path, data_file_format(file)))
			continue;

		struct buffer command = { 0 };
		add_export_command(&command, capture);
		notes_add(&capture->notes, SEVERITY_WARNING, file->path,
			  _("only its own tool can read it. Export it with: %s"), command.bytes);
		buffer_free(&command);
	}
}
