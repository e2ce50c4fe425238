/* A label and a wrapped value. A row with no value and the heading tone is a heading. */
#include <string.h>

#include "base/text.h"
#include "ui/widgets.h"

static const char *label_of(const struct table *table, size_t row)
{
	const char *label = table_cell(table, row, FIELD_LABEL).text;
	return label && *label ? _(label) : "";
}

static enum style tone_of(const struct table *table, size_t row)
{
	return (enum style)table_cell(table, row, FIELD_TONE).integer;
}

/* With the gap that follows. 0 where there is no room for a column of labels, and values run on after theirs. */
static int label_width(const struct sheet *sheet)
{
	enum { NARROW = 36 };
	const struct table *table = sheet->result.table;
	int widest = 0;
	for (size_t row = 0; row < table->row_count; row++)
		if (tone_of(table, row) != STYLE_HEADING)
			widest = MAX(widest, text_width(label_of(table, row)));
	return sheet->wrap_width < NARROW ? 0 : MIN(widest + 2, sheet->wrap_width / 2);
}

/* Where the value starts on a line with that label, which is empty after a row's first line. */
static int indent_of(int labels, const char *label)
{
	return labels ? labels : text_width(label) + 1;
}

/* Gives each line in turn; a value's own line breaks are kept. */
struct wrapping {
	const char *rest; /* of the value, or NULL at its end */
	struct buffer paragraph;
	const char *next; /* in the paragraph */
};

static struct wrapping wrap_value(const struct table *table, size_t row)
{
	const char *value = table_cell(table, row, FIELD_VALUE).text;
	return (struct wrapping){ value ? value : "-", .next = "" };
}

static bool next_line(struct wrapping *wrapping, int width, bool after_label, const char **line, size_t *length)
{
	if (!*wrapping->next && !wrapping->rest)
		return false;
	if (!*wrapping->next) {
		size_t span = strcspn(wrapping->rest, "\n");
		char *raw = format_text("%.*s", (int)span, wrapping->rest);
		buffer_clear(&wrapping->paragraph);
		add_clean(&wrapping->paragraph, raw, CLEAN_LINE);
		free(raw);
		wrapping->rest = wrapping->rest[span] ? wrapping->rest + span + 1 : NULL;
		wrapping->next = buffer_text(&wrapping->paragraph);
	}
	*line = wrapping->next;
	/* Rather than split a word to fit beside the label, the value starts below it. */
	bool below = after_label && text_prefix(*line, width) < strcspn(*line, " ");
	*length = below ? 0 : take_line(&wrapping->next, width);
	return true;
}

static void lay_out(struct sheet *sheet)
{
	int labels = label_width(sheet), width = sheet->wrap_width ? sheet->wrap_width : INT16_MAX;
	for (size_t i = 0; i < sheet->result.rows.count; i++) {
		uint32_t row = sheet->result.rows.items[i];
		struct wrapping wrapping = wrap_value(sheet->result.table, row);
		const char *line, *label = label_of(sheet->result.table, row);
		for (size_t length;
		     next_line(&wrapping, width - indent_of(labels, label), !labels && *label, &line, &length);
		     label = "")
			VECTOR_PUSH(sheet->lines, row);
		buffer_free(&wrapping.paragraph);
	}
}

/* Returns the line after the row. */
static size_t draw_row(const struct sheet *sheet, const struct showing *showing, size_t line, int labels)
{
	const struct table *table = sheet->result.table;
	size_t row = sheet_row_at(sheet, line), length;
	const char *label = label_of(table, row), *text;
	struct wrapping wrapping = wrap_value(table, row);
	bool heading = tone_of(table, row) == STYLE_HEADING;
	bool found = showing->search && (contains_smart_case(label, showing->search) ||
					 contains_smart_case(wrapping.rest, showing->search));
	for (; next_line(&wrapping, sheet->wrap_width - indent_of(labels, label), !labels && *label, &text, &length);
	     line++, label = "") {
		if (line < sheet->scroll || line >= sheet->scroll + (size_t)sheet->area.height)
			continue;
		struct pen pen = start_line(sheet, showing, line, NULL);
		enum style style = line_style(sheet, showing, line, heading ? STYLE_ACCENT : STYLE_HEADING);
		pen_cell(&pen, style, label, heading ? sheet->wrap_width : indent_of(labels, label) - 1, ALIGN_LEFT);
		pen_repeat(&pen, style, " ", 1);
		pen_format(&pen, line_style(sheet, showing, line, found ? STYLE_MATCH : tone_of(table, row)), "%.*s",
			   (int)length, text);
		pen_fill(&pen, style);
	}
	buffer_free(&wrapping.paragraph);
	return line;
}

static void draw(struct sheet *sheet, const struct showing *showing)
{
	if (sheet->wrap_width != sheet->area.width - 2) {
		sheet->wrap_width = sheet->area.width - 2;
		sheet_lay_out_lines(sheet);
	}
	sheet_scroll_to_cursor(sheet, sheet->area.height);
	size_t line = sheet->scroll;
	while (line && sheet_row_at(sheet, line - 1) == sheet_row_at(sheet, line))
		line--;
	for (int labels = label_width(sheet);
	     line < MIN(sheet->lines.count, sheet->scroll + (size_t)sheet->area.height);)
		line = draw_row(sheet, showing, line, labels);
}

const struct widget fields_widget = { .lay_out = lay_out, .draw = draw };
