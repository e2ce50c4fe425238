/* A source file with each line's cycles in the margin. */
#include <math.h>
#include <string.h>
#include <unistd.h>

#include "analysis/kernel/costs.h"
#include "base/number.h"
#include "base/path.h"
#include "model/sources.h"
#include "read/syntax/lines.h"
#include "view/grouping.h"
#include "view/kernel/kernel_columns.h"

enum { LINE, CYCLES, SHARE, CALLS, HEAT, TEXT, PATH };
enum { LINE_LIMIT = 1000000, HOT_PCT = 10, PCT_PER_MARK = 20 };

static const struct column columns[] = {
	[LINE] = { .id = "line", .title = N_("Line"), .help = N_("From 1"), .unit = UNIT_ID, .key = true },
	[CYCLES] = { .id = "cycles",
		     .title = N_("Cycles"),
		     .help = N_("Of the instructions that have it in their stack"),
		     .unit = UNIT_COUNT,
		     .largest_first = true },
	[SHARE] = { .id = "share_pct",
		    .title = N_("Share%"),
		    .help = N_("Of the file's costliest line; from 10, a line is hot"),
		    .unit = UNIT_PERCENT,
		    .largest_first = true,
		    .hidden = true },
	[CALLS] = { .id = "calls",
		    .title = N_("Calls"),
		    .help = N_("Instructions executed"),
		    .unit = UNIT_COUNT,
		    .largest_first = true,
		    .hidden = true },
	[HEAT] = { .id = "heat",
		   .title = N_("Heat"),
		   .help = N_("That share, from one # to five"),
		   .unit = UNIT_TEXT,
		   .alerts = true },
	[TEXT] = { .id = "text", .title = N_("Code"), .help = N_("The line itself"), .unit = UNIT_TEXT },
	[PATH] = { .id = "path",
		   .title = N_("File"),
		   .help = N_("As the capture names it"),
		   .unit = UNIT_TEXT,
		   .hidden = true },
};

enum { KEY_KERNEL, KEY_CORE };

static const struct column keys[] = { [KEY_KERNEL] = KERNEL_COLUMN, [KEY_CORE] = CORE_COLUMN };

struct annotation {
	const struct request *request;
	struct grouping grouping;
	struct line_costs costs;
	const char *path; /* of the file shown, as the capture names it; interned */
};

static void add_cost(void *context, const struct cost *cost)
{
	struct annotation *annotation = context;
	union cell values[] = { [KEY_KERNEL].text = cost->run, [KEY_CORE].text = cost->core };

	if (grouping_admits(&annotation->grouping, values))
		line_costs_add(&annotation->costs, cost);
}

/* Adds a row for a line of the file. False if no more are wanted. */
static bool add_line(void *context, char *line, int64_t number)
{
	struct annotation *annotation = context;
	struct table *table = annotation->request->table;

	struct buffer text = { 0 };
	for (; *line; line++) {
		if (*line == '\t')
			buffer_add(&text, "    ");
		else
			buffer_add_bytes(&text, line, 1);
	}

	union cell *row = table_add_row(table);
	row[LINE].integer = number;
	row[TEXT].text = table_text(table, buffer_text(&text));
	row[PATH].text = annotation->path;

	buffer_free(&text);
	return number < LINE_LIMIT;
}

static void add_lines_of_text(struct annotation *annotation, const char *text)
{
	char *copy = copy_text(text);
	char *rest = copy;

	for (int64_t number = 1; rest && *rest; number++) {
		char *line = strsep(&rest, "\n");
		line[strcspn(line, "\r")] = '\0';
		if (!add_line(annotation, line, number))
			break;
	}

	free(copy);
}

static void add_lines_from_capture(void *context, const struct capture *capture, const struct records *records)
{
	struct annotation *annotation = context;
	(void)capture;

	EACH(source, source_texts_in(records))
		if (source->path == annotation->path && !annotation->request->table->row_count)
			add_lines_of_text(annotation, source->text);
}

/*
 * Looks below --source-dir for ever shorter ends of the path, then at the path itself, then beside the capture.
 * The caller frees the result, which may not exist.
 */
static char *find_on_disk(const struct request *request, const char *path)
{
	const char *directory = request->context->source_directory;
	for (const char *rest = path; directory && *rest; rest = strchrnul(rest + 1, '/')) {
		char *candidate = path_join(directory, *rest == '/' ? rest + 1 : rest);
		if (access(candidate, R_OK) == 0)
			return candidate;
		free(candidate);
	}

	if (access(path, R_OK) == 0 || *path == '/')
		return copy_text(path);
	return format_text("%s/../%s", request->selection->captures.items[0]->path, path);
}

static void add_lines_from_disk(struct annotation *annotation)
{
	const struct request *request = annotation->request;
	char *path = find_on_disk(request, annotation->path);
	struct reading reading = { .path = path,
				   .pool = request->context->dataset->pool,
				   .notes = &request->table->notes };

	if (access(path, R_OK) == 0)
		read_lines(&reading, add_line, annotation);
	free(path);
}

/* The capture's copy of the file is the one that was built, so it is preferred. */
static void add_source_lines(struct annotation *annotation)
{
	struct selection *selection = annotation->request->selection;
	struct table *table = annotation->request->table;

	struct selection fork = selection_fork(selection);
	selection_visit(&fork, RECORDS_SOURCE_TEXTS, add_lines_from_capture, annotation);
	selection_join(selection, &fork);

	if (!table->row_count)
		add_lines_from_disk(annotation);
	if (!table->row_count)
		table->caption =
			table_format(table, _("%s is not here; --source-dir says where it is."), annotation->path);
}

/* NULL for a line that is not hot. */
static const char *heat_marks(struct table *table, double share_pct)
{
	if (isnan(share_pct) || share_pct < HOT_PCT)
		return NULL;

	int marks = (int)((share_pct + (PCT_PER_MARK - 1)) / PCT_PER_MARK);
	return table_format(table, "%.*s", marks, "#####");
}

/* Fills in the margin, and adds a row for each line that has a cost but was not read. */
static void annotate(struct annotation *annotation)
{
	struct table *table = annotation->request->table;
	struct text_pool *pool = annotation->request->context->dataset->pool;
	line_cost_list costs = costs_of_file(&annotation->costs, annotation->path, pool);
	size_t lines_read = table->row_count;

	EACH(cost, costs) {
		size_t line = (size_t)cost->line;
		union cell *row = line <= lines_read ? table_row(table, line - 1) : table_add_row(table);
		row[LINE].integer = cost->line;
		row[PATH].text = annotation->path;
		row[CYCLES].integer = rounded(cost->cycles);
		row[CALLS].integer = rounded(cost->calls);
		row[SHARE].real = cost->share_pct;
		row[HEAT].text = heat_marks(table, cost->share_pct);
	}
	free(costs.items);

	if (lines_read && table->row_count > lines_read)
		notes_add(&table->notes, SEVERITY_WARNING, annotation->path,
			  _("has fewer lines than the capture names, so it has changed since the build"));
}

static void start_at_line(struct table *table, int64_t line)
{
	while (table->first_row + 1 < table->row_count && table_cell(table, table->first_row, LINE).integer < line)
		table->first_row++;
}

/* Shows the file of the query's subject, or else that of the costliest line. */
static void show_file(struct annotation *annotation)
{
	const struct request *request = annotation->request;
	struct text_pool *pool = request->context->dataset->pool;

	struct subject chosen = request->query->subject;
	if (chosen.kind != SUBJECT_SOURCE_LINE)
		chosen = parse_source_line_subject(costliest_line(&annotation->costs), pool);
	annotation->path = intern(pool, chosen.path);

	add_source_lines(annotation);
	annotate(annotation);
	table_sort(request->table, "line");
	start_at_line(request->table, chosen.line);
}

static void build(const struct request *request)
{
	struct table *table = request->table;
	if (request->query->group_by) {
		table_fail(table, OUTCOME_USAGE, _("source has no groups; its keys are only for filters."));
		return;
	}

	struct annotation annotation = { .request = request, .grouping = grouping_start(request) };
	visit_costs(request->selection, RECORDS_SOURCE_LINES, add_cost, &annotation);
	if (table->outcome == OUTCOME_DONE && !annotation.costs.cycles.totals.count)
		refuse_for_lack(request->selection, RECORDS_SOURCE_LINES);

	if (table->outcome == OUTCOME_DONE)
		show_file(&annotation);
	line_costs_free(&annotation.costs);
}

static bool open_row(struct drill *drill)
{
	const char *path = table_text_at(drill->table, drill->row, "path");
	int64_t line = table_integer_at(drill->table, drill->row, "line");
	struct condition in_stack = {
		.column = "stack",
		.relation = RELATION_CONTAINS,
		.value = intern_format(drill->pool, "%s:%" PRId64 ";", path, line),
	};

	drill->next.view = &instructions_view;
	drill->next.filters = drill->from->filters;
	conditions_add(&drill->next.filters, in_stack);
	drill->label = intern_format(drill->pool, _("line %" PRId64), line);

	return table_integer_at(drill->table, drill->row, "cycles") != NONE;
}

const struct view source_view = {
	.name = "source",
	.title = N_("Source code"),
	.help = N_("A source file with its cycles and heat. The item is PATH or PATH:LINE; by default, that of the "
		   "costliest line"),
	.needs = RECORDS_SOURCE_LINES,
	.columns = columns,
	.column_count = COUNT_OF(columns),
	.keys = keys,
	.key_count = COUNT_OF(keys),
	.filters_before_grouping = true,
	.build = build,
	.open_row = open_row,
	.parse_subject = parse_source_line_subject,
	.suggests = { .next_hot_row = true },
};
