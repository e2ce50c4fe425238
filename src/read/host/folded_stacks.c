/* Reads folded stacks, as flame graph tools take them: frames set apart by semicolons, then a count. */
#include <math.h>
#include <string.h>

#include "base/text.h"
#include "read/host/printed.h"
#include "read/host/profiles.h"
#include "read/readers.h"
#include "read/syntax/lines.h"

/* Cuts the count off the line, and returns it. Returns NAN if there is none. */
static double split_count(char *line)
{
	char *space = strrchr(line, ' ');
	if (!space || space == line)
		return NAN;

	const char *rest;
	double count = printed_number(space + 1, &rest);
	if (isnan(count) || *rest)
		return NAN;

	*space = '\0';
	return count;
}

static bool is_empty_or_comment(const char *line)
{
	return !*line || *line == '#';
}

/* Cuts off the suffix that marks a function of the kernel, and tells whether there was one. */
static bool cut_kernel_suffix(char *name)
{
	static const char suffix[] = "_[k]";
	if (!ends_with(name, suffix))
		return false;

	name[strlen(name) - strlen(suffix)] = '\0';
	return true;
}

static bool take_folded_line(void *context, char *line, int64_t number)
{
	struct profiler *profiler = context;
	uint32_t profile = profile_for(profiler, NULL);

	double count = split_count(line);
	if (isnan(count)) {
		if (!is_empty_or_comment(line))
			reading_note_line(profiler->reading, number, _("no count after the stack; line skipped"));
		return true;
	}

	/* The first frame is taken as the thread too: the collapsing scripts put the command there. */
	struct stack_frame frame = { .thread = line, .profile = profile, .parent = NO_FRAME, .total = NAN };
	for (char *rest = line; rest;) {
		char *name = strsep(&rest, ";");
		bool in_kernel = cut_kernel_suffix(name);

		frame.function = name;
		frame.module = in_kernel ? "[kernel]" : NULL;
		frame.self = rest ? 0 : count;
		frame.parent = add_frame(profiler, frame);
	}

	return true;
}

enum read_result read_folded_stacks(struct reading *reading)
{
	struct profiler profiler = { .reading = reading };
	enum read_result result = read_lines(reading, take_folded_line, &profiler);
	return profiler_finish(&profiler, result);
}

/* Most lines must be stacks: others may be a console's, and the last cut short. */
bool starts_like_folded_stacks(const char *head)
{
	enum { STACKS_PER_OTHER_LINE = 3 };
	int stacks = 0;
	int others = 0;
	bool has_callers = false;

	char *copy = copy_text(head);
	for (char *rest = copy; rest;) {
		char *line = strsep(&rest, "\r\n");
		bool is_stack = !isnan(split_count(line));
		if (is_stack && strchr(line, ';'))
			has_callers = true;

		if (is_empty_or_comment(line))
			continue;
		if (is_stack)
			stacks++;
		else if (rest)
			others++;
	}

	free(copy);
	return has_callers && stacks > STACKS_PER_OTHER_LINE * others;
}
