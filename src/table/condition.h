/* Tests of one column, such as type=MatMulV3 or total_us>500. */
#pragma once

#include "base/intern.h"
#include "table/column.h"

enum relation {
	RELATION_EQUAL,
	RELATION_UNEQUAL,
	RELATION_AT_MOST,
	RELATION_AT_LEAST,
	RELATION_BELOW,
	RELATION_ABOVE,
	RELATION_CONTAINS,
	RELATION_AMONG, /* equals one of several values, set apart by | */
};

struct condition {
	const char *column;
	enum relation relation;
	const char *value; /* as JSON and CSV spell it; empty stands for missing */
};

enum { CONDITION_LIMIT = 24 };

struct conditions {
	struct condition items[CONDITION_LIMIT];
	size_t count;
};

/* A condition made ready for the cells of one unit. */
struct test {
	enum relation relation;
	enum unit unit;
	const char *text; /* the value as it was given */
	union cell value; /* the value parsed, where the unit is a number */
	bool foreign; /* the text may be a translation */
};

/* False if `text` is not COLUMN, a relation and a value. */
bool condition_parse(struct condition *condition, const char *text, struct text_pool *pool);

const char *relation_sign(enum relation relation);

/* Adds it unless it is there already. False if the list is full. */
bool conditions_add(struct conditions *conditions, struct condition condition);

bool conditions_equal(const struct conditions *a, const struct conditions *b);

/* False if the value does not suit the unit. */
bool test_prepare(struct test *test, const struct condition *condition, enum unit unit);

bool test_holds(const struct test *test, union cell cell);
