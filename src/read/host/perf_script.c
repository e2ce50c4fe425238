/* Reads samples with their stacks as perf script prints them, from a file or from perf itself. */
#include <math.h>
#include <string.h>

#include "base/text.h"
#include "read/host/perf_process.h"
#include "read/host/printed.h"
#include "read/host/profiles.h"
#include "read/host/spells.h"
#include "read/readers.h"
#include "read/syntax/characters.h"
#include "read/syntax/lines.h"

#define PERIOD_LIMIT 1e18

/* The line that starts a sample: "COMM [PID/]TID [[CPU]] SECONDS: [PERIOD] EVENT: REST". */
struct heading {
	char *thread;
	char *event; /* NULL if the line names none */
	char *rest;
	double period;
	int64_t id; /* the thread's */
	int64_t time; /* ns, or NONE */
};

struct script_reader {
	struct profiler profiler;
	struct stack_frame sample; /* its profile, thread and weight; no thread between samples */
	VECTOR(struct stack_frame) stack; /* innermost first */
	VECTOR(struct sampled_moment) moments;
};

static char *before_spaces(const char *line, char *end)
{
	while (end > line && end[-1] == ' ')
		end--;

	return end;
}

/* Goes back from `end` over spaces, and then over one word if that is made of those characters. */
static char *before_word(const char *line, char *end, const char *characters)
{
	end = before_spaces(line, end);
	char *start = end;
	while (start > line && strchr(characters, start[-1]))
		start--;

	bool is_word = start > line && start[-1] == ' ';
	return is_word ? start : end;
}

/* The start of a heading's "SECONDS: ", or NULL. */
static char *find_time(char *line)
{
	if (!*line)
		return NULL;

	for (char *colon = strstr(line + 1, ": "); colon; colon = strstr(colon + 1, ": ")) {
		char *time = before_word(line, colon, DIGITS ".");
		if (memchr(time, '.', (size_t)(colon - time)))
			return time;
	}

	return NULL;
}

/* The start of the "[PID/]TID" before the time, or NULL. */
static char *find_ids(const char *line, char *time)
{
	char *cpu = before_word(line, time, DIGITS "[]");
	char *ids = before_word(line, *cpu == '[' ? cpu : time, DIGITS "/-");

	bool found = ids != time && (is_decimal_digit(*ids) || *ids == '-');
	return found ? ids : NULL;
}

static int64_t thread_id_in(const char *ids)
{
	const char *end_of_first = ids + strcspn(ids, "/ ");
	return strtoll(*end_of_first == '/' ? end_of_first + 1 : ids, NULL, 10);
}

static int64_t instant_in(const char *seconds)
{
	double ns = 1e9 * strtod(seconds, NULL);

	return ns < (double)INT64_MAX / 2 ? possible_instant(llround(ns)) : NONE;
}

/* Reads "[PERIOD] EVENT: REST", and on success ends the event with a NUL. */
static bool parse_event(char *text, struct heading *heading)
{
	text += strspn(text, " ");
	heading->period = 1;

	size_t digits = strspn(text, DIGITS);
	if (digits && text[digits] == ' ') {
		heading->period = fmin(strtod(text, NULL), PERIOD_LIMIT);
		text += digits + strspn(text + digits, " ");
	}

	size_t length = strcspn(text, " ");
	heading->event = NULL;
	heading->rest = text + length;
	if (!length)
		return true;
	if (length < 2 || text[length - 1] != ':')
		return false;

	text[length - 1] = '\0';
	heading->event = text;
	return true;
}

/* Changes the line only if it is a heading. The command may hold anything, so the time is found first. */
static bool parse_heading(char *line, struct heading *heading)
{
	char *time = find_time(line);
	char *ids = time ? find_ids(line, time) : NULL;
	if (!ids || !parse_event(strchr(time, ':') + 1, heading))
		return false;

	heading->id = thread_id_in(ids);
	heading->time = instant_in(time);
	*before_spaces(line, ids) = '\0';
	heading->thread = line + strspn(line, " ");
	return true;
}

/* What follows the address, if the text starts with one after any blanks; else NULL. */
static char *after_address(char *text)
{
	text += strspn(text, " \t");
	size_t length = strspn(text, DIGITS "abcdef");
	return length && text[length] == ' ' ? text + length + 1 : NULL;
}

/* Cuts " (MODULE)" off the symbol and returns the module, or NULL. Both names may hold parentheses. */
static char *cut_module(char *symbol)
{
	if (!ends_with(symbol, ")"))
		return NULL;

	char *close = symbol + strlen(symbol) - 1;
	char *open = close;
	for (int depth = 1; depth && open > symbol;) {
		open--;
		if (*open == ')')
			depth++;
		else if (*open == '(')
			depth--;
	}

	if (open == symbol || open[-1] != ' ')
		return NULL;

	open[-1] = '\0';
	*close = '\0';
	return open + 1;
}

/* A frame is "ADDRESS SYMBOL[+0xOFFSET] (MODULE)". */
static void take_frame(struct script_reader *reader, char *text)
{
	char *symbol = after_address(text);
	if (!symbol)
		return;

	char *module = cut_module(symbol);
	char *offset = strrchr(symbol, '+');
	if (offset && starts_with(offset, "+0x"))
		*offset = '\0';

	struct text_pool *pool = reader->profiler.reading->pool;
	struct stack_frame frame = { .function = intern(pool, symbol), .module = intern(pool, module) };
	VECTOR_PUSH(reader->stack, frame);
}

/* Adds the sample's frames from the outermost in. Only the innermost gets its weight. */
static void end_sample(struct script_reader *reader)
{
	if (!reader->sample.thread)
		return;

	/* A sample with no stack counts for an unknown function. */
	if (!reader->stack.count)
		VECTOR_PUSH(reader->stack, (struct stack_frame){ 0 });

	struct stack_frame frame = reader->sample;
	for (size_t left = reader->stack.count; left > 0; left--) {
		frame.function = reader->stack.items[left - 1].function;
		frame.module = reader->stack.items[left - 1].module;
		frame.self = left == 1 ? reader->sample.self : 0;
		frame.parent = add_frame(&reader->profiler, frame);
	}

	reader->stack.count = 0;
	reader->sample.thread = NULL;
}

static void start_sample(struct script_reader *reader, const struct heading *heading)
{
	reader->sample = (struct stack_frame){
		.thread = intern(reader->profiler.reading->pool, heading->thread),
		.profile = profile_for(&reader->profiler, heading->event),
		.parent = NO_FRAME,
		.self = heading->period,
		.total = NAN,
		.id = heading->id,
	};

	if (heading->time != NONE && reader->sample.profile == 0)
		VECTOR_PUSH(reader->moments, (struct sampled_moment){ .thread = heading->id, .time = heading->time });

	/* A sample that was recorded without its callers has its one frame in the heading. */
	if (ends_with(heading->rest, ")"))
		take_frame(reader, heading->rest);
}

static bool take_line_of_script(void *context, char *line, int64_t number)
{
	struct script_reader *reader = context;
	bool in_sample = reader->sample.thread != NULL;
	bool had_sample = reader->profiler.events.keys.count > 0;
	bool tabbed_frame = in_sample && *line == '\t';
	struct heading heading;

	if (strstr(line, ": PERF_RECORD_")) {
		end_sample(reader);
	} else if (!tabbed_frame && *line != '#' && parse_heading(line, &heading)) {
		end_sample(reader);
		start_sample(reader, &heading);
	} else if (tabbed_frame || (in_sample && *line == ' ')) {
		take_frame(reader, line);
	} else if (had_sample && *line && *line != '#') {
		reading_note_line(reader->profiler.reading, number, _("neither a sample nor a frame; line skipped"));
	}

	return true;
}

static enum read_result finish_script(struct script_reader *reader, enum read_result result)
{
	end_sample(reader);
	add_sampled_spells(reader->profiler.reading->records, reader->moments.items, reader->moments.count);
	free(reader->moments.items);
	free(reader->stack.items);
	return profiler_finish(&reader->profiler, result);
}

enum read_result read_perf_script(struct reading *reading)
{
	struct script_reader reader = { .profiler = { .reading = reading } };
	enum read_result result = read_lines(reading, take_line_of_script, &reader);
	return finish_script(&reader, result);
}

enum read_result read_perf_data(struct reading *reading)
{
	struct script_reader reader = { .profiler = { .reading = reading } };
	enum read_result result = read_lines_from_perf(reading, take_line_of_script, &reader);
	return finish_script(&reader, result);
}

static bool is_heading(char *line)
{
	struct heading unused;
	return parse_heading(line, &unused);
}

static bool has_frame(char *line)
{
	bool has_address = after_address(line) != NULL;
	if (*line == '\t' && has_address)
		return true;
	if (!ends_with(line, ")"))
		return false;

	return (*line == ' ' && has_address) || is_heading(line);
}

bool starts_like_perf_script(const char *head)
{
	return any_line(head, is_heading) && any_line(head, has_frame);
}
