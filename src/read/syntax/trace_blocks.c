#include "read/syntax/trace_blocks.h"

#include <string.h>

#include "base/relay.h"
#include "read/syntax/trace_syntax.h"

/* A block has the events whose commas lie in it. Longer events are left to the scanner. */
enum { BLOCK_SIZE = 256 * 1024, EVENT_LIMIT = 32 * 1024 };
/* The shortest argument is "":0, */
enum { ARGUMENT_ROOM = (BLOCK_SIZE + EVENT_LIMIT) / 5 + TRACE_ARGUMENT_LIMIT };

struct run {
	struct stream *stream;
	trace_listener *listener;
	void *context;
	int64_t start, next;
};

struct worker {
	char *bytes;
	struct trace_argument *arguments;
	VECTOR(struct trace_event) events;
	int64_t first, end;
	bool whole;
};

/* A guess, for the comma may be in a string. take_block finds out. */
static char *find_first_comma(char *at)
{
	while (*(at = strchrnul(at, ',')) && *skip_json_space(at + 1) != '{')
		at++;
	return at;
}

static void read_block(const void *context, void *own, size_t piece)
{
	const struct run *run = context;
	struct worker *worker = own;
	if (!worker->bytes) {
		worker->bytes = reallocate(NULL, BLOCK_SIZE + EVENT_LIMIT + TRACE_PADDING, 1);
		worker->arguments = reallocate(NULL, ARGUMENT_ROOM, sizeof(*worker->arguments));
	}
	int64_t offset = run->start + (int64_t)piece * BLOCK_SIZE;
	char *bytes = worker->bytes;
	memset(bytes + stream_read_at(run->stream, offset, bytes, BLOCK_SIZE + EVENT_LIMIT), 0, TRACE_PADDING);
	char *comma = find_first_comma(bytes), *at;
	struct trace_event event = { .arguments = worker->arguments };
	worker->first = offset + (comma - bytes);
	worker->events.count = 0;
	while (comma < bytes + BLOCK_SIZE && *comma == ',' && *(at = skip_json_space(comma + 1)) == '{') {
		event.offset = offset + (at - bytes);
		if (parse_trace_event(&at, &event) != PARSED_EVENT)
			break;
		VECTOR_PUSH(worker->events, event);
		event.arguments += event.argument_count;
		comma = skip_json_space(at);
	}
	worker->end = offset + (comma - bytes);
	worker->whole = comma >= bytes + BLOCK_SIZE;
}

static bool take_block(void *context, void *own)
{
	struct run *run = context;
	const struct worker *worker = own;
	if (worker->first != run->next)
		return false;
	run->next = worker->end;
	stream_report(run->stream, worker->end);
	EACH(event, worker->events)
		if (!run->listener(run->context, event))
			return false;
	return worker->whole;
}

static void free_worker(void *own)
{
	struct worker *worker = own;
	free(worker->bytes);
	free(worker->arguments);
	free(worker->events.items);
}

int64_t scan_sound_events(struct stream *stream, unsigned threads, int64_t offset, trace_listener *listener,
			  void *context)
{
	static const struct relay relay = { sizeof(struct worker), read_block, take_block, free_worker };
	struct run run = { stream, listener, context, offset, offset };
	int64_t size = stream_plain_size(stream);
	if (size > offset)
		relay_run(&relay, threads, (size_t)((size - offset - 1) / BLOCK_SIZE + 1), &run);
	return run.next;
}
