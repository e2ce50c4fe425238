/* What keys do. Each action takes the number that its binding gives. */
#pragma once

#include "ui/explorer.h"

typedef void action(struct explorer *explorer, int amount);

/* navigate.c */
action move_lines, move_to_marked, move_half_pages, move_sideways;
action focus_pane, focus_next, zoom;
action open_row, show_details, go_back, close_level;

/* Opens the level that a drill leads to. */
void follow_drill(struct explorer *explorer, const struct drill *drill);

/* The sheet whose row the cursor is on, which in the verdict's pane may be a finding. */
struct sheet *sheet_under_cursor(const struct explorer *explorer);

/* open.c */
action open_critical_path, open_map;
action open_topic, turn_phase, open_findings, open_histogram, open_outliers, open_flame, show_notes;

/* view_list.c */
action list_views;

/* runs_screen.c */
action open_runs, choose_baseline;

/* session.c */
action load_all, parse, reload, repaint, suspend, interrupt, quit;

/* mouse.c */
void use_mouse(struct explorer *explorer, struct input input);

/* arrange.c */
action sort_by_column, start_filter, choose_grouping, turn_folding;
action hide_column, restore_columns, fit_column, choose_columns;

/* search.c */
action start_search, search_again;

/* timeline_keys.c */
action zoom_time, pan_time, fit_time, step_events, step_lanes, follow_flow, mark_range;
action fold_lanes, pin_lanes;

/* timeline_open.c */
action open_timeline, choose_ranks, follow_wait;

/* timeline_path.c */
action step_along_path;

/* what_if.c */
action open_what_if, ask_what_if, take_back_change;

/* ask.c */
action start_sql, mark_to_compare;

/* share.c */
action copy_cell, copy_row, export_view;

/* help.c */
action show_help;
