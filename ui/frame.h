/* The lines around a pane. */
#pragma once

#include "ui/draw.h"

enum frame_kind {
	FRAME_RULE, /* a line above the pane */
	FRAME_RULE_AND_SIDE, /* a line above the pane and one at its right */
	FRAME_BOX, /* lines all round the pane */
};

struct frame {
	struct box inside;
	struct pen title; /* along the top */
};

struct frame draw_frame(const struct theme *theme, struct box box, enum frame_kind kind, bool focused);
