/* The command line, as tables that the parser, --help and the manual share. */
#pragma once

#include "view/view.h"

enum format { FORMAT_TEXT, FORMAT_CSV, FORMAT_JSON, FORMAT_TRACE, FORMAT_MARKDOWN, FORMAT_HTML, FORMAT_COUNT };

/* The commands, as bits. */
enum {
	FOR_EXPLORE = 1,
	FOR_REPORT = 2,
	FOR_CHECK = 4,
	FOR_SHOW = 8,
	FOR_VIEWS = 16,
	FOR_PARSE = 32,
	FOR_DIFF = 64,
	FOR_SQL = 128,
	FOR_DIGEST = 256,
	FOR_GATHER = 512,
	FOR_HELP = 1024,
	FOR_WHAT_IF = 2048,
	FOR_ALL = 0xffff
};

enum { OPTION_LIMIT = 64 };

/* What the command line asks for. */
struct invocation {
	const struct command *command;
	VECTOR(const char *) operands;
	struct text_pool *pool;

	struct query query;
	const char *item; /* as typed; it becomes the query's subject once the view is known */
	struct dataset_options input;
	struct context context; /* without a dataset */

	enum format format;
	const char *analysis, *columns, *rules, *output, *nodes, *program, *language;
	const char *gate; /* "SECTION" or "SECTION=KEY"; or NULL */
	double fail_over; /* percent, or NAN */
	int64_t width, top, jobs, timeout, memory_limit; /* 0 if not given */

	const char *lasting; /* the options that a suggested command must repeat, as typed; or NULL */
	const char *demo; /* its recipe, or NULL */

	bool all, yes, mouse, ascii, help, version;
};

struct command {
	const char *name; /* NULL for the explorer */
	const char *operands, *help;
	unsigned bit; /* such as FOR_SHOW */
	int (*run)(struct invocation *invocation);
};

struct option {
	const char *name, *argument, *help;
	unsigned commands; /* the bits of those that it applies to */

	/* Stores the value at `field` and returns NULL, or returns what the option takes instead. */
	const char *(*take)(struct invocation *invocation, void *field, const char *value);
	size_t offset; /* of its field in struct invocation */

	const char *choices; /* its values, if they are a few words */
	bool optional; /* its value may be left out, and so needs an equals sign */
	bool lasting; /* it changes answers, so a suggested command repeats it */
};

extern const struct command commands[];
extern const struct option options[];
extern const size_t command_count, option_count;

/* These return NULL if there is none. An option's word has its dashes, and may have its value. */
const struct command *command_named(const char *word);
const struct option *option_named(const char *word);

/* Whether the word after it is its value. */
bool option_needs_value(const struct option *option);

/* These add a space before each name. */
void add_command_names(struct buffer *out);
void add_option_names(struct buffer *out, unsigned for_commands);

/* The value of --lang, or NULL. It is wanted before the rest can be refused in that language. */
const char *language_argument(char **arguments);

/* False, with a message, for wrong usage. The caller frees the operands. */
bool parse_arguments(struct invocation *invocation, char **arguments);
