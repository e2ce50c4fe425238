#include "analysis/kernel/names.h"

#include "base/text.h"

bool is_wait_instruction(const char *name)
{
	return list_has("SET_FLAG WAIT_FLAG BAR set_event wait_event SET_CROSS_CORE WAIT_FLAG_DEVI", name);
}

const char *launch_name(const struct selection *selection, const struct capture *capture, const char *run)
{
	size_t kernel_captures = 0;
	EACH(each, selection->dataset->survey.captures)
		if ((*each)->family == FAMILY_KERNEL)
			kernel_captures++;

	if (kernel_captures <= 1)
		return *run ? run : NULL;

	return intern_format(selection->dataset->pool, "%s%s%s", capture->name, *run ? "/" : "", run);
}
