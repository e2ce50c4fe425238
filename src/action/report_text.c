/* The report as plain text for a terminal. */
#include <math.h>
#include <string.h>

#include "action/report.h"
#include "base/number.h"
#include "base/path.h"
#include "base/text.h"
#include "output/cell_text.h"
#include "output/headline.h"
#include "output/path_bar.h"

enum { INDENT = 2 };

/* Writes the text as a paragraph, and leaves the buffer empty. */
static void flush(const struct page *page, struct buffer *text, int indent, int hang)
{
	write_paragraph(page, buffer_text(text), indent, hang);
	buffer_free(text);
}

/* The columns of the table of a step's parts. */
enum { COLUMN_PART, COLUMN_SHARE, COLUMN_HIGHEST_RANK, COLUMN_HIGHEST_PATH };

/* A file in a capture's output directory is named by its capture. The table keeps the text. */
static const char *capture_or_file(struct table *table, const char *path)
{
	char *directory = path_parent(path);
	char *capture = path_parent(directory);
	if (strcmp(path_name(directory), "ASCEND_PROFILER_OUTPUT") == 0)
		path = table_text(table, capture);

	free(directory);
	free(capture);
	return path;
}

static void add_part_row(struct table *parts, const struct table *verdict, enum part part)
{
	double share = verdict_share(verdict, part);
	union cell *row = table_add_row(parts);
	row[COLUMN_PART].text = part_label(part);
	row[COLUMN_SHARE].real = share;

	if (table_integer_at(verdict, 0, "files") > 1 && share > 0) {
		const char *rank_column = table_format(parts, "max_%s_rank", part_name(part));
		const char *path_column = table_format(parts, "max_%s", part_name(part));
		row[COLUMN_HIGHEST_RANK].integer = table_integer_at(verdict, 0, rank_column);
		row[COLUMN_HIGHEST_PATH].text = capture_or_file(parts, table_text_at(verdict, 0, path_column));
	}
}

static void write_parts(const struct page *page, const struct table *verdict)
{
	static const struct column columns[] = {
		[COLUMN_PART] = { .id = "part", .title = N_("Part"), .help = "", .unit = UNIT_TEXT },
		[COLUMN_SHARE] = { .id = "share", .title = N_("Average%"), .help = "", .unit = UNIT_PERCENT },
		[COLUMN_HIGHEST_RANK] = { .id = "rank", .title = N_("Highest rank"), .help = "", .unit = UNIT_ID },
		[COLUMN_HIGHEST_PATH] = { .id = "highest", .title = N_("In"), .help = "", .unit = UNIT_PATH },
	};

	struct table *parts = table_new(SHAPE_ROWS);
	parts->root = verdict->root;
	table_add_columns(parts, columns, COUNT_OF(columns));
	for (enum part part = 0; part < PART_COUNT; part++)
		add_part_row(parts, verdict, part);

	struct excerpt excerpt = { .table = parts, .rows = rows_all(parts) };
	fputc('\n', page->out);
	write_text(page, &excerpt, INDENT);
	free(excerpt.rows.items);
	table_release(parts);
}

static void write_verdict(const struct page *page, const struct table *table)
{
	struct buffer text = { 0 };
	buffer_format(&text, _("%s: %s"), _(table_text_at(table, 0, "title")), table_text_at(table, 0, "summary"));
	flush(page, &text, INDENT, INDENT);

	add_verdict_reasons(&text, table);
	flush(page, &text, INDENT, INDENT);

	if (!isnan(table_real_at(table, 0, "free_pct")))
		write_parts(page, table);
}

static void write_path(const struct page *page, const struct table *path)
{
	enum { WIDTH_WITHOUT_LIMIT = 100 };

	int width = MAX((page->width ? page->width : WIDTH_WITHOUT_LIMIT) - INDENT, 1);
	struct path_bar bar = path_bar_of(path, width);
	struct buffer line = { 0 };
	struct buffer fitted = { 0 };
	add_path_bar(&line, &bar, page->glyphs);
	add_fitted(&fitted, line.bytes, width, page->glyphs->ellipsis, false);
	fprintf(page->out, "\n%*s%s\n", INDENT, "", buffer_text(&fitted));
	buffer_free(&line);
	buffer_free(&fitted);

	write_paragraph(page, path->caption, INDENT, 0);
}

/* Files are counted by kind, because a cluster has thousands. */
static void write_files(const struct page *page, const struct result *result)
{
	struct dictionary kinds = { 0 };
	size_t *counts = allocate(result->rows.count, sizeof(*counts));
	int64_t bytes = 0;
	for (size_t i = 0; i < result->rows.count; i++) {
		const char *kind = table_text_at(result->table, result->rows.items[i], "kind");
		size_t number = dictionary_add(&kinds, kind, strlen(kind));
		counts[number]++;
		bytes += table_integer_at(result->table, result->rows.items[i], "bytes");
	}

	struct buffer text = { 0 };
	add_size(&text, bytes);
	for (size_t i = 0; i < kinds.keys.count; i++)
		buffer_format(&text, "%s %s (%zu)", i ? "," : ":", (const char *)dictionary_key(&kinds, i), counts[i]);
	flush(page, &text, INDENT, 0);

	free(counts);
	dictionary_free(&kinds);
}

static void write_rows(const struct page *page, const struct section *section, int indent)
{
	struct excerpt excerpt = section_excerpt(section, section->shown);
	struct buffer text = { 0 };

	if (excerpt.rows.count)
		write_text(page, &excerpt, indent);
	else
		write_paragraph(page, section_when_empty(section), indent, 0);

	if (add_section_rest(&text, section, &excerpt)) {
		add_command_for_rest(&text, section);
		flush(page, &text, indent, 0);
	}
}

static void write_section(const struct page *page, const struct section *section)
{
	const struct result *result = &section->result;
	int indent = section->role == SECTION_ROW ? INDENT : 0;

	struct buffer text = { 0 };
	fputc('\n', page->out);
	add_section_heading(&text, section);
	flush(page, &text, indent, 0);

	if (result_problem(result))
		write_paragraph(page, result_problem(result), indent + INDENT, 0);
	else if (section->role == SECTION_VERDICT)
		write_verdict(page, result->table);
	else if (section->role == SECTION_FILES)
		write_files(page, result);
	else
		write_rows(page, section, indent + INDENT);
}

static void explain_ratios(const struct page *page)
{
	fputc('\n', page->out);
	write_paragraph(page,
			_("Pipe ratios are busy shares of a kernel's time; * marks a row's largest. Cube core: MAC "
			  "matrix unit, "
			  "cScl scalar, MTE1 L1 to L0, cMTE2 loads, Fix results. Vector core: Vec vector unit, vScl "
			  "scalar, vMTE2 loads, MTE3 stores."),
			INDENT, 0);
}

/* Whether the section is an opened row that marks its largest pipe ratio. */
static bool shows_ratios(const struct section *section)
{
	const struct result *result = &section->result;
	return section->role == SECTION_ROW && winning_column(result->table, result->rows.items[0]) != NO_COLUMN;
}

static bool ends_chapter(const struct report *report, size_t index)
{
	size_t next = index + 1;
	return next == report->sections.count || report->sections.items[next].role != SECTION_ROW;
}

void write_report_text(const struct page *page, const struct report *report)
{
	struct buffer text = { 0 };
	buffer_format(&text, "%s: ", report->survey->title);
	add_input_summary(&text, report->survey, report_verdict(report)->table, page->glyphs);
	flush(page, &text, 0, INDENT);

	if (report_runs(report)) {
		write_section(page, report_runs(report));
		fputc('\n', page->out);
		add_described_run(&text, report);
		flush(page, &text, 0, 0);
	}

	if (report_job_summary(report)) {
		buffer_format(&text, _("Job: %s"), report_job_summary(report));
		flush(page, &text, 0, INDENT);
	}

	bool unexplained_ratios = false;
	for (size_t i = 0; i < report->sections.count; i++) {
		const struct section *section = &report->sections.items[i];
		if (section_has_heading(section)) {
			write_section(page, section);
			unexplained_ratios |= shows_ratios(section);
		}
		if (section->role == SECTION_VERDICT && report_path(report))
			write_path(page, report_path(report));

		if (unexplained_ratios && ends_chapter(report, i)) {
			explain_ratios(page);
			unexplained_ratios = false;
		}
	}
}
