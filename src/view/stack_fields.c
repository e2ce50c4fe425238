#include "view/stack_fields.h"

#include <string.h>

#include "attribution/span_search.h"
#include "attribution/stacks.h"

/* Where the frame's text starts once the directory of installed packages is left out. */
static size_t package_offset(const char *frame, size_t length)
{
	static const char directory_end[] = "-packages/";
	const char *found = memmem(frame, length, directory_end, strlen(directory_end));
	return found ? (size_t)(found - frame) + strlen(directory_end) : 0;
}

static void add_frame(struct table *table, const char *label, const char *frame, size_t length)
{
	/* Two of these lie around every module's forward. */
	if (memmem(frame, length, "_call_impl", strlen("_call_impl")))
		return;

	bool is_user_code = is_user_frame(frame, length);
	if (is_user_code && !*label)
		label = N_("your code");

	size_t offset = package_offset(frame, length);
	const char *text = table_format(table, "%.*s", (int)(length - offset), frame + offset);
	table_add_field(table, label, text, is_user_code ? TONE_GOOD : TONE_PLAIN);
}

static void add_frames_of_stack(struct table *table, const char *stack)
{
	for (;;) {
		const char *frame;
		size_t length = next_frame(&stack, &frame);
		if (!length)
			return;

		add_frame(table, "", frame, length);
	}
}

void add_stack_fields(struct table *table, const char *heading, const struct records *host, const struct span *span)
{
	if (!span)
		return;

	table_add_field(table, NULL, "", TONE_PLAIN);
	table_add_field(table, heading, "", TONE_HEADING);

	const char *stack = NULL;
	for (; span; span = parent_span(host, span)) {
		/* An operator's stack has the running lines, and so replaces the frames around it. */
		if (stack && span->level == LEVEL_PYTHON)
			break;

		add_frame(table, duration_text(table, span->end - span->start), span->name, strlen(span->name));
		if (!stack)
			stack = span->stack;
	}

	if (stack)
		add_frames_of_stack(table, stack);
}
