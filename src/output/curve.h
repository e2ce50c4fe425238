/* A level over time, reduced to as many columns as a chart has. */
#pragma once

#include "table/rows.h"

struct curve_span {
	double start, end; /* values of the plot's x at the first and last column */
	int columns;
};

/* Whether the table's plot is a curve, and the rows are all of one. */
bool rows_make_curve(const struct table *table, struct rows rows);

/* The highest level that one series has in each column, or NAN before its first. The caller frees the array. */
double *curve_levels(const struct table *table, struct rows rows, bool second_series, struct curve_span span);
