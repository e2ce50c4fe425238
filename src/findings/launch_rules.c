/* Rules on a host that launches kernels too slowly, or that waits for them. */
#include <math.h>
#include <string.h>

#include "analysis/host/affinity.h"
#include "analysis/host/host_roles.h"
#include "base/text.h"
#include "findings/environment.h"
#include "findings/idle_facts.h"
#include "findings/rule_list.h"
#include "findings/serving_facts.h"

/* Claims the slices, and raises a finding if they have any time. Returns whether it did. */
static bool raise_slices(struct rule_context *context, struct slice_filter filter, double least_pct, const char *title)
{
	struct idle_claim claim = claim_idle_time(context, filter, least_pct);
	return raise_idle(context, &claim, title) != NULL;
}

static bool is_blocked(const struct slice_filter *filter, const struct gap *gap, const struct gap_slice *slice)
{
	(void)filter, (void)gap;
	return cause_is_dispatch(slice->cause) || slice->cause == IDLE_SYNC || slice->cause == IDLE_UNKNOWN;
}

static void find_launch_blocking(struct rule_context *context)
{
	const struct host_counts *counts = &idle_facts(context)->counts;
	double launches = (double)counts->launches;
	bool is_set = text_equal(environment_value(context, "ASCEND_LAUNCH_BLOCKING"), "1");
	bool is_seen = launches >= threshold(context, "least_launches") &&
		       100 * (double)counts->stream_syncs > threshold(context, "sync_pct") * launches;
	if (!is_set && !is_seen)
		return;

	context->remedy.action = REMEDY_NO_SYNCHRONISATION;
	struct slice_filter filter = { .matches = is_blocked };
	bool raised = raise_slices(context, filter, 0, _("The host waits for every kernel that it launches"));
	if (!raised)
		return;

	if (is_set)
		add_evidence(context, _("ASCEND_LAUNCH_BLOCKING is 1."));
	else
		add_evidence(context, _("There are %" PRId64 " stream synchronisations to %" PRId64 " launches."),
			     counts->stream_syncs, counts->launches);
}

const struct rule launch_blocking_rule = {
	.id = "launch-blocking",
	.area = PART_FREE,
	.assumes_speed_up = true,
	.needs = { &needs_gaps },
	.thresholds = { { .key = "sync_pct", .value = 50 }, { .key = "least_launches", .value = 20 } },
	.advice = N_("Unset ASCEND_LAUNCH_BLOCKING, which is for debugging. If it is not set, look for a hook or a "
		     "print that reads each result."),
	.views = { "gap-causes" },
	.find = find_launch_blocking,
};

/* A synchronisation empties the queue, so the device also waits for the next launch. */
static bool follows_sync(const struct slice_filter *filter, const struct gap *gap, const struct gap_slice *slice)
{
	(void)filter;
	return slice->cause == IDLE_SYNC || (gap->drained && cause_is_dispatch(slice->cause));
}

static void find_host_sync(struct rule_context *context)
{
	struct idle_claim claim = claim_idle_time(context, slices_caused_by(IDLE_SYNC), 0);
	struct idle_claim refill = claim_idle_time(context, (struct slice_filter){ .matches = follows_sync }, 0);
	claim.stake += refill.stake;

	bool large = 100 * claim.stake >= threshold(context, "share_pct") * context->findings->step;
	if (!large)
		return;

	context->remedy.action = REMEDY_NO_SYNCHRONISATION;
	struct finding *finding = raise_idle(context, &claim, _("The host synchronises, and the device runs dry"));
	if (!finding)
		return;

	add_evidence(context, _("Of that, %s is in the synchronisations, and %s in refilling the queue."),
		     time_text(context, claim.stake - refill.stake), time_text(context, refill.stake));
	narrow_evidence(context, "cause", RELATION_AMONG, idle_cause_name(IDLE_SYNC));
}

const struct rule host_sync_rule = {
	.id = "host-sync",
	.area = PART_FREE,
	.needs = { &needs_host_calls },
	.thresholds = { { .key = "share_pct", .value = 0.1 } },
	.advice = N_("Synchronise once a step, not after each launch. In PyTorch, avoid .item(), .cpu(), .tolist(), "
		     "print, and if on a tensor inside the step, or do them every so many steps. Copies from unpinned "
		     "memory synchronise too."),
	.views = { "gap-causes" },
	.find = find_host_sync,
};

static bool in_sync_batch_norm(const struct slice_filter *filter, const struct gap *gap, const struct gap_slice *slice)
{
	(void)filter, (void)gap;
	return slice->fusable == FUSABLE_SYNC_BATCH_NORM;
}

static void find_sync_batch_norm(struct rule_context *context)
{
	const struct idle_facts *facts = idle_facts(context);
	double calls = (double)facts->counts.fusable[FUSABLE_SYNC_BATCH_NORM] / facts->steps;
	bool frequent = calls >= threshold(context, "least_calls");
	if (!frequent)
		return;

	struct slice_filter filter = { .matches = in_sync_batch_norm };
	bool raised = raise_slices(context, filter, 0, _("SyncBatchNorm keeps the host busy"));
	if (raised)
		add_evidence(context, _("A step calls it %.0f times."), calls);
}

const struct rule sync_batch_norm_rule = {
	.id = "sync-batch-norm",
	.area = PART_FREE,
	.assumes_speed_up = true,
	.needs = { &needs_host_calls },
	.thresholds = { { .key = "least_calls", .value = 20 } },
	.advice = N_("Use plain BatchNorm if each rank's batch is large enough, or GroupNorm."),
	.views = { "gap-causes" },
	.find = find_sync_batch_norm,
};

static bool in_optimizer(const struct slice_filter *filter, const struct gap *gap, const struct gap_slice *slice)
{
	(void)filter, (void)gap;
	return slice->fusable == FUSABLE_OPTIMIZER;
}

static void find_plain_optimizer(struct rule_context *context)
{
	const char *name = idle_facts(context)->counts.optimizer;
	if (!name)
		return;

	struct slice_filter filter = { .matches = in_optimizer };
	double least_pct = threshold(context, "share_pct");
	bool raised = raise_slices(context, filter, least_pct, _("The optimizer has a fused form"));
	if (!raised)
		return;

	int class_length = (int)strcspn(name, ".");
	add_evidence(context, _("That is inside %s; its fused form is torch_npu.optim.NpuFused%.*s."), name,
		     class_length, name);
}

const struct rule fused_optimizer_rule = {
	.id = "fused-optimizer",
	.area = PART_FREE,
	.assumes_speed_up = true,
	.needs = { &needs_host_calls },
	.thresholds = { { .key = "share_pct", .value = 0.1 } },
	.advice = N_("Use the NpuFused optimizer of the same name from torch_npu.optim, or pass fused=True. It "
		     "launches a few kernels in place of several for each parameter, and takes more memory."),
	.gpu_advice = N_(
		"Pass fused=True to the optimizer. It launches a few kernels in place of several for each parameter."),
	.views = { "gap-causes" },
	.find = find_plain_optimizer,
};

static bool in_affinity_pattern(const struct slice_filter *filter, const struct gap *gap, const struct gap_slice *slice)
{
	(void)filter, (void)gap;
	return slice->fusable >= FUSABLE_AFFINITY;
}

static void find_affinity_apis(struct rule_context *context)
{
	struct slice_filter filter = { .matches = in_affinity_pattern };
	double least_pct = threshold(context, "share_pct");
	bool raised = raise_slices(context, filter, least_pct, _("Runs of operators have fused replacements"));
	if (!raised)
		return;

	const struct idle_facts *facts = idle_facts(context);
	for (size_t pattern = FUSABLE_AFFINITY; pattern < FUSABLE_LIMIT; pattern++) {
		int64_t count = facts->counts.fusable[pattern];
		if (count && affinity_function(pattern))
			add_evidence(context, _("%s fits %.0f times a step."), affinity_function(pattern),
				     ceil((double)count / facts->steps));
	}
}

const struct rule affinity_api_rule = {
	.id = "affinity-api",
	.area = PART_FREE,
	.assumes_speed_up = true,
	.needs = { &needs_host_calls },
	.thresholds = { { .key = "share_pct", .value = 0.1 } },
	.advice = N_("Replace each run by the torch_npu function named, and check that the results agree."),
	.gpu_advice = N_("Compile those modules with torch.compile, which fuses such runs."),
	.views = { "gap-causes" },
	.find = find_affinity_apis,
};

/* In a short gap, Python code and time with no known cause are taken to be a part of launching. */
static bool awaits_launch(const struct slice_filter *filter, const struct gap *gap, const struct gap_slice *slice)
{
	if (slice->cause == IDLE_PYTHON || slice->cause == IDLE_UNKNOWN)
		return (double)gap->longest < filter->short_gap_ns;

	return slice->cause == IDLE_LAUNCH;
}

static double short_gap_ns(const struct rule_context *context)
{
	return 1e3 * threshold_of(context, &tiny_launches_rule, "gap_us");
}

static double gaps_per_step(const struct gaps *gaps)
{
	double count = 0;
	EACH(device, gaps->devices)
		count += (double)device_gap_count(device) / (double)device->total.steps / (double)gaps->devices.count;

	return count;
}

static const char *slow_launch_title(struct rule_context *context, bool inferred)
{
	if (inferred)
		return _("The device idles in short gaps, probably for want of launches");
	if (gaps_per_step(idle_facts(context)->gaps) >= threshold(context, "least_gaps"))
		return _("Many small kernels finish faster than the host launches them");

	return _("The device waits for the host to launch kernels");
}

static void find_tiny_launches(struct rule_context *context)
{
	struct slice_filter filter = { .matches = awaits_launch, .short_gap_ns = short_gap_ns(context) };
	struct idle_claim claim = claim_idle_time(context, filter, threshold(context, "share_pct"));
	bool inferred = claim.unexplained > claim.stake / 2;

	struct finding *finding = raise_idle(context, &claim, slow_launch_title(context, inferred));
	if (finding && inferred)
		add_evidence(context,
			     _("No host call explains %s of that. The cause is inferred from the gaps' lengths, and "
			       "may also be synchronisation."),
			     time_text(context, claim.unexplained));
}

const struct rule tiny_launches_rule = {
	.id = "tiny-launches",
	.area = PART_FREE,
	.assumes_speed_up = true,
	.needs = { &needs_gaps },
	.thresholds = { { .key = "share_pct", .value = 5 },
			{ .key = "gap_us", .value = 500 },
			{ .key = "least_gaps", .value = 10 } },
	.advice = N_("Capture the step as a graph: ACL graph (torch.npu.graph, or cudagraph_mode FULL_DECODE_ONLY in "
		     "vLLM), or torch.compile with torchair. In eager mode, set TASK_QUEUE_ENABLE=2 and "
		     "CPU_AFFINITY_CONF=1, or use a larger batch."),
	.gpu_advice = N_("Capture the step as a graph (torch.cuda.graph, or torch.compile with mode reduce-overhead), "
			 "fuse small kernels, or use a larger batch."),
	.views = { "gap-causes" },
	.find = find_tiny_launches,
};

static bool awaits_decode_launch(const struct slice_filter *filter, const struct gap *gap,
				 const struct gap_slice *slice)
{
	return gap->phase == PHASE_DECODE && awaits_launch(filter, gap, slice);
}

static void find_launch_bound_decode(struct rule_context *context)
{
	struct slice_filter filter = { .matches = awaits_decode_launch, .short_gap_ns = short_gap_ns(context) };
	double least_pct = threshold(context, "share_pct");

	bool raised = raise_slices(context, filter, least_pct, _("Decoding is bound by the host's launches"));
	if (raised)
		narrow_evidence(context, "phase", RELATION_EQUAL, phase_name(PHASE_DECODE));
}

const struct rule launch_bound_decode_rule = {
	.id = "launch-bound-decode",
	.area = PART_FREE,
	.assumes_speed_up = true,
	.needs = { &needs_gaps, &needs_iterations },
	.thresholds = { { .key = "share_pct", .value = 5 } },
	.advice = N_("Decode as a graph: in vLLM drop --enforce-eager and set cudagraph_mode to FULL_DECODE_ONLY, and "
		     "add --async-scheduling."),
	.views = { "layers" },
	.find = find_launch_bound_decode,
};
