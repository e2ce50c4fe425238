#include <math.h>
#include <string.h>

#include "action/report.h"
#include "base/number.h"
#include "base/path.h"
#include "output/cell_text.h"
#include "output/headline.h"

enum { INDENT = 2 };

static void flush(const struct page *page, struct buffer *text, int indent, int hang)
{
	write_paragraph(page, buffer_text(text), indent, hang);
	buffer_free(text);
}

static void write_verdict(const struct page *page, const struct table *table)
{
	struct buffer text = { 0 };
	buffer_format(&text, _("%s: %s"), _(table_text_at(table, 0, "title")), table_text_at(table, 0, "summary"));
	flush(page, &text, INDENT, INDENT);
	add_verdict_reasons(&text, table);
	flush(page, &text, INDENT, INDENT);

	if (isnan(table_real_at(table, 0, "free_pct")))
		return;
	static const struct column columns[] = {
		{ "part", N_("Part"), "", UNIT_TEXT },
		{ "share", N_("Average%"), "", UNIT_PERCENT },
		{ "rank", N_("Highest rank"), "", UNIT_ID },
		{ "highest", N_("In"), "", UNIT_PATH },
	};
	struct table *parts = table_new(SHAPE_ROWS);
	parts->root = table->root;
	table_add_columns(parts, columns, COUNT_OF(columns));
	for (enum part part = 0; part < PART_COUNT; part++) {
		double share = verdict_share(table, part);
		const char *highest = table_text_at(table, 0, table_format(parts, "max_%s", part_name(part)));
		char *output = path_parent(highest), *capture = path_parent(output);
		union cell *row = table_add_row(parts);
		row[0].text = part_label(part);
		row[1].real = share;
		if (table_integer_at(table, 0, "files") > 1 && share > 0) {
			row[2].integer =
				table_integer_at(table, 0, table_format(parts, "max_%s_rank", part_name(part)));
			row[3].text = strcmp(path_name(output), "ASCEND_PROFILER_OUTPUT") == 0 ?
					      table_text(parts, capture) :
					      highest;
		}
		free(output);
		free(capture);
	}
	struct excerpt excerpt = { .table = parts, .rows = rows_all(parts) };
	fputc('\n', page->out);
	write_text(page, &excerpt, INDENT);
	free(excerpt.rows.items);
	table_release(parts);
}

/* Counted by kind: a cluster has thousands. */
static void write_files(const struct page *page, const struct result *result)
{
	struct dictionary kinds = { 0 };
	size_t *counts = allocate(result->rows.count, sizeof(*counts));
	int64_t bytes = 0;
	for (size_t i = 0; i < result->rows.count; i++) {
		const char *kind = table_text_at(result->table, result->rows.items[i], "kind");
		counts[dictionary_add(&kinds, kind, strlen(kind))]++;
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
	const struct result *result = &section->result;
	struct excerpt excerpt = section_excerpt(section, section->shown);
	struct buffer text = { 0 };
	if (excerpt.rows.count)
		write_text(page, &excerpt, indent);
	else
		write_paragraph(page, section_when_empty(section), indent, 0);
	if (add_section_rest(&text, section, &excerpt)) {
		if (section->role != SECTION_ROW)
			buffer_format(&text, ": npuscope show %s%s", section->view, result->folded ? " --all" : "");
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

void write_report_text(const struct page *page, const struct report *report)
{
	struct buffer text = { 0 };
	buffer_format(&text, "%s: ", report->survey->title);
	add_input_summary(&text, report->survey, report->sections.items[0].result.table, page->glyphs);
	flush(page, &text, 0, INDENT);
	bool ratios = false;
	EACH(section, report->sections) {
		const struct result *result = &section->result;
		if (section->role != SECTION_ROW || section_tells_more(section)) {
			write_section(page, section);
			ratios |= section->role == SECTION_ROW &&
				  winning_column(result->table, result->rows.items[0]) != NO_COLUMN;
		}
		if (ratios && (section + 1 == report->sections.items + report->sections.count ||
			       section[1].role != SECTION_ROW)) {
			explain_ratios(page);
			ratios = false;
		}
	}
}
