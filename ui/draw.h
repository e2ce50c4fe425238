/* Styles, and putting text on the screen without ever passing an edge. */
#pragma once

#include "output/glyphs.h"
#include "table/table.h"

struct box {
	int x, y, width, height;
};

/* The first are those of enum tone. */
enum style {
	STYLE_PLAIN,
	STYLE_QUIET,
	STYLE_HEADING,
	STYLE_GOOD,
	STYLE_WARNING,
	STYLE_BAD,
	STYLE_ACCENT,
	STYLE_FRAME,
	STYLE_FOCUS,
	STYLE_HEADER,
	STYLE_HEADER_CURSOR,
	STYLE_CURSOR,
	STYLE_CURSOR_WINNER,
	STYLE_WINNER,
	STYLE_MATCH,
	STYLE_SELECTED, /* among coloured slices */
	STYLE_PART, /* one for each part of a bar */
	STYLE_BADGE = STYLE_PART + BAR_PARTS, /* likewise, and one more for none */
	STYLE_EDGE = STYLE_BADGE + BAR_PARTS + 1, /* one part on another, for each pair */
	STYLE_COUNT = STYLE_EDGE + BAR_PARTS * BAR_PARTS,
};

struct theme {
	const struct glyphs *glyphs;
	bool coloured;
	unsigned long attributes[STYLE_COUNT];
};

/* Once the terminal is open. */
struct theme theme_load(const struct glyphs *glyphs);

struct box screen_begin(void);

/* The terminal's cursor shows only if `x` is not negative. */
void screen_end(int x, int y);
void screen_repaint(void);

/* Writes along one line, up to `end`. */
struct pen {
	const struct theme *theme;
	int x, y, end;
};

/* Has no room if the line is outside the box. */
struct pen pen_at(const struct theme *theme, struct box box, int line);

/* Takes the last `width` cells off the pen, as a pen of their own. */
struct pen pen_split_end(struct pen *pen, int width);

/* These clean the text, and cut it with an ellipsis. */
void pen_text(struct pen *pen, enum style style, const char *text);
void pen_format(struct pen *pen, enum style style, const char *format, ...) PRINTF_LIKE(3, 4);

enum alignment { ALIGN_LEFT, ALIGN_RIGHT, ALIGN_KEEP_END };

void pen_cell(struct pen *pen, enum style style, const char *text, int width, enum alignment alignment);
void pen_repeat(struct pen *pen, enum style style, const char *glyph, int count);
void pen_fill(struct pen *pen, enum style style);

/* `ends` are in eighths of a cell. */
void pen_bar(struct pen *pen, const int ends[BAR_PARTS], int width);
void pen_swatch(struct pen *pen, size_t part);

/* Wraps it. Returns the lines used. */
int draw_paragraph(const struct theme *theme, struct box box, enum style style, const char *text);

bool box_holds(struct box box, int x, int y);
