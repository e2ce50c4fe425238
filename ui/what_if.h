/* The changes that the user has stacked, and the level that shows the step that they give. */
#pragma once

#include "view/view.h"

struct explorer;

struct what_if {
	struct change_list changes; /* each has been replayed without refusal */
	struct row_change asked; /* what the open prompt is about */
};

/* Once the level on top has replayed a new change, stacks the change or refuses it. */
void what_if_advance(struct explorer *explorer);
