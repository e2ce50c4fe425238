#include "action/report.h"

#include "base/text.h"
#include "view/drill.h"
#include "view/ratio_columns.h"
#include "view/topics.h"

enum { DEFAULT_TOP = 5, SHARES_SHOWN = 32 };

static const struct result *add_section(struct report *report, const struct report_request *request,
					struct section section, struct query query)
{
	section.view = query.view->name;
	section.result = query_run(&query, request->context, NULL);
	notes_append(&report->notes, &section.result.table->notes);
	VECTOR_PUSH(report->sections, section);
	return &report->sections.items[report->sections.count - 1].result;
}

static bool add_chapter(struct report *report, const struct report_request *request, const struct topic *topic,
			const struct chapter *chapter)
{
	size_t opened = request->top ? request->top : DEFAULT_TOP,
	       shown = chapter->whole && !request->top ? SIZE_MAX : opened;
	struct query query = chapter_query(topic, chapter, &request->scope);
	query.top = request->top;
	struct result result = *add_section(
		report, request,
		(struct section){ SECTION_CHAPTER, .title = _(chapter->title), chapter->columns, .shown = shown },
		query);
	if (chapter->optional && result_outcome(&result) == OUTCOME_NO_DATA) {
		result_free(&report->sections.items[--report->sections.count].result);
		return false;
	}
	for (size_t i = 0; chapter->columns_of_rows && i < MIN(result.rows.count, opened); i++) {
		struct drill drill =
			drill_start(&query, result.table, result.rows.items[i], request->context->dataset->pool);
		if (!query.view->open_row(&drill) || drill.next.view != query.view)
			continue;
		drill.next.top = request->top;
		add_section(report, request,
			    (struct section){ SECTION_ROW, .title = drill.label, chapter->columns_of_rows,
					      .shown = opened, .title_format = _(chapter->row_title) },
			    drill.next);
	}
	return result.rows.count > 0;
}

/* `called_for` is the verdict's own, or NULL. */
static bool is_wanted(const struct report_request *request, const struct topic *called_for, size_t topic)
{
	enum family family = request->context->dataset->survey.family;
	/* Beside a job, the host analysis has the CPU's chapters. */
	if (text_equal(request->analysis, "all"))
		return topic != TOPIC_CPU || family == FAMILY_HOST;
	if (request->analysis)
		return text_equal(request->analysis, topics[topic].name);
	if (family != FAMILY_JOB)
		return &topics[topic] == topic_of_family(family);
	return topic == TOPIC_INFERENCE || &topics[topic] == (called_for ? called_for : &topics[PART_COMPUTING]);
}

/* A table that a page draws from, whichever chapters it has. */
struct figure {
	const struct view *view;
	const char *title, *columns;
	const char *group_by; /* NULL for the view's default */
};

/* No chapter regroups its view, so none can stand in for a figure that does. */
static bool has_figure(const struct report *report, const struct figure *figure)
{
	if (figure->group_by)
		return false;

	EACH(section, report->sections)
		if (text_equal(section->view, figure->view->name))
			return true;
	return false;
}

static void add_figure(struct report *report, const struct report_request *request, const struct figure *figure)
{
	struct section section = { .role = SECTION_CHAPTER, .title = _(figure->title), .columns = figure->columns };
	struct query query = {
		.view = figure->view,
		.scope = request->scope,
		.group_by = figure->group_by,
		.top = request->top,
	};

	const struct result *result = add_section(report, request, section, query);
	if (result->rows.count)
		return;

	report->sections.count--;
	result_free(&report->sections.items[report->sections.count].result);
}

static void add_figures(struct report *report, const struct report_request *request)
{
	static const struct figure figures[] = {
		{ .view = &operators_view,
		  .title = N_("Operators by type and shapes"),
		  .columns = "type shapes calls total_us share_pct mean_us bound " PIPE_RATIOS,
		  .group_by = "type,shapes" },
		{ .view = &roofline_view,
		  .title = N_("Roofline"),
		  .columns = "type batch m n k intensity tflops mfu_pct total_us" },
		{ .view = &links_view,
		  .title = N_("Links"),
		  .columns = "src dst transport size_mb transit_us gbps remark" },
	};

	for (size_t i = 0; i < COUNT_OF(figures); i++)
		if (!has_figure(report, &figures[i]))
			add_figure(report, request, &figures[i]);
}

void report_build(struct report *report, const struct report_request *request)
{
	report->survey = &request->context->dataset->survey;
	const struct table *verdict =
		add_section(report, request, (struct section){ SECTION_VERDICT, .title = _("Verdict") },
			    (struct query){ &verdict_view, request->scope })
			->table;
	bool judged = verdict->outcome == OUTCOME_DONE, useful = judged;
	if (verdict->outcome <= OUTCOME_NO_DATA)
		add_section(report, request,
			    (struct section){ SECTION_FINDINGS, .title = _("Findings"),
					      .shown = request->top ? request->top : DEFAULT_TOP },
			    (struct query){ &findings_view, request->scope, .unfolded = request->unfolded });
	if (judged && report->survey->family == FAMILY_JOB)
		add_section(report, request,
			    (struct section){ SECTION_SHARES, .title = _("Shares of each step file"),
					      .shown = MAX(request->top, SHARES_SHOWN),
					      .columns = "?capture rank device computing_pct communication_pct "
							 "free_pct step_us split outlier" },
			    (struct query){ &ranks_view, request->scope });
	add_section(report, request, (struct section){ SECTION_FILES, .title = _("Files found") },
		    (struct query){ &files_view, request->scope });
	for (size_t part = 0; verdict->outcome <= OUTCOME_NO_DATA && part < TOPIC_COUNT; part++) {
		const struct topic *topic = &topics[part];
		for (size_t i = 0; i < chapter_count(topic); i++)
			if (!topic->chapters[i].unreported &&
			    is_wanted(request, judged ? topic_named(table_text_at(verdict, 0, "analysis")) : NULL,
				      part))
				useful |= add_chapter(report, request, topic, &topic->chapters[i]);
	}
	if (useful && request->illustrated && report->survey->family == FAMILY_JOB)
		add_figures(report, request);
	report->outcome = useful ? OUTCOME_DONE : verdict->outcome;
	notes_drop_repeats(&report->notes);
}

void report_free(struct report *report)
{
	EACH(section, report->sections)
		result_free(&section->result);
	free(report->sections.items);
	notes_free(&report->notes);
}

bool section_tells_more(const struct section *section)
{
	const struct result *result = &section->result;
	return result->rows.count > 1 ||
	       (result->rows.count && table_cell(result->table, result->rows.items[0], 0).text);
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
		section->view, result->table, { result->rows.items, MIN(result->rows.count, most) }, section->columns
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
	return more;
}
