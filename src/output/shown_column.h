/* Small questions about a column that all the writers ask. */
#pragma once

#include "output/layout.h"

static inline const struct column *placed_column(const struct table *table, const struct placed *placed)
{
	return &table->columns.items[placed->column];
}

/* Translates a title, help text or label. An empty or missing one gives "", and is not looked up. */
static inline const char *translated_label(const char *label)
{
	return label && *label ? _(label) : "";
}

/* Whether it holds words or paths, which may be cut, rather than numbers. */
static inline bool holds_free_text(const struct column *column)
{
	return column->unit == UNIT_TEXT || column->unit == UNIT_PATH;
}
