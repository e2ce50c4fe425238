#include "analysis/kernel/names.h"

#include "base/path.h"
#include "base/text.h"

bool is_wait_instruction(const char *name, const char *pipe)
{
	/* On another pipe, setting a register takes as long as the queue before it. */
	if (text_equal(name, "MOV_SPR_XN"))
		return !starts_with(pipe, "SCALAR");

	return list_has("SET_FLAG WAIT_FLAG BAR set_event wait_event SET_CROSS_CORE WAIT_FLAG_DEVI", name);
}

const char *launch_path(struct text_pool *pool, const struct capture *capture, const char *run)
{
	return intern_format(pool, "%s%s%s", capture->name, *run ? "/" : "", run);
}

static bool is_chosen_launch(const struct selection *selection, const struct capture *capture, const char *run)
{
	const char *chosen = selection->scope->run;
	return chosen && text_equal(chosen, launch_path(selection->dataset->pool, capture, run));
}

bool launch_in_scope(const struct selection *selection, const struct capture *capture, const char *run)
{
	const char *chosen = selection->scope->run;
	return !chosen || text_equal(chosen, capture->run) || is_chosen_launch(selection, capture, run);
}

const char *launch_name(const struct selection *selection, const struct capture *capture, const char *run)
{
	if (is_chosen_launch(selection, capture, run))
		return NULL;

	size_t kernel_captures = 0;
	EACH(each, selection->dataset->survey.captures)
		if ((*each)->family == FAMILY_KERNEL && scope_has_capture(selection->scope, *each))
			kernel_captures++;

	if (kernel_captures <= 1)
		return *run ? run : NULL;

	return launch_path(selection->dataset->pool, capture, run);
}

const char *path_of_launch(const struct selection *selection, const char *launch)
{
	if (!launch && selection->scope->run)
		return selection->scope->run;

	EACH(capture, selection->captures)
		if (launch && path_within(launch, (*capture)->name))
			return launch;

	return launch_path(selection->dataset->pool, selection->captures.items[0], launch ? launch : "");
}

const char *core_kind(const char *name)
{
	if (name && strstr(name, "cube"))
		return N_("cube");
	if (name && strstr(name, "vec"))
		return N_("vector");
	return NULL;
}
