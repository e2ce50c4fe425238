/* Rules on the latency of a serving job. They are about when time is spent, so other rules may count that time too. */
#include <math.h>

#include "base/text.h"
#include "findings/serving_facts.h"
#include "model/splits.h"

static bool on_same_device(const struct judged_iteration *a, const struct judged_iteration *b)
{
	return a->capture == b->capture && a->iteration.split.device == b->iteration.split.device;
}

/* Long prefills that come between two decodes of one device. */
struct prefill_stalls {
	double time; /* ns, of all ranks */
	int64_t count;
	const struct judged_iteration *longest;
	double usual_decode; /* ns */
};

static struct prefill_stalls sum_prefill_stalls(const struct latency *latency, double factor)
{
	struct prefill_stalls stalls = { 0 };
	const struct judged_iteration *decode = NULL;

	/* Prefills hold nothing up until another decode follows them. */
	double pending_time = 0;
	int64_t pending_count = 0;

	EACH(judged, latency->iterations) {
		if (decode && !on_same_device(decode, judged))
			decode = NULL;

		if (judged->iteration.phase == PHASE_DECODE) {
			if (decode) {
				stalls.time += pending_time;
				stalls.count += pending_count;
			}
			pending_time = 0;
			pending_count = 0;
			decode = judged;
		}

		if (!decode || judged->iteration.phase != PHASE_PREFILL)
			continue;

		double usual = (double)latency_ns(typical_iteration(latency, decode));
		if ((double)latency_ns(judged) <= factor * usual)
			continue;

		pending_time += (double)latency_ns(judged);
		pending_count++;
		stalls.usual_decode = usual;
		if (!stalls.longest || latency_ns(judged) >= latency_ns(stalls.longest))
			stalls.longest = judged;
	}

	return stalls;
}

static void find_prefill_stalls(struct rule_context *context)
{
	const struct latency *latency = serving_facts(context)->latency;
	struct prefill_stalls stalls = sum_prefill_stalls(latency, threshold(context, "factor"));
	if (!stalls.count || !stalls.longest)
		return;

	double per_rank = ceil((double)stalls.count / (double)latency->rank_count);
	raise_finding(context, stalls.time / (double)latency->iterations.count, _("Prefills hold up decoding"));
	add_evidence(context,
		     _("Prefills between decodes: %.0f a rank. The longest takes %s, where a decode takes %s."),
		     per_rank, time_text(context, (double)latency_ns(stalls.longest)),
		     time_text(context, stalls.usual_decode));
}

/* clang-format off */
const struct rule prefill_stall_rule = {
	.id = "prefill-stall",
	.area = PART_COMPUTING,
	.needs = { &needs_iterations },
	.thresholds = { { .key = "factor", .value = 3 } },
	.advice = N_("Cut prefills into smaller chunks: in vLLM, lower --max-num-batched-tokens."),
	.other_advice = {
		{ .key = "plain_advice",
		  .text = N_("Cut prefills into chunks that run beside the decodes, or run prefill on instances of "
			     "its own.") },
	},
	.views = { "iterations" },
	.find = find_prefill_stalls,
};
/* clang-format on */

static enum part part_that_grew_most(const struct step *slow, const struct step *usual)
{
	enum part most = PART_COMPUTING;
	for (enum part part = 0; part < PART_COUNT; part++)
		if (slow->parts[part] - usual->parts[part] > slow->parts[most] - usual->parts[most])
			most = part;

	return most;
}

static void find_latency_outliers(struct rule_context *context)
{
	const struct latency *latency = serving_facts(context)->latency;
	const struct judged_iteration *worst = NULL;
	double lost = 0;
	size_t count = 0;

	EACH(judged, latency->iterations) {
		if (!judged->slow)
			continue;

		lost += judged->excess;
		count++;
		if (!worst || judged->excess > worst->excess)
			worst = judged;
	}
	if (!worst)
		return;

	const struct step *slow = &worst->iteration.split;
	const struct step *usual = &typical_iteration(latency, worst)->iteration.split;
	const char *part = _(part_name(part_that_grew_most(slow, usual)));

	struct finding *finding = raise_finding(context, lost / (double)latency->iterations.count,
						_("Some iterations take far longer than their like"));
	add_evidence(context, _("Of %zu, %zu are slow. Iteration %" PRId64 " takes %s against %s, mostly in %s time."),
		     latency->iterations.count, count, slow->id, time_text(context, (double)step_length(slow)),
		     time_text(context, (double)step_length(usual)), part);

	finding->sort = "-excess_us";
	narrow_evidence(context, "slow", RELATION_EQUAL, "true");
}

/* Where a cause that strikes now and then accounts for the slow iterations, its finding has their time. */
static void defer_to_cause(struct rule_context *context, struct finding *finding)
{
	const double nearly_all = 0.8;

	EACH(other, context->findings->list) {
		bool strikes = list_has("operator-compile garbage-collection slow-launch slow-rank", other->id);
		if (!strikes || !(other->stake >= nearly_all * finding->stake) ||
		    other->stake * nearly_all > finding->stake)
			continue;

		add_evidence_to(context, finding, _("The time is charged to %s."), other->id);
		finding->stake = NAN;
		finding->alone = NAN;
		return;
	}
}

const struct rule latency_outliers_rule = {
	.id = "latency-outliers",
	.area = PART_COMPUTING,
	.needs = { &needs_iterations },
	.thresholds = { { .key = "factor", .value = 1.5 } },
	.advice = N_("Open one beside a typical iteration. Free time points to the host, such as garbage collection or "
		     "a graph captured for a new batch size; communication points to a late peer."),
	.views = { "iterations" },
	.find = find_latency_outliers,
	.conclude = defer_to_cause,
};
