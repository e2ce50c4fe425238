#include "ui/preview.h"

#include "output/cell_text.h"
#include "ui/actions.h"
#include "ui/margins.h"
#include "ui/pane_views.h"
#include "ui/widgets.h"
#include "view/drill.h"

enum { FRAME_LINES = 2, LEAST_DEEPER_HEIGHT = 7 };

/* A chart needs the room itself, and a tree of files leads to whole files. */
static bool has_preview(const struct sheet *sheet)
{
	if (sheet_row(sheet) == NO_ROW || sheet->fixed || sheet->query.view->is_headline)
		return false;

	const struct table *table = sheet->result.table;
	if (table->plot.x && !table->plot.is_schedule)
		return false;
	return table->shape == SHAPE_ROWS || (table->has_figures && !table->flame);
}

static struct list_and_preview place_on_first_screen(const struct explorer *explorer)
{
	const struct box *places = explorer->places.of;
	enum pane focus = explorer->wishes.focus;
	struct list_and_preview place = { .list = places[focus] };

	if (focus == PANE_VERDICT)
		place.preview = places[PANE_PATH_ROWS];
	else if (focus == PANE_RANKS)
		place.preview = places[PANE_STEPS];
	else if (focus == PANE_OPERATORS)
		place = place_preview(places[focus], places[focus].height);

	return place;
}

struct list_and_preview preview_place(const struct explorer *explorer, struct box area)
{
	const struct sheet *sheet = sheet_under_cursor(explorer);
	bool fills_screen = explorer->levels.count || explorer->wishes.zoomed;

	if (explorer->preview.turned_off || !has_preview(sheet))
		return (struct list_and_preview){ .list = fills_screen ? area :
									 explorer->places.of[explorer->wishes.focus] };
	if (!fills_screen)
		return place_on_first_screen(explorer);

	/* The findings of a zoomed verdict's pane are as many as fit. */
	bool in_verdict_pane = sheet != explorer_sheet(explorer);
	int list_height = in_verdict_pane ? area.height : FRAME_LINES + wanted_height(sheet, area.width - FRAME_LINES);
	return place_preview(area, list_height);
}

static void add_drilled_sheet(struct preview *preview, struct drill *drill)
{
	drill->next.byte_budget = UNASKED_BYTES;

	struct sheet *sheet = sheet_new(&drill->next, drill->label);
	sheet->banner = drill->banner;
	VECTOR_PUSH(preview->sheets, sheet);
}

/* A timeline and a file are read whole, so they wait for Enter. */
static bool is_quick_to_show(const struct drill *drill)
{
	const struct view *view = drill->next.view;
	return !drill->opens_topic && view && view->shape != SHAPE_SPANS && !view->shows_one_file;
}

static void add_sheets(struct explorer *explorer, const struct sheet *list, size_t row)
{
	struct preview *preview = &explorer->preview;
	const struct view *view = list->query.view;
	const struct drill start = drill_start(&list->answered, list->result.table, row, explorer->options->pool);

	struct drill drill = start;
	if (view->open_row && view->open_row(&drill) && is_quick_to_show(&drill)) {
		/* A list that fills the screen has its row's sentences below it already. */
		if (list == explorer_sheet(explorer) && has_prose(list->result.table))
			drill.banner = NULL;
		add_drilled_sheet(preview, &drill);
		if (!drill.banner)
			sheet_set_origin(preview->sheets.items[0], list->result.table, row);
	} else {
		VECTOR_PUSH(preview->sheets,
			    sheet_of_table(row_as_fields(list->result.table, row, true), _("details")));
	}

	drill = start;
	if (view->suggests.histogram && drill_to_histogram(&drill))
		add_drilled_sheet(preview, &drill);
	preview->may_go_deeper = preview->sheets.count == 1;
}

void preview_follow_cursor(struct explorer *explorer)
{
	struct preview *preview = &explorer->preview;
	const struct sheet *list = sheet_under_cursor(explorer);
	struct table *table = preview->place.preview.width ? list->result.table : NULL;
	size_t row = table ? sheet_row(list) : NO_ROW;
	if (table == preview->table && row == preview->row)
		return;

	EACH(sheet, preview->sheets)
		explorer_let_go(explorer, *sheet);
	preview->sheets.count = 0;
	preview->may_go_deeper = false;
	preview->goes_deeper = false;

	table_release(preview->table);
	preview->table = table_retain(table);
	preview->row = row;
	if (table)
		add_sheets(explorer, list, row);
}

/* The first sheet takes what it needs. The second box is empty if that leaves too little. */
static struct box_pair stacked_boxes(const struct preview *preview)
{
	const struct sheet *first = preview->sheets.items[0];
	struct box area = preview->place.preview;
	int height = sheet_ready(first) ? FRAME_LINES + wanted_height(first, area.width - FRAME_LINES) : area.height;
	if (area.height - height < LEAST_DEEPER_HEIGHT)
		return (struct box_pair){ .first = area };

	struct box_pair boxes = { .first = area, .second = area };
	boxes.first.height = height;
	take_top(&boxes.second, height);
	return boxes;
}

struct box_pair preview_boxes(const struct preview *preview)
{
	if (preview->sheets.count == 1)
		return (struct box_pair){ .first = preview->place.preview };

	return preview->goes_deeper ? stacked_boxes(preview) : divide_preview(preview->place.preview);
}

void preview_advance(struct explorer *explorer)
{
	struct preview *preview = &explorer->preview;
	struct text_pool *pool = explorer->options->pool;
	EACH(sheet, preview->sheets)
		sheet_advance(*sheet, &explorer->context, pool);

	if (!preview->may_go_deeper || preview->sheets.items[0]->work)
		return;
	preview->may_go_deeper = false;

	const struct sheet *first = preview->sheets.items[0];
	const struct view *view = first->query.view;
	if (!has_preview(first) || !view->open_row || !stacked_boxes(preview).second.width)
		return;

	struct drill drill = drill_start(&first->answered, first->result.table, sheet_row(first), pool);
	if (!view->open_row(&drill) || !is_quick_to_show(&drill))
		return;

	drill.banner = NULL;
	add_drilled_sheet(preview, &drill);
	preview->goes_deeper = true;
	sheet_advance(preview->sheets.items[1], &explorer->context, pool);
}
