/* Which view each pane of the first screen shows. */
#pragma once

#include "ui/panes.h"
#include "view/view.h"

/* What the panes and previews read unasked: a few seconds' worth. */
#define UNASKED_BYTES (512 * MIB)

struct pane_choice {
	const struct view *view; /* NULL if the pane keeps the view that it has */
	const struct view *const *alternatives; /* to try in turn while it lacks its data; ends in NULL, or is NULL */
};

/* The view for a job, which the pane also shows until the input has been scanned. */
const struct view *pane_default_view(enum pane pane);

/* How much the pane reads without being asked to; 0 is no limit. */
int64_t pane_byte_budget(enum pane pane);

/* What suits an input that is a single kernel or host files. */
struct pane_choice pane_choice_for(enum pane pane, const struct survey *survey);
