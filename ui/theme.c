#include "ui/theme.h"

#include <curses.h>

#include "base/text.h"

enum {
	DEFAULT_COLOUR = -1,
	PALETTE_SIZE = 256,

	/* Unlike the first sixteen, these are the same in every terminal's theme. */
	FIXED_BLACK = 16,
	FIXED_WHITE = 231,
	FIXED_PALE_YELLOW = 228,
};

/* How a style appears on the terminal. */
struct look {
	short ink, paper;
	attr_t with_colour, without_colour;
};

static short number_of(enum colour colour, const struct theme *theme)
{
	if (theme->has_palette)
		return palette[colour].number;

	return (short)palette[colour].basic;
}

/* COLORFGBG ends in the background's number, where a terminal or its user sets it. */
static bool background_is_light(void)
{
	const char *colours = getenv("COLORFGBG");
	return colours && (ends_with(colours, ";15") || ends_with(colours, ";7"));
}

static struct look emphasised(attr_t attributes)
{
	return (struct look){
		.ink = DEFAULT_COLOUR, .paper = DEFAULT_COLOUR, .with_colour = attributes, .without_colour = attributes
	};
}

/* Of the basic colours, yellow and cyan letters are faint on white. */
static struct look lettered(enum colour colour, attr_t attributes, const struct theme *theme)
{
	struct look look = emphasised(attributes);
	look.ink = number_of(colour, theme);

	if (look.ink == BASIC_YELLOW && background_is_light())
		look.ink = BASIC_MAGENTA;
	else if (look.ink == BASIC_CYAN && background_is_light())
		look.ink = BASIC_BLUE;
	return look;
}

static struct look badge(enum colour colour, attr_t attributes, const struct theme *theme)
{
	struct look look = {
		.ink = theme->has_palette ? FIXED_BLACK : BASIC_BLACK,
		.paper = number_of(colour, theme),
		.with_colour = attributes,
		.without_colour = A_REVERSE | attributes,
	};

	/* Black is hard to read on these. */
	if (look.paper == BASIC_BLUE || look.paper == BASIC_MAGENTA || look.paper == BASIC_RED) {
		look.ink = BASIC_WHITE;
		look.with_colour |= A_BOLD;
	} else if (colour == COLOUR_ACCENT && theme->has_palette) {
		look.ink = FIXED_WHITE;
	}
	return look;
}

static struct look match(const struct theme *theme)
{
	if (theme->has_palette)
		return (struct look){ .ink = FIXED_BLACK, .paper = FIXED_PALE_YELLOW, .without_colour = A_UNDERLINE };

	return (struct look){ .ink = BASIC_BLACK, .paper = BASIC_YELLOW, .without_colour = A_UNDERLINE };
}

static struct look look_of_text(enum style style, const struct theme *theme)
{
	struct look look;

	switch (style) {
	case STYLE_QUIET:
	case STYLE_FRAME:
		return emphasised(A_DIM);
	case STYLE_HEADING:
	case STYLE_HEADER:
		return emphasised(A_BOLD);
	case STYLE_WINNER:
		return emphasised(A_BOLD | A_UNDERLINE);

	case STYLE_GOOD:
		return lettered(COLOUR_GOOD, A_NORMAL, theme);
	case STYLE_WARNING:
		return lettered(COLOUR_WARNING, A_NORMAL, theme);
	case STYLE_BAD:
		return lettered(COLOUR_BAD, A_BOLD, theme);
	case STYLE_ACCENT:
		return lettered(COLOUR_ACCENT, A_BOLD, theme);
	case STYLE_HEADER_CURSOR:
		return lettered(COLOUR_ACCENT, A_BOLD | A_UNDERLINE, theme);
	case STYLE_FOCUS:
		look = lettered(COLOUR_ACCENT, A_NORMAL, theme);
		look.without_colour = A_BOLD;
		return look;

	case STYLE_CURSOR:
		return badge(COLOUR_ACCENT, A_NORMAL, theme);
	case STYLE_CURSOR_WINNER:
		return badge(COLOUR_ACCENT, A_UNDERLINE, theme);
	case STYLE_MATCH:
		return match(theme);

	/* Without colour, it is the slices around it that are reversed. */
	case STYLE_SELECTED:
		look = emphasised(A_BOLD | A_UNDERLINE);
		look.with_colour |= A_REVERSE;
		return look;

	default:
		return emphasised(A_NORMAL);
	}
}

static struct look look_of(enum style style, const struct theme *theme)
{
	if (style < STYLE_INK)
		return look_of_text(style, theme);
	if (style < STYLE_BADGE)
		return (struct look){ .ink = number_of(style - STYLE_INK, theme), .paper = DEFAULT_COLOUR };
	if (style < STYLE_EDGE)
		return badge(style - STYLE_BADGE, A_NORMAL, theme);

	enum colour left = (style - STYLE_EDGE) / BAR_COLOUR_COUNT;
	enum colour right = (style - STYLE_EDGE) % BAR_COLOUR_COUNT;
	return (struct look){ .ink = number_of(left, theme), .paper = number_of(right, theme) };
}

/* False if the user wants no colour, or the terminal has none. */
static bool start_colours(void)
{
	const char *unwanted = getenv("NO_COLOR");
	if (unwanted && *unwanted)
		return false;

	return has_colors() && start_color() == OK && use_default_colors() == OK;
}

/* Pair 0 is the terminal's default, and cannot be set. */
struct colour_pairs {
	struct look looks[STYLE_COUNT + 1];
	short count;
};

/* Styles that look alike share a pair, since a terminal of eight colours has only 64. ERR if none is left. */
static int pair_for(struct colour_pairs *pairs, struct look look)
{
	for (short pair = 0; pair < pairs->count; pair++)
		if (pairs->looks[pair].ink == look.ink && pairs->looks[pair].paper == look.paper)
			return pair;

	if (init_pair(pairs->count, look.ink, look.paper) != OK)
		return ERR;

	pairs->looks[pairs->count] = look;
	return pairs->count++;
}

struct theme theme_load(const struct glyphs *glyphs)
{
	struct theme theme = { .glyphs = glyphs, .coloured = start_colours() };

	/* A terminal with more colours than that takes their numbers for red, green and blue. */
	theme.has_palette = theme.coloured && COLORS == PALETTE_SIZE;

	struct colour_pairs pairs = { .looks = { emphasised(A_NORMAL) }, .count = 1 };
	for (enum style style = 0; style < STYLE_COUNT; style++) {
		struct look look = look_of(style, &theme);
		int pair = theme.coloured ? pair_for(&pairs, look) : ERR;
		theme.attributes[style] = pair == ERR ? look.without_colour : COLOR_PAIR(pair) | look.with_colour;
	}
	return theme;
}
