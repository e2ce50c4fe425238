/* One widget for each shape of table. Each asks only for the rows in view. */
#pragma once

#include "ui/sheet.h"

/* How a sheet is to be shown this time. */
struct showing {
	const struct theme *theme;
	bool focused;
	bool brief; /* another pane explains why no capture is usable */
	bool without_caption; /* another pane has it */
	bool is_preview;
	const char *search; /* to highlight, or NULL */
	bool (*is_chosen)(const void *context, size_t row); /* whether it narrows the other panes; may be NULL */
	const void *context;
	const struct path_stretches *path; /* for a timeline that marks it; may be NULL */
};

struct widget {
	int header_lines;

	/* Fills the sheet's empty `lines`. NULL if each row is one line. */
	void (*lay_out)(struct sheet *sheet);

	/* Draws inside the sheet's area, whose first and last columns are margins. */
	void (*draw)(struct sheet *sheet, const struct showing *showing);

	/* Handles Left and Right. NULL if they do nothing. */
	void (*sideways)(struct sheet *sheet, int direction);

	/* Handles a click, for a widget whose cursor is no line; such a one has no scroll bar. Else NULL. */
	void (*point_at)(struct sheet *sheet, int x, int y);

	/* Handles Up and Down, if they do not move by rows. Else NULL. */
	void (*vertically)(struct sheet *sheet, int64_t lines);
};

extern const struct widget rows_widget, tree_widget, outline_widget, flame_widget, fields_widget, timeline_widget;

const struct widget *widget_for(const struct table *table);

/* The area without its first and last columns. */
struct box inside_margins(struct box area);

/* Removes that many lines from the top of the area. */
void take_top(struct box *area, int lines);

/* Draws the sheet's widget, or else why there is nothing to show. */
void draw_sheet(struct sheet *sheet, struct box area, const struct showing *showing);

/* How many lines of rows the sheet last had room for. */
int sheet_page_height(const struct sheet *sheet);

/* The style of a line's text: the cursor's, or `usual`. */
enum style line_style(const struct sheet *sheet, const struct showing *showing, size_t line, enum style usual);

/* A pen for a line, past its margin, in which `mark` is put if given. */
struct pen start_line(const struct sheet *sheet, const struct showing *showing, size_t line, const char *mark);

/* The column drawn at that place, or NO_COLUMN. */
size_t rows_column_at(const struct sheet *sheet, int x);

bool tree_has_children(const struct table *table, size_t row);
