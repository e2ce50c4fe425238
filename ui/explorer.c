#include "ui/explorer.h"

#include "ui/pane_views.h"
#include "view/drill.h"
#include "view/topics.h"

static void show_in_pane(struct explorer *explorer, enum pane pane, const struct view *view,
			 const struct view *const *alternatives)
{
	struct sheet *sheet = explorer->panes[pane];
	sheet->alternatives = alternatives;
	if (sheet->query.view == view)
		return;
	sheet->query = (struct query){ view, sheet->query.scope, .byte_budget = pane_byte_budget(pane),
				       .accepts_provisional = true };
	sheet->label = _(view->title);
	sheet->wanted = sheet->outdated = true;
}

static void suit_panes(struct explorer *explorer)
{
	for (enum pane pane = 0; pane < PANE_COUNT; pane++) {
		struct pane_choice choice = pane_choice_for(pane, &explorer->context.dataset->survey);
		if (choice.view)
			show_in_pane(explorer, pane, choice.view, choice.alternatives);
	}
}

/* The panes, then the levels; NULL after the last. */
static struct sheet *sheet_at(const struct explorer *explorer, size_t index)
{
	if (index < PANE_COUNT)
		return explorer->panes[index];
	return index - PANE_COUNT < explorer->levels.count ? explorer->levels.items[index - PANE_COUNT] : NULL;
}

#define EACH_SHEET(sheet, explorer) for (size_t at = 0; ((sheet) = sheet_at(explorer, at)); at++)

void explorer_open_chapter(struct explorer *explorer, const struct topic *topic, const struct chapter *chapter,
			   struct scope scope, bool passes_on)
{
	struct query query = chapter_query(topic, chapter, &scope);
	struct sheet *sheet = sheet_new(&query, _(chapter->title));
	sheet->chapter = chapter;
	sheet->passes_on = passes_on;
	explorer_push(explorer, sheet);
}

bool explorer_turn_chapter(struct explorer *explorer, int direction, bool passes_on)
{
	const struct sheet *sheet = explorer_sheet(explorer);
	if (!sheet->chapter)
		return false;
	const struct topic *topic = sheet->query.topic;
	struct scope scope = sheet->query.scope;
	int count = (int)chapter_count(topic),
	    next = ((int)(sheet->chapter - topic->chapters) + direction + count) % count;
	explorer_pop(explorer);
	explorer_open_chapter(explorer, topic, &topic->chapters[next], scope, passes_on && next);
	return true;
}

void explorer_start(struct explorer *explorer, const struct explore_options *options)
{
	*explorer = (struct explorer){ options, options->context, work_start_scan(&options->input, options->pool),
				       theme_load(options->glyphs) };
	for (size_t pane = 0; pane < PANE_COUNT; pane++)
		explorer->panes[pane] =
			sheet_new(&(struct query){ pane_default_view(pane), options->scope,
						   .byte_budget = pane_byte_budget(pane), .accepts_provisional = true },
				  NULL);
	const struct topic *topic = topic_named(options->analysis);
	if (topic)
		explorer_open_chapter(explorer, topic, topic->chapters, options->scope, true);
	if (options->context.base) {
		struct query query = comparison_query(options->scope, options->scope);
		explorer_push(explorer, sheet_new(&query, NULL));
	}
}

bool explorer_is_busy(const struct explorer *explorer)
{
	bool busy = explorer->scan != NULL;
	const struct sheet *sheet;
	EACH_SHEET(sheet, explorer)
		busy |= sheet->work != NULL;
	return busy;
}

bool explorer_has_fresh_work(const struct explorer *explorer)
{
	bool fresh = work_is_fresh(explorer->scan);
	const struct sheet *sheet;
	EACH_SHEET(sheet, explorer)
		fresh |= work_is_fresh(sheet->work);
	return fresh;
}

bool explorer_cancel(struct explorer *explorer)
{
	bool any = false;
	struct sheet *sheet;
	EACH_SHEET(sheet, explorer)
		if (sheet->work) {
			sheet->work->job.cancelled = any = true;
			sheet->cancelled = sheet->wanted;
		}
	return any;
}

static void drop_dataset(struct explorer *explorer)
{
	struct sheet *sheet;
	explorer_cancel(explorer);
	EACH_SHEET(sheet, explorer) {
		work_free(sheet->work);
		sheet->work = NULL;
		sheet->cancelled = false;
		sheet->wanted = sheet->outdated = true;
	}
	EACH(closing, explorer->closing)
		sheet_free(*closing);
	explorer->closing.count = 0;
	work_free(explorer->scan);
	dataset_close(explorer->context.dataset);
	explorer->context.dataset = NULL;
}

void explorer_reload(struct explorer *explorer)
{
	drop_dataset(explorer);
	explorer->scan = work_start_scan(&explorer->options->input, explorer->options->pool);
}

void explorer_stop(struct explorer *explorer)
{
	struct sheet *sheet;
	drop_dataset(explorer);
	EACH_SHEET(sheet, explorer)
		sheet_free(sheet);
	free(explorer->levels.items);
	free(explorer->closing.items);
	free(explorer->statements.items);
	menu_close(&explorer->menu);
	buffer_free(&explorer->prompt.text);
	buffer_free(&explorer->message);
}

bool explorer_advance(struct explorer *explorer)
{
	if (explorer->scan && explorer->scan->done) {
		explorer->context.dataset = explorer->scan->dataset;
		explorer->wishes.rank_count = explorer->context.dataset->survey.captures.count;
		explorer->scan->dataset = NULL;
		suit_panes(explorer);
		work_free(explorer->scan);
		explorer->scan = NULL;
	}
	size_t kept = 0;
	EACH(closing, explorer->closing)
		if ((*closing)->work->done)
			sheet_free(*closing);
		else
			explorer->closing.items[kept++] = *closing;
	explorer->closing.count = kept;
	bool busy = explorer->scan != NULL;
	struct sheet *sheet;
	EACH_SHEET(sheet, explorer) {
		sheet_advance(sheet, &explorer->context, explorer->options->pool);
		if (!sheet->work && sheet->alternatives && *sheet->alternatives && sheet->result.table &&
		    sheet->result.table->outcome == OUTCOME_NO_DATA) {
			show_in_pane(explorer, (enum pane)at, *sheet->alternatives, sheet->alternatives + 1);
			sheet_advance(sheet, &explorer->context, explorer->options->pool);
		}
		busy |= sheet->work != NULL;
	}
	sheet = explorer_sheet(explorer);
	if (sheet->passes_on && sheet->result.table && sheet->result.table->outcome == OUTCOME_NO_DATA)
		return explorer_turn_chapter(explorer, 1, true) && explorer_advance(explorer);
	return busy;
}

struct sheet *explorer_sheet(const struct explorer *explorer)
{
	return explorer->levels.count ? explorer->levels.items[explorer->levels.count - 1] :
					explorer->panes[explorer->wishes.focus];
}

void explorer_push(struct explorer *explorer, struct sheet *sheet)
{
	VECTOR_PUSH(explorer->levels, sheet);
	explorer->search = NULL;
}

void explorer_pop(struct explorer *explorer)
{
	struct sheet *sheet = explorer->levels.items[--explorer->levels.count];
	bool loaded = !sheet->fixed && sheet_ready(sheet);
	if (sheet->work) {
		sheet->work->job.cancelled = true;
		VECTOR_PUSH(explorer->closing, sheet);
	} else {
		sheet_free(sheet);
	}
	/* What the level read is now free for the panes to use. */
	for (size_t pane = 0; loaded && !explorer->levels.count && pane < PANE_COUNT; pane++) {
		sheet = explorer->panes[pane];
		if (sheet->result.table && sheet->result.table->deferred_bytes)
			sheet->wanted = sheet->outdated = true;
	}
}

struct scope explorer_scope(const struct explorer *explorer, enum pane except)
{
	struct scope scope = explorer->options->scope;
	for (size_t i = 0; i < NARROWING_COUNT; i++)
		if ((i == NARROW_PHASE || explorer->narrowings[i].pane != except) && except != PANE_FILES)
			scope_narrow(&scope, &explorer->narrowings[i].scope);
	return scope;
}

void explorer_narrow(struct explorer *explorer, size_t which, struct narrowing narrowing)
{
	explorer->narrowings[which] = narrowing;
	for (enum pane pane = 0; pane < PANE_COUNT; pane++) {
		struct sheet *sheet = explorer->panes[pane];
		struct scope scope = explorer_scope(explorer, pane);
		sheet->wanted |= !scope_equal(&scope, &sheet->query.scope);
		sheet->query.scope = scope;
	}
}

struct narrowing narrowing_of(const struct explorer *explorer, enum pane pane, size_t row)
{
	const struct sheet *sheet = explorer->panes[pane];
	const struct view *view = sheet->query.view;
	struct drill drill = drill_start(&(struct query){ view }, sheet->result.table, row, explorer->options->pool);
	if (row == NO_ROW || !view->narrow_row || !view->narrow_row(&drill))
		return (struct narrowing){ 0 };
	return (struct narrowing){ drill.label, pane, drill.next.scope };
}

bool explorer_is_narrowed_by(const struct explorer *explorer, const struct narrowing *narrowing)
{
	for (size_t i = 0; narrowing->label && i < NARROWING_COUNT; i++)
		if (explorer->narrowings[i].pane == narrowing->pane &&
		    scope_equal(&explorer->narrowings[i].scope, &narrowing->scope))
			return true;
	return false;
}

struct notes explorer_notes(const struct explorer *explorer)
{
	struct notes notes = { 0 };
	struct sheet *sheet;
	EACH_SHEET(sheet, explorer)
		if (sheet->result.table)
			notes_append(&notes, &sheet->result.table->notes);
	notes_drop_repeats(&notes);
	return notes;
}

void explorer_say(struct explorer *explorer, enum style style, const char *format, ...)
{
	va_list values;
	va_start(values, format);
	buffer_clear(&explorer->message);
	buffer_vformat(&explorer->message, format, values);
	va_end(values);
	explorer->message_style = style;
}

void explorer_pop_all(struct explorer *explorer)
{
	while (explorer->levels.count)
		explorer_pop(explorer);
	explorer->search = NULL;
}
