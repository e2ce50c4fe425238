/* What the user should know about the input. A zeroed list is empty; it owns its texts. */
#pragma once

#include <stdarg.h>

#include "base/memory.h"

/* These go from the mildest to the worst. */
enum severity { SEVERITY_INFO, SEVERITY_WARNING, SEVERITY_ERROR };

struct note {
	enum severity severity;
	char *path; /* NULL if it concerns the whole input */
	int64_t line; /* from 1, or NONE */
	char *message; /* the cause, then the way out; starts with the line, if there is one */
};

struct notes {
	VECTOR(struct note) list;
};

/* These two take NULL for notes that nobody wants. */
void notes_add(struct notes *notes, enum severity severity, const char *path, const char *format, ...)
	PRINTF_LIKE(4, 5);
void notes_add_at(struct notes *notes, enum severity severity, const char *path, int64_t line, const char *format,
		  va_list values) PRINTF_LIKE(5, 0);

void notes_add_copy(struct notes *notes, const struct note *note);
void notes_append(struct notes *notes, const struct notes *more);

/* Appends the warnings and the errors. */
void notes_append_warnings(struct notes *notes, const struct notes *more);

/* Keeps the first of each set of equal notes. */
void notes_drop_repeats(struct notes *notes);

void notes_free(struct notes *notes);

const char *severity_name(enum severity severity);
