#include "findings/kernel_facts.h"

#include <math.h>

#include "base/text.h"
#include "wording/cores.h"

/* The caller frees the pipes. It has no loads. */
static struct core copy_of_core(const struct core *core)
{
	struct core copy = unmeasured_core(core->launch, NULL);
	copy.duration = core->duration;
	EACH(pipe, core->pipes)
		VECTOR_PUSH(copy.pipes, *pipe);

	return copy;
}

static void gather_kernel(struct rule_context *context, struct kernel_facts *facts)
{
	context->findings->step = NAN;
	facts->launches = utilisations_of(context->selection, context->chip);
	if (!facts->launches.cores->list.count)
		return;

	struct selection fork = selection_fork(context->selection);
	analysis_release(explained_cores(&fork));
	selection_join(context->selection, &fork);

	facts->launch = longest_launch(&facts->launches);
	facts->slowest = slowest_core(facts->launches.cores);
	facts->mean = facts->launch->limiting;
	facts->fixed = copy_of_core(facts->mean);
	facts->scale = 1;

	context->findings->step = facts->slowest->duration;
	note_longest_launch(context->selection->table, facts->launches.cores);
}

static void free_kernel(struct kernel_facts *facts)
{
	utilisations_free(&facts->launches);
	free(facts->fixed.pipes.items);
}

DEFINE_FACTS(kernel_facts, gather_kernel, free_kernel);

static bool has_cores(struct rule_context *context)
{
	return kernel_facts(context)->slowest != NULL;
}

const struct need needs_cores = {
	.lack = N_("the results of msprof op"),
	.is_met = has_cores,
};

static bool has_core_times(struct rule_context *context)
{
	const struct core *core = kernel_facts(context)->mean;
	return core && !isnan(core->duration);
}

const struct need needs_core_times = {
	.lack = N_("the cores' times: keep the simulator's trace.json, or PipeUtilization.csv"),
	.is_met = has_core_times,
};

/* Returns by how many ns the core got shorter. */
static double shorten(struct core *core, const char *pipe_name, double ns)
{
	double busiest = 0;
	EACH(pipe, core->pipes) {
		if (text_equal(pipe->name, pipe_name))
			pipe->busy = fmax(pipe->busy - ns, 0);
		busiest = fmax(busiest, pipe->busy);
	}

	double saved = CLAMP(core->duration - busiest, 0, ns);
	core->duration -= saved;
	return saved;
}

void charge_kernel_time(struct rule_context *context, const char *pipe, double ns)
{
	/* What a fix saves alone is worth a sentence if it differs from its stake by this share of the kernel. */
	const double least_telling_share = 0.01;

	struct kernel_facts *facts = kernel_facts(context);
	struct finding *finding = &context->findings->list.items[context->findings->list.count - 1];
	struct core measured = copy_of_core(facts->mean);
	finding->alone = shorten(&measured, pipe, ns);
	finding->stake = shorten(&facts->fixed, pipe, ns * facts->scale);
	free(measured.pipes.items);

	if (finding->alone - finding->stake > least_telling_share * facts->mean->duration)
		add_evidence(context, _("Without the other fixes, it saves %s."), time_text(context, finding->alone));
}

void spread_kernel_work(struct kernel_facts *facts, double share)
{
	facts->scale *= share;
	facts->fixed.duration *= share;
	EACH(pipe, facts->fixed.pipes)
		pipe->busy *= share;
}

void show_launch(struct rule_context *context)
{
	const char *launch = kernel_facts(context)->launch->launch;
	if (launch)
		narrow_evidence(context, "kernel", RELATION_EQUAL, launch);
}
