#include "view/stack_fields.h"

#include <string.h>

#include "analysis/host/span_search.h"
#include "analysis/host/stacks.h"

static void add_frame(struct table *table, const char *label, const char *frame, size_t length)
{
	/* Two of these lie around every module's forward. */
	if (memmem(frame, length, "_call_impl", strlen("_call_impl")))
		return;
	bool own = is_user_frame(frame, length);
	const char *package = memmem(frame, length, "-packages/", strlen("-packages/"));
	size_t cut = package ? (size_t)(package - frame) + strlen("-packages/") : 0;
	table_add_field(table, own && !*label ? N_("your code") : label,
			table_format(table, "%.*s", (int)(length - cut), frame + cut), own ? TONE_GOOD : TONE_PLAIN);
}

/* An operator's own stack has the running lines, and so replaces the frames around it. */
void add_stack_fields(struct table *table, const char *heading, const struct records *host, const struct span *span)
{
	if (!span)
		return;
	table_add_field(table, NULL, "", TONE_PLAIN);
	table_add_field(table, heading, "", TONE_HEADING);
	const char *stack = NULL, *frame;
	for (; span; span = span_parent(host, span)) {
		if (stack && span->level == LEVEL_PYTHON)
			break;
		add_frame(table, duration_text(table, span->end - span->start), span->name, strlen(span->name));
		stack = stack ? stack : span->stack;
	}
	for (size_t length; stack && (length = next_frame(&stack, &frame));)
		add_frame(table, "", frame, length);
}
