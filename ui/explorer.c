#include "ui/explorer.h"

#include "ui/pane_views.h"
#include "ui/runs_screen.h"
#include "ui/timeline_path.h"
#include "view/drill.h"

static size_t count_before_previews(const struct explorer *explorer)
{
	return PANE_COUNT + explorer->levels.count + (runs_are_open(explorer) ? 1 : 2);
}

static size_t sheet_count(const struct explorer *explorer)
{
	return count_before_previews(explorer) + explorer->preview.sheets.count;
}

/* In order: the panes, the levels, the stretches of the path, the runs unless they are a level, and the previews. */
static struct sheet *sheet_at(const struct explorer *explorer, size_t index)
{
	if (index < PANE_COUNT)
		return explorer->panes[index];

	if (index >= count_before_previews(explorer))
		return explorer->preview.sheets.items[index - count_before_previews(explorer)];

	size_t level = index - PANE_COUNT;
	if (level < explorer->levels.count)
		return explorer->levels.items[level];

	return level == explorer->levels.count ? explorer->path_stretches : explorer->runs;
}

struct sheet *explorer_sheet(const struct explorer *explorer)
{
	if (explorer->levels.count)
		return explorer->levels.items[explorer->levels.count - 1];

	return explorer->panes[explorer->wishes.focus];
}

bool explorer_wants_path(const struct explorer *explorer)
{
	const struct dataset *dataset = explorer->context.dataset;
	return !explorer->context.without_replay && (!dataset || dataset->survey.family == FAMILY_JOB);
}

static struct query pane_query(enum pane pane, const struct view *view, struct scope scope)
{
	return (struct query){
		.view = view,
		.scope = scope,
		.byte_budget = pane_byte_budget(pane),
		.accepts_provisional = true,
	};
}

static void show_in_pane(struct explorer *explorer, enum pane pane, const struct view *view,
			 const struct view *const *alternatives)
{
	struct sheet *sheet = explorer->panes[pane];
	sheet->alternatives = alternatives;
	if (sheet->query.view == view)
		return;

	/* The new view must not be asked about a row of the old one's table. */
	sheet_drop_result(sheet);

	sheet->query = pane_query(pane, view, sheet->query.scope);
	sheet->label = _(view->title);
	sheet_rebuild(sheet);
}

void explorer_push(struct explorer *explorer, struct sheet *sheet)
{
	VECTOR_PUSH(explorer->levels, sheet);
	explorer->search = NULL;
}

static void rebuild_incomplete_panes(struct explorer *explorer)
{
	for (enum pane pane = 0; pane < PANE_COUNT; pane++) {
		struct sheet *sheet = explorer->panes[pane];
		bool incomplete = sheet->result.table && sheet->result.table->deferred_bytes;
		bool being_cancelled = sheet->work && job_cancelled(&sheet->work->worker.job);

		if (incomplete && !sheet->interrupted && !being_cancelled)
			sheet_rebuild(sheet);
	}
}

void explorer_let_go(struct explorer *explorer, struct sheet *sheet)
{
	if (sheet->work) {
		sheet->work->worker.job.stale = true;
		VECTOR_PUSH(explorer->closing, sheet);
	} else {
		sheet_free(sheet);
	}
}

void explorer_pop(struct explorer *explorer)
{
	if (on_runs_screen(explorer))
		return;

	struct sheet *sheet = explorer_sheet(explorer);
	bool loaded = !sheet->fixed && sheet_ready(sheet);
	explorer->levels.count--;
	sheet_cancel(sheet);
	explorer_let_go(explorer, sheet);

	/* What the level read is now free for the panes to use. */
	if (loaded && !explorer->levels.count)
		rebuild_incomplete_panes(explorer);
}

void explorer_pop_all(struct explorer *explorer)
{
	while (explorer->levels.count && !on_runs_screen(explorer))
		explorer_pop(explorer);

	explorer->search = NULL;
}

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
	int count = (int)chapter_count(topic);
	int current = (int)(sheet->chapter - topic->chapters);
	int next = (current + direction + count) % count;

	/* Passing on ends once it has come round to the first chapter. */
	explorer_pop(explorer);
	explorer_open_chapter(explorer, topic, &topic->chapters[next], scope, passes_on && next != 0);
	return true;
}

/* Two paths then start where they differ, which a cut at their ends would hide. */
static void drop_shared_directories(const char **a, const char **b)
{
	size_t shared = 0;
	for (size_t i = 0; (*a)[i] && (*a)[i] == (*b)[i]; i++)
		if ((*a)[i] == '/' && (*a)[i + 1] && (*b)[i + 1])
			shared = i + 1;

	*a += shared;
	*b += shared;
}

void explorer_start(struct explorer *explorer, const struct explore_options *options)
{
	*explorer = (struct explorer){ .options = options, .input = options->input, .context = options->context };
	explorer->scan = work_start_scan(&explorer->input, options->pool);
	explorer->theme = theme_load(options->glyphs);

	for (enum pane pane = 0; pane < PANE_COUNT; pane++) {
		struct query query = pane_query(pane, pane_default_view(pane), options->scope);
		explorer->panes[pane] = sheet_new(&query, NULL);
	}

	explorer->panes[PANE_PATH_ROWS]->query.group_by = PATH_DETAIL_KEYS;

	struct query stretches = { .view = &path_stretches_view, .scope = options->scope };
	explorer->path_stretches = sheet_new(&stretches, NULL);

	struct query runs = pane_query(PANE_VERDICT, &runs_view, options->scope);
	explorer->runs = sheet_new(&runs, NULL);

	const struct topic *topic = topic_named(options->analysis);
	if (topic)
		explorer_open_chapter(explorer, topic, topic->chapters, options->scope, true);

	if (options->context.base) {
		struct query query = comparison_query(options->scope, options->scope);
		const char *base_name = options->context.base->options.spelling;
		const char *new_name = options->input.spelling;
		drop_shared_directories(&base_name, &new_name);

		const char *label = intern_format(options->pool, _("from %s to %s"), base_name, new_name);
		explorer_push(explorer, sheet_new(&query, label));
	}
}

static bool any_worker(const struct explorer *explorer, bool (*passes)(const struct worker *worker))
{
	const struct worker *searcher = search_worker(&explorer->searching);
	if (searcher && passes(searcher))
		return true;
	if (explorer->scan && passes(&explorer->scan->worker))
		return true;
	if (explorer->export && passes(&explorer->export->worker))
		return true;

	for (size_t i = 0; i < sheet_count(explorer); i++) {
		const struct work *work = sheet_at(explorer, i)->work;
		if (work && passes(&work->worker))
			return true;
	}
	return false;
}

static bool exists(const struct worker *worker)
{
	return worker != NULL;
}

bool explorer_is_working(const struct explorer *explorer)
{
	return any_worker(explorer, exists);
}

bool explorer_has_fresh_work(const struct explorer *explorer)
{
	return any_worker(explorer, worker_is_fresh);
}

bool explorer_cancel_loading(struct explorer *explorer)
{
	bool any = false;
	for (size_t i = 0; i < sheet_count(explorer); i++)
		if (sheet_cancel(sheet_at(explorer, i)))
			any = true;

	EACH(closing, explorer->closing)
		sheet_cancel(*closing);
	return any;
}

/* All is cancelled before anything is waited for, since one worker may be waiting for a file that another reads. */
static void close_dataset(struct explorer *explorer)
{
	explorer_cancel_loading(explorer);
	exports_stop(explorer);
	search_stop(&explorer->searching);

	for (size_t i = 0; i < sheet_count(explorer); i++) {
		struct sheet *sheet = sheet_at(explorer, i);
		work_free(sheet->work);
		sheet->work = NULL;
		sheet_rebuild(sheet);
	}

	EACH(closing, explorer->closing)
		sheet_free(*closing);
	explorer->closing.count = 0;

	work_free(explorer->scan);
	explorer->scan = NULL;
	dataset_close(explorer->context.dataset);
	explorer->context.dataset = NULL;
}

void explorer_reload(struct explorer *explorer)
{
	close_dataset(explorer);
	explorer->scan = work_start_scan(&explorer->input, explorer->options->pool);
}

void explorer_stop(struct explorer *explorer)
{
	watch_stop(&explorer->watch);
	close_dataset(explorer);
	for (size_t i = 0; i < sheet_count(explorer); i++)
		sheet_free(sheet_at(explorer, i));

	table_release(explorer->preview.table);
	free(explorer->preview.sheets.items);
	free(explorer->levels.items);
	free(explorer->closing.items);
	free(explorer->statements.items);
	menu_close(&explorer->menu);
	buffer_free(&explorer->prompt.text);
	buffer_free(&explorer->message);
}

static void finish_scan(struct explorer *explorer)
{
	struct dataset *dataset = explorer->scan->dataset;
	explorer->scan->dataset = NULL;
	work_free(explorer->scan);
	explorer->scan = NULL;

	explorer->context.dataset = dataset;
	explorer->wishes.upper_rows = dataset->survey.captures.count;

	for (enum pane pane = 0; pane < PANE_COUNT; pane++) {
		struct pane_choice choice = pane_choice_for(pane, &dataset->survey);
		if (choice.view)
			show_in_pane(explorer, pane, choice.view, choice.alternatives);
	}

	settle_runs(explorer, explorer->only_run);
	explorer->only_run = NULL;
	EACH(capture, dataset->survey.captures)
		if (dataset->survey.run_count == 1 && (*capture)->run)
			explorer->only_run = (*capture)->run;
}

static void free_closed_sheets(struct explorer *explorer)
{
	size_t kept = 0;
	EACH(closing, explorer->closing) {
		if ((*closing)->work->worker.done)
			sheet_free(*closing);
		else
			explorer->closing.items[kept++] = *closing;
	}

	explorer->closing.count = kept;
}

/* Whether another view may be tried in its place without the user asking. */
static bool may_give_way(const struct sheet *sheet)
{
	const struct table *table = sheet->result.table;
	return table && table->outcome == OUTCOME_NO_DATA && !sheet->interrupted;
}

static void advance_pane(struct explorer *explorer, enum pane pane)
{
	struct sheet *sheet = explorer->panes[pane];
	sheet_advance(sheet, &explorer->context, explorer->options->pool);

	bool has_alternative = sheet->alternatives && *sheet->alternatives;
	if (has_alternative && !sheet->work && may_give_way(sheet)) {
		show_in_pane(explorer, pane, *sheet->alternatives, sheet->alternatives + 1);
		sheet_advance(sheet, &explorer->context, explorer->options->pool);
	}
}

static bool pane_is_wanted(const struct explorer *explorer, enum pane pane)
{
	if (runs_are_open(explorer))
		return false;
	if (pane == PANE_PATH_ROWS)
		return explorer->places.of[pane].width && sheet_ready(explorer->panes[PANE_PATH]);

	return pane != PANE_PATH || explorer_wants_path(explorer);
}

static void advance_sheets(struct explorer *explorer)
{
	for (enum pane pane = 0; pane < PANE_COUNT; pane++) {
		if (pane_is_wanted(explorer, pane) || explorer->panes[pane]->work)
			advance_pane(explorer, pane);
	}

	if (explorer->runs->work && !runs_are_open(explorer))
		sheet_advance(explorer->runs, &explorer->context, explorer->options->pool);

	EACH(level, explorer->levels)
		sheet_advance(*level, &explorer->context, explorer->options->pool);
	preview_advance(explorer);
}

bool explorer_advance(struct explorer *explorer)
{
	if (explorer->scan && explorer->scan->worker.done)
		finish_scan(explorer);
	free_closed_sheets(explorer);
	advance_sheets(explorer);

	const struct sheet *sheet = explorer_sheet(explorer);
	if (sheet->passes_on && may_give_way(sheet)) {
		explorer_turn_chapter(explorer, 1, true);
		advance_sheets(explorer);
	}

	what_if_advance(explorer);
	timeline_path_advance(explorer);
	search_advance(explorer);
	exports_advance(explorer);
	return explorer_is_working(explorer);
}

/* How a replay was made is left to the critical path's own view, unless it is a warning. */
static void append_warnings(struct notes *notes, const struct notes *from)
{
	EACH(note, from->list)
		if (note->severity != SEVERITY_INFO)
			notes_add(notes, note->severity, note->path, "%s", note->message);
}

struct notes explorer_notes(const struct explorer *explorer)
{
	struct notes notes = { 0 };
	for (size_t i = 0; i < count_before_previews(explorer); i++) {
		const struct sheet *sheet = sheet_at(explorer, i);
		bool is_path = i == PANE_PATH || i == PANE_PATH_ROWS || sheet == explorer->path_stretches;
		bool is_out_of_sight = runs_are_open(explorer) ? i < PANE_COUNT : sheet == explorer->runs;
		if (!sheet->result.table || is_out_of_sight)
			continue;

		if (!is_path)
			notes_append(&notes, &sheet->result.table->notes);
		else if (sheet_ready(sheet))
			append_warnings(&notes, &sheet->result.table->notes);
	}

	notes_drop_repeats(&notes);
	return notes;
}

void explorer_say(struct explorer *explorer, enum style style, const char *format, ...)
{
	buffer_clear(&explorer->message);
	explorer->message_style = style;

	va_list values;
	va_start(values, format);
	buffer_vformat(&explorer->message, format, values);
	va_end(values);
}
