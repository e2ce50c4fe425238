#include "ui/menu.h"

#include <string.h>

#include "base/text.h"
#include "ui/frame.h"

void menu_close(struct menu *menu)
{
	free(menu->items.items);
	*menu = (struct menu){ 0 };
}

/* How many items the input moves the cursor down. */
static int64_t distance_of(const struct menu *menu, struct input input)
{
	switch (input.key) {
	case UP:
	case WHEEL_UP:
	case 'k':
		return -1;
	case DOWN:
	case WHEEL_DOWN:
	case 'j':
		return 1;

	case PAGE_UP:
		return -menu->area.height;
	case PAGE_DOWN:
		return menu->area.height;

	case HOME:
	case 'g':
		return -INT32_MAX;
	case END:
	case 'G':
		return INT32_MAX;

	case CLICK:
		return input.y - menu->area.y + (int64_t)menu->scroll - (int64_t)menu->cursor;
	default:
		return 0;
	}
}

/* Moves the cursor to the first label that starts with the sought text, or else the first that has it. */
static void go_to_sought(struct menu *menu)
{
	for (size_t i = 0; i < menu->items.count; i++) {
		if (starts_with(menu->items.items[i].label, menu->sought)) {
			menu->cursor = i;
			return;
		}
	}

	for (size_t i = 0; i < menu->items.count; i++) {
		if (strstr(menu->items.items[i].label, menu->sought)) {
			menu->cursor = i;
			return;
		}
	}
}

/* Returns false if the key does not edit the sought text. */
static bool seek(struct menu *menu, int key)
{
	size_t length = strlen(menu->sought);
	bool can_add = key > ' ' && key <= '~' && length + 1 < sizeof(menu->sought);

	if (key == '/')
		length = 0;
	else if (menu->seeking && key == BACKSPACE)
		length = length ? length - 1 : 0;
	else if (menu->seeking && can_add)
		menu->sought[length++] = (char)key;
	else
		return false;

	menu->seeking = true;
	menu->sought[length] = '\0';
	if (length)
		go_to_sought(menu);
	return true;
}

static bool dismisses(const struct menu *menu, struct input input)
{
	int key = input.key;
	if (key == CLICK)
		return !box_holds(menu->area, input.x, input.y);
	return key == ESCAPE || key == BACKSPACE || key == 'q' || key == CONTROL('C');
}

static void toggle_tick(struct menu *menu)
{
	struct menu_item *item = &menu->items.items[menu->cursor];
	if (item->tick) {
		item->tick = 0;
	} else {
		menu->ticked++;
		item->tick = menu->ticked;
	}
	menu->changed = true;
}

/* The menu is closed first, so that its callback may open another. */
static void accept_choice(struct menu *menu, struct explorer *explorer)
{
	struct menu closed = *menu;
	*menu = (struct menu){ 0 };
	closed.accept(explorer, &closed);
	menu_close(&closed);
}

void menu_input(struct menu *menu, struct explorer *explorer, struct input input)
{
	if (seek(menu, input.key))
		return;
	if (dismisses(menu, input)) {
		menu_close(menu);
		return;
	}

	int64_t cursor = (int64_t)menu->cursor + distance_of(menu, input);
	menu->cursor = (size_t)CLAMP(cursor, 0, (int64_t)menu->items.count - 1);

	if (menu->ticks && (input.key == ' ' || input.key == CLICK))
		toggle_tick(menu);
	else if (input.key == ENTER || input.key == CLICK)
		accept_choice(menu, explorer);
}

static struct box centred_box(const struct menu *menu, struct box screen)
{
	enum { MOST_WIDTH = 110 };
	int width = MIN(screen.width - 2, MOST_WIDTH);
	int height = MIN(screen.height - 2, (int)menu->items.count + 2);

	return (struct box){
		.x = (screen.width - width) / 2,
		.y = (screen.height - height) / 2,
		.width = width,
		.height = height,
	};
}

static const char *tick_box(const struct menu *menu, const struct menu_item *item)
{
	if (!menu->ticks)
		return " ";
	return item->tick ? " [x] " : " [ ] ";
}

static void draw_items(const struct menu *menu, const struct theme *theme)
{
	int label_width = 0;
	EACH(item, menu->items)
		label_width = MAX(label_width, text_width(item->label));

	for (int line = 0; line < menu->area.height; line++) {
		size_t index = menu->scroll + (size_t)line;
		bool selected = index == menu->cursor;
		enum style style = selected ? STYLE_CURSOR : STYLE_PLAIN;

		struct pen pen = pen_at(theme, menu->area, line);
		if (index < menu->items.count) {
			const struct menu_item *item = &menu->items.items[index];
			pen_text(&pen, style, tick_box(menu, item));
			pen_cell(&pen, style, item->label, label_width + 2, ALIGN_LEFT);
			pen_text(&pen, selected ? STYLE_CURSOR : STYLE_QUIET, item->help);
		}
		pen_fill(&pen, style);
	}
}

void menu_draw(struct menu *menu, const struct theme *theme, struct box screen)
{
	struct frame frame = draw_frame(theme, centred_box(menu, screen), FRAME_BOX, true);
	pen_format(&frame.title, STYLE_ACCENT, " %s ", menu->title);
	if (menu->seeking)
		pen_format(&frame.title, STYLE_MATCH, "/%s ", menu->sought);
	menu->area = frame.inside;

	int64_t cursor = (int64_t)menu->cursor;
	int64_t scroll = CLAMP((int64_t)menu->scroll, cursor - menu->area.height + 1, cursor);
	menu->scroll = (size_t)MAX(scroll, 0);

	draw_items(menu, theme);
}
