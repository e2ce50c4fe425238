#include "read/reading.h"

enum { LINE_NOTE_LIMIT = 5 };

void reading_note(struct reading *reading, enum severity severity, const char *format, ...)
{
	va_list values;
	va_start(values, format);
	notes_add_at(reading->notes, severity, reading->path, NONE, format, values);
	va_end(values);
}

void reading_note_line(struct reading *reading, int64_t line, const char *format, ...)
{
	if (reading->line_notes++ >= LINE_NOTE_LIMIT)
		return;
	va_list values;
	va_start(values, format);
	notes_add_at(reading->notes, SEVERITY_WARNING, reading->path, line, format, values);
	va_end(values);
}

void reading_finish(struct reading *reading)
{
	if (reading->line_notes > LINE_NOTE_LIMIT)
		reading_note(reading, SEVERITY_WARNING, _("faults like these in %zu more places"),
			     reading->line_notes - LINE_NOTE_LIMIT);
	reading->line_notes = 0;
}
