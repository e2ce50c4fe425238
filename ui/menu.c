#include "ui/menu.h"

#include <limits.h>
#include <wchar.h>

#include "base/text.h"
#include "ui/frame.h"

void menu_close(struct menu *menu)
{
	free(menu->items.items);
	buffer_free(&menu->filter);
	*menu = (struct menu){ 0 };
}

static const char *shown_name(const struct menu_item *item)
{
	return item->title && *item->title && !language_is_english() ? _(item->title) : item->label;
}

static bool passes_filter(const struct menu *menu, const struct menu_item *item)
{
	const char *filter = buffer_text(&menu->filter);
	return !*filter || contains_smart_case(item->label, filter) || contains_smart_case(shown_name(item), filter) ||
	       contains_smart_case(item->help, filter) || (item->group && contains_smart_case(item->group, filter));
}

struct menu_line {
	size_t item;
	bool is_title; /* of that item's group */
};

typedef VECTOR(struct menu_line) menu_lines;

/* The items that pass the filter, under their titles. The caller frees the lines. */
static menu_lines lines_of(const struct menu *menu)
{
	menu_lines lines = { 0 };
	const char *group = NULL;

	for (size_t i = 0; i < menu->items.count; i++) {
		const struct menu_item *item = &menu->items.items[i];
		if (!passes_filter(menu, item))
			continue;

		if (!text_equal(item->group, group))
			VECTOR_PUSH(lines, (struct menu_line){ .item = i, .is_title = true });
		group = item->group;
		VECTOR_PUSH(lines, (struct menu_line){ .item = i });
	}
	return lines;
}

static bool cursor_is_shown(const struct menu *menu)
{
	return menu->cursor < menu->items.count && passes_filter(menu, &menu->items.items[menu->cursor]);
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

	default:
		return 0;
	}
}

static void move_cursor(struct menu *menu, int64_t distance)
{
	int64_t direction = distance < 0 ? -1 : 1;
	int64_t end = distance < 0 ? -1 : (int64_t)menu->items.count;

	for (int64_t i = (int64_t)menu->cursor + direction; i != end && distance; i += direction) {
		if (passes_filter(menu, &menu->items.items[i])) {
			menu->cursor = (size_t)i;
			distance -= direction;
		}
	}
}

/* False if no item is drawn on that line of the screen. */
static bool point_at(struct menu *menu, int y)
{
	menu_lines lines = lines_of(menu);
	size_t line = menu->scroll + (size_t)(y - menu->area.y);
	bool on_item = line < lines.count && !lines.items[line].is_title;
	if (on_item)
		menu->cursor = lines.items[line].item;

	free(lines.items);
	return on_item;
}

enum match { MATCH_NONE, MATCH_ELSEWHERE, MATCH_IN_LABEL, MATCH_AT_START, MATCH_WHOLE };

static enum match match_of(const struct menu *menu, const struct menu_item *item)
{
	const char *filter = buffer_text(&menu->filter);

	if (text_equal(item->label, filter))
		return MATCH_WHOLE;
	if (starts_with(item->label, filter))
		return MATCH_AT_START;
	if (contains_smart_case(item->label, filter) || contains_smart_case(shown_name(item), filter))
		return MATCH_IN_LABEL;
	return passes_filter(menu, item) ? MATCH_ELSEWHERE : MATCH_NONE;
}

static void go_to_best_match(struct menu *menu)
{
	enum match best = MATCH_NONE;

	for (size_t i = 0; i < menu->items.count; i++) {
		enum match match = match_of(menu, &menu->items.items[i]);
		if (match > best) {
			best = match;
			menu->cursor = i;
		}
	}
}

static void drop_last_character(struct buffer *text)
{
	do
		text->length--;
	while (text->length && (text->bytes[text->length] & 0xc0) == 0x80);

	text->bytes[text->length] = '\0';
}

static void add_character(struct buffer *text, int key)
{
	enum { MOST_BYTES = 60 };
	char bytes[MB_LEN_MAX];

	size_t length = wcrtomb(bytes, (wchar_t)key, &(mbstate_t){ 0 });
	if (length != SIZE_MAX && text->length < MOST_BYTES)
		buffer_add_bytes(text, bytes, length);
}

/* Returns false if the key does not edit the filter. */
static bool edit_filter(struct menu *menu, int key)
{
	bool is_letter = key < ENTER && (key > ' ' || (key == ' ' && !menu->ticks));

	if (key == '/' || key == CONTROL('U'))
		buffer_clear(&menu->filter);
	else if (key == BACKSPACE && menu->filter.length)
		drop_last_character(&menu->filter);
	else if (menu->filtering && is_letter)
		add_character(&menu->filter, key);
	else
		return false;

	menu->filtering = true;
	go_to_best_match(menu);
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
	if (edit_filter(menu, input.key))
		return;
	if (dismisses(menu, input)) {
		menu_close(menu);
		return;
	}

	move_cursor(menu, distance_of(menu, input));
	if (!cursor_is_shown(menu) || (input.key == CLICK && !point_at(menu, input.y)))
		return;

	if (menu->ticks && (input.key == ' ' || input.key == CLICK))
		toggle_tick(menu);
	else if (input.key == ENTER || input.key == CLICK)
		accept_choice(menu, explorer);
}

static struct box centred_box(const struct menu *menu, struct box screen)
{
	enum { MOST_WIDTH = 110 };
	int width = MIN(screen.width - 2, MOST_WIDTH);

	/* The box keeps its size while the filter changes. */
	menu_lines all = lines_of(&(struct menu){ .items = menu->items });
	int height = MIN(screen.height - 2, (int)all.count + 2);
	free(all.items);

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

static void draw_item(struct pen *pen, const struct menu *menu, size_t index, int label_width)
{
	const struct menu_item *item = &menu->items.items[index];
	bool selected = index == menu->cursor;
	enum style help_style = selected ? STYLE_CURSOR : STYLE_QUIET;
	enum style style = selected || item->obstacle ? help_style : STYLE_PLAIN;

	pen_format(pen, style, "%s%s", item->group ? " " : "", tick_box(menu, item));
	pen_cell(pen, style, shown_name(item), label_width + 2, ALIGN_LEFT);
	if (item->obstacle)
		pen_format(pen, style, "(%s)", item->obstacle);
	else
		pen_text(pen, item->group ? style : help_style, item->help);
	pen_fill(pen, style);
}

static void draw_lines(const struct menu *menu, menu_lines lines, const struct theme *theme)
{
	int label_width = 0;
	EACH(item, menu->items)
		label_width = MAX(label_width, text_width(shown_name(item)));

	for (int y = 0; y < menu->area.height; y++) {
		size_t line = menu->scroll + (size_t)y;
		struct pen pen = pen_at(theme, menu->area, y);

		if (line < lines.count && lines.items[line].is_title)
			pen_format(&pen, STYLE_ACCENT, " %s", menu->items.items[lines.items[line].item].group);
		else if (line < lines.count)
			draw_item(&pen, menu, lines.items[line].item, label_width);
		else if (!line)
			pen_format(&pen, STYLE_QUIET, " %s", _("Nothing here."));
		pen_fill(&pen, STYLE_PLAIN);
	}
}

/* The first item of a group brings its title into view. */
static void scroll_to_cursor(struct menu *menu, menu_lines lines)
{
	int64_t scroll = MIN((int64_t)menu->scroll, (int64_t)lines.count - menu->area.height);

	for (int64_t line = 0; line < (int64_t)lines.count; line++)
		if (lines.items[line].item == menu->cursor)
			scroll = CLAMP(scroll, line - menu->area.height + 1, line);

	menu->scroll = (size_t)MAX(scroll, 0);
}

void menu_draw(struct menu *menu, const struct theme *theme, struct box screen)
{
	struct frame frame = draw_frame(theme, centred_box(menu, screen), FRAME_BOX, true);
	pen_format(&frame.title, STYLE_ACCENT, " %s ", menu->title);
	if (menu->filter.length)
		pen_format(&frame.title, STYLE_MATCH, " %s ", menu->filter.bytes);
	menu->area = frame.inside;

	menu_lines lines = lines_of(menu);
	scroll_to_cursor(menu, lines);
	draw_lines(menu, lines, theme);
	free(lines.items);
}

const char *menu_hint(const struct menu *menu)
{
	const char *way_out = cursor_is_shown(menu) ? menu->items.items[menu->cursor].way_out : NULL;
	return way_out ? way_out : menu->hint;
}
