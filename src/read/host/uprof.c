/* AMD uProf's report.csv and timechart.csv: sections that are a title, a header and rows, and end at an empty line. */
#include <math.h>
#include <string.h>

#include "base/text.h"
#include "read/host/printed.h"
#include "read/host/profiles.h"
#include "read/readers.h"
#include "read/syntax/lines.h"
#include "records/device.h"

struct pass {
	struct profiler profiler;
	void (*take)(struct pass *pass, int64_t line);
	struct buffer title;
	size_t place; /* of the line in its section: 0 is the title, and 1 the header if it has one */
	struct cells header, row;
	double whole;
	int64_t origin, latest, rows; /* of a timechart, whose times are ms of the day */
};

static bool in_section(const struct pass *pass, const char *title)
{
	return strstr(buffer_text(&pass->title), title);
}

static bool take_line_of_section(void *context, char *line, int64_t number)
{
	struct pass *pass = context;
	if (!line[strspn(line, " ,")]) {
		pass->place = 0;
		return true;
	}
	if (!pass->place) {
		buffer_clear(&pass->title);
		buffer_add(&pass->title, line);
	}
	/* A header has text after closing quotes: "CPU_TIME" (seconds). */
	for (char *quote; pass->place == 1 && in_section(pass, "HOTTEST") && (quote = strchr(line, '"'));)
		*quote = ' ';
	cells_split(&pass->row, line, ',');
	if (pass->place == 1)
		cells_split(&pass->header, line, ',');
	pass->take(pass, number);
	pass->place++;
	return true;
}

static enum read_result read_sections(struct pass *pass)
{
	enum read_result result = read_lines(pass->profiler.reading, take_line_of_section, pass);
	buffer_free(&pass->title);
	cells_free(&pass->header);
	cells_free(&pass->row);
	return result;
}

/* Of the header's column, without its unit. */
static const char *event_at(const struct pass *pass, size_t column)
{
	const char *title = cell_at(&pass->header, column);
	return intern_bytes(pass->profiler.reading->pool, title, strcspn(title, " "));
}

static size_t sort_column(const struct pass *pass)
{
	for (size_t i = 1; i < pass->header.starts.count; i++)
		if (strstr(buffer_text(&pass->title),
			   intern_format(pass->profiler.reading->pool, "- %s)", event_at(pass, i))))
			return i;
	return 1;
}

static void take_function(struct pass *pass, int64_t line)
{
	bool functions = in_section(pass, "HOTTEST FUNCTIONS");
	if (pass->place < 2 || !(functions || in_section(pass, "HOTTEST PROCESSES")))
		return;
	double weight = printed_number(cell_at(&pass->row, sort_column(pass)), NULL);
	if (isnan(weight))
		reading_note_line(pass->profiler.reading, line, _("no number for the sort event; row skipped"));
	else if (functions)
		add_frame(&pass->profiler,
			  (struct stack_frame){ cell_at(&pass->row, 0),
						cell_at(&pass->row, cells_find(&pass->header, "Module")), NULL,
						profile_for(&pass->profiler, event_at(pass, sort_column(pass))),
						NO_FRAME, weight, NAN });
	else
		pass->whole += weight;
}

/* Only the top functions are listed, so shares are of the processes' total. */
enum read_result read_uprof_functions(struct reading *reading)
{
	struct pass pass = { { reading }, take_function };
	enum read_result result = profiler_finish(&pass.profiler, read_sections(&pass));
	EACH(profile, profiles_in(reading->records))
		profile->whole = fmax(profile->whole, pass.whole);
	if (result == READ_DONE && !pass.whole)
		reading_note(reading, SEVERITY_WARNING,
			     _("it has no table of processes, so shares are of the listed functions only"));
	if (result == READ_ABSENT)
		reading_note(
			reading, SEVERITY_INFO,
			_("it has no table of functions, as an MPI trace has none; collect with --config hotspots"));
	return result;
}

static struct count *count_named(struct pass *pass, const char *name, const char *unit)
{
	struct reading *reading = pass->profiler.reading;
	size_t number = NUMBER_FOR(&pass->profiler.events, name, strlen(name), *writable_counts(reading->records),
				   (struct count){ reading->path, NULL, 1, intern(reading->pool, name),
						   unit && *unit ? intern(reading->pool, unit) : NULL, .value = NAN,
						   .least = NAN, .most = NAN, .active_pct = NAN });
	return &counts_in(reading->records).items[number];
}

static void take_summary(struct pass *pass, int64_t line)
{
	const char *name = cell_at(&pass->row, 0), *unit;
	double value = printed_number(cell_at(&pass->row, 1), &unit);
	(void)line;
	if (!isnan(value) && (in_section(pass, "SNAPSHOT") || *name == '.' || starts_with(name, "Profile Duration")) &&
	    !in_section(pass, "OVERVIEW"))
		count_named(pass, starts_with(name, "Profile Duration") ? "elapsed" : name + strspn(name, ". "),
			    text_equal(unit, "seconds") ? "s" : unit)
			->value = value;
	/* Ratios and rates of several processes cannot be added. */
	for (size_t i = 1; pass->place > 1 && in_section(pass, "HOTTEST PROCESSES") && i < pass->row.starts.count;
	     i++) {
		const char *title = cell_at(&pass->header, i);
		if (isnan(value = printed_number(cell_at(&pass->row, i), NULL)) || list_has("IPC CPI", title) ||
		    strchr(title, '%') || strstr(title, "(P"))
			continue;
		struct count *count = count_named(pass, event_at(pass, i), strstr(title, "seconds") ? "s" : NULL);
		count->value = value + (isnan(count->value) ? 0 : count->value);
	}
}

static enum read_result read_counts(struct pass *pass)
{
	enum read_result result = read_sections(pass);
	dictionary_free(&pass->profiler.events);
	return result == READ_DONE && !counts_in(pass->profiler.reading->records).count ? READ_ABSENT : result;
}

enum read_result read_uprof_summary(struct reading *reading)
{
	return read_counts(&(struct pass){ { reading }, take_summary });
}

/* H:M:S:ms of the day, as ns from the first. */
static int64_t take_timestamp(struct pass *pass, const char *text)
{
	static const int64_t factors[] = { 1, 60, 60, 1000 }, day = 86400000;
	int64_t ms = 0;
	for (size_t i = 0; i < COUNT_OF(factors); i++) {
		double part = printed_number(text, &text);
		if (!(part < 1000) || (i + 1 < COUNT_OF(factors) && *text++ != ':'))
			return NONE;
		ms = ms * factors[i] + (int64_t)part;
	}
	pass->origin = pass->rows++ ?
			       pass->origin - (ms + day / 2 < pass->latest && pass->origin > -1000 * day ? day : 0) :
			       ms;
	pass->latest = ms;
	return (ms - pass->origin) * 1000000;
}

static void take_readings(struct pass *pass, int64_t line)
{
	struct records *records = pass->profiler.reading->records;
	const char *name = cell_at(&pass->row, 1);
	if (pass->place > 1 && in_section(pass, "PROFILED COUNTERS"))
		count_named(pass, name, cell_at(&pass->row, 3));
	if (pass->place < 2 || !in_section(pass, "PROFILE RECORDS"))
		return;
	int64_t time = pass->row.starts.count == pass->header.starts.count ? take_timestamp(pass, name) : NONE;
	if (time == NONE)
		reading_note_line(pass->profiler.reading, line,
				  _("no timestamp, or not a cell for each counter; row skipped"));
	for (size_t i = 2; time != NONE && i < pass->row.starts.count; i++) {
		double value = printed_number(cell_at(&pass->row, i), NULL);
		if (isnan(value))
			continue;
		const struct count *count = count_named(pass, cell_at(&pass->header, i), NULL);
		VECTOR_PUSH(*writable_samples(records),
			    (struct sample){ count->name, count->unit, count - counts_in(records).items, time, value });
	}
}

enum read_result read_uprof_timechart(struct reading *reading)
{
	struct records *records = reading->records;
	enum read_result result = read_counts(&(struct pass){ { reading }, take_readings });
	double *taken = allocate(counts_in(records).count, sizeof(*taken));
	EACH(sample, samples_in(records)) {
		struct count *count = &counts_in(records).items[sample->device];
		count->value = ++taken[sample->device] > 1 ?
				       count->value + (sample->value - count->value) / taken[sample->device] :
				       sample->value;
		count->least = fmin(count->least, sample->value);
		count->most = fmax(count->most, sample->value);
	}
	EACH(count, counts_in(records))
		count->remark = isnan(count->value) ? N_("no readings") : N_("mean");
	free(taken);
	return result;
}

bool starts_like_uprof_report(const char *head)
{
	return strstr(head, "AMD uProf") && strstr(head, "PERFORMANCE ANALYSIS REPORT");
}

bool starts_like_uprof_timechart(const char *head)
{
	return strstr(head, "POWER PROFILE REPORT");
}
