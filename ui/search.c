#include "ui/search.h"

#include <string.h>

#include "ui/actions.h"
#include "ui/timeline_keys.h"

#define NO_LINE SIZE_MAX

/* It has copies of all that it reads, since the sheet may change meanwhile. */
struct search_work {
	struct worker worker;

	const char *text; /* interned */
	struct table *table; /* retained; NULL if the sheet had none */
	const struct timeline *timeline; /* that of the table, or NULL */
	struct rows lines; /* the row on each line */
	int64_t first; /* the first line to try, which may be one off either end; in a timeline, the event to leave */
	int direction;

	size_t found; /* a line, or NO_LINE */
	bool wrapped;
};

static void search_lines(void *argument)
{
	struct search_work *work = argument;
	struct finder finder = { .table = work->table, .text = work->text };
	const uint32_t *rows = work->lines.items;
	int64_t count = (int64_t)work->lines.count;

	for (int64_t i = 0; i < count && !job_cancelled(&work->worker.job); i++) {
		int64_t unwrapped = work->first + i * work->direction;
		size_t line = (size_t)((unwrapped + count) % count);

		bool continues_row = line > 0 && rows[line] == rows[line - 1];
		if (!continues_row && finder_matches(&finder, rows[line])) {
			work->found = line;
			work->wrapped = unwrapped != (int64_t)line;
			return;
		}
	}
}

static void search_events(void *argument)
{
	struct search_work *work = argument;

	size_t row =
		timeline_search(work->timeline, (size_t)work->first, work->direction, work->text, &work->worker.job);
	if (row != NO_SLICE)
		work->found = row;
}

static void return_to_origin(struct sheet *sheet, const struct search_state *state)
{
	sheet->cursor = state->origin;
	sheet_move(sheet, 0);
}

static struct rows copy_lines(const struct sheet *sheet)
{
	size_t count = sheet_line_count(sheet);
	struct rows lines = { .items = allocate(count, sizeof(*lines.items)), .count = count };

	if (count)
		memcpy(lines.items, sheet_line_rows(sheet), count * sizeof(*lines.items));
	return lines;
}

static int64_t first_line(const struct sheet *sheet, const struct search_state *state, bool in_timeline)
{
	if (state->from_origin)
		return CLAMP((int64_t)state->origin, 0, (int64_t)sheet_line_count(sheet) - 1);

	/* A timeline's search passes over the event that it starts from. */
	int64_t cursor = (int64_t)sheet->cursor;
	return in_timeline ? cursor : cursor + state->direction;
}

static struct search_work *start_work(const struct explorer *explorer)
{
	const struct search_state *state = &explorer->searching;
	const struct sheet *sheet = explorer_sheet(explorer);
	bool in_timeline = sheet_key_shape(sheet) == SHAPE_SPANS;

	struct search_work *work = allocate(1, sizeof(*work));
	work->text = explorer->search;
	work->table = table_retain(sheet->result.table);
	work->timeline = in_timeline ? timeline_of(sheet) : NULL;
	work->lines = copy_lines(sheet);
	work->first = first_line(sheet, state, in_timeline);
	work->direction = state->direction;
	work->found = NO_LINE;

	worker_start(&work->worker, in_timeline ? search_events : search_lines, work);
	return work;
}

static void free_work(struct search_state *state)
{
	struct search_work *work = state->work;
	if (!work)
		return;

	worker_stop(&work->worker);
	table_release(work->table);
	free(work->lines.items);
	free(work);
	state->work = NULL;
}

/* A new result or a change of width may have come while the worker was looking. */
static bool searched_these_lines(const struct search_work *work, const struct sheet *sheet)
{
	size_t count = sheet_line_count(sheet);
	if (work->table != sheet->result.table || work->lines.count != count)
		return false;

	return !count || memcmp(work->lines.items, sheet_line_rows(sheet), count * sizeof(*work->lines.items)) == 0;
}

static void say_how_it_ended(struct explorer *explorer, const struct search_work *work)
{
	if (work->found == NO_LINE && !work->timeline)
		explorer_say(explorer, STYLE_WARNING, _("Nothing here matches \"%s\"."), work->text);
	else if (work->wrapped && work->direction > 0)
		explorer_say(explorer, STYLE_WARNING, _("Search wrapped to the top."));
	else if (work->wrapped)
		explorer_say(explorer, STYLE_WARNING, _("Search wrapped to the bottom."));
}

/* Any answer that is still to come is to an earlier question, and is dropped. */
static void await_answer(struct search_state *state, bool from_origin, int direction)
{
	search_cancel(state);

	state->awaited = true;
	state->from_origin = from_origin;
	state->direction = direction;
}

static void on_search_text(struct explorer *explorer, enum prompt_event event, const char *text)
{
	if (*text && event != PROMPT_CANCELLED) {
		explorer->search = intern(explorer->options->pool, text);
		await_answer(&explorer->searching, true, 1);
		return;
	}

	explorer->search = NULL;
	search_cancel(&explorer->searching);
	return_to_origin(explorer_sheet(explorer), &explorer->searching);
	if (event == PROMPT_CHANGED)
		explorer->prompt.label = _("Search:");
}

static bool is_typing(const struct explorer *explorer)
{
	return explorer->prompt.listener == on_search_text;
}

static void take_answer(struct explorer *explorer, const struct search_work *work)
{
	struct sheet *sheet = explorer_sheet(explorer);
	bool found = work->found != NO_LINE;
	explorer->searching.awaited = false;

	if (found)
		sheet->cursor = work->found;
	else if (explorer->searching.from_origin)
		return_to_origin(sheet, &explorer->searching);

	if (is_typing(explorer))
		explorer->prompt.label = found ? _("Search:") : _("No match:");
	say_how_it_ended(explorer, work);
}

void search_advance(struct explorer *explorer)
{
	struct search_state *state = &explorer->searching;

	/* A chapter that gives way to the next takes the text with it. */
	if (!explorer->search)
		search_cancel(state);

	const struct search_work *work = state->work;
	if (work && work->worker.done) {
		if (!job_cancelled(&work->worker.job) && searched_these_lines(work, explorer_sheet(explorer)))
			take_answer(explorer, work);
		free_work(state);
	}

	if (state->awaited && !state->work)
		state->work = start_work(explorer);
}

bool search_holds_keys(const struct explorer *explorer)
{
	return explorer->searching.awaited && !is_typing(explorer);
}

const struct worker *search_worker(const struct search_state *state)
{
	return state->work ? &state->work->worker : NULL;
}

bool search_cancel(struct search_state *state)
{
	if (state->work)
		worker_cancel(&state->work->worker);

	bool was_awaited = state->awaited;
	state->awaited = false;
	return was_awaited;
}

void search_stop(struct search_state *state)
{
	search_cancel(state);
	free_work(state);
}

void start_search(struct explorer *explorer, int amount)
{
	(void)amount;
	explorer->searching.origin = explorer_sheet(explorer)->cursor;
	prompt_open(&explorer->prompt, _("Search:"), NULL, on_search_text);
}

void search_again(struct explorer *explorer, int amount)
{
	if (explorer->search)
		await_answer(&explorer->searching, false, amount);
	else
		explorer_say(explorer, STYLE_WARNING, _("Press / to search first."));
}
