/* Reads AMD uProf's report.csv and timechart.csv, whose sections are a title, a header and rows, then an empty line. */
#include <math.h>
#include <string.h>

#include "base/text.h"
#include "read/host/counts.h"
#include "read/host/printed.h"
#include "read/host/profiles.h"
#include "read/readers.h"
#include "read/syntax/lines.h"

enum { MS_PER_DAY = 86400000, NS_PER_MS = 1000000, DAY_LIMIT = 1000 };

/* The places of a section's lines. In a section with no header, the second line is a row too. */
enum { TITLE_LINE, HEADER_LINE, FIRST_ROW_LINE };

struct section;

/* Receives each line of a section, from its title on, as the section's `row`. */
typedef void section_listener(void *context, const struct section *section, int64_t line);

struct section {
	struct reading *reading;
	section_listener *listener;
	void *context;

	struct buffer title;
	size_t place; /* of the current line in the section */
	char separator; /* that of the last header with several cells */
	struct cells header, row;
};

static bool in_section(const struct section *section, const char *title)
{
	return strstr(buffer_text(&section->title), title);
}

/* Whether the current line is under the header of a section with that title. */
static bool in_table(const struct section *section, const char *title)
{
	return section->place >= FIRST_ROW_LINE && in_section(section, title);
}

static void blank_quotes(char *line)
{
	for (; *line; line++)
		if (*line == '"')
			*line = ' ';
}

/* The first separator in a header, or `otherwise` if it has none. */
static char separator_in(const char *header, char otherwise)
{
	const char *found = strpbrk(header, ",;\t");
	if (!found)
		return otherwise;
	return *found;
}

static bool take_line_of_section(void *context, char *line, int64_t number)
{
	struct section *section = context;
	if (!line[strspn(line, " ,;\t")]) {
		section->place = TITLE_LINE;
		return true;
	}

	if (section->place == TITLE_LINE) {
		buffer_clear(&section->title);
		buffer_add(&section->title, line);
	} else if (section->place == HEADER_LINE) {
		/* These headers have text after closing quotes: "CPU_TIME" (seconds). */
		if (in_section(section, "HOTTEST"))
			blank_quotes(line);
		section->separator = separator_in(line, section->separator);
		cells_split(&section->header, line, section->separator);
	}

	cells_split(&section->row, line, section->separator);
	section->listener(section->context, section, number);
	section->place++;
	return true;
}

static enum read_result read_sections(struct reading *reading, section_listener *listener, void *context)
{
	struct section section = { .reading = reading, .listener = listener, .context = context, .separator = ',' };
	enum read_result result = read_lines(reading, take_line_of_section, &section);

	buffer_free(&section.title);
	cells_free(&section.header);
	cells_free(&section.row);
	return result;
}

/* The title of the header's column without its unit, interned. */
static const char *event_at(const struct section *section, size_t column)
{
	const char *title = cell_at(&section->header, column);
	return intern_bytes(section->reading->pool, title, strcspn(title, " "));
}

static double number_at(const struct section *section, size_t column)
{
	return printed_number(cell_at(&section->row, column), NULL);
}

/* The column of the event that the title names, as in "(Sort Event - CPU_TIME)"; or else the first of figures. */
static size_t sort_column(const struct section *section)
{
	for (size_t i = 1; i < section->header.starts.count; i++) {
		const char *mention = intern_format(section->reading->pool, "- %s)", event_at(section, i));
		if (in_section(section, mention))
			return i;
	}

	return 1;
}

struct function_reader {
	struct profiler profiler;
	double process_total; /* the weight of all the listed processes */
};

static void take_function_or_process(void *context, const struct section *section, int64_t line)
{
	struct function_reader *reader = context;
	bool is_function = in_table(section, "HOTTEST FUNCTIONS");
	if (!is_function && !in_table(section, "HOTTEST PROCESSES"))
		return;

	size_t column = sort_column(section);
	double weight = number_at(section, column);
	if (isnan(weight)) {
		reading_note_line(section->reading, line, _("no number for the sort event; row skipped"));
		return;
	}

	if (!is_function) {
		reader->process_total += weight;
		return;
	}

	struct stack_frame frame = {
		.function = cell_at(&section->row, 0),
		.module = cell_at(&section->row, cells_find(&section->header, "Module")),
		.profile = profile_for(&reader->profiler, event_at(section, column)),
		.parent = NO_FRAME,
		.self = weight,
		.total = NAN,
	};
	add_frame(&reader->profiler, frame);
}

enum read_result read_uprof_functions(struct reading *reading)
{
	struct function_reader reader = { .profiler = { .reading = reading } };
	enum read_result result = read_sections(reading, take_function_or_process, &reader);
	result = profiler_finish(&reader.profiler, result);

	/* Only the top functions are listed, so shares are of the processes' total. */
	EACH(profile, profiles_in(reading->records))
		profile->whole = fmax(profile->whole, reader.process_total);

	if (result == READ_DONE && reader.process_total == 0)
		reading_note(reading, SEVERITY_WARNING,
			     _("it has no table of processes, so shares are of the listed functions only"));
	if (result == READ_ABSENT)
		reading_note(
			reading, SEVERITY_INFO,
			_("it has no table of functions, as an MPI trace has none; collect with --config hotspots"));
	return result;
}

struct count_reader {
	struct reading *reading;
	struct dictionary names; /* numbers the counts */

	/* A timechart's times are ms of the day. */
	bool has_time;
	int64_t origin; /* the first row's time, less a day for each midnight since */
	int64_t latest;
};

/* A new count takes that unit, which may be empty. The address lasts until another count is added. */
static struct count *count_named(struct count_reader *reader, const char *name, const char *unit)
{
	struct reading *reading = reader->reading;
	counts_vector *counts = writable_counts(reading->records);

	size_t number = dictionary_add(&reader->names, name, strlen(name));
	if (number == counts->count) {
		struct count count = blank_count(reading, 1, intern(reading->pool, name));
		count.unit = *unit ? intern(reading->pool, unit) : NULL;
		VECTOR_PUSH(*counts, count);
	}

	return &counts->items[number];
}

static enum read_result read_counts(struct reading *reading, section_listener *listener)
{
	struct count_reader reader = { .reading = reading };
	enum read_result result = read_sections(reading, listener, &reader);
	dictionary_free(&reader.names);

	if (result == READ_DONE && !counts_in(reading->records).count)
		return READ_ABSENT;
	return result;
}

/* Takes a line of a name and a figure, if it is the duration or a metric. Dots indent the parts of a metric. */
static void take_named_figure(struct count_reader *reader, const struct section *section)
{
	const char *name = cell_at(&section->row, 0);
	bool is_duration = starts_with(name, "Profile Duration");
	bool wanted = is_duration || *name == '.' || in_section(section, "SNAPSHOT");
	if (!wanted || in_section(section, "OVERVIEW"))
		return;

	const char *unit;
	double value = printed_number(cell_at(&section->row, 1), &unit);
	if (isnan(value))
		return;

	name = is_duration ? "elapsed" : name + strspn(name, ". ");
	if (text_equal(unit, "seconds"))
		unit = "s";
	count_named(reader, name, unit)->value = value;
}

static bool is_ratio_or_rate(const char *title)
{
	return list_has("IPC CPI", title) || strchr(title, '%') || strstr(title, "(P");
}

static void add_process_counts(struct count_reader *reader, const struct section *section)
{
	for (size_t i = 1; i < section->row.starts.count; i++) {
		const char *title = cell_at(&section->header, i);
		double value = number_at(section, i);

		/* Ratios and rates of several processes cannot be added. */
		if (isnan(value) || is_ratio_or_rate(title))
			continue;

		const char *unit = strstr(title, "seconds") ? "s" : "";
		count_add(count_named(reader, event_at(section, i), unit), value);
	}
}

static void take_summary_line(void *context, const struct section *section, int64_t line)
{
	(void)line;
	take_named_figure(context, section);
	if (in_table(section, "HOTTEST PROCESSES"))
		add_process_counts(context, section);
}

enum read_result read_uprof_summary(struct reading *reading)
{
	return read_counts(reading, take_summary_line);
}

/* Reads "H:M:S:ms" as ms of the day, or NONE. */
static int64_t parse_time_of_day(const char *text)
{
	enum { PART_LIMIT = 1000 };
	static const int64_t units_in_previous[] = { 1, 60, 60, 1000 };
	int64_t ms = 0;

	for (size_t i = 0; i < COUNT_OF(units_in_previous); i++) {
		if (i > 0) {
			if (*text != ':')
				return NONE;
			text++;
		}

		double part = printed_number(text, &text);
		if (isnan(part) || part >= PART_LIMIT)
			return NONE;
		ms = ms * units_in_previous[i] + (int64_t)part;
	}

	return ms;
}

/* Returns the row's time in ns from the first row's, or NONE. */
static int64_t take_timestamp(struct count_reader *reader, const char *text)
{
	int64_t ms = parse_time_of_day(text);
	if (ms == NONE)
		return NONE;

	/* A clock that goes back by half a day has passed midnight. */
	bool new_day = ms + MS_PER_DAY / 2 < reader->latest;
	if (!reader->has_time)
		reader->origin = ms;
	else if (new_day && reader->origin > -(int64_t)DAY_LIMIT * MS_PER_DAY)
		reader->origin -= MS_PER_DAY;

	reader->has_time = true;
	reader->latest = ms;
	return (ms - reader->origin) * NS_PER_MS;
}

static void take_readings(struct count_reader *reader, const struct section *section, int64_t line)
{
	size_t time_column = cells_find(&section->header, "Timestamp");
	size_t id_column = cells_find(&section->header, "RecordId");
	struct records *records = reader->reading->records;

	bool complete = section->row.starts.count == section->header.starts.count;
	int64_t time = complete ? take_timestamp(reader, cell_at(&section->row, time_column)) : NONE;
	if (time == NONE) {
		reading_note_line(reader->reading, line,
				  _("no timestamp, or not a cell for each counter; row skipped"));
		return;
	}

	for (size_t i = 0; i < section->row.starts.count; i++) {
		double value = number_at(section, i);
		if (isnan(value) || i == time_column || i == id_column)
			continue;

		const struct count *count = count_named(reader, cell_at(&section->header, i), "");
		struct count_sample sample = {
			.count_number = (size_t)(count - counts_in(records).items),
			.time = time,
			.value = value,
		};
		VECTOR_PUSH(*writable_count_samples(records), sample);
	}
}

static void take_timechart_line(void *context, const struct section *section, int64_t line)
{
	enum { NAME_COLUMN = 1, UNIT_COLUMN = 3 };

	if (in_table(section, "PROFILED COUNTERS"))
		count_named(context, cell_at(&section->row, NAME_COLUMN), cell_at(&section->row, UNIT_COLUMN));
	if (in_table(section, "PROFILE RECORDS"))
		take_readings(context, section, line);
}

/* Gives each count the mean and the range of its samples. */
static void summarise_samples(struct records *records)
{
	counts_vector *counts = writable_counts(records);
	size_t *taken = allocate(counts->count, sizeof(*taken));

	EACH(sample, count_samples_in(records)) {
		size_t number = sample->count_number;
		struct count *count = &counts->items[number];

		taken[number]++;
		if (taken[number] == 1)
			count->value = sample->value;
		else
			count->value += (sample->value - count->value) / (double)taken[number];
		count_widen_range(count, sample->value);
	}

	EACH(count, *counts)
		count->remark = isnan(count->value) ? N_("no readings") : N_("mean");
	free(taken);
}

enum read_result read_uprof_timechart(struct reading *reading)
{
	enum read_result result = read_counts(reading, take_timechart_line);
	summarise_samples(reading->records);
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
