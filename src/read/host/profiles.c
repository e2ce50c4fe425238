#include "read/host/profiles.h"

#include <string.h>

#include "base/ascii.h"
#include "base/path.h"

uint32_t profile_for(struct profiler *profiler, const char *event)
{
	struct reading *reading = profiler->reading;
	event = intern(reading->pool, event);
	size_t number = NUMBER_FOR(&profiler->events, &event, sizeof(event), *writable_profiles(reading->records),
				   (struct profile){ reading->path, event });
	return (uint32_t)number;
}

static const char *kept(struct text_pool *pool, const char *text)
{
	return text && *text && ascii_casecmp(text, "[unknown]") != 0 ? intern(pool, text) : NULL;
}

uint32_t add_frame(struct profiler *profiler, struct stack_frame frame)
{
	struct records *records = profiler->reading->records;
	struct text_pool *pool = profiler->reading->pool;
	struct stack_frame key = { intern(pool, frame.function && *frame.function ? frame.function : "[unknown]"),
				   kept(pool, frame.module ? path_name(frame.module) : NULL),
				   kept(pool, frame.thread),
				   frame.profile,
				   frame.parent,
				   .id = frame.id };
	size_t number = NUMBER_FOR(&profiler->frames, &key, sizeof(key), *writable_stack_frames(records), key);
	stack_frames_in(records).items[number].self += frame.self;
	stack_frames_in(records).items[number].total += frame.total;
	profiles_in(records).items[frame.profile].whole += frame.self;
	profiles_in(records).items[frame.profile].stacks |= frame.parent != NO_FRAME;
	return (uint32_t)number;
}

enum read_result profiler_finish(struct profiler *profiler, enum read_result result)
{
	dictionary_free(&profiler->events);
	dictionary_free(&profiler->frames);
	return stack_frames_in(profiler->reading->records).count      ? READ_DONE :
	       result == READ_FAILED || profiler->reading->line_notes ? READ_FAILED :
									READ_ABSENT;
}
