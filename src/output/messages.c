#include <string.h>

#include "base/text.h"
#include "output/output.h"

enum { FILES_NAMED = 3 };

void write_message(FILE *out, const char *format, ...)
{
	struct buffer text = { 0 }, clean = { 0 };
	va_list values;
	va_start(values, format);
	buffer_vformat(&text, format, values);
	va_end(values);
	/* Not CLEAN_LINE, which would spoil a path that is to be copied in an ASCII locale. */
	for (char *at = text.bytes; (at = strchr(at, '\n'));)
		*at = ' ';
	add_clean(&clean, text.bytes, CLEAN_CONTROLS);
	fprintf(out, "npuscope: %s\n", buffer_text(&clean));
	buffer_free(&text);
	buffer_free(&clean);
}

void write_notes(FILE *out, const struct notes *notes)
{
	struct dictionary messages = { 0 };
	size_t *totals = allocate(notes->list.count, sizeof(*totals)),
	       *seen = allocate(notes->list.count, sizeof(*seen));
	EACH(note, notes->list)
		totals[dictionary_add(&messages, note->message, strlen(note->message))]++;
	EACH(note, notes->list) {
		size_t number = dictionary_find(&messages, note->message, strlen(note->message));
		const char *severity = _(severity_name(note->severity));
		if (++seen[number] <= FILES_NAMED || totals[number] == FILES_NAMED + 1)
			write_message(out, "%s: %s%s%s", severity, note->path ? note->path : "", note->path ? ": " : "",
				      note->message);
		else if (seen[number] == FILES_NAMED + 1)
			write_message(out, _("%s: the same for %zu more, which --format json lists"), severity,
				      totals[number] - FILES_NAMED);
	}
	free(totals);
	free(seen);
	dictionary_free(&messages);
}
