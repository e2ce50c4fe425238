/* The report as Markdown, or as one page of HTML. */
#include <math.h>

#include "action/report.h"
#include "action/report_lead.h"
#include "model/splits.h"
#include "output/headline.h"
#include "output/path_bar.h"

/* The rows of one table on a page. */
enum { PAGE_ROW_LIMIT = 2000 };

/* The cells that the line of the critical path is fitted to. */
enum { PATH_WIDTH = 100 };

/* What goes before and after a piece of text. */
struct tags {
	const char *open, *close;
};

/* How a markup language writes each part of a report. */
struct markup {
	struct tags heading, subheading, paragraph;
	struct tags verdict_title, verdict_summary;
	void (*write_text)(FILE *out, const char *text);
	void (*write_shares)(FILE *out, const struct table *verdict);
	void (*write_job)(FILE *out, const struct report *report);
	void (*write_path)(FILE *out, const struct report *report);
	void (*write_table)(FILE *out, const struct excerpt *excerpt);
	void (*write_chart)(FILE *out, const struct excerpt *excerpt); /* NULL if it has only tables */
	size_t row_limit; /* of a table; 0 for as many as in text */
};

static void write_markdown_shares(FILE *out, const struct table *verdict)
{
	fputc('\n', out);
	for (enum part part = 0; part < PART_COUNT; part++)
		fprintf(out, "- %s: %.2f%%\n", part_label(part), verdict_share(verdict, part));
}

static void write_html_shares(FILE *out, const struct table *verdict)
{
	for (enum part part = 0; part < PART_COUNT; part++)
		fprintf(out, "<i class=\"swatch %s\"></i> %s %.2f%% &emsp;\n", palette[part_colour(part)].name,
			part_label(part), verdict_share(verdict, part));
}

static void write_markdown_job(FILE *out, const struct report *report)
{
	fputc('\n', out);
	char *line = format_text(_("Job: %s"), report_job_summary(report));
	write_markdown_text(out, line);
	free(line);
	fputc('\n', out);
}

static void write_markdown_path(FILE *out, const struct report *report)
{
	struct path_bar bar = path_bar_of(report_path(report), PATH_WIDTH);
	struct buffer line = { 0 };
	add_path_bar(&line, &bar, glyphs_for(true));
	fprintf(out, "\n    %s\n\n", buffer_text(&line));
	buffer_free(&line);

	write_markdown_text(out, report_path(report)->caption);
	fputc('\n', out);
}

static const struct markup markdown = {
	.heading = { .open = "\n## ", .close = "\n" },
	.subheading = { .open = "\n### ", .close = "\n" },
	.paragraph = { .open = "\n", .close = "\n" },
	.verdict_title = { .open = "\n**", .close = "**" },
	.verdict_summary = { .open = ": ", .close = "\n" },
	.write_text = write_markdown_text,
	.write_shares = write_markdown_shares,
	.write_job = write_markdown_job,
	.write_path = write_markdown_path,
	.write_table = write_markdown,
};

static const struct markup html = {
	.heading = { .open = "<h2>", .close = "</h2>\n" },
	.subheading = { .open = "<h3>", .close = "</h3>\n" },
	.paragraph = { .open = "<p class=\"quiet\">", .close = "</p>\n" },
	.verdict_title = { .open = "<p class=\"verdict\"><b>", .close = "</b>" },
	.verdict_summary = { .open = ": ", .close = "</p>\n" },
	.write_text = write_html_text,
	.write_shares = write_html_shares,
	.write_job = write_job_card,
	.write_path = write_path_and_plan,
	.write_table = write_html,
	.write_chart = write_html_chart,
	.row_limit = PAGE_ROW_LIMIT,
};

static void write_tagged(FILE *out, const struct markup *markup, struct tags tags, const char *text)
{
	fputs(tags.open, out);
	markup->write_text(out, text);
	fputs(tags.close, out);
}

static void write_verdict(FILE *out, const struct markup *markup, const struct table *table)
{
	write_tagged(out, markup, markup->verdict_title, _(table_text_at(table, 0, "title")));
	write_tagged(out, markup, markup->verdict_summary, table_text_at(table, 0, "summary"));
	if (!isnan(table_real_at(table, 0, "free_pct")))
		markup->write_shares(out, table);

	struct buffer reasons = { 0 };
	add_verdict_reasons(&reasons, table);
	write_tagged(out, markup, markup->paragraph, buffer_text(&reasons));
	buffer_free(&reasons);
}

static void write_rows(FILE *out, const struct markup *markup, const struct section *section)
{
	size_t most = markup->row_limit ? markup->row_limit : section->shown;
	struct excerpt excerpt = section_excerpt(section, most);
	if (excerpt.rows.count) {
		fputc('\n', out);
		markup->write_table(out, &excerpt);
	} else {
		if (section->result.table->caption)
			write_tagged(out, markup, markup->paragraph, section->result.table->caption);
		write_tagged(out, markup, markup->paragraph, section_when_empty(section));
	}

	struct buffer rest = { 0 };
	if (add_section_rest(&rest, section, &excerpt)) {
		add_command_for_rest(&rest, section);
		write_tagged(out, markup, markup->paragraph, buffer_text(&rest));
	}
	buffer_free(&rest);
}

static void write_section(FILE *out, const struct markup *markup, const struct section *section)
{
	struct tags tags = section->role == SECTION_ROW ? markup->subheading : markup->heading;
	struct buffer heading = { 0 };
	add_section_heading(&heading, section);
	write_tagged(out, markup, tags, buffer_text(&heading));
	buffer_free(&heading);

	const char *problem = result_problem(&section->result);
	if (problem)
		write_tagged(out, markup, markup->paragraph, problem);
	else if (section->role == SECTION_VERDICT)
		write_verdict(out, markup, section->result.table);
	else if (section->is_chart && markup->write_chart)
		markup->write_chart(out, &(struct excerpt){ .view = section->view,
							    .table = section->result.table,
							    .rows = section->result.rows });
	else
		write_rows(out, markup, section);
}

static void write_sections(FILE *out, const struct markup *markup, const struct report *report)
{
	struct buffer summary = { 0 };
	add_input_summary(&summary, report->survey, report_verdict(report)->table, glyphs_for(true));
	write_tagged(out, markup, markup->paragraph, buffer_text(&summary));

	if (report_runs(report)) {
		write_section(out, markup, report_runs(report));
		buffer_clear(&summary);
		add_described_run(&summary, report);
		write_tagged(out, markup, markup->paragraph, buffer_text(&summary));
	}

	buffer_free(&summary);

	if (report_job_summary(report))
		markup->write_job(out, report);

	EACH(section, report->sections) {
		if (section->role != SECTION_FILES && section_has_heading(section))
			write_section(out, markup, section);
		if (section->role == SECTION_VERDICT && report_path(report))
			markup->write_path(out, report);
	}
}

void write_report_markdown(FILE *out, const struct report *report)
{
	fputs("# ", out);
	write_markdown_text(out, report->survey->title);
	fputc('\n', out);
	write_sections(out, &markdown, report);
	write_markdown_notes(out, &report->notes);
}

void write_report_html(FILE *out, const struct report *report)
{
	write_html_start(out, report->survey->title);
	write_sections(out, &html, report);
	write_html_end(out, &report->notes);
}
