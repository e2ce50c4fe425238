#include "read/syntax/trace_scanner.h"

#include <inttypes.h>
#include <string.h>

#include "base/number.h"
#include "base/text.h"
#include "read/readers.h"
#include "read/syntax/trace_blocks.h"
#include "read/syntax/trace_syntax.h"

enum { WINDOW_SIZE = 256 * 1024, EVENT_LIMIT_MIB = 16, LOOKAHEAD = 64, FIRST_PATIENCE = 64 };

struct scanner {
	struct reading *reading;
	trace_listener *listener;
	void *context;
	struct stream *stream;
	char *window, *at, *end; /* NULs lie at `end` */
	size_t size;
	int64_t offset; /* of the window in the file */
	bool exhausted;

	bool wrapped; /* in {"traceEvents": ...} */
	bool recovering; /* from a fault that has its note already */
	bool faulty, stopped;
	char last; /* the last of [ ] , passed, or } after an event */
	size_t events;
	size_t patience, next_try; /* in events: between tries of the fast path, and the count at the next */
};

static int64_t offset_of(const struct scanner *scanner, const char *at)
{
	return scanner->offset + (at - scanner->window);
}

/* Keeps what lies from `at` on. False if there was no more. */
static bool refill(struct scanner *scanner)
{
	size_t kept = (size_t)(scanner->end - scanner->at), length = kept;
	if (scanner->exhausted)
		return false;
	scanner->offset = offset_of(scanner, scanner->at);
	memmove(scanner->window, scanner->at, kept);
	if (kept > scanner->size / 2)
		scanner->window = reallocate(scanner->window, (scanner->size *= 2) + TRACE_PADDING, 1);
	while (!scanner->exhausted && scanner->size - length >= LOOKAHEAD) {
		size_t count = stream_read(scanner->stream, scanner->window + length, scanner->size - length);
		scanner->exhausted = !count;
		length += count;
	}
	scanner->at = scanner->window;
	scanner->end = scanner->window + length;
	memset(scanner->end, 0, TRACE_PADDING);
	return length > kept;
}

static void note_fault(struct scanner *scanner, const char *at, const char *what)
{
	if (!scanner->recovering)
		reading_note_line(scanner->reading, NONE, _("byte %" PRId64 ": %s; the complete events are kept"),
				  offset_of(scanner, at), what);
	scanner->faulty = scanner->recovering = true;
}

static void refuse(struct scanner *scanner, const char *format, int limit)
{
	char *what = format_text(format, limit);
	reading_note(scanner->reading, SEVERITY_ERROR, _("byte %" PRId64 ": %s; the rest of the file is not read"),
		     offset_of(scanner, scanner->at), what);
	free(what);
	scanner->faulty = scanner->stopped = true;
}

static bool pass_event(void *context, const struct trace_event *event)
{
	struct scanner *scanner = context;
	/* What follows a fault may be the arguments of the broken event. */
	if (!event->phase)
		return true;
	scanner->recovering = false;
	scanner->events++;
	if (event->phase == 'X' && (event->start == NONE || event->duration == NONE))
		reading_note_line(scanner->reading, NONE,
				  _("byte %" PRId64 ": %.60s has no usable ts or dur; event skipped"), event->offset,
				  event->name);
	else
		scanner->stopped = !scanner->listener(scanner->context, event);
	return !scanner->stopped;
}

static void scan_event(struct scanner *scanner)
{
	struct trace_argument arguments[TRACE_ARGUMENT_LIMIT];
	struct trace_event event = { offset_of(scanner, scanner->at), .arguments = arguments };
	char *after = scanner->at;
	enum parsed parsed = parse_trace_event(&after, &event);
	if (after - scanner->at > EVENT_LIMIT_MIB * MIB) {
		refuse(scanner, _("an event passes the limit of %d MiB"), EVENT_LIMIT_MIB);
	} else if (parsed == PARSED_TOO_DEEP) {
		refuse(scanner, _("an event is nested past the limit of %d levels"), TRACE_DEPTH_LIMIT);
	} else if (parsed == PARSED_EVENT) {
		if (scanner->last != '[' && scanner->last != ',')
			note_fault(scanner, scanner->at, _("pieces are badly joined"));
		scanner->at = after;
		scanner->last = '}';
		pass_event(scanner, &event);
	} else if (after < scanner->end || scanner->exhausted) {
		note_fault(scanner, scanner->at,
			   after < scanner->end ? _("an event is damaged") :
						  _("the file is cut short inside an event"));
		/* A string left open ends at the first quote of the next event, just after its brace. */
		scanner->at = after < scanner->end ? MAX(scanner->at + 1, after - 2) : after;
	} else {
		refill(scanner);
	}
}

static void scan_between(struct scanner *scanner)
{
	char mark = *scanner->at, last = scanner->last;
	bool expected =
		(mark == ',' && last == '}') || (mark == ']' && (last == '}' || last == '[')) || (mark == '[' && !last);
	bool punctuation = mark == ',' || mark == '[' || mark == ']';
	if (!expected)
		note_fault(scanner, scanner->at,
			   punctuation ? _("pieces are badly joined") : _("there are bytes that belong to no event"));
	scanner->stopped = mark == ']' && scanner->wrapped && !scanner->recovering;
	scanner->last = mark;
	char *next = punctuation ? scanner->at + 1 : memchr(scanner->at, '{', (size_t)(scanner->end - scanner->at));
	scanner->at = next ? next : scanner->end;
}

/* The fast path reads ahead in vain where it stops, so after a short run the scanner keeps the file ever longer. */
static void try_blocks(struct scanner *scanner)
{
	int64_t from = offset_of(scanner, scanner->at);
	int64_t to = scan_sound_events(scanner->stream, scanner->reading->threads, from, pass_event, scanner);
	scanner->patience = to - from >= MIB ? FIRST_PATIENCE : 2 * scanner->patience;
	scanner->next_try = scanner->events + scanner->patience;
	if (to == from)
		return;
	stream_seek(scanner->stream, to);
	scanner->offset = to;
	scanner->at = scanner->end = scanner->window;
	scanner->exhausted = false;
	*scanner->end = '\0';
}

/* Moves to the list of events. */
static bool find_list(struct scanner *scanner)
{
	static const char byte_order_mark[] = "\xef\xbb\xbf", key[] = "\"traceEvents\"";
	scanner->at = skip_json_space(scanner->at +
				      (starts_with(scanner->at, byte_order_mark) ? strlen(byte_order_mark) : 0));
	/* Kineto lists every process group's ranks first. */
	while (*scanner->at == '{' && strstr(scanner->at, "\"schemaVersion\"") && !strstr(scanner->at, key) &&
	       scanner->size < 64 * MIB && refill(scanner))
		continue;
	char *list = *scanner->at == '{' ? strstr(scanner->at, key) : NULL;
	scanner->wrapped = list && (list = strchr(list, '['));
	if (scanner->wrapped)
		scanner->at = list;
	if ((*scanner->at == '[' || *scanner->at == '{') && (scanner->at[1] || scanner->at + 1 == scanner->end))
		return true;
	if (!stream_broken(scanner->stream))
		reading_note(scanner->reading, SEVERITY_ERROR,
			     _("byte %" PRId64 ": not a list of trace events in UTF-8 JSON; file skipped"),
			     offset_of(scanner, scanner->at));
	return false;
}

static enum read_result scan(struct reading *reading, int64_t offset, bool at_event, trace_listener *listener,
			     void *context)
{
	struct scanner scanner = { reading,
				   listener,
				   context,
				   stream_open(reading, NULL),
				   .size = WINDOW_SIZE,
				   .offset = offset,
				   .last = at_event ? ',' : '\0',
				   .patience = FIRST_PATIENCE,
				   .next_try = FIRST_PATIENCE };
	if (!scanner.stream)
		return READ_FAILED;
	if (offset)
		stream_seek(scanner.stream, offset);
	scanner.at = scanner.end = scanner.window = allocate(scanner.size + TRACE_PADDING, 1);
	refill(&scanner);
	scanner.faulty = scanner.stopped = !at_event && !find_list(&scanner);
	while (!scanner.stopped && ((scanner.at = skip_json_space(scanner.at)) < scanner.end || refill(&scanner))) {
		if (*scanner.at == '{')
			scan_event(&scanner);
		else if (*scanner.at == ',' && scanner.last == '}' && scanner.events >= scanner.next_try)
			try_blocks(&scanner);
		else if (skip_json_space(scanner.at) == scanner.at)
			scan_between(&scanner);
	}
	if (!scanner.stopped && scanner.last != ']' && !stream_broken(scanner.stream))
		note_fault(&scanner, scanner.end, _("the file ends before its list does, so it may be cut short"));
	bool failed = !scanner.events && (scanner.faulty || stream_broken(scanner.stream));
	free(scanner.window);
	stream_close(scanner.stream);
	return failed ? READ_FAILED : READ_DONE;
}

enum read_result trace_scan(struct reading *reading, int64_t offset, trace_listener *listener, void *context)
{
	return scan(reading, offset, offset != 0, listener, context);
}

enum read_result trace_scan_embedded(struct reading *reading, int64_t offset, trace_listener *listener, void *context)
{
	return scan(reading, offset, false, listener, context);
}

const char *trace_argument(const struct trace_event *event, const char *key)
{
	for (size_t i = 0; i < event->argument_count; i++)
		if (*event->arguments[i].key == *key && strcmp(event->arguments[i].key, key) == 0)
			return event->arguments[i].value;
	return NULL;
}

int64_t trace_fixed(const struct trace_event *event, const char *key, int decimals)
{
	const char *text = trace_argument(event, key);
	int64_t value;
	return text && parse_fixed(text, decimals, &value) ? value : NONE;
}

bool looks_like_trace(struct reading *reading)
{
	char start[4096];
	struct stream *stream = stream_open(reading, NULL);
	start[stream ? stream_read(stream, start, sizeof(start) - 1) : 0] = '\0';
	if (stream)
		stream_close(stream);
	return strstr(start, "\"traceEvents\"") ||
	       (strchr(start, '[') && strstr(start, "\"ph\"") && strstr(start, "\"pid\""));
}
