#include "findings/environment.h"

#include <string.h>

static bool has_environment(struct rule_context *context)
{
	EACH(capture, context->selection->captures)
		if ((*capture)->settings.environment)
			return true;

	return false;
}

const struct need needs_environment = {
	.lack = N_("the environment in profiler_metadata.json"),
	.optional = true,
	.is_met = has_environment,
};

const char *environment_value(const struct rule_context *context, const char *name)
{
	struct table *table = context->selection->table;
	const char *line_start = table_format(table, "\n%s=", name);

	EACH(capture, context->selection->captures) {
		const char *environment = (*capture)->settings.environment;
		const char *line = environment ? strstr(environment, line_start) : NULL;
		if (!line)
			continue;

		const char *value = line + strlen(line_start);
		return table_format(table, "%.*s", (int)strcspn(value, "\n"), value);
	}

	return NULL;
}

bool has_expandable_segments(const struct rule_context *context)
{
	const char *settings = environment_value(context, "PYTORCH_NPU_ALLOC_CONF");

	return settings && strstr(settings, "expandable_segments:True");
}
