/* Rules on how the job and the profiler are set up. None can tell its cost. */
#include <math.h>

#include "base/number.h"
#include "findings/environment.h"
#include "findings/idle_facts.h"

/* An environment variable that slows the host at any value from `least` to `most`. */
struct harmful_variable {
	const char *name, *effect;
	int64_t least, most;
};

static const struct harmful_variable harmful_variables[] = {
	{ .name = "ASCEND_GLOBAL_LOG_LEVEL",
	  .effect = N_("logs more than errors; the default is 3"),
	  .least = 0,
	  .most = 2 },
	{ .name = "ACLNN_CACHE_LIMIT",
	  .effect = N_("caches fewer operators than the default of 10000"),
	  .least = 0,
	  .most = 9999 },
};

static bool is_harmful(const struct harmful_variable *variable, const char *text)
{
	int64_t value;
	if (!text || !parse_integer(text, &value))
		return false;

	return value >= variable->least && value <= variable->most;
}

static void find_harmful_environment(struct rule_context *context)
{
	for (size_t i = 0; i < COUNT_OF(harmful_variables); i++) {
		const struct harmful_variable *variable = &harmful_variables[i];
		const char *text = environment_value(context, variable->name);
		if (!is_harmful(variable, text))
			continue;

		raise_finding(context, NAN, _("%s=%s slows the host"), variable->name, text);
		add_evidence(context, _("It %s."), _(variable->effect));
	}
}

const struct rule environment_rule = {
	.id = "environment",
	.area = PART_FREE,
	.needs = { &needs_environment },
	.advice = N_("Unset it, and profile again."),
	.views = { "ranks" },
	.find = find_harmful_environment,
};

static bool traces_python(const struct selection *selection)
{
	EACH(capture, selection->captures) {
		const struct settings *settings = &(*capture)->settings;
		if (settings->flags[FLAG_WITH_STACK] > 0 || settings->flags[FLAG_WITH_MODULES] > 0)
			return true;
	}

	return false;
}

static void find_profiler_overhead(struct rule_context *context)
{
	/* Tracing slows Python and launching, and not a compiler or a copy. */
	const struct idle_facts *facts = idle_facts(context);
	double dispatching = facts->has_host_calls ? facts->dispatching : context->step_parts[PART_FREE];

	double free_pct = 100 * context->step_parts[PART_FREE] / context->findings->step;
	bool much_is_free = 100 * dispatching >= threshold(context, "share_pct") * context->findings->step;
	if (!much_is_free || !traces_python(context->selection))
		return;

	raise_finding(context, NAN, _("Tracing Python calls adds to the free time"));
	add_evidence(context, _("The capture has with_stack or with_modules on, and %.0f%% of the step is free."),
		     free_pct);
}

const struct rule profiler_overhead_rule = {
	.id = "profiler-overhead",
	.area = PART_FREE,
	.needs = { &needs_gaps },
	.thresholds = { { .key = "share_pct", .value = 10 } },
	.advice = N_("Use this capture to find the code, and one with with_stack=False and with_modules=False to judge "
		     "how much the host matters."),
	.views = { "ranks" },
	.find = find_profiler_overhead,
};
