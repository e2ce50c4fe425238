/* Tables as HTML, and the page that holds them. */
#include <string.h>

#include "base/embedded.h"
#include "base/text.h"
#include "output/cell_text.h"
#include "output/output.h"
#include "output/shown_column.h"

void write_html_text(FILE *out, const char *text)
{
	struct buffer clean = { 0 };
	add_clean(&clean, text, CLEAN_CONTROLS);

	for (const char *at = buffer_text(&clean); *at; at++) {
		if (strchr("<>&\"'", *at))
			fprintf(out, "&#%d;", *at);
		else
			fputc(*at, out);
	}

	buffer_free(&clean);
}

/* Writes a text between two pieces of markup. */
static void write_between(FILE *out, const char *opening, const char *text, const char *closing)
{
	fputs(opening, out);
	write_html_text(out, text);
	fputs(closing, out);
}

void write_html_start(FILE *out, const char *title)
{
	fputs("<!doctype html>\n"
	      "<html><head><meta charset=\"utf-8\">"
	      "<meta name=\"viewport\" content=\"width=device-width\">\n"
	      "<meta http-equiv=\"Content-Security-Policy\" "
	      "content=\"default-src 'none'; style-src 'unsafe-inline'; script-src 'unsafe-inline'\">\n",
	      out);
	write_between(out, "<title>", title, " - npuscope</title>\n");
	fprintf(out, "<style>\n%s</style></head><body>\n", embedded_report_css);

	write_between(out, "<h1>", title, "</h1>\n");
}

static void write_note_list(FILE *out, const struct notes *notes)
{
	fprintf(out, "<h2>%s</h2>\n<ul class=\"notes\">\n", _("Notes"));

	EACH(note, notes->list) {
		fprintf(out, "<li>%s: ", _(severity_name(note->severity)));
		if (note->path)
			write_between(out, "", note->path, ": ");
		write_between(out, "", note->message, "</li>\n");
	}

	fputs("</ul>\n", out);
}

void write_html_end(FILE *out, const struct notes *notes)
{
	if (notes->list.count)
		write_note_list(out, notes);

	fprintf(out, "<script>\n%s</script></body></html>\n", embedded_report_js);
}

static void write_bar(FILE *out, const struct table *table, size_t row, const struct placed *placed)
{
	enum { STEPS = 1000 };
	int ends[BAR_PARTS];
	bar_ends(table, row, placed->column, placed->scale, STEPS, ends);

	fputs("<td class=\"bar\">", out);
	int start = 0;
	for (size_t part = 0; part < BAR_PARTS; part++) {
		double percent = 100.0 * (ends[part] - start) / STEPS;
		fprintf(out, "<i class=\"part%zu\" style=\"width:%.1f%%\"></i>", part, percent);
		start = ends[part];
	}
	fputs("</td>", out);
}

static void write_cell(FILE *out, const struct table *table, size_t row, const struct placed *placed)
{
	enum unit unit = placed_column(table, placed)->unit;
	struct buffer text = { 0 };

	/* A number carries its exact value, which the page sorts by. */
	if (unit_storage(unit) != STORED_TEXT && unit != UNIT_FLAG) {
		add_cell_exact(&text, unit, table_cell(table, row, placed->column));
		fprintf(out, "<td data-value=\"%s\">", buffer_text(&text));
		buffer_clear(&text);
	} else {
		fputs("<td>", out);
	}

	add_cell_text(&text, table, row, placed->column);
	if (winning_column(table, row) == placed->column)
		write_between(out, "<mark>", buffer_text(&text), "</mark>");
	else
		write_html_text(out, buffer_text(&text));

	fputs("</td>", out);
	buffer_free(&text);
}

static void write_prose(FILE *out, const struct table *table, size_t row, size_t column_count)
{
	struct table *prose = row_prose(table, row);

	fprintf(out, "<tr class=\"prose\"><td colspan=\"%zu\"><dl>", column_count);
	for (size_t line = 0; line < prose->row_count; line++) {
		fprintf(out, "<dt>%s</dt>", _(table_cell(prose, line, FIELD_LABEL).text));
		write_between(out, "<dd>", table_cell(prose, line, FIELD_VALUE).text, "</dd>");
	}
	fputs("</dl></td></tr>", out);

	table_release(prose);
}

static void write_title(FILE *out, const struct column *column)
{
	fputs(column_aligns_right(column) ? "<th class=\"number\"" : "<th", out);
	write_between(out, " title=\"", translated_label(column->help), "\">");

	if (*column->title)
		write_between(out, "<button>", _(column->title), "</button>");
	fputs("</th>", out);
}

/* Each row has a tbody to itself, so that its prose moves with it when sorted. */
static void write_row(FILE *out, const struct table *table, const struct layout *layout, size_t row)
{
	fputs("<tbody><tr>", out);
	EACH(placed, layout->columns) {
		if (placed_column(table, placed)->unit == UNIT_BAR)
			write_bar(out, table, row, placed);
		else
			write_cell(out, table, row, placed);
	}
	fputs("</tr>", out);

	if (has_prose(table))
		write_prose(out, table, row, layout->columns.count);
	fputs("</tbody>\n", out);
}

void write_html(FILE *out, const struct excerpt *excerpt)
{
	const struct table *table = excerpt->table;
	struct layout layout = document_columns(excerpt);

	if (table->caption)
		write_between(out, "<p>", table->caption, "</p>\n");
	if (table->plot.x && !table->plot.is_rank_map)
		write_svg(out, excerpt);

	const char *style = has_prose(table) ? "list" : "rows";
	fprintf(out, "<div class=\"%s\"><table data-view=\"%s\">", style, excerpt->view);

	fputs("<thead><tr>", out);
	EACH(placed, layout.columns)
		write_title(out, placed_column(table, placed));
	fputs("</tr></thead>\n", out);

	for (size_t i = 0; i < excerpt->rows.count && !ferror(out); i++)
		write_row(out, table, &layout, excerpt->rows.items[i]);

	fputs("</table></div>\n", out);
	layout_free(&layout);
}
