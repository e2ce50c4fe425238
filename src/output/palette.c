#include "output/palette.h"

/*
 * Letters and bars have middle tones, which show on white and on black. The three parts of a step are blue, orange and
 * grey, which stay apart for those who confuse red and green.
 */
const struct palette_entry palette[COLOUR_COUNT] = {
	[COLOUR_AMOUNT] = { .name = "amount", .number = 66, .basic = BASIC_CYAN },
	[COLOUR_COMPUTING] = { .name = "computing", .number = 68, .basic = BASIC_BLUE },
	[COLOUR_COMMUNICATION] = { .name = "communication", .number = 172, .basic = BASIC_YELLOW },
	[COLOUR_FREE] = { .name = "free", .number = 246, .basic = BASIC_MAGENTA },
	[COLOUR_WAITING] = { .name = "waiting", .number = 130, .basic = BASIC_RED },

	[COLOUR_ATTENTION] = { .name = "attention", .number = 104, .basic = BASIC_BLUE },
	[COLOUR_CONVERSION] = { .name = "conversion", .number = 153, .basic = BASIC_BLUE },
	[COLOUR_OTHER_KERNEL] = { .name = "other-kernel", .number = 110, .basic = BASIC_BLUE },

	[COLOUR_SECOND_SERIES] = { .name = "second-series", .number = 134, .basic = BASIC_GREEN },

	[COLOUR_ACCENT] = { .name = "accent", .number = 30, .basic = BASIC_CYAN },
	[COLOUR_GOOD] = { .name = "good", .number = 71, .basic = BASIC_GREEN },
	[COLOUR_WARNING] = { .name = "warning", .number = 168, .basic = BASIC_YELLOW },
	[COLOUR_BAD] = { .name = "bad", .number = 196, .basic = BASIC_RED },

	[COLOUR_FIRST_NAME] = { .name = "name0", .number = 108, .basic = BASIC_GREEN },
	{ .name = "name1", .number = 144, .basic = BASIC_CYAN },
	{ .name = "name2", .number = 139, .basic = BASIC_WHITE },
	{ .name = "name3", .number = 151, .basic = BASIC_GREEN },
	{ .name = "name4", .number = 181, .basic = BASIC_CYAN },
	{ .name = "name5", .number = 187, .basic = BASIC_WHITE },
};

unsigned colour_rgb(enum colour colour)
{
	enum { FIRST_OF_CUBE = 16, FIRST_GREY = 232, CUBE_SIDE = 6 };
	static const unsigned levels[CUBE_SIDE] = { 0x00, 0x5f, 0x87, 0xaf, 0xd7, 0xff };

	unsigned number = (unsigned)palette[colour].number;
	if (number >= FIRST_GREY)
		return (8 + 10 * (number - FIRST_GREY)) * 0x010101;

	unsigned place = number - FIRST_OF_CUBE;
	unsigned red = levels[place / CUBE_SIDE / CUBE_SIDE];
	unsigned green = levels[place / CUBE_SIDE % CUBE_SIDE];
	unsigned blue = levels[place % CUBE_SIDE];
	return red << 16 | green << 8 | blue;
}

enum colour part_colour(enum part part)
{
	static const enum colour colours[PART_COUNT + 1] = {
		[PART_COMPUTING] = COLOUR_COMPUTING,
		[PART_COMMUNICATION] = COLOUR_COMMUNICATION,
		[PART_FREE] = COLOUR_FREE,
		[PART_COUNT] = COLOUR_AMOUNT,
	};

	return colours[part];
}

enum colour category_colour(enum category category)
{
	switch (category) {
	case CATEGORY_MATMUL:
	case CATEGORY_CONVOLUTION:
		return COLOUR_COMPUTING;
	case CATEGORY_ATTENTION:
		return COLOUR_ATTENTION;
	case CATEGORY_CONVERSION:
	case CATEGORY_COPY:
		return COLOUR_CONVERSION;
	case CATEGORY_FUSED_COMMUNICATION:
		return COLOUR_COMMUNICATION;
	default:
		return COLOUR_OTHER_KERNEL;
	}
}

enum colour name_colour(const char *name)
{
	size_t hash = 0;
	for (const char *at = name; *at; at++)
		hash = hash * 31 + (unsigned char)*at;

	return COLOUR_FIRST_NAME + hash % NAME_COLOURS;
}
