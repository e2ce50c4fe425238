#include "action/report_lead.h"

#include "output/cell_text.h"
#include "output/path_bar.h"

enum { PATH_ROWS_SHOWN = 10 };

void write_job_card(FILE *out, const struct report *report)
{
	fputs("<dl class=\"card\">", out);

	struct table *fields = row_as_fields(report_section(report, SECTION_JOB)->result.table, 0, false);
	for (size_t row = 0; row < fields->row_count; row++) {
		fprintf(out, "<div><dt>%s</dt><dd>", _(table_cell(fields, row, FIELD_LABEL).text));
		write_html_text(out, table_cell(fields, row, FIELD_VALUE).text);
		fputs("</dd></div>", out);
	}
	table_release(fields);

	fputs("</dl>\n", out);
}

/* Each segment has its label as a tooltip too, for those that the legend leaves out. */
static void write_path_bar(FILE *out, const struct path_bar *bar)
{
	const struct path_segment *end = bar->segments + bar->count;

	fputs("<p>", out);
	for (const struct path_segment *segment = bar->segments; segment < end && segment->named; segment++)
		fprintf(out, "<i class=\"swatch %s %s\"></i> %s %.0f%% &emsp;\n",
			palette[cause_colour(segment->cause)].name, path_cause_name(segment->cause),
			_(path_cause_name(segment->cause)), segment->share);

	fputs("</p>\n<div class=\"path\">", out);
	for (const struct path_segment *segment = bar->segments; segment < end; segment++)
		fprintf(out, "<i class=\"%s %s\" style=\"width:%.2f%%\" title=\"%s %.2f%%\"></i>",
			palette[cause_colour(segment->cause)].name, path_cause_name(segment->cause), segment->share,
			_(path_cause_name(segment->cause)), segment->share);
	fputs("</div>\n", out);
}

/* The findings that were replayed, in the order in which to fix them. */
static void write_plan(FILE *out, const struct section *findings)
{
	const struct table *table = findings->result.table;
	struct rows rows = rows_all(table);
	rows_sort(&rows, table, table_column(table, "order"), false);
	while (rows.count && table_integer_at(table, rows.items[rows.count - 1], "order") == NONE)
		rows.count--;

	if (rows.count) {
		fprintf(out, "<h2>%s</h2>\n", _("Plan"));
		write_html_rows(out,
				&(struct excerpt){ .view = "plan",
						   .table = table,
						   .rows = rows,
						   .columns = "order title stake_us step_after_us alone_us after" });
	}
	free(rows.items);
}

void write_path_and_plan(FILE *out, const struct report *report)
{
	struct path_bar bar = path_bar_of(report_path(report), INT16_MAX);
	fprintf(out, "<h2>%s</h2>\n", bar.title);
	write_path_bar(out, &bar);

	const struct section *largest = report_section(report, SECTION_PATH_ROWS);
	if (largest) {
		struct excerpt excerpt = section_excerpt(largest, PATH_ROWS_SHOWN);
		write_html(out, &excerpt);
	}

	const struct section *findings = report_section(report, SECTION_FINDINGS);
	if (findings)
		write_plan(out, findings);
}
