#pragma once

#include "ui/explorer.h"

/* The prompt, the progress, a message or key hints. Returns where the terminal's cursor belongs, or -1. */
int draw_status_line(struct explorer *explorer, struct pen pen, bool busy);
