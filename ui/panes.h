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
	PANE_COUNT,
};

enum { VERDICT_LINES = 3, LEAST_WIDTH = 24, LEAST_HEIGHT = 6 };

struct pane_wishes {
	enum pane focus;
	bool zoomed; /* the pane in focus fills the screen */
	bool steps_first; /* Steps shows in place of Ranks where only one of them fits */
	size_t rank_count;
	int added_verdict_lines; /* for the critical path and the findings' caption */
	bool has_plan; /* the findings' caption speaks of the first few, so those show if they can */
};

struct pane_places {
	struct box of[PANE_COUNT]; /* frames included; empty for a pane not shown */
	bool boxed; /* there is room for whole frames, not just a rule above each */
};

struct pane_places place_panes(struct box area, const struct pane_wishes *wishes);
