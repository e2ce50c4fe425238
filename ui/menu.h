/* A list to choose from, over the middle of the screen. */
#pragma once

#include "ui/draw.h"
#include "ui/terminal.h"

struct explorer;

struct menu_item {
	const char *label, *help; /* interned or constant */
	const char *title; /* shown in place of the label, in any language but English; may be NULL */
	const char *group; /* the title above it and its neighbours, or NULL */
	const char *obstacle, *way_out; /* why it would be of no use, which dims it; or NULL */
	int tick; /* 0, or the order in which it was ticked */
};

/* Zeroed, it is closed. */
struct menu {
	const char *title, *hint;
	bool ticks; /* Space ticks an item */
	void (*accept)(struct explorer *explorer, const struct menu *menu);
	VECTOR(struct menu_item) items;

	size_t cursor; /* among all the items */
	size_t scroll; /* in lines */
	int ticked; /* the highest tick given */
	bool changed;
	bool filtering; /* typed letters go to the filter; a slash starts that, and clears the filter */
	struct buffer filter;
	struct box area; /* of the items, as last drawn */
};

void menu_close(struct menu *menu);
void menu_input(struct menu *menu, struct explorer *explorer, struct input input);
void menu_draw(struct menu *menu, const struct theme *theme, struct box screen);

/* What the status line says while it is open. */
const char *menu_hint(const struct menu *menu);
