/* Rules that each charge idle time to one cause, or to the lack of a known one. */
#include <math.h>

#include "findings/idle_facts.h"

static bool any_slice(const struct slice_filter *filter, const struct gap *gap, const struct gap_slice *slice)
{
	(void)filter, (void)gap, (void)slice;
	return true;
}

static bool misses_graph_work(const struct gaps *gaps)
{
	EACH(device, gaps->devices)
		if (device_misses_graph_work(device))
			return true;

	return false;
}

static void find_unrecorded_graph(struct rule_context *context)
{
	const struct idle_facts *facts = idle_facts(context);
	const char *title = _("Free time may be graph work that was not recorded");
	double least_pct = threshold(context, "share_pct");

	struct idle_claim claim = { 0 };
	if (misses_graph_work(facts->gaps))
		claim = claim_idle_time(context, (struct slice_filter){ .matches = any_slice }, least_pct);

	/* The advice is to capture again, which saves nothing. */
	remedy_free(&context->remedy);

	struct finding *finding = raise_idle(context, &claim, title);
	if (finding) {
		add_evidence(context, _("Over a third of the kernels are attention, as when those of the graphs "
					"between them are missing."));
		return;
	}

	if (facts->counts.replays && 100 * context->step_parts[PART_FREE] >= least_pct * context->findings->step) {
		raise_finding(context, NAN, "%s", title);
		add_evidence(context, _("The host replays graphs, whose kernels some releases do not record."));
		change_view(context, "gaps");
	}
}

const struct rule unrecorded_graph_rule = {
	.id = "unrecorded-graph",
	.area = PART_FREE,
	.needs = { &needs_gaps },
	.thresholds = { { .key = "share_pct", .value = 20 } },
	.advice = N_("Do not tune the host on this capture. Profile once in eager mode (--enforce-eager in vLLM), or "
		     "with a CANN release that records the kernels of replayed graphs."),
	.views = { "gap-causes", "gaps" },
	.find = find_unrecorded_graph,
};

/* Raises a finding if that cause has the running rule's share_pct of the step, and returns whether it did. */
static bool raise_cause(struct rule_context *context, enum idle_cause cause, const char *title)
{
	struct idle_claim claim = claim_idle_time(context, slices_caused_by(cause), threshold(context, "share_pct"));
	struct finding *finding = raise_idle(context, &claim, title);
	if (!finding)
		return false;

	const char *name = idle_cause_name(cause);
	if (name)
		narrow_evidence(context, "cause", RELATION_AMONG, name);
	return true;
}

static void find_slow_dataloader(struct rule_context *context)
{
	raise_cause(context, IDLE_LOADER, _("The device waits for the data loader"));
}

const struct rule slow_dataloader_rule = {
	.id = "slow-dataloader",
	.area = PART_FREE,
	.needs = { &needs_host_calls },
	.thresholds = { { .key = "share_pct", .value = 0.1 } },
	.advice = N_("Raise the DataLoader's num_workers and prefetch_factor, set pin_memory=True and "
		     "persistent_workers=True, and keep the data unpacked on a local disk."),
	.views = { "gap-causes" },
	.find = find_slow_dataloader,
};

static void find_garbage_collection(struct rule_context *context)
{
	raise_cause(context, IDLE_GC, _("The device waits for Python's garbage collector"));
}

const struct rule garbage_collection_rule = {
	.id = "garbage-collection",
	.area = PART_FREE,
	.needs = { &needs_host_calls },
	.thresholds = { { .key = "share_pct", .value = 0.1 } },
	.advice = N_("Call gc.freeze() after set-up, and gc.disable() with a gc.collect() every so many steps on all "
		     "ranks at once (--manual-gc in Megatron)."),
	.views = { "gap-causes" },
	.find = find_garbage_collection,
};

static void find_operator_compile(struct rule_context *context)
{
	const struct idle_facts *facts = idle_facts(context);
	bool raised = raise_cause(context, IDLE_COMPILE, _("The device waits for operators on the compile path"));

	if (raised && facts->counts.compiles)
		add_evidence(context, _("A step makes %.0f aclopCompile calls."),
			     (double)facts->counts.compiles / facts->steps);
}

const struct rule operator_compile_rule = {
	.id = "operator-compile",
	.area = PART_FREE,
	.needs = { &needs_host_calls },
	.thresholds = { { .key = "share_pct", .value = 0.1 } },
	.advice = N_("Use the prebuilt aclnn kernels: call torch_npu.npu.set_compile_mode(jit_compile=False), set "
		     "torch.npu.config.allow_internal_format = False, and install CANN's kernels package."),
	.views = { "gap-causes" },
	.find = find_operator_compile,
};

static void find_allocator_calls(struct rule_context *context)
{
	raise_cause(context, IDLE_ALLOCATION, _("The device waits while memory is allocated or freed"));
}

const struct rule allocator_calls_rule = {
	.id = "allocator-calls",
	.area = PART_FREE,
	.needs = { &needs_host_calls },
	.thresholds = { { .key = "share_pct", .value = 0.1 } },
	.advice = N_("Set PYTORCH_NPU_ALLOC_CONF=expandable_segments:True, and remove empty_cache() from the loop. If "
		     "memory is nearly full the allocator frees and retries: use a smaller batch."),
	.gpu_advice = N_("Allocate once and reuse the memory. In PyTorch, set "
			 "PYTORCH_CUDA_ALLOC_CONF=expandable_segments:True and remove empty_cache() from the loop."),
	.views = { "gap-causes" },
	.find = find_allocator_calls,
};

static void find_host_copies(struct rule_context *context)
{
	raise_cause(context, IDLE_COPY, _("The device waits for copies"));
}

const struct rule host_copies_rule = {
	.id = "host-copies",
	.area = PART_FREE,
	.needs = { &needs_host_calls },
	.thresholds = { { .key = "share_pct", .value = 0.1 } },
	.advice = N_("Copy from pinned memory with .to(device, non_blocking=True), a batch ahead on another stream, "
		     "and create constants on the device once."),
	.views = { "gap-causes" },
	.find = find_host_copies,
};

static void find_python_code(struct rule_context *context)
{
	raise_cause(context, IDLE_PYTHON, _("The device waits for Python code"));
}

const struct rule python_code_rule = {
	.id = "python-code",
	.area = PART_FREE,
	.needs = { &needs_host_calls },
	.thresholds = { { .key = "share_pct", .value = 1 } },
	.advice = N_("Move that code out of the step or onto another thread, or run it less often. With "
		     "with_stack=True, the python-tree view shows where its time goes."),
	.views = { "gap-causes" },
	.find = find_python_code,
};

static void find_unexplained_idle(struct rule_context *context)
{
	bool raised = raise_cause(context, IDLE_UNKNOWN, _("The device idles, and the capture does not say why"));
	if (raised && idle_facts(context)->counts.replays)
		add_evidence(context, _("The host replays graphs, so this may be work that was not recorded."));
}

const struct rule unexplained_idle_rule = {
	.id = "unexplained-idle",
	.area = PART_FREE,
	.assumes_speed_up = true,
	.needs = { &needs_gaps },
	.thresholds = { { .key = "share_pct", .value = 5 } },
	.advice = N_("Capture with activities=[CPU, NPU] and with_stack=True, and keep trace_view.json or the profiler "
		     "database. If the host's threads are in no call, record the scheduler with trace-cmd record -e "
		     "sched -e irq."),
	.gpu_advice = N_("Capture the host's calls too: nsys profile --trace=cuda,nvtx,osrt exported to SQLite, or "
			 "torch.profiler with the CPU activity and with_stack=True."),
	.views = { "gaps" },
	.find = find_unexplained_idle,
};
