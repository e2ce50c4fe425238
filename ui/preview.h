/* What Enter would open on the cursor's row, shown beside or below its list. */
#pragma once

#include "ui/panes.h"
#include "ui/sheet.h"

struct explorer;

/* It starts zeroed. */
struct preview {
	bool turned_off;
	struct list_and_preview place; /* of the sheet in focus; the preview's box is empty while there is none */

	struct table *table; /* that has the row; retained, or NULL */
	size_t row;
	VECTOR(struct sheet *) sheets; /* the row's next level, and then a histogram of its calls or the level below */
	bool may_go_deeper; /* the second sheet is yet to be decided on */
	bool goes_deeper; /* it is the next level of the first sheet's first row */
};

/* Where the sheet in focus and its preview go, once the panes have their places in that area. */
struct list_and_preview preview_place(const struct explorer *explorer, struct box area);

/* Asks for the sheets of the cursor's row, unless it has them. */
void preview_follow_cursor(struct explorer *explorer);

/* Takes the first sheet's answer, and asks for the level below it if that leaves room. */
void preview_advance(struct explorer *explorer);

/* Where the first and second sheets go. */
struct box_pair preview_boxes(const struct preview *preview);
