#include "action/report.h"

#include "base/text.h"
#include "view/drill.h"
#include "view/ratio_columns.h"
#include "view/topics.h"

enum { DEFAULT_TOP = 5, SHARES_SHOWN = 32, RUNS_SHOWN = 50 };

/* How many rows of a list the text shows. */
static size_t rows_shown(const struct report_request *request)
{
	return request->top ? request->top : DEFAULT_TOP;
}

/* Runs the section's query. The result's address holds only until another section is added. */
static const struct result *add_section(struct report *report, const struct report_request *request,
					struct section section, struct query query)
{
	section.view = query.view->name;
	section.result = query_run(&query, request->context, NULL);
	notes_append(&report->notes, &section.result.table->notes);

	VECTOR_PUSH(report->sections, section);
	return &report->sections.items[report->sections.count - 1].result;
}

static void drop_last_section(struct report *report)
{
	report->sections.count--;
	result_free(&report->sections.items[report->sections.count].result);
}

/* Opens the chapter's first rows, and adds a section for each that leads to more of the same view. */
static void add_opened_rows(struct report *report, const struct report_request *request, const struct chapter *chapter,
			    const struct query *query, struct result result)
{
	struct text_pool *pool = request->context->dataset->pool;
	size_t count = MIN(result.rows.count, rows_shown(request));

	for (size_t i = 0; i < count; i++) {
		struct drill drill = drill_start(query, result.table, result.rows.items[i], pool);
		bool opened = query->view->open_row(&drill);
		if (!opened || drill.next.view != query->view)
			continue;

		struct section section = {
			.role = SECTION_ROW,
			.title = drill.label,
			.title_format = _(chapter->row_title),
			.columns = chapter->columns_of_rows,
			.shown = rows_shown(request),
		};
		drill.next.top = request->top;
		add_section(report, request, section, drill.next);
	}
}

/* Returns whether the chapter has rows. */
static bool add_chapter(struct report *report, const struct report_request *request, const struct topic *topic,
			const struct chapter *chapter)
{
	struct section section = {
		.role = SECTION_CHAPTER,
		.title = _(chapter->title),
		.columns = chapter->columns,
		.shown = chapter->whole && !request->top ? SIZE_MAX : rows_shown(request),
	};
	struct query query = chapter_query(topic, chapter, &request->scope);
	query.top = request->top;

	struct result result = *add_section(report, request, section, query);
	if (chapter->optional && result_outcome(&result) == OUTCOME_NO_DATA) {
		drop_last_section(report);
		return false;
	}

	if (chapter->columns_of_rows)
		add_opened_rows(report, request, chapter, &query, result);
	return result.rows.count > 0;
}

/* The topic that the verdict calls for, or computing if it calls for none. */
static const struct topic *topic_of_verdict(const struct table *verdict)
{
	const struct topic *topic = NULL;
	if (verdict->outcome == OUTCOME_DONE)
		topic = topic_named(table_text_at(verdict, 0, "analysis"));
	return topic ? topic : topic_named("computing");
}

/* A count from the job's card, which may be NULL. NONE if it is not known. */
static int64_t job_count(const struct table *job, const char *id)
{
	return job && job->row_count ? table_integer_at(job, 0, id) : NONE;
}

static bool is_wanted(const struct report_request *request, const struct table *verdict, const struct table *job,
		      const struct topic *topic)
{
	enum family family = request->context->dataset->survey.family;

	/* Beside a job, the host analysis has the CPU's chapters. */
	if (text_equal(request->analysis, "all"))
		return topic != &topics[TOPIC_CPU] || family == FAMILY_HOST;
	if (request->analysis)
		return text_equal(request->analysis, topic->name);

	if (family != FAMILY_JOB)
		return topic == topic_of_family(family);
	if (topic == &topics[TOPIC_MODEL])
		return job_count(job, "layers") != NONE;
	return topic == &topics[TOPIC_INFERENCE] || topic == topic_of_verdict(verdict);
}

/* Adds the chapters of every wanted topic, and returns whether any of them has rows. */
static bool add_topics(struct report *report, const struct report_request *request, const struct table *verdict,
		       const struct table *job)
{
	bool any_rows = false;
	for (const struct topic *topic = topics; topic < topics + TOPIC_COUNT; topic++) {
		if (!is_wanted(request, verdict, job, topic))
			continue;

		for (size_t i = 0; i < chapter_count(topic); i++) {
			const struct chapter *chapter = &topic->chapters[i];
			bool applies = !chapter->for_pipelines ||
				       (job_count(job, "pp") > 1 && !request->context->without_replay);
			if (!chapter->unreported && applies)
				any_rows |= add_chapter(report, request, topic, chapter);
		}
	}
	return any_rows;
}

/* A table that a page draws from, whichever chapters it has. */
struct figure {
	const struct view *view;
	const char *title, *columns;
	const char *group_by; /* NULL for the view's default */
	struct subject subject;
	bool is_chart;
	size_t least_rows; /* fewer say nothing */
};

/* No chapter regroups its view or is a chart, so none can stand in for such a figure. */
static bool has_figure(const struct report *report, const struct figure *figure)
{
	if (figure->group_by || figure->is_chart)
		return false;

	EACH(section, report->sections)
		if (text_equal(section->view, figure->view->name))
			return true;
	return false;
}

static void add_figure(struct report *report, const struct report_request *request, const struct figure *figure)
{
	struct section section = { .role = SECTION_CHAPTER,
				   .title = _(figure->title),
				   .columns = figure->columns,
				   .is_chart = figure->is_chart };
	struct query query = {
		.view = figure->view,
		.scope = request->scope,
		.group_by = figure->group_by,
		.subject = figure->subject,
		.top = figure->is_chart ? 0 : request->top,
	};

	const struct result *result = add_section(report, request, section, query);
	if (result->rows.count < MAX(figure->least_rows, 1))
		drop_last_section(report);
}

static void add_figures(struct report *report, const struct report_request *request)
{
	static const struct figure figures[] = {
		{ .view = &schedule_view, .title = N_("Schedule"), .is_chart = true, .least_rows = 2 },
		{ .view = &map_view, .title = N_("Cluster map"), .is_chart = true, .least_rows = 2 },
		{ .view = &flame_view,
		  .title = N_("Flame graph of the model"),
		  .subject = { .kind = SUBJECT_MODEL },
		  .is_chart = true,
		  .least_rows = 2 },
		{ .view = &flame_view, .title = N_("Flame graph of the host"), .is_chart = true },
		{ .view = &memory_use_view, .title = N_("Memory over time"), .is_chart = true },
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

	for (const struct figure *figure = figures; figure < figures + COUNT_OF(figures); figure++) {
		bool applies = report->survey->family == FAMILY_JOB || figure->view->needs == RECORDS_NONE;
		if (applies && !has_figure(report, figure))
			add_figure(report, request, figure);
	}
}

static const struct table *add_verdict(struct report *report, const struct report_request *request)
{
	struct section section = { .role = SECTION_VERDICT, .title = _("Verdict") };
	struct query query = { .view = &verdict_view, .scope = request->scope };
	return add_section(report, request, section, query)->table;
}

static void add_findings(struct report *report, const struct report_request *request)
{
	struct section section = { .role = SECTION_FINDINGS, .title = _("Findings"), .shown = rows_shown(request) };
	struct query query = { .view = &findings_view,
			       .scope = request->scope,
			       .unfolded = request->unfolded || request->illustrated };
	add_section(report, request, section, query);
}

static void add_shares(struct report *report, const struct report_request *request)
{
	struct section section = {
		.role = SECTION_SHARES,
		.title = _("Shares of each step file"),
		.columns = "?capture rank device computing_pct communication_pct free_pct step_us split outlier",
		.shown = MAX(request->top, SHARES_SHOWN),
	};
	struct query query = { .view = &ranks_view, .scope = request->scope };
	add_section(report, request, section, query);

	/* A list that will be cut leads with the ranks that stand out. */
	struct result *result = &report->sections.items[report->sections.count - 1].result;
	if (result->rows.count > section.shown)
		rows_sort(&result->rows, result->table, table_column(result->table, "outlier_points"), true);
}

static void add_files(struct report *report, const struct report_request *request)
{
	struct section section = { .role = SECTION_FILES, .title = _("Files found") };
	struct query query = { .view = &files_view, .scope = request->scope };
	add_section(report, request, section, query);
}

/* A path that cannot be had is left out. Only a page has room for the notes that are not warnings. */
static void add_path(struct report *report, const struct report_request *request)
{
	struct query query = { .view = &critical_path_view, .scope = request->scope };
	struct section section = {
		.role = SECTION_PATH,
		.view = query.view->name,
		.title = _(query.view->title),
		.result = query_run(&query, request->context, NULL),
	};
	if (!section.result.rows.count) {
		result_free(&section.result);
		return;
	}

	EACH(note, section.result.table->notes.list)
		if (note->severity != SEVERITY_INFO || request->illustrated)
			notes_add(&report->notes, note->severity, note->path, "%s", note->message);
	VECTOR_PUSH(report->sections, section);

	if (request->illustrated) {
		query.group_by = PATH_DETAIL_KEYS;
		add_section(report, request, (struct section){ .role = SECTION_PATH_ROWS }, query);
	}
}

static void add_analyses(struct report *report, const struct report_request *request)
{
	bool is_job = report->survey->family == FAMILY_JOB;

	/* Where only the verdict's data is missing, other sections may still have theirs. */
	const struct table *verdict = add_verdict(report, request);
	bool judged = verdict->outcome == OUTCOME_DONE;
	bool readable = judged || verdict->outcome == OUTCOME_NO_DATA;

	if (readable)
		add_findings(report, request);
	if (judged && is_job)
		add_shares(report, request);
	add_files(report, request);

	struct section job = { .role = SECTION_JOB, .view = job_view.name, .title = _(job_view.title) };
	if (readable && is_job)
		job.result = query_run(&(struct query){ .view = &job_view, .scope = request->scope }, request->context,
				       NULL);

	bool useful = judged;
	if (readable)
		useful |= add_topics(report, request, verdict, job.result.table);
	if (useful && request->illustrated && report->survey->family != FAMILY_KERNEL)
		add_figures(report, request);
	if (judged && is_job && !request->context->without_replay)
		add_path(report, request);
	if (job.result.table && request->illustrated)
		notes_append(&report->notes, &job.result.table->notes);
	if (job.result.table)
		VECTOR_PUSH(report->sections, job);

	report->outcome = useful ? OUTCOME_DONE : verdict->outcome;
}

/* Loose files of a job may be its ranks after all, since they say neither their rank nor their host. */
static bool runs_are_certain(const struct survey *survey)
{
	EACH(capture, survey->captures)
		if ((*capture)->family == FAMILY_JOB && (*capture)->kind == CAPTURE_FILES && (*capture)->run)
			return false;

	return true;
}

static void describe_newest_run(struct report *report, struct scope *scope, const struct table *runs)
{
	for (size_t row = 0; row < runs->row_count; row++) {
		if (table_integer_at(runs, row, "newest") != 1)
			continue;

		report->described_run = table_text_at(runs, row, "run");
		scope->run = table_text_at(runs, row, "scope");
	}
}

void report_build(struct report *report, const struct report_request *request)
{
	report->survey = &request->context->dataset->survey;

	struct section runs = { .role = SECTION_RUNS, .view = runs_view.name, .title = _(runs_view.title) };
	runs.shown = request->top ? request->top : RUNS_SHOWN;
	if (report->survey->run_count > 1)
		runs.result = query_run(&(struct query){ .view = &runs_view, .scope = request->scope },
					request->context, NULL);

	struct report_request narrowed = *request;
	bool has_runs = runs.result.rows.count > 1;
	if (has_runs && runs_are_certain(report->survey))
		describe_newest_run(report, &narrowed.scope, runs.result.table);
	add_analyses(report, &narrowed);

	if (runs.result.table)
		notes_append(&report->notes, &runs.result.table->notes);
	if (has_runs || (runs.result.table && request->context->baseline))
		VECTOR_PUSH(report->sections, runs);
	else
		result_free(&runs.result);
	notes_drop_repeats(&report->notes);
}

void report_free(struct report *report)
{
	EACH(section, report->sections)
		result_free(&section->result);
	free(report->sections.items);
	notes_free(&report->notes);
}
