/* Reads perf stat: each run's events, added up over its intervals and CPUs. Counts come scaled, and are left so. */
#include <math.h>
#include <string.h>

#include "base/dictionary.h"
#include "base/number.h"
#include "base/text.h"
#include "read/host/counts.h"
#include "read/host/perf_stat_line.h"
#include "read/host/printed.h"
#include "read/readers.h"
#include "read/syntax/lines.h"

static const char run_title[] = "Performance counter stats for";

struct stat_reader {
	struct reading *reading;
	bool in_text; /* between a title and its elapsed time */
	const char *metric_scope; /* of the top-down group that is being printed */
	VECTOR(size_t) latest_samples; /* for each count, the number of its latest sample, or SIZE_MAX */

	/* These are of the current run. */
	int64_t run;
	const char *command;
	size_t first_count;
	struct dictionary events; /* numbers its counts by name and scope */

	/* These are of the current interval. */
	double time; /* its end in seconds, or NAN if the run has no intervals */
	struct dictionary seen_rows;
};

/* Its texts are interned. */
struct event_key {
	const char *name, *scope;
};

struct row_key {
	struct event_key event;
	const char *place;
};

/* The number of the run's count of that event, which is added if it is new. */
static size_t count_for(struct stat_reader *reader, struct event_key event, const char *unit)
{
	struct reading *reading = reader->reading;
	counts_vector *counts = writable_counts(reading->records);
	size_t number = reader->first_count + dictionary_add(&reader->events, &event, sizeof(event));
	if (number != counts->count)
		return number;

	struct count count = blank_count(reading, reader->run, event.name);
	count.command = reader->command;
	count.unit = *unit ? intern(reading->pool, unit) : NULL;
	count.scope = event.scope;

	VECTOR_PUSH(*counts, count);
	VECTOR_PUSH(reader->latest_samples, SIZE_MAX);
	return number;
}

/* The rows of all CPUs in one interval add up to one sample of the count with that number. */
static void add_to_sample(struct stat_reader *reader, size_t number, int64_t time, double value)
{
	count_samples_vector *samples = writable_count_samples(reader->reading->records);
	size_t *latest = &reader->latest_samples.items[number];

	if (*latest == SIZE_MAX || samples->items[*latest].time != time) {
		*latest = samples->count;
		VECTOR_PUSH(*samples, (struct count_sample){ .count_number = number, .time = time });
	}

	samples->items[*latest].value += value;
}

static void add_row(struct stat_reader *reader, const struct stat_row *row, const char *name, const char *scope)
{
	struct text_pool *pool = reader->reading->pool;
	struct row_key key = {
		.event = { .name = intern(pool, name), .scope = intern(pool, scope) },
		.place = intern(pool, row->place),
	};

	/* An event that is in two groups is printed twice. */
	if (!dictionary_add_new(&reader->seen_rows, &key, sizeof(key)))
		return;

	size_t number = count_for(reader, key.event, row->unit);
	struct count *count = &writable_counts(reader->reading->records)->items[number];
	count->remark = isnan(count->value) && *row->remark ? row->remark : NULL;
	if (isnan(row->value))
		return;

	count_add(count, row->value);
	count->active_pct = fmin(count->active_pct, row->active_pct);

	int64_t time = rounded(row->time * 1e9);
	if (time != NONE)
		add_to_sample(reader, number, time, row->value);
}

/* Adds a figure of the whole run that is no event, unless its value is NAN. */
static void add_figure(struct stat_reader *reader, const char *name, const char *unit, const char *scope, double value)
{
	if (isnan(value))
		return;

	struct stat_row row = blank_stat_row;
	row.unit = unit;
	row.value = value;
	add_row(reader, &row, name, scope);
}

/* The parts of "cpu_core/cpu-cycles/u" or "cycles:u". Those that it lacks are empty. */
struct event_parts {
	const char *pmu, *name, *modifiers;
};

/* Cuts the text into its parts. Raw events and tracepoints stay whole. */
static struct event_parts split_event(char *event)
{
	static const char modifier_letters[] = ":ukhIGHpPSDWe";
	struct event_parts parts = { .pmu = "", .name = event, .modifiers = "" };

	char *slash = strchr(event, '/');
	char *name_end = slash ? strchr(slash + 1, '/') : strrchr(event, ':');
	if (!name_end || strchr(event, '='))
		return parts;

	const char *modifiers = name_end + 1;
	if (modifiers[strspn(modifiers, modifier_letters)])
		return parts;

	*name_end = '\0';
	parts.modifiers = modifiers;
	if (slash) {
		*slash = '\0';
		parts.pmu = event;
		parts.name = slash + 1;
	}
	return parts;
}

/* "cpu_core/cpu-cycles/u" is "cycles" in the scope "cpu_core u". */
static void add_event(struct stat_reader *reader, const struct stat_row *row)
{
	bool has_interval = !isnan(row->time);
	if (has_interval && row->time != reader->time) {
		dictionary_free(&reader->seen_rows);
		reader->time = row->time;
	}

	char *event = copy_text(row->event);
	struct event_parts parts = split_event(event);
	const char *name = text_equal(parts.name, "cpu-cycles") ? "cycles" : parts.name;
	const char *space = *parts.pmu && *parts.modifiers ? " " : "";
	char *scope = format_text("%s%s%s", parts.pmu, space, parts.modifiers);

	add_row(reader, row, name, *scope ? scope : NULL);
	if (!has_interval)
		add_figure(reader, "CPUs utilized", "", NULL, row->cpus);

	free(scope);
	free(event);
}

/* A run with intervals lasted until the end of its last. */
static void end_run(struct stat_reader *reader)
{
	add_figure(reader, "elapsed", "s", NULL, reader->time);
	dictionary_free(&reader->events);
	dictionary_free(&reader->seen_rows);
}

/* The command between a title's outermost quotes, interned; or NULL. */
static const char *quoted_command(struct text_pool *pool, const char *title)
{
	const char *open = strchr(title, '\'');
	const char *close = strrchr(title, '\'');
	if (open == close)
		return NULL;

	return intern_bytes(pool, open + 1, (size_t)(close - open - 1));
}

static void start_run(struct stat_reader *reader, const char *title)
{
	end_run(reader);

	/* A run that had no counts leaves its number to the next. */
	size_t counts_so_far = counts_in(reader->reading->records).count;
	if (counts_so_far > reader->first_count)
		reader->run++;

	reader->first_count = counts_so_far;
	reader->command = quoted_command(reader->reading->pool, title);
	reader->time = NAN;
}

/* Newer releases print the top-down split as metrics with no event. Intervals' metrics cannot be added up. */
static void take_top_down(struct stat_reader *reader, const char *line)
{
	static const char group_label[] = "TopdownL1 (";
	struct text_pool *pool = reader->reading->pool;

	const char *group = strstr(line, group_label);
	if (group) {
		const char *scope = group + strlen(group_label);
		reader->metric_scope = intern_bytes(pool, scope, strcspn(scope, ")"));
	}

	const char *metric = strstr(line, "tma_");
	if (!metric || !isnan(reader->time))
		return;

	/* In JSON the value ends at the next key, and otherwise at the metric's name. */
	const char *json_key = strstr(line, "\"metric-value\"");
	const char *next_key = json_key ? strstr(json_key, ", \"") : NULL;
	double value = stat_number_before(line, next_key ? next_key : metric);

	const char *name = intern_bytes(pool, metric, strcspn(metric, " \",;"));
	add_figure(reader, name, "%", reader->metric_scope, value);
}

/* Takes a line such as "1.25 +- 0.01 seconds time elapsed". Returns false if it is none. */
static bool take_footer(struct stat_reader *reader, const char *line)
{
	static const char unit[] = " seconds ";
	const char *seconds = strstr(line, unit);
	if (!seconds)
		return false;
	if (!strstr(seconds, "time elapsed") && !ends_with(line, " user") && !ends_with(line, " sys"))
		return false;

	const char *name = "elapsed";
	if (starts_with(seconds + strlen(unit), "user"))
		name = "user";
	else if (starts_with(seconds + strlen(unit), "sys"))
		name = "sys";

	const char *spread = strstr(line, "+-");
	const char *value_end = spread && spread < seconds ? spread : seconds;
	double value = stat_number_before(line, value_end);
	add_figure(reader, name, "s", NULL, value);

	counts_vector counts = counts_in(reader->reading->records);
	const char *percent = spread ? strrchr(spread, '%') : NULL;
	if (percent && !isnan(value) && counts.items)
		counts.items[counts.count - 1].spread_pct = stat_number_before(line, percent);

	reader->in_text = false;
	return true;
}

static char first_non_space(const char *line)
{
	return line[strspn(line, " ")];
}

/* Returns false if the line is no row. */
static bool take_row(struct stat_reader *reader, const char *line)
{
	char *copy = copy_text(line);
	struct stat_row row;
	bool parsed;

	if (first_non_space(line) == '{')
		parsed = parse_stat_json(copy, &row);
	else if (reader->in_text)
		parsed = parse_stat_text(copy, &row);
	else
		parsed = *line && parse_stat_csv(copy, &row);

	if (parsed)
		add_event(reader, &row);
	free(copy);
	return parsed;
}

/* Whether a line that is no row was meant as one. The command's output and lines of metrics alone were not. */
static bool is_damaged_row(const struct stat_reader *reader, const char *line)
{
	bool among_rows = reader->in_text || (reader->events.keys.count && !reader->command);
	char first = first_non_space(line);
	bool starts_like_row = first && strchr("0123456789<{", first);
	if (!among_rows || !starts_like_row)
		return false;

	return !strchr(line, '#') && !strstr(line, "metric") && !strstr(line, ",,,");
}

static bool take_line_of_stat(void *context, char *line, int64_t number)
{
	struct stat_reader *reader = context;
	bool is_comment = first_non_space(line) == '#';

	if (strstr(line, run_title) || starts_with(line, "# started on")) {
		start_run(reader, line);
		reader->in_text = !is_comment;
	} else if (is_comment && strstr(line, " counts ")) {
		reader->in_text = true;
	} else {
		bool taken = take_footer(reader, line) || take_row(reader, line);
		if (!taken && is_damaged_row(reader, line))
			reading_note_line(reader->reading, number, _("not a row of perf stat; line skipped"));
	}

	take_top_down(reader, line);
	return true;
}

enum read_result read_perf_stat(struct reading *reading)
{
	struct stat_reader reader = { .reading = reading, .run = 1, .time = NAN };
	enum read_result result = read_lines(reading, take_line_of_stat, &reader);
	end_run(&reader);
	free(reader.latest_samples.items);

	counts_vector *counts = writable_counts(reading->records);
	EACH(sample, count_samples_in(reading->records))
		count_widen_range(&counts->items[sample->count_number], sample->value);

	if (counts->count)
		return READ_DONE;
	return result == READ_DONE && !reading->line_notes ? READ_ABSENT : READ_FAILED;
}

static bool is_csv_row(char *line)
{
	struct stat_row unused;
	return parse_stat_csv(line, &unused);
}

bool starts_like_perf_stat(const char *head)
{
	if (strstr(head, run_title) || strstr(head, " counts unit events") || strstr(head, "\"counter-value\""))
		return true;

	bool may_be_csv = strstr(head, "# started on") ||
			  contains_any(head, "-clock cycles instructions -faults -misses -switches");
	return may_be_csv && any_line(head, is_csv_row);
}
