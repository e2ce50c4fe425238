/* Folded stacks, as flame graph tools take them: frames set apart by semicolons, then a count. */
#include <math.h>
#include <string.h>

#include "base/text.h"
#include "read/host/printed.h"
#include "read/host/profiles.h"
#include "read/readers.h"
#include "read/syntax/lines.h"

/* Ends the stack at its count. NAN if there is none. */
static double split_count(char *line)
{
	char *space = strrchr(line, ' ');
	const char *rest = "";
	double count = space && space > line ? printed_number(space + 1, &rest) : NAN;
	if (!space || isnan(count) || *rest)
		return NAN;
	*space = '\0';
	return count;
}

/* The first frame is taken as the thread too: the collapsing scripts put the command there. */
static bool take_folded_line(void *context, char *line, int64_t number)
{
	struct profiler *profiler = context;
	double count = split_count(line);
	if (isnan(count) && *line && *line != '#')
		reading_note_line(profiler->reading, number, _("no count after the stack; line skipped"));
	struct stack_frame frame = {
		.thread = line, .profile = profile_for(profiler, NULL), .parent = NO_FRAME, .total = NAN
	};
	for (char *rest = line, *name; !isnan(count) && (name = strsep(&rest, ";"));) {
		frame.module = ends_with(name, "_[k]") ? "[kernel]" : NULL;
		name[strlen(name) - (frame.module ? strlen("_[k]") : 0)] = '\0';
		frame.function = name;
		frame.self = rest ? 0 : count;
		frame.parent = add_frame(profiler, frame);
	}
	return true;
}

enum read_result read_folded_stacks(struct reading *reading)
{
	struct profiler profiler = { .reading = reading };
	return profiler_finish(&profiler, read_lines(reading, take_folded_line, &profiler));
}

/* Most lines must be stacks: others may be a console's, and the last cut short. */
bool starts_like_folded_stacks(const char *head)
{
	char *copy = copy_text(head), *rest = copy;
	int balance = 0, deep = 0;
	for (char *line; (line = strsep(&rest, "\r\n"));) {
		bool stack = !isnan(split_count(line));
		deep += stack && strchr(line, ';');
		balance += !*line || *line == '#' || (!rest && !stack) ? 0 : stack ? 1 : -3;
	}
	free(copy);
	return deep && balance > 0;
}
