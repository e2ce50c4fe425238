/* perf stat: each run's events, added up over its intervals and CPUs. Counts come scaled, and are left so. */
#include <math.h>
#include <string.h>

#include "base/number.h"
#include "base/text.h"
#include "read/host/perf_stat_line.h"
#include "read/host/printed.h"
#include "read/readers.h"
#include "read/syntax/lines.h"
#include "records/cpu.h"
#include "records/device.h"

static const char title[] = "Performance counter stats for";

struct pass {
	struct reading *reading;
	struct count run; /* what its counts share */
	size_t first; /* the run's first count */
	bool in_text; /* between a title and its elapsed time */
	const char *metric_scope; /* of the top-down group that is being printed */
	double time;
	struct dictionary events, seen; /* the latter of this interval */
	VECTOR(size_t) samples; /* each count's latest, or SIZE_MAX */
};

static void add_row(struct pass *pass, const struct stat_row *row, const char *name, const char *scope)
{
	struct records *records = pass->reading->records;
	struct text_pool *pool = pass->reading->pool;
	const char *key[] = { intern(pool, name), intern(pool, scope), intern(pool, row->place) };
	/* An event that is in two groups is printed twice. */
	if (!dictionary_add_new(&pass->seen, key, sizeof(key)))
		return;
	size_t number = pass->first + dictionary_add(&pass->events, key, 2 * sizeof(*key));
	if (number == counts_in(records).count) {
		VECTOR_PUSH(*writable_counts(records),
			    (struct count){ pass->reading->path, pass->run.command, pass->run.run, key[0],
					    *row->unit ? intern(pool, row->unit) : NULL, key[1], NULL, NAN, NAN, NAN,
					    NAN });
		VECTOR_PUSH(pass->samples, SIZE_MAX);
	}
	struct count *count = &counts_in(records).items[number];
	count->remark = isnan(count->value) && *row->remark ? row->remark : NULL;
	if (isnan(row->value))
		return;
	count->value = row->value + (isnan(count->value) ? 0 : count->value);
	count->active_pct = fmin(count->active_pct, row->active_pct);
	size_t *latest = &pass->samples.items[number];
	int64_t time = rounded(row->time * 1e9);
	if (time != NONE && (*latest == SIZE_MAX || samples_in(records).items[*latest].time != time)) {
		*latest = samples_in(records).count;
		VECTOR_PUSH(*writable_samples(records),
			    (struct sample){ count->name, count->unit, (int64_t)number, time });
	}
	if (time != NONE)
		samples_in(records).items[*latest].value += row->value;
}

static void add_figure(struct pass *pass, const char *name, const char *unit, const char *scope, double value)
{
	if (!isnan(value))
		add_row(pass, &(struct stat_row){ name, unit, "", "", NAN, value, NAN }, name, scope);
}

/* "cpu_core/cpu-cycles/u" is "cycles" in the scope "cpu_core u". Raw events and tracepoints stay whole. */
static void add_event(struct pass *pass, const struct stat_row *row)
{
	char *copy = copy_text(row->event), *name = copy, *slash = strchr(copy, '/');
	const char *unit = "", *modifiers = "";
	char *end = slash ? strchr(slash + 1, '/') : strrchr(copy, ':');
	if (end && !strchr(copy, '=') && !end[1 + strspn(end + 1, ":ukhIGHpPSDWe")]) {
		*end = '\0';
		modifiers = end + 1;
		name = slash ? slash + 1 : copy;
		unit = slash ? copy : "";
		*(slash ? slash : end) = '\0';
	}
	char *scope = format_text("%s%s%s", unit, *unit && *modifiers ? " " : "", modifiers);
	if (row->time != pass->time && !isnan(row->time)) {
		dictionary_free(&pass->seen);
		pass->seen = (struct dictionary){ 0 };
		pass->time = row->time;
	}
	add_row(pass, row, text_equal(name, "cpu-cycles") ? "cycles" : name, *scope ? scope : NULL);
	if (isnan(row->time))
		add_figure(pass, "CPUs utilized", "", NULL, row->cpus);
	free(scope);
	free(copy);
}

static void start_run(struct pass *pass, const char *command)
{
	add_figure(pass, "elapsed", "s", NULL, pass->time);
	dictionary_free(&pass->events);
	dictionary_free(&pass->seen);
	pass->events = pass->seen = (struct dictionary){ 0 };
	pass->run.run += counts_in(pass->reading->records).count > pass->first;
	pass->run.command = command;
	pass->first = counts_in(pass->reading->records).count;
	pass->time = NAN;
}

/* Newer releases print the top-down split as metrics with no event. Those of intervals cannot be added, and are left.
 */
static void take_top_down(struct pass *pass, const char *line)
{
	const char *name = strstr(line, "tma_"), *group = strstr(line, "TopdownL1 ("),
		   *value = strstr(line, "\"metric-value\"");
	struct text_pool *pool = pass->reading->pool;
	if (group)
		pass->metric_scope = intern_bytes(pool, strchr(group, '(') + 1, strcspn(strchr(group, '(') + 1, ")"));
	if (name && isnan(pass->time))
		add_figure(pass, intern_bytes(pool, name, strcspn(name, " \",;")), "%", pass->metric_scope,
			   stat_number_before(line, value && strstr(value, ", \"") ? strstr(value, ", \"") : name));
}

static void take_footer(struct pass *pass, const char *line, const char *seconds)
{
	const char *spread = strstr(line, "+-"), *kind = seconds + strlen(" seconds ");
	add_figure(pass,
		   starts_with(kind, "user") ? "user" :
		   starts_with(kind, "sys")  ? "sys" :
					       "elapsed",
		   "s", NULL, stat_number_before(line, spread && spread < seconds ? spread : seconds));
	pass->in_text = false;
}

static bool take_line_of_stat(void *context, char *line, int64_t number)
{
	struct pass *pass = context;
	struct stat_row row;
	const char *quote = strchr(line, '\''), *seconds = strstr(line, " seconds ");
	char first = line[strspn(line, " ")], *copy = copy_text(line);
	if (strstr(line, title) || starts_with(line, "# started on")) {
		start_run(pass, quote && strrchr(line, '\'') > quote ?
					intern_bytes(pass->reading->pool, quote + 1,
						     (size_t)(strrchr(line, '\'') - quote - 1)) :
					NULL);
		pass->in_text = first != '#';
	} else if (first == '#' && strstr(line, " counts ")) {
		pass->in_text = true;
	} else if (seconds &&
		   (strstr(seconds, "time elapsed") || ends_with(line, " user") || ends_with(line, " sys"))) {
		take_footer(pass, line, seconds);
	} else if (first == '{'	 ? parse_stat_json(copy, &row) :
		   pass->in_text ? parse_stat_text(copy, &row) :
				   *line && parse_stat_csv(copy, &row)) {
		add_event(pass, &row);
	} else if ((pass->in_text || (pass->events.keys.count && !pass->run.command)) && first &&
		   strchr("0123456789<{", first) && !strchr(line, '#') && !strstr(line, "metric") &&
		   !strstr(line, ",,,")) {
		reading_note_line(pass->reading, number, _("not a row of perf stat; line skipped"));
	}
	take_top_down(pass, line);
	free(copy);
	return true;
}

enum read_result read_perf_stat(struct reading *reading)
{
	struct pass pass = { reading, { .run = 1 }, .time = NAN };
	struct records *records = reading->records;
	enum read_result result = read_lines(reading, take_line_of_stat, &pass);
	start_run(&pass, NULL);
	EACH(sample, samples_in(records)) {
		struct count *count = &counts_in(records).items[sample->device];
		count->least = fmin(count->least, sample->value);
		count->most = fmax(count->most, sample->value);
	}
	free(pass.samples.items);
	return counts_in(records).count			   ? READ_DONE :
	       result == READ_DONE && !reading->line_notes ? READ_ABSENT :
							     READ_FAILED;
}

static bool is_csv_row(char *line)
{
	return parse_stat_csv(line, &(struct stat_row){ 0 });
}

bool starts_like_perf_stat(const char *head)
{
	return strstr(head, title) || strstr(head, " counts unit events") || strstr(head, "\"counter-value\"") ||
	       ((strstr(head, "# started on") ||
		 contains_any(head, "-clock cycles instructions -faults -misses -switches")) &&
		any_line(head, is_csv_row));
}
