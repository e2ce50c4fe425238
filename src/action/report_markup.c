/* The report as Markdown, or as one page of HTML. */
#include <math.h>

#include "action/report.h"
#include "model/splits.h"
#include "output/headline.h"

/* The rows of one table on a page. */
enum { PAGE_ROW_LIMIT = 2000 };

/* What goes before and after each sort of text. */
struct markup {
	const char *heading[2], *subheading[2], *verdict[3], *paragraph[2];
	void (*write_text)(FILE *out, const char *text);
	void (*write_table)(FILE *out, const struct excerpt *excerpt);
	size_t rows; /* of a table; 0 for as many as in text */
};

static const struct markup markdown = { { "\n## ", "\n" },
					{ "\n### ", "\n" },
					{ "\n**", "**: ", "\n" },
					{ "\n", "\n" },
					write_markdown_text,
					write_markdown,
					0 };
static const struct markup html = { { "<h2>", "</h2>\n" },
				    { "<h3>", "</h3>\n" },
				    { "<p class=\"verdict\"><b>", "</b>: ", "</p>\n" },
				    { "<p class=\"quiet\">", "</p>\n" },
				    write_html_text,
				    write_html,
				    PAGE_ROW_LIMIT };

/* Clears the text. */
static void put(FILE *out, const struct markup *markup, const char *const around[2], struct buffer *text)
{
	fputs(around[0], out);
	markup->write_text(out, buffer_text(text));
	fputs(around[1], out);
	buffer_free(text);
}

static void write_verdict(FILE *out, const struct markup *markup, const struct table *table)
{
	struct buffer text = { 0 };
	buffer_add(&text, _(table_text_at(table, 0, "title")));
	put(out, markup, markup->verdict, &text);
	markup->write_text(out, table_text_at(table, 0, "summary"));
	fputs(markup->verdict[2], out);
	for (enum part part = 0; part < PART_COUNT && !isnan(table_real_at(table, 0, "free_pct")); part++) {
		if (markup == &html)
			fprintf(out, "<i class=\"swatch part%d\"></i> %s %.2f%% &emsp;\n", part, part_label(part),
				verdict_share(table, part));
		else
			fprintf(out, "%s- %s: %.2f%%\n", part ? "" : "\n", part_label(part),
				verdict_share(table, part));
	}
	add_verdict_reasons(&text, table);
	put(out, markup, markup->paragraph, &text);
}

static void write_rows(FILE *out, const struct markup *markup, const struct section *section)
{
	struct excerpt excerpt = section_excerpt(section, markup->rows ? markup->rows : section->shown);
	struct buffer text = { 0 };
	if (excerpt.rows.count) {
		fputc('\n', out);
		markup->write_table(out, &excerpt);
	} else {
		buffer_add(&text, section_when_empty(section));
		put(out, markup, markup->paragraph, &text);
	}
	if (add_section_rest(&text, section, &excerpt))
		put(out, markup, markup->paragraph, &text);
}

static void write_sections(FILE *out, const struct markup *markup, const struct report *report)
{
	struct buffer text = { 0 };
	add_input_summary(&text, report->survey, report->sections.items[0].result.table, glyphs_for(true));
	put(out, markup, markup->paragraph, &text);
	EACH(section, report->sections) {
		const struct result *result = &section->result;
		if (section->role == SECTION_FILES || (section->role == SECTION_ROW && !section_tells_more(section)))
			continue;
		add_section_heading(&text, section);
		put(out, markup, section->role == SECTION_ROW ? markup->subheading : markup->heading, &text);
		if (result_problem(result)) {
			buffer_add(&text, result_problem(result));
			put(out, markup, markup->paragraph, &text);
		} else if (section->role == SECTION_VERDICT) {
			write_verdict(out, markup, result->table);
		} else {
			write_rows(out, markup, section);
		}
	}
}

void write_report_markdown(FILE *out, const struct report *report)
{
	fputs("# ", out);
	write_markdown_text(out, report->survey->title);
	fputc('\n', out);
	write_sections(out, &markdown, report);
}

void write_report_html(FILE *out, const struct report *report)
{
	write_html_start(out, report->survey->title);
	write_sections(out, &html, report);
	write_html_end(out, &report->notes);
}
