#include "ui/verdict_pane.h"

#include <math.h>

#include "output/headline.h"

static void draw_headline(struct pen pen, const struct table *table, bool selected)
{
	enum part part = verdict_part(table);
	pen_repeat(&pen, STYLE_ACCENT, selected ? pen.theme->glyphs->folded : " ", 1);
	pen_format(&pen, STYLE_BADGE + part, " %s ", _(verdict_title(part)));
	pen_format(&pen, STYLE_HEADING, " %s", table_text_at(table, 0, "summary"));
}

static void draw_shares(struct pen pen, const struct table *table)
{
	enum { MOST_BAR = 80 };
	double shares[PART_COUNT], sum = 0;
	pen.x++;
	for (enum part part = 0; part < PART_COUNT; part++) {
		char *id = format_text("%s_pct", part_name(part));
		shares[part] = table_real_at(table, 0, id);
		free(id);
		pen_swatch(&pen, part);
		pen_format(&pen, STYLE_PLAIN, " %s %.2f%%  ", _(part_name(part)), shares[part]);
	}
	int width = MIN(pen.end - pen.x - 1, MOST_BAR), ends[BAR_PARTS];
	for (enum part part = 0; part < PART_COUNT; part++)
		ends[part] = (int)lround(MIN(sum += shares[part], 100) * width * EIGHTHS / 100);
	pen_bar(&pen, ends, width);
}

void draw_verdict_pane(struct sheet *verdict, struct box area, const struct showing *showing)
{
	if (!sheet_ready(verdict)) {
		draw_sheet(verdict, area, showing);
		return;
	}
	const struct table *table = verdict->result.table;
	struct buffer reasons = { 0 };
	verdict->area = area;
	add_verdict_reasons(&reasons, table);
	draw_headline(pen_at(showing->theme, area, 0), table, showing->focused);
	draw_shares(pen_at(showing->theme, area, 1), table);
	draw_paragraph(showing->theme, (struct box){ area.x + 1, area.y + 2, area.width - 2, area.height - 2 },
		       STYLE_QUIET, reasons.bytes);
	buffer_free(&reasons);
}
