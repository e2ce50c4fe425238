/* What the formats ask of a report that has been built. */
#include "action/report.h"

const struct result *report_verdict(const struct report *report)
{
	return &report->sections.items[0].result;
}

const struct section *report_section(const struct report *report, enum section_role role)
{
	EACH(section, report->sections)
		if (section->role == role && section->result.rows.count)
			return section;

	return NULL;
}

static const struct table *table_with_role(const struct report *report, enum section_role role)
{
	const struct section *section = report_section(report, role);
	return section ? section->result.table : NULL;
}

const struct table *report_path(const struct report *report)
{
	return table_with_role(report, SECTION_PATH);
}

const struct section *report_runs(const struct report *report)
{
	EACH(section, report->sections)
		if (section->role == SECTION_RUNS)
			return section;

	return NULL;
}

void add_described_run(struct buffer *out, const struct report *report)
{
	if (report->described_run)
		buffer_format(out, _("What follows is about the newest, %s; --run picks another."),
			      report->described_run);
	else
		buffer_add(out, _("What follows is about all of them together; --run picks one."));
}

const char *report_job_summary(const struct report *report)
{
	const struct table *job = table_with_role(report, SECTION_JOB);

	return job ? table_text_at(job, 0, "summary") : NULL;
}

bool section_has_heading(const struct section *section)
{
	return section->role < SECTION_PATH && !section_repeats_parent(section);
}

bool section_repeats_parent(const struct section *section)
{
	const struct result *result = &section->result;
	if (section->role != SECTION_ROW || result->rows.count > 1)
		return false;
	if (!result->rows.count)
		return true;

	const char *key = table_cell(result->table, result->rows.items[0], 0).text;
	return !key;
}

void add_section_heading(struct buffer *out, const struct section *section)
{
	const struct result *result = &section->result;
	buffer_format(out, section->title_format ? section->title_format : "%s", section->title);
	if (result->table->coverage && !result_problem(result) && section->role != SECTION_ROW)
		buffer_format(out, " (%s)", result->table->coverage);
}

struct excerpt section_excerpt(const struct section *section, size_t most)
{
	const struct result *result = &section->result;
	return (struct excerpt){
		.view = section->view,
		.table = result->table,
		.rows = { .items = result->rows.items, .count = MIN(result->rows.count, most) },
		.columns = section->columns,
	};
}

const char *section_when_empty(const struct section *section)
{
	return section->result.table->when_empty ? section->result.table->when_empty : _("None.");
}

bool add_section_rest(struct buffer *out, const struct section *section, const struct excerpt *shown)
{
	size_t more = section->result.rows.count - shown->rows.count + section->result.folded;
	if (more)
		buffer_format(out, shown->rows.count ? _("and %zu more") : _("%zu smaller"), more);
	return more > 0;
}

void add_command_for_rest(struct buffer *out, const struct section *section)
{
	if (section->role != SECTION_ROW)
		buffer_format(out, _(": npuscope show %s%s"), section->view, section->result.folded ? " --all" : "");
}
