/* The one thing that a query is about, such as a call, a moment or a function. On the command line it is --item. */
#pragma once

#include "base/buffer.h"
#include "base/intern.h"

/* Each kind names the fields of struct subject that it sets. */
enum subject_kind {
	SUBJECT_NONE, /* The view chooses for itself. */
	SUBJECT_UNRECOGNISED, /* Only `spelling`, which is of no form that the view takes. */
	SUBJECT_CALL, /* `call` */
	SUBJECT_RANK, /* `rank` */
	SUBJECT_ITERATION, /* `iteration` */
	SUBJECT_STEP, /* `step` */
	SUBJECT_MOMENT, /* `time` */
	SUBJECT_WAIT, /* `rank`, and `time` on its own clock */
	SUBJECT_MEMORY, /* `time` from the rank's first memory record, or NONE for its peak */
	SUBJECT_NAME, /* `name`, of a function, an event, a counter, a memory component or a table of metrics */
	SUBJECT_COLLECTIVE, /* `name` and `rank` */
	SUBJECT_CORE, /* `name` and `launch` */
	SUBJECT_SOURCE_LINE, /* `path` and `line` */
	SUBJECT_STACK, /* `stack` */
	SUBJECT_HOST_CALLS, /* `with_python` */
	SUBJECT_MODEL, /* The model tree, with no fields. */
};

/* A plain value, which is no subject when zeroed. Its texts are interned or constant. */
struct subject {
	enum subject_kind kind;

	int64_t call; /* its number in its capture */
	int64_t rank; /* NONE for a collective on any rank */
	int64_t iteration, step;
	int64_t time; /* in ns from the rank's first task */
	const char *name;
	const char *launch; /* of the simulated kernel, or NULL for any */
	const char *path;
	int64_t line; /* NONE for the whole file */
	const char *stack; /* "path:line; path:line;", from the innermost out */
	bool with_python; /* whether Python frames stand around the framework's operators */

	/* The text that it was parsed from, so that a message can quote what the user typed; or NULL. */
	const char *spelling;
};

/* A parser takes any text but NULL, and gives SUBJECT_UNRECOGNISED for one that is not of its form. */
typedef struct subject subject_parser(const char *text, struct text_pool *pool);

/* These take a whole number. */
subject_parser parse_call_subject, parse_rank_subject, parse_iteration_subject;

/* Takes microseconds, such as "1500.5". */
subject_parser parse_moment_subject;

/* Takes a moment, "step 3", "wait 1500.5@2" for a wait of rank 2, "memory 1500.5", "memory peak", or else a name. */
subject_parser parse_event_subject;

/* Takes "NAME" or "NAME@RANK". */
subject_parser parse_collective_subject;

/* Takes "CORE" or "LAUNCH/CORE". */
subject_parser parse_core_subject;

/* Takes "PATH" or "PATH:LINE". */
subject_parser parse_source_line_subject;

/* Takes "operators" or "python". */
subject_parser parse_host_calls_subject;

/* Takes those two, or "model". */
subject_parser parse_flame_subject;

/* These take any text as it stands. */
subject_parser parse_name_subject, parse_stack_subject, unrecognised_subject;

/* The subject of that name, or no subject for NULL. */
struct subject subject_named(const char *name);

/* The subject as --item spells it, interned; or NULL if there is none. */
const char *subject_text(const struct subject *subject, struct text_pool *pool);

/* Adds the subject as --item spells it. */
void add_subject(struct buffer *out, const struct subject *subject);

bool subject_equal(const struct subject *a, const struct subject *b);
