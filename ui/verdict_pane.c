#include "ui/verdict_pane.h"

#include <math.h>

#include "base/number.h"
#include "base/text.h"
#include "output/headline.h"
#include "ui/panes.h"

static void draw_headline(struct pen pen, const struct table *table, bool selected)
{
	enum part part = verdict_part(table);
	pen_repeat(&pen, STYLE_ACCENT, selected ? pen.theme->glyphs->folded : " ", 1);
	pen_format(&pen, STYLE_BADGE + part, " %s ", _(table_text_at(table, 0, "title")));
	pen_format(&pen, STYLE_HEADING, " %s", table_text_at(table, 0, "summary"));
}

static void draw_shares(struct pen pen, const struct table *table)
{
	enum { MOST_BAR = 80 };
	double shares[PART_COUNT], sum = 0;

	pen.x++;
	for (enum part part = 0; part < PART_COUNT; part++) {
		shares[part] = verdict_share(table, part);
		pen_swatch(&pen, part);
		pen_format(&pen, STYLE_PLAIN, " %s %.2f%%  ", _(part_name(part)), shares[part]);
	}

	int width = MIN(pen.end - pen.x - 1, MOST_BAR), ends[BAR_PARTS];
	for (enum part part = 0; part < PART_COUNT; part++)
		ends[part] = (int)lround(MIN(sum += shares[part], 100) * width * EIGHTHS / 100);
	pen_bar(&pen, ends, width);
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

static void draw_finding(struct pen pen, const struct table *table, size_t row, bool selected)
{
	pen_repeat(&pen, STYLE_ACCENT, selected ? pen.theme->glyphs->folded : " ", 1);

	/* The first finding has the largest stake; if it has none, the titles get the room. */
	if (isfinite(table_real_at(table, 0, "stake_pct")))
		draw_stake(&pen, selected ? STYLE_CURSOR : STYLE_WARNING, table, row);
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
	}
}

static void add_reasons(struct buffer *out, const struct sheet *verdict, const struct sheet *findings)
{
	add_verdict_reasons(out, verdict->result.table);
	if (!sheet_ready(findings) || !findings->result.table->caption)
		return;

	start_sentence(out);
	buffer_add(out, findings->result.table->caption);
}

/* Reasons that are too long for their line take another, unless that leaves the findings none. */
static int count_verdict_lines(const struct sheet *verdict, const struct sheet *findings, struct box area)
{
	struct buffer reasons = { 0 };
	bool shares = sheet_ready(verdict) && !isnan(verdict_share(verdict->result.table, PART_FREE));
	if (shares)
		add_reasons(&reasons, verdict, findings);

	bool longer = text_width(buffer_text(&reasons)) > area.width - 2 && area.height > VERDICT_LINES + 1;
	buffer_free(&reasons);
	return longer ? VERDICT_LINES + 1 : VERDICT_LINES;
}

static void draw_verdict(const struct sheet *verdict, const struct sheet *findings, bool selected,
			 const struct theme *theme)
{
	const struct table *table = verdict->result.table;
	draw_headline(pen_at(theme, verdict->area, 0), table, selected);

	int lines = 1;
	if (!isnan(table_real_at(table, 0, "free_pct"))) {
		draw_shares(pen_at(theme, verdict->area, lines), table);
		lines++;
	}

	struct box below = inside_margins(verdict->area);
	take_top(&below, lines);
	struct buffer reasons = { 0 };
	add_reasons(&reasons, verdict, findings);
	draw_paragraph(theme, below, STYLE_QUIET, reasons.bytes);
	buffer_free(&reasons);
}

void draw_verdict_pane(struct sheet *verdict, struct sheet *findings, size_t cursor, struct box area,
		       const struct showing *showing)
{
	int verdict_lines = count_verdict_lines(verdict, findings, area);
	findings->area = area;
	take_top(&findings->area, verdict_lines);

	/* With neither a verdict nor findings, the reason for the lack gets all the room. */
	if (sheet_ready(verdict) || findings_in_sight(findings)) {
		draw_findings(findings, cursor, showing);
		area.height = MIN(area.height, verdict_lines);
	}

	if (sheet_ready(verdict)) {
		verdict->area = area;
		draw_verdict(verdict, findings, showing->focused && cursor == 0, showing->theme);
		return;
	}

	if (findings_in_sight(findings) && findings->result.table->caption) {
		struct pen last = pen_at(showing->theme, area, area.height - 1);
		pen_format(&last, STYLE_WARNING, " %s", findings->result.table->caption);
		area.height--;
	}
	draw_sheet(verdict, area, showing);
}
