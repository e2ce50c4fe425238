#include <ctype.h>
#include <string.h>

#include "base/text.h"
#include "output/cell_text.h"
#include "output/output.h"

struct layout document_columns(const struct excerpt *excerpt)
{
	struct layout layout = layout_choose(excerpt->table, excerpt->columns);
	size_t kept = 0;
	layout_measure(&layout, excerpt->table, excerpt->rows.items, excerpt->rows.count);
	layout_drop_empty(&layout);
	EACH(placed, layout.columns)
		if (!excerpt->table->columns.items[placed->column].prose)
			layout.columns.items[kept++] = *placed;
	layout.columns.count = kept;
	return layout;
}

/* An entity hides @ and : from what makes mentions and links. An underscore inside a word is no emphasis. */
void write_markdown_text(FILE *out, const char *text)
{
	struct buffer clean = { 0 };
	add_clean(&clean, text, CLEAN_CONTROLS);
	for (const char *start = buffer_text(&clean), *at = start; *at; at++) {
		bool inside = at > start && isalnum((unsigned char)at[-1]) && isalnum((unsigned char)at[1]);
		if (*at == '@' || starts_with(at, "://"))
			fprintf(out, "&#%d;&#8203;", *at);
		else if (strchr("\\`*[]<>|#~&$!", *at) || (*at == '_' && !inside))
			fprintf(out, "\\%c", *at);
		else
			fputc(*at == '\n' || *at == '\t' ? ' ' : *at, out);
	}
	buffer_free(&clean);
}

static void write_cell(FILE *out, const struct table *table, size_t row, size_t column)
{
	struct buffer text = { 0 };
	const char *mark = winning_column(table, row) == column ? "**" : "";
	add_cell_text(&text, table, row, column);
	fputs(mark, out);
	write_markdown_text(out, buffer_text(&text));
	fputs(mark, out);
	buffer_free(&text);
}

static void write_list(FILE *out, const struct excerpt *excerpt, const struct layout *layout)
{
	const struct table *table = excerpt->table;
	for (size_t i = 0; i < excerpt->rows.count; i++) {
		const char *separator = "- ";
		EACH(placed, layout->columns) {
			const struct column *column = &table->columns.items[placed->column];
			if (column->unit == UNIT_BAR ||
			    cell_is_missing(column->unit, table_cell(table, excerpt->rows.items[i], placed->column)))
				continue;
			fputs(separator, out);
			write_cell(out, table, excerpt->rows.items[i], placed->column);
			fputs(column->unit == UNIT_PERCENT ? "%" : "", out);
			separator = ", ";
		}
		struct table *prose = row_prose(table, excerpt->rows.items[i]);
		for (size_t line = 0; line < prose->row_count; line++) {
			fprintf(out, "\n  - %s: ", _(table_cell(prose, line, FIELD_LABEL).text));
			write_markdown_text(out, table_cell(prose, line, FIELD_VALUE).text);
		}
		table_release(prose);
		fputc('\n', out);
	}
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
	/* The titles and the rule come first. */
	for (size_t line = 0; !has_prose(table) && line < excerpt->rows.count + 2; line++) {
		EACH(placed, layout.columns) {
			const struct column *column = &table->columns.items[placed->column];
			if (column->unit == UNIT_BAR)
				continue;
			fputs("| ", out);
			if (line > 1)
				write_cell(out, table, excerpt->rows.items[line - 2], placed->column);
			else
				write_markdown_text(out, line		? column_aligns_right(column) ? "--:" : "---" :
							 *column->title ? _(column->title) :
									  "");
			fputc(' ', out);
		}
		fputs("|\n", out);
	}
	layout_free(&layout);
}
