/* The keys that get what is on the screen out: to the clipboard, or to a CSV file. */
#include <string.h>
#include <unistd.h>

#include "base/path.h"
#include "base/text.h"
#include "ui/actions.h"

static void send_to_clipboard(struct explorer *explorer, const char *text)
{
	struct buffer clean = { 0 };
	add_clean(&clean, text, CLEAN_CONTROLS);
	size_t sent = terminal_copy(buffer_text(&clean));
	buffer_free(&clean);

	explorer_say(explorer, STYLE_PLAIN, _("Sent %zu bytes to the clipboard. In tmux: set -g set-clipboard on"),
		     sent);
}

static void add_cell(struct buffer *text, const struct sheet *sheet, size_t column)
{
	const struct table *table = sheet->result.table;
	add_cell_exact(text, table->columns.items[column].unit, table_cell(table, sheet_row(sheet), column));
}

static size_t column_to_copy(const struct sheet *sheet)
{
	const struct table *table = sheet->result.table;
	if (table->shape == SHAPE_TREE)
		return table->has_figures ? TREE_NAME : TREE_PATH;
	if (table->shape == SHAPE_FIELDS)
		return FIELD_VALUE;

	return sheet->column == NO_COLUMN ? 0 : sheet->column;
}

void copy_cell(struct explorer *explorer, int amount)
{
	(void)amount;
	const struct sheet *sheet = explorer_sheet(explorer);
	if (sheet_row(sheet) == NO_ROW)
		return;

	struct buffer text = { 0 };
	add_cell(&text, sheet, column_to_copy(sheet));
	send_to_clipboard(explorer, buffer_text(&text));
	buffer_free(&text);
}

void copy_row(struct explorer *explorer, int amount)
{
	(void)amount;
	struct sheet *sheet = explorer_sheet(explorer);
	if (sheet_row(sheet) == NO_ROW)
		return;

	struct buffer text = { 0 };
	struct layout shown = sheet_columns(sheet);
	EACH(placed, shown.columns) {
		if (sheet->result.table->columns.items[placed->column].unit == UNIT_BAR)
			continue;

		if (placed != shown.columns.items)
			buffer_add(&text, "\t");
		add_cell(&text, sheet, placed->column);
	}
	layout_free(&shown);

	send_to_clipboard(explorer, buffer_text(&text));
	buffer_free(&text);
}

/* `target` is a real path. A CSV file that is no profiler's may be an earlier export. */
static bool is_profiler_file_of(const struct capture *capture, const char *target)
{
	EACH(file, capture->files) {
		if (file->kind == FILE_OTHER_CSV)
			continue;

		char *path = realpath(file->path, NULL);
		bool same = text_equal(path, target);
		free(path);
		if (same)
			return true;
	}
	return false;
}

/* Both are real paths: a file's directory, and the file, which is NULL if it does not exist yet. */
static bool touches_capture(const struct capture *capture, const char *directory, const char *target)
{
	char *top = capture->kind == CAPTURE_FILES ? NULL : realpath(capture->path, NULL);
	if (!top)
		return target && is_profiler_file_of(capture, target);

	bool inside = path_within(directory, top);
	free(top);
	return inside;
}

/* Whether a file there would lie in a capture, or replace one of the input's. */
static bool touches_input(const struct explorer *explorer, const char *path)
{
	const struct dataset *dataset = explorer->context.dataset;
	if (!dataset)
		return false;

	char *parent = path_parent(path);
	char *directory = realpath(parent, NULL);
	char *target = realpath(path, NULL);

	bool touches = false;
	for (size_t i = 0; directory && !touches && i < dataset->survey.captures.count; i++)
		touches = touches_capture(dataset->survey.captures.items[i], directory, target);

	free(parent);
	free(directory);
	free(target);
	return touches;
}

static void export_to(struct explorer *explorer, const char *path)
{
	struct sheet *sheet = explorer_sheet(explorer);
	if (!sheet_ready(sheet))
		return;

	/* The rows on the screen are not yet those that the user has asked for. */
	if (sheet->work || sheet->wanted)
		explorer_say(explorer, STYLE_WARNING,
			     _("The view is still being worked out. Export it once it shows."));
	else
		export_add(explorer, sheet, path);
}

static void on_replace_answer(struct explorer *explorer, enum prompt_event event, const char *path)
{
	if (event == PROMPT_ACCEPTED)
		export_to(explorer, path);
}

static void ask_to_replace(struct explorer *explorer, const char *path)
{
	const char *question =
		intern_format(explorer->options->pool, _("%s exists. Replace it? (y/n)"), path_name(path));

	prompt_open(&explorer->prompt, question, path, on_replace_answer);
	explorer->prompt.yes_or_no = true;
}

/* The caller frees it. */
static char *expand_home(const char *path)
{
	const char *home = getenv("HOME");
	if (home && starts_with(path, "~/"))
		return path_join(home, path + strlen("~/"));

	return copy_text(path);
}

static void on_file_name(struct explorer *explorer, enum prompt_event event, const char *text)
{
	if (event != PROMPT_ACCEPTED || !*text)
		return;

	char *path = expand_home(text);
	if (touches_input(explorer, path))
		explorer_say(explorer, STYLE_BAD,
			     _("That is part of a capture, which is never written to. Export elsewhere."));
	else if (access(path, F_OK) == 0)
		ask_to_replace(explorer, path);
	else
		export_to(explorer, path);
	free(path);
}

void export_view(struct explorer *explorer, int amount)
{
	(void)amount;
	const struct sheet *sheet = explorer_sheet(explorer);
	if (!sheet_ready(sheet))
		return;

	const char *directory = touches_input(explorer, "npuscope.csv") ? "~/" : "";
	char *name = format_text("%snpuscope-%s.csv", directory, sheet->query.view->name);
	prompt_open(&explorer->prompt, _("Export as CSV to:"), name, on_file_name);
	free(name);
}
