#include "model/scope.h"

#include <string.h>

#include "base/number.h"
#include "base/path.h"
#include "base/text.h"

bool scope_equal(const struct scope *a, const struct scope *b)
{
	return text_equal(a->capture, b->capture) && text_equal(a->name, b->name) && text_equal(a->path, b->path) &&
	       text_equal(a->ranks, b->ranks) && text_equal(a->devices, b->devices) && text_equal(a->steps, b->steps) &&
	       text_equal(a->window, b->window) && text_equal(a->phase, b->phase) && text_equal(a->run, b->run);
}

bool scope_is_narrow(const struct scope *scope)
{
	return scope->steps || scope->ranks || scope->devices || scope->window || scope->phase;
}

struct scope scope_interned(const struct scope *scope, struct text_pool *pool)
{
	return (struct scope){
		.capture = intern(pool, scope->capture),
		.name = intern(pool, scope->name),
		.path = intern(pool, scope->path),
		.run = intern(pool, scope->run),
		.ranks = intern(pool, scope->ranks),
		.devices = intern(pool, scope->devices),
		.steps = intern(pool, scope->steps),
		.phase = intern(pool, scope->phase),
		.window = intern(pool, scope->window),
	};
}

static void take_if_set(const char **field, const char *narrower)
{
	if (narrower)
		*field = narrower;
}

void scope_narrow(struct scope *scope, const struct scope *narrower)
{
	take_if_set(&scope->name, narrower->name);
	take_if_set(&scope->path, narrower->path);
	take_if_set(&scope->run, narrower->run);
	take_if_set(&scope->ranks, narrower->ranks);
	take_if_set(&scope->devices, narrower->devices);
	take_if_set(&scope->steps, narrower->steps);
	take_if_set(&scope->window, narrower->window);
	take_if_set(&scope->phase, narrower->phase);
}

static bool may_hold_rank(const struct capture *capture, const char *ranks)
{
	EACH(device, capture->devices)
		if (number_list_has(ranks, capture_rank(capture, device->id)))
			return true;

	return number_list_has(ranks, capture->settings.rank) || capture_is_cluster(capture);
}

/* A launch's name starts with that of its capture. A host file outside every run serves them all. */
static bool may_be_of_run(const struct capture *capture, const char *run)
{
	if (capture->family == FAMILY_KERNEL && path_within(run, capture->name))
		return true;

	return capture->run ? text_equal(capture->run, run) : capture->family == FAMILY_HOST;
}

bool scope_has_capture(const struct scope *scope, const struct capture *capture)
{
	if (scope->run && !may_be_of_run(capture, scope->run))
		return false;
	if (scope->capture && !strstr(capture->name, scope->capture))
		return false;
	if (scope->name && !text_equal(capture->name, scope->name))
		return false;
	if (scope->path && !path_within(capture->path, scope->path))
		return false;

	return !scope->ranks || may_hold_rank(capture, scope->ranks);
}

bool scope_has_device(const struct scope *scope, int64_t rank, int64_t device)
{
	if (scope->ranks && !number_list_has(scope->ranks, rank))
		return false;

	return !scope->devices || device == NONE || number_list_has(scope->devices, device);
}

bool scope_has_step(const struct scope *scope, int64_t step)
{
	return !scope->steps || number_list_has(scope->steps, step);
}

bool scope_has_phase(const struct scope *scope, enum phase phase)
{
	return !scope->phase || text_equal(scope->phase, phase_name(phase));
}

bool parse_window(const char *text, struct interval *window)
{
	/* It leaves room to add a rank's origin. */
	const int64_t limit = INT64_MAX / 4;

	*window = (struct interval){ .start = INT64_MIN, .end = INT64_MAX };
	if (!text)
		return true;

	/* The first character may be the sign of a negative start. */
	const char *dash = *text ? strchr(text + 1, '-') : NULL;
	if (!dash)
		return false;

	char *start = format_text("%.*s", (int)(dash - text), text);
	bool parsed = parse_fixed(start, 3, &window->start) && parse_fixed(dash + 1, 3, &window->end);
	free(start);

	return parsed && window->start <= window->end && window->start > -limit && window->end < limit;
}

void widen_to_all_ranks(struct scope *scope)
{
	scope->name = NULL;
	scope->ranks = NULL;
	scope->devices = NULL;
}
