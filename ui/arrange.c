/* Sorting, searching, filtering, grouping and choosing columns. */
#include "base/text.h"
#include "ui/actions.h"
#include "ui/timeline_keys.h"

/* The sheet if it is a table with columns to work on; else NULL, with a message. */
static struct sheet *table_sheet(struct explorer *explorer)
{
	struct sheet *sheet = explorer_sheet(explorer);
	if (sheet_ready(sheet) && sheet->result.table->shape == SHAPE_ROWS && sheet->column != NO_COLUMN)
		return sheet;
	explorer_say(explorer, STYLE_WARNING, _("That key works in a table, such as pane 3 or 4."));
	return NULL;
}

/* 1 is up and -1 down; 0 takes the column's usual direction, or turns the present one round. */
void sort_by_column(struct explorer *explorer, int amount)
{
	struct sheet *sheet = table_sheet(explorer);
	if (!sheet)
		return;
	const struct column *column = &sheet->result.table->columns.items[sheet->column];
	if (column->unit == UNIT_BAR)
		return;
	bool descending, again = query_sort_column(&sheet->query, sheet->result.table, &descending) == sheet->column;
	descending = amount ? amount < 0 : again ? !descending : column->largest_first;
	sheet->query.sort = intern_format(explorer->options->pool, "%s%s", descending ? "-" : "", column->id);
	sheet->wanted = true;
	explorer_say(explorer, STYLE_PLAIN,
		     descending ? _("Sorted by %s, largest first. Left and Right choose the column.") :
				  _("Sorted by %s, smallest first. Left and Right choose the column."),
		     _(column->title));
}

/* Looks from line `first` on, in that direction and round the end. */
static bool search_from(struct explorer *explorer, int64_t first, int direction)
{
	struct sheet *sheet = explorer_sheet(explorer);
	if (sheet_row(sheet) != NO_ROW && sheet->result.table->shape == SHAPE_SPANS) {
		size_t row = timeline_search(timeline_of(sheet), sheet->cursor, direction, explorer->search);
		sheet->cursor = row == NO_SLICE ? sheet->cursor : row;
		return row != NO_SLICE;
	}
	struct finder finder = { sheet->result.table, explorer->search };
	int64_t count = (int64_t)sheet_line_count(sheet);
	for (int64_t i = 0; i < count; i++) {
		int64_t unwrapped = first + i * direction;
		size_t line = (size_t)((unwrapped + count) % count), row = sheet_row_at(sheet, line);
		if ((line && row == sheet_row_at(sheet, line - 1)) || !finder_matches(&finder, row))
			continue;
		sheet->cursor = line;
		if (unwrapped != (int64_t)line)
			explorer_say(explorer, STYLE_WARNING,
				     direction > 0 ? _("Search wrapped to the top.") :
						     _("Search wrapped to the bottom."));
		return true;
	}
	explorer_say(explorer, STYLE_WARNING, _("Nothing here matches \"%s\"."), explorer->search);
	return false;
}

static void on_search(struct explorer *explorer, enum prompt_event event, const char *text)
{
	struct sheet *sheet = explorer_sheet(explorer);
	sheet->cursor = explorer->search_origin;
	sheet_move(sheet, 0);
	explorer->search = *text && event != PROMPT_CANCELLED ? intern(explorer->options->pool, text) : NULL;
	bool found = !explorer->search || search_from(explorer, (int64_t)sheet->cursor, 1);
	if (event == PROMPT_CHANGED)
		explorer->prompt.label = found ? _("Search:") : _("No match:");
}

void start_search(struct explorer *explorer, int amount)
{
	(void)amount;
	explorer->search_origin = explorer_sheet(explorer)->cursor;
	prompt_open(&explorer->prompt, _("Search:"), NULL, on_search);
}

void search_again(struct explorer *explorer, int amount)
{
	if (explorer->search)
		search_from(explorer, (int64_t)explorer_sheet(explorer)->cursor + amount, amount);
	else
		explorer_say(explorer, STYLE_WARNING, _("Press / to search first."));
}

static void on_filter(struct explorer *explorer, enum prompt_event event, const char *text)
{
	struct sheet *sheet = explorer_sheet(explorer);
	sheet->filter = *text && event != PROMPT_CANCELLED ? intern(explorer->options->pool, text) : NULL;
	sheet->wanted = true;
}

void start_filter(struct explorer *explorer, int amount)
{
	(void)amount;
	struct sheet *sheet = explorer_sheet(explorer);
	if (sheet == explorer->panes[PANE_VERDICT] || sheet->query.view->shape == SHAPE_SPANS ||
	    sheet->query.view->is_flame_graph)
		explorer_say(explorer, STYLE_WARNING, _("That key works in a table, such as pane 3 or 4."));
	else
		prompt_open(&explorer->prompt, _("Filter (text, or calls>10):"), sheet->filter, on_filter);
}

static void regroup(struct explorer *explorer, const struct menu *menu)
{
	struct sheet *sheet = explorer_sheet(explorer);
	struct buffer keys = { 0 };
	for (int tick = 1; menu->changed && tick <= menu->ticked; tick++)
		EACH(item, menu->items)
			if (item->tick == tick) {
				buffer_separate(&keys, ",");
				buffer_add(&keys, item->label);
			}
	sheet->query.group_by =
		intern(explorer->options->pool, keys.length ? keys.bytes : menu->items.items[menu->cursor].label);
	const char *sorted = sheet->query.sort ? sheet->query.sort + (*sheet->query.sort == '-') : NULL;
	EACH(item, menu->items)
		if (text_equal(item->label, sorted) && !list_has(sheet->query.group_by, sorted))
			sheet->query.sort = NULL;
	sheet->wanted = true;
	buffer_free(&keys);
}

void choose_grouping(struct explorer *explorer, int amount)
{
	(void)amount;
	const struct query *query = &explorer_sheet(explorer)->query;
	struct menu *menu = &explorer->menu;
	if (!query->view->default_keys) {
		explorer_say(explorer, STYLE_WARNING, _("This view has no groups; Operators (4) has."));
		return;
	}
	*menu = (struct menu){ _("Group by"), _("Enter groups by this key alone. Space ticks several, then Enter."),
			       true, regroup };
	for (size_t i = 0; i < query->view->key_count; i++)
		VECTOR_PUSH(menu->items, (struct menu_item){ query->view->keys[i].id, _(query->view->keys[i].help) });
	const char *list = query_keys(query), *key;
	for (size_t length; (length = next_item(&list, &key));)
		EACH(item, menu->items)
			if (item_is(key, length, item->label))
				item->tick = ++menu->ticked;
}

void hide_column(struct explorer *explorer, int amount)
{
	(void)amount;
	struct sheet *sheet = table_sheet(explorer);
	if (!sheet)
		return;
	struct layout shown = sheet_columns(sheet);
	for (size_t i = 0; shown.columns.count > 1 && i < shown.columns.count; i++)
		if (shown.columns.items[i].column == sheet->column) {
			explorer_say(explorer, STYLE_PLAIN, _("Hid %s; + brings it back."),
				     sheet->result.table->columns.items[sheet->column].id);
			sheet_choice(sheet, sheet->column)->visibility = HIDDEN;
			sheet->column = shown.columns.items[i + 1 < shown.columns.count ? i + 1 : i - 1].column;
			break;
		}
	layout_free(&shown);
}

void restore_columns(struct explorer *explorer, int amount)
{
	(void)amount;
	EACH(choice, explorer_sheet(explorer)->choices)
		*choice = (struct column_choice){ 0 };
}

void fit_column(struct explorer *explorer, int amount)
{
	(void)amount;
	struct sheet *sheet = table_sheet(explorer);
	if (sheet)
		sheet_choice(sheet, sheet->column)->whole ^= true;
}

static void apply_columns(struct explorer *explorer, const struct menu *menu)
{
	struct sheet *sheet = explorer_sheet(explorer);
	bool any = false;
	EACH(item, menu->items)
		any |= item->tick > 0;
	EACH(item, menu->items) {
		size_t column = table_column(sheet->result.table, item->label);
		if (column != NO_COLUMN && any && menu->changed)
			sheet_choice(sheet, column)->visibility = item->tick ? VISIBLE : HIDDEN;
	}
}

void choose_columns(struct explorer *explorer, int amount)
{
	(void)amount;
	struct sheet *sheet = table_sheet(explorer);
	if (!sheet)
		return;
	struct layout shown = sheet_columns(sheet);
	size_t next = 0;
	explorer->menu =
		(struct menu){ _("Columns"), _("Space shows or hides a column; Enter applies."), true, apply_columns };
	EACH(placed, sheet->measured.columns) {
		const struct column *column = &sheet->result.table->columns.items[placed->column];
		bool visible = next < shown.columns.count && shown.columns.items[next].column == placed->column;
		next += visible;
		VECTOR_PUSH(explorer->menu.items, (struct menu_item){ intern(explorer->options->pool, column->id),
								      _(column->help), visible });
	}
	layout_free(&shown);
}

void turn_folding(struct explorer *explorer, int amount)
{
	(void)amount;
	struct sheet *sheet = explorer_sheet(explorer);
	sheet->query.unfolded ^= true;
	sheet->wanted = true;
}
