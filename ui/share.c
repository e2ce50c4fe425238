/* Getting what is on the screen out: the clipboard and CSV files. */
#include <errno.h>
#include <unistd.h>

#include "base/path.h"
#include "base/text.h"
#include "output/output.h"
#include "output/saved_file.h"
#include "ui/actions.h"

static void send(struct explorer *explorer, struct buffer *text)
{
	struct buffer clean = { 0 };
	add_clean(&clean, buffer_text(text), CLEAN_CONTROLS);
	explorer_say(explorer, STYLE_PLAIN, _("Sent %zu bytes to the clipboard. In tmux: set -g set-clipboard on"),
		     terminal_copy(buffer_text(&clean)));
	buffer_free(&clean);
	buffer_free(text);
}

static void add_cell(struct buffer *text, const struct sheet *sheet, size_t column)
{
	const struct table *table = sheet->result.table;
	add_cell_exact(text, table->columns.items[column].unit, table_cell(table, sheet_row(sheet), column));
}

void copy_cell(struct explorer *explorer, int amount)
{
	(void)amount;
	const struct sheet *sheet = explorer_sheet(explorer);
	struct buffer text = { 0 };
	if (sheet_row(sheet) == NO_ROW)
		return;
	enum shape shape = sheet->result.table->shape;
	add_cell(&text, sheet,
		 shape == SHAPE_TREE	    ? (sheet->result.table->has_figures ? TREE_NAME : TREE_PATH) :
		 shape == SHAPE_FIELDS	    ? FIELD_VALUE :
		 sheet->column == NO_COLUMN ? 0 :
					      sheet->column);
	send(explorer, &text);
}

void copy_row(struct explorer *explorer, int amount)
{
	(void)amount;
	struct sheet *sheet = explorer_sheet(explorer);
	struct buffer text = { 0 };
	if (sheet_row(sheet) == NO_ROW)
		return;
	struct layout shown = sheet_columns(sheet);
	EACH(placed, shown.columns)
		if (sheet->result.table->columns.items[placed->column].unit != UNIT_BAR) {
			buffer_add(&text, placed == shown.columns.items ? "" : "\t");
			add_cell(&text, sheet, placed->column);
		}
	layout_free(&shown);
	send(explorer, &text);
}

/* Exports are English, so a table with sentences in another language is built again. */
static bool needs_english(const struct sheet *sheet)
{
	const struct table *table = sheet->result.table;
	for (size_t column = 0; !language_is_english() && !sheet->fixed && column < table->columns.count; column++)
		for (size_t i = 0; table->columns.items[column].unit == UNIT_TEXT && i < sheet->result.rows.count; i++)
			if (!is_ascii(table_cell(table, sheet->result.rows.items[i], column).text))
				return true;
	return false;
}

static bool differ_in_language_alone(const struct table *shown, const struct table *english, struct rows rows)
{
	bool alike = shown->row_count == english->row_count && shown->columns.count == english->columns.count;
	for (size_t column = 0; alike && column < shown->columns.count; column++) {
		enum unit unit = shown->columns.items[column].unit;
		alike = unit == english->columns.items[column].unit;
		for (size_t i = 0; alike && unit != UNIT_BAR && i < rows.count; i++) {
			union cell cell = table_cell(shown, rows.items[i], column);
			alike = (unit == UNIT_TEXT && !is_ascii(cell.text)) ||
				cell_equal(unit, cell, table_cell(english, rows.items[i], column));
		}
	}
	return alike;
}

/* Where a query picks or orders rows by their wording, it is the table that is shown. */
static struct table *in_english(const struct explorer *explorer, const struct sheet *sheet)
{
	const struct table *shown = sheet->result.table;
	language_pause(true);
	struct result again = query_run(&sheet->answered, &explorer->context, NULL);
	language_pause(false);
	bool alike = differ_in_language_alone(shown, again.table, sheet->result.rows);
	struct table *table = table_retain(alike ? again.table : sheet->result.table);
	result_free(&again);
	return table;
}

static void write_sheet(struct explorer *explorer, enum prompt_event event, const char *path)
{
	struct sheet *sheet = explorer_sheet(explorer);
	struct saved_file file;
	if (event != PROMPT_ACCEPTED || !sheet_ready(sheet))
		return;
	bool again = needs_english(sheet);
	/* The language is the whole program's, so nothing else may be at work. */
	if (sheet->work || sheet->wanted || (again && explorer_is_busy(explorer))) {
		explorer_say(explorer, STYLE_WARNING,
			     _("The view is still being worked out. Export it once it shows."));
		return;
	}
	struct layout shown = sheet_columns(sheet);
	bool saved = saved_file_open(&file, path);
	if (saved) {
		struct table *table = again ? in_english(explorer, sheet) : table_retain(sheet->result.table);
		write_csv_columns(file.out, table, sheet->result.rows, &shown);
		table_release(table);
		saved = saved_file_close(&file);
	}
	if (saved)
		explorer_say(explorer, STYLE_GOOD, _("Wrote %zu rows to %s"), sheet->result.rows.count, path);
	else
		explorer_say(explorer, STYLE_BAD, _("%s: cannot write %s"), error_text(errno), path);
	layout_free(&shown);
}

/* Whether a file there would lie in a capture, or replace one of the input's. */
static bool touches_input(const struct explorer *explorer, const char *path)
{
	const struct dataset *dataset = explorer->context.dataset;
	char *parent = path_parent(path), *directory = realpath(parent, NULL), *target = realpath(path, NULL);
	bool touches = false;
	for (size_t i = 0; dataset && directory && !touches && i < dataset->survey.captures.count; i++) {
		const struct capture *capture = dataset->survey.captures.items[i];
		char *top = capture->kind == CAPTURE_FILES ? NULL : realpath(capture->path, NULL);
		touches = top && path_within(directory, top);
		for (size_t j = 0; !top && target && j < capture->files.count; j++) {
			char *file = capture->files.items[j].kind == FILE_OTHER_CSV ?
					     NULL :
					     realpath(capture->files.items[j].path, NULL);
			touches |= text_equal(file, target);
			free(file);
		}
		free(top);
	}
	free(parent);
	free(directory);
	free(target);
	return touches;
}

static void on_file_name(struct explorer *explorer, enum prompt_event event, const char *text)
{
	if (event != PROMPT_ACCEPTED || !*text)
		return;
	const char *home = getenv("HOME");
	char *path = home && starts_with(text, "~/") ? path_join(home, text + 2) : copy_text(text);
	if (touches_input(explorer, path)) {
		explorer_say(explorer, STYLE_BAD,
			     _("That is part of a capture, which is never written to. Export elsewhere."));
	} else if (access(path, F_OK) == 0) {
		prompt_open(&explorer->prompt,
			    intern_format(explorer->options->pool, _("%s exists. Replace it? (y/n)"), path_name(path)),
			    path, write_sheet);
		explorer->prompt.yes_or_no = true;
	} else {
		write_sheet(explorer, event, path);
	}
	free(path);
}

void export_view(struct explorer *explorer, int amount)
{
	(void)amount;
	const struct sheet *sheet = explorer_sheet(explorer);
	if (!sheet_ready(sheet))
		return;
	char *name = format_text("%snpuscope-%s.csv", touches_input(explorer, "npuscope.csv") ? "~/" : "",
				 sheet->query.view->name);
	prompt_open(&explorer->prompt, _("Export as CSV to:"), name, on_file_name);
	free(name);
}
