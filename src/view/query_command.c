/* Writes a query as the command line that asks it. */
#include "base/path.h"
#include "view/query.h"

/* Adds nothing if the value is NULL. */
static void add_option(struct buffer *out, const char *name, const char *value)
{
	if (!value)
		return;

	buffer_format(out, " --%s ", name);
	add_shell_word(out, value);
}

static void add_scope_options(struct buffer *out, const struct scope *scope)
{
	add_option(out, "capture", scope->name ? scope->name : scope->capture);
	add_option(out, "run", scope->run);
	add_option(out, "rank", scope->ranks);
	add_option(out, "device", scope->devices);
	add_option(out, "step", scope->steps);
	add_option(out, "phase", scope->phase);
	add_option(out, "time", scope->window);
}

static void add_item_option(struct buffer *out, const struct subject *subject)
{
	if (subject->kind == SUBJECT_NONE)
		return;

	struct buffer text = { 0 };
	add_subject(&text, subject);
	add_option(out, "item", buffer_text(&text));
	buffer_free(&text);
}

static void add_filter_option(struct buffer *out, const struct condition *filter)
{
	char *text = format_text("%s%s%s", filter->column, relation_sign(filter->relation), filter->value);
	add_option(out, "filter", text);
	free(text);
}

void add_query_command(struct buffer *out, const struct query *query, const char *input)
{
	buffer_format(out, "npuscope show %s %s", query->view->name, input ? input : ".");

	add_scope_options(out, &query->scope);
	add_option(out, "group-by", query->group_by);
	add_option(out, "sort", query->sort);
	add_item_option(out, &query->subject);
	for (size_t i = 0; i < query->filters.count; i++)
		add_filter_option(out, &query->filters.items[i]);
	for (size_t i = 0; i < query->changes.count; i++)
		add_option(out, "change", query->changes.items[i]);
}
