/* The simulator's trace.json: of one core, where a process is a pipe, or of all, where it is a core and a thread a
 * pipe. */
#include <string.h>
#include <sys/stat.h>

#include "base/text.h"
#include "read/opprof/opprof.h"
#include "read/readers.h"
#include "read/shared/trace_lanes.h"
#include "records/opprof.h"

enum { PIPELINE_LIMIT_MIB = 2048 };

struct pass {
	struct reading *reading;
	const char *run, *core;
	struct lanes lanes;
	struct dictionary flag_ids, open_ids;
	VECTOR(size_t) open_events;
	VECTOR(uint32_t) event_lanes; /* of this file's events, whose pipes are named only at the end */
};

static const char *core_of(const struct pass *pass, const struct trace_event *event)
{
	return is_core_name(event->process_text) ? intern(pass->reading->pool, event->process_text) : pass->core;
}

static size_t number_of(struct dictionary *ids, const char *core, const char *kind, const char *id)
{
	char *key = format_text("%s %s %s", core ? core : "", kind, id);
	size_t number = dictionary_add(ids, key, strlen(key));
	free(key);
	return number;
}

/* Its category is like "MTE3ToMTE2". */
static void take_flag(struct pass *pass, const struct trace_event *event)
{
	struct records *records = pass->reading->records;
	struct text_pool *pool = pass->reading->pool;
	const char *to = strstr(event->category, "To"), *core = core_of(pass, event);
	if (!to || event->start == NONE)
		return;
	size_t first = pipe_flags_in(records).count - pass->flag_ids.keys.count,
	       number = first + number_of(&pass->flag_ids, core, event->category, event->id);
	if (number == pipe_flags_in(records).count)
		VECTOR_PUSH(*writable_pipe_flags(records),
			    (struct flag){ pass->run,
					   core,
					   { intern_pipe(pool, event->category, (size_t)(to - event->category)),
					     intern_pipe(pool, to + 2, strlen(to + 2)) },
					   { NONE, NONE } });
	pipe_flags_in(records).items[number].times[event->phase != 's'] = event->start;
}

static void take_instruction(struct pass *pass, const struct trace_event *event)
{
	struct reading *reading = pass->reading;
	bool named = is_core_name(event->process_text);
	VECTOR_PUSH(pass->event_lanes, lane_of_event(&pass->lanes, event));
	VECTOR_PUSH(*writable_pipe_events(reading->records),
		    (struct pipe_event){
			    pass->run, core_of(pass, event),
			    named ? intern_pipe(reading->pool, event->thread_text, strlen(event->thread_text)) : NULL,
			    intern(reading->pool, event->name),
			    intern_code_stack(reading->pool, trace_argument(event, "code")),
			    parse_address(trace_argument(event, "pc_addr")), event->start,
			    event->start + (event->phase == 'X' ? event->duration : 0) });
}

static bool take_event(void *context, const struct trace_event *event)
{
	struct pass *pass = context;
	struct records *records = pass->reading->records;
	if (lanes_take(&pass->lanes, event) || event->start == NONE || list_has("cache_time ccu_time", event->name))
		return true;
	if (event->phase == 's' || event->phase == 't' || event->phase == 'f')
		take_flag(pass, event);
	if (event->phase == 'X' || event->phase == 'B')
		take_instruction(pass, event);
	if (event->phase != 'B' && event->phase != 'E')
		return true;
	size_t number = number_of(&pass->open_ids, core_of(pass, event), event->thread_text, event->id);
	if (!pass->open_events.items || number == pass->open_events.count)
		VECTOR_PUSH(pass->open_events, SIZE_MAX);
	size_t *open = &pass->open_events.items[number];
	if (event->phase == 'E' && *open != SIZE_MAX)
		pipe_events_in(records).items[*open].end =
			MAX(event->start, pipe_events_in(records).items[*open].start);
	*open = event->phase == 'B' ? pipe_events_in(records).count - 1 : SIZE_MAX;
	return true;
}

enum read_result read_pipeline_at(struct reading *reading, int64_t offset)
{
	struct records *records = reading->records;
	struct pass pass = { reading, opprof_run(reading), opprof_core(reading), { reading } };
	struct stat status;
	if (stat(reading->path, &status) == 0 && status.st_size > PIPELINE_LIMIT_MIB * MIB) {
		reading_note(reading, SEVERITY_ERROR,
			     _("over the limit of %d MiB for a pipeline. Put TRACE_START(0x1) and TRACE_STOP(0x1) "
			       "around the "
			       "code of interest, build with -DASCENDC_TRACE_ON, and simulate again"),
			     PIPELINE_LIMIT_MIB);
		return READ_FAILED;
	}
	size_t first = pipe_events_in(records).count;
	enum read_result result = trace_scan_embedded(reading, offset, take_event, &pass);
	for (size_t i = 0; i < pass.event_lanes.count; i++) {
		const char *pipe = lane_process_name(&pass.lanes, pass.event_lanes.items[i]);
		if (!pipe_events_in(records).items[first + i].pipe)
			pipe_events_in(records).items[first + i].pipe = intern_pipe(reading->pool, pipe, strlen(pipe));
	}
	lanes_free(&pass.lanes);
	dictionary_free(&pass.flag_ids);
	dictionary_free(&pass.open_ids);
	free(pass.open_events.items);
	free(pass.event_lanes.items);
	return result == READ_DONE && pipe_events_in(records).count == first ? READ_ABSENT : result;
}

enum read_result read_pipeline(struct reading *reading)
{
	return read_pipeline_at(reading, 0);
}
