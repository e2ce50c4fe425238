/* What goes around a table's rows: a banner, a chart and a caption above, and the cursor row's prose below. */
#pragma once

#include "ui/widgets.h"

/* Returns the part of the area that is left for the rows. */
struct box draw_margins(const struct sheet *sheet, struct box area, const struct showing *showing);

/* About how many lines a sheet that is ready would fill, with its margins. */
int wanted_height(const struct sheet *sheet, int width);
