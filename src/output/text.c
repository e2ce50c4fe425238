/* Tables and paragraphs as plain text for a terminal or a pipe. */
#include <limits.h>

#include "base/text.h"
#include "output/cell_text.h"
#include "output/output.h"
#include "output/plot.h"
#include "output/shown_column.h"

/* Widths are in cells. */
enum {
	UNLIMITED = INT_MAX / 4, /* leaves room for a layout's arithmetic */
	PROSE_WIDTH = 100, /* on a page without a limit */
	PLAIN_BAR_WIDTH = 24, /* on a page without a limit */
	MARKED_RATIO_WIDTH = sizeof("*0.00") - 1,
	TREE_INDENT = 2, /* for each level */
	PROSE_INDENT = 2, /* below its row */
	LABEL_GAP = 2, /* between the widest label and the values */
	PLOT_HEIGHT = 18, /* in lines */
};

/* A table that has been laid out, and the line of it that is being put together. */
struct text_table {
	const struct page *page;
	const struct table *table;
	struct layout layout;
	int indent;
	struct buffer line;
	struct buffer cell;
};

static int width_or(const struct page *page, int without_limit)
{
	return page->width ? page->width : without_limit;
}

/* Writes the line without its trailing spaces, and empties it. */
static void end_line(const struct page *page, struct buffer *line)
{
	while (line->length && line->bytes[line->length - 1] == ' ')
		buffer_truncate(line, line->length - 1);

	fprintf(page->out, "%s\n", buffer_text(line));
	buffer_clear(line);
}

void write_paragraph(const struct page *page, const char *text, int indent, int hang)
{
	int width = width_or(page, PROSE_WIDTH);
	struct buffer clean = { 0 };
	struct buffer line = { 0 };
	add_clean(&clean, text, CLEAN_LINE);

	const char *rest = buffer_text(&clean);
	int margin = indent;
	do {
		const char *start = rest;
		size_t length = take_line(&rest, width - margin);

		buffer_repeat(&line, " ", margin);
		buffer_add_bytes(&line, start, length);
		end_line(page, &line);
		margin = MIN(indent + hang, width / 2);
	} while (*rest);

	buffer_free(&clean);
	buffer_free(&line);
}

/* Starts the line anew with a field's label, and returns its width. */
static int start_with_label(struct buffer *line, const struct table *fields, size_t row)
{
	buffer_clear(line);
	add_clean(line, translated_label(table_cell(fields, row, FIELD_LABEL).text), CLEAN_LINE);
	return text_width(buffer_text(line));
}

static void write_fields(const struct page *page, const struct table *fields, struct rows rows, int indent)
{
	const struct page unwrapped = { .out = page->out, .width = UNLIMITED };
	struct buffer line = { 0 };

	int widest_label = 0;
	for (size_t i = 0; i < rows.count; i++) {
		int width = start_with_label(&line, fields, rows.items[i]);
		widest_label = MAX(widest_label, width);
	}
	int value_start = widest_label + LABEL_GAP;

	for (size_t i = 0; i < rows.count; i++) {
		size_t row = rows.items[i];
		int width = start_with_label(&line, fields, row);
		buffer_repeat(&line, " ", value_start - width);
		add_cell_text(&line, fields, row, FIELD_VALUE);

		/* A command stays on one line, so that it can be pasted. */
		bool is_command = table_cell(fields, row, FIELD_TONE).integer == TONE_COMMAND;
		bool wraps = page->width && !is_command;
		write_paragraph(wraps ? page : &unwrapped, line.bytes, indent, value_start);
	}

	buffer_free(&line);
}

static void write_all_fields(const struct page *page, const struct table *fields, int indent)
{
	struct rows rows = rows_all(fields);
	write_fields(page, fields, rows, indent);
	free(rows.items);
}

void write_cards(const struct page *page, const struct excerpt *excerpt)
{
	for (size_t i = 0; i < excerpt->rows.count; i++) {
		if (i > 0)
			fputc('\n', page->out);

		struct table *fields = row_as_fields(excerpt->table, excerpt->rows.items[i], false);
		write_all_fields(page, fields, 0);
		table_release(fields);
	}
}

static void write_canvas(const struct page *page, const struct canvas *canvas, int indent)
{
	struct buffer line = { 0 };

	for (int y = 0; y < canvas->height; y++) {
		buffer_repeat(&line, " ", indent);
		for (int x = 0; x < canvas->width; x++) {
			const char *glyph = canvas->dots[y * canvas->width + x].glyph;
			buffer_add(&line, *glyph ? glyph : " ");
		}
		end_line(page, &line);
	}

	buffer_free(&line);
}

static void write_plot(const struct page *page, const struct excerpt *excerpt, int indent)
{
	int width = MIN(width_or(page, PROSE_WIDTH), PROSE_WIDTH) - indent;
	if (width < PLOT_LEAST_WIDTH)
		return;

	struct canvas canvas = plot_draw(excerpt->table, excerpt->rows, SIZE_MAX, width, PLOT_HEIGHT, page->glyphs);
	write_canvas(page, &canvas, indent);
	free(canvas.dots);

	struct buffer legend = { 0 };
	add_plot_legend(&legend, excerpt->table, excerpt->rows, page->glyphs);
	write_paragraph(page, legend.bytes, indent, 0);
	buffer_free(&legend);
}

/* Moves the cell in hand to the line, cut or padded to its column's width. */
static void end_cell(struct text_table *text, const struct placed *placed)
{
	const struct column *column = placed_column(text->table, placed);
	const char *cell = buffer_text(&text->cell);

	struct buffer fitted = { 0 };
	add_fitted(&fitted, cell, placed->width, text->page->glyphs->ellipsis, cell_keeps_end(column, cell));
	int padding = placed->width - text_width(buffer_text(&fitted));

	if (placed != &text->layout.columns.items[0])
		buffer_repeat(&text->line, " ", text->layout.gap);

	if (column_aligns_right(column)) {
		buffer_repeat(&text->line, " ", padding);
		buffer_add(&text->line, buffer_text(&fitted));
	} else {
		buffer_add(&text->line, buffer_text(&fitted));
		buffer_repeat(&text->line, " ", padding);
	}

	buffer_free(&fitted);
	buffer_clear(&text->cell);
}

static void write_titles(struct text_table *text)
{
	buffer_repeat(&text->line, " ", text->indent);

	EACH(placed, text->layout.columns) {
		if (!placed->width)
			continue;

		add_clean(&text->cell, translated_label(placed_column(text->table, placed)->title), CLEAN_LINE);
		end_cell(text, placed);
	}

	end_line(text->page, &text->line);
}

static void add_bar(struct text_table *text, const struct placed *placed, size_t row)
{
	int ends[BAR_PARTS];
	bar_ends(text->table, row, placed->column, placed->scale, placed->width, ends);

	int start = 0;
	for (size_t part = 0; part < BAR_PARTS; part++) {
		buffer_repeat(&text->cell, text->page->glyphs->fills[part], ends[part] - start);
		start = ends[part];
	}
}

static int tree_indent(const struct table *tree, size_t row)
{
	return TREE_INDENT * (int)table_cell(tree, row, TREE_DEPTH).integer;
}

static void add_value(struct text_table *text, const struct placed *placed, size_t row, bool wins)
{
	if (text->layout.indented && placed->column == TREE_NAME)
		buffer_repeat(&text->cell, " ", tree_indent(text->table, row));
	if (wins)
		buffer_add(&text->cell, "*");

	add_cell_text(&text->cell, text->table, row, placed->column);
}

static void write_row(struct text_table *text, size_t row)
{
	size_t winner = winning_column(text->table, row);
	buffer_repeat(&text->line, " ", text->indent);

	EACH(placed, text->layout.columns) {
		if (!placed->width)
			continue;

		if (placed_column(text->table, placed)->unit == UNIT_BAR)
			add_bar(text, placed, row);
		else
			add_value(text, placed, row, placed->column == winner);
		end_cell(text, placed);
	}

	end_line(text->page, &text->line);
}

static void write_prose(const struct text_table *text, size_t row, bool is_last)
{
	const struct page wrapped = { .out = text->page->out, .width = width_or(text->page, PROSE_WIDTH) };
	struct table *fields = row_prose(text->table, row);

	write_all_fields(&wrapped, fields, text->indent + PROSE_INDENT);
	if (fields->row_count && !is_last)
		fputc('\n', wrapped.out);

	table_release(fields);
}

static bool in_table_order(struct rows rows)
{
	for (size_t i = 1; i < rows.count; i++)
		if (rows.items[i - 1] >= rows.items[i])
			return false;

	return true;
}

static int deepest_indent(const struct excerpt *excerpt)
{
	int deepest = 0;

	for (size_t i = 0; i < excerpt->rows.count; i++) {
		int indent = tree_indent(excerpt->table, excerpt->rows.items[i]);
		deepest = MAX(deepest, indent);
	}

	return deepest;
}

/* Chooses and measures the columns, with room for a tree's indents and the winners' marks. */
static struct layout measured_layout(const struct page *page, const struct excerpt *excerpt)
{
	const struct table *table = excerpt->table;
	struct layout layout = layout_choose(table, excerpt->columns);
	layout_measure(&layout, table, excerpt->rows.items, excerpt->rows.count);
	layout_drop_empty(&layout);
	layout.squeezed = excerpt->columns != NULL;

	/* Out of a tree's order, indents would show false parents. */
	layout.indented = table->shape == SHAPE_TREE && in_table_order(excerpt->rows);

	EACH(placed, layout.columns) {
		const struct column *column = placed_column(table, placed);
		if (column->competes)
			placed->natural = MAX(placed->natural, MARKED_RATIO_WIDTH);
		if (column->unit == UNIT_BAR && !page->width)
			placed->natural = PLAIN_BAR_WIDTH;
		if (layout.indented && placed->column == TREE_NAME)
			placed->natural += deepest_indent(excerpt);
	}

	return layout;
}

/* Returns how many columns found no room. */
static size_t write_columns(const struct page *page, const struct excerpt *excerpt, int indent)
{
	struct text_table text = {
		.page = page,
		.table = excerpt->table,
		.layout = measured_layout(page, excerpt),
		.indent = indent,
	};
	size_t count = text.layout.columns.count;
	size_t fitted = layout_fit(&text.layout, text.table, page->width ? page->width - indent : UNLIMITED, 1);

	if (!ferror(page->out))
		write_titles(&text);

	bool with_prose = !excerpt->columns && has_prose(text.table);
	for (size_t i = 0; i < excerpt->rows.count && !ferror(page->out); i++) {
		write_row(&text, excerpt->rows.items[i]);
		if (with_prose)
			write_prose(&text, excerpt->rows.items[i], i + 1 == excerpt->rows.count);
	}

	buffer_free(&text.line);
	buffer_free(&text.cell);
	layout_free(&text.layout);
	return count - MIN(fitted, count);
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

	return write_columns(page, excerpt, indent);
}
