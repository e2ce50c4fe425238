#include "output/schedule_chart.h"

#include <math.h>

#include "base/number.h"
#include "base/text.h"
#include "output/canvas.h"

#define EVEN_WAIT_MARK "."
#define IMBALANCE_MARK "~"

static struct chart_lane lane_at(const struct table *table, size_t row)
{
	return (struct chart_lane){
		.stage = table_integer_at(table, row, "stage"),
		.rank = table_integer_at(table, row, "rank"),
	};
}

static void add_lane(struct schedule_page *page, struct chart_lane lane, bool replaces)
{
	EACH(known, page->lanes) {
		if (known->stage != lane.stage)
			continue;
		if (replaces)
			*known = lane;
		return;
	}

	VECTOR_PUSH(page->lanes, lane);
}

static int by_stage(const void *a, const void *b)
{
	return compare_integers(((const struct chart_lane *)a)->stage, ((const struct chart_lane *)b)->stage);
}

static double start_of_row(const struct table *table, size_t row)
{
	return (double)table_integer_at(table, row, table->plot.x);
}

static double end_of_row(const struct table *table, size_t row)
{
	return start_of_row(table, row) + (double)table_integer_at(table, row, "duration_us");
}

struct schedule_page schedule_page_of(const struct table *table, struct rows rows, size_t cursor)
{
	struct schedule_page page = { .table = table, .start = INFINITY, .end = -INFINITY };
	if (!rows.count)
		return page;

	page.step = table_integer_at(table, cursor < table->row_count ? cursor : rows.items[0], "step");
	for (size_t i = 0; i < rows.count; i++)
		if (table_integer_at(table, rows.items[i], "step") == page.step)
			add_lane(&page, lane_at(table, rows.items[i]), rows.items[i] == cursor);
	VECTOR_SORT(page.lanes, by_stage);

	for (size_t i = 0; i < rows.count; i++) {
		if (lane_of_schedule_row(&page, rows.items[i]) == SIZE_MAX)
			continue;

		page.start = fmin(page.start, start_of_row(table, rows.items[i]));
		page.end = fmax(page.end, end_of_row(table, rows.items[i]));
	}

	return page;
}

size_t lane_of_schedule_row(const struct schedule_page *page, size_t row)
{
	if (table_integer_at(page->table, row, "step") != page->step)
		return SIZE_MAX;

	struct chart_lane wanted = lane_at(page->table, row);
	EACH(lane, page->lanes)
		if (lane->stage == wanted.stage && lane->rank == wanted.rank)
			return (size_t)(lane - page->lanes.items);

	return SIZE_MAX;
}

double block_start(const struct schedule_page *page, size_t row)
{
	return (start_of_row(page->table, row) - page->start) / fmax(page->end - page->start, 1);
}

double block_end(const struct schedule_page *page, size_t row)
{
	return (end_of_row(page->table, row) - page->start) / fmax(page->end - page->start, 1);
}

void add_lane_label(struct buffer *out, const struct chart_lane *lane)
{
	if (lane->stage != NONE)
		buffer_format(out, "stage %" PRId64, lane->stage);
	else if (lane->rank != NONE)
		buffer_format(out, "rank %" PRId64, lane->rank);
}

struct block_style {
	const char *fill;
	enum ink ink;
};

static struct block_style style_of(const struct table *table, size_t row, const struct glyphs *glyphs)
{
	const char *pass = table_text_at(table, row, "pass");
	if (text_equal(table_text_at(table, row, "wait"), "imbalance"))
		return (struct block_style){ .fill = IMBALANCE_MARK, .ink = INK_WAIT };
	if (!pass)
		return (struct block_style){ .fill = EVEN_WAIT_MARK, .ink = INK_AXIS };
	if (text_equal(pass, "forward"))
		return (struct block_style){ .fill = glyphs->fills[0], .ink = INK_POINT };
	if (text_equal(pass, "backward"))
		return (struct block_style){ .fill = glyphs->fills[1], .ink = INK_SECOND_POINT };

	return (struct block_style){ .fill = glyphs->fills[2], .ink = INK_POINT };
}

/* A block that is too narrow for its label shows the first letter. */
static void draw_block(struct canvas *canvas, const struct schedule_page *page, size_t row, int y,
		       struct block_style style)
{
	double room = canvas->width - CANVAS_MARGIN;
	int left = (int)lround(block_start(page, row) * room);
	int width = (int)lround(block_end(page, row) * room) - left;
	if (style.ink == INK_CURSOR)
		width = MAX(width, 1);

	const char *label = table_text_at(page->table, row, "block");
	int letters = label ? (int)strlen(label) : 0;
	if (letters > width)
		letters = 1;

	for (int i = 0; i < width; i++) {
		char letter[2] = { 0 };
		if (label && i < letters)
			letter[0] = label[i];
		canvas_put(canvas, CANVAS_MARGIN + left + i, y, *letter ? letter : style.fill, style.ink);
	}
}

static void label_axes(struct canvas *canvas, const struct schedule_page *page, size_t first_lane)
{
	struct buffer label = { 0 };
	for (int y = 0; page->lanes.items && y < canvas->height - CANVAS_FOOT; y++) {
		buffer_clear(&label);
		add_lane_label(&label, &page->lanes.items[first_lane + (size_t)y]);
		canvas_label(canvas, 0, y, buffer_text(&label));
	}

	buffer_clear(&label);
	add_duration(&label, rounded(page->end - page->start));
	canvas_label(canvas, CANVAS_MARGIN, canvas->height - 1, "0");
	canvas_label(canvas, canvas->width, canvas->height - 1, buffer_text(&label));
	buffer_free(&label);
}

struct canvas schedule_chart_draw(const struct table *table, struct rows rows, size_t cursor, int width, int height,
				  const struct glyphs *glyphs)
{
	struct schedule_page page = schedule_page_of(table, rows, cursor);
	size_t shown = MIN(page.lanes.count, (size_t)(height - CANVAS_FOOT));
	struct canvas canvas = canvas_with_axes(width, (int)shown + CANVAS_FOOT, glyphs);
	if (!shown)
		return canvas;

	/* Where not all lanes fit, they scroll with the cursor. */
	size_t cursor_lane = cursor < table->row_count ? lane_of_schedule_row(&page, cursor) : SIZE_MAX;
	size_t first = cursor_lane != SIZE_MAX && cursor_lane >= shown ? cursor_lane + 1 - shown : 0;

	for (size_t i = 0; i < rows.count; i++) {
		size_t lane = lane_of_schedule_row(&page, rows.items[i]);
		if (lane >= first && lane < first + shown)
			draw_block(&canvas, &page, rows.items[i], (int)(lane - first),
				   style_of(table, rows.items[i], glyphs));
	}

	if (cursor_lane != SIZE_MAX) {
		struct block_style marked = { .fill = style_of(table, cursor, glyphs).fill, .ink = INK_CURSOR };
		draw_block(&canvas, &page, cursor, (int)(cursor_lane - first), marked);
	}

	label_axes(&canvas, &page, first);
	free(page.lanes.items);
	return canvas;
}

void add_schedule_legend(struct buffer *out)
{
	buffer_format(out, _("F forward, B backward; %s warm-up or drain, %s imbalance."), EVEN_WAIT_MARK,
		      IMBALANCE_MARK);
}
