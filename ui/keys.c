#include "ui/keys.h"

#include "ui/hints.h"

/* clang-format off */
const struct binding bindings[] = {
	{ .help = N_("Drilling down") },
	{ .keys = { ENTER }, .act = open_row,
	  .help = N_("Open the row. On a rank, step or capture in a pane: first narrow the other panes to it"),
	  .hint = { .choose_text = enter_hint } },
	{ .keys = { ESCAPE, BACKSPACE }, .act = go_back,
	  .help = N_("Clear the filter, else go up a level, else leave the zoom or the narrowing"),
	  .hint = { .choose_text = escape_hint } },
	{ .keys = { 'F' }, .act = open_findings,
	  .help = N_("All findings, with their evidence and advice") },
	{ .keys = { 'c' }, .act = open_topic, .amount = TOPIC_COMPUTING,
	  .help = N_("Compute analysis, whatever the verdict"),
	  .hint = { .text = N_("compute"), .applies = on_verdict_of_job } },
	{ .keys = { 'm' }, .act = open_topic, .amount = TOPIC_COMMUNICATION,
	  .help = N_("Communication analysis"),
	  .hint = { .text = N_("comm"), .applies = on_verdict_of_job } },
	{ .keys = { 'b' }, .act = open_topic, .amount = TOPIC_HOST_BOUND,
	  .help = N_("Host-bound analysis"),
	  .hint = { .text = NC_("analysis", "host"), .applies = on_verdict_of_job } },
	{ .keys = { 'I' }, .act = open_topic, .amount = TOPIC_INFERENCE,
	  .help = N_("Inference analysis: phases, iterations and layers"),
	  .hint = { .text = N_("phases"), .applies = on_verdict_with_iterations } },
	{ .keys = { 'O' }, .act = open_topic, .amount = TOPIC_MODEL,
	  .help = N_("The model: its parts and passes, the pipeline's schedule, and what the job is"),
	  .hint = { .text = N_("model"), .applies = on_verdict_with_path } },
	{ .keys = { 'M' }, .act = open_topic, .amount = TOPIC_MEMORY,
	  .help = N_("Memory analysis") },
	{ .keys = { 'A' }, .act = open_map,
	  .help = N_("All ranks on one map"),
	  .hint = { .text = N_("map"), .applies = on_verdict_of_cluster } },
	{ .keys = { 'r' }, .act = open_runs,
	  .help = N_("The input's runs, fastest first. Enter opens one in the panes") },
	{ .keys = { 'B' }, .act = choose_baseline,
	  .help = N_("Make this run the baseline of the ratios"),
	  .hint = { .text = N_("baseline"), .applies = on_run } },
	{ .keys = { 'x' }, .act = mark_to_compare,
	  .help = N_("Mark a run, rank, step or capture; on a second one, compare the two"),
	  .hint = { .text = N_("compare"), .applies = suggests_comparing } },
	{ .keys = { ':' }, .act = start_sql,
	  .help = N_("Run SQL, in which each view is a table. Up and Down recall earlier statements") },
	{ .keys = { 'D' }, .act = turn_phase,
	  .help = N_("Narrow everything to decode, then to prefill, then to neither"),
	  .hint = { .text = N_("phase"), .applies = suggests_choosing_phase } },
	{ .keys = { 'H' }, .act = open_histogram,
	  .help = N_("A histogram of the durations of the row's calls"),
	  .hint = { .text = N_("histogram"), .applies = suggests_histogram } },
	{ .keys = { 'o' }, .act = open_outliers,
	  .help = N_("The outliers among the row's calls, or the slow iterations"),
	  .hint = { .text = N_("outliers"), .applies = suggests_outliers } },
	{ .keys = { 't' }, .act = open_timeline,
	  .help = N_("The timeline, at the row's rank and moment"),
	  .hint = { .text = N_("timeline"), .applies = suggests_timeline } },
	{ .keys = { 'T' }, .act = open_flame,
	  .help = N_("The flame graph of the profile or call tree. Arrows move in it, Enter zooms in and Esc out"),
	  .hint = { .text = N_("flame"), .applies = suggests_flame_graph } },
	{ .keys = { 'v' }, .act = list_views,
	  .help = N_("List the views"),
	  .hint = { .text = N_("views") } },
	{ .keys = { 'i' }, .act = show_details,
	  .help = N_("Every column of the row, uncut"),
	  .hint = { .text = N_("details"), .applies = on_any_row } },
	{ .keys = { '!' }, .act = show_notes, .help = N_("Notes on the input") },

	{ .help = N_("What if") },
	{ .keys = { 'K' }, .act = open_critical_path,
	  .help = N_("The critical path: what the step's length is spent on"),
	  .hint = { .text = N_("path"), .applies = on_verdict_with_path } },
	{ .keys = { 'W' }, .act = open_what_if,
	  .help = N_("What the usual changes would save"),
	  .hint = { .text = N_("what if"), .applies = suggests_what_if } },
	{ .keys = { 'w' }, .act = ask_what_if,
	  .help = N_("Make the row's operator, rank, collective or finding faster, or type a change. Changes stack"),
	  .hint = { .text = N_("faster"), .applies = on_changeable_row } },
	{ .keys = { 'u' }, .act = take_back_change,
	  .help = N_("Take back the last change"),
	  .hint = { .text = N_("undo"), .applies = has_changes } },

	{ .help = N_("Moving") },
	{ .keys = { UP, 'k' }, .act = move_lines, .amount = -1, .help = N_("Previous row") },
	{ .keys = { DOWN, 'j' }, .act = move_lines, .amount = 1, .help = N_("Next row") },
	{ .keys = { PAGE_UP, CONTROL('B') }, .act = move_half_pages, .amount = -2,
	  .help = N_("A page up") },
	{ .keys = { PAGE_DOWN, CONTROL('F'), ' ' }, .act = move_half_pages, .amount = 2,
	  .help = N_("A page down") },
	{ .keys = { CONTROL('U') }, .act = move_half_pages, .amount = -1,
	  .help = N_("Half a page up") },
	{ .keys = { CONTROL('D') }, .act = move_half_pages, .amount = 1,
	  .help = N_("Half a page down") },
	{ .keys = { HOME, 'g' }, .act = move_lines, .amount = -INT32_MAX, .help = N_("First row") },
	{ .keys = { END, 'G' }, .act = move_lines, .amount = INT32_MAX, .help = N_("Last row") },
	{ .keys = { '}' }, .act = move_to_marked, .amount = 1,
	  .help = N_("Next row marked with !, such as a hot line"),
	  .hint = { .text = N_("next hot"), .applies = suggests_next_hot_row } },
	{ .keys = { '{' }, .act = move_to_marked, .amount = -1, .help = N_("Previous such row") },
	{ .keys = { LEFT, 'h' }, .act = move_sideways, .amount = -1,
	  .help = N_("Previous column. In a tree: fold, or go to the parent") },
	{ .keys = { RIGHT, 'l' }, .act = move_sideways, .amount = 1,
	  .help = N_("Next column, with the first pinned. In a tree: unfold") },

	{ .help = N_("Panes") },
	{ .keys = { '\t' }, .act = focus_next, .amount = 1,
	  .help = N_("Next pane; in a sub-analysis, its next view"),
	  .hint = { .choose_text = tab_hint } },
	{ .keys = { BACK_TAB }, .act = focus_next, .amount = -1, .help = N_("The previous one") },
	{ .keys = { '0' }, .act = focus_pane, .amount = PANE_VERDICT, .help = N_("Verdict") },
	{ .keys = { '1' }, .act = focus_pane, .amount = PANE_FILES, .help = N_("Files") },
	{ .keys = { '2' }, .act = focus_pane, .amount = PANE_VALIDITY, .help = N_("Validity") },
	{ .keys = { '3' }, .act = focus_pane, .amount = PANE_RANKS, .help = N_("Ranks") },
	{ .keys = { '4' }, .act = focus_pane, .amount = PANE_OPERATORS, .help = N_("Operators") },
	{ .keys = { '5' }, .act = focus_pane, .amount = PANE_STEPS,
	  .help = N_("Steps, which take the place of Ranks on a narrow screen") },
	{ .keys = { 'z' }, .act = zoom,
	  .help = N_("Zoom the pane, or stop. Below the first screen: hide the preview, or show it"),
	  .hint = { .text = NC_("pane", "zoom"), .applies = on_first_screen } },

	{ .help = N_("Rows and columns") },
	{ .keys = { 's' }, .act = sort_by_column, .amount = 0,
	  .help = N_("Sort by the cursor's column; again to turn it round"),
	  .hint = { .text = N_("sort"), .applies = can_sort } },
	{ .keys = { '[' }, .act = sort_by_column, .amount = 1,
	  .help = N_("Sort by it, smallest first") },
	{ .keys = { ']' }, .act = sort_by_column, .amount = -1,
	  .help = N_("Sort by it, largest first") },
	{ .keys = { '/' }, .act = start_search,
	  .help = N_("Search as you type; case matters only if you type a capital"),
	  .hint = { .text = N_("search"), .applies = on_table_row } },
	{ .keys = { 'n' }, .act = search_again, .amount = 1, .help = N_("Next match") },
	{ .keys = { 'N' }, .act = search_again, .amount = -1, .help = N_("Previous match") },
	{ .keys = { 'f', '\\' }, .act = start_filter,
	  .help = N_("Filter rows by text, or by a condition such as total_us>5ms"),
	  .hint = { .text = N_("filter"), .applies = can_filter } },
	{ .keys = { '.' }, .act = turn_folding,
	  .help = N_("Show or fold the smallest findings or changes"),
	  .hint = { .text = N_("all"), .applies = suggests_unfolding } },
	{ .keys = { 'p' }, .act = choose_grouping,
	  .help = N_("Choose the grouping"),
	  .hint = { .text = N_("group"), .applies = can_group } },
	{ .keys = { '-' }, .act = hide_column, .help = N_("Hide the column") },
	{ .keys = { '+' }, .act = restore_columns, .help = N_("Restore all columns") },
	{ .keys = { '_' }, .act = fit_column,
	  .help = N_("Show the column uncut, or cut it again") },
	{ .keys = { 'C' }, .act = choose_columns, .help = N_("Choose columns from a list") },

	{ .help = N_("In the timeline") },
	{ .keys = { 'w' }, .act = zoom_time, .amount = 1, .in_timeline = true,
	  .help = N_("Zoom in"),
	  .hint = { .keys = "w s", .text = N_("zoom") } },
	{ .keys = { 's' }, .act = zoom_time, .amount = -1, .in_timeline = true,
	  .help = N_("Zoom out") },
	{ .keys = { 'a' }, .act = pan_time, .amount = -1, .in_timeline = true,
	  .help = N_("Pan left"),
	  .hint = { .keys = "a d", .text = N_("pan") } },
	{ .keys = { 'd' }, .act = pan_time, .amount = 1, .in_timeline = true,
	  .help = N_("Pan right") },
	{ .keys = { 'z' }, .act = fit_time, .amount = 1, .in_timeline = true,
	  .help = N_("Zoom to the event"),
	  .hint = { .text = N_("fit") } },
	{ .keys = { 'Z' }, .act = fit_time, .amount = 0, .in_timeline = true,
	  .help = N_("Show everything") },
	{ .keys = { LEFT, 'h' }, .act = step_events, .amount = -1, .in_timeline = true,
	  .help = N_("Previous event of the lane") },
	{ .keys = { RIGHT, 'l' }, .act = step_events, .amount = 1, .in_timeline = true,
	  .help = N_("Next event") },
	{ .keys = { HOME, 'g' }, .act = step_events, .amount = -INT32_MAX, .in_timeline = true,
	  .help = N_("First event") },
	{ .keys = { END, 'G' }, .act = step_events, .amount = INT32_MAX, .in_timeline = true,
	  .help = N_("Last event") },
	{ .keys = { UP, 'k' }, .act = step_lanes, .amount = -1, .in_timeline = true,
	  .help = N_("The lane above") },
	{ .keys = { DOWN, 'j' }, .act = step_lanes, .amount = 1, .in_timeline = true,
	  .help = N_("The lane below") },
	{ .keys = { PAGE_UP, CONTROL('B'), CONTROL('U') }, .act = step_lanes, .amount = -10, .in_timeline = true,
	  .help = N_("Ten lanes up") },
	{ .keys = { PAGE_DOWN, CONTROL('F'), CONTROL('D') }, .act = step_lanes, .amount = 10, .in_timeline = true,
	  .help = N_("Ten lanes down") },
	{ .keys = { ' ' }, .act = fold_lanes, .in_timeline = true,
	  .help = N_("Fold the lanes of a thread or pipe into one line, or unfold them. On a call: its sub-tasks"),
	  .hint = { .text = N_("fold") } },
	{ .keys = { 'p' }, .act = pin_lanes, .in_timeline = true,
	  .help = N_("Pin them to the top, or let them go") },
	{ .keys = { 'f' }, .act = follow_flow, .in_timeline = true,
	  .help = N_("Follow the flow from a kernel to its launch, or from a set flag to its wait, or back"),
	  .hint = { .text = N_("flow") } },
	{ .keys = { 'W' }, .act = follow_wait, .in_timeline = true,
	  .help = N_("Go from a communication call to the rank and moment that it waited for"),
	  .hint = { .text = N_("waited for"), .applies = on_communication } },
	{ .keys = { 'm' }, .act = mark_range, .in_timeline = true,
	  .help = N_("Mark one end of a range; at the other, open its operators, or a core's pipes"),
	  .hint = { .text = N_("mark") } },
	{ .keys = { ']', 'K' }, .act = step_along_path, .amount = 1, .in_timeline = true,
	  .help = N_("Mark the critical path; then go to its next stretch, on whichever rank"),
	  .hint = { .text = N_("path"), .applies = may_have_path } },
	{ .keys = { '[' }, .act = step_along_path, .amount = -1, .in_timeline = true,
	  .help = N_("The previous one") },
	{ .keys = { 'r' }, .act = choose_ranks, .in_timeline = true,
	  .help = N_("Choose the ranks to stack, or the simulated cores"),
	  .hint = { .text = N_("stack") } },

	{ .help = N_("Sharing") },
	{ .keys = { 'y' }, .act = copy_cell,
	  .help = N_("Copy the cell through the terminal (OSC 52)") },
	{ .keys = { 'Y' }, .act = copy_row, .help = N_("Copy the row") },
	{ .keys = { 'e' }, .act = export_view,
	  .help = N_("Export the view as CSV, with its filter, order and columns"),
	  .hint = { .text = N_("export"), .applies = on_any_row } },

	{ .help = N_("The program") },
	{ .keys = { '?', F1 }, .act = show_help,
	  .help = N_("Help on this view, then the keys"),
	  .hint = { .text = N_("help") } },
	{ .keys = { 'L' }, .act = load_all,
	  .help = N_("Load what was too large to read unasked, or was cancelled") },
	{ .keys = { 'P' }, .act = parse,
	  .help = N_("Parse the unparsed captures with the vendor's tool, after showing the command"),
	  .hint = { .text = N_("parse"), .applies = has_unparsed_captures } },
	{ .keys = { 'R' }, .act = reload, .help = N_("Scan and read the input again") },
	{ .keys = { CONTROL('L') }, .act = repaint, .help = N_("Repaint") },
	{ .keys = { CONTROL('Z') }, .act = suspend, .help = N_("Suspend") },
	{ .keys = { CONTROL('C') }, .act = interrupt,
	  .help = N_("Cancel loading; quit when idle") },
	{ .keys = { 'q' }, .act = close_level,
	  .help = N_("Close this level; quit from the first screen"),
	  .hint = { .text = N_("quit"), .applies = on_top_screen } },
	{ .keys = { 'Q' }, .act = quit,
	  .help = N_("Quit"),
	  .hint = { .text = N_("quit"), .applies = below_top_screen } },
};

const int hinted_table_keys[] = {
	ENTER, ESCAPE, 'P', 'u', '\t', 'I', 'K', 'O', 'A', 'c', 'm', 'b', 'W', '}', '.', 'x', 'B', 'T',
	's', 'p', 'w', 'o', 'D', 'H', 't', '/', 'v', 'f', 'i', 'z', 'e', 0,
};
/* clang-format on */

const int hinted_timeline_keys[] = { ENTER, ESCAPE, 'P', 'W', 'w', 'a', ']', 'f', 'm', ' ', 'r', 'z', '/', 0 };

const int always_hinted_keys[] = { '?', 'q', 'Q', 0 };

const size_t binding_count = COUNT_OF(bindings);

static const struct binding *find_binding(int key, bool in_timeline)
{
	for (const struct binding *binding = bindings; binding < bindings + binding_count; binding++)
		for (size_t i = 0; i < BINDING_KEY_LIMIT; i++)
			if (binding->keys[i] == key && binding->in_timeline == in_timeline)
				return binding;
	return NULL;
}

const struct binding *binding_for(int key, enum shape shape)
{
	const struct binding *of_timeline = shape == SHAPE_SPANS ? find_binding(key, true) : NULL;
	return of_timeline ? of_timeline : find_binding(key, false);
}

const char *hint_text(const struct hint *hint, const struct explorer *explorer)
{
	if (hint->choose_text)
		return hint->choose_text(explorer);
	if (hint->applies && !hint->applies(explorer))
		return NULL;
	return hint->text;
}

static const struct {
	int key;
	const char *name;
} key_names[] = {
	{ .key = ENTER, .name = "Enter" },
	{ .key = ESCAPE, .name = "Esc" },
	{ .key = BACKSPACE, .name = "Backspace" },
	{ .key = '\t', .name = "Tab" },
	{ .key = BACK_TAB, .name = "Shift-Tab" },
	{ .key = UP, .name = NC_("key", "Up") },
	{ .key = DOWN, .name = NC_("key", "Down") },
	{ .key = LEFT, .name = NC_("key", "Left") },
	{ .key = RIGHT, .name = NC_("key", "Right") },
	{ .key = PAGE_UP, .name = "PgUp" },
	{ .key = PAGE_DOWN, .name = "PgDn" },
	{ .key = HOME, .name = "Home" },
	{ .key = END, .name = "End" },
	{ .key = F1, .name = "F1" },
	{ .key = ' ', .name = NC_("key", "Space") },
};

void add_key_name(struct buffer *out, int key)
{
	for (size_t i = 0; i < COUNT_OF(key_names); i++) {
		if (key_names[i].key == key) {
			buffer_add(out, _(key_names[i].name));
			return;
		}
	}

	/* In ASCII, Ctrl-A is 1, and '@' comes just before 'A'. */
	if (key < ' ')
		buffer_format(out, "Ctrl-%c", '@' + key);
	else
		buffer_format(out, "%c", key);
}

void add_key_names(struct buffer *out, const struct binding *binding)
{
	for (size_t i = 0; i < BINDING_KEY_LIMIT && binding->keys[i]; i++) {
		if (i > 0)
			buffer_add(out, ", ");
		add_key_name(out, binding->keys[i]);
	}
}
