#include "ui/keys.h"

enum { TIMELINE = 1 << SHAPE_SPANS };

const struct binding bindings[] = {
	{ .help = N_("Drilling down") },
	{ { ENTER },
	  N_("Open the row. On a rank, step or capture in a pane: first narrow the other panes to it"),
	  open_row },
	{ { ESCAPE, BACKSPACE },
	  N_("Clear the filter, else go up a level, else leave the zoom or the narrowing"),
	  go_back },
	{ { 'F' }, N_("All findings, with their evidence and advice"), open_findings },
	{ { 'c' }, N_("Compute analysis, whatever the verdict"), open_topic, PART_COMPUTING },
	{ { 'm' }, N_("Communication analysis"), open_topic, PART_COMMUNICATION },
	{ { 'b' }, N_("Host-bound analysis"), open_topic, PART_FREE },
	{ { 'I' }, N_("Inference analysis: phases, iterations and layers"), open_topic, TOPIC_INFERENCE },
	{ { 'M' }, N_("Memory analysis"), open_topic, TOPIC_MEMORY },
	{ { 'x' }, N_("Mark a rank, step or capture; on a second one, compare the two"), mark_to_compare },
	{ { ':' }, N_("Run SQL, in which each view is a table. Up and Down recall earlier statements"), start_sql },
	{ { 'D' }, N_("Narrow everything to decode, then to prefill, then to neither"), turn_phase },
	{ { 'H' }, N_("A histogram of the durations of the row's calls"), open_spread, 0 },
	{ { 'o' }, N_("The outliers among the row's calls, or the slow iterations"), open_spread, 1 },
	{ { 't' }, N_("The timeline, at the row's rank and moment"), open_timeline },
	{ { 'T' },
	  N_("The flame graph of the profile or call tree. Arrows move in it, Enter zooms in and Esc out"),
	  open_flame },
	{ { 'v' }, N_("List the views"), list_views },
	{ { 'i' }, N_("Every column of the row, uncut"), show_details },
	{ { '!' }, N_("Notes on the input"), show_notes },

	{ .help = N_("Moving") },
	{ { UP, 'k' }, N_("Previous row"), move_lines, -1 },
	{ { DOWN, 'j' }, N_("Next row"), move_lines, 1 },
	{ { PAGE_UP, CONTROL('B') }, N_("A page up"), move_half_pages, -2 },
	{ { PAGE_DOWN, CONTROL('F'), ' ' }, N_("A page down"), move_half_pages, 2 },
	{ { CONTROL('U') }, N_("Half a page up"), move_half_pages, -1 },
	{ { CONTROL('D') }, N_("Half a page down"), move_half_pages, 1 },
	{ { HOME, 'g' }, N_("First row"), move_lines, -INT32_MAX },
	{ { END, 'G' }, N_("Last row"), move_lines, INT32_MAX },
	{ { '}' }, N_("Next row marked with !, such as a hot line"), move_to_marked, 1 },
	{ { '{' }, N_("Previous such row"), move_to_marked, -1 },
	{ { LEFT, 'h' }, N_("Previous column. In a tree: fold, or go to the parent"), move_sideways, -1 },
	{ { RIGHT, 'l' }, N_("Next column, with the first pinned. In a tree: unfold"), move_sideways, 1 },

	{ .help = N_("Panes") },
	{ { '\t' }, N_("Next pane; in a sub-analysis, its next view"), focus_next, 1 },
	{ { BACK_TAB }, N_("The previous one"), focus_next, -1 },
	{ { '0' }, N_("Verdict"), focus_pane, PANE_VERDICT },
	{ { '1' }, N_("Files"), focus_pane, PANE_FILES },
	{ { '2' }, N_("Validity"), focus_pane, PANE_VALIDITY },
	{ { '3' }, N_("Ranks"), focus_pane, PANE_RANKS },
	{ { '4' }, N_("Operators"), focus_pane, PANE_OPERATORS },
	{ { '5' }, N_("Steps, which take the place of Ranks on a narrow screen"), focus_pane, PANE_STEPS },
	{ { 'z' }, N_("Zoom the pane, or stop"), zoom },

	{ .help = N_("Rows and columns") },
	{ { 's' }, N_("Sort by the cursor's column; again to turn it round"), sort_by_column, 0 },
	{ { '[' }, N_("Sort by it, smallest first"), sort_by_column, 1 },
	{ { ']' }, N_("Sort by it, largest first"), sort_by_column, -1 },
	{ { '/' }, N_("Search as you type; case matters only if you type a capital"), start_search },
	{ { 'n' }, N_("Next match"), search_again, 1 },
	{ { 'N' }, N_("Previous match"), search_again, -1 },
	{ { 'f', '\\' }, N_("Filter rows by text, or by a condition such as total_us>5ms"), start_filter },
	{ { '.' }, N_("Show or fold the smallest findings or changes"), turn_folding },
	{ { 'p' }, N_("Choose the grouping"), choose_grouping },
	{ { '-' }, N_("Hide the column"), hide_column },
	{ { '+' }, N_("Restore all columns"), restore_columns },
	{ { '_' }, N_("Show the column uncut, or cut it again"), fit_column },
	{ { 'C' }, N_("Choose columns from a list"), choose_columns },

	{ .help = N_("In the timeline") },
	{ { 'w' }, N_("Zoom in"), zoom_time, 1, TIMELINE },
	{ { 's' }, N_("Zoom out"), zoom_time, -1, TIMELINE },
	{ { 'a' }, N_("Pan left"), pan_time, -1, TIMELINE },
	{ { 'd' }, N_("Pan right"), pan_time, 1, TIMELINE },
	{ { 'z' }, N_("Zoom to the event"), fit_time, 1, TIMELINE },
	{ { 'Z' }, N_("Show everything"), fit_time, 0, TIMELINE },
	{ { LEFT, 'h' }, N_("Previous event of the lane"), step_events, -1, TIMELINE },
	{ { RIGHT, 'l' }, N_("Next event"), step_events, 1, TIMELINE },
	{ { HOME, 'g' }, N_("First event"), step_events, -INT32_MAX, TIMELINE },
	{ { END, 'G' }, N_("Last event"), step_events, INT32_MAX, TIMELINE },
	{ { UP, 'k' }, N_("The lane above"), step_lanes, -1, TIMELINE },
	{ { DOWN, 'j' }, N_("The lane below"), step_lanes, 1, TIMELINE },
	{ { PAGE_UP, CONTROL('B'), CONTROL('U') }, N_("Ten lanes up"), step_lanes, -10, TIMELINE },
	{ { PAGE_DOWN, CONTROL('F'), CONTROL('D') }, N_("Ten lanes down"), step_lanes, 10, TIMELINE },
	{ { 'f' },
	  N_("Follow the flow from a kernel to its launch, or from a set flag to its wait, or back"),
	  follow_flow,
	  0,
	  TIMELINE },
	{ { 'm' }, N_("Mark one end of a range; at the other, open its operators"), mark_range, 0, TIMELINE },
	{ { 'r' }, N_("Choose the ranks to stack"), choose_ranks, 0, TIMELINE },
	{ .help = N_("Sharing") },
	{ { 'y' }, N_("Copy the cell through the terminal (OSC 52)"), copy_cell },
	{ { 'Y' }, N_("Copy the row"), copy_row },
	{ { 'e' }, N_("Export the view as CSV, with its filter, order and columns"), export_view },

	{ .help = N_("The program") },
	{ { '?', F1 }, N_("Help on this view, then the keys"), show_help },
	{ { 'L' }, N_("Load what was too large to read unasked, or was cancelled"), load_all },
	{ { 'P' }, N_("Parse the unparsed captures with the vendor's tool, after showing the command"), parse },
	{ { 'R' }, N_("Scan and read the input again"), reload },
	{ { CONTROL('L') }, N_("Repaint"), repaint },
	{ { CONTROL('Z') }, N_("Suspend"), suspend },
	{ { CONTROL('C') }, N_("Cancel loading; quit when idle"), interrupt },
	{ { 'q' }, N_("Close this level; quit from the first screen"), close_level },
	{ { 'Q' }, N_("Quit"), quit },
};

const size_t binding_count = COUNT_OF(bindings);

const struct binding *binding_for(int key, enum shape shape)
{
	const struct binding *found = NULL;
	for (const struct binding *binding = bindings; binding < bindings + binding_count; binding++)
		for (size_t i = 0; i < BINDING_KEY_LIMIT; i++)
			if (binding->keys[i] == key && (binding->shapes ? binding->shapes & 1U << shape : !found))
				found = binding;
	return found;
}

static void add_key_name(struct buffer *out, int key)
{
	static const struct {
		int key;
		const char *name;
	} names[] = {
		{ ENTER, "Enter" },
		{ ESCAPE, "Esc" },
		{ BACKSPACE, "Backspace" },
		{ '\t', "Tab" },
		{ BACK_TAB, "Shift-Tab" },
		{ UP, "Up" },
		{ DOWN, "Down" },
		{ LEFT, "Left" },
		{ RIGHT, "Right" },
		{ PAGE_UP, "PgUp" },
		{ PAGE_DOWN, "PgDn" },
		{ HOME, "Home" },
		{ END, "End" },
		{ F1, "F1" },
		{ ' ', "Space" },
	};
	for (size_t i = 0; i < COUNT_OF(names); i++)
		if (names[i].key == key) {
			buffer_add(out, names[i].name);
			return;
		}
	buffer_format(out, key < ' ' ? "Ctrl-%c" : "%c", key < ' ' ? key + '@' : key);
}

void add_key_names(struct buffer *out, const struct binding *binding)
{
	for (size_t i = 0; i < BINDING_KEY_LIMIT && binding->keys[i]; i++) {
		buffer_add(out, i ? ", " : "");
		add_key_name(out, binding->keys[i]);
	}
}
