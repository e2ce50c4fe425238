#include "model/scope.h"

#include <string.h>

#include "base/number.h"
#include "base/path.h"
#include "base/text.h"

bool scope_equal(const struct scope *a, const struct scope *b)
{
	return text_equal(a->capture, b->capture) && text_equal(a->name, b->name) && text_equal(a->path, b->path) &&
	       text_equal(a->ranks, b->ranks) && text_equal(a->devices, b->devices) && text_equal(a->steps, b->steps) &&
	       text_equal(a->window, b->window) && text_equal(a->phase, b->phase);
}

bool scope_is_narrow(const struct scope *scope)
{
	return scope->steps || scope->ranks || scope->devices || scope->window || scope->phase;
}

void scope_narrow(struct scope *scope, const struct scope *narrower)
{
	scope->name = narrower->name ? narrower->name : scope->name;
	scope->path = narrower->path ? narrower->path : scope->path;
	scope->ranks = narrower->ranks ? narrower->ranks : scope->ranks;
	scope->devices = narrower->devices ? narrower->devices : scope->devices;
	scope->steps = narrower->steps ? narrower->steps : scope->steps;
	scope->window = narrower->window ? narrower->window : scope->window;
	scope->phase = narrower->phase ? narrower->phase : scope->phase;
}

static bool may_hold_rank(const struct capture *capture, const char *ranks)
{
	EACH(device, capture->devices)
		if (number_list_has(ranks, capture_rank(capture, device->id)))
			return true;
	return number_list_has(ranks, capture->settings.rank) || capture_is_cluster(capture);
}

bool scope_has_capture(const struct scope *scope, const struct capture *capture)
{
	return (!scope->capture || strstr(capture->name, scope->capture)) &&
	       (!scope->name || text_equal(capture->name, scope->name)) &&
	       (!scope->path || path_within(capture->path, scope->path)) &&
	       (!scope->ranks || may_hold_rank(capture, scope->ranks));
}

bool scope_has_device(const struct scope *scope, int64_t rank, int64_t device)
{
	return (!scope->ranks || number_list_has(scope->ranks, rank)) &&
	       (!scope->devices || device == NONE || number_list_has(scope->devices, device));
}

bool scope_has_step(const struct scope *scope, int64_t step)
{
	return !scope->steps || number_list_has(scope->steps, step);
}

bool parse_window(const char *text, struct interval *window)
{
	*window = (struct interval){ INT64_MIN, INT64_MAX };
	const char *dash = text && *text ? strchr(text + 1, '-') : NULL;
	char *from = dash ? format_text("%.*s", (int)(dash - text), text) : NULL;
	bool valid = !text ||
		     (from && parse_fixed(from, 3, &window->start) && parse_fixed(dash + 1, 3, &window->end) &&
		      window->start <= window->end && window->start > -INT64_MAX / 4 && window->end < INT64_MAX / 4);
	free(from);
	return valid;
}

bool scope_has_phase(const struct scope *scope, enum phase phase)
{
	return !scope->phase || text_equal(scope->phase, phase_name(phase));
}
