/* Rules on the communication that is still exposed when no single rank, call or link is at fault. */
#include <math.h>

#include "attribution/roles.h"
#include "base/text.h"
#include "findings/communication_facts.h"
#include "records/communication.h"

struct overlap_totals {
	double exposed; /* ns per step and rank that no rule has charged */
	double in_layers; /* the part of that in groups that split the layers */
	const char *main_op; /* the operation with most of the exposed time */
	double all, hidden; /* ns of all calls, and the part of it that has computing beside it */

	double tied_time, tied_bytes; /* of the tied embedding's all-reduce: as `exposed`, and in its largest call */
};

/* It follows the last backward pass and precedes the update, so no computing is left to hide it behind. */
static bool ties_embedding(const struct rank_call *rank_call)
{
	return use_of_group(rank_call->communicator) == GROUP_EMBEDDING;
}

static struct overlap_totals measure_overlap(const struct communication_facts *facts)
{
	struct overlap_totals totals = { 0 };
	struct sums by_op = { 0 };

	EACH(rank_call, facts->collectives->calls) {
		double unclaimed = MAX(*unclaimed_time(facts, rank_call), 0);
		double exposed = per_step_and_rank(facts->collectives, rank_call, unclaimed);
		if (ties_embedding(rank_call)) {
			totals.tied_time += exposed;
			totals.tied_bytes = fmax(totals.tied_bytes, collective_traffic(&rank_call->call).bytes);
			continue;
		}

		totals.exposed += exposed;
		if (use_of_group(rank_call->communicator) == GROUP_LAYER)
			totals.in_layers += exposed;
		*sum_for(&by_op, rank_call->call.op) += exposed;

		if (!rank_call->fused_count)
			totals.all += (double)rank_call->call.duration;
		totals.hidden += (double)(rank_call->call.duration - rank_call->cost);
	}

	totals.main_op = largest_sum(&by_op);
	sums_free(&by_op);
	return totals;
}

static bool may_include_waits(const struct collectives *collectives)
{
	return collectives->lacks_ranks && !collectives->has_peers;
}

static void note_missing_ranks(struct rule_context *context)
{
	if (may_include_waits(communication_facts(context)->collectives))
		add_evidence(context, _("If ranks are missing here, that may include waits for them."));
}

/* What hides a call depends on what it is for. */
static void advise_on_overlap(struct rule_context *context, const struct overlap_totals *totals)
{
	if (is_audience(context, FOR_MEGATRON) && 2 * totals->in_layers >= totals->exposed)
		change_advice(context, job_card(context)->sizes.tp > 1 ? "tensor_advice" : "layer_advice");
	else if (!contains_any(totals->main_op, "reduce gather"))
		change_advice(context, "input_advice");
}

static void find_poor_overlap(struct rule_context *context)
{
	const struct communication_facts *facts = communication_facts(context);
	struct overlap_totals totals = measure_overlap(facts);
	double computing = context->step_parts[PART_COMPUTING];

	bool much_exposed = totals.exposed > 0 && 100 * (totals.exposed + totals.tied_time) >
							  threshold(context, "share_pct") * facts->collectives->step;
	bool little_hidden = 100 * totals.hidden < threshold(context, "hidden_pct") * totals.all;
	bool can_hide = computing > 0;
	if (!much_exposed || !little_hidden || !can_hide)
		return;

	/* No more can be hidden than there is computing. */
	double stake = MIN(totals.exposed, computing);
	EACH(rank_call, facts->collectives->calls)
		if (!ties_embedding(rank_call))
			charge_call(context, rank_call, *unclaimed_time(facts, rank_call) * stake / totals.exposed);

	struct finding *finding = raise_finding(context, stake, _("%.0f%% of communication has no computing beside it"),
						100 - 100 * totals.hidden / totals.all);
	finding->group_by = "op,group";
	finding->sort = "-exposed_us";
	advise_on_overlap(context, &totals);

	add_evidence(context, _("Apart from waits for a late rank, %s a step is exposed, most of it in %s."),
		     time_text(context, totals.exposed), totals.main_op);
	if (totals.tied_bytes > 0)
		add_evidence(context,
			     _("The tied embedding's all-reduce (%.0f MB, %s) is not counted, as nothing can hide it."),
			     totals.tied_bytes / 1e6, time_text(context, totals.tied_time));
	note_missing_ranks(context);
}

/* clang-format off */
const struct rule poor_overlap_rule = {
	.id = "poor-overlap",
	.area = PART_COMMUNICATION,
	.assumes_speed_up = true,
	.needs = { &needs_collectives },
	.thresholds = { { .key = "share_pct", .value = 10 }, { .key = "hidden_pct", .value = 50 } },
	.advice = N_("Start each call early with async_op=True, and wait for it late. With DDP, lower bucket_cap_mb "
		     "so that the first buckets go during the backward pass."),
	.other_advice = {
		{ .key = "megatron_advice",
		  .text = N_("Pass --overlap-grad-reduce, and with the distributed optimizer --overlap-param-gather.") },
		{ .key = "tensor_advice",
		  .text = N_("With --sequence-parallel on, pass --use-ascend-mc2 (MindSpeed), which runs these calls "
			     "inside the matmuls.") },
		{ .key = "layer_advice",
		  .text = N_("These calls lie inside the layers. Turn on the overlap for that kind of parallelism, "
			     "such as --moe-alltoall-overlap-comm or --use-cp-send-recv-overlap (MindSpeed).") },
		{ .key = "serving_advice",
		  .text = N_("The next layer waits for each of these calls. Lower --tensor-parallel-size if the model "
			     "still fits, and run more replicas.") },
		{ .key = "plain_advice",
		  .text = N_("Start each call as soon as its data is ready, on a stream of its own, and wait for it "
			     "late. Gradients can go in several buckets during the backward pass.") },
		{ .key = "input_advice",
		  .text = N_("The next kernels need what these calls bring. Fetch it a step ahead, or send several "
			     "tensors in one call.") },
	},
	.views = { "collectives" },
	.find = find_poor_overlap,
};
/* clang-format on */

/* What each call takes once all its ranks are there shrinks by that share. Returns the exposed ns per step saved. */
static double charge_transfers(struct rule_context *context, double share)
{
	const struct communication_facts *facts = communication_facts(context);
	const struct collectives *collectives = facts->collectives;
	double stake = 0;

	EACH(rank_call, collectives->calls) {
		if (rank_call->fused_count)
			continue;

		double saved = share * (double)collective_of(collectives, rank_call)->time_together;
		double exposed = CLAMP(*unclaimed_time(facts, rank_call), 0, saved);
		*unclaimed_time(facts, rank_call) -= exposed;
		stake += per_step_and_rank(collectives, rank_call, exposed);

		/* A hidden call holds up the next of its group, which may be exposed. */
		if (exposed > 0 || rank_call->cost < rank_call->call.duration)
			save_transfer_time(&context->remedy, collectives, rank_call, saved);
	}

	return stake;
}

static void find_network_bound(struct rule_context *context)
{
	const struct communication_facts *facts = communication_facts(context);
	struct overlap_totals totals = measure_overlap(facts);
	if (may_include_waits(facts->collectives) && !facts->has_sizes)
		return;
	if (totals.exposed <= 0 || 100 * totals.exposed < threshold(context, "share_pct") * facts->collectives->step)
		return;

	double stake = charge_transfers(context, fmin(threshold(context, "saving_pct") / 100, 1));
	struct finding *finding = raise_finding(context, stake, _("The network sets the pace"));
	finding->group_by = "op,group";
	finding->sort = "-exposed_us";

	add_evidence(context,
		     _("After the last rank has arrived, transfers still take %s a step that no computing is left to "
		       "hide, most of it in %s."),
		     time_text(context, totals.exposed), totals.main_op);
	add_evidence(context, _("The stake is for %g%% fewer bytes."), threshold(context, "saving_pct"));
	note_missing_ranks(context);
}

/* clang-format off */
const struct rule network_bound_rule = {
	.id = "network-bound",
	.area = PART_COMMUNICATION,
	.assumes_speed_up = true,
	.needs = { &needs_collectives },
	.thresholds = { { .key = "share_pct", .value = 10 }, { .key = "saving_pct", .value = 50 } },
	.advice = N_("Send fewer bytes for each sample: accumulate gradients over more micro-batches under no_sync(), "
		     "or reduce them in BF16."),
	.other_advice = {
		{ .key = "megatron_advice",
		  .text = N_("Send fewer bytes for each sample. For gradients, raise --global-batch-size; for "
			     "activations, lower --tensor-model-parallel-size.") },
		{ .key = "serving_advice",
		  .text = N_("Send fewer bytes for each token: lower --tensor-parallel-size, and run more replicas.") },
		{ .key = "plain_advice",
		  .text = N_("Send fewer bytes for each sample: use a larger batch on each rank, or a 16-bit type for "
			     "what is sent.") },
	},
	.views = { "collectives" },
	.find = find_network_bound,
};
/* clang-format on */

static bool has_step_times(struct rule_context *context)
{
	return !isnan(context->step_parts[PART_COMMUNICATION]) &&
	       (context->has_reported_steps || !context->lacks_whole_table);
}

static const struct need needs_step_times = {
	.lack = N_("step times"),
	.optional = true,
	.is_met = has_step_times,
};

static double waiting_per_step(struct rule_context *context)
{
	const struct collectives *collectives = communication_facts(context)->collectives;
	double waiting = 0;
	EACH(rank_call, collectives->calls)
		if (!collective_of(collectives, rank_call)->pipeline)
			waiting += per_step_and_rank(collectives, rank_call, lost_to_wait(collectives, rank_call));

	return waiting;
}

/* A finding on waiting has all the time that it explains. One on transfers saves only a part, taken as a quarter. */
static double explained_time(const struct findings *findings)
{
	const double saved_share = 0.25;

	double time = 0;
	EACH(finding, findings->list) {
		if (finding->area != PART_COMMUNICATION || !isfinite(finding->stake))
			continue;

		bool is_on_waiting = list_has(
			"pipeline-wait uncaptured-wait slow-rank slow-host slow-card data-imbalance expert-imbalance",
			finding->id);
		time += is_on_waiting ? finding->stake : finding->stake / saved_share;
	}

	return time;
}

static void find_unexplained_communication(struct rule_context *context)
{
	double exposed = context->step_parts[PART_COMMUNICATION];
	double unexplained = exposed - explained_time(context->findings);

	/* The rules on free time have the waits for hosts that pause by turns. */
	if (need_is_met(context, &needs_collectives))
		unexplained -= communication_facts(context)->stragglers->lateness.moving[LATE_HOST].lost;

	bool large = unexplained > 0 && 100 * unexplained >= threshold(context, "share_pct") * context->findings->step;
	bool all_read = !context->findings->provisional && !context->selection->table->deferred_bytes;
	if (!large || !all_read)
		return;

	raise_finding(context, unexplained, _("Communication is exposed, and no rule says why"));
	if (unexplained == exposed)
		add_evidence(context, _("The step times have %s of it a step."), time_text(context, exposed));
	else
		add_evidence(context, _("The step times have %s of it a step, of which other findings explain %s."),
			     time_text(context, exposed), time_text(context, exposed - unexplained));

	double waiting = need_is_met(context, &needs_collectives) ? waiting_per_step(context) : 0;
	if (2 * waiting > exposed && unexplained > exposed / 2) {
		add_evidence(context, _("Of that, %s is ranks waiting for each other, with no single rank to blame."),
			     time_text(context, waiting));
		change_advice(context, "waiting_advice");
		change_view(context, "collective-calls");
	}
}

const struct rule unexplained_communication_rule = {
	.id = "unexplained-communication",
	.area = PART_COMMUNICATION,
	.needs = { &needs_step_times },
	.thresholds = { { .key = "share_pct", .value = 15 } },
	.advice =
		N_("Capture all ranks with profiler_level=Level1, and keep communication.json and kernel_details.csv."),
	.gpu_advice = N_("Capture all ranks, so that waiting for a late one can be told from the transfers."),
	.other_advice = { { .key = "waiting_advice",
			    .text = N_("Keep every rank's kernel table, with shapes, so that what the late one did "
				       "more can be told. Compare the ranks step by step in the map.") } },
	.views = { "ranks", "collective-calls" },
	.find = find_unexplained_communication,
};
