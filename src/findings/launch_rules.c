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
	.for_ascend = true,
	.area = PART_FREE,
	.assumes_speed_up = true,
	.needs = { &needs_gaps },
	.thresholds = { { .key = "sync_pct", .value = 50 }, { .key = "least_launches", .value = 20 } },
	.advice = N_("Unset ASCEND_LAUNCH_BLOCKING, which is for debugging. If it is not set, look for a hook or a "
		     "print that reads each result."),
	.views = { "gap-causes" },
	.find = find_launch_blocking,
};

/* A gap that is much of a step's idle time is not one of many, however short the step is. */
static double short_gap_ns(struct rule_context *context)
{
	const double most_share = 0.2;
	double long_gap = (double)gap_size_class(llround(most_share * idle_facts(context)->idle));

	return fmin(1e3 * threshold_of(context, &tiny_launches_rule, "gap_us"), long_gap);
}

/* A synchronisation empties the queue, so the device also waits for the next launch. A long gap has its own cause. */
static bool follows_sync(const struct slice_filter *filter, const struct gap *gap, const struct gap_slice *slice)
{
	bool refills =
		gap->cause == IDLE_SYNC || gap->cause == IDLE_LAUNCH || (double)gap->longest < filter->short_gap_ns;

	return slice->cause == IDLE_SYNC || (gap->drained && refills && cause_is_dispatch(slice->cause));
}

static void find_host_sync(struct rule_context *context)
{
	const double rounds_to_two = 1.5;

	struct slice_filter filter = { .matches = follows_sync,
				       .short_gap_ns = 1e3 * threshold_of(context, &tiny_launches_rule, "gap_us") };
	struct idle_claim drained = measure_idle_time(context, filter);
	if (100 * drained.stake < threshold(context, "share_pct") * context->findings->step)
		return;

	/* The host's work after it stays, whether the device waits for that or not. Only the replay can tell the gain.
	 */
	struct idle_claim claim = claim_idle_time(context, slices_caused_by(IDLE_SYNC), 0);
	context->remedy.action = REMEDY_NO_SYNCHRONISATION;
	if (!raise_idle(context, &claim, _("The host synchronises, and the device runs dry")))
		return;

	add_evidence(context, _("The queue is then empty, so the device also waits %s for the next launches."),
		     time_text(context, drained.stake - claim.stake));
	narrow_evidence(context, "cause", RELATION_AMONG, idle_cause_name(IDLE_SYNC));
	if (is_audience(context, FOR_BENCHMARK))
		return;

	if (claim.host && list_has("aten::to aten::copy_ aten::_to_copy", claim.host))
		change_advice(context, "copy_advice");
	else if (claim.gaps < rounds_to_two)
		change_advice(context, "once_advice");
}

/* clang-format off */
const struct rule host_sync_rule = {
	.id = "host-sync",
	.area = PART_FREE,
	.needs = { &needs_host_calls },
	.thresholds = { { .key = "share_pct", .value = 0.1 } },
	.advice = N_("Take .item(), .cpu(), .tolist(), print and any if on a tensor out of the step: add the values "
		     "up on the device, and read them every so many steps."),
	.gpu_advice = N_("Launch all of a step's work before waiting for any of it. In PyTorch, take .item(), .cpu(), "
			 "print and any if on a tensor out of the step."),
	.other_advice = {
		{ .key = "plain_advice",
		  .text = N_("Launch all of a step's work before waiting for any of it, and read results every so "
			     "many steps.") },
		{ .key = "benchmark_advice",
		  .text = N_("In a timing loop this is the cost of measuring. Take the kernel's time from its own "
			     "duration or from events, and not from the host's clock.") },
		{ .key = "once_advice",
		  .text = N_("It happens about once a step already. Do it only every so many steps, so that the host "
			     "can run ahead of the device.") },
		{ .key = "serving_once_advice",
		  .text = N_("Let the host prepare the next iteration while this one runs: pass --async-scheduling "
			     "(vLLM).") },
		{ .key = "copy_advice",
		  .text = N_("A copy between the device and unpinned memory waits for all that is queued. Create "
			     "small tensors on the device, and copy large ones from pinned memory with "
			     "non_blocking=True.") },
	},
	.views = { "gap-causes" },
	.find = find_host_sync,
};
/* clang-format on */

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

	/* One that launches few kernels, as the foreach form does, has little to gain. */
	struct slice_filter filter = { .matches = in_optimizer };
	if (measure_idle_time(context, filter).gaps < threshold(context, "least_gaps"))
		return;

	double least_pct = threshold(context, "share_pct");
	bool raised = raise_slices(context, filter, least_pct, _("The optimizer has a fused form"));
	if (!raised)
		return;

	if (is_audience(context, FOR_GPU))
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
	.thresholds = { { .key = "share_pct", .value = 0.1 }, { .key = "least_gaps", .value = 4 } },
	.advice = N_("Use the NpuFused optimizer of the same name from torch_npu.optim. It launches a few kernels in "
		     "place of several for each parameter, and takes more memory."),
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
		if (count && affinity_function(pattern) && !is_audience(context, FOR_GPU))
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

/* Whether it is one of the frames that PyTorch goes through between a model's code and its operators. */
static bool dispatches_module(const char *function)
{
	return function && contains_any(function, "nn.Module: torch/nn/ torch/_ops.py torch/autograd/");
}

/* In a short gap, Python code and time with no known cause are taken to be a part of launching. An optimizer's is not.
 */
static bool awaits_launch(const struct slice_filter *filter, const struct gap *gap, const struct gap_slice *slice)
{
	if (is_latency(gap, slice))
		return false;
	if (slice->cause == IDLE_PYTHON && slice->fusable == FUSABLE_OPTIMIZER)
		return false;
	if (slice->cause == IDLE_PYTHON && dispatches_module(slice->host))
		return true;
	if (slice->cause == IDLE_PYTHON || slice->cause == IDLE_UNKNOWN)
		return (double)gap->longest < filter->short_gap_ns;

	return slice->cause == IDLE_LAUNCH;
}

static const char *slow_launch_title(struct rule_context *context, const struct idle_claim *claim, bool inferred)
{
	if (inferred)
		return _("The device idles in short gaps, probably for want of launches");
	if (claim->gaps >= threshold(context, "least_gaps"))
		return _("Many small kernels finish faster than the host launches them");

	return _("The device waits for the host to launch kernels");
}

static void find_tiny_launches(struct rule_context *context)
{
	struct slice_filter filter = { .matches = awaits_launch, .short_gap_ns = short_gap_ns(context) };
	struct idle_claim claim = claim_idle_time(context, filter, threshold(context, "share_pct"));
	bool inferred = claim.unexplained > claim.stake / 2;

	struct finding *finding = raise_idle(context, &claim, slow_launch_title(context, &claim, inferred));
	if (!finding)
		return;

	if (idle_facts(context)->counts.replays)
		change_advice(context, "graph_advice");
	else if (has_second_task_queue(context) && !is_audience(context, FOR_SERVING))
		change_advice(context, "queue_advice");

	narrow_evidence(context, "cause", RELATION_AMONG, "launch|python|unknown");
	if (inferred && !idle_facts(context)->has_host_calls)
		add_evidence(context,
			     _("The capture has no host calls, so the cause is inferred from the gaps' lengths, "
			       "and may also be synchronisation."));
	else if (inferred)
		add_evidence(context,
			     _("No host call explains %s of that. The cause is inferred from the gaps' lengths, and "
			       "may also be synchronisation."),
			     time_text(context, claim.unexplained));
}

/* clang-format off */
const struct rule tiny_launches_rule = {
	.id = "tiny-launches",
	.area = PART_FREE,
	.assumes_speed_up = true,
	.needs = { &needs_gaps },
	.thresholds = { { .key = "share_pct", .value = 5 },
			{ .key = "gap_us", .value = 500 },
			{ .key = "least_gaps", .value = 10 } },
	.advice = N_("export TASK_QUEUE_ENABLE=2 CPU_AFFINITY_CONF=2. The first takes more memory, and makes "
		     "capturing a graph fail. A larger batch helps too."),
	.gpu_advice = N_("Capture the step as a CUDA or HIP graph; in PyTorch, torch.compile(model, "
			 "mode=\"reduce-overhead\") does."),
	.other_advice = {
		{ .key = "megatron_advice",
		  .text = N_("export TASK_QUEUE_ENABLE=2 CPU_AFFINITY_CONF=2. The first takes more memory, and makes "
			     "capturing a graph fail.") },
		{ .key = "serving_advice",
		  .text = N_("Run the model as a graph: in vLLM, drop --enforce-eager.") },
		{ .key = "plain_advice",
		  .text = N_("Launch fewer, larger kernels: use a larger batch, or run the step as one graph.") },
		{ .key = "benchmark_advice",
		  .text = N_("The loop measures launching and synchronising, and not the kernel. Take the kernel's "
			     "time from its own duration, or give each launch more work.") },
		{ .key = "graph_advice",
		  .text = N_("Graphs are replayed already, so this is what lies outside them. Bring that code into a "
			     "graph, or use a larger batch.") },
		{ .key = "queue_advice",
		  .text = N_("TASK_QUEUE_ENABLE is 2 already. export CPU_AFFINITY_CONF=2, or use a larger batch.") },
	},
	.views = { "gap-causes" },
	.find = find_tiny_launches,
};
/* clang-format on */

static bool waits_on_device(const struct slice_filter *filter, const struct gap *gap, const struct gap_slice *slice)
{
	(void)filter;
	return is_latency(gap, slice);
}

static void find_task_latency(struct rule_context *context)
{
	struct slice_filter filter = { .matches = waits_on_device };
	struct idle_claim claim = claim_idle_time(context, filter, threshold(context, "share_pct"));
	double share = threshold(context, "saving_pct") / 100;

	/* The host has no part in this time, so none of its calls is named, and nothing of its work is saved. */
	claim.host = NULL;
	claim.code = NULL;
	remedy_free(&context->remedy);
	save_host_share(&context->remedy, IDLE_LATENCY, FUSABLE_NONE, share);

	struct finding *finding =
		raise_idle(context, &claim, _("Kernels are so short that the device's own latency counts"));
	if (!finding)
		return;

	finding->stake *= fmin(share, 1);
	finding->alone = finding->stake;
	add_evidence(context, _("Those gaps last %s on average, and a faster host would not close them."),
		     time_text(context, claim.stake / claim.gaps));
}

const struct rule task_latency_rule = {
	.id = "task-latency",
	.area = PART_FREE,
	.assumes_speed_up = true,
	.needs = { &needs_gaps },
	.thresholds = { { .key = "share_pct", .value = 5 }, { .key = "saving_pct", .value = 50 } },
	.advice = N_("Run fewer, larger kernels: fuse neighbours, or use a larger batch."),
	.other_advice = { { .key = "benchmark_advice",
			    .text = N_("Take the kernel's time from its own duration, and not from the loop's, or give "
				       "each launch more work.") } },
	.views = { "gap-causes" },
	.find = find_task_latency,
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
	if (!raised)
		return;

	narrow_evidence(context, "phase", RELATION_EQUAL, phase_name(PHASE_DECODE));
	if (idle_facts(context)->counts.replays)
		change_advice(context, "graph_advice");
}

/* clang-format off */
const struct rule launch_bound_decode_rule = {
	.id = "launch-bound-decode",
	.area = PART_FREE,
	.assumes_speed_up = true,
	.needs = { &needs_gaps, &needs_iterations },
	.thresholds = { { .key = "share_pct", .value = 5 } },
	.advice = N_("Decode as a graph: in vLLM, drop --enforce-eager and pass --compilation-config "
		     "'{\"cudagraph_mode\": \"FULL_DECODE_ONLY\"}'."),
	.other_advice = {
		{ .key = "plain_advice",
		  .text = N_("Decode as a graph, captured once for each batch size.") },
		{ .key = "graph_advice",
		  .text = N_("Graphs are replayed already. In vLLM, set cudagraph_mode to FULL_DECODE_ONLY so that "
			     "attention is in them too, and pass --async-scheduling.") },
	},
	.views = { "layers" },
	.find = find_launch_bound_decode,
};
/* clang-format on */
