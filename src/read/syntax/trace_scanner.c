#include "read/syntax/trace_scanner.h"

#include <inttypes.h>
#include <string.h>

#include "base/number.h"
#include "base/text.h"
#include "read/readers.h"
#include "read/syntax/characters.h"
#include "read/syntax/trace_blocks.h"
#include "read/syntax/trace_syntax.h"

enum {
	WINDOW_SIZE = 256 * 1024,
	SMALLEST_READ = 64, /* a window with less room than this counts as full */
	EVENT_LIMIT_MIB = 16,
	PREAMBLE_LIMIT_MIB = 64, /* for what comes before the list of events */
	FIRST_RETRY_INTERVAL = 64,
};

static const char events_key[] = "\"traceEvents\"";

struct scanner {
	struct reading *reading;
	trace_listener *listener;
	void *context;
	struct stream *stream;

	char *window, *at, *end; /* NULs lie at `end` */
	size_t size; /* of the window, without those NULs */
	int64_t offset; /* of the window in the file */
	bool exhausted; /* the stream has no more */

	bool wrapped; /* in {"traceEvents": ...} */
	bool recovering; /* from a fault that has its note already */
	bool faulty, stopped;
	char last; /* the last of [ ] , passed, or } after an event */

	size_t events;
	size_t retry_interval; /* the events between tries of the fast path */
	size_t next_try; /* the count of events at which it is tried again */
};

static int64_t offset_of(const struct scanner *scanner, const char *at)
{
	return scanner->offset + (at - scanner->window);
}

/* Reads on, keeping what lies from `at` on. Returns false if there was no more. */
static bool refill(struct scanner *scanner)
{
	if (scanner->exhausted)
		return false;

	size_t kept = (size_t)(scanner->end - scanner->at);
	scanner->offset = offset_of(scanner, scanner->at);
	memmove(scanner->window, scanner->at, kept);
	if (kept > scanner->size / 2) {
		scanner->size *= 2;
		scanner->window = reallocate(scanner->window, scanner->size + TRACE_PADDING, 1);
	}

	size_t length = kept;
	while (!scanner->exhausted && scanner->size - length >= SMALLEST_READ) {
		size_t count = stream_read(scanner->stream, scanner->window + length, scanner->size - length);
		scanner->exhausted = !count;
		length += count;
	}

	scanner->at = scanner->window;
	scanner->end = scanner->window + length;
	memset(scanner->end, 0, TRACE_PADDING);
	return length > kept;
}

/* Only the first fault of a damaged stretch gets a note. */
static void note_fault(struct scanner *scanner, const char *at, const char *what)
{
	if (!scanner->recovering)
		reading_note_line(scanner->reading, NONE, _("byte %" PRId64 ": %s; the complete events are kept"),
				  offset_of(scanner, at), what);

	scanner->faulty = true;
	scanner->recovering = true;
}

static void stop_at_limit(struct scanner *scanner, const char *format, int limit)
{
	char *what = format_text(format, limit);
	reading_note(scanner->reading, SEVERITY_ERROR, _("byte %" PRId64 ": %s; the rest of the file is not read"),
		     offset_of(scanner, scanner->at), what);
	free(what);

	scanner->faulty = true;
	scanner->stopped = true;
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

/* Deals with an event whose parsing failed at `fault`, which may only be the end of the window. */
static void skip_or_refill(struct scanner *scanner, char *fault)
{
	if (fault < scanner->end) {
		note_fault(scanner, scanner->at, _("an event is damaged"));
		/* A string left open ends at the first quote of the next event, just after its brace. */
		scanner->at = MAX(scanner->at + 1, fault - 2);
	} else if (scanner->exhausted) {
		note_fault(scanner, scanner->at, _("the file is cut short inside an event"));
		scanner->at = fault;
	} else {
		refill(scanner);
	}
}

static void scan_event(struct scanner *scanner)
{
	struct trace_argument arguments[TRACE_ARGUMENT_LIMIT];
	struct trace_event event = { .offset = offset_of(scanner, scanner->at), .arguments = arguments };
	char *after = scanner->at;
	enum parsed parsed = parse_trace_event(&after, &event);

	if (after - scanner->at > EVENT_LIMIT_MIB * MIB) {
		stop_at_limit(scanner, _("an event passes the limit of %d MiB"), EVENT_LIMIT_MIB);
		return;
	}
	if (parsed == PARSED_TOO_DEEP) {
		stop_at_limit(scanner, _("an event is nested past the limit of %d levels"), TRACE_DEPTH_LIMIT);
		return;
	}
	if (parsed == PARSED_BAD) {
		skip_or_refill(scanner, after);
		return;
	}

	if (scanner->last != '[' && scanner->last != ',')
		note_fault(scanner, scanner->at, _("pieces are badly joined"));
	scanner->at = after;
	scanner->last = '}';
	pass_event(scanner, &event);
}

static bool may_follow(char mark, char last)
{
	switch (mark) {
	case '[':
		return !last;
	case ',':
		return last == '}';
	case ']':
		return last == '}' || last == '[';
	default:
		return false;
	}
}

/* Steps over the list's punctuation, or over stray bytes as far as the next event. */
static void scan_between_events(struct scanner *scanner)
{
	char mark = *scanner->at;

	if (mark == ',' || mark == '[' || mark == ']') {
		if (!may_follow(mark, scanner->last))
			note_fault(scanner, scanner->at, _("pieces are badly joined"));
		scanner->at++;
	} else {
		note_fault(scanner, scanner->at, _("there are bytes that belong to no event"));
		char *brace = memchr(scanner->at, '{', (size_t)(scanner->end - scanner->at));
		scanner->at = brace ? brace : scanner->end;
	}

	scanner->stopped = mark == ']' && scanner->wrapped && !scanner->recovering;
	scanner->last = mark;
}

static void try_fast_path(struct scanner *scanner)
{
	int64_t from = offset_of(scanner, scanner->at);
	int64_t to = scan_sound_events(scanner->stream, scanner->reading->threads, from, pass_event, scanner);

	/* The fast path reads ahead in vain where it stops, so each short stretch doubles the wait for the next try. */
	scanner->retry_interval = to - from >= MIB ? FIRST_RETRY_INTERVAL : 2 * scanner->retry_interval;
	scanner->next_try = scanner->events + scanner->retry_interval;
	if (to == from)
		return;

	/* The scanner goes on from there with an empty window. */
	stream_seek(scanner->stream, to);
	scanner->offset = to;
	scanner->at = scanner->window;
	scanner->end = scanner->window;
	scanner->exhausted = false;
	*scanner->end = '\0';
}

/* The bracket that opens the list of events in the object at `at`, or NULL. */
static char *find_wrapped_list(struct scanner *scanner)
{
	/* Kineto lists every process group's ranks first, which can take more than one window. */
	while (strstr(scanner->at, "\"schemaVersion\"") && !strstr(scanner->at, events_key))
		if (scanner->size >= PREAMBLE_LIMIT_MIB * MIB || !refill(scanner))
			break;

	char *key = strstr(scanner->at, events_key);
	return key ? strchr(key, '[') : NULL;
}

/* Moves to the list of events. Returns false, with a note, if the file is no trace. */
static bool find_list(struct scanner *scanner)
{
	scanner->at += byte_order_mark_length(scanner->at);
	scanner->at = skip_json_space(scanner->at);

	char *list = *scanner->at == '{' ? find_wrapped_list(scanner) : NULL;
	if (list) {
		scanner->wrapped = true;
		scanner->at = list;
	}

	/* In UTF-16, a NUL follows the bracket. */
	const char *at = scanner->at;
	bool opens = *at == '[' || *at == '{';
	if (opens && (at[1] || at + 1 == scanner->end))
		return true;

	if (!stream_broken(scanner->stream))
		reading_note(scanner->reading, SEVERITY_ERROR,
			     _("byte %" PRId64 ": not a list of trace events in UTF-8 JSON; file skipped"),
			     offset_of(scanner, at));
	return false;
}

static void scan_list(struct scanner *scanner)
{
	while (!scanner->stopped) {
		scanner->at = skip_json_space(scanner->at);
		if (scanner->at >= scanner->end) {
			if (!refill(scanner))
				break;
		} else if (*scanner->at == '{') {
			scan_event(scanner);
		} else if (*scanner->at == ',' && scanner->last == '}' && scanner->events >= scanner->next_try) {
			try_fast_path(scanner);
		} else {
			scan_between_events(scanner);
		}
	}

	if (!scanner->stopped && scanner->last != ']' && !stream_broken(scanner->stream))
		note_fault(scanner, scanner->end, _("the file ends before its list does, so it may be cut short"));
}

/* With `at_event`, an event starts at the offset; without, a whole trace does. */
static enum read_result scan(struct reading *reading, int64_t offset, bool at_event, trace_listener *listener,
			     void *context)
{
	struct stream *stream = stream_open(reading, NULL);
	if (!stream)
		return READ_FAILED;
	if (offset)
		stream_seek(stream, offset);

	char *window = allocate(WINDOW_SIZE + TRACE_PADDING, 1);
	struct scanner scanner = {
		.reading = reading,
		.listener = listener,
		.context = context,
		.stream = stream,

		.window = window,
		.at = window,
		.end = window,
		.size = WINDOW_SIZE,
		.offset = offset,

		.last = at_event ? ',' : '\0',
		.retry_interval = FIRST_RETRY_INTERVAL,
		.next_try = FIRST_RETRY_INTERVAL,
	};

	refill(&scanner);
	if (at_event || find_list(&scanner))
		scan_list(&scanner);
	else
		scanner.faulty = true;

	bool failed = !scanner.events && (scanner.faulty || stream_broken(stream));
	free(scanner.window);
	stream_close(stream);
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
	for (size_t i = 0; i < event->argument_count; i++) {
		/* The first byte spares most of the calls to strcmp. */
		const struct trace_argument *argument = &event->arguments[i];
		if (*argument->key == *key && strcmp(argument->key, key) == 0)
			return argument->value;
	}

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
	struct stream *stream = stream_open(reading, NULL);
	if (!stream)
		return false;

	char head[4096];
	size_t length = stream_read(stream, head, sizeof(head) - 1);
	head[length] = '\0';
	stream_close(stream);

	if (strstr(head, events_key))
		return true;
	return strchr(head, '[') && strstr(head, "\"ph\"") && strstr(head, "\"pid\"");
}
