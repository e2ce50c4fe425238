#include "output/heat_map.h"

#include <math.h>
#include <stdio.h>

#include "base/sums.h"
#include "output/canvas.h"

enum { SHADES = 4, WIDEST_SQUARE = 4 };

/* Ids from `low` up, so many to a square. */
struct bins {
	size_t column;
	double low, each;
	int count;
};

static struct bins bins_over(const struct table *table, struct rows rows, const char *id, int room)
{
	struct bins bins = { table_column(table, id), NAN };
	double high = NAN;
	for (size_t i = 0; i < rows.count; i++) {
		bins.low = fmin(bins.low, plotted_value(table, rows.items[i], bins.column));
		high = fmax(high, plotted_value(table, rows.items[i], bins.column));
	}
	if (isnan(high))
		high = bins.low = 0;
	/* A power of two keeps a host's ranks in one square. */
	bins.each = exp2(fmax(ceil(log2((high - bins.low + 1) / room)), 0));
	bins.count = MIN((int)((high - bins.low) / bins.each) + 1, room);
	return bins;
}

static int bin_of(const struct table *table, size_t row, const struct bins *bins)
{
	double value = plotted_value(table, row, bins->column);
	return isnan(value) ? -1 : MIN((int)((value - bins->low) / bins->each), bins->count - 1);
}

static void label_bins(struct canvas *canvas, const struct bins *bins, int square)
{
	for (int i = 0; i < bins->count; i++) {
		char label[32];
		int length = snprintf(label, sizeof(label), "%.0f", bins->low + i * bins->each);
		if (square)
			canvas_label(canvas, CANVAS_MARGIN + i * square, canvas->height - 1, label);
		else
			canvas_label(canvas, CANVAS_MARGIN - 2 - length, i, label);
	}
}

/* The most of each series, since transports differ by design. */
static struct sums peaks_of(const struct table *table, size_t heat)
{
	struct sums peaks = { 0 };
	for (size_t row = 0; row < table->row_count; row++) {
		double *peak = sum_for(&peaks, table_text_at(table, row, table->plot.series));
		*peak = fmax(*peak, plotted_value(table, row, heat));
	}
	return peaks;
}

struct canvas heat_map_draw(const struct table *table, struct rows rows, size_t cursor, int width, int height,
			    const struct glyphs *glyphs)
{
	struct bins across = bins_over(table, rows, table->plot.x, width - CANVAS_MARGIN),
		    down = bins_over(table, rows, table->plot.y, height - CANVAS_FOOT);
	struct canvas canvas = canvas_with_axes(width, down.count + CANVAS_FOOT, glyphs);
	int square = MIN((width - CANVAS_MARGIN) / across.count, WIDEST_SQUARE);
	size_t heat = table_column(table, table->plot.heat);
	struct sums peaks = peaks_of(table, heat);
	/* A square shows the row that matters most: the cursor's, an alert, or else the lowest. */
	int *shown = allocate((size_t)across.count * (size_t)down.count, sizeof(*shown));
	for (size_t i = 0; i < rows.count; i++) {
		size_t row = rows.items[i];
		int x = bin_of(table, row, &across), y = bin_of(table, row, &down);
		double share = plotted_value(table, row, heat) /
			       *sum_for(&peaks, table_text_at(table, row, table->plot.series));
		int shade = share >= 0 ? MIN((int)(share * SHADES), SHADES - 1) : SHADES;
		enum ink ink = row == cursor ? INK_CURSOR : row_ink(table, row);
		int weight = ink >= INK_ALERT ? SHADES + (int)ink : SHADES + 1 - shade;
		if (x < 0 || y < 0 || weight <= shown[y * across.count + x])
			continue;
		shown[y * across.count + x] = weight;
		for (int cell = 0; cell < square - (square > 2); cell++)
			canvas_put(&canvas, CANVAS_MARGIN + x * square + cell, y,
				   ink >= INK_ALERT ? glyphs->points[ink - INK_POINT] :
				   shade < SHADES   ? glyphs->shades[shade] :
						      "?",
				   ink);
	}
	label_bins(&canvas, &across, square);
	label_bins(&canvas, &down, 0);
	sums_free(&peaks);
	free(shown);
	return canvas;
}

void add_heat_map_legend(struct buffer *out, const struct table *table, const struct glyphs *glyphs)
{
	const struct plot *plot = &table->plot;
	buffer_format(out,
		      _("%s down, %s across. %s%s%s%s: a square's lowest %s, in quarters of the most for its %s; ! "
			"stands out."),
		      column_title(table, plot->y), column_title(table, plot->x), glyphs->shades[0], glyphs->shades[1],
		      glyphs->shades[2], glyphs->shades[3], column_title(table, plot->heat),
		      language_is_english() ? plot->series : column_title(table, plot->series));
}
