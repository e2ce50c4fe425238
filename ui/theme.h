/* The styles of the screen, and their looks with 256 colours, with eight and with none. */
#pragma once

#include "output/glyphs.h"
#include "output/palette.h"
#include "table/table.h"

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

	/* STYLE_INK + colour draws blocks and marks in that colour. */
	STYLE_INK,

	/* STYLE_BADGE + colour writes on that colour. */
	STYLE_BADGE = STYLE_INK + COLOUR_COUNT,

	/* STYLE_EDGE + left * BAR_COLOUR_COUNT + right is for a cell in which two colours of a bar meet. */
	STYLE_EDGE = STYLE_BADGE + COLOUR_COUNT,

	STYLE_COUNT = STYLE_EDGE + BAR_COLOUR_COUNT * BAR_COLOUR_COUNT,
};

struct theme {
	const struct glyphs *glyphs;
	bool coloured;
	bool has_palette; /* the terminal has 256 colours */
	unsigned long attributes[STYLE_COUNT];
};

/* The terminal must be open. */
struct theme theme_load(const struct glyphs *glyphs);
