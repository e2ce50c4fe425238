#include "ui/draw.h"

#include <curses.h>

#include "base/text.h"

struct box whole_screen(void)
{
	return (struct box){ .width = COLS, .height = LINES };
}

struct box screen_begin(void)
{
	erase();
	return whole_screen();
}

void screen_end(int x, int y)
{
	bool show_cursor = x >= 0;

	curs_set(show_cursor);
	leaveok(stdscr, !show_cursor);
	move(y, MAX(x, 0));
	refresh();
}

void screen_repaint(void)
{
	clearok(curscr, true);
}

struct pen pen_at(const struct theme *theme, struct box box, int line)
{
	bool inside = line >= 0 && line < box.height;
	int room = inside ? MAX(box.width, 0) : 0;
	return (struct pen){ .theme = theme, .x = box.x, .y = box.y + line, .end = box.x + room };
}

struct pen pen_split_end(struct pen *pen, int width)
{
	struct pen tail = *pen;

	tail.x = MAX(pen->x, pen->end - width);
	pen->end = tail.x;
	return tail;
}

/* The text must be clean, and must fit. */
static void put(struct pen *pen, enum style style, const char *text)
{
	attrset((attr_t)pen->theme->attributes[style]);
	mvaddstr(pen->y, pen->x, text);
	pen->x += text_width(text);
}

void pen_repeat(struct pen *pen, enum style style, const char *glyph, int count)
{
	for (int i = 0; i < count && pen->x < pen->end; i++)
		put(pen, style, glyph);
}

void pen_fill(struct pen *pen, enum style style)
{
	pen_repeat(pen, style, " ", pen->end - pen->x);
}

static void put_fitted(struct pen *pen, enum style style, const char *text, int width, enum alignment alignment)
{
	struct buffer clean = { 0 };
	struct buffer fitted = { 0 };
	bool keep_end = alignment == ALIGN_KEEP_END;

	add_clean(&clean, text, CLEAN_LINE);
	add_fitted(&fitted, buffer_text(&clean), width, pen->theme->glyphs->ellipsis, keep_end);

	if (alignment == ALIGN_RIGHT)
		pen_repeat(pen, style, " ", width - text_width(buffer_text(&fitted)));
	if (width > 0)
		put(pen, style, buffer_text(&fitted));

	buffer_free(&clean);
	buffer_free(&fitted);
}

void pen_text(struct pen *pen, enum style style, const char *text)
{
	put_fitted(pen, style, text, pen->end - pen->x, ALIGN_LEFT);
}

void pen_name(struct pen *pen, enum style style, const char *name)
{
	put_fitted(pen, style, name, pen->end - pen->x, name_keeps_end(name) ? ALIGN_KEEP_END : ALIGN_LEFT);
}

void pen_format(struct pen *pen, enum style style, const char *format, ...)
{
	struct buffer text = { 0 };
	va_list values;

	va_start(values, format);
	buffer_vformat(&text, format, values);
	va_end(values);

	pen_text(pen, style, text.bytes);
	buffer_free(&text);
}

void pen_cell(struct pen *pen, enum style style, const char *text, int width, enum alignment alignment)
{
	int end = MIN(pen->x + width, pen->end);

	put_fitted(pen, style, text, end - pen->x, alignment);
	pen_repeat(pen, style, " ", end - pen->x);
}

/* The part that covers that eighth of a bar, or BAR_PARTS past its end. */
static size_t part_at(const int ends[BAR_PARTS], int eighth)
{
	size_t part = 0;
	while (part < BAR_PARTS && ends[part] <= eighth)
		part++;
	return part;
}

void pen_swatch(struct pen *pen, size_t part, enum colour colour)
{
	const struct glyphs *glyphs = pen->theme->glyphs;
	bool solid = pen->theme->coloured && glyphs->partial[0];

	pen_repeat(pen, STYLE_INK + colour, glyphs->fills[solid ? 0 : part], 1);
}

void pen_bar(struct pen *pen, const int ends[BAR_PARTS], const enum colour colours[BAR_PARTS], int width)
{
	const struct glyphs *glyphs = pen->theme->glyphs;
	int bar_end = ends[BAR_PARTS - 1];

	/* Splitting a cell takes block characters, and colour too unless the bar has only one part. */
	bool smooth = glyphs->partial[0] && (pen->theme->coloured || ends[0] == bar_end);

	for (int at = 0; at < width * EIGHTHS; at += EIGHTHS) {
		size_t left = part_at(ends, smooth ? at : at + EIGHTHS / 2);
		size_t right = part_at(ends, at + EIGHTHS - 1);

		if (left == BAR_PARTS)
			pen_repeat(pen, STYLE_PLAIN, " ", 1);
		else if (left == right || !smooth)
			pen_swatch(pen, left, colours[left]);
		else if (right == BAR_PARTS)
			pen_repeat(pen, STYLE_INK + colours[left], glyphs->partial[bar_end - at], 1);
		else
			pen_repeat(pen, STYLE_EDGE + colours[left] * BAR_COLOUR_COUNT + colours[right],
				   glyphs->partial[ends[left] - at], 1);
	}
}

int draw_paragraph(const struct theme *theme, struct box box, enum style style, const char *text)
{
	struct buffer clean = { 0 };
	add_clean(&clean, text, CLEAN_LINE);

	int line = 0;
	for (const char *rest = buffer_text(&clean); *rest && line < box.height; line++) {
		struct pen pen = pen_at(theme, box, line);
		const char *start = rest;
		size_t length = take_line(&rest, box.width);

		/* The last line gets all that is left, so that an ellipsis shows the cut. */
		bool last = line == box.height - 1;
		pen_format(&pen, style, "%.*s", last ? INT16_MAX : (int)length, start);
	}

	buffer_free(&clean);
	return line;
}

bool box_holds(struct box box, int x, int y)
{
	return x >= box.x && x < box.x + box.width && y >= box.y && y < box.y + box.height;
}
