/*
 * A query on the screen: its latest result, and where the user is in it.
 * A pane and a level of drill-down are both sheets.
 */
#pragma once

#include "ui/draw.h"
#include "ui/work.h"

#define NO_ROW SIZE_MAX

enum visibility { VISIBLE_BY_DEFAULT, VISIBLE, HIDDEN };

/* What the user chose for a column. */
struct column_choice {
	enum visibility visibility;
	bool whole;
};

/* What the user chose for a group of lanes. */
struct lane_choice {
	bool folded; /* its lanes share one line */
	bool pinned; /* it stays at the top */
	bool hidden; /* it is a detail of another line, and shows once that is unfolded */
};

/* The lanes on one line of the screen. */
struct timeline_line {
	size_t first, count;
};

/* The part of a timeline that is in view. There the sheet's cursor is an event, and its scroll a line. */
struct viewport {
	struct interval view; /* empty until first drawn */
	size_t revealed; /* the cursor when the view last followed it */
	int64_t moment; /* in the cursor's event: where Up and Down look */
	int64_t mark, mark_end; /* of the event at one end of a range; `mark` is NONE without one */

	struct lane_choice *choices; /* by the number of each group's first lane; NULL until first drawn */
	VECTOR(struct timeline_line) lines;
	size_t pinned_lines; /* these come first, and do not scroll */
};

/* A place in a timeline that outlasts its table. Times count from the first task of the cursor's rank. */
struct timeline_place {
	struct interval view; /* empty if there is no place */
	int64_t moment;
	int64_t rank;
	const char *lane; /* the label; interned or constant */
	size_t depth;
};

/* Where a timeline is on the critical path. */
struct path_cursor {
	bool marked; /* the path is drawn */
	size_t stretch; /* NO_ROW until it has been at one */
	int moves; /* that keys have asked for, and that are yet to be made */
	bool unsettled; /* the view has yet to follow */
};

/* What the changes of a sheet's query are to the explorer's stack of changes. */
enum change_role { CHANGES_NOT_STACKED, CHANGES_ON_TRIAL, CHANGES_STACKED };

struct sheet {
	struct query query; /* as opened, then regrouped and sorted; without the typed filter */
	const char *filter; /* as typed, or NULL; interned */
	const char *label;
	const char *banner; /* what to bear in mind here, or NULL */
	const struct chapter *chapter; /* of its query's topic, if it is one */
	const struct view *const *alternatives; /* of a pane: to try in turn while it lacks its data; ends in NULL */
	bool passes_on; /* to the next chapter, if this one lacks its data */
	bool keeps_row; /* the cursor follows its row into a new table, even from the first line */
	bool fixed; /* its table was handed to it, and cannot be built again */

	/* The row that it was opened from, while the input may lack its data. The table is retained, or NULL. */
	struct table *origin;
	size_t origin_row;
	struct query refused; /* that row is shown in place of this query; it has no view otherwise */

	enum change_role change_role;
	struct path_cursor path;
	struct timeline_place kept_place; /* where the next timeline opens */

	struct work *work;
	bool wanted; /* the query has changed since work on it last began */
	bool outdated; /* the table must be built again even for the same query */
	bool next_work_cancelled; /* the user cancelled what is wanted before it could begin */
	bool interrupted; /* the user cancelled the building of this table, so no work follows it unasked */

	/* These go by ids and keys, and so outlive regrouping and reloading. */
	struct dictionary column_ids, fold_keys;
	VECTOR(struct column_choice) choices;
	VECTOR(bool) folds_turned;

	/* These mean something only with this result. sheet_drop_result clears them all. */
	struct query answered;
	struct result result; /* its table is NULL until the first answer */
	struct layout measured; /* of all columns */
	struct layout drawn; /* the columns as last drawn */
	VECTOR(uint32_t) lines; /* the row on each line, for shapes that fold or wrap rows */
	size_t cursor; /* in lines */
	size_t column; /* under the cursor, as the table numbers it */
	size_t zoomed; /* of a flame graph: the row that fills its width, plus one; or 0 */
	struct viewport viewport;

	/* Drawing brings these into range. */
	size_t scroll; /* in lines */
	size_t first_column; /* the first after the pinned one, among those shown */
	int wrap_width;
	struct box area;
};

/* Without a label, it has its view's title. */
struct sheet *sheet_new(const struct query *query, const char *label);

/* Takes over the reference. */
struct sheet *sheet_of_table(struct table *table, const char *label);

void sheet_free(struct sheet *sheet);

/* If the input then turns out to lack the sheet's data, it shows that row in full under the reason. Takes NO_ROW. */
void sheet_set_origin(struct sheet *sheet, struct table *table, size_t row);

/* Frees the result, and forgets every place in it. */
void sheet_drop_result(struct sheet *sheet);

/* Takes finished work and starts what is wanted. Does not wait. */
void sheet_advance(struct sheet *sheet, const struct context *context, struct text_pool *pool);

/* Asks for the table to be built again. */
void sheet_rebuild(struct sheet *sheet);

/* Cancels its work and what was to follow. False if all of that was cancelled already, or there is none. */
bool sheet_cancel(struct sheet *sheet);

/* Whether it has a table with nothing wrong, though perhaps with no rows. */
bool sheet_ready(const struct sheet *sheet);

/* A sheet that is not ready has no lines. */
size_t sheet_line_count(const struct sheet *sheet);

/* The row on each line. It is valid until the lines or the result change. */
const uint32_t *sheet_line_rows(const struct sheet *sheet);

/* NO_ROW if there is no such line. */
size_t sheet_row_at(const struct sheet *sheet, size_t line);

/* The row under the cursor, or NO_ROW. */
size_t sheet_row(const struct sheet *sheet);

/* The shape whose key bindings hold: that of the table, or SHAPE_ROWS while the cursor is on no row. */
enum shape sheet_key_shape(const struct sheet *sheet);

/* Moves the cursor, which stops at the first and last lines. */
void sheet_move(struct sheet *sheet, int64_t lines);

/* Scrolls as little as will show the cursor in so many lines. */
void sheet_scroll_to_cursor(struct sheet *sheet, int height);

/* Call it after folding or wrapping has changed. The cursor stays on its row. */
void sheet_lay_out_lines(struct sheet *sheet);

/* The pointer is valid until the next call. */
struct column_choice *sheet_choice(struct sheet *sheet, size_t column);

/* The columns not hidden, in order. The caller frees it. */
struct layout sheet_columns(struct sheet *sheet);

/* These take a row of a tree. */
bool sheet_is_folded(struct sheet *sheet, size_t row);
void sheet_turn_fold(struct sheet *sheet, size_t row);
