/* A table as CSV that is safe to open in a spreadsheet. */
#include <csv.h>
#include <string.h>

#include "base/text.h"
#include "output/csv_progress.h"
#include "output/output.h"
#include "output/shown_column.h"

struct csv_output {
	FILE *out;
	bool line_started;
	struct buffer exact; /* the cell in hand */
	struct buffer clean; /* that cell as it is written, but for its quotes */
};

/* A spreadsheet runs text that starts like a formula, unless an apostrophe goes first. */
static bool starts_formula(const char *text)
{
	const char *first = text + strspn(text, " \t\n");
	if (!*first || !strchr("=+-@", *first))
		return false;

	const char *rest = first + 1;
	bool only_numbers = strspn(rest, "0123456789.,;") == strlen(rest);
	return !only_numbers;
}

static bool needs_quotes(const char *text)
{
	return strpbrk(text, ",\"\n\t;") || *text == ' ';
}

static void write_cell(struct csv_output *csv, const char *text, bool free_text)
{
	buffer_clear(&csv->clean);
	if (free_text && starts_formula(text))
		buffer_add(&csv->clean, "'");
	add_clean(&csv->clean, text, CLEAN_CONTROLS);

	if (csv->line_started)
		fputc(',', csv->out);
	csv->line_started = true;

	if (needs_quotes(csv->clean.bytes))
		csv_fwrite(csv->out, csv->clean.bytes, csv->clean.length);
	else
		fputs(csv->clean.bytes, csv->out);
}

static void end_line(struct csv_output *csv)
{
	fputc('\n', csv->out);
	csv->line_started = false;
}

static void write_header(struct csv_output *csv, const struct table *table, const struct layout *layout)
{
	EACH(placed, layout->columns) {
		const struct column *column = placed_column(table, placed);
		if (column->unit != UNIT_BAR)
			write_cell(csv, column->id, true);
	}

	end_line(csv);
}

static void write_row(struct csv_output *csv, const struct table *table, const struct layout *layout, size_t row)
{
	EACH(placed, layout->columns) {
		const struct column *column = placed_column(table, placed);
		if (column->unit == UNIT_BAR)
			continue;

		buffer_clear(&csv->exact);
		add_cell_exact(&csv->exact, column->unit, table_cell(table, row, placed->column));
		write_cell(csv, buffer_text(&csv->exact), holds_free_text(column));
	}

	end_line(csv);
}

void write_csv_with_progress(FILE *out, const struct table *table, struct rows rows, const struct layout *layout,
			     const struct job *job, atomic_size_t *rows_written)
{
	struct csv_output csv = { .out = out };

	write_header(&csv, table, layout);
	for (size_t i = 0; i < rows.count && !ferror(out) && !job_cancelled(job); i++) {
		write_row(&csv, table, layout, rows.items[i]);
		atomic_store_explicit(rows_written, i + 1, memory_order_relaxed);
	}

	buffer_free(&csv.exact);
	buffer_free(&csv.clean);
}

void write_csv(FILE *out, const struct excerpt *excerpt)
{
	struct layout layout = exported_columns(excerpt);
	atomic_size_t rows_written = 0;

	write_csv_with_progress(out, excerpt->table, excerpt->rows, &layout, NULL, &rows_written);
	layout_free(&layout);
}
