#include "ui/screen.h"

#include "base/number.h"
#include "base/text.h"
#include "output/headline.h"
#include "ui/frame.h"
#include "ui/runs_screen.h"
#include "ui/status_line.h"
#include "ui/timeline_path.h"
#include "ui/verdict_pane.h"

/* Draws the text at the pen's right end, unless that would leave fewer than `kept` cells. */
static void draw_at_end(struct pen *pen, enum style style, const char *text, int kept)
{
	if (!*text || pen->end - pen->x - text_width(text) - 2 < kept)
		return;

	struct pen tail = pen_split_end(pen, text_width(text) + 2);
	pen_format(&tail, style, " %s ", text);
}

/* The style of the most severe note. */
static enum style notes_style(const struct notes *notes)
{
	enum style style = STYLE_QUIET;
	EACH(note, notes->list) {
		if (note->severity == SEVERITY_ERROR)
			return STYLE_BAD;
		if (note->severity == SEVERITY_WARNING)
			style = STYLE_WARNING;
	}
	return style;
}

static void draw_note_count(const struct explorer *explorer, struct pen *pen)
{
	struct notes notes = explorer_notes(explorer);
	size_t count = notes.list.count;

	if (count) {
		char *text = format_text(count == 1 ? _("! %zu note") : _("! %zu notes"), count);
		draw_at_end(pen, notes_style(&notes), text, 0);
		free(text);
	}
	notes_free(&notes);
}

/* The latest changes stay in sight when there is no room for all. */
static void draw_changes(const struct change_list *changes, struct pen *pen)
{
	if (!changes->count)
		return;

	struct buffer text = { 0 };
	buffer_format(&text, " %s", _("What if"));
	for (size_t i = 0; i < changes->count; i++)
		buffer_format(&text, "%s%s", i ? ", " : " ", changes->items[i]);
	buffer_add(&text, " ");

	int width = MIN(text_width(text.bytes), (pen->end - pen->x) * 3 / 4);
	struct pen tail = pen_split_end(pen, width);
	pen_cell(&tail, STYLE_MATCH, text.bytes, width, ALIGN_KEEP_END);
	buffer_free(&text);
}

static void draw_top_line(const struct explorer *explorer, struct pen pen)
{
	enum { TITLE_ROOM = 18 };
	const struct dataset *dataset = explorer->context.dataset;
	pen_text(&pen, STYLE_ACCENT, " npuscope  ");
	draw_note_count(explorer, &pen);
	draw_changes(&explorer->what_if.changes, &pen);

	struct buffer text = { 0 };
	for (size_t i = 0; i < NARROWING_COUNT && !runs_are_open(explorer); i++)
		if (explorer->narrowings[i].label)
			buffer_format(&text, text.length ? ", %s" : _(" only %s"), explorer->narrowings[i].label);

	if (text.length) {
		buffer_add(&text, " ");
		int most = (pen.end - pen.x) * 2 / 3;
		struct pen tail = pen_split_end(&pen, MIN(text_width(text.bytes), most));
		pen_text(&tail, STYLE_MATCH, text.bytes);
	} else if (dataset) {
		add_input_summary(&text, &dataset->survey, explorer->panes[PANE_VERDICT]->result.table,
				  explorer->theme.glyphs);
		draw_at_end(&pen, STYLE_PLAIN, buffer_text(&text), TITLE_ROOM);
	}

	pen_text(&pen, STYLE_HEADING, dataset ? dataset->survey.title : "");
	buffer_free(&text);
}

/* The most important fact is drawn first, since what has no room is left out. */
static void draw_facts(struct pen pen, const struct sheet *sheet, bool focused)
{
	const struct table *table = sheet->result.table;
	struct buffer text = { 0 };
	if (!sheet_ready(sheet))
		return;

	if (table->coverage) {
		buffer_format(&text, "%s%s", table->coverage, table->deferred_bytes ? _(", L loads all") : "");
		draw_at_end(&pen, STYLE_WARNING, text.bytes, 0);
	}

	buffer_clear(&text);
	if (sheet->result.folded) {
		buffer_format(&text, _("%zu folded, . shows"), sheet->result.folded);
		draw_at_end(&pen, STYLE_QUIET, text.bytes, 0);
	}

	buffer_clear(&text);
	if (sheet->filter) {
		buffer_format(&text, "\\%s", sheet->filter);
		draw_at_end(&pen, STYLE_MATCH, text.bytes, 0);
	}

	buffer_clear(&text);
	bool counts_rows = focused && table->shape == SHAPE_ROWS && !sheet->query.view->is_headline;
	if (counts_rows && sheet->result.rows.count) {
		add_grouped(&text, (int64_t)sheet->cursor + 1);
		buffer_add(&text, "/");
		add_grouped(&text, (int64_t)sheet->result.rows.count);
	}
	draw_at_end(&pen, STYLE_QUIET, buffer_text(&text), 0);
	buffer_free(&text);
}

static void draw_keys_in_use(struct pen *pen, const struct sheet *sheet)
{
	if (!sheet->query.group_by && !sheet->query.view->titled_with_keys)
		return;

	struct buffer names = { 0 };
	const char *keys = query_keys(&sheet->query);
	const char *id;
	for (size_t length; (length = next_item(&keys, &id));) {
		char *copy = format_text("%.*s", (int)length, id);
		const struct column *key = view_key(sheet->query.view, copy);
		buffer_separate(&names, ",");
		buffer_add(&names, key && !language_is_english() ? _(key->title) : copy);
		free(copy);
	}

	pen_format(pen, STYLE_QUIET, _("by %s "), buffer_text(&names));
	buffer_free(&names);
}

/* The context of is_chosen. */
struct pane_of {
	const struct explorer *explorer;
	enum pane pane;
};

static bool is_chosen(const void *context, size_t row)
{
	const struct pane_of *place = context;
	struct narrowing narrowing = narrowing_of(place->explorer, place->pane, row);
	return explorer_is_narrowed_by(place->explorer, &narrowing);
}

static enum frame_kind pane_frame_kind(const struct explorer *explorer, struct box box, int screen_width)
{
	if (explorer->places.boxed)
		return FRAME_BOX;
	return box.x + box.width < screen_width ? FRAME_RULE_AND_SIDE : FRAME_RULE;
}

/* The ranks and the steps may take turns in one place. Any other pane is returned as it is. */
static enum pane pane_sharing_place(enum pane pane)
{
	if (pane == PANE_RANKS)
		return PANE_STEPS;
	if (pane == PANE_STEPS)
		return PANE_RANKS;
	return pane;
}

static void draw_pane_title(const struct explorer *explorer, enum pane pane, struct pen pen)
{
	const struct sheet *sheet = explorer->panes[pane];
	bool focused = pane == explorer->wishes.focus;
	if (pane == PANE_PATH_ROWS) {
		pen_format(&pen, STYLE_HEADING, " K %s ", sheet->label);
		draw_facts(pen, sheet, false);
		return;
	}

	pen_format(&pen, focused ? STYLE_CURSOR : STYLE_HEADING, " %d %s ", pane, sheet->label);

	enum pane other = pane_sharing_place(pane);
	if (!explorer->places.of[other].width)
		pen_format(&pen, STYLE_QUIET, " %d %s ", other, explorer->panes[other]->label);

	if (focused && query_keys(&sheet->query))
		pen_repeat(&pen, STYLE_PLAIN, " ", 1);
	draw_keys_in_use(&pen, sheet);

	const struct sheet *findings = explorer->panes[PANE_FINDINGS];
	if (pane == PANE_VERDICT && sheet_ready(findings) && findings->result.table->row_count) {
		char *hint = format_text(_("F all findings (%zu)"), findings->result.table->row_count);
		draw_at_end(&pen, STYLE_QUIET, hint, 0);
		free(hint);
	}

	draw_facts(pen, sheet, focused);
}

static struct verdict_sheets verdict_sheets_of(const struct explorer *explorer)
{
	return (struct verdict_sheets){
		.verdict = explorer->panes[PANE_VERDICT],
		.findings = explorer->panes[PANE_FINDINGS],
		.path = explorer_wants_path(explorer) ? explorer->panes[PANE_PATH] : NULL,
	};
}

static void draw_pane(struct explorer *explorer, enum pane pane, int screen_width)
{
	bool focused = pane == explorer->wishes.focus;
	struct box box = focused ? explorer->preview.place.list : explorer->places.of[pane];
	if (!box.width || box_holds(explorer->preview.place.preview, box.x, box.y))
		return;

	enum frame_kind kind = pane_frame_kind(explorer, box, screen_width);
	struct frame frame = draw_frame(&explorer->theme, box, kind, focused);
	draw_pane_title(explorer, pane, frame.title);

	struct pane_of place = { .explorer = explorer, .pane = pane };
	struct showing showing = {
		.theme = &explorer->theme,
		.focused = focused,
		.brief = pane != PANE_VERDICT,
		.without_caption = pane == PANE_PATH_ROWS,
		.search = focused ? explorer->search : NULL,
		.is_chosen = is_chosen,
		.context = &place,
	};

	struct sheet *sheet = explorer->panes[pane];
	if (pane == PANE_VERDICT) {
		struct verdict_sheets sheets = verdict_sheets_of(explorer);
		explorer->finding = MIN(explorer->finding, findings_in_sight(sheets.findings));
		draw_verdict_pane(&sheets, explorer->finding, frame.inside, &showing);
	} else {
		draw_sheet(sheet, frame.inside, &showing);
	}
}

/* Adds the labels that lead from the focused pane to the open level, each cut to `label_width`. */
static void add_trail(struct buffer *out, const struct explorer *explorer, int label_width)
{
	const struct glyphs *glyphs = explorer->theme.glyphs;
	if (!runs_are_open(explorer))
		buffer_add(out, explorer->panes[explorer->wishes.focus]->label);

	EACH(level, explorer->levels) {
		struct buffer label = { 0 };
		add_clean(&label, (*level)->label, CLEAN_LINE);
		buffer_separate(out, glyphs->crumb);
		add_fitted(out, buffer_text(&label), label_width, glyphs->ellipsis,
			   name_keeps_end(buffer_text(&label)));
		buffer_free(&label);
	}
}

static void draw_trail(struct pen *pen, const struct explorer *explorer, int screen_width)
{
	enum { FACTS_ROOM = 24 };
	struct buffer trail = { 0 };
	add_trail(&trail, explorer, MAX(screen_width / 2 - 8, 1));

	pen_repeat(pen, STYLE_PLAIN, " ", 1);
	int room = pen->end - pen->x;
	int most = MAX(room - FACTS_ROOM, room / 2);
	pen_cell(pen, STYLE_ACCENT, trail.bytes, MIN(text_width(trail.bytes), most), ALIGN_KEEP_END);
	pen_repeat(pen, STYLE_PLAIN, " ", 1);
	buffer_free(&trail);
}

static void draw_level(struct explorer *explorer, struct box area)
{
	struct sheet *sheet = explorer_sheet(explorer);
	enum frame_kind kind = explorer->places.boxed ? FRAME_BOX : FRAME_RULE;
	struct frame frame = draw_frame(&explorer->theme, area, kind, true);
	draw_trail(&frame.title, explorer, area.width);
	draw_facts(frame.title, sheet, true);

	struct showing showing = {
		.theme = &explorer->theme,
		.focused = true,
		.search = explorer->search,
		.path = explorer_path(explorer),
	};
	draw_sheet(sheet, frame.inside, &showing);
}

static void draw_preview_sheet(struct explorer *explorer, struct sheet *sheet, struct box box)
{
	enum frame_kind kind = explorer->places.boxed || box.x ? FRAME_BOX : FRAME_RULE;
	struct frame frame = draw_frame(&explorer->theme, box, kind, false);

	struct buffer title = { 0 };
	add_clean(&title, sheet->label, CLEAN_LINE);
	bool names_view = sheet->fixed || starts_with(buffer_text(&title), _(sheet->query.view->title));
	if (!names_view)
		pen_format(&frame.title, STYLE_QUIET, " %s:", _(sheet->query.view->title));
	pen_format(&frame.title, STYLE_HEADING, " %s ", buffer_text(&title));
	draw_facts(frame.title, sheet, false);
	buffer_free(&title);

	const char *caption = sheet->result.table ? sheet->result.table->caption : NULL;
	struct showing showing = {
		.theme = &explorer->theme,
		.without_caption = text_equal(caption, explorer->preview.table->caption),
		.is_preview = true,
	};
	draw_sheet(sheet, frame.inside, &showing);
}

static void draw_preview(struct explorer *explorer)
{
	const struct preview *preview = &explorer->preview;
	if (!preview->place.preview.width || !preview->sheets.count)
		return;

	struct box_pair boxes = preview_boxes(preview);
	draw_preview_sheet(explorer, preview->sheets.items[0], boxes.first);
	if (boxes.second.width)
		draw_preview_sheet(explorer, preview->sheets.items[1], boxes.second);
}

/* All but the top line and the status line. */
static struct box main_area(struct box screen)
{
	return (struct box){ .y = 1, .width = screen.width, .height = screen.height - 2 };
}

/* The counts only grow, so that choosing a rank or filtering a pane moves no frame. */
static void count_rows_of_panes(struct explorer *explorer)
{
	enum { MOST_FILE_ROWS = 8 };
	struct pane_wishes *wishes = &explorer->wishes;
	struct sheet *const *panes = explorer->panes;

	size_t file_rows = MIN(sheet_line_count(panes[PANE_FILES]), MOST_FILE_ROWS);
	size_t split_rows = MAX(sheet_line_count(panes[PANE_RANKS]), sheet_line_count(panes[PANE_STEPS]));

	/* The files have no line of titles, so their first row takes its place. */
	wishes->upper_rows = MAX(wishes->upper_rows, split_rows);
	if (file_rows)
		wishes->upper_rows = MAX(wishes->upper_rows, file_rows - 1);
	wishes->finding_count = MAX(wishes->finding_count, sheet_line_count(panes[PANE_FINDINGS]));

	if (panes[PANE_OPERATORS]->result.table) {
		size_t rows = MAX(sheet_line_count(panes[PANE_OPERATORS]), sheet_line_count(panes[PANE_VALIDITY]));
		wishes->lower_rows = MAX(wishes->lower_rows, rows);
	}
}

void lay_out_screen(struct explorer *explorer)
{
	struct verdict_sheets sheets = verdict_sheets_of(explorer);
	explorer->wishes.added_verdict_lines = added_verdict_lines(&sheets);
	explorer->wishes.has_plan = caption_has_line(&sheets);
	explorer->wishes.has_path = path_has_line(&sheets);
	count_rows_of_panes(explorer);

	struct box area = main_area(whole_screen());
	explorer->places = place_panes(area, &explorer->wishes);
	explorer->preview.place = preview_place(explorer, area);
}

void draw_screen(struct explorer *explorer, bool busy)
{
	struct box screen = screen_begin();
	const struct theme *theme = &explorer->theme;
	if (screen.width < LEAST_WIDTH || screen.height < LEAST_HEIGHT) {
		draw_paragraph(theme, screen, STYLE_WARNING, _("Too small. Q quits."));
		screen_end(-1, 0);
		return;
	}

	draw_top_line(explorer, pen_at(theme, screen, 0));

	lay_out_screen(explorer);
	if (explorer->levels.count) {
		draw_level(explorer, explorer->preview.place.list);
	} else {
		for (enum pane pane = 0; pane < PANE_COUNT; pane++)
			draw_pane(explorer, pane, screen.width);
	}
	draw_preview(explorer);

	if (explorer->menu.accept)
		menu_draw(&explorer->menu, theme, screen);

	int last_line = screen.height - 1;
	int cursor_x = draw_status_line(explorer, pen_at(theme, screen, last_line), busy);
	screen_end(cursor_x, last_line);
}
