/* The look of each colour, on the screen and in HTML. */
#pragma once

#include "records/category.h"
#include "records/steps.h"
#include "table/colour.h"

/* The eight colours that every colour terminal has, by their numbers. */
enum basic_colour {
	BASIC_BLACK,
	BASIC_RED,
	BASIC_GREEN,
	BASIC_YELLOW,
	BASIC_BLUE,
	BASIC_MAGENTA,
	BASIC_CYAN,
	BASIC_WHITE,
};

struct palette_entry {
	const char *name; /* its class in HTML */
	short number; /* among xterm's 256 */
	enum basic_colour basic;
};

extern const struct palette_entry palette[COLOUR_COUNT];

/* Gives 0xRRGGBB. */
unsigned colour_rgb(enum colour colour);

/* PART_COUNT has COLOUR_AMOUNT. */
enum colour part_colour(enum part part);

enum colour category_colour(enum category category);

/* A function has the same colour wherever it is called. */
enum colour name_colour(const char *name);
