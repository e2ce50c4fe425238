#include <limits.h>

#include "base/text.h"
#include "output/cell_text.h"
#include "output/output.h"
#include "output/plot.h"

enum { PROSE_WIDTH = 100, UNLIMITED = INT_MAX / 4, PLAIN_BAR_WIDTH = 24 };

static void end_line(const struct page *page, struct buffer *line)
{
	while (line->length && line->bytes[line->length - 1] == ' ')
		buffer_truncate(line, line->length - 1);
	fprintf(page->out, "%s\n", buffer_text(line));
	buffer_clear(line);
}

static void add_aligned(struct buffer *line, const struct page *page, const char *text, int width,
			const struct column *column)
{
	struct buffer fitted = { 0 };
	add_fitted(&fitted, text, width, page->glyphs->ellipsis, cell_keeps_end(column, text));
	int padding = width - text_width(buffer_text(&fitted));
	buffer_repeat(line, " ", column_aligns_right(column) ? padding : 0);
	buffer_add(line, buffer_text(&fitted));
	buffer_repeat(line, " ", column_aligns_right(column) ? 0 : padding);
	buffer_free(&fitted);
}

static void add_bar(struct buffer *text, const struct page *page, const struct table *table, size_t row,
		    const struct placed *placed)
{
	int ends[BAR_PARTS];
	bar_ends(table, row, placed->column, placed->scale, placed->width, ends);
	for (size_t part = 0; part < BAR_PARTS; part++)
		buffer_repeat(text, page->glyphs->fills[part], ends[part] - (part ? ends[part - 1] : 0));
}

/* `row` is SIZE_MAX for the titles. */
static void add_row(struct buffer *line, const struct page *page, const struct table *table,
		    const struct layout *layout, size_t row)
{
	struct buffer text = { 0 };
	size_t winner = row == SIZE_MAX ? NO_COLUMN : winning_column(table, row);
	EACH(placed, layout->columns) {
		const struct column *column = &table->columns.items[placed->column];
		if (!placed->width)
			continue;
		buffer_clear(&text);
		if (row == SIZE_MAX)
			add_clean(&text, *column->title ? _(column->title) : "", CLEAN_LINE);
		else if (column->unit == UNIT_BAR)
			add_bar(&text, page, table, row, placed);
		else if (layout->indented && placed->column == TREE_NAME)
			buffer_repeat(&text, "  ", (int)table_cell(table, row, TREE_DEPTH).integer);
		buffer_add(&text, placed->column == winner ? "*" : "");
		if (row != SIZE_MAX)
			add_cell_text(&text, table, row, placed->column);
		buffer_repeat(line, " ", placed == layout->columns.items ? 0 : layout->gap);
		add_aligned(line, page, buffer_text(&text), placed->width, column);
	}
	buffer_free(&text);
}

static void make_room_for_marks(struct layout *layout, const struct page *page, const struct excerpt *excerpt)
{
	const struct table *table = excerpt->table;
	int deepest = 0;
	/* Out of their order, indents would show false parents. */
	layout->indented = table->shape == SHAPE_TREE;
	for (size_t i = 1; layout->indented && i < excerpt->rows.count; i++)
		layout->indented = excerpt->rows.items[i - 1] < excerpt->rows.items[i];
	for (size_t i = 0; layout->indented && i < excerpt->rows.count; i++)
		deepest = MAX(deepest, (int)table_cell(table, excerpt->rows.items[i], TREE_DEPTH).integer);
	EACH(placed, layout->columns) {
		const struct column *column = &table->columns.items[placed->column];
		if (column->competes)
			placed->natural = MAX(placed->natural, (int)sizeof("*0.00") - 1);
		if (column->unit == UNIT_BAR && !page->width)
			placed->natural = PLAIN_BAR_WIDTH;
		placed->natural += placed->column == TREE_NAME ? 2 * deepest : 0;
	}
}

static void write_fields(const struct page *page, const struct table *table, struct rows rows, int indent)
{
	int label_width = 0;
	struct buffer line = { 0 };
	for (int pass = 0; pass < 2; pass++)
		for (size_t i = 0; i < rows.count; i++) {
			const char *label = table_cell(table, rows.items[i], FIELD_LABEL).text;
			buffer_clear(&line);
			add_clean(&line, label && *label ? _(label) : "", CLEAN_LINE);
			int width = text_width(buffer_text(&line));
			label_width = MAX(label_width, width);
			if (!pass)
				continue;
			buffer_repeat(&line, " ", label_width - width + 2);
			add_cell_text(&line, table, rows.items[i], FIELD_VALUE);
			bool command = table_cell(table, rows.items[i], FIELD_TONE).integer == TONE_COMMAND;
			write_paragraph(page->width && !command ? page : &(struct page){ page->out, UNLIMITED },
					line.bytes, indent, label_width + 2);
		}
	buffer_free(&line);
}

static void write_plot(const struct page *page, const struct excerpt *excerpt, int indent)
{
	enum { HEIGHT = 18 };
	int width = MIN(page->width ? page->width : PROSE_WIDTH, PROSE_WIDTH) - indent;
	if (width < PLOT_LEAST_WIDTH)
		return;
	struct canvas canvas = plot_draw(excerpt->table, excerpt->rows, SIZE_MAX, width, HEIGHT, page->glyphs);
	struct buffer line = { 0 };
	for (int y = 0; y < canvas.height; y++) {
		buffer_repeat(&line, " ", indent);
		for (const struct dot *dot = canvas.dots + y * width; dot < canvas.dots + (y + 1) * width; dot++)
			buffer_add(&line, *dot->glyph ? dot->glyph : " ");
		end_line(page, &line);
	}
	add_plot_legend(&line, excerpt->table, page->glyphs);
	write_paragraph(page, line.bytes, indent, 0);
	buffer_free(&line);
	free(canvas.dots);
}

static void write_prose(const struct page *page, const struct table *table, size_t row, int indent, bool last)
{
	struct table *fields = row_prose(table, row);
	struct rows rows = rows_all(fields);
	write_fields(page->width ? page : &(struct page){ page->out, PROSE_WIDTH }, fields, rows, indent + 2);
	fputs(rows.count && !last ? "\n" : "", page->out);
	free(rows.items);
	table_release(fields);
}

size_t write_text(const struct page *page, const struct excerpt *excerpt, int indent)
{
	const struct table *table = excerpt->table;
	if (table->shape == SHAPE_FIELDS) {
		write_fields(page, table, excerpt->rows, indent);
		return 0;
	}
	if (table->plot.x && !excerpt->columns)
		write_plot(page, excerpt, indent);
	if (table->caption)
		write_paragraph(page, table->caption, indent, 0);
	struct layout layout = layout_choose(table, excerpt->columns);
	layout_measure(&layout, table, excerpt->rows.items, excerpt->rows.count);
	layout_drop_empty(&layout);
	make_room_for_marks(&layout, page, excerpt);
	layout.squeezed = excerpt->columns != NULL;
	bool with_prose = !excerpt->columns && has_prose(table);
	size_t end = layout_fit(&layout, table, page->width ? page->width - indent : UNLIMITED, 1);
	struct buffer line = { 0 };
	for (size_t i = 0; i <= excerpt->rows.count && !ferror(page->out); i++) {
		buffer_repeat(&line, " ", indent);
		add_row(&line, page, table, &layout, i ? excerpt->rows.items[i - 1] : SIZE_MAX);
		end_line(page, &line);
		if (i && with_prose)
			write_prose(page, table, excerpt->rows.items[i - 1], indent, i == excerpt->rows.count);
	}
	size_t left_out = layout.columns.count - MIN(end, layout.columns.count);
	buffer_free(&line);
	layout_free(&layout);
	return left_out;
}

void write_cards(const struct page *page, const struct excerpt *excerpt)
{
	for (size_t i = 0; i < excerpt->rows.count; i++) {
		struct table *fields = row_as_fields(excerpt->table, excerpt->rows.items[i], false);
		struct rows rows = rows_all(fields);
		fputs(i ? "\n" : "", page->out);
		write_fields(page, fields, rows, 0);
		free(rows.items);
		table_release(fields);
	}
}

void write_paragraph(const struct page *page, const char *text, int indent, int hang)
{
	int width = page->width ? page->width : PROSE_WIDTH;
	struct buffer clean = { 0 }, line = { 0 };
	add_clean(&clean, text, CLEAN_LINE);
	const char *rest = buffer_text(&clean);
	for (int margin = indent; margin >= 0; margin = *rest ? MIN(indent + hang, width / 2) : -1) {
		const char *start = rest;
		size_t length = take_line(&rest, width - margin);
		buffer_repeat(&line, " ", margin);
		buffer_add_bytes(&line, start, length);
		end_line(page, &line);
	}
	buffer_free(&clean);
	buffer_free(&line);
}
