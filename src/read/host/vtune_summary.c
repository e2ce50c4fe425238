/* Reads Intel VTune's summary, which is a tree of metrics, as CSV or as text. */
#include <math.h>
#include <string.h>

#include "base/text.h"
#include "read/host/counts.h"
#include "read/host/printed.h"
#include "read/readers.h"
#include "read/syntax/csv_file.h"
#include "read/syntax/lines.h"

enum { DEPTH_LIMIT = 16, INDENT_PER_LEVEL = 4 };

/* The title that marks the CSV form's header. */
static const char level_title[] = "Hierarchy Level";

struct summary_reader {
	struct reading *reading;
	char separator; /* of a CSV file, or 0 for text */
	size_t level_column, name_column, value_column, column_count;
	int64_t run;
	bool in_metrics; /* between the elapsed time and what is said of the machine */
	const char *path[DEPTH_LIMIT]; /* the latest name at each level */
	struct cells row;
};

/* The kind of core that a name, which may be NULL, is limited to; or NULL. */
static const char *core_kind_in(const char *name)
{
	if (!name)
		return NULL;
	if (strstr(name, "(P-core)"))
		return "P-core";
	if (strstr(name, "(E-core)"))
		return "E-core";
	return NULL;
}

/* A count for the metric at that level of the path, with its name, scope and remark. The name may be NULL. */
static struct count count_at(const struct summary_reader *reader, size_t level)
{
	const char *name = reader->path[level];
	const char *parent = level ? reader->path[level - 1] : NULL;
	struct count count = blank_count(reader->reading, reader->run, name);

	for (size_t i = 0; i <= level; i++) {
		const char *kind = core_kind_in(reader->path[i]);
		if (kind)
			count.scope = intern(reader->reading->pool, kind);
	}

	/* A line that names a kind of core has that kind's figure for the metric above it. */
	if (level > 0 && core_kind_in(name))
		count.name = parent;
	else if (level > 1 && !core_kind_in(parent))
		count.remark = parent;
	return count;
}

/* `rest` is what follows the metric's number. */
static const char *unit_of(struct text_pool *pool, const char *name, const char *rest)
{
	if (starts_with(rest, "% ("))
		return intern(pool, "%");
	if (*rest && *rest != '(')
		return intern(pool, rest);

	return ends_with(name, " Time") ? "s" : NULL;
}

static void add_metric(struct summary_reader *reader, size_t level, const char *value)
{
	struct reading *reading = reader->reading;
	const char *name = reader->path[level];
	struct count count = count_at(reader, level);
	if (!count.name)
		return;

	const char *rest;
	count.value = printed_number(value, &rest);
	count.unit = unit_of(reading->pool, name, rest);
	if (!isnan(count.value))
		VECTOR_PUSH(*writable_counts(reading->records), count);

	/* The utilisation also tells the CPUs in use: "0.5% (0.109 out of 20)". */
	const char *bracket = strchr(value, '(');
	if (bracket && strstr(name, "Logical Core Utilization")) {
		struct count cpus = blank_count(reading, reader->run, intern(reading->pool, "CPUs utilized"));
		cpus.remark = count.name;
		cpus.value = printed_number(bracket + 1, NULL);
		VECTOR_PUSH(*writable_counts(reading->records), cpus);
	}
}

static void take_entry(struct summary_reader *reader, size_t level, const char *name, const char *value)
{
	if (text_equal(name, "Elapsed Time")) {
		reader->run++;
		reader->in_metrics = true;
	} else if (starts_with(name, "Collection and Platform")) {
		reader->in_metrics = false;
	}

	if (!reader->in_metrics || level >= DEPTH_LIMIT)
		return;

	reader->path[level] = intern(reader->reading->pool, name);
	add_metric(reader, level, value);
}

static void take_csv_header(struct summary_reader *reader, const char *line)
{
	reader->separator = cells_split_header(&reader->row, line, level_title);
	reader->column_count = reader->row.starts.count;
	reader->level_column = cells_find(&reader->row, level_title);
	reader->name_column = cells_find(&reader->row, "Metric Name");
	reader->value_column = cells_find(&reader->row, "Metric Value");
}

static void take_csv_line(struct summary_reader *reader, const char *line)
{
	const struct cells *row = &reader->row;
	cells_split(&reader->row, line, reader->separator);

	/* A row with more cells belongs to a table within the summary. */
	double level = printed_number(cell_at(row, reader->level_column), NULL);
	if (level < DEPTH_LIMIT && !*cell_at(row, reader->column_count))
		take_entry(reader, (size_t)level, cell_at(row, reader->name_column),
			   cell_at(row, reader->value_column));
}

/* A line of text is "NAME: VALUE", indented by its level. */
static void take_text_line(struct summary_reader *reader, char *line)
{
	/* On a console, the first line follows the progress messages. */
	char *elapsed = strstr(line, "Elapsed Time: ");
	if (elapsed && strstr(line, "vtune: "))
		line = elapsed;

	size_t indent = strspn(line, " ");
	size_t end = strlen(line);
	while (end > indent && line[end - 1] == ' ')
		end--;
	line[end] = '\0';

	const char *value = "";
	char *colon = strrchr(line, ':');
	if (colon) {
		*colon = '\0';
		value = colon + 1 + strspn(colon + 1, " ");
	}

	/* Lines of advice start with a bar. */
	const char *name = line + indent;
	if (*name && *name != '|' && !starts_with(line, "vtune"))
		take_entry(reader, indent / INDENT_PER_LEVEL, name, value);
}

static bool take_line_of_summary(void *context, char *line, int64_t number)
{
	struct summary_reader *reader = context;
	(void)number;

	if (csv_text_has_name(line, level_title))
		take_csv_header(reader, line);
	else if (reader->separator)
		take_csv_line(reader, line);
	else
		take_text_line(reader, line);

	return true;
}

enum read_result read_vtune_summary(struct reading *reading)
{
	struct summary_reader reader = { .reading = reading };
	enum read_result result = read_lines(reading, take_line_of_summary, &reader);
	cells_free(&reader.row);

	if (result == READ_DONE && !counts_in(reading->records).count)
		return READ_ABSENT;
	return result;
}

bool starts_like_vtune_summary(const char *head)
{
	if (csv_text_has_name(head, level_title) || strstr(head, "vtune: Executing actions") ||
	    strstr(head, "vtune: Collection"))
		return true;
	if (!strstr(head, "Elapsed Time: "))
		return false;

	return strstr(head, "    CPU Time: ") || strstr(head, "    CPI Rate: ") || strstr(head, "    Clockticks: ");
}
