/* Typed columns and the values in them. */
#pragma once

#include "base/buffer.h"
#include "table/colour.h"

/* What a column's values mean, which decides how they are stored, shown, exported and filtered. */
enum unit {
	UNIT_TEXT,
	UNIT_PATH, /* shown below the input's root, and cut at the start */
	UNIT_NUMERAL, /* a number kept as the text that a file had, and sorted by value */

	UNIT_ID, /* an integer that names something */
	UNIT_COUNT,
	UNIT_TIME, /* ns; microseconds in JSON, CSV and filters */
	UNIT_INSTANT, /* stored and exported as UNIT_TIME, but shown to the microsecond however large */
	UNIT_BYTES,
	UNIT_FLAG,

	UNIT_PERCENT,
	UNIT_RATIO,
	UNIT_REAL,
	UNIT_BAR, /* holds nothing: draws the percentages in `parts`, and is never exported */
};

/* The member of union cell that a unit uses. */
enum storage { STORED_TEXT, STORED_INTEGER, STORED_REAL };

/* A missing value is NULL, NONE or NAN. */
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
	bool mixed; /* its reals are in several units, so whole ones are shown as integers */
	bool alerts; /* a value here marks the row */

	bool hidden; /* left off the screen and text until asked for */
	bool prose; /* it has sentences, which go below their row or the table, not in a column */
	bool folds; /* true here keeps the row off the screen and text until asked for */
	bool term; /* it has fixed words, which people see translated */
	bool command; /* may be pasted into a shell, so text output never breaks it */

	const char *parts[BAR_PARTS]; /* the ids of the columns that a UNIT_BAR draws */
	enum colour colours[BAR_PARTS]; /* of those parts */
};

enum storage unit_storage(enum unit unit);
union cell cell_missing(enum unit unit);
bool cell_is_missing(enum unit unit, union cell cell);
bool cell_equal(enum unit unit, union cell a, union cell b);

/* Adds the value at full precision, as JSON, CSV and filters have it. Adds nothing if it is missing. */
void add_cell_exact(struct buffer *out, enum unit unit, union cell cell);

/* The value of an integer or real cell, or NAN if it is missing. */
double cell_number(enum unit unit, union cell cell);

/* Whether it is a MindSpore kernel's name, which starts with its modules and so differs from others at its end. */
bool is_scoped_name(const char *name);

/* Whether a cut must spare its end: that of a scoped name, or the line and function of a place in the source. */
bool name_keeps_end(const char *name);
