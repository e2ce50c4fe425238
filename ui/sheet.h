/* A query on the screen: its latest result, and where the user is in it. A pane and a level of drill-down are both
 * sheets. */
#pragma once

#include "ui/draw.h"
#include "ui/work.h"

enum visibility { VISIBLE_BY_DEFAULT, VISIBLE, HIDDEN };

/* What the user chose for a column. It outlives regrouping and reloading. */
struct column_choice {
	enum visibility visibility;
	bool whole;
};

struct sheet {
	struct query query; /* as opened, then regrouped and sorted; without the typed filter */
	const char *label;
	const char *banner; /* as in struct drill */
	const struct chapter *chapter; /* of its query's topic, if it is one */
	const struct view *const *alternatives; /* of a pane: to try in turn while it lacks its data; ends in NULL */
	bool passes_on; /* to the next chapter, if this one lacks its data */
	const char *filter; /* as typed, or NULL; interned */
	bool fixed; /* its table was handed to it, and cannot be built again */

	bool wanted; /* the query has changed since work on it last began */
	bool cancelled; /* and the user cancelled before it could begin */
	bool outdated; /* the table must be built again even for the same query */
	struct work *work;
	struct query answered;
	struct result result; /* its table is NULL until the first answer */
	struct layout measured; /* of all columns */

	VECTOR(uint32_t) lines; /* the row on each line, for shapes that fold or wrap rows */
	int wrap_width;
	size_t cursor, scroll; /* in lines */
	size_t column; /* under the cursor, as the table numbers it */
	size_t first_column; /* the first after the pinned one, among those shown */
	struct dictionary column_ids, fold_keys;
	VECTOR(struct column_choice) choices;
	VECTOR(bool) folds_turned;

	size_t zoomed; /* of a flame graph: the row that fills its width, plus one; or 0 */
	/* Of a timeline, where the cursor is an event and `scroll` a lane. */
	struct viewport {
		struct interval view; /* empty until first drawn */
		size_t revealed; /* the cursor when the view last followed it */
		int64_t moment; /* in the cursor's event: where Up and Down look */
		int64_t mark, mark_end; /* of the event at one end of a range; the first is NONE without one */
	} viewport;

	/* As last drawn. */
	struct box area;
	struct layout drawn;
};

struct sheet *sheet_new(const struct query *query, const char *label);

/* Takes over the reference. */
struct sheet *sheet_of_table(struct table *table, const char *label);
void sheet_free(struct sheet *sheet);

/* Takes finished work and starts what is wanted. Does not wait. */
void sheet_advance(struct sheet *sheet, const struct context *context, struct text_pool *pool);

/* Whether it has a table with nothing wrong, though perhaps with no rows. */
bool sheet_ready(const struct sheet *sheet);

size_t sheet_line_count(const struct sheet *sheet);
size_t sheet_row_at(const struct sheet *sheet, size_t line);

/* The row under the cursor, or NO_ROW. */
size_t sheet_row(const struct sheet *sheet);
#define NO_ROW SIZE_MAX

/* The shape whose key bindings hold: that of the table, or SHAPE_ROWS while the cursor is on no row. */
enum shape sheet_key_shape(const struct sheet *sheet);

void sheet_move(struct sheet *sheet, int64_t lines);

/* Scrolls as little as will show the cursor in so many lines. */
void sheet_scroll_to_cursor(struct sheet *sheet, int height);

/* After folding or wrapping has changed. The cursor stays on its row. */
void sheet_lay_out_lines(struct sheet *sheet);

struct column_choice *sheet_choice(struct sheet *sheet, size_t column);

/* The columns not hidden, in order. The caller frees it. */
struct layout sheet_columns(struct sheet *sheet);

/* Of a tree's row. */
bool sheet_is_folded(struct sheet *sheet, size_t row);
void sheet_turn_fold(struct sheet *sheet, size_t row);
