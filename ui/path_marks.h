/* Drawing the causes of the critical path. */
#pragma once

#include "output/path_bar.h"
#include "ui/draw.h"

/* Draws that many cells in the cause's colour. */
void pen_cause(struct pen *pen, enum path_cause cause, int cells);

/* Draws a table of the path by cause as one line: its title, a legend and a stacked bar. */
void draw_path_bar(struct pen pen, const struct table *path);
