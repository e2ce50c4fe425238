/* Rules that each charge idle time to one cause, or to the lack of a known one. */
#include <math.h>

#include "base/text.h"
#include "findings/environment.h"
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

	double unknown = measure_idle_time(context, slices_caused_by(IDLE_UNKNOWN)).stake;
	if (facts->counts.replays && 100 * unknown >= least_pct * context->findings->step) {
		raise_finding(context, NAN, "%s", title);
		add_evidence(context, _("The host replays graphs, whose kernels some releases do not record."));
		change_view(context, "gaps");
	}
}

/* clang-format off */
const struct rule unrecorded_graph_rule = {
	.id = "unrecorded-graph",
	.for_ascend = true,
	.area = PART_FREE,
	.needs = { &needs_gaps },
	.thresholds = { { .key = "share_pct", .value = 20 } },
	.advice = N_("Do not tune the host on this capture. Profile once without graphs, or with a CANN release that "
		     "records the kernels of replayed graphs."),
	.other_advice = {
		{ .key = "serving_advice",
		  .text = N_("Do not tune the host on this capture. Profile once with --enforce-eager (vLLM).") },
	},
	.views = { "gap-causes", "gaps" },
	.find = find_unrecorded_graph,
};
/* clang-format on */

/* Raises a finding if that cause has the running rule's share_pct of the step, and returns the claim. */
static struct idle_claim raise_cause(struct rule_context *context, enum idle_cause cause, const char *title)
{
	struct idle_claim claim = claim_idle_time(context, slices_caused_by(cause), threshold(context, "share_pct"));
	if (raise_idle(context, &claim, title))
		narrow_evidence(context, "cause", RELATION_AMONG, idle_cause_name(cause));

	return claim;
}

static bool lacks_cpu(const struct slice_filter *filter, const struct gap *gap, const struct gap_slice *slice)
{
	(void)filter, (void)gap;
	return slice->queued;
}

static void find_cpu_contention(struct rule_context *context)
{
	struct slice_filter filter = { .matches = lacks_cpu };
	struct idle_claim claim = claim_idle_time(context, filter, threshold(context, "share_pct"));

	raise_idle(context, &claim, _("The launching thread waits for a CPU"));
}

static bool has_joined_trace(struct rule_context *context)
{
	const struct gaps *gaps = idle_facts(context)->gaps;
	for (size_t i = 0; gaps && i < gaps->devices.count; i++) {
		const struct device_gaps *device = &gaps->devices.items[i];
		if (device->scheduler_join == JOIN_DONE)
			return true;

		/* A digest has only what came of the join. */
		EACH(slice, device->slices)
			if (slice->queued)
				return true;
	}

	return false;
}

static const struct need needs_joined_trace = {
	.lack = N_(
		"a scheduler trace of this run: trace-cmd record -C mono_raw -e sched -e irq, then trace-cmd report"),
	.optional = true,
	.is_met = has_joined_trace,
};

const struct rule cpu_contention_rule = {
	.id = "cpu-contention",
	.area = PART_FREE,
	.needs = { &needs_joined_trace },
	.thresholds = { { .key = "share_pct", .value = 1 } },
	.advice = N_("Give the launching threads cores of their own: export CPU_AFFINITY_CONF=2. Keep data workers off "
		     "those cores."),
	.other_advice = { { .key = "plain_advice",
			    .text = N_("Give the busy threads cores of their own with taskset -c, and lower "
				       "OMP_NUM_THREADS.") } },
	.views = { "gaps" },
	.find = find_cpu_contention,
};

static void find_slow_dataloader(struct rule_context *context)
{
	struct idle_claim claim = raise_cause(context, IDLE_LOADER, _("The device waits for the data loader"));
	if (claim.stake > 0 && !claim.host)
		add_evidence(context,
			     _("That is the time between the graph's iterations, which step-trace calls data wait."));
}

/* clang-format off */
const struct rule slow_dataloader_rule = {
	.id = "slow-dataloader",
	.area = PART_FREE,
	.needs = { &needs_known_causes },
	.thresholds = { { .key = "share_pct", .value = 0.1 } },
	.advice = N_("Load ahead: DataLoader(..., num_workers=8, pin_memory=True, persistent_workers=True). Pinning "
		     "also takes the receiving of batches off the main thread."),
	.gpu_advice = N_("Load ahead with more workers: in PyTorch, DataLoader(..., num_workers=8, pin_memory=True, "
			 "persistent_workers=True)."),
	.other_advice = {
		{ .key = "plain_advice",
		  .text = N_("Give the input pipeline more workers and a deeper prefetch queue. In MindSpore's graph "
			     "mode, also feed the device through its queue, with dataset_sink_mode=True.") },
		{ .key = "megatron_advice",
		  .text = N_("Load ahead with --num-workers 8, and keep the data on a local disk.") },
	},
	.views = { "gap-causes" },
	.find = find_slow_dataloader,
};
/* clang-format on */

static void find_garbage_collection(struct rule_context *context)
{
	raise_cause(context, IDLE_GC, _("The device waits for Python's garbage collector"));
}

/* clang-format off */
const struct rule garbage_collection_rule = {
	.id = "garbage-collection",
	.area = PART_FREE,
	.needs = { &needs_host_calls },
	.thresholds = { { .key = "share_pct", .value = 0.1 } },
	.advice = N_("Call gc.freeze() after set-up. If that is not enough, call gc.disable(), and gc.collect() every "
		     "so many steps on all ranks at once."),
	.other_advice = {
		{ .key = "megatron_advice",
		  .text = N_("Pass --manual-gc --manual-gc-interval 100, so that all ranks collect at once.") },
		{ .key = "serving_advice",
		  .text = N_("Call gc.freeze() in each worker after warm-up.") },
	},
	.views = { "gap-causes" },
	.find = find_garbage_collection,
};
/* clang-format on */

const char *compile_advice_key(const char *function)
{
	return function && contains_any(function, "triton dynamo inductor _frame_compile") ? "jit_advice" : "advice";
}

static void find_operator_compile(struct rule_context *context)
{
	const struct idle_facts *facts = idle_facts(context);
	struct idle_claim claim = raise_cause(context, IDLE_COMPILE, _("The device waits while kernels are compiled"));
	if (claim.stake == 0)
		return;

	change_advice(context, compile_advice_key(claim.host));
	if (facts->counts.compiles && claim.host && contains_any(claim.host, "opCompile"))
		add_evidence(context, _("A step makes %.0f aclopCompile calls."),
			     (double)facts->counts.compiles / facts->steps);
}

/* clang-format off */
const struct rule operator_compile_rule = {
	.id = "operator-compile",
	.area = PART_FREE,
	.needs = { &needs_host_calls },
	.thresholds = { { .key = "share_pct", .value = 0.1 } },
	.advice = N_("Use the prebuilt kernels: call torch_npu.npu.set_compile_mode(jit_compile=False), and check "
		     "that CANN's kernels package is installed."),
	.other_advice = {
		{ .key = "plain_advice",
		  .text = N_("Keep shapes the same from step to step, so that each kernel is compiled once, and run "
			     "them all in warm-up.") },
		{ .key = "jit_advice",
		  .text = N_("Each new shape or constant compiles a kernel anew. Run them all in warm-up, and keep "
			     "the cache between runs: export TRITON_CACHE_DIR=/a/lasting/path. In a Triton kernel, "
			     "drop tl.constexpr from arguments that vary; for torch.compile, pass dynamic=True.") },
	},
	.views = { "gap-causes" },
	.find = find_operator_compile,
};
/* clang-format on */

static void find_allocator_calls(struct rule_context *context)
{
	struct idle_claim claim =
		raise_cause(context, IDLE_ALLOCATION, _("The device waits while memory is allocated or freed"));
	if (claim.stake > 0 && has_expandable_segments(context))
		change_advice(context, "expandable_advice");
}

/* clang-format off */
const struct rule allocator_calls_rule = {
	.id = "allocator-calls",
	.area = PART_FREE,
	.needs = { &needs_host_calls },
	.thresholds = { { .key = "share_pct", .value = 0.1 } },
	.advice = N_("export PYTORCH_NPU_ALLOC_CONF=expandable_segments:True (not with max_split_size_mb or "
		     "garbage_collection_threshold), and remove empty_cache() from the loop."),
	.gpu_advice = N_("Allocate once and reuse the memory. In PyTorch, set "
			 "PYTORCH_CUDA_ALLOC_CONF=expandable_segments:True and remove empty_cache() from the loop."),
	.other_advice = {
		{ .key = "plain_advice",
		  .text = N_("Allocate once, outside the loop, and reuse the memory.") },
		{ .key = "expandable_advice",
		  .text = N_("Expandable segments are on already. Remove empty_cache() from the loop; if memory is "
			     "nearly full the allocator frees and retries, so use a smaller batch.") },
		{ .key = "serving_advice",
		  .text = N_("Leave the allocator more room: lower --gpu-memory-utilization (vLLM).") },
	},
	.views = { "gap-causes" },
	.find = find_allocator_calls,
};
/* clang-format on */

static void find_host_copies(struct rule_context *context)
{
	raise_cause(context, IDLE_COPY, _("The device waits for copies"));
}

/* clang-format off */
const struct rule host_copies_rule = {
	.id = "host-copies",
	.area = PART_FREE,
	.needs = { &needs_known_causes },
	.thresholds = { { .key = "share_pct", .value = 0.1 } },
	.advice = N_("Copy from pinned memory with .to(device, non_blocking=True), a batch ahead on another stream, "
		     "and create constants on the device once."),
	.other_advice = {
		{ .key = "plain_advice",
		  .text = N_("Keep the data on the device. What must be copied can go from pinned memory, ahead of "
			     "its use and on another stream.") },
	},
	.views = { "gap-causes" },
	.find = find_host_copies,
};
/* clang-format on */

static void find_cpu_fallback(struct rule_context *context)
{
	raise_cause(context, IDLE_FALLBACK, _("An operator falls back to the CPU"));
}

const struct rule cpu_fallback_rule = {
	.id = "cpu-fallback",
	.area = PART_FREE,
	.for_ascend = true,
	.needs = { &needs_host_calls },
	.thresholds = { { .key = "share_pct", .value = 0.1 } },
	.advice = N_("The NPU has no kernel for that operator, so its tensors are copied to the host and back. Write "
		     "it with other operators, or move to a torch_npu release that has it."),
	.views = { "gap-causes" },
	.find = find_cpu_fallback,
};

static void find_cpu_collective(struct rule_context *context)
{
	raise_cause(context, IDLE_CPU_COLLECTIVE, _("The device waits for a gloo collective on the CPU"));
}

const struct rule cpu_collective_rule = {
	.id = "cpu-collective",
	.area = PART_FREE,
	.needs = { &needs_host_calls },
	.thresholds = { { .key = "share_pct", .value = 0.1 } },
	.advice = N_("Run that collective on a device tensor, in the device's process group. If it must stay on gloo, "
		     "start it a step ahead with async_op=True."),
	.views = { "gap-causes" },
	.find = find_cpu_collective,
};

static void find_slow_launch(struct rule_context *context)
{
	raise_cause(context, IDLE_SLOW_LAUNCH, _("Single calls of the runtime take milliseconds"));
}

const struct rule slow_launch_rule = {
	.id = "slow-launch",
	.area = PART_FREE,
	.needs = { &needs_host_calls },
	.thresholds = { { .key = "share_pct", .value = 1 } },
	.advice = N_("The first launch of a kernel, or with a new shape, loads its code. Run every shape once before "
		     "the part that counts. If the same call is slow again, the thread was probably off its CPU."),
	.views = { "gap-causes" },
	.find = find_slow_launch,
};

/* The profiler's own code goes when the profiling does. */
static bool runs_python(const struct slice_filter *filter, const struct gap *gap, const struct gap_slice *slice)
{
	(void)filter, (void)gap;
	return slice->cause == IDLE_PYTHON &&
	       !(slice->host && contains_any(slice->host, "torch_npu/profiler/ torch/profiler/"));
}

static void find_python_code(struct rule_context *context)
{
	struct slice_filter filter = { .matches = runs_python };
	struct idle_claim claim = claim_idle_time(context, filter, threshold(context, "share_pct"));
	if (raise_idle(context, &claim, _("The device waits for Python code")))
		narrow_evidence(context, "cause", RELATION_AMONG, idle_cause_name(IDLE_PYTHON));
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

static bool is_unexplained(const struct slice_filter *filter, const struct gap *gap, const struct gap_slice *slice)
{
	(void)filter;
	return slice->cause == IDLE_UNKNOWN && !is_latency(gap, slice);
}

static void find_unexplained_idle(struct rule_context *context)
{
	const char *title = _("The device idles, and the capture does not say why");
	double least_pct = threshold(context, "share_pct");

	if (need_is_met(context, &needs_gaps)) {
		struct idle_claim claim =
			claim_idle_time(context, (struct slice_filter){ .matches = is_unexplained }, least_pct);
		if (!raise_idle(context, &claim, title))
			return;

		narrow_evidence(context, "part_cause", RELATION_AMONG, idle_cause_name(IDLE_UNKNOWN));
		if (idle_facts(context)->counts.replays)
			add_evidence(context, _("The host replays graphs, so this may be work that was not recorded."));
		if (idle_facts(context)->has_host_calls)
			change_advice(context, "no_call_advice");
		return;
	}

	double free_time = context->step_parts[PART_FREE];
	if (free_time > 0 && 100 * free_time >= threshold(context, "steps_pct") * context->findings->step) {
		raise_finding(context, free_time, "%s", title);
		add_evidence(
			context,
			_("The step times have %s of free time a step, and no whole table of calls shows its gaps."),
			time_text(context, free_time));
		change_view(context, "ranks");
	}
}

/* clang-format off */
const struct rule unexplained_idle_rule = {
	.id = "unexplained-idle",
	.area = PART_FREE,
	.assumes_speed_up = true,
	.needs = { &needs_free_time },
	.thresholds = { { .key = "share_pct", .value = 5 }, { .key = "steps_pct", .value = 10 } },
	.advice = N_("Capture with activities=[CPU, NPU] and with_stack=True, and keep kernel_details.csv and "
		     "trace_view.json, or the profiler database. npuscope help capturing has the recipe."),
	.gpu_advice = N_("Capture the host's calls too: nsys profile --trace=cuda,nvtx,osrt exported to SQLite, or "
			 "torch.profiler with the CPU activity and with_stack=True."),
	.other_advice = {
		{ .key = "no_call_advice",
		  .text = N_("No recorded host call accounts for it. Capture with with_stack=True; if still none "
			     "does, record the scheduler beside the capture: trace-cmd record -C mono_raw -e sched.") },
		{ .key = "plain_no_call_advice",
		  .text = N_("No recorded host call accounts for it. Mark the program's phases with ranges, or sample "
			     "it with perf record -g -p PID.") },
	},
	.views = { "gaps", "ranks" },
	.find = find_unexplained_idle,
};
/* clang-format on */
