#include "ui/verdict_pane.h"

#include <math.h>
#include <string.h>

#include "base/number.h"
#include "base/text.h"
#include "output/headline.h"
#include "ui/panes.h"
#include "ui/path_marks.h"

static void draw_headline(struct pen pen, const struct table *table, bool selected)
{
	enum part part = verdict_part(table);
	pen_repeat(&pen, STYLE_ACCENT, selected ? pen.theme->glyphs->folded : " ", 1);
	pen_format(&pen, STYLE_BADGE + part_colour(part), " %s ", _(table_text_at(table, 0, "title")));
	pen_format(&pen, STYLE_HEADING, " %s", table_text_at(table, 0, "summary"));
}

static void draw_shares(struct pen pen, const struct table *table)
{
	enum { MOST_BAR = 80 };
	double shares[PART_COUNT];
	enum colour colours[PART_COUNT];

	pen.x++;
	for (enum part part = 0; part < PART_COUNT; part++) {
		shares[part] = verdict_share(table, part);
		colours[part] = part_colour(part);
		pen_swatch(&pen, part, colours[part]);
		pen_format(&pen, STYLE_PLAIN, " %s %.2f%%  ", _(part_name(part)), shares[part]);
	}

	int width = MIN(pen.end - pen.x - 1, MOST_BAR);
	int ends[BAR_PARTS];
	double sum = 0;
	for (enum part part = 0; part < PART_COUNT; part++) {
		sum += shares[part];
		ends[part] = (int)lround(MIN(sum, 100) * width * EIGHTHS / 100);
	}
	pen_bar(&pen, ends, colours, width);
}

size_t findings_in_sight(const struct sheet *findings)
{
	if (!sheet_ready(findings) || findings->area.height < 0)
		return 0;
	return MIN(findings->result.rows.count, (size_t)findings->area.height);
}

/* A finding without a stake gets blanks of the same width. */
static void draw_stake(struct pen *pen, enum style style, const struct table *table, size_t row)
{
	enum { STAKE_WIDTH = 8 };
	double share = table_real_at(table, row, "stake_pct");
	struct buffer stake = { 0 };
	if (isfinite(share))
		add_duration(&stake, table_integer_at(table, row, "stake_us"));

	pen_cell(pen, style, buffer_text(&stake), STAKE_WIDTH, ALIGN_RIGHT);
	pen_format(pen, style, isfinite(share) ? " %3.0f%%  " : "       ", share);
	buffer_free(&stake);
}

/* The bar is against the first finding's, in the colour of the part that the finding is about. */
static void draw_stake_bar(struct pen *pen, const struct table *table, size_t row)
{
	enum { BAR_WIDTH = 8, LEAST_TITLE_WIDTH = 80 };
	if (pen->end - pen->x < BAR_WIDTH + LEAST_TITLE_WIDTH)
		return;

	enum part area = 0;
	while (area < PART_COUNT && !text_equal(verdict_name(area), table_text_at(table, row, "area")))
		area++;

	double share = table_real_at(table, row, "stake_pct") / table_real_at(table, 0, "stake_pct");
	int end = isfinite(share) ? (int)ceil(CLAMP(share, 0, 1) * BAR_WIDTH * EIGHTHS) : 0;
	pen_bar(pen, (int[BAR_PARTS]){ end, end, end }, (enum colour[BAR_PARTS]){ part_colour(area) }, BAR_WIDTH);
	pen->x++;
}

static void draw_finding(struct pen pen, const struct table *table, size_t row, bool selected)
{
	pen_repeat(&pen, STYLE_ACCENT, selected ? pen.theme->glyphs->folded : " ", 1);

	/* The first finding has the largest stake; if it has none, the titles get the room. */
	if (isfinite(table_real_at(table, 0, "stake_pct"))) {
		draw_stake(&pen, selected ? STYLE_CURSOR : STYLE_HEADING, table, row);
		draw_stake_bar(&pen, table, row);
	}
	pen_text(&pen, selected ? STYLE_CURSOR : STYLE_PLAIN, table_text_at(table, row, "title"));
}

/* What to say below the findings, or NULL. */
static const char *findings_remark(const struct sheet *findings)
{
	const struct table *table = findings->result.table;
	if (findings->work)
		return _("Looking for findings...");
	if (!table)
		return NULL;
	if (table->deferred_bytes)
		return _("Some data is too large to read unasked; L loads it for the findings.");

	bool failed = table->outcome != OUTCOME_DONE && table->outcome != OUTCOME_NO_DATA;
	if (failed || findings_in_sight(findings))
		return NULL;
	if (!sheet_ready(findings))
		return _("No findings, for no rule has its data; ! says what to capture.");
	return table->when_empty;
}

/* Lines that the findings leave over get the advice of the one under the cursor, or else of the first. */
static void draw_advice(const struct sheet *findings, size_t count, size_t line, const struct theme *theme)
{
	enum { LEAST_LINES = 2 };
	struct box below = inside_margins(findings->area);
	take_top(&below, (int)count + 1);
	if (below.height < LEAST_LINES)
		return;

	const char *advice = table_text_at(findings->result.table, findings->result.rows.items[line], "advice");
	if (!advice)
		return;

	char *text = format_text(_("%s: %s"), line ? _("Advice") : _("First"), advice);
	draw_paragraph(theme, below, STYLE_GOOD, text);
	free(text);
}

static void draw_findings(const struct sheet *findings, size_t cursor, const struct showing *showing)
{
	size_t count = findings_in_sight(findings);
	for (size_t i = 0; i < count; i++) {
		struct pen pen = pen_at(showing->theme, findings->area, (int)i);
		bool selected = showing->focused && cursor == i + 1;
		draw_finding(pen, findings->result.table, findings->result.rows.items[i], selected);
	}

	const char *remark = findings_remark(findings);
	if (remark) {
		struct pen pen = pen_at(showing->theme, findings->area, (int)count);
		pen_format(&pen, STYLE_QUIET, " %s", remark);
	} else if (count) {
		draw_advice(findings, count, cursor ? cursor - 1 : 0, showing->theme);
	}
}

bool path_has_line(const struct verdict_sheets *sheets)
{
	if (!sheets->path || (sheets->verdict->result.table && !sheet_ready(sheets->verdict)))
		return false;

	const struct table *table = sheets->path->result.table;
	return !table || table->deferred_bytes || sheets->path->result.rows.count;
}

static const char *findings_caption(const struct sheet *findings)
{
	return sheet_ready(findings) ? findings->result.table->caption : NULL;
}

bool caption_has_line(const struct verdict_sheets *sheets)
{
	return sheet_ready(sheets->verdict) && findings_caption(sheets->findings);
}

int added_verdict_lines(const struct verdict_sheets *sheets)
{
	int lines = path_has_line(sheets) ? 1 : 0;
	return caption_has_line(sheets) ? lines + 1 : lines;
}

static void draw_path(struct pen pen, const struct sheet *path)
{
	if (path->result.rows.count) {
		draw_path_bar(pen, path->result.table);
		return;
	}

	bool loading = path->work || !path->result.table;
	pen_format(&pen, STYLE_QUIET, "%s  %s", _("Critical path"),
		   loading ? _("Loading...") : _("Too large to read unasked."));
}

/* Reasons that are too long for their line take another, unless that leaves too few for the findings. */
static int count_verdict_lines(const struct verdict_sheets *sheets, struct box area)
{
	const struct sheet *verdict = sheets->verdict;
	struct buffer reasons = { 0 };
	bool shares = sheet_ready(verdict) && !isnan(verdict_share(verdict->result.table, PART_FREE));
	if (shares)
		add_verdict_reasons(&reasons, verdict->result.table);

	int lines = VERDICT_LINES + added_verdict_lines(sheets);
	bool longer = text_width(buffer_text(&reasons)) > area.width - 2 && area.height > lines + 1;
	buffer_free(&reasons);
	return longer ? lines + 1 : lines;
}

/* A caption that is too long loses whole sentences, down to its first. */
static void draw_caption(struct pen pen, const char *caption)
{
	size_t length = strlen(caption);
	size_t fitting = text_prefix(caption, pen.end - pen.x);

	if (fitting < length)
		for (const char *stop = strstr(caption, ". "); stop && stop < caption + fitting;
		     stop = strstr(stop + 1, ". "))
			length = (size_t)(stop - caption) + 1;

	pen_format(&pen, STYLE_HEADING, "%.*s", (int)length, caption);
}

/* The path and the caption take the area's last lines, unless that would leave the reasons none. */
static void draw_added_lines(const struct verdict_sheets *sheets, struct box *area, const struct theme *theme)
{
	if (caption_has_line(sheets) && area->height > added_verdict_lines(sheets)) {
		draw_caption(pen_at(theme, *area, area->height - 1), findings_caption(sheets->findings));
		area->height--;
	}

	if (path_has_line(sheets) && area->height > 1) {
		draw_path(pen_at(theme, *area, area->height - 1), sheets->path);
		area->height--;
	}
}

static void draw_verdict(const struct verdict_sheets *sheets, bool selected, const struct theme *theme)
{
	const struct sheet *verdict = sheets->verdict;
	const struct table *table = verdict->result.table;
	draw_headline(pen_at(theme, verdict->area, 0), table, selected);

	int lines = 1;
	if (!isnan(table_real_at(table, 0, "free_pct"))) {
		draw_shares(pen_at(theme, verdict->area, lines), table);
		lines++;
	}

	struct box below = inside_margins(verdict->area);
	take_top(&below, lines);
	draw_added_lines(sheets, &below, theme);

	struct buffer reasons = { 0 };
	add_verdict_reasons(&reasons, table);
	draw_paragraph(theme, below, STYLE_QUIET, reasons.bytes);
	buffer_free(&reasons);
}

void draw_verdict_pane(const struct verdict_sheets *sheets, size_t cursor, struct box area,
		       const struct showing *showing)
{
	struct sheet *verdict = sheets->verdict;
	struct sheet *findings = sheets->findings;
	int verdict_lines = count_verdict_lines(sheets, area);
	findings->area = area;
	take_top(&findings->area, verdict_lines);

	/* With neither a verdict nor findings, the reason for the lack gets all the room. */
	if (sheet_ready(verdict) || findings_in_sight(findings)) {
		draw_findings(findings, cursor, showing);
		area.height = MIN(area.height, verdict_lines);
	}

	if (sheet_ready(verdict)) {
		verdict->area = area;
		draw_verdict(sheets, showing->focused && cursor == 0, showing->theme);
		return;
	}

	if (findings_in_sight(findings) && findings->result.table->caption) {
		struct pen last = pen_at(showing->theme, area, area.height - 1);
		pen_format(&last, STYLE_WARNING, " %s", findings->result.table->caption);
		area.height--;
	}
	draw_sheet(verdict, area, showing);
}
