/* Rows of a view with keys, found by the values of the keys that the query chose. */
#pragma once

#include "view/view.h"

enum { GROUPING_KEY_LIMIT = 16 };

/* A filter on one of the view's keys. */
struct key_test {
	size_t key;
	struct test test;
};

struct grouping {
	struct table *table;
	size_t places[GROUPING_KEY_LIMIT]; /* the table's column for each of the view's keys, or NO_COLUMN */
	size_t key_count; /* how many keys the view has */
	size_t chosen; /* how many of them the query chose */
	struct dictionary known; /* numbers the rows by the cells of their chosen keys */

	/* Only a view that filters before grouping has tests. */
	size_t test_count;
	struct key_test tests[CONDITION_LIMIT];
};

/* Also puts the chosen keys first in the table's lead. Fails the table if a filter has an impossible value. */
struct grouping grouping_start(const struct request *request);

/* Whether the query groups by the view's key of that number. */
bool grouping_has_key(const struct grouping *grouping, size_t key);

/* The number of the row for these values of all the view's keys, whose texts are interned. Adds it if it is new. */
size_t grouping_row(struct grouping *grouping, const union cell *keys);

/* Whether these values of all the view's keys pass the query's filters. */
bool grouping_admits(const struct grouping *grouping, const union cell *keys);

/* The row's cells after its keys. */
union cell *grouping_cells(const struct grouping *grouping, size_t row);

/* Sorts the table, and frees what the grouping owns. */
void grouping_finish(struct grouping *grouping, const char *order);
