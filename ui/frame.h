/* The lines around a pane. */
#pragma once

#include "ui/draw.h"

enum frame_kind {
	FRAME_RULE, /* above it only */
	FRAME_RULE_AND_SIDE, /* and at its right */
	FRAME_BOX,
};

struct frame {
	struct box inside;
	struct pen title; /* along the top */
};

struct frame draw_frame(const struct theme *theme, struct box box, enum frame_kind kind, bool focused);
