#include "ui/export.h"

#include <errno.h>
#include <string.h>

#include "base/text.h"
#include "output/csv_progress.h"
#include "output/saved_file.h"
#include "ui/explorer.h"

static bool has_other_language(const struct export *export, size_t column)
{
	const struct table *table = export->table;
	if (table->columns.items[column].unit != UNIT_TEXT)
		return false;

	for (size_t i = 0; i < export->rows.count && !job_cancelled(&export->worker.job); i++)
		if (!is_ascii(table_cell(table, export->rows.items[i], column).text))
			return true;
	return false;
}

/* Exports are English, so a table with sentences in another language is built again. */
static bool needs_english(const struct export *export)
{
	if (language_is_english() || !export->query.view)
		return false;

	for (size_t column = 0; column < export->table->columns.count; column++)
		if (has_other_language(export, column))
			return true;
	return false;
}

static bool column_differs_in_language_alone(const struct export *export, const struct table *english, size_t column)
{
	enum unit unit = export->table->columns.items[column].unit;
	if (unit != english->columns.items[column].unit)
		return false;
	if (unit == UNIT_BAR)
		return true;

	for (size_t i = 0; i < export->rows.count && !job_cancelled(&export->worker.job); i++) {
		size_t row = export->rows.items[i];
		union cell shown = table_cell(export->table, row, column);

		bool is_translated = unit == UNIT_TEXT && !is_ascii(shown.text);
		if (!is_translated && !cell_equal(unit, shown, table_cell(english, row, column)))
			return false;
	}
	return true;
}

static bool differs_in_language_alone(const struct export *export, const struct table *english)
{
	const struct table *shown = export->table;
	if (english->outcome != OUTCOME_DONE)
		return false;
	if (shown->row_count != english->row_count || shown->columns.count != english->columns.count)
		return false;

	for (size_t column = 0; column < shown->columns.count; column++)
		if (!column_differs_in_language_alone(export, english, column))
			return false;
	return true;
}

/* Where a query picks or orders rows by their wording, the table stays the one that is shown. */
static void rebuild_in_english(struct export *export)
{
	struct query query = export->query;
	query.language = LANGUAGE_ENGLISH;

	/* Only the table is wanted: the rows are those that the sheet showed. */
	query.sort = NULL;
	query.search = NULL;

	struct result english = query_run(&query, &export->context, &export->worker.job);
	if (differs_in_language_alone(export, english.table)) {
		table_release(export->table);
		export->table = table_retain(english.table);
	}
	result_free(&english);
}

static void write_file(void *argument)
{
	struct export *export = argument;
	const struct job *job = &export->worker.job;
	if (job_cancelled(job))
		return;

	struct saved_file file;
	if (!saved_file_open(&file, export->path)) {
		export->error = errno;
		return;
	}

	if (needs_english(export))
		rebuild_in_english(export);
	write_csv_with_progress(file.out, export->table, export->rows, &export->columns, job, &export->rows_written);

	if (job_cancelled(job)) {
		saved_file_discard(&file);
		return;
	}
	export->saved = saved_file_close(&file);
	export->error = errno;
}

static struct rows copy_rows(struct rows rows)
{
	struct rows copy = { .items = allocate(rows.count, sizeof(*rows.items)), .count = rows.count };

	if (rows.count)
		memcpy(copy.items, rows.items, rows.count * sizeof(*rows.items));
	return copy;
}

void export_add(struct explorer *explorer, struct sheet *sheet, const char *path)
{
	struct export *export = allocate(1, sizeof(*export));
	export->path = copy_text(path);
	export->context = explorer->context;
	export->table = table_retain(sheet->result.table);
	export->rows = copy_rows(sheet->result.rows);
	export->columns = sheet_columns(sheet);
	if (!sheet->fixed)
		export->query = sheet->answered;

	struct export **end = &explorer->export;
	while (*end)
		end = &(*end)->next;
	*end = export;

	if (export == explorer->export)
		worker_start(&export->worker, write_file, export);
}

/* An export that is cancelled too late has still written its file. */
static void say_how_it_ended(struct explorer *explorer, const struct export *export)
{
	if (export->saved)
		explorer_say(explorer, STYLE_GOOD, _("Wrote %zu rows to %s"), export->rows.count, export->path);
	else if (!job_cancelled(&export->worker.job))
		explorer_say(explorer, STYLE_BAD, _("%s: cannot write %s"), error_text(export->error), export->path);
}

static void end_first_export(struct explorer *explorer)
{
	struct export *export = explorer->export;
	explorer->export = export->next;

	worker_stop(&export->worker);
	table_release(export->table);
	layout_free(&export->columns);
	free(export->rows.items);
	free(export->path);
	free(export);
}

void exports_advance(struct explorer *explorer)
{
	if (!explorer->export || !explorer->export->worker.done)
		return;

	say_how_it_ended(explorer, explorer->export);
	end_first_export(explorer);

	if (explorer->export)
		worker_start(&explorer->export->worker, write_file, explorer->export);
}

bool exports_cancel(struct explorer *explorer)
{
	bool any = false;
	for (struct export *export = explorer->export; export; export = export->next)
		if (worker_cancel(&export->worker))
			any = true;

	if (any)
		explorer_say(explorer, STYLE_WARNING, _("The export is cancelled."));
	return any;
}

void exports_stop(struct explorer *explorer)
{
	exports_cancel(explorer);

	while (explorer->export)
		end_first_export(explorer);
}
