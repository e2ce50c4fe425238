#include "read/syntax/trace_blocks.h"

#include <string.h>

#include "base/relay.h"
#include "read/syntax/trace_syntax.h"

/* A block has the events whose commas lie in it. Longer events are left to the scanner. */
enum { BLOCK_SIZE = 256 * 1024, EVENT_LIMIT = 32 * 1024 };

/* The shortest argument is "":0 and its comma. */
enum { SHORTEST_ARGUMENT = 5 };
enum { ARGUMENT_ROOM = (BLOCK_SIZE + EVENT_LIMIT) / SHORTEST_ARGUMENT + TRACE_ARGUMENT_LIMIT };

struct block_scan {
	struct stream *stream;
	trace_listener *listener;
	void *context;
	int64_t start; /* the offset of the first block */
	int64_t next; /* the offset after the last event that was passed on */
};

/* The block that one thread has parsed. Its memory serves for that thread's next block too. */
struct block {
	char *bytes;
	struct trace_argument *arguments; /* of all its events */
	VECTOR(struct trace_event) events;
	int64_t first, end; /* the offsets of its first comma, and of what follows its last event */
	bool whole; /* nothing stopped the parsing before the block's end */
};

/* This is a guess, for the comma may be in a string. take_block finds out. */
static char *find_first_comma(char *bytes)
{
	char *comma = strchrnul(bytes, ',');
	while (*comma && *skip_json_space(comma + 1) != '{')
		comma = strchrnul(comma + 1, ',');

	return comma;
}

/* Parses the events of the block that was read from `offset`, up to the first that is not sound. */
static void parse_block(struct block *block, int64_t offset)
{
	char *bytes = block->bytes;
	char *comma = find_first_comma(bytes);
	struct trace_event event = { .arguments = block->arguments };
	block->first = offset + (comma - bytes);
	block->events.count = 0;

	while (comma < bytes + BLOCK_SIZE && *comma == ',') {
		char *at = skip_json_space(comma + 1);
		event.offset = offset + (at - bytes);
		if (*at != '{' || parse_trace_event(&at, &event) != PARSED_EVENT)
			break;

		VECTOR_PUSH(block->events, event);
		event.arguments += event.argument_count;
		comma = skip_json_space(at);
	}

	block->end = offset + (comma - bytes);
	block->whole = comma >= bytes + BLOCK_SIZE;
}

static void read_block(const void *context, void *worker, size_t piece)
{
	const struct block_scan *scan = context;
	struct block *block = worker;
	if (!block->bytes) {
		block->bytes = reallocate(NULL, BLOCK_SIZE + EVENT_LIMIT + TRACE_PADDING, 1);
		block->arguments = reallocate(NULL, ARGUMENT_ROOM, sizeof(*block->arguments));
	}

	int64_t offset = scan->start + (int64_t)piece * BLOCK_SIZE;
	size_t length = stream_read_at(scan->stream, offset, block->bytes, BLOCK_SIZE + EVENT_LIMIT);
	memset(block->bytes + length, 0, TRACE_PADDING);
	parse_block(block, offset);
}

static bool take_block(void *context, void *worker)
{
	struct block_scan *scan = context;
	const struct block *block = worker;

	/* Its first comma was guessed right only if the previous block ended there. */
	if (block->first != scan->next)
		return false;
	scan->next = block->end;
	stream_report(scan->stream, block->end);

	EACH(event, block->events)
		if (!scan->listener(scan->context, event))
			return false;

	return block->whole;
}

static void free_block(void *worker)
{
	struct block *block = worker;
	free(block->bytes);
	free(block->arguments);
	free(block->events.items);
}

int64_t scan_sound_events(struct stream *stream, unsigned threads, int64_t offset, trace_listener *listener,
			  void *context)
{
	static const struct relay relay = {
		.worker_size = sizeof(struct block),
		.prepare = read_block,
		.take = take_block,
		.free_worker = free_block,
	};

	int64_t size = stream_plain_size(stream);
	if (size <= offset)
		return offset;

	struct block_scan scan = {
		.stream = stream,
		.listener = listener,
		.context = context,
		.start = offset,
		.next = offset,
	};
	size_t block_count = (size_t)((size - offset - 1) / BLOCK_SIZE + 1);
	relay_run(&relay, threads, block_count, &scan);
	return scan.next;
}
