/* Messages and notes, one to a line. */
#include <string.h>

#include "base/text.h"
#include "output/output.h"

/* Of the notes that have the same message, this many are written and the rest are counted. */
enum { FILES_NAMED = 3 };

struct message_tally {
	size_t total; /* the notes that have the message */
	size_t seen; /* how many of them have been dealt with */
};

void write_message(FILE *out, const char *format, ...)
{
	struct buffer text = { 0 };
	va_list values;

	va_start(values, format);
	buffer_vformat(&text, format, values);
	va_end(values);

	/* CLEAN_LINE would join the lines too, but in an ASCII locale it spoils a path that is to be copied. */
	for (char *at = text.bytes; *at; at++)
		if (*at == '\n')
			*at = ' ';

	struct buffer clean = { 0 };
	add_clean(&clean, text.bytes, CLEAN_CONTROLS);
	fprintf(out, "npuscope: %s\n", buffer_text(&clean));

	buffer_free(&text);
	buffer_free(&clean);
}

static void write_note(FILE *out, const struct note *note)
{
	const char *severity = _(severity_name(note->severity));

	if (note->path)
		write_message(out, "%s: %s: %s", severity, note->path, note->message);
	else
		write_message(out, "%s: %s", severity, note->message);
}

static void write_or_fold(FILE *out, const struct note *note, const struct message_tally *tally)
{
	/* Folding a single note would save no line. */
	bool folded = tally->seen > FILES_NAMED && tally->total > FILES_NAMED + 1;

	if (!folded)
		write_note(out, note);
	else if (tally->seen == FILES_NAMED + 1)
		write_message(out, _("%s: the same for %zu more, which --format json lists"),
			      _(severity_name(note->severity)), tally->total - FILES_NAMED);
}

void write_notes(FILE *out, const struct notes *notes)
{
	struct dictionary messages = { 0 };
	struct message_tally *tallies = allocate(notes->list.count, sizeof(*tallies));

	EACH(note, notes->list) {
		size_t number = dictionary_add(&messages, note->message, strlen(note->message));
		tallies[number].total++;
	}

	EACH(note, notes->list) {
		size_t number = dictionary_find(&messages, note->message, strlen(note->message));
		tallies[number].seen++;
		write_or_fold(out, note, &tallies[number]);
	}

	free(tallies);
	dictionary_free(&messages);
}
