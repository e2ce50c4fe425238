#include "table/notes.h"

#include <inttypes.h>

#include "base/buffer.h"
#include "base/dictionary.h"

void notes_add_at(struct notes *notes, enum severity severity, const char *path, int64_t line, const char *format,
		  va_list values)
{
	if (!notes)
		return;

	struct buffer message = { 0 };
	if (line != NONE)
		buffer_format(&message, _("line %" PRId64 ": "), line);
	buffer_vformat(&message, format, values);

	struct note note = {
		.severity = severity,
		.path = path ? copy_text(path) : NULL,
		.line = line,
		.message = message.bytes,
	};
	VECTOR_PUSH(notes->list, note);
}

void notes_add(struct notes *notes, enum severity severity, const char *path, const char *format, ...)
{
	va_list values;
	va_start(values, format);
	notes_add_at(notes, severity, path, NONE, format, values);
	va_end(values);
}

void notes_add_copy(struct notes *notes, const struct note *note)
{
	struct note copy = *note;
	copy.path = note->path ? copy_text(note->path) : NULL;
	copy.message = copy_text(note->message);

	VECTOR_PUSH(notes->list, copy);
}

void notes_append(struct notes *notes, const struct notes *more)
{
	EACH(note, more->list)
		notes_add_copy(notes, note);
}

void notes_append_warnings(struct notes *notes, const struct notes *more)
{
	EACH(note, more->list)
		if (note->severity != SEVERITY_INFO)
			notes_add_copy(notes, note);
}

static void note_free(struct note *note)
{
	free(note->path);
	free(note->message);
}

void notes_drop_repeats(struct notes *notes)
{
	struct dictionary seen = { 0 };
	struct buffer key = { 0 };
	size_t kept = 0;

	EACH(note, notes->list) {
		buffer_clear(&key);
		buffer_format(&key, "%s\n%s", note->path ? note->path : "", note->message);

		if (dictionary_add_new(&seen, key.bytes, key.length))
			notes->list.items[kept++] = *note;
		else
			note_free(note);
	}
	notes->list.count = kept;

	buffer_free(&key);
	dictionary_free(&seen);
}

void notes_free(struct notes *notes)
{
	EACH(note, notes->list)
		note_free(note);

	free(notes->list.items);
	*notes = (struct notes){ 0 };
}

const char *severity_name(enum severity severity)
{
	static const char *const names[] = {
		[SEVERITY_INFO] = N_("info"),
		[SEVERITY_WARNING] = N_("warning"),
		[SEVERITY_ERROR] = N_("error"),
	};

	return names[severity];
}
