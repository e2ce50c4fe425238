/* What the timeline's widget and its keys share. */
#pragma once

#include "ui/timeline_lines.h"
#include "ui/widgets.h"

struct explorer;

/* Opens the view at the timeline's focus, and from then on moves it to show a cursor that has moved. */
void settle_viewport(struct sheet *sheet);

/* Shows that time with some of what surrounds it, and puts the cursor on the row. */
void show_around(struct sheet *sheet, struct interval time, size_t row);

/* The sheet in focus, which is a timeline, with its view settled. */
struct sheet *settled_sheet(const struct explorer *explorer);

const struct timeline_owner *cursor_owner(const struct sheet *sheet);

/* The view must be settled. */
struct timeline_place place_of_cursor(const struct sheet *sheet);
