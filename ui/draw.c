#include "ui/draw.h"

#include <curses.h>

#include "base/text.h"

enum { DEFAULT_COLOUR = -1 };

struct look {
	short ink, paper;
	attr_t with_colour, without;
};

static const short part_colours[BAR_PARTS + 1] = { COLOR_GREEN, COLOR_BLUE, COLOR_YELLOW, COLOR_CYAN };

static const struct look looks[STYLE_PART] = {
	[STYLE_PLAIN] = { DEFAULT_COLOUR, DEFAULT_COLOUR },
	[STYLE_QUIET] = { DEFAULT_COLOUR, DEFAULT_COLOUR, A_DIM, A_DIM },
	[STYLE_HEADING] = { DEFAULT_COLOUR, DEFAULT_COLOUR, A_BOLD, A_BOLD },
	[STYLE_GOOD] = { COLOR_GREEN, DEFAULT_COLOUR },
	[STYLE_WARNING] = { COLOR_YELLOW, DEFAULT_COLOUR },
	[STYLE_BAD] = { COLOR_RED, DEFAULT_COLOUR, A_BOLD, A_BOLD },
	[STYLE_ACCENT] = { COLOR_CYAN, DEFAULT_COLOUR, A_BOLD, A_BOLD },
	[STYLE_FRAME] = { DEFAULT_COLOUR, DEFAULT_COLOUR, A_DIM, A_DIM },
	[STYLE_FOCUS] = { COLOR_CYAN, DEFAULT_COLOUR, 0, A_BOLD },
	[STYLE_HEADER] = { DEFAULT_COLOUR, DEFAULT_COLOUR, A_BOLD, A_BOLD },
	[STYLE_HEADER_CURSOR] = { COLOR_CYAN, DEFAULT_COLOUR, A_BOLD | A_UNDERLINE, A_BOLD | A_UNDERLINE },
	[STYLE_CURSOR] = { COLOR_BLACK, COLOR_CYAN, 0, A_REVERSE },
	[STYLE_CURSOR_WINNER] = { COLOR_BLACK, COLOR_CYAN, A_UNDERLINE, A_REVERSE | A_UNDERLINE },
	[STYLE_WINNER] = { COLOR_MAGENTA, DEFAULT_COLOUR, A_BOLD, A_BOLD | A_UNDERLINE },
	[STYLE_MATCH] = { COLOR_BLACK, COLOR_YELLOW, 0, A_UNDERLINE },
	[STYLE_SELECTED] = { COLOR_WHITE, COLOR_MAGENTA, A_BOLD, A_BOLD | A_UNDERLINE },
};

static struct look look_of(int style)
{
	if (style < STYLE_PART)
		return looks[style];
	if (style < STYLE_BADGE)
		return (struct look){ part_colours[style - STYLE_PART], DEFAULT_COLOUR };
	if (style >= STYLE_EDGE)
		return (struct look){ part_colours[(style - STYLE_EDGE) / BAR_PARTS],
				      part_colours[(style - STYLE_EDGE) % BAR_PARTS] };
	short paper = part_colours[style - STYLE_BADGE];
	return paper == COLOR_BLUE ? (struct look){ COLOR_WHITE, paper, A_BOLD, A_REVERSE } :
				     (struct look){ COLOR_BLACK, paper, 0, A_REVERSE };
}

/* COLORFGBG ends in the background's number, where a terminal or its user sets it. */
static bool background_is_light(void)
{
	const char *colours = getenv("COLORFGBG");
	return colours && (ends_with(colours, ";15") || ends_with(colours, ";7"));
}

/* Yellow and cyan letters are faint on white. Bars keep their colours. */
static short darker_ink(int style, struct look look)
{
	if (style >= STYLE_PART || look.paper != DEFAULT_COLOUR)
		return look.ink;
	return (short)(look.ink == COLOR_YELLOW ? COLOR_MAGENTA : look.ink == COLOR_CYAN ? COLOR_BLUE : look.ink);
}

struct theme theme_load(const struct glyphs *glyphs)
{
	const char *unwanted = getenv("NO_COLOR");
	struct theme theme = { glyphs, !(unwanted && *unwanted) && has_colors() && start_color() == OK &&
					       use_default_colors() == OK };
	for (int style = 0; style < STYLE_COUNT; style++) {
		struct look look = look_of(style);
		if (background_is_light())
			look.ink = darker_ink(style, look);
		bool paired = theme.coloured && style && init_pair((short)style, look.ink, look.paper) == OK;
		theme.attributes[style] = paired ? COLOR_PAIR(style) | look.with_colour : look.without;
	}
	return theme;
}

struct box screen_begin(void)
{
	erase();
	return (struct box){ 0, 0, COLS, LINES };
}

void screen_end(int x, int y)
{
	curs_set(x >= 0);
	leaveok(stdscr, x < 0);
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
	return (struct pen){ theme, box.x, box.y + line, box.x + (inside ? MAX(box.width, 0) : 0) };
}

struct pen pen_split_end(struct pen *pen, int width)
{
	struct pen tail = { pen->theme, MAX(pen->x, pen->end - width), pen->y, pen->end };
	pen->end = tail.x;
	return tail;
}

static void put(struct pen *pen, enum style style, const char *text)
{
	attrset((attr_t)pen->theme->attributes[style]);
	mvaddstr(pen->y, pen->x, text);
	pen->x += text_width(text);
}

void pen_repeat(struct pen *pen, enum style style, const char *glyph, int count)
{
	for (; count > 0 && pen->x < pen->end; count--)
		put(pen, style, glyph);
}

void pen_fill(struct pen *pen, enum style style)
{
	pen_repeat(pen, style, " ", pen->end - pen->x);
}

static void put_fitted(struct pen *pen, enum style style, const char *text, int width, enum alignment alignment)
{
	struct buffer clean = { 0 }, fitted = { 0 };
	add_clean(&clean, text, CLEAN_LINE);
	add_fitted(&fitted, buffer_text(&clean), width, pen->theme->glyphs->ellipsis, alignment == ALIGN_KEEP_END);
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

static size_t part_at(const int ends[BAR_PARTS], int eighth)
{
	size_t part = 0;
	while (part < BAR_PARTS && ends[part] <= eighth)
		part++;
	return part;
}

void pen_swatch(struct pen *pen, size_t part)
{
	const struct glyphs *glyphs = pen->theme->glyphs;
	pen_repeat(pen, STYLE_PART + part, glyphs->fills[pen->theme->coloured && glyphs->partial[0] ? 0 : part], 1);
}

void pen_bar(struct pen *pen, const int ends[BAR_PARTS], int width)
{
	const struct glyphs *glyphs = pen->theme->glyphs;
	bool smooth = glyphs->partial[0] && (pen->theme->coloured || ends[0] == ends[BAR_PARTS - 1]);
	for (int at = 0; at < width * EIGHTHS; at += EIGHTHS) {
		size_t left = part_at(ends, smooth ? at : at + EIGHTHS / 2), right = part_at(ends, at + EIGHTHS - 1);
		if (left == BAR_PARTS)
			pen_repeat(pen, STYLE_PLAIN, " ", 1);
		else if (left == right || !smooth)
			pen_swatch(pen, left);
		else if (right == BAR_PARTS)
			pen_repeat(pen, STYLE_PART + left, glyphs->partial[ends[BAR_PARTS - 1] - at], 1);
		else
			pen_repeat(pen, STYLE_EDGE + left * BAR_PARTS + right, glyphs->partial[ends[left] - at], 1);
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
		pen_format(&pen, style, "%.*s", line + 1 < box.height ? (int)length : INT16_MAX, start);
	}
	buffer_free(&clean);
	return line;
}

bool box_holds(struct box box, int x, int y)
{
	return x >= box.x && x < box.x + box.width && y >= box.y && y < box.y + box.height;
}
