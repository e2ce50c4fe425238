/* Draws each row as a label and a wrapped value. A row with no value and the heading tone is a heading. */
#include <string.h>

#include "base/text.h"
#include "ui/widgets.h"

static const char *label_of(const struct table *table, size_t row)
{
	const char *label = table_cell(table, row, FIELD_LABEL).text;
	return label && *label ? _(label) : "";
}

static const char *value_of(const struct table *table, size_t row)
{
	const char *value = table_cell(table, row, FIELD_VALUE).text;
	return value ? value : "-";
}

static enum style tone_of(const struct table *table, size_t row)
{
	return (enum style)table_cell(table, row, FIELD_TONE).integer;
}

/* Includes the gap after the labels. 0 if there is no room for such a column, so each value follows its label. */
static int label_column_width(const struct sheet *sheet)
{
	enum { LEAST_WRAP_WIDTH = 36, GAP = 2 };
	if (sheet->wrap_width < LEAST_WRAP_WIDTH)
		return 0;

	const struct table *table = sheet->result.table;
	int widest = 0;
	for (size_t row = 0; row < table->row_count; row++)
		if (tone_of(table, row) != STYLE_HEADING)
			widest = MAX(widest, text_width(label_of(table, row)));

	return MIN(widest + GAP, sheet->wrap_width / 2);
}

/* One line of a row on the screen. */
struct field_line {
	const char *label; /* empty after the row's first line */
	int indent; /* where the value starts */
	const char *text; /* this line's part of the value; valid until the next line is taken */
	size_t length;
};

/* Gives a row's lines in turn, and keeps the line breaks in its value. The caller frees `paragraph`. */
struct wrapping {
	int width, label_width;
	const char *label; /* empty once the first line is taken */
	const char *rest; /* the value after this paragraph, or NULL at its end */
	struct buffer paragraph;
	const char *next; /* in the paragraph */
};

static struct wrapping wrap_row(const struct table *table, size_t row, int width, int label_width)
{
	return (struct wrapping){
		.width = width,
		.label_width = label_width,
		.label = label_of(table, row),
		.rest = value_of(table, row),
		.next = "",
	};
}

static void start_paragraph(struct wrapping *wrapping)
{
	size_t length = strcspn(wrapping->rest, "\n");
	char *raw = format_text("%.*s", (int)length, wrapping->rest);

	buffer_clear(&wrapping->paragraph);
	add_clean(&wrapping->paragraph, raw, CLEAN_LINE);
	free(raw);

	wrapping->rest = wrapping->rest[length] ? wrapping->rest + length + 1 : NULL;
	wrapping->next = buffer_text(&wrapping->paragraph);
}

/* False after the row's last line. */
static bool next_line(struct wrapping *wrapping, struct field_line *line)
{
	if (!*wrapping->next) {
		if (!wrapping->rest)
			return false;
		start_paragraph(wrapping);
	}

	*line = (struct field_line){
		.label = wrapping->label,
		.indent = wrapping->label_width ? wrapping->label_width : text_width(wrapping->label) + 1,
		.text = wrapping->next,
	};
	wrapping->label = "";

	/* Rather than split a word to fit beside the label, the value starts below it. */
	int room = wrapping->width - line->indent;
	bool follows_label = !wrapping->label_width && *line->label;
	bool starts_below = follows_label && text_prefix(line->text, room) < strcspn(line->text, " ");
	if (!starts_below)
		line->length = take_line(&wrapping->next, room);
	return true;
}

static void lay_out(struct sheet *sheet)
{
	int label_width = label_column_width(sheet);

	/* Nothing wraps until the first drawing has told the width. */
	int width = sheet->wrap_width ? sheet->wrap_width : INT16_MAX;

	for (size_t i = 0; i < sheet->result.rows.count; i++) {
		uint32_t row = sheet->result.rows.items[i];
		struct wrapping wrapping = wrap_row(sheet->result.table, row, width, label_width);
		struct field_line line;

		while (next_line(&wrapping, &line))
			VECTOR_PUSH(sheet->lines, row);
		buffer_free(&wrapping.paragraph);
	}
}

static bool row_matches(const struct table *table, size_t row, const char *search)
{
	if (!search)
		return false;

	return contains_smart_case(label_of(table, row), search) || contains_smart_case(value_of(table, row), search);
}

/* Draws the lines in view of the row that starts at `line`. Returns the line after the row. */
static size_t draw_row(const struct sheet *sheet, const struct showing *showing, size_t line, int label_width)
{
	const struct table *table = sheet->result.table;
	size_t row = sheet_row_at(sheet, line);
	bool heading = tone_of(table, row) == STYLE_HEADING;
	enum style label_tone = heading ? STYLE_ACCENT : STYLE_HEADING;
	enum style value_tone = row_matches(table, row, showing->search) ? STYLE_MATCH : tone_of(table, row);

	struct wrapping wrapping = wrap_row(table, row, sheet->wrap_width, label_width);
	for (struct field_line field; next_line(&wrapping, &field); line++) {
		if (line < sheet->scroll || line >= sheet->scroll + (size_t)sheet->area.height)
			continue;

		struct pen pen = start_line(sheet, showing, line, NULL);
		enum style label_style = line_style(sheet, showing, line, label_tone);
		enum style value_style = line_style(sheet, showing, line, value_tone);

		pen_cell(&pen, label_style, field.label, heading ? sheet->wrap_width : field.indent - 1, ALIGN_LEFT);
		pen_repeat(&pen, label_style, " ", 1);
		pen_format(&pen, value_style, "%.*s", (int)field.length, field.text);
		pen_fill(&pen, label_style);
	}

	buffer_free(&wrapping.paragraph);
	return line;
}

static void draw(struct sheet *sheet, const struct showing *showing)
{
	int width_inside_margins = sheet->area.width - 2;
	if (sheet->wrap_width != width_inside_margins) {
		sheet->wrap_width = width_inside_margins;
		sheet_lay_out_lines(sheet);
	}
	sheet_scroll_to_cursor(sheet, sheet->area.height);

	/* The top row may start above the view. */
	size_t line = sheet->scroll;
	while (line && sheet_row_at(sheet, line - 1) == sheet_row_at(sheet, line))
		line--;

	int label_width = label_column_width(sheet);
	size_t end = MIN(sheet->lines.count, sheet->scroll + (size_t)sheet->area.height);
	while (line < end)
		line = draw_row(sheet, showing, line, label_width);
}

const struct widget fields_widget = { .lay_out = lay_out, .draw = draw };
