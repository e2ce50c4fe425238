/* How many decimals of a number in a file are kept to make it a whole number of the records' unit. */
#pragma once

enum {
	US_AS_NS = 3,
	MS_AS_NS = 6,
	SECONDS_AS_NS = 9,
	MB_AS_BYTES = 6,
	AS_THOUSANDTHS = 3,
};
