/* Rows of a view with keys, found by the values of the keys that the query chose. */
#pragma once

#include "view/view.h"

enum { GROUPING_KEY_LIMIT = 8 };

struct grouping {
	struct table *table;
	size_t places[GROUPING_KEY_LIMIT]; /* each of the view's keys in the table, or NO_COLUMN */
	size_t key_count, chosen;
	struct dictionary known;
	size_t test_count; /* for a view that picks keys */
	struct {
		size_t key;
		struct test test;
	} tests[CONDITION_LIMIT];
};

/* Also puts the chosen keys first in the lead. */
struct grouping grouping_start(const struct request *request);
/* Given all the view's keys, with texts interned. Adds the row if it is new. */
size_t grouping_row(struct grouping *grouping, const union cell *keys);
/* Whether they pass the filters of a view that picks keys. */
bool grouping_admits(const struct grouping *grouping, const union cell *keys);
/* The row's cells after its keys. */
union cell *grouping_cells(const struct grouping *grouping, size_t row);
void grouping_finish(struct grouping *grouping, const char *order);
