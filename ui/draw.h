/* Styles, and putting text on the screen without ever passing an edge. */
#pragma once

#include "output/glyphs.h"
#include "table/table.h"

/* A rectangle of terminal cells. */
struct box {
	int x, y, width, height;
};

bool box_holds(struct box box, int x, int y);

enum style {
	/* A table's tone can be used as a style. */
	STYLE_PLAIN = TONE_PLAIN,
	STYLE_QUIET = TONE_QUIET,
	STYLE_HEADING = TONE_HEADING,
	STYLE_GOOD = TONE_GOOD,
	STYLE_WARNING = TONE_WARNING,
	STYLE_BAD = TONE_BAD,
	STYLE_ACCENT = TONE_COMMAND,

	STYLE_FRAME,
	STYLE_FOCUS,
	STYLE_HEADER,
	STYLE_HEADER_CURSOR,
	STYLE_CURSOR,
	STYLE_CURSOR_WINNER,
	STYLE_WINNER,
	STYLE_MATCH,
	STYLE_SELECTED, /* the cursor among coloured slices */

	/* STYLE_PART + part draws in the colour of that part of a bar. */
	STYLE_PART,

	/* STYLE_BADGE + part writes on that part's colour. BAR_PARTS stands for no part. */
	STYLE_BADGE = STYLE_PART + BAR_PARTS,

	/* STYLE_EDGE + left * BAR_PARTS + right is for a cell in which two parts meet. */
	STYLE_EDGE = STYLE_BADGE + BAR_PARTS + 1,

	STYLE_COUNT = STYLE_EDGE + BAR_PARTS * BAR_PARTS,
};

struct theme {
	const struct glyphs *glyphs;
	bool coloured;
	unsigned long attributes[STYLE_COUNT];
};

/* The terminal must be open. */
struct theme theme_load(const struct glyphs *glyphs);

/* Starts a blank frame, and returns the whole screen. */
struct box screen_begin(void);

/* Shows the frame. The terminal's cursor is visible only if `x` is not negative. */
void screen_end(int x, int y);

/* Makes the next frame rewrite every cell. */
void screen_repaint(void);

/* A pen writes along one line, from `x` up to `end`. */
struct pen {
	const struct theme *theme;
	int x, y, end;
};

/* The pen has no room if the line is outside the box. */
struct pen pen_at(const struct theme *theme, struct box box, int line);

/* Takes the last `width` cells off the pen, and returns a pen for them. */
struct pen pen_split_end(struct pen *pen, int width);

/* These clean the text, and cut it with an ellipsis. */
void pen_text(struct pen *pen, enum style style, const char *text);
void pen_format(struct pen *pen, enum style style, const char *format, ...) PRINTF_LIKE(3, 4);

enum alignment { ALIGN_LEFT, ALIGN_RIGHT, ALIGN_KEEP_END };

/* Cuts or pads the text to `width` cells. */
void pen_cell(struct pen *pen, enum style style, const char *text, int width, enum alignment alignment);

void pen_repeat(struct pen *pen, enum style style, const char *glyph, int count);

/* Writes spaces up to the pen's end. */
void pen_fill(struct pen *pen, enum style style);

/* Draws a stacked bar. `ends` are in eighths of a cell. */
void pen_bar(struct pen *pen, const int ends[BAR_PARTS], int width);

/* Draws one cell of that part of a bar. */
void pen_swatch(struct pen *pen, size_t part);

/* Wraps the text in the box, and returns the number of lines used. */
int draw_paragraph(const struct theme *theme, struct box box, enum style style, const char *text);
