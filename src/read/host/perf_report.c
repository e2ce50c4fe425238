/* Reads perf report --stdio: a table of shares for each event. Its call trees are pruned, and are not read. */
#include <math.h>
#include <string.h>

#include "base/text.h"
#include "read/host/printed.h"
#include "read/host/profiles.h"
#include "read/readers.h"
#include "read/syntax/lines.h"

struct report_reader {
	struct profiler profiler;
	struct buffer event;
	double event_count; /* of that event; 0 until the report gives it */
	struct buffer comment; /* the latest, which is the header if a ruler comes next */
	struct buffer ruler; /* empty outside a table that can be read */
	struct cells header, row;
};

static const char *cell_under(const struct report_reader *reader, const char *titles)
{
	return cell_at(&reader->row, cells_find(&reader->header, titles));
}

/* A row of the table starts with one share or more. The lines of a call tree have dashes, or a name after theirs. */
static bool is_table_row(const char *first_cell)
{
	const char *rest;
	if (isnan(printed_number(first_cell, &rest)) || *rest != '%' || strstr(rest, "--"))
		return false;

	return !rest[1] || strchr(rest + 1, '%');
}

/* A symbol starts with its privilege level, such as "[k] ". */
static const char *without_level(const char *symbol)
{
	size_t length = strlen("[k] ");
	bool has_level = strlen(symbol) > length && symbol[0] == '[' && symbol[2] == ']';
	return has_level ? symbol + length : symbol;
}

static void take_row(struct report_reader *reader, const char *line, int64_t number)
{
	cells_cut(&reader->row, line, reader->ruler.bytes);
	if (!is_table_row(cell_at(&reader->row, 0)))
		return;

	double self = printed_number(cell_under(reader, "Self|Overhead"), NULL);
	if (isnan(self)) {
		reading_note_line(reader->profiler.reading, number, _("no share under Self or Overhead; row skipped"));
		return;
	}

	struct stack_frame frame = {
		.function = without_level(cell_under(reader, "Symbol")),
		.module = cell_under(reader, "Shared Object"),
		.thread = cell_under(reader, "Command|Pid:Command"),
		.profile = profile_for(&reader->profiler, reader->event.bytes),
		.parent = NO_FRAME,
		.self = self,
		.total = printed_number(cell_under(reader, "Children"), NULL),
	};
	add_frame(&reader->profiler, frame);
	writable_profiles(reader->profiler.reading->records)->items[frame.profile].stated_events = reader->event_count;
}

static void start_table(struct report_reader *reader, const char *ruler)
{
	const char *header = buffer_text(&reader->comment);
	cells_cut(&reader->header, header, ruler);

	/* With --hierarchy the titles are set apart by slashes, and the rows do not line up with them. */
	buffer_clear(&reader->ruler);
	if (!strstr(header, " / "))
		buffer_add(&reader->ruler, ruler);
}

static bool take_line_of_report(void *context, char *line, int64_t number)
{
	static const char count_title[] = "# Event count (approx.): ";

	struct report_reader *reader = context;
	const char *quote = starts_with(line, "# Samples:") ? strchr(line, '\'') : NULL;

	if (quote) {
		buffer_clear(&reader->ruler);
		buffer_clear(&reader->event);
		buffer_add_bytes(&reader->event, quote + 1, strcspn(quote + 1, "'"));
		reader->event_count = 0;
	} else if (starts_with(line, count_title)) {
		reader->event_count = fmax(printed_number(line + strlen(count_title), NULL), 0);
	} else if (*line == '#' && is_ruler(line)) {
		start_table(reader, line);
	} else if (*line == '#') {
		buffer_clear(&reader->comment);
		buffer_add(&reader->comment, line);
	} else if (reader->ruler.length && *line == ' ') {
		take_row(reader, line, number);
	}

	return true;
}

enum read_result read_perf_report(struct reading *reading)
{
	struct report_reader reader = { .profiler = { .reading = reading } };
	enum read_result result = read_lines(reading, take_line_of_report, &reader);
	result = profiler_finish(&reader.profiler, result);

	/* The weights are percentages, whether or not every row is listed. */
	EACH(profile, profiles_in(reading->records))
		profile->whole = 100;

	if (result == READ_ABSENT)
		reading_note(reading, SEVERITY_WARNING,
			     _("it has no table of shares; make one with perf report --stdio, without -t, -q or "
			       "--hierarchy"));

	buffer_free(&reader.event);
	buffer_free(&reader.comment);
	buffer_free(&reader.ruler);
	cells_free(&reader.header);
	cells_free(&reader.row);
	return result;
}

bool starts_like_perf_report(const char *head)
{
	return strstr(head, "# Samples:") && strstr(head, "# Event count");
}
