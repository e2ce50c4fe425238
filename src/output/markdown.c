/* A table as Markdown that is safe to paste into an issue tracker. */
#include <ctype.h>
#include <string.h>

#include "base/text.h"
#include "output/cell_text.h"
#include "output/output.h"
#include "output/shown_column.h"

static bool starts_mention_or_link(const char *at)
{
	return *at == '@' || starts_with(at, "://");
}

/* `at` points into `text`. */
static bool is_markup(const char *text, const char *at)
{
	if (*at != '_')
		return strchr("\\`*[]<>|#~&$!", *at) != NULL;

	/* An underscore inside a word is no emphasis. */
	bool inside_word = at > text && isalnum((unsigned char)at[-1]) && isalnum((unsigned char)at[1]);
	return !inside_word;
}

void write_markdown_text(FILE *out, const char *text)
{
	struct buffer clean = { 0 };
	add_clean(&clean, text, CLEAN_CONTROLS);
	const char *start = buffer_text(&clean);

	/* An entity and a zero-width space hide @ and : from what makes mentions and links. */
	for (const char *at = start; *at; at++) {
		if (starts_mention_or_link(at))
			fprintf(out, "&#%d;&#8203;", *at);
		else if (is_markup(start, at))
			fprintf(out, "\\%c", *at);
		else if (*at == '\n' || *at == '\t')
			fputc(' ', out);
		else
			fputc(*at, out);
	}

	buffer_free(&clean);
}

static void write_cell(FILE *out, const struct table *table, size_t row, size_t column)
{
	struct buffer text = { 0 };
	add_cell_text(&text, table, row, column);

	/* Markdown drops leading spaces. */
	if (table->shape == SHAPE_TREE && column == TREE_NAME)
		for (int64_t depth = 0; depth < table_cell(table, row, TREE_DEPTH).integer; depth++)
			fputs("&emsp;", out);

	const char *emphasis = winning_column(table, row) == column ? "**" : "";
	fputs(emphasis, out);
	write_markdown_text(out, buffer_text(&text));
	fputs(emphasis, out);

	buffer_free(&text);
}

static void write_item_cells(FILE *out, const struct table *table, const struct layout *layout, size_t row)
{
	const char *separator = "- ";

	EACH(placed, layout->columns) {
		enum unit unit = placed_column(table, placed)->unit;
		if (unit == UNIT_BAR || cell_is_missing(unit, table_cell(table, row, placed->column)))
			continue;

		fputs(separator, out);
		write_cell(out, table, row, placed->column);
		if (unit == UNIT_PERCENT)
			fputc('%', out);
		separator = ", ";
	}
}

static void write_item_prose(FILE *out, const struct table *table, size_t row)
{
	struct table *prose = row_prose(table, row);

	for (size_t line = 0; line < prose->row_count; line++) {
		fprintf(out, "\n  - %s: ", _(table_cell(prose, line, FIELD_LABEL).text));
		write_markdown_text(out, table_cell(prose, line, FIELD_VALUE).text);
	}

	table_release(prose);
}

static void write_list(FILE *out, const struct excerpt *excerpt, const struct layout *layout)
{
	for (size_t i = 0; i < excerpt->rows.count; i++) {
		size_t row = excerpt->rows.items[i];
		write_item_cells(out, excerpt->table, layout, row);
		write_item_prose(out, excerpt->table, row);
		fputc('\n', out);
	}
}

static const char *title_text(const struct column *column)
{
	return translated_label(column->title);
}

static const char *alignment_text(const struct column *column)
{
	return column_aligns_right(column) ? "--:" : "---";
}

static void write_heading(FILE *out, const struct table *table, const struct layout *layout,
			  const char *(*text_for)(const struct column *))
{
	EACH(placed, layout->columns) {
		const struct column *column = placed_column(table, placed);
		if (column->unit == UNIT_BAR)
			continue;

		fputs("| ", out);
		write_markdown_text(out, text_for(column));
		fputc(' ', out);
	}

	fputs("|\n", out);
}

static void write_row(FILE *out, const struct table *table, const struct layout *layout, size_t row)
{
	EACH(placed, layout->columns) {
		if (placed_column(table, placed)->unit == UNIT_BAR)
			continue;

		fputs("| ", out);
		write_cell(out, table, row, placed->column);
		fputc(' ', out);
	}

	fputs("|\n", out);
}

static void write_table(FILE *out, const struct excerpt *excerpt, const struct layout *layout)
{
	write_heading(out, excerpt->table, layout, title_text);
	write_heading(out, excerpt->table, layout, alignment_text);

	for (size_t i = 0; i < excerpt->rows.count; i++)
		write_row(out, excerpt->table, layout, excerpt->rows.items[i]);
}

void write_markdown(FILE *out, const struct excerpt *excerpt)
{
	const struct table *table = excerpt->table;
	struct layout layout = document_columns(excerpt);

	if (table->caption) {
		write_markdown_text(out, table->caption);
		fputs("\n\n", out);
	}

	if (has_prose(table))
		write_list(out, excerpt, &layout);
	else
		write_table(out, excerpt, &layout);

	layout_free(&layout);
}

void write_markdown_notes(FILE *out, const struct notes *notes)
{
	if (notes->list.count)
		fprintf(out, "\n## %s\n\n", _("Notes"));

	EACH(note, notes->list) {
		fprintf(out, "- %s: ", _(severity_name(note->severity)));
		if (note->path) {
			write_markdown_text(out, note->path);
			fputs(": ", out);
		}
		write_markdown_text(out, note->message);
		fputc('\n', out);
	}
}
