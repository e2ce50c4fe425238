#include "output/rank_map.h"

#include <ctype.h>
#include <math.h>

#include "base/text.h"
#include "output/canvas.h"
#include "output/cell_text.h"

/* These count the space after a name. */
enum { LONGEST_LABEL = 13, SHORT_LABEL = 4 };

/* Groups stand side by side in bands. A band is one line high, unless a single group needs more. */
struct map_layout {
	int groups, largest_group, label_width;
	int ranks_per_cell;
	int cell_width;
	bool labels_each_group; /* else only the first of a band has its name */
	int gap; /* cells between groups */

	int cells_per_line; /* of one group */
	int groups_per_band, lines_per_band;
};

static bool is_measure(enum unit unit)
{
	return unit == UNIT_TIME || unit == UNIT_PERCENT;
}

struct map_scale map_scale_of(const struct table *table, struct rows rows)
{
	struct map_scale scale = { .column = table_column(table, table->order + 1),
				   .lowest_row = SIZE_MAX,
				   .highest_row = SIZE_MAX,
				   .low = NAN };
	if (rows.sorted_by && is_measure(table->columns.items[table_column(table, rows.sorted_by)].unit))
		scale.column = table_column(table, rows.sorted_by);

	double high = NAN;
	for (size_t row = 0; row < table->row_count; row++) {
		double value = plotted_value(table, row, scale.column);
		if (isnan(value))
			continue;

		if (isnan(scale.low) || value < scale.low) {
			scale.low = value;
			scale.lowest_row = row;
		}
		if (isnan(high) || value > high) {
			high = value;
			scale.highest_row = row;
		}
	}

	scale.span = fmax(high - scale.low, high / 10);
	return scale;
}

double map_level(const struct table *table, size_t row, const struct map_scale *scale)
{
	double above_low = plotted_value(table, row, scale->column) - scale->low;
	return scale->span > 0 ? above_low / scale->span : above_low;
}

/* From 0 to EIGHTHS - 1, or -1 for a missing value. */
static int level_of(const struct table *table, size_t row, const struct map_scale *scale)
{
	double level = map_level(table, row, scale);
	return isnan(level) ? -1 : (int)lround((EIGHTHS - 1) * level);
}

static int rounded_up(int amount, int unit)
{
	return (amount + unit - 1) / unit;
}

static int lines_needed(const struct map_layout *layout)
{
	return rounded_up(layout->groups, layout->groups_per_band) * layout->lines_per_band;
}

static int group_width(const struct map_layout *layout)
{
	int label = layout->labels_each_group ? layout->label_width : 0;

	return label + layout->cells_per_line * layout->cell_width + layout->gap;
}

static void fit_to_width(struct map_layout *layout, int width)
{
	int cells = rounded_up(layout->largest_group, layout->ranks_per_cell);
	layout->cells_per_line = MIN(cells, (width - layout->label_width) / layout->cell_width);
	layout->lines_per_band = rounded_up(cells, layout->cells_per_line);

	int room = width + layout->gap - (layout->labels_each_group ? 0 : layout->label_width);
	layout->groups_per_band = MAX(room / group_width(layout), 1);
}

static struct map_layout measure_groups(const struct table *table)
{
	struct map_layout layout = { .groups = 1, .largest_group = 1 };

	for (size_t row = 0; row < table->row_count; row++) {
		const char *name = table_text_at(table, row, table->plot.series);
		int label = (int)MIN((name ? strlen(name) : 0) + 1, LONGEST_LABEL);

		layout.groups = MAX(layout.groups, (int)table_integer_at(table, row, table->plot.y) + 1);
		layout.largest_group = MAX(layout.largest_group, (int)table_integer_at(table, row, table->plot.x) + 1);
		layout.label_width = MAX(layout.label_width, label);
	}

	return layout;
}

/* The roomiest form that fits. Only if none does, ranks share a cell. */
static struct map_layout choose_layout(const struct table *table, int width, int height)
{
	static const struct {
		int cell_width, gap;
		bool labels_each_group, stacks, shortens_labels;
	} forms[] = {
		{ .cell_width = 3, .gap = 2, .labels_each_group = true, .stacks = true },
		{ .cell_width = 1, .gap = 2, .labels_each_group = true, .stacks = true },
		{ .cell_width = 1, .gap = 2, .labels_each_group = true },
		{ .cell_width = 1, .gap = 1 },
		{ .cell_width = 1 },
		{ .cell_width = 1, .shortens_labels = true },
	};

	struct map_layout layout = measure_groups(table);
	int label_width = layout.label_width;
	for (layout.ranks_per_cell = 1;; layout.ranks_per_cell *= 2) {
		for (size_t i = 0; i < COUNT_OF(forms); i++) {
			layout.cell_width = forms[i].cell_width;
			layout.gap = forms[i].gap;
			layout.label_width = forms[i].shortens_labels ? MIN(label_width, SHORT_LABEL) : label_width;
			layout.labels_each_group = forms[i].labels_each_group;
			fit_to_width(&layout, width);
			if (forms[i].stacks)
				layout.groups_per_band = 1;

			bool wraps_wide_cells = layout.cell_width > 1 && layout.lines_per_band > 1;
			if (lines_needed(&layout) <= height && !wraps_wide_cells)
				return layout;
		}
		if (layout.ranks_per_cell >= layout.largest_group)
			return layout;
	}
}

/* The end of a long name is what tells it apart. */
static void put_label(struct canvas *canvas, int x, int y, const char *name, size_t room)
{
	size_t length = strlen(name);
	const char *shown = name + length - MIN(length, room);
	if (room < SHORT_LABEL && length > room && isdigit((unsigned char)name[length - 1]))
		shown += strcspn(shown, "0123456789");

	for (int i = 0; shown[i]; i++) {
		unsigned char byte = (unsigned char)shown[i];
		char letter[2] = "?";
		if (isascii(byte) && isprint(byte))
			letter[0] = shown[i];
		canvas_put(canvas, x + i, y, letter, INK_AXIS);
	}
}

static enum ink ink_of(const struct table *table, size_t row, int level)
{
	if (row_alerts(table, row))
		return INK_ALERT;

	return level >= EIGHTHS * 3 / 4 ? INK_ROOF : INK_POINT;
}

struct map_drawing {
	const struct table *table;
	const struct glyphs *glyphs;
	struct map_layout layout;
	struct canvas canvas;
	int first_line; /* of the layout, which scrolls if even its tightest form is too high */
};

struct spot {
	int label_x, x, y;
	bool is_labelled;
};

static struct spot spot_of(const struct map_drawing *map, size_t row)
{
	const struct map_layout *layout = &map->layout;
	int group = (int)table_integer_at(map->table, row, map->table->plot.y);
	int place = (int)table_integer_at(map->table, row, map->table->plot.x);
	int cell = place / layout->ranks_per_cell;
	int beside = group % layout->groups_per_band;
	int left = beside * group_width(layout);

	return (struct spot){
		.label_x = left,
		.x = left + layout->label_width + cell % layout->cells_per_line * layout->cell_width,
		.y = group / layout->groups_per_band * layout->lines_per_band + cell / layout->cells_per_line -
		     map->first_line,
		.is_labelled = !place && (layout->labels_each_group || !beside),
	};
}

static void draw_cell(struct map_drawing *map, size_t row, const char *glyph, enum ink ink)
{
	struct spot spot = spot_of(map, row);
	const char *name = table_text_at(map->table, row, map->table->plot.series);

	for (int i = 0; i < MAX(map->layout.cell_width - 1, 1); i++)
		canvas_put(&map->canvas, spot.x + i, spot.y, glyph, ink);
	if (spot.is_labelled && name && *name)
		put_label(&map->canvas, spot.label_x, spot.y, name, (size_t)map->layout.label_width - 1);
}

struct canvas rank_map_draw(const struct table *table, struct rows rows, size_t cursor, int width, int height,
			    const struct glyphs *glyphs)
{
	struct map_scale scale = map_scale_of(table, rows);
	struct map_drawing map = { .table = table, .glyphs = glyphs, .layout = choose_layout(table, width, height) };
	int lines = MIN(lines_needed(&map.layout), height);
	map.canvas = (struct canvas){ .width = width,
				      .height = lines,
				      .dots = allocate((size_t)width * (size_t)lines, sizeof(struct dot)) };
	if (cursor < table->row_count)
		map.first_line = MAX(spot_of(&map, cursor).y + 1 - lines, 0);

	/* The low levels go first, so that a cell of several ranks shows the highest. */
	for (int level = -1; level < EIGHTHS; level++)
		for (size_t row = 0; row < table->row_count; row++)
			if (level_of(table, row, &scale) == level)
				draw_cell(&map, row, level < 0 ? "?" : glyphs->heights[level],
					  ink_of(table, row, level));

	if (cursor < table->row_count) {
		struct spot spot = spot_of(&map, cursor);
		canvas_put(&map.canvas, spot.x, spot.y, point_glyph(glyphs, INK_CURSOR), INK_CURSOR);
	}
	return map.canvas;
}

void add_rank_map_legend(struct buffer *out, const struct table *table, struct rows rows, const struct glyphs *glyphs)
{
	struct map_scale scale = map_scale_of(table, rows);
	buffer_add(out, _(table->columns.items[scale.column].title));
	if (scale.highest_row == SIZE_MAX)
		return;

	buffer_format(out, " %s ", glyphs->heights[0]);
	add_cell_text(out, table, scale.lowest_row, scale.column);
	buffer_format(out, " .. %s ", glyphs->heights[level_of(table, scale.highest_row, &scale)]);
	add_cell_text(out, table, scale.highest_row, scale.column);
	buffer_add(out, _("; ranks that share a cell show the highest."));
}
