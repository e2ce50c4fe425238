/* Rules on the latency of a serving job's iterations. They are about when time is spent, and so keep no ledger. */
#include <math.h>

#include "analysis/steps/latency.h"
#include "analysis/steps/splits.h"
#include "findings/inquiry.h"

static void find_prefill_stalls(struct inquiry *inquiry, void *facts)
{
	const struct laps *laps = facts;
	const struct lap *items = laps->list.items, *decode = NULL, *worst = NULL;
	double stalled = 0, pending = 0, usual = 0;
	int64_t count = 0, waiting = 0;
	EACH(lap, laps->list) {
		const struct step *split = &lap->iteration.split;
		if (decode && (decode->capture != lap->capture || decode->iteration.split.device != split->device))
			decode = NULL;
		if (lap->iteration.phase == PHASE_DECODE) {
			stalled += decode ? pending : 0;
			count += decode ? waiting : 0;
			pending = 0;
			waiting = 0;
			decode = lap;
		} else if (decode && lap->iteration.phase == PHASE_PREFILL &&
			   (double)step_length(split) >
				   threshold(inquiry, "factor") *
					   (double)step_length(&items[decode->typical].iteration.split)) {
			pending += (double)step_length(split);
			waiting++;
			usual = (double)step_length(&items[decode->typical].iteration.split);
			worst = worst && step_length(&worst->iteration.split) > step_length(split) ? worst : lap;
		}
	}
	if (!count || !worst)
		return;
	raise_finding(inquiry, stalled / (double)laps->list.count, _("Prefills hold up decoding"))->view = "iterations";
	add_evidence(inquiry,
		     _("Prefills between decodes: %.0f a rank. The longest takes %s, where a decode takes %s."),
		     ceil((double)count / (double)laps->rank_count),
		     time_text(inquiry, (double)step_length(&worst->iteration.split)), time_text(inquiry, usual));
}

static void find_latency_outliers(struct inquiry *inquiry, void *facts)
{
	const struct laps *laps = facts;
	const struct lap *worst = NULL;
	double lost = 0;
	size_t count = 0;
	EACH(lap, laps->list)
		if (lap->slow) {
			lost += lap->excess;
			count++;
			worst = worst && worst->excess >= lap->excess ? worst : lap;
		}
	if (!worst)
		return;
	const struct step *own = &worst->iteration.split, *usual = &laps->list.items[worst->typical].iteration.split;
	enum part most = 0;
	for (enum part part = 0; part < PART_COUNT; part++)
		most = own->parts[part] - usual->parts[part] > own->parts[most] - usual->parts[most] ? part : most;
	struct finding *finding = raise_finding(inquiry, lost / (double)laps->list.count,
						_("Some iterations take far longer than their like"));
	add_evidence(inquiry, _("Of %zu, %zu are slow. Iteration %" PRId64 " takes %s against %s, mostly in %s time."),
		     laps->list.count, count, own->id, time_text(inquiry, (double)step_length(own)),
		     time_text(inquiry, (double)step_length(usual)), _(part_name(most)));
	finding->view = "iterations";
	finding->sort = "-excess_us";
	narrow_evidence(inquiry, "slow", RELATION_EQUAL, "true");
}

void find_serving_faults(struct inquiry *inquiry)
{
	static const struct rule rules[] = {
		{ "prefill-stall", NEEDS_ITERATIONS, find_prefill_stalls },
		{ "latency-outliers", NEEDS_ITERATIONS, find_latency_outliers },
	};
	struct selection fork = selection_fork(inquiry->selection);
	struct laps laps = { 0 };
	bool found = laps_collect(&laps, &fork, rules_number(inquiry->rules, "latency-outliers", "factor"));
	size_t kept = 0;
	EACH(lap, laps.list) {
		inquiry->decode_tokens =
			MAX(inquiry->decode_tokens, lap->iteration.phase == PHASE_DECODE ? lap->iteration.tokens : 0);
		kept += scope_has_step(inquiry->selection->scope, lap->iteration.split.id);
	}
	inquiry->findings->inferred = found && laps.inferred ? (int64_t)(kept / laps.rank_count) : 0;
	selection_join(inquiry->selection, &fork);
	inquiry_run(inquiry, PART_COMPUTING, rules, COUNT_OF(rules),
		    found && !inquiry->selection->scope->steps ? NEEDS_ITERATIONS : 0, &laps);
	free(laps.list.items);
}
