#include <string.h>

#include "base/embedded.h"
#include "base/text.h"
#include "output/cell_text.h"
#include "output/output.h"

void write_html_text(FILE *out, const char *text)
{
	struct buffer clean = { 0 };
	add_clean(&clean, text, CLEAN_CONTROLS);
	for (const char *at = buffer_text(&clean); *at; at++)
		if (strchr("<>&\"'", *at))
			fprintf(out, "&#%d;", *at);
		else
			fputc(*at, out);
	buffer_free(&clean);
}

void write_html_start(FILE *out, const char *title)
{
	fputs("<!doctype html>\n<html><head><meta charset=\"utf-8\"><meta name=\"viewport\" "
	      "content=\"width=device-width\">\n"
	      "<meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; style-src 'unsafe-inline'; "
	      "script-src 'unsafe-inline'\">\n<title>",
	      out);
	write_html_text(out, title);
	fprintf(out, " - npuscope</title>\n<style>\n%s</style></head><body>\n<h1>", embedded_report_css);
	write_html_text(out, title);
	fputs("</h1>\n", out);
}

void write_html_end(FILE *out, const struct notes *notes)
{
	if (notes->list.count)
		fprintf(out, "<h2>%s</h2>\n<ul class=\"notes\">\n", _("Notes"));
	EACH(note, notes->list) {
		fprintf(out, "<li>%s: ", _(severity_name(note->severity)));
		write_html_text(out, note->path ? note->path : "");
		fputs(note->path ? ": " : "", out);
		write_html_text(out, note->message);
		fputs("</li>\n", out);
	}
	fprintf(out, "%s<script>\n%s</script></body></html>\n", notes->list.count ? "</ul>\n" : "", embedded_report_js);
}

static void write_bar(FILE *out, const struct table *table, size_t row, const struct placed *placed)
{
	enum { STEPS = 1000 };
	int ends[BAR_PARTS];
	bar_ends(table, row, placed->column, placed->scale, STEPS, ends);
	fputs("<td class=\"bar\">", out);
	for (size_t part = 0; part < BAR_PARTS; part++)
		fprintf(out, "<i class=\"part%zu\" style=\"width:%.1f%%\"></i>", part,
			100.0 * (ends[part] - (part ? ends[part - 1] : 0)) / STEPS);
	fputs("</td>", out);
}

/* A number carries its exact value, which the page sorts by. */
static void write_cell(FILE *out, const struct table *table, size_t row, const struct placed *placed)
{
	const struct column *column = &table->columns.items[placed->column];
	struct buffer text = { 0 };
	fputs("<td", out);
	if (unit_storage(column->unit) != STORED_TEXT && column->unit != UNIT_FLAG) {
		add_cell_exact(&text, column->unit, table_cell(table, row, placed->column));
		fprintf(out, " data-value=\"%s\"", buffer_text(&text));
		buffer_clear(&text);
	}
	bool winner = winning_column(table, row) == placed->column;
	add_cell_text(&text, table, row, placed->column);
	fputs(winner ? "><mark>" : ">", out);
	write_html_text(out, buffer_text(&text));
	fputs(winner ? "</mark></td>" : "</td>", out);
	buffer_free(&text);
}

static void write_prose(FILE *out, const struct table *table, size_t row, size_t span)
{
	struct table *prose = row_prose(table, row);
	fprintf(out, "<tr class=\"prose\"><td colspan=\"%zu\"><dl>", span);
	for (size_t line = 0; line < prose->row_count; line++) {
		fprintf(out, "<dt>%s</dt><dd>", _(table_cell(prose, line, FIELD_LABEL).text));
		write_html_text(out, table_cell(prose, line, FIELD_VALUE).text);
		fputs("</dd>", out);
	}
	fputs("</dl></td></tr>", out);
	table_release(prose);
}

static void write_titles(FILE *out, const struct table *table, const struct layout *layout)
{
	fputs("<thead><tr>", out);
	EACH(placed, layout->columns) {
		const struct column *column = &table->columns.items[placed->column];
		fprintf(out, "<th%s title=\"", column_aligns_right(column) ? " class=\"number\"" : "");
		write_html_text(out, *column->help ? _(column->help) : "");
		fputs(*column->title ? "\"><button>" : "\">", out);
		write_html_text(out, *column->title ? _(column->title) : "");
		fputs(*column->title ? "</button></th>" : "</th>", out);
	}
	fputs("</tr></thead>\n", out);
}

/* Each row is a body of its own, so that its prose moves with it when sorted. */
void write_html(FILE *out, const struct excerpt *excerpt)
{
	const struct table *table = excerpt->table;
	struct layout layout = document_columns(excerpt);
	if (table->caption) {
		fputs("<p>", out);
		write_html_text(out, table->caption);
		fputs("</p>\n", out);
	}
	if (table->plot.x)
		write_svg(out, excerpt);
	fprintf(out, "<div class=\"%s\"><table data-view=\"%s\">", has_prose(table) ? "list" : "rows", excerpt->view);
	write_titles(out, table, &layout);
	for (size_t i = 0; i < excerpt->rows.count && !ferror(out); i++) {
		fputs("<tbody><tr>", out);
		EACH(placed, layout.columns)
			(table->columns.items[placed->column].unit == UNIT_BAR ? write_bar : write_cell)(
				out, table, excerpt->rows.items[i], placed);
		fputs("</tr>", out);
		if (has_prose(table))
			write_prose(out, table, excerpt->rows.items[i], layout.columns.count);
		fputs("</tbody>\n", out);
	}
	fputs("</table></div>\n", out);
	layout_free(&layout);
}
