/* Typed columns and the values in them. */
#pragma once

#include "base/buffer.h"

enum unit {
	UNIT_TEXT,
	UNIT_PATH, /* shown below the input's root, and cut at the start */
	UNIT_NUMERAL, /* a number kept as the text that a file had: sorted by value */
	UNIT_ID, /* an integer that names something */
	UNIT_COUNT,
	UNIT_TIME, /* ns; microseconds in JSON, CSV and filters */
	UNIT_INSTANT, /* likewise, but shown to the microsecond however large */
	UNIT_BYTES,
	UNIT_FLAG,
	UNIT_PERCENT,
	UNIT_RATIO,
	UNIT_REAL,
	UNIT_BAR, /* holds nothing: draws the percentages in `parts`, and is never exported */
};

enum storage { STORED_TEXT, STORED_INTEGER, STORED_REAL };

/* Missing is NULL, NONE or NAN. */
union cell {
	const char *text;
	int64_t integer;
	double real;
};

enum { BAR_PARTS = 3 };

struct column {
	const char *id; /* NULL for a column that only steers the drawing, which no output has */
	const char *title, *help;
	enum unit unit;
	bool key; /* the key columns together tell rows apart */
	bool largest_first; /* the direction of a first sort */
	bool competes; /* a row's largest value among such columns is highlighted */
	bool mixed; /* of reals in several units, so whole ones are shown as such */
	bool alerts; /* a value here marks the row */
	bool hidden; /* left off the screen and text until asked for */
	bool prose; /* sentences: shown below their row, or below the table for the cursor's row. Also tucked */
	bool folds; /* true here keeps the row off the screen and text until asked for */
	bool term; /* of fixed words, which people see translated */
	bool command; /* may be pasted into a shell, so text output never breaks it */
	const char *parts[BAR_PARTS];
};

enum storage unit_storage(enum unit unit);
union cell cell_missing(enum unit unit);
bool cell_is_missing(enum unit unit, union cell cell);
bool cell_equal(enum unit unit, union cell a, union cell b);

/* The value at full precision, as JSON, CSV and filters have it. Nothing if it is missing. */
void add_cell_exact(struct buffer *out, enum unit unit, union cell cell);

/* Of a cell that is no text. NAN if it is missing. */
double cell_number(enum unit unit, union cell cell);

/* Of a MindSpore kernel, which starts with the modules around it and so differs from others at its end. */
bool is_scoped_name(const char *name);
