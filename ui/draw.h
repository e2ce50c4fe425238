/* Putting text on the screen without ever passing an edge. */
#pragma once

#include "ui/theme.h"

/* A rectangle of terminal cells. */
struct box {
	int x, y, width, height;
};

bool box_holds(struct box box, int x, int y);

struct box whole_screen(void);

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

/* As pen_text, but a place in the source is cut at its start. */
void pen_name(struct pen *pen, enum style style, const char *name);

/* Cuts or pads the text to `width` cells. */
void pen_cell(struct pen *pen, enum style style, const char *text, int width, enum alignment alignment);

void pen_repeat(struct pen *pen, enum style style, const char *glyph, int count);

/* Writes spaces up to the pen's end. */
void pen_fill(struct pen *pen, enum style style);

/* Draws a stacked bar. `ends` are in eighths of a cell. */
void pen_bar(struct pen *pen, const int ends[BAR_PARTS], const enum colour colours[BAR_PARTS], int width);

/* Draws one cell of that part of a bar. */
void pen_swatch(struct pen *pen, size_t part, enum colour colour);

/* Wraps the text in the box, and returns the number of lines used. */
int draw_paragraph(const struct theme *theme, struct box box, enum style style, const char *text);
