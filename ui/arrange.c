/* Sorting, filtering, grouping and choosing columns. */
#include "base/text.h"
#include "ui/actions.h"

static void say_needs_table(struct explorer *explorer)
{
	explorer_say(explorer, STYLE_WARNING, _("That key works in a table, such as pane 3 or 4."));
}

/* The sheet if it is a table with columns to work on; else NULL, with a message. */
static struct sheet *table_sheet(struct explorer *explorer)
{
	struct sheet *sheet = explorer_sheet(explorer);
	if (sheet_ready(sheet) && sheet->result.table->shape == SHAPE_ROWS && sheet->column != NO_COLUMN)
		return sheet;

	say_needs_table(explorer);
	return NULL;
}

static const struct column *cursor_column(const struct sheet *sheet)
{
	return &sheet->result.table->columns.items[sheet->column];
}

/* A direction of 1 is up and -1 down. 0 takes the column's usual direction, or turns the present one round. */
static bool sorts_descending(const struct sheet *sheet, int direction)
{
	if (direction)
		return direction < 0;

	bool descending_now;
	if (query_sort_column(&sheet->query, sheet->result.table, &descending_now) == sheet->column)
		return !descending_now;
	return cursor_column(sheet)->largest_first;
}

void sort_by_column(struct explorer *explorer, int amount)
{
	struct sheet *sheet = table_sheet(explorer);
	if (!sheet || cursor_column(sheet)->unit == UNIT_BAR)
		return;

	const struct column *column = cursor_column(sheet);
	bool descending = sorts_descending(sheet, amount);
	sheet->query.sort = intern_format(explorer->options->pool, "%s%s", descending ? "-" : "", column->id);
	sheet->wanted = true;

	explorer_say(explorer, STYLE_PLAIN,
		     descending ? _("Sorted by %s, largest first. Left and Right choose the column.") :
				  _("Sorted by %s, smallest first. Left and Right choose the column."),
		     _(column->title));
}

static void on_filter(struct explorer *explorer, enum prompt_event event, const char *text)
{
	struct sheet *sheet = explorer_sheet(explorer);
	bool cleared = !*text || event == PROMPT_CANCELLED;

	sheet->filter = cleared ? NULL : intern(explorer->options->pool, text);
	sheet->wanted = true;
}

void start_filter(struct explorer *explorer, int amount)
{
	(void)amount;
	const struct sheet *sheet = explorer_sheet(explorer);
	const struct view *view = sheet->query.view;

	if (sheet == explorer->panes[PANE_VERDICT] || view->shape == SHAPE_SPANS || view->is_flame_graph)
		say_needs_table(explorer);
	else
		prompt_open(&explorer->prompt, _("Filter (text, or calls>10):"), sheet->filter, on_filter);
}

void turn_folding(struct explorer *explorer, int amount)
{
	(void)amount;
	struct sheet *sheet = explorer_sheet(explorer);

	sheet->query.unfolded = !sheet->query.unfolded;
	sheet->wanted = true;
}

/* Adds the labels in the order in which they were ticked. */
static void add_ticked_labels(struct buffer *out, const struct menu *menu)
{
	for (int tick = 1; tick <= menu->ticked; tick++) {
		EACH(item, menu->items) {
			if (item->tick == tick) {
				buffer_separate(out, ",");
				buffer_add(out, item->label);
			}
		}
	}
}

/* A key that is no longer grouped by has no column to sort by. */
static void drop_sort_by_lost_key(struct query *query)
{
	if (!query->sort)
		return;

	const char *id = *query->sort == '-' ? query->sort + 1 : query->sort;
	if (view_key(query->view, id) && !list_has(query->group_by, id))
		query->sort = NULL;
}

static void regroup(struct explorer *explorer, const struct menu *menu)
{
	struct buffer keys = { 0 };
	if (menu->changed)
		add_ticked_labels(&keys, menu);
	if (!keys.length)
		buffer_add(&keys, menu->items.items[menu->cursor].label);

	struct sheet *sheet = explorer_sheet(explorer);
	sheet->query.group_by = intern(explorer->options->pool, keys.bytes);
	drop_sort_by_lost_key(&sheet->query);
	sheet->wanted = true;
	buffer_free(&keys);
}

static void tick_listed_items(struct menu *menu, const char *list)
{
	for (;;) {
		const char *label;
		size_t length = next_item(&list, &label);
		if (!length)
			return;

		EACH(item, menu->items)
			if (item_is(label, length, item->label))
				item->tick = ++menu->ticked;
	}
}

void choose_grouping(struct explorer *explorer, int amount)
{
	(void)amount;
	const struct query *query = &explorer_sheet(explorer)->query;
	if (!query->view->default_keys) {
		explorer_say(explorer, STYLE_WARNING, _("This view has no groups; Operators (4) has."));
		return;
	}

	struct menu *menu = &explorer->menu;
	*menu = (struct menu){
		.title = _("Group by"),
		.hint = _("Enter groups by this key alone. Space ticks several, then Enter."),
		.ticks = true,
		.accept = regroup,
	};

	for (size_t i = 0; i < query->view->key_count; i++) {
		const struct column *key = &query->view->keys[i];
		VECTOR_PUSH(menu->items,
			    (struct menu_item){ .label = key->id, .title = key->title, .help = _(key->help) });
	}
	tick_listed_items(menu, query_keys(query));
}

/* Where the layout has that column of the table, or NO_COLUMN. */
static size_t place_in_layout(const struct layout *layout, size_t column)
{
	for (size_t i = 0; i < layout->columns.count; i++)
		if (layout->columns.items[i].column == column)
			return i;

	return NO_COLUMN;
}

void hide_column(struct explorer *explorer, int amount)
{
	(void)amount;
	struct sheet *sheet = table_sheet(explorer);
	if (!sheet)
		return;

	struct layout shown = sheet_columns(sheet);
	size_t place = place_in_layout(&shown, sheet->column);
	if (place != NO_COLUMN && shown.columns.count > 1) {
		explorer_say(explorer, STYLE_PLAIN, _("Hid %s; + brings it back."), cursor_column(sheet)->id);
		sheet_choice(sheet, sheet->column)->visibility = HIDDEN;

		size_t neighbour = place + 1 < shown.columns.count ? place + 1 : place - 1;
		sheet->column = shown.columns.items[neighbour].column;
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
	if (!sheet)
		return;

	struct column_choice *choice = sheet_choice(sheet, sheet->column);
	choice->whole = !choice->whole;
}

static bool has_ticked_item(const struct menu *menu)
{
	EACH(item, menu->items)
		if (item->tick)
			return true;

	return false;
}

/* The sheet may have got another table, or lost its table, while the menu was open. */
static void apply_columns(struct explorer *explorer, const struct menu *menu)
{
	struct sheet *sheet = explorer_sheet(explorer);
	if (!sheet->result.table || !menu->changed || !has_ticked_item(menu))
		return;

	EACH(item, menu->items) {
		size_t column = table_column(sheet->result.table, item->label);
		if (column != NO_COLUMN)
			sheet_choice(sheet, column)->visibility = item->tick ? VISIBLE : HIDDEN;
	}
}

void choose_columns(struct explorer *explorer, int amount)
{
	(void)amount;
	struct sheet *sheet = table_sheet(explorer);
	if (!sheet)
		return;

	explorer->menu = (struct menu){
		.title = _("Columns"),
		.hint = _("Space shows or hides a column; Enter applies."),
		.ticks = true,
		.accept = apply_columns,
	};

	struct layout shown = sheet_columns(sheet);
	EACH(placed, sheet->measured.columns) {
		const struct column *column = &sheet->result.table->columns.items[placed->column];
		bool visible = place_in_layout(&shown, placed->column) != NO_COLUMN;
		struct menu_item item = {
			.label = intern(explorer->options->pool, column->id),
			.title = intern(explorer->options->pool, column->title),
			.help = _(column->help),
			.tick = visible ? 1 : 0,
		};
		VECTOR_PUSH(explorer->menu.items, item);
	}
	layout_free(&shown);
}
