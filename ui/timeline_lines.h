/* Which lanes of a timeline are on which line of the screen. A group of lanes may be folded into one, or pinned. */
#pragma once

#include "analysis/timeline/timeline.h"
#include "ui/sheet.h"

static inline const struct timeline *timeline_of(const struct sheet *sheet)
{
	return sheet->result.table->source.context;
}

/*
 * Hides sub-tasks and folds every pipe. Then it folds the deepest groups until the lines fit that height, and if
 * stacked ranks still do not, hides the host lanes but for those of the framework.
 */
void fold_lanes_to_fit(struct sheet *sheet, int height);

/* What was chosen for the cursor's group. After a change to it, the lines must be laid out again. */
struct lane_choice *choice_at_cursor(struct sheet *sheet);
void lay_out_timeline_lines(struct sheet *sheet);

/* Whether Space would show more of that line. */
bool line_is_folded(const struct sheet *sheet, struct timeline_line line);

/* Shows the details of the cursor's line if they are hidden. Else it folds or unfolds. False if nothing changed. */
bool turn_fold_at_cursor(struct sheet *sheet);

size_t line_of_cursor(const struct sheet *sheet);

/* The row of the line's innermost event that is open at that time, or else of its nearest. */
size_t line_row_near(const struct timeline *timeline, struct timeline_line line, int64_t time);

/* The row of the line's event that starts next after the row's, or for -1 last before it. NO_SLICE at the ends. */
size_t line_row_after(const struct timeline *timeline, struct timeline_line line, size_t row, int direction);
