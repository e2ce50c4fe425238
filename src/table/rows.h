/* Some of a table's rows in some order: filtering and sorting without touching the table. */
#pragma once

#include "table/condition.h"
#include "table/table.h"

struct rows {
	uint32_t *items; /* row numbers; the owner frees them */
	size_t count;
	const char *sorted_by; /* the id of the column that rows_sort last went by, or NULL */
};

/* Every row, in the table's order. */
struct rows rows_all(const struct table *table);

/* Both filters keep the parents of a tree's matching rows. */
void rows_filter(struct rows *rows, const struct table *table, size_t column, const struct test *test);
void rows_filter_text(struct rows *rows, const struct table *table, const char *text);

/* Missing values go last, and ties keep their order. */
void rows_sort(struct rows *rows, const struct table *table, size_t column, bool descending);

/* For a table's builder: moves its rows into the order of a sort such as "-total_us", and says so in `order`. */
void table_sort(struct table *table, const char *order);

/* Looks for a text in the names and ids of rows. It starts zeroed but for `table` and `text`. */
struct finder {
	const struct table *table;
	const char *text;

	/* The answers for texts that repeat, by their address. */
	struct {
		const char *cell;
		bool found;
	} recent[1024];
};

bool finder_matches(struct finder *finder, size_t row);
