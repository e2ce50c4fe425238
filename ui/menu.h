/* A list to choose from, over the middle of the screen. */
#pragma once

#include "ui/draw.h"
#include "ui/terminal.h"

struct explorer;

struct menu_item {
	const char *label, *help; /* interned or constant */
	int tick; /* 0, or the order in which it was ticked */
};

/* Zeroed, it is closed. */
struct menu {
	const char *title, *hint;
	bool ticks; /* Space ticks an item */
	void (*accept)(struct explorer *explorer, const struct menu *menu);
	VECTOR(struct menu_item) items;

	size_t cursor, scroll;
	int ticked; /* the highest tick given */
	bool changed;
	bool seeking; /* after a slash, typed letters move the cursor to the first label that has them */
	char sought[32];
	struct box area; /* of the items, as last drawn */
};

void menu_close(struct menu *menu);
void menu_input(struct menu *menu, struct explorer *explorer, struct input input);
void menu_draw(struct menu *menu, const struct theme *theme, struct box screen);
