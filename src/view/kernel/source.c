/* A source file with each line's cycles in the margin. */
#include <string.h>
#include <unistd.h>

#include "analysis/kernel/cores.h"
#include "base/number.h"
#include "base/path.h"
#include "base/sums.h"
#include "model/sources.h"
#include "read/syntax/lines.h"
#include "records/opprof.h"
#include "view/grouping.h"
#include "view/kernel/kernel_columns.h"

enum { LINE, CYCLES, SHARE, CALLS, HEAT, TEXT, PATH };
enum { LINE_LIMIT = 1000000 };

static const struct column columns[] = {
	[LINE] = { "line", N_("Line"), N_("From 1"), UNIT_ID, .key = true },
	[CYCLES] = { "cycles", N_("Cycles"), N_("Of the instructions that have it in their stack"), UNIT_COUNT,
		     .largest_first = true },
	[SHARE] = { "share_pct", N_("Share%"), N_("Of the file's costliest line; from 10, a line is hot"), UNIT_PERCENT,
		    .largest_first = true, .hidden = true },
	[CALLS] = { "calls", N_("Calls"), N_("Instructions executed"), UNIT_COUNT, .largest_first = true,
		    .hidden = true },
	[HEAT] = { "heat", N_("Heat"), N_("That share, from one # to five"), UNIT_TEXT, .alerts = true },
	[TEXT] = { "text", N_("Code"), N_("The line itself"), UNIT_TEXT },
	[PATH] = { "path", N_("File"), N_("As the capture names it"), UNIT_TEXT, .hidden = true },
};

static const struct column keys[] = { KERNEL_COLUMN, CORE_COLUMN };

struct annotation {
	const struct request *request;
	struct grouping grouping;
	struct sums cycles, calls; /* by "path:line" */
	const char *path;
};

static void add_lines(void *context, const struct capture *capture, const struct records *records)
{
	struct annotation *annotation = context;
	EACH(cost, costs_in(records))
		if (grouping_admits(&annotation->grouping,
				    (union cell[]){ { run_name(annotation->request->selection, capture, cost->run) },
						    { cost->core } })) {
			*sum_for(&annotation->cycles, cost->code) += (double)cost->cycles;
			*sum_for(&annotation->calls, cost->code) += (double)cost->calls;
		}
}

static bool add_text(void *context, char *line, int64_t number)
{
	struct annotation *annotation = context;
	struct table *table = annotation->request->table;
	struct buffer text = { 0 };
	for (; *line; line++)
		buffer_add_bytes(&text, *line == '\t' ? "    " : line, *line == '\t' ? 4 : 1);
	union cell *row = table_add_row(table);
	row[LINE].integer = number;
	row[TEXT].text = table_text(table, buffer_text(&text));
	row[PATH].text = annotation->path;
	buffer_free(&text);
	return number < LINE_LIMIT;
}

static void add_kept_text(void *context, const struct capture *capture, const struct records *records)
{
	struct annotation *annotation = context;
	(void)capture;
	EACH(source, source_texts_in(records)) {
		char *copy = source->path == annotation->path && !annotation->request->table->row_count ?
				     copy_text(source->text) :
				     NULL,
		     *rest = copy;
		for (int64_t number = 1; rest && *rest; number++) {
			char *line = strsep(&rest, "\n");
			line[strcspn(line, "\r")] = '\0';
			rest = add_text(annotation, line, number) ? rest : NULL;
		}
		free(copy);
	}
}

/* Below --source-dir by ever shorter ends of the path; then as it is; then beside the capture. The caller frees it. */
static char *find_on_disk(const struct request *request, const char *path)
{
	const char *directory = request->context->source_directory;
	for (const char *rest = path; directory && *rest; rest = strchrnul(rest + 1, '/')) {
		char *candidate = path_join(directory, rest + (*rest == '/'));
		if (access(candidate, R_OK) == 0)
			return candidate;
		free(candidate);
	}
	return access(path, R_OK) == 0 || *path == '/' ?
		       copy_text(path) :
		       format_text("%s/../%s", request->selection->captures.items[0]->path, path);
}

static void read_source(struct annotation *annotation)
{
	const struct request *request = annotation->request;
	struct selection fork = selection_fork(request->selection);
	selection_visit(&fork, RECORDS_SOURCE_TEXTS, add_kept_text, annotation);
	selection_join(request->selection, &fork);
	char *path = request->table->row_count ? NULL : find_on_disk(request, annotation->path);
	struct reading reading = { path, .pool = request->context->dataset->pool, .notes = &request->table->notes };
	if (path && access(path, R_OK) == 0)
		read_lines(&reading, add_text, annotation);
	free(path);
	if (!request->table->row_count)
		request->table->caption = table_format(
			request->table, _("%s is not here; --source-dir says where it is."), annotation->path);
}

static void annotate(struct annotation *annotation, int64_t wanted)
{
	struct table *table = annotation->request->table;
	size_t read = table->row_count;
	double most = 0;
	struct keyed *order = sums_in_order(&annotation->cycles);
	for (size_t i = 0; i < annotation->cycles.totals.count; i++) {
		const char *code = sums_text(&annotation->cycles, order[i].index);
		struct subject place = parse_source_line_subject(code, annotation->request->context->dataset->pool);
		const char *path = place.path;
		int64_t line = place.line;
		double cycles = annotation->cycles.totals.items[order[i].index];
		if (path != annotation->path || line < 1)
			continue;
		most = MAX(most, cycles);
		union cell *row = (size_t)line <= read ? table_row(table, (size_t)line - 1) : table_add_row(table);
		row[LINE].integer = line;
		row[PATH].text = path;
		row[CYCLES].integer = rounded(cycles);
		row[CALLS].integer = rounded(*sum_for(&annotation->calls, code));
		row[SHARE].real = 100 * cycles / most;
		row[HEAT].text = row[SHARE].real >= 10 ?
					 table_format(table, "%.*s", (int)((row[SHARE].real + 19) / 20), "#####") :
					 NULL;
	}
	free(order);
	if (read && table->row_count > read)
		notes_add(&table->notes, SEVERITY_WARNING, annotation->path,
			  _("has fewer lines than the capture names, so it has changed since the build"));
	table_sort(table, "line");
	while (table->first_row + 1 < table->row_count && table_cell(table, table->first_row, LINE).integer < wanted)
		table->first_row++;
}

/* The query's subject, or else the costliest line. */
static struct subject chosen_line(const struct annotation *annotation)
{
	const struct request *request = annotation->request;
	if (request->query->subject.kind == SUBJECT_SOURCE_LINE)
		return request->query->subject;

	struct keyed *order = sums_in_order(&annotation->cycles);
	const char *code = sums_text(&annotation->cycles, order[0].index);
	free(order);
	return parse_source_line_subject(code, request->context->dataset->pool);
}

static void build(const struct request *request)
{
	if (request->query->group_by) {
		table_fail(request->table, OUTCOME_USAGE, _("source has no groups; its keys are only for filters."));
		return;
	}
	struct annotation annotation = { request, grouping_start(request) };
	if (selection_visit(request->selection, RECORDS_SOURCE_LINES, add_lines, &annotation) &&
	    !annotation.cycles.totals.count)
		refuse_for_lack(request->table, RECORDS_SOURCE_LINES);
	if (request->table->outcome == OUTCOME_DONE) {
		struct subject chosen = chosen_line(&annotation);
		annotation.path = intern(request->context->dataset->pool, chosen.path);
		read_source(&annotation);
		annotate(&annotation, chosen.line);
	}
	sums_free(&annotation.cycles);
	sums_free(&annotation.calls);
}

static bool open_row(struct drill *drill)
{
	int64_t line = table_integer_at(drill->table, drill->row, "line");
	drill->next.view = &instructions_view;
	drill->next.filters = drill->from->filters;
	drill->label = intern_format(drill->pool, _("line %" PRId64), line);
	conditions_add(&drill->next.filters,
		       (struct condition){ "stack", RELATION_CONTAINS,
					   intern_format(drill->pool, "%s:%" PRId64 ";",
							 table_text_at(drill->table, drill->row, "path"), line) });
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
