#include "read/host/profiles.h"

#include <string.h>

#include "base/ascii.h"
#include "base/path.h"

static const char unknown[] = "[unknown]";

uint32_t profile_for(struct profiler *profiler, const char *event)
{
	struct reading *reading = profiler->reading;
	profiles_vector *profiles = writable_profiles(reading->records);
	struct profile fresh = { .path = reading->path, .event = intern(reading->pool, event) };

	return (uint32_t)NUMBER_FOR(&profiler->events, &fresh.event, sizeof(fresh.event), *profiles, fresh);
}

/* Returns NULL for a name that says nothing. */
static const char *intern_if_known(struct text_pool *pool, const char *name)
{
	if (!name || !*name || ascii_casecmp(name, unknown) == 0)
		return NULL;

	return intern(pool, name);
}

/* The frame with interned texts and no weights, whose bytes tell it from every other. */
static struct stack_frame frame_key(struct text_pool *pool, const struct stack_frame *frame)
{
	const char *function = frame->function && *frame->function ? frame->function : unknown;
	const char *module = frame->module ? path_name(frame->module) : NULL;

	return (struct stack_frame){
		.function = intern(pool, function),
		.module = intern_if_known(pool, module),
		.thread = intern_if_known(pool, frame->thread),
		.profile = frame->profile,
		.parent = frame->parent,
		.id = frame->id,
	};
}

uint32_t add_frame(struct profiler *profiler, struct stack_frame frame)
{
	struct records *records = profiler->reading->records;
	stack_frames_vector *frames = writable_stack_frames(records);
	struct stack_frame key = frame_key(profiler->reading->pool, &frame);

	size_t number = NUMBER_FOR(&profiler->frames, &key, sizeof(key), *frames, key);
	frames->items[number].self += frame.self;
	frames->items[number].total += frame.total;

	struct profile *profile = &writable_profiles(records)->items[frame.profile];
	profile->whole += frame.self;
	if (frame.parent != NO_FRAME)
		profile->stacks = true;

	return (uint32_t)number;
}

enum read_result profiler_finish(struct profiler *profiler, enum read_result result)
{
	dictionary_free(&profiler->events);
	dictionary_free(&profiler->frames);

	if (stack_frames_in(profiler->reading->records).count)
		return READ_DONE;
	if (result == READ_FAILED || profiler->reading->line_notes)
		return READ_FAILED;
	return READ_ABSENT;
}
