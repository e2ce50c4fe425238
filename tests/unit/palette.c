#include <math.h>

#include "output/curve.h"
#include "output/palette.h"
#include "tests/unit/unit.h"

/* As the Web Content Accessibility Guidelines define it. */
static double luminance(unsigned rgb)
{
	static const double weights[] = { 0.0722, 0.7152, 0.2126 };
	double sum = 0;

	for (size_t i = 0; i < COUNT_OF(weights); i++) {
		double channel = (rgb >> (8 * i) & 0xff) / 255.0;
		sum += weights[i] * (channel <= 0.04045 ? channel / 12.92 : pow((channel + 0.055) / 1.055, 2.4));
	}
	return sum;
}

static double contrast(unsigned a, unsigned b)
{
	return (fmax(luminance(a), luminance(b)) + 0.05) / (fmin(luminance(a), luminance(b)) + 0.05);
}

TEST(bars_and_letters_show_on_white_and_on_black)
{
	for (enum colour colour = 0; colour < COLOUR_FIRST_NAME; colour++) {
		if (colour >= COLOUR_ATTENTION && colour <= COLOUR_OTHER_KERNEL)
			continue;

		assert_true(contrast(colour_rgb(colour), 0xffffff) > 2.6);
		assert_true(contrast(colour_rgb(colour), 0x000000) > 4.4);
	}
}

TEST(black_labels_show_on_every_colour_and_no_two_are_alike)
{
	for (enum colour colour = 0; colour < COLOUR_COUNT; colour++) {
		assert_true(contrast(colour_rgb(colour), 0x000000) > 4.4);
		for (enum colour other = 0; other < colour; other++)
			assert_int_not_equal(colour_rgb(colour), colour_rgb(other));
	}
}

TEST(a_curve_keeps_a_short_peak_and_holds_its_last_level)
{
	static const struct column columns[] = { { .id = "x", .unit = UNIT_REAL }, { .id = "y", .unit = UNIT_REAL } };
	static const double points[][2] = { { 10.2, 3 }, { 10, 9 }, { 40, 5 } };

	struct table *table = table_new(SHAPE_ROWS);
	table_add_columns(table, columns, COUNT_OF(columns));
	table->plot = (struct plot){ .x = "x", .y = "y", .is_curve = true };
	for (size_t i = 0; i < COUNT_OF(points); i++) {
		union cell *row = table_add_row(table);
		row[0].real = points[i][0];
		row[1].real = points[i][1];
	}

	struct rows rows = rows_all(table);
	double *levels = curve_levels(table, rows, false, (struct curve_span){ .start = 0, .end = 50, .columns = 6 });
	assert_true(isnan(levels[0]));
	assert_memory_equal(levels + 1, ((double[]){ 9, 3, 3, 5, 5 }), 5 * sizeof(double));

	free(levels);
	free(rows.items);
	table_release(table);
}
