/* The list of runs, which is the first screen of an input that has several. It is a level below all others. */
#pragma once

#include "ui/sheet.h"

struct explorer;

/* Whether the list is on the screen or beneath it, in which case the panes wait. */
bool runs_are_open(const struct explorer *explorer);

/* Whether keys act on the list itself. */
bool on_runs_screen(const struct explorer *explorer);

/* After a scan: opens the list at the start, and later keeps the panes on the run that they showed alone. */
void settle_runs(struct explorer *explorer, const char *earlier_run);

/* Puts the list away, and narrows the panes to the run under its cursor. */
void open_run_in_panes(struct explorer *explorer);
