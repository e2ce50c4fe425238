/* The whole screen: the top line, the panes or an opened level, a menu, and the status line. */
#pragma once

#include "ui/explorer.h"

/* Draws everything from the explorer's state. ncurses sends only what has changed. */
void draw_screen(struct explorer *explorer, bool busy);

/* Gives the panes and the preview their places. */
void lay_out_screen(struct explorer *explorer);
