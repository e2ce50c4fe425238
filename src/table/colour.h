/* What a colour means. output/palette.c gives each its look, which the screen and HTML share. */
#pragma once

enum { NAME_COLOURS = 6 };

enum colour {
	/* These can be the parts of a bar. */
	COLOUR_AMOUNT, /* of anything that has no colour of its own */
	COLOUR_COMPUTING,
	COLOUR_COMMUNICATION,
	COLOUR_FREE,
	COLOUR_WAITING, /* for another rank */
	BAR_COLOUR_COUNT,

	/* These are the kernels that are no matmuls or convolutions, where kinds of computing are told apart. */
	COLOUR_ATTENTION = BAR_COLOUR_COUNT,
	COLOUR_CONVERSION,
	COLOUR_OTHER_KERNEL,

	COLOUR_SECOND_SERIES,

	/* These are for letters. */
	COLOUR_ACCENT,
	COLOUR_GOOD,
	COLOUR_WARNING,
	COLOUR_BAD,

	/* These only tell the host's functions apart. */
	COLOUR_FIRST_NAME,
	COLOUR_COUNT = COLOUR_FIRST_NAME + NAME_COLOURS,
};
