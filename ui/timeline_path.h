/* The critical path in a timeline: the line that marks it, and stepping along it. */
#pragma once

#include "ui/sheet.h"
#include "view/replay/path_stretches.h"

struct explorer;

/* NULL until a timeline has asked for the path and it has been worked out. */
const struct path_stretches *explorer_path(const struct explorer *explorer);

/* Works the path out once the timeline on top marks it, and takes that timeline to the stretch that is wanted. */
void timeline_path_advance(struct explorer *explorer);

/* Draws the cause of the path at each moment in view, over the pen's whole width. */
void draw_path_track(struct pen pen, const struct sheet *sheet, const struct path_stretches *path);
