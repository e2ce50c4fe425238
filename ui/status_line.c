#include "ui/status_line.h"

#include "action/parse.h"
#include "base/number.h"
#include "base/text.h"
#include "findings/findings.h"
#include "ui/widgets.h"

static void draw_progress(struct explorer *explorer, struct pen pen)
{
	enum { BAR_WIDTH = 20 };
	struct progress progress =
		explorer->context.dataset ? dataset_progress(explorer->context.dataset) : (struct progress){ 0 };
	pen_format(&pen, STYLE_ACCENT, " %s ",
		   explorer->scan ? _("Scanning") :
		   progress.total ? _("Reading") :
				    _("Working"));
	if (progress.total) {
		int end = (int)scale_rounded(progress.done, (int64_t)BAR_WIDTH * EIGHTHS, progress.total);
		struct buffer text = { 0 };
		pen_text(&pen, STYLE_QUIET, "[");
		pen_bar(&pen, (int[BAR_PARTS]){ end, end, end }, BAR_WIDTH);
		pen_text(&pen, STYLE_QUIET, "] ");
		add_size(&text, progress.done);
		buffer_add(&text, _(" of "));
		add_size(&text, progress.total);
		pen_format(&pen, STYLE_PLAIN, "%s ", text.bytes);
		buffer_free(&text);
	}
	pen_text(&pen, STYLE_QUIET, explorer->scan ? _(" Ctrl-C quits") : _(" Ctrl-C cancels"));
}

static void draw_hint(struct pen *pen, const char *key, const char *action)
{
	if (!action || pen->end - pen->x < text_width(key) + text_width(_(action)) + 3)
		return;
	pen_format(pen, STYLE_ACCENT, " %s", key);
	pen_format(pen, STYLE_PLAIN, " %s ", _(action));
}

static const char *enter_hint(const struct explorer *explorer, const struct sheet *sheet)
{
	if (!explorer->levels.count) {
		struct narrowing narrowing = narrowing_of(explorer, explorer->wishes.focus, sheet_row(sheet));
		bool file = sheet->result.table->shape == SHAPE_TREE &&
			    !tree_has_children(sheet->result.table, sheet_row(sheet));
		if (narrowing.label && !file && !explorer_is_narrowed_by(explorer, &narrowing))
			return N_("choose");
	}
	if (sheet->result.table->flame)
		return N_("zoom");
	return sheet->query.view->open_row || sheet->result.table->shape == SHAPE_ROWS ? N_("open") : NULL;
}

static void draw_hints(const struct explorer *explorer, struct pen pen)
{
	const struct sheet *sheet = explorer_sheet(explorer);
	bool nested = explorer->levels.count > 0, rows = sheet_row(sheet) != NO_ROW;
	bool headline = !nested && explorer->wishes.focus == PANE_VERDICT;
	bool narrowed = explorer->narrowings[NARROW_WHO].label || explorer->narrowings[NARROW_WHEN].label ||
			explorer->narrowings[NARROW_PHASE].label;
	bool job = headline && explorer->context.dataset && explorer->context.dataset->survey.family == FAMILY_JOB;
	bool serving = sheet->query.view == &iterations_view || sheet->query.view == &phases_view;
	struct pen tail = pen_split_end(&pen, text_width(_("help")) + text_width(_("quit")) + 8);
	draw_hint(&tail, "?", N_("help"));
	draw_hint(&tail, nested ? "Q" : "q", N_("quit"));
	draw_hint(&pen, "Enter", rows ? enter_hint(explorer, sheet) : NULL);
	draw_hint(&pen, "Esc", sheet->filter ? N_("clear") : nested ? N_("back") : narrowed ? N_("show all") : NULL);
	draw_hint(&pen, "P",
		  explorer->context.dataset && count_unparsed(explorer->context.dataset, &explorer->options->scope) ?
			  N_("parse") :
			  NULL);
	if (rows && sheet->result.table->shape == SHAPE_SPANS) {
		static const char *const hints[][2] = { { "w s", N_("zoom") }, { "a d", N_("pan") },
							{ "f", N_("flow") },   { "m", N_("mark") },
							{ "z", N_("fit") },    { "/", N_("search") },
							{ "r", N_("ranks") } };
		for (size_t i = 0; i < COUNT_OF(hints); i++)
			draw_hint(&pen, hints[i][0], hints[i][1]);
		return;
	}
	draw_hint(&pen, "Tab", sheet->chapter ? N_("next") : nested ? NULL : N_("pane"));
	const struct table *findings = explorer->panes[PANE_FINDINGS]->result.table;
	draw_hint(&pen, "I",
		  headline && findings && findings->source.context &&
				  ((const struct findings *)findings->source.context)->inferred ?
			  N_("phases") :
			  NULL);
	draw_hint(&pen, "c", job ? N_("compute") : NULL);
	draw_hint(&pen, "m", job ? N_("comm") : NULL);
	draw_hint(&pen, "b", job ? NC_("analysis", "host") : NULL);
	draw_hint(&pen, "}", sheet->query.view == &source_view ? N_("next hot") : NULL);
	draw_hint(&pen, ".", sheet->query.view == &diff_view && sheet->result.folded ? N_("all") : NULL);
	draw_hint(&pen, "x",
		  rows && (explorer->marked.label || sheet->query.view == &steps_view) ? N_("compare") : NULL);
	draw_hint(&pen, "T",
		  list_has("functions callers function-tree call-tree python-tree", sheet->query.view->name) ?
			  N_("flame") :
			  NULL);
	draw_hint(&pen, "s", rows && !headline && sheet->result.table->shape == SHAPE_ROWS ? N_("sort") : NULL);
	draw_hint(&pen, "p", query_keys(&sheet->query) ? N_("group") : NULL);
	draw_hint(&pen, "o", rows && (sheet->query.view == &durations_view || serving) ? N_("outliers") : NULL);
	draw_hint(&pen, "D", serving ? N_("phase") : NULL);
	draw_hint(&pen, "H",
		  rows && sheet->query.view->pick_calls && sheet->query.view != &durations_view ? N_("histogram") :
												  NULL);
	draw_hint(&pen, "t",
		  rows && !headline &&
				  (table_column(sheet->result.table, "rank") != NO_COLUMN ||
				   sheet->query.view == &cores_view) ?
			  N_("timeline") :
			  NULL);
	draw_hint(&pen, "/", rows && !headline ? N_("search") : NULL);
	draw_hint(&pen, "v", N_("views"));
	draw_hint(&pen, "f", rows && !headline && !sheet->result.table->flame ? N_("filter") : NULL);
	draw_hint(&pen, "i", rows ? N_("details") : NULL);
	draw_hint(&pen, "z", nested ? NULL : NC_("pane", "zoom"));
	draw_hint(&pen, "e", rows ? N_("export") : NULL);
}

int draw_status_line(struct explorer *explorer, struct pen pen, bool busy)
{
	const struct sheet *sheet = explorer_sheet(explorer);
	if (sheet->filter && sheet_ready(sheet) && !explorer->menu.accept) {
		struct buffer text = { 0 };
		add_grouped(&text, (int64_t)sheet->result.rows.count);
		buffer_add(&text, _(" of "));
		add_grouped(&text, (int64_t)sheet->result.table->row_count);
		struct pen tail = pen_split_end(&pen, text_width(text.bytes) + 2);
		pen_format(&tail, STYLE_WARNING, " %s", text.bytes);
		buffer_free(&text);
	}
	if (explorer->prompt.listener)
		return prompt_draw(&explorer->prompt, pen);
	if (explorer->menu.accept)
		pen_format(&pen, STYLE_PLAIN, " %s", explorer->menu.hint);
	else if (explorer->message.length)
		pen_format(&pen, explorer->message_style, " %s", explorer->message.bytes);
	else if (busy)
		draw_progress(explorer, pen);
	else
		draw_hints(explorer, pen);
	return -1;
}
