#include "output/heat_map.h"

#include <math.h>
#include <stdio.h>

#include "base/sums.h"
#include "output/canvas.h"

enum {
	SHADES = 4,
	NO_SHADE = SHADES, /* for a row without a value */
	WIDEST_SQUARE = 4, /* in cells */
	NO_BIN = -1,
};

/* The ids along one side of the map. Each bin is one line, or one column, of squares. */
struct bins {
	size_t column;
	double lowest_id;
	double ids_per_bin;
	int count;
};

struct heat_map {
	const struct table *table;
	const struct glyphs *glyphs;
	struct canvas canvas;
	struct bins across, down;
	int square_width;
	size_t heat_column;
	struct sums peaks; /* the largest value of each series, since transports differ by design */
	int *priorities; /* of what each square shows, line after line; 0 if it is empty */
};

/* `room` is the most bins that fit. */
static struct bins bins_over(const struct table *table, struct rows rows, const char *id, int room)
{
	size_t column = table_column(table, id);
	double low = NAN;
	double high = NAN;

	for (size_t i = 0; i < rows.count; i++) {
		double value = plotted_value(table, rows.items[i], column);
		low = fmin(low, value);
		high = fmax(high, value);
	}
	if (isnan(high)) {
		low = 0;
		high = 0;
	}

	/* A power of two keeps a host's ranks in one square. */
	double doublings = ceil(log2((high - low + 1) / room));
	double ids_per_bin = exp2(fmax(doublings, 0));
	int needed = (int)((high - low) / ids_per_bin) + 1;

	return (struct bins){
		.column = column,
		.lowest_id = low,
		.ids_per_bin = ids_per_bin,
		.count = MIN(needed, room),
	};
}

static int bin_of(const struct table *table, size_t row, const struct bins *bins)
{
	double id = plotted_value(table, row, bins->column);
	if (isnan(id))
		return NO_BIN;

	int bin = (int)((id - bins->lowest_id) / bins->ids_per_bin);
	return MIN(bin, bins->count - 1);
}

/* A bin is labelled with its first id. */
struct bin_label {
	char text[32];
	int length;
};

static struct bin_label label_of(const struct bins *bins, int bin)
{
	struct bin_label label;
	label.length = snprintf(label.text, sizeof(label.text), "%.0f", bins->lowest_id + bin * bins->ids_per_bin);
	return label;
}

static void label_sides(struct heat_map *map)
{
	struct canvas *canvas = &map->canvas;

	for (int x = 0; x < map->across.count; x++) {
		struct bin_label label = label_of(&map->across, x);
		canvas_label(canvas, CANVAS_MARGIN + x * map->square_width, canvas->height - 1, label.text);
	}

	for (int y = 0; y < map->down.count; y++) {
		struct bin_label label = label_of(&map->down, y);
		canvas_label(canvas, CANVAS_MARGIN - 2 - label.length, y, label.text);
	}
}

static double *peak_for(struct heat_map *map, size_t row)
{
	return sum_for(&map->peaks, table_text_at(map->table, row, map->table->plot.series));
}

/* All the table's rows count, so that a filter changes no shade. */
static void find_peaks(struct heat_map *map)
{
	for (size_t row = 0; row < map->table->row_count; row++) {
		double *peak = peak_for(map, row);
		*peak = fmax(*peak, plotted_value(map->table, row, map->heat_column));
	}
}

static int shade_of(struct heat_map *map, size_t row)
{
	double share = plotted_value(map->table, row, map->heat_column) / *peak_for(map, row);
	if (isnan(share) || share < 0)
		return NO_SHADE;

	return MIN((int)(share * SHADES), SHADES - 1);
}

/* A square shows the row that matters most: the cursor's, an alert, or else the lowest. */
static int priority_of(enum ink ink, int shade)
{
	enum { LIGHTEST = NO_SHADE + 1, ALERT, CURSOR };

	if (ink == INK_CURSOR)
		return CURSOR;
	if (ink == INK_ALERT)
		return ALERT;

	return LIGHTEST - shade;
}

static const char *square_glyph(const struct glyphs *glyphs, enum ink ink, int shade)
{
	if (ink == INK_CURSOR || ink == INK_ALERT)
		return point_glyph(glyphs, ink);

	return shade == NO_SHADE ? "?" : glyphs->shades[shade];
}

static void draw_row(struct heat_map *map, size_t row, enum ink ink)
{
	int x = bin_of(map->table, row, &map->across);
	int y = bin_of(map->table, row, &map->down);
	if (x == NO_BIN || y == NO_BIN)
		return;

	int shade = shade_of(map, row);
	int priority = priority_of(ink, shade);
	int *shown = &map->priorities[y * map->across.count + x];
	if (priority <= *shown)
		return;
	*shown = priority;

	/* Wide squares are set apart by an empty cell. */
	int filled = map->square_width > 2 ? map->square_width - 1 : map->square_width;
	int left = CANVAS_MARGIN + x * map->square_width;
	for (int cell = 0; cell < filled; cell++)
		canvas_put(&map->canvas, left + cell, y, square_glyph(map->glyphs, ink, shade), ink);
}

struct canvas heat_map_draw(const struct table *table, struct rows rows, size_t cursor, int width, int height,
			    const struct glyphs *glyphs)
{
	struct bins across = bins_over(table, rows, table->plot.x, width - CANVAS_MARGIN);
	struct bins down = bins_over(table, rows, table->plot.y, height - CANVAS_FOOT);

	struct heat_map map = {
		.table = table,
		.glyphs = glyphs,
		.canvas = canvas_with_axes(width, down.count + CANVAS_FOOT, glyphs),
		.across = across,
		.down = down,
		.square_width = MIN((width - CANVAS_MARGIN) / across.count, WIDEST_SQUARE),
		.heat_column = table_column(table, table->plot.heat),
		.priorities = allocate((size_t)across.count * (size_t)down.count, sizeof(int)),
	};
	find_peaks(&map);

	for (size_t i = 0; i < rows.count; i++) {
		size_t row = rows.items[i];
		draw_row(&map, row, row == cursor ? INK_CURSOR : row_ink(table, row));
	}
	label_sides(&map);

	sums_free(&map.peaks);
	free(map.priorities);
	return map.canvas;
}

void add_heat_map_legend(struct buffer *out, const struct table *table, const struct glyphs *glyphs)
{
	const struct plot *plot = &table->plot;
	const char *const *shades = glyphs->shades;
	const char *series = language_is_english() ? plot->series : column_title(table, plot->series);

	buffer_format(out,
		      _("%s down, %s across. %s%s%s%s: a square's lowest %s, "
			"in quarters of the most for its %s; ! stands out."),
		      column_title(table, plot->y), column_title(table, plot->x), shades[0], shades[1], shades[2],
		      shades[3], column_title(table, plot->heat), series);
}
