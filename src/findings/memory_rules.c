/* Rules on device memory. What they threaten is running out of it, so they have no stake in time. */
#include <math.h>

#include "base/text.h"
#include "findings/environment.h"
#include "findings/rule.h"
#include "wording/memory.h"

struct memory_facts {
	const struct memory_peaks *peaks; /* NULL if there are no memory records */
};

/* Growth shows only over all steps, so the scope's choice of steps is set aside. */
static void gather_memory(struct rule_context *context, struct memory_facts *facts)
{
	if (!may_read_now(context, RECORDS_MEMORY))
		return;

	struct selection fork = selection_fork(context->selection);
	struct scope all_steps = *fork.scope;
	all_steps.steps = NULL;
	fork.scope = &all_steps;

	struct memory_options options = { .kind = RECORDS_MEMORY, .with_growth = true };
	facts->peaks = explained_memory_peaks(&fork, options);
	selection_join(context->selection, &fork);
}

static void free_memory(struct memory_facts *facts)
{
	analysis_release(facts->peaks);
}

DEFINE_FACTS(memory_facts, gather_memory, free_memory);

static bool has_memory_records(struct rule_context *context)
{
	const struct memory_peaks *peaks = memory_facts(context)->peaks;
	return peaks && peaks->list.count > 0;
}

static const struct need needs_memory_records = {
	.lack = N_("memory records: capture with profile_memory=True"),
	.optional = true,
	.is_met = has_memory_records,
	.facts = &memory_facts_type,
};

bool has_second_task_queue(struct rule_context *context)
{
	const struct memory_peaks *peaks = memory_facts(context)->peaks;
	for (size_t i = 0; peaks && i < peaks->list.count; i++)
		if (text_equal(peaks->list.items[i].component, "WORKSPACE"))
			return true;

	return false;
}

static void show_peak(struct rule_context *context, const struct memory_peak *peak)
{
	const char *place = peak_place(context->selection->table, peak);

	add_evidence(context, _("On %s, %s reserves %.0f MB and allocates at most %.0f."), place, peak->component,
		     peak->reserved, peak->allocated);
	narrow_evidence(context, "component", RELATION_EQUAL, peak->component);
}

static double unused_mb(const struct memory_peak *peak)
{
	return peak->reserved - peak->allocated;
}

static void find_fragmentation(struct rule_context *context)
{
	const struct memory_peaks *peaks = memory_facts(context)->peaks;
	const struct memory_peak *worst = NULL;

	EACH(peak, peaks->list) {
		double unused = unused_mb(peak);
		bool wasteful = unused >= threshold(context, "least_mb") &&
				100 * unused >= threshold(context, "unused_pct") * peak->reserved;
		if (wasteful && (!worst || unused > unused_mb(worst)))
			worst = peak;
	}
	if (!worst)
		return;

	raise_finding(context, NAN, _("%.0f MB of reserved memory is never used"), unused_mb(worst));
	show_peak(context, worst);
	if (has_expandable_segments(context))
		change_advice(context, "expandable_advice");
}

/* clang-format off */
const struct rule memory_fragmentation_rule = {
	.id = "memory-fragmentation",
	.area = PART_COMPUTING,
	.needs = { &needs_memory_records },
	.thresholds = { { .key = "unused_pct", .value = 25 }, { .key = "least_mb", .value = 1024 } },
	.advice = N_("export PYTORCH_NPU_ALLOC_CONF=expandable_segments:True (not with max_split_size_mb or "
		     "garbage_collection_threshold)."),
	.other_advice = {
		{ .key = "expandable_advice",
		  .text = N_("Expandable segments are on already. Pad inputs to a few fixed shapes; if the memory is "
			     "left from the start of the job, call torch.npu.empty_cache() once after that.") },
		{ .key = "plain_advice",
		  .text = N_("Pad inputs to a few fixed shapes, and free what only the start of the job needed.") },
	},
	.views = { "memory" },
	.find = find_fragmentation,
};
/* clang-format on */

static void find_growth(struct rule_context *context)
{
	const struct memory_peaks *peaks = memory_facts(context)->peaks;
	const struct memory_peak *worst = NULL;

	EACH(peak, peaks->list)
		if (peak->growth >= threshold(context, "least_mb") && (!worst || peak->growth > worst->growth))
			worst = peak;
	if (!worst)
		return;

	raise_finding(context, NAN, _("Memory grows by %.1f MB every step"), worst->growth);
	show_peak(context, worst);
}

const struct rule memory_growth_rule = {
	.id = "memory-growth",
	.area = PART_COMPUTING,
	.needs = { &needs_memory_records },
	.thresholds = { { .key = "least_mb", .value = 1 } },
	.advice = N_("Something keeps tensors from each step, such as a list of losses: store loss.detach() or "
		     "loss.item(). In the view allocations, --filter held_us= lists those that outlive the capture."),
	.views = { "memory" },
	.find = find_growth,
};
