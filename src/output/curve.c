#include "output/curve.h"

#include <math.h>

#include "base/text.h"
#include "output/canvas.h"

static int column_at(struct curve_span span, double x)
{
	double place = (x - span.start) / (span.end - span.start) * (span.columns - 1);
	return (int)lround(fmin(fmax(place, 0), span.columns - 1));
}

bool rows_make_curve(const struct table *table, struct rows rows)
{
	const struct plot *plot = &table->plot;

	for (size_t column = 0; plot->curve_keys && column < table->columns.count; column++) {
		const char *id = table->columns.items[column].id;
		if (!id || !list_has(plot->curve_keys, id))
			continue;

		for (size_t i = 1; i < rows.count; i++)
			if (!text_equal(table_cell(table, rows.items[i], column).text,
					table_cell(table, rows.items[0], column).text))
				return false;
	}

	return plot->is_curve;
}

/* The last level within a column, which holds on into the next. */
struct last_level {
	bool is_set;
	double x, level;
};

double *curve_levels(const struct table *table, struct rows rows, bool second_series, struct curve_span span)
{
	size_t x_column = table_column(table, table->plot.x);
	size_t y_column = table_column(table, table->plot.y);
	struct last_level *lasts = allocate((size_t)span.columns, sizeof(*lasts));
	double *levels = allocate((size_t)span.columns, sizeof(*levels));
	for (int column = 0; column < span.columns; column++)
		levels[column] = NAN;

	for (size_t i = 0; i < rows.count; i++) {
		double x = plotted_value(table, rows.items[i], x_column);
		if (isnan(x) || in_second_series(table, rows.items[i]) != second_series)
			continue;

		int column = column_at(span, x);
		double level = plotted_value(table, rows.items[i], y_column);
		levels[column] = fmax(levels[column], level);
		if (!lasts[column].is_set || x >= lasts[column].x)
			lasts[column] = (struct last_level){ .is_set = true, .x = x, .level = level };
	}

	double held = NAN;
	for (int column = 0; column < span.columns; column++) {
		if (lasts[column].is_set)
			held = lasts[column].level;
		else
			levels[column] = held;
	}

	free(lasts);
	return levels;
}
