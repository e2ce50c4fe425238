/* What the timeline's widget and its keys share. */
#pragma once

#include "ui/timeline_lines.h"
#include "ui/widgets.h"

/* Opens the view at the timeline's focus, and from then on moves it to show a cursor that has moved. */
void settle_viewport(struct sheet *sheet);

/* Shows that time with some of what surrounds it, and puts the cursor on the row. */
void show_around(struct sheet *sheet, struct interval time, size_t row);
