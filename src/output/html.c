/* Tables as HTML, and the page that holds them. */
#include <string.h>

#include "base/embedded.h"
#include "base/text.h"
#include "output/cell_text.h"
#include "output/output.h"
#include "output/palette.h"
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

/* Each colour is a class, for boxes and for shapes, and a variable. */
static void write_palette(FILE *out)
{
	for (enum colour colour = 0; colour < COLOUR_COUNT; colour++) {
		const char *name = palette[colour].name;
		fprintf(out, ":root { --%s: #%06x; } ", name, colour_rgb(colour));
		fprintf(out, ".%s { background-color: var(--%s); fill: var(--%s); }\n", name, name, name);
	}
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
	fputs("<style>\n", out);
	write_palette(out);
	fprintf(out, "%s</style></head><body>\n", embedded_report_css);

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
		enum colour colour = bar_colour(table, row, placed_column(table, placed), part);
		if (percent > 0)
			fprintf(out, "<i class=\"%s\" style=\"width:%.1f%%\"></i>", palette[colour].name, percent);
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
	} else if (table->shape == SHAPE_TREE && placed->column == TREE_NAME) {
		fprintf(out, "<td style=\"--depth:%" PRId64 "\">", table_cell(table, row, TREE_DEPTH).integer);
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

/* Sorting would tear a tree apart. */
static void write_title(FILE *out, const struct table *table, const struct column *column)
{
	fputs(column_aligns_right(column) ? "<th class=\"number\"" : "<th", out);
	write_between(out, " title=\"", translated_label(column->help), "\">");

	if (table->shape == SHAPE_TREE)
		write_html_text(out, translated_label(column->title));
	else if (*column->title)
		write_between(out, "<button>", _(column->title), "</button>");
	fputs("</th>", out);
}

/* Each row has a tbody to itself, so that its prose moves with it when sorted. */
static void write_row(FILE *out, const struct table *table, const struct layout *layout, size_t row, bool with_prose)
{
	fputs("<tbody><tr>", out);
	EACH(placed, layout->columns) {
		if (placed_column(table, placed)->unit == UNIT_BAR)
			write_bar(out, table, row, placed);
		else
			write_cell(out, table, row, placed);
	}
	fputs("</tr>", out);

	if (with_prose)
		write_prose(out, table, row, layout->columns.count);
	fputs("</tbody>\n", out);
}

static void write_table(FILE *out, const struct excerpt *excerpt, bool with_prose)
{
	const struct table *table = excerpt->table;
	struct layout layout = document_columns(excerpt);

	const char *style = table->shape == SHAPE_TREE ? "tree" : "rows";
	fprintf(out, "<div class=\"%s\"><table data-view=\"%s\">", with_prose ? "list" : style, excerpt->view);

	fputs("<thead><tr>", out);
	EACH(placed, layout.columns)
		write_title(out, table, placed_column(table, placed));
	fputs("</tr></thead>\n", out);

	for (size_t i = 0; i < excerpt->rows.count && !ferror(out); i++)
		write_row(out, table, &layout, excerpt->rows.items[i], with_prose);

	fputs("</table></div>\n", out);
	layout_free(&layout);
}

void write_html_rows(FILE *out, const struct excerpt *excerpt)
{
	write_table(out, excerpt, false);
}

void write_html_chart(FILE *out, const struct excerpt *excerpt)
{
	const struct table *table = excerpt->table;

	if (table->caption)
		write_between(out, "<p>", table->caption, "</p>\n");
	if (table->plot.x || table->flame)
		write_svg(out, excerpt);
}

void write_html(FILE *out, const struct excerpt *excerpt)
{
	write_html_chart(out, excerpt);
	write_table(out, excerpt, has_prose(excerpt->table));
}
