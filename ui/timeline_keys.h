/* What the timeline's widget and its keys share. */
#pragma once

#include "analysis/timeline/timeline.h"
#include "ui/widgets.h"

static inline const struct timeline *timeline_of(const struct sheet *sheet)
{
	return sheet->result.table->source.context;
}

/* Opens the view at the timeline's focus, and from then on moves it to show a cursor that has moved. */
void settle_viewport(struct sheet *sheet);

/* Shows that time with some of what surrounds it, and puts the cursor on the row. */
void show_around(struct sheet *sheet, struct interval time, size_t row);
