/*
 * Reads the simulator's trace.json. In the trace of one core, a process is a pipe. In the trace of all cores, a
 * process is a core and a thread is a pipe.
 */
#include <string.h>
#include <sys/stat.h>

#include "base/text.h"
#include "read/opprof/opprof.h"
#include "read/readers.h"
#include "read/shared/trace_lanes.h"
#include "records/opprof.h"

enum { PIPELINE_LIMIT_MIB = 2048 };

struct pipeline_reader {
	struct reading *reading;
	const char *run;
	const char *core; /* the one that the file's path names, or NULL */
	struct lanes lanes;

	size_t first_flag, first_event; /* the numbers of this file's first records */
	struct dictionary flag_ids;
	VECTOR(uint32_t) event_lanes; /* of this file's events, whose pipes may be named only at the end */

	struct dictionary open_ids;
	VECTOR(size_t) open_events; /* for each of those ids, the event that has begun and not ended, or SIZE_MAX */
};

static const char *core_of(const struct pipeline_reader *reader, const struct trace_event *event)
{
	return is_core_name(event->process_text) ? intern(reader->reading->pool, event->process_text) : reader->core;
}

/* An id is unique only within its core and its kind. */
static size_t number_of(struct dictionary *ids, const char *core, const char *kind, const char *id)
{
	char *key = format_text("%s %s %s", core ? core : "", kind, id);
	size_t number = dictionary_add(ids, key, strlen(key));
	free(key);
	return number;
}

/* Each end of a flag is a flow event, whose category names both pipes, as "MTE3ToMTE2" does. */
static void take_flag(struct pipeline_reader *reader, const struct trace_event *event)
{
	const char *pipes = event->category;
	const char *to = strstr(pipes, "To");
	if (!to)
		return;

	struct text_pool *pool = reader->reading->pool;
	pipe_flags_vector *flags = writable_pipe_flags(reader->reading->records);
	const char *core = core_of(reader, event);
	size_t number = reader->first_flag + number_of(&reader->flag_ids, core, pipes, event->id);

	if (number == flags->count) {
		const char *waiter = to + strlen("To");
		struct flag flag = { .run = reader->run, .core = core, .set.time = NONE, .awaited.time = NONE };
		flag.set.pipe = intern_pipe(pool, pipes, (size_t)(to - pipes));
		flag.awaited.pipe = intern_pipe(pool, waiter, strlen(waiter));
		VECTOR_PUSH(*flags, flag);
	}

	if (event->phase == 's')
		flags->items[number].set.time = event->start;
	else
		flags->items[number].awaited.time = event->start;
}

/* Returns the number of the new pipe event. */
static size_t add_instruction(struct pipeline_reader *reader, const struct trace_event *event, int64_t duration)
{
	struct text_pool *pool = reader->reading->pool;
	struct pipe_event instruction = {
		.run = reader->run,
		.core = core_of(reader, event),
		.name = intern(pool, event->name),
		.code = intern_code_stack(pool, trace_argument(event, "code")),
		.detail = intern(pool, trace_argument(event, "detail")),
		.address = parse_address(trace_argument(event, "pc_addr")),
		.start = event->start,
		.end = event->start + duration,
	};
	if (is_core_name(event->process_text))
		instruction.pipe = intern_pipe(pool, event->thread_text, strlen(event->thread_text));

	pipe_events_vector *instructions = writable_pipe_events(reader->reading->records);
	VECTOR_PUSH(*instructions, instruction);
	VECTOR_PUSH(reader->event_lanes, lane_of_event(&reader->lanes, event));
	return instructions->count - 1;
}

/* The entry of `open_events` that a begin event and its end event share. */
static size_t *open_event_for(struct pipeline_reader *reader, const struct trace_event *event)
{
	size_t number = number_of(&reader->open_ids, core_of(reader, event), event->thread_text, event->id);
	if (!reader->open_events.items || number == reader->open_events.count)
		VECTOR_PUSH(reader->open_events, SIZE_MAX);

	return &reader->open_events.items[number];
}

static void begin_instruction(struct pipeline_reader *reader, const struct trace_event *event)
{
	size_t number = add_instruction(reader, event, 0);
	*open_event_for(reader, event) = number;
}

static void end_instruction(struct pipeline_reader *reader, const struct trace_event *event)
{
	size_t *open = open_event_for(reader, event);
	if (*open == SIZE_MAX)
		return;

	struct pipe_event *instruction = &writable_pipe_events(reader->reading->records)->items[*open];
	instruction->end = MAX(event->start, instruction->start);
	*open = SIZE_MAX;
}

static bool take_event(void *context, const struct trace_event *event)
{
	struct pipeline_reader *reader = context;
	if (lanes_take(&reader->lanes, event) || event->start == NONE || list_has("cache_time ccu_time", event->name))
		return true;

	if (event->phase == 'X')
		add_instruction(reader, event, event->duration);
	else if (event->phase == 'B')
		begin_instruction(reader, event);
	else if (event->phase == 'E')
		end_instruction(reader, event);
	else if (event->phase == 's' || event->phase == 't' || event->phase == 'f')
		take_flag(reader, event);

	return true;
}

/* An instruction that has no pipe yet takes its process's name. */
static void name_pipes(struct pipeline_reader *reader)
{
	pipe_events_vector *instructions = writable_pipe_events(reader->reading->records);

	for (size_t i = 0; i < reader->event_lanes.count; i++) {
		struct pipe_event *instruction = &instructions->items[reader->first_event + i];
		if (instruction->pipe)
			continue;

		const char *pipe = lane_process_name(&reader->lanes, reader->event_lanes.items[i]);
		instruction->pipe = intern_pipe(reader->reading->pool, pipe, strlen(pipe));
	}
}

enum read_result read_pipeline_at(struct reading *reading, int64_t offset)
{
	struct stat status;
	if (stat(reading->path, &status) == 0 && status.st_size > PIPELINE_LIMIT_MIB * MIB) {
		reading_note(reading, SEVERITY_ERROR,
			     _("over the limit of %d MiB for a pipeline. Put TRACE_START(0x1) and TRACE_STOP(0x1) "
			       "around the code of interest, build with -DASCENDC_TRACE_ON, and simulate again"),
			     PIPELINE_LIMIT_MIB);
		return READ_FAILED;
	}

	struct pipeline_reader reader = {
		.reading = reading,
		.run = opprof_run(reading),
		.core = opprof_core(reading),
		.lanes = { .reading = reading },
		.first_flag = pipe_flags_in(reading->records).count,
		.first_event = pipe_events_in(reading->records).count,
	};
	enum read_result result = trace_scan_embedded(reading, offset, take_event, &reader);
	name_pipes(&reader);
	if (result == READ_DONE && !reader.event_lanes.count)
		result = READ_ABSENT;

	lanes_free(&reader.lanes);
	dictionary_free(&reader.flag_ids);
	dictionary_free(&reader.open_ids);
	free(reader.open_events.items);
	free(reader.event_lanes.items);
	return result;
}

enum read_result read_pipeline(struct reading *reading)
{
	return read_pipeline_at(reading, 0);
}
