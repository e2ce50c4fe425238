/* Where the first screen's panes go: a pure function of the size. */
#pragma once

#include "ui/draw.h"

/* A pane's number is the digit that selects it. */
enum pane {
	PANE_VERDICT,
	PANE_FILES,
	PANE_VALIDITY,
	PANE_RANKS,
	PANE_OPERATORS,
	PANE_STEPS,
	PANE_FINDINGS, /* inside the verdict's frame, and never in focus itself */
	PANE_PATH, /* a line in the verdict's frame, and never in focus either */
	PANE_PATH_ROWS, /* the path's largest rows, beside the verdict on a wide screen; never in focus */
	PANE_COUNT,
};

enum { VERDICT_LINES = 3, LEAST_WIDTH = 24, LEAST_HEIGHT = 6 };

struct pane_wishes {
	enum pane focus;
	bool zoomed; /* the pane in focus fills the screen */
	bool steps_first; /* Steps shows in place of Ranks where only one of them fits */
	bool has_path;

	/* The rows of the panes' tables. The last two are 0 until they are known. */
	size_t upper_rows, lower_rows, finding_count;

	int added_verdict_lines; /* for the critical path and the findings' caption */
	bool has_plan; /* the findings' caption speaks of the first few, so those show if they can */
};

struct pane_places {
	struct box of[PANE_COUNT]; /* frames included; empty for a pane not shown */
	bool boxed; /* there is room for whole frames, not just a rule above each */
};

struct pane_places place_panes(struct box area, const struct pane_wishes *wishes);

struct list_and_preview {
	struct box list;
	struct box preview; /* empty if there is no room for it */
};

/* `list_height` is what the list would take, with its frame. */
struct list_and_preview place_preview(struct box area, int list_height);

struct box_pair {
	struct box first, second; /* the second may be empty */
};

/* Divides a preview between its two sheets, if there is room for both. */
struct box_pair divide_preview(struct box area);
