#pragma once

#include "ui/widgets.h"

/* The verdict view as a headline, its shares and its reasons. */
void draw_verdict_pane(struct sheet *verdict, struct box area, const struct showing *showing);
