#include "ui/menu.h"

#include "base/text.h"
#include "ui/frame.h"
#include <string.h>

void menu_close(struct menu *menu)
{
	free(menu->items.items);
	*menu = (struct menu){ 0 };
}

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
	case PAGE_DOWN:
		return input.key == PAGE_UP ? -menu->area.height : menu->area.height;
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

/* False if the key is not part of the text. */
static bool seek(struct menu *menu, int key)
{
	size_t length = strlen(menu->sought);
	if (key == '/')
		length = 0;
	else if (menu->seeking && key == BACKSPACE)
		length -= length > 0;
	else if (menu->seeking && key > ' ' && key <= '~' && length + 1 < sizeof(menu->sought))
		menu->sought[length++] = (char)key;
	else
		return false;
	menu->seeking = true;
	menu->sought[length] = '\0';
	for (int prefix = 0; prefix < 2; prefix++)
		for (size_t i = menu->items.count; length && i--;)
			if (prefix ? starts_with(menu->items.items[i].label, menu->sought) :
				     strstr(menu->items.items[i].label, menu->sought) != NULL)
				menu->cursor = i;
	return true;
}

void menu_input(struct menu *menu, struct explorer *explorer, struct input input)
{
	int key = input.key;
	if (seek(menu, key))
		return;
	if (key == ESCAPE || key == BACKSPACE || key == 'q' || key == CONTROL('C') ||
	    (key == CLICK && !box_holds(menu->area, input.x, input.y))) {
		menu_close(menu);
		return;
	}
	menu->cursor =
		(size_t)CLAMP((int64_t)menu->cursor + distance_of(menu, input), 0, (int64_t)menu->items.count - 1);
	struct menu_item *item = &menu->items.items[menu->cursor];
	if (menu->ticks && (key == ' ' || key == CLICK)) {
		item->tick = item->tick ? 0 : ++menu->ticked;
		menu->changed = true;
	} else if (key == ENTER || key == CLICK) {
		struct menu closed = *menu;
		*menu = (struct menu){ 0 };
		closed.accept(explorer, &closed);
		menu_close(&closed);
	}
}

void menu_draw(struct menu *menu, const struct theme *theme, struct box screen)
{
	enum { MOST_WIDTH = 110 };
	int labels = 0;
	EACH(item, menu->items)
		labels = MAX(labels, text_width(item->label));
	int width = MIN(screen.width - 2, MOST_WIDTH), height = MIN(screen.height - 2, (int)menu->items.count + 2);
	struct box box = { (screen.width - width) / 2, (screen.height - height) / 2, width, height };
	struct frame frame = draw_frame(theme, box, FRAME_BOX, true);
	pen_format(&frame.title, STYLE_ACCENT, " %s ", menu->title);
	if (menu->seeking)
		pen_format(&frame.title, STYLE_MATCH, "/%s ", menu->sought);
	menu->area = frame.inside;
	int64_t cursor = (int64_t)menu->cursor;
	menu->scroll = (size_t)MAX(CLAMP((int64_t)menu->scroll, cursor - frame.inside.height + 1, cursor), 0);
	for (int line = 0; line < frame.inside.height; line++) {
		size_t index = menu->scroll + (size_t)line;
		struct pen pen = pen_at(theme, frame.inside, line);
		enum style style = index == menu->cursor ? STYLE_CURSOR : STYLE_PLAIN;
		if (index < menu->items.count) {
			const struct menu_item *item = &menu->items.items[index];
			pen_text(&pen, style, !menu->ticks ? " " : item->tick ? " [x] " : " [ ] ");
			pen_cell(&pen, style, item->label, labels + 2, ALIGN_LEFT);
			pen_text(&pen, style == STYLE_CURSOR ? style : STYLE_QUIET, item->help);
		}
		pen_fill(&pen, style);
	}
}
