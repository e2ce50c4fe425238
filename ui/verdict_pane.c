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
	return sheet_ready(findings) ? MIN(findings->result.rows.count, (size_t)MAX(findings->area.height, 0)) : 0;
}

static void draw_finding(struct pen pen, const struct table *table, size_t row, bool selected)
{
	enum { STAKE_WIDTH = 8 };
	struct buffer stake = { 0 };
	double share = table_real_at(table, row, "stake_pct");
	pen_repeat(&pen, STYLE_ACCENT, selected ? pen.theme->glyphs->folded : " ", 1);
	if (isfinite(share))
		add_duration(&stake, table_integer_at(table, row, "stake_us"));
	/* The first has the largest stake; if it has none, the titles get the room. */
	if (isfinite(table_real_at(table, 0, "stake_pct"))) {
		pen_cell(&pen, selected ? STYLE_CURSOR : STYLE_WARNING, buffer_text(&stake), STAKE_WIDTH, ALIGN_RIGHT);
		pen_format(&pen, selected ? STYLE_CURSOR : STYLE_WARNING, isfinite(share) ? " %3.0f%%  " : "       ",
			   share);
	}
	pen_text(&pen, selected ? STYLE_CURSOR : STYLE_PLAIN, table_text_at(table, row, "title"));
	buffer_free(&stake);
}

static void draw_findings(const struct sheet *findings, size_t cursor, const struct showing *showing)
{
	const struct table *table = findings->result.table;
	size_t count = findings_in_sight(findings);
	for (size_t i = 0; i < count; i++)
		draw_finding(pen_at(showing->theme, findings->area, (int)i), table, findings->result.rows.items[i],
			     showing->focused && cursor == i + 1);
	struct pen pen = pen_at(showing->theme, findings->area, (int)count);
	if (findings->work)
		pen_format(&pen, STYLE_QUIET, " %s", _("Looking for findings..."));
	else if (table && table->deferred_bytes)
		pen_format(&pen, STYLE_QUIET, " %s",
			   _("Some data is too large to read unasked; L loads it for the findings."));
	else if (table && !count && table->outcome <= OUTCOME_NO_DATA)
		pen_format(&pen, STYLE_QUIET, " %s",
			   sheet_ready(findings) ? table->when_empty :
						   _("No findings, for no rule has its data; ! says what to capture."));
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
	return VERDICT_LINES + longer;
}

void draw_verdict_pane(struct sheet *verdict, struct sheet *findings, size_t cursor, struct box area,
		       const struct showing *showing)
{
	int own = count_verdict_lines(verdict, findings, area);
	findings->area = (struct box){ area.x, area.y + own, area.width, area.height - own };
	/* With neither, why there is no verdict gets all the room. */
	if (sheet_ready(verdict) || findings_in_sight(findings)) {
		draw_findings(findings, cursor, showing);
		area.height = MIN(area.height, own);
	}
	if (!sheet_ready(verdict)) {
		if (findings_in_sight(findings) && findings->result.table->caption) {
			struct pen last = pen_at(showing->theme, area, area.height - 1);
			pen_format(&last, STYLE_WARNING, " %s", findings->result.table->caption);
			area.height--;
		}
		draw_sheet(verdict, area, showing);
		return;
	}
	const struct table *table = verdict->result.table;
	struct buffer reasons = { 0 };
	verdict->area = area;
	add_reasons(&reasons, verdict, findings);
	draw_headline(pen_at(showing->theme, area, 0), table, showing->focused && !cursor);
	int lines = 1 + !isnan(table_real_at(table, 0, "free_pct"));
	if (lines > 1)
		draw_shares(pen_at(showing->theme, area, 1), table);
	draw_paragraph(showing->theme, (struct box){ area.x + 1, area.y + lines, area.width - 2, area.height - lines },
		       STYLE_QUIET, reasons.bytes);
	buffer_free(&reasons);
}
