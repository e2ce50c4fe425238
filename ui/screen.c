#include "ui/screen.h"

#include "base/number.h"
#include "base/text.h"
#include "output/headline.h"
#include "ui/frame.h"
#include "ui/status_line.h"
#include "ui/verdict_pane.h"

static void draw_at_end(struct pen *pen, enum style style, const char *text, int kept)
{
	if (!*text || pen->end - pen->x - text_width(text) - 2 < kept)
		return;
	struct pen tail = pen_split_end(pen, text_width(text) + 2);
	pen_format(&tail, style, " %s ", text);
}

static void draw_note_count(const struct explorer *explorer, struct pen *pen)
{
	struct notes notes = explorer_notes(explorer);
	enum severity worst = SEVERITY_INFO;
	EACH(note, notes.list)
		worst = MAX(worst, note->severity);
	char *text = format_text(notes.list.count == 1 ? _("! %zu note") : _("! %zu notes"), notes.list.count);
	if (notes.list.count)
		draw_at_end(pen,
			    worst == SEVERITY_INFO    ? STYLE_QUIET :
			    worst == SEVERITY_WARNING ? STYLE_WARNING :
							STYLE_BAD,
			    text, 0);
	free(text);
	notes_free(&notes);
}

static void draw_top_line(const struct explorer *explorer, struct pen pen)
{
	enum { TITLE_ROOM = 18 };
	const struct dataset *dataset = explorer->context.dataset;
	struct buffer text = { 0 };
	pen_text(&pen, STYLE_ACCENT, " npuscope  ");
	draw_note_count(explorer, &pen);
	for (size_t i = 0; i < NARROWING_COUNT; i++)
		if (explorer->narrowings[i].label)
			buffer_format(&text, text.length ? ", %s" : _(" only %s"), explorer->narrowings[i].label);
	if (text.length) {
		buffer_add(&text, " ");
		struct pen tail = pen_split_end(&pen, MIN(text_width(text.bytes), (pen.end - pen.x) * 2 / 3));
		pen_text(&tail, STYLE_MATCH, text.bytes);
	} else if (dataset) {
		add_input_summary(&text, &dataset->survey, explorer->panes[PANE_VERDICT]->result.table,
				  explorer->theme.glyphs);
		draw_at_end(&pen, STYLE_PLAIN, buffer_text(&text), TITLE_ROOM);
	}
	pen_text(&pen, STYLE_HEADING, dataset ? dataset->survey.title : "");
	buffer_free(&text);
}

/* Most important first, since what has no room is left out. */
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
	if (focused && table->shape == SHAPE_ROWS && !sheet->query.view->is_headline && sheet->result.rows.count) {
		add_grouped(&text, (int64_t)sheet->cursor + 1);
		buffer_add(&text, "/");
		add_grouped(&text, (int64_t)sheet->result.rows.count);
	}
	draw_at_end(&pen, STYLE_QUIET, buffer_text(&text), 0);
	buffer_free(&text);
}

static void draw_keys_in_use(struct pen *pen, const struct sheet *sheet)
{
	if (sheet->query.group_by || sheet->query.view->titled_with_keys)
		pen_format(pen, STYLE_QUIET, _("by %s "), query_keys(&sheet->query));
}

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

static void draw_pane(struct explorer *explorer, enum pane pane, int screen_width)
{
	struct sheet *sheet = explorer->panes[pane];
	struct box box = explorer->places.of[pane];
	bool focused = pane == explorer->wishes.focus;
	enum frame_kind kind = explorer->places.boxed		? FRAME_BOX :
			       box.x + box.width < screen_width ? FRAME_RULE_AND_SIDE :
								  FRAME_RULE;
	struct frame frame = draw_frame(&explorer->theme, box, kind, focused);
	enum pane other = pane == PANE_RANKS ? PANE_STEPS : pane == PANE_STEPS ? PANE_RANKS : pane;
	pen_format(&frame.title, focused ? STYLE_CURSOR : STYLE_HEADING, " %d %s ", pane, sheet->label);
	if (!explorer->places.of[other].width)
		pen_format(&frame.title, STYLE_QUIET, " %d %s ", other, explorer->panes[other]->label);
	pen_repeat(&frame.title, STYLE_PLAIN, " ", focused && query_keys(&sheet->query));
	draw_keys_in_use(&frame.title, sheet);
	const struct sheet *findings = explorer->panes[PANE_FINDINGS];
	if (pane == PANE_VERDICT && sheet_ready(findings) && findings->result.table->row_count) {
		char *hint = format_text(_("F all findings (%zu)"), findings->result.table->row_count);
		draw_at_end(&frame.title, STYLE_QUIET, hint, 0);
		free(hint);
	}
	draw_facts(frame.title, sheet, focused);
	struct showing showing = { &explorer->theme,
				   focused,
				   pane != PANE_VERDICT,
				   focused ? explorer->search : NULL,
				   is_chosen,
				   &(struct pane_of){ explorer, pane } };
	if (pane == PANE_VERDICT)
		draw_verdict_pane(sheet, explorer->panes[PANE_FINDINGS],
				  explorer->finding = MIN(explorer->finding, findings_in_sight(findings)), frame.inside,
				  &showing);
	else
		draw_sheet(sheet, frame.inside, &showing);
}

static void draw_level(struct explorer *explorer, struct box area)
{
	enum { FACTS_ROOM = 24 };
	struct sheet *sheet = explorer_sheet(explorer);
	struct frame frame = draw_frame(&explorer->theme, area, explorer->places.boxed ? FRAME_BOX : FRAME_RULE, true);
	struct buffer trail = { 0 };
	buffer_add(&trail, explorer->panes[explorer->wishes.focus]->label);
	EACH(level, explorer->levels) {
		struct buffer label = { 0 };
		add_clean(&label, (*level)->label, CLEAN_LINE);
		buffer_add(&trail, explorer->theme.glyphs->crumb);
		add_fitted(&trail, buffer_text(&label), MAX(area.width / 2 - 8, 1), explorer->theme.glyphs->ellipsis,
			   false);
		buffer_free(&label);
	}
	pen_repeat(&frame.title, STYLE_PLAIN, " ", 1);
	int room = frame.title.end - frame.title.x;
	pen_cell(&frame.title, STYLE_ACCENT, trail.bytes,
		 MIN(text_width(trail.bytes), MAX(room - FACTS_ROOM, room / 2)), ALIGN_KEEP_END);
	pen_repeat(&frame.title, STYLE_PLAIN, " ", 1);
	draw_facts(frame.title, sheet, true);
	draw_sheet(sheet, frame.inside, &(struct showing){ &explorer->theme, true, false, explorer->search });
	buffer_free(&trail);
}

void draw_screen(struct explorer *explorer, bool busy)
{
	struct box screen = screen_begin(), area = { 0, 1, screen.width, screen.height - 2 };
	const struct theme *theme = &explorer->theme;
	if (screen.width < LEAST_WIDTH || screen.height < LEAST_HEIGHT) {
		draw_paragraph(theme, screen, STYLE_WARNING, _("Too small. Q quits."));
		screen_end(-1, 0);
		return;
	}
	draw_top_line(explorer, pen_at(theme, screen, 0));
	explorer->places = place_panes(area, &explorer->wishes);
	if (explorer->levels.count)
		draw_level(explorer, area);
	for (enum pane pane = 0; !explorer->levels.count && pane < PANE_COUNT; pane++)
		if (explorer->places.of[pane].width)
			draw_pane(explorer, pane, screen.width);
	if (explorer->menu.accept)
		menu_draw(&explorer->menu, theme, screen);
	screen_end(draw_status_line(explorer, pen_at(theme, screen, screen.height - 1), busy), screen.height - 1);
}
