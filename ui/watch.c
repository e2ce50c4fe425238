#include "ui/watch.h"

#include "ui/explorer.h"
#include "ui/runs_screen.h"

/* The pause between scans is also many times a scan's length, so that a large input costs its file server little. */
enum { LEAST_PAUSE_MS = 2000, PAUSE_TO_SCAN = 20 };

/* Changes with the sizes and times of the capture's files, and is not 0. */
static uint64_t fingerprint(const struct capture *capture)
{
	uint64_t sum = 1;
	EACH(file, capture->files)
		sum = 31 * sum + (uint64_t)file->bytes + (uint64_t)file->changed_at;

	return sum | 1;
}

/* The usable captures of a scan that the explorer has not got. */
struct arrivals {
	uint64_t fingerprint; /* 0 if there are none */
	const char *name; /* of one of them, or of its run */
};

static struct arrivals find_arrivals(const struct survey *shown, const struct survey *found)
{
	struct dictionary known = { 0 };
	EACH(capture, shown->captures) {
		const char *key[] = { (*capture)->path, (*capture)->label };
		if (capture_is_usable(*capture))
			dictionary_add(&known, key, sizeof(key));
	}

	struct arrivals arrivals = { 0 };
	EACH(each, found->captures) {
		const struct capture *capture = *each;
		const char *key[] = { capture->path, capture->label };
		if (!capture_is_usable(capture) || dictionary_find(&known, key, sizeof(key)) != NOT_FOUND)
			continue;

		arrivals.fingerprint = 31 * arrivals.fingerprint + fingerprint(capture);
		arrivals.name = capture->run ? capture->run : capture->name;
	}

	dictionary_free(&known);
	return arrivals;
}

/* A reload would cancel running work, and lose the place in a timeline. */
static bool may_reload(const struct explorer *explorer)
{
	bool at_top = !explorer->levels.count || on_runs_screen(explorer);
	return at_top && !explorer->prompt.listener && !explorer->menu.accept && !explorer_is_working(explorer);
}

static void take_scan(struct explorer *explorer)
{
	struct watch *watch = &explorer->watch;
	const struct survey *found = &watch->scan->dataset->survey;
	struct arrivals arrivals = find_arrivals(&explorer->context.dataset->survey, found);

	bool finished = arrivals.fingerprint && arrivals.fingerprint == watch->last_seen;
	watch->last_seen = arrivals.fingerprint;
	if (!finished || !may_reload(explorer))
		return;

	if (found->run_count > 1 && !on_runs_screen(explorer))
		explorer_say(explorer, STYLE_GOOD, _("%s has finished; r lists the runs."), arrivals.name);
	else
		explorer_say(explorer, STYLE_GOOD, _("%s has finished."), arrivals.name);
	explorer_reload(explorer);
}

void watch_advance(struct explorer *explorer)
{
	struct watch *watch = &explorer->watch;
	int64_t now = clock_ms();
	if (!watch->due_ms)
		watch->due_ms = now + LEAST_PAUSE_MS;

	if (watch->scan && watch->scan->worker.done) {
		if (explorer->context.dataset)
			take_scan(explorer);

		watch->due_ms = now + MAX(LEAST_PAUSE_MS, PAUSE_TO_SCAN * (now - watch->scan->worker.started_ms));
		watch_stop(watch);
	}

	if (watch->scan || now < watch->due_ms)
		return;

	watch->due_ms = now + LEAST_PAUSE_MS;
	if (may_reload(explorer))
		watch->scan = work_start_scan(&explorer->input, explorer->options->pool);
}

int watch_timeout_ms(const struct watch *watch)
{
	/* A scan wakes the loop itself. */
	if (watch->scan)
		return LEAST_PAUSE_MS;

	return (int)CLAMP(watch->due_ms - clock_ms(), 0, INT32_MAX);
}

void watch_stop(struct watch *watch)
{
	work_free(watch->scan);
	watch->scan = NULL;
}
