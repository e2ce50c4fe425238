#include "base/path.h"
#include "view/query.h"

static void add_option(struct buffer *out, const char *name, const char *value)
{
	if (!value)
		return;
	buffer_format(out, " --%s ", name);
	add_shell_word(out, value);
}

void add_query_command(struct buffer *out, const struct query *query, const char *input)
{
	const struct scope *scope = &query->scope;
	buffer_format(out, "npuscope show %s %s", query->view->name, input ? input : ".");
	add_option(out, "capture", scope->name ? scope->name : scope->capture);
	add_option(out, "rank", scope->ranks);
	add_option(out, "device", scope->devices);
	add_option(out, "step", scope->steps);
	add_option(out, "phase", scope->phase);
	add_option(out, "time", scope->window);
	add_option(out, "group-by", query->group_by);
	add_option(out, "sort", query->sort);
	add_option(out, "item", query->item);
	for (size_t i = 0; i < query->filters.count; i++) {
		const struct condition *condition = &query->filters.items[i];
		char *text =
			format_text("%s%s%s", condition->column, relation_sign(condition->relation), condition->value);
		add_option(out, "filter", text);
		free(text);
	}
}
