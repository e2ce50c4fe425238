/* perf report --stdio: a table of shares for each event. Its call trees are pruned, and are not read. */
#include <math.h>
#include <string.h>

#include "base/text.h"
#include "read/host/printed.h"
#include "read/host/profiles.h"
#include "read/readers.h"
#include "read/syntax/lines.h"

struct pass {
	struct profiler profiler;
	struct buffer event, comment, ruler; /* `comment` is the line before this one */
	struct cells header, row;
};

static const char *field(const struct pass *pass, const char *titles)
{
	return cell_at(&pass->row, cells_find(&pass->header, titles));
}

static void take_row(struct pass *pass, const char *line, int64_t number)
{
	const char *rest, *symbol;
	cells_cut(&pass->row, line, pass->ruler.bytes);
	if (isnan(printed_number(cell_at(&pass->row, 0), &rest)) || *rest != '%' || strstr(rest, "--") ||
	    (rest[1] && !strchr(rest + 1, '%')))
		return;
	double self = printed_number(field(pass, "Self|Overhead"), NULL);
	if (isnan(self)) {
		reading_note_line(pass->profiler.reading, number, _("no share under Self or Overhead; row skipped"));
		return;
	}
	symbol = field(pass, "Symbol");
	add_frame(&pass->profiler,
		  (struct stack_frame){ symbol + (*symbol == '[' && strlen(symbol) > 4 && symbol[2] == ']' ? 4 : 0),
					field(pass, "Shared Object"), field(pass, "Command|Pid:Command"),
					profile_for(&pass->profiler, pass->event.bytes), NO_FRAME, self,
					printed_number(field(pass, "Children"), NULL) });
}

static bool take_line_of_report(void *context, char *line, int64_t number)
{
	struct pass *pass = context;
	const char *quote = starts_with(line, "# Samples:") ? strchr(line, '\'') : NULL;
	if (quote) {
		buffer_clear(&pass->event);
		buffer_clear(&pass->ruler);
		buffer_add_bytes(&pass->event, quote + 1, strcspn(quote + 1, "'"));
	} else if (*line == '#' && is_ruler(line)) {
		buffer_clear(&pass->ruler);
		buffer_add(&pass->ruler, strstr(buffer_text(&pass->comment), " / ") ? "" : line);
		cells_cut(&pass->header, buffer_text(&pass->comment), line);
	} else if (*line == '#') {
		buffer_clear(&pass->comment);
		buffer_add(&pass->comment, line);
	} else if (pass->ruler.length && *line == ' ') {
		take_row(pass, line, number);
	}
	return true;
}

enum read_result read_perf_report(struct reading *reading)
{
	struct pass pass = { { reading } };
	enum read_result result = profiler_finish(&pass.profiler, read_lines(reading, take_line_of_report, &pass));
	EACH(profile, profiles_in(reading->records))
		profile->whole = 100;
	if (result == READ_ABSENT)
		reading_note(reading, SEVERITY_WARNING,
			     _("it has no table of shares; make one with perf report --stdio, without -t, -q or "
			       "--hierarchy"));
	buffer_free(&pass.event);
	buffer_free(&pass.comment);
	buffer_free(&pass.ruler);
	cells_free(&pass.header);
	cells_free(&pass.row);
	return result;
}

bool starts_like_perf_report(const char *head)
{
	return strstr(head, "# Samples:") && strstr(head, "# Event count");
}
