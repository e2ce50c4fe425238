/* Intel VTune's reports as CSV or text: hotspots, the top-down call tree, and the summary. */
#include <math.h>
#include <string.h>

#include "base/text.h"
#include "read/host/printed.h"
#include "read/host/profiles.h"
#include "read/readers.h"
#include "read/syntax/lines.h"

struct table_pass {
	struct profiler profiler;
	struct buffer previous, ruler;
	char separator; /* of a CSV file */
	struct cells header, row;
	size_t weight; /* its column; SIZE_MAX outside a table */
	VECTOR(uint32_t) open; /* the frame at each depth of a call tree */
};

/* What follows the first title if this is a CSV header, or a space if it is one of text; else 0. */
static char header_separator(const char *line)
{
	line += *line == '"';
	if (!starts_with(line, "Function") || !(strstr(line, "CPU Time") || strstr(line, "Clockticks")))
		return 0;
	line += strlen(starts_with(line, "Function Stack") ? "Function Stack" : "Function");
	line += *line == '"';
	return (char)(*line && strchr(",;\t| ", *line) ? *line : 0);
}

static void take_function(struct table_pass *pass, const char *line, int64_t number)
{
	bool tree = text_equal(cell_at(&pass->header, 0), "Function Stack");
	size_t depth = tree ? strspn(line + (*line == '"'), " ") : 0;
	const char *name = cell_at(&pass->row, 0);
	double self = printed_number(cell_at(&pass->row, pass->weight), NULL);
	if (isnan(self) || pass->row.starts.count < pass->header.starts.count) {
		reading_note_line(pass->profiler.reading, number,
				  _("a function lacks its time or some cells; row skipped"));
		return;
	}
	if (text_equal(name, "Total") && !depth)
		return;
	pass->open.count = tree ? MIN(MAX(depth, 1) - 1, pass->open.count) : 0;
	uint32_t frame =
		add_frame(&pass->profiler,
			  (struct stack_frame){ name, cell_at(&pass->row, cells_find(&pass->header, "Module")), NULL,
						profile_for(&pass->profiler, cell_at(&pass->header, pass->weight)),
						pass->open.count ? pass->open.items[pass->open.count - 1] : NO_FRAME,
						self, NAN });
	VECTOR_PUSH(pass->open, frame);
}

static bool take_line_of_table(void *context, char *line, int64_t number)
{
	static const char weights[] = "CPU Time:Self|CPU Time|Clockticks:Self|Clockticks";
	struct table_pass *pass = context;
	char separator = header_separator(line);
	if (separator > ' ' || separator == '\t') {
		cells_split(&pass->header, line, pass->separator = separator);
		pass->weight = cells_find(&pass->header, weights);
	} else if (is_ruler(line) && header_separator(buffer_text(&pass->previous))) {
		buffer_clear(&pass->ruler);
		buffer_add(&pass->ruler, line);
		cells_cut(&pass->header, pass->previous.bytes, line);
		pass->weight = cells_find(&pass->header, weights);
	} else if (!pass->separator && !strstr(line, "  ")) {
		pass->weight = SIZE_MAX;
	} else if (pass->weight != SIZE_MAX && *line && !starts_with(line, "vtune: ")) {
		if (pass->separator)
			cells_split(&pass->row, line, pass->separator);
		else
			cells_cut(&pass->row, line, pass->ruler.bytes);
		take_function(pass, line, number);
	}
	buffer_clear(&pass->previous);
	buffer_add(&pass->previous, line);
	return true;
}

enum read_result read_vtune_functions(struct reading *reading)
{
	struct table_pass pass = { { reading }, .weight = SIZE_MAX };
	enum read_result result = profiler_finish(&pass.profiler, read_lines(reading, take_line_of_table, &pass));
	buffer_free(&pass.previous);
	buffer_free(&pass.ruler);
	cells_free(&pass.header);
	cells_free(&pass.row);
	free(pass.open.items);
	return result;
}

static bool is_table_header(char *line)
{
	return header_separator(line);
}

bool starts_like_vtune_summary(const char *head)
{
	return strstr(head, "Hierarchy Level") || strstr(head, "vtune: Executing actions") ||
	       strstr(head, "vtune: Collection") ||
	       (strstr(head, "Elapsed Time: ") &&
		(strstr(head, "    CPU Time: ") || strstr(head, "    CPI Rate: ") || strstr(head, "    Clockticks: ")));
}

bool starts_like_vtune_functions(const char *head)
{
	return any_line(head, is_table_header) && !strstr(head, "Top Hotspots");
}

enum { DEPTH_LIMIT = 16 };

struct summary_pass {
	struct reading *reading;
	char separator;
	int64_t run;
	bool open; /* between the elapsed time and what is said of the machine */
	const char *path[DEPTH_LIMIT]; /* the name at each level */
	struct cells row;
};

static const char *core_kind_in(const char *name)
{
	return !name ? NULL : strstr(name, "(P-core)") ? "P-core" : strstr(name, "(E-core)") ? "E-core" : NULL;
}

static void take_metric(struct summary_pass *pass, size_t level, const char *name, const char *value)
{
	struct text_pool *pool = pass->reading->pool;
	bool starts = text_equal(name, "Elapsed Time");
	pass->run += starts;
	pass->open = starts || (pass->open && !starts_with(name, "Collection and Platform"));
	if (!pass->open || level >= DEPTH_LIMIT)
		return;
	const char *unit;
	struct count count = { pass->reading->path, NULL,
			       pass->run,	    pass->path[level] = intern(pool, name),
			       .least = NAN,	    .most = NAN,
			       .active_pct = NAN };
	for (size_t i = 0; i <= level; i++)
		count.scope = core_kind_in(pass->path[i]) ? intern(pool, core_kind_in(pass->path[i])) : count.scope;
	if (level && core_kind_in(name))
		count.name = pass->path[level - 1];
	else if (level > 1 && !core_kind_in(pass->path[level - 1]))
		count.remark = pass->path[level - 1];
	count.value = printed_number(value, &unit);
	count.unit = *unit && *unit != '('    ? intern_bytes(pool, unit, starts_with(unit, "% (") ? 1 : strlen(unit)) :
		     ends_with(name, " Time") ? "s" :
						NULL;
	if (count.name && !isnan(count.value))
		VECTOR_PUSH(*writable_counts(pass->reading->records), count);
	/* "0.5% (0.109 out of 20)" */
	if (count.name && strstr(name, "Logical Core Utilization") && strchr(value, '('))
		VECTOR_PUSH(*writable_counts(pass->reading->records),
			    (struct count){ count.path, NULL, count.run, intern(pool, "CPUs utilized"), NULL, NULL,
					    count.name, printed_number(strchr(value, '(') + 1, NULL), NAN, NAN, NAN });
}

static bool take_line_of_summary(void *context, char *line, int64_t number)
{
	struct summary_pass *pass = context;
	const char *header = strstr(line, "Hierarchy Level");
	(void)number;
	if (header) {
		pass->separator = header[strlen("Hierarchy Level") + (header > line && header[-1] == '"')];
	} else if (pass->separator) {
		cells_split(&pass->row, line, pass->separator);
		double level = printed_number(cell_at(&pass->row, 0), NULL);
		if (level < DEPTH_LIMIT && !*cell_at(&pass->row, 3))
			take_metric(pass, (size_t)level, cell_at(&pass->row, 1), cell_at(&pass->row, 2));
	} else {
		/* On a console, the first line follows the progress messages. */
		line = strstr(line, "vtune: ") && strstr(line, "Elapsed Time: ") ? strstr(line, "Elapsed Time: ") :
										   line;
		size_t indent = strspn(line, " "), end = strlen(line);
		while (end > indent && line[end - 1] == ' ')
			line[--end] = '\0';
		char *colon = strrchr(line, ':');
		if (colon)
			*colon = '\0';
		if (line[indent] && line[indent] != '|' && !starts_with(line, "vtune"))
			take_metric(pass, indent / 4, line + indent, colon ? colon + 1 + strspn(colon + 1, " ") : "");
	}
	return true;
}

enum read_result read_vtune_summary(struct reading *reading)
{
	struct summary_pass pass = { .reading = reading };
	enum read_result result = read_lines(reading, take_line_of_summary, &pass);
	cells_free(&pass.row);
	return result == READ_DONE && !counts_in(reading->records).count ? READ_ABSENT : result;
}
