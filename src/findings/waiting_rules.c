/* Rules on ranks that wait for each other though none of them is slow, or that give up waiting. */
#include <math.h>
#include <string.h>

#include "base/path.h"
#include "base/text.h"
#include "findings/communication_facts.h"

/* The unclaimed ns of a call that were probably spent waiting for a rank that is not here. */
static double uncaptured_wait(const struct communication_facts *facts, const struct rank_call *rank_call)
{
	double suspected = (double)collective_of(facts->collectives, rank_call)->uncaptured_wait;
	return CLAMP(suspected, 0, *unclaimed_time(facts, rank_call));
}

static double uncaptured_wait_per_step(const struct communication_facts *facts)
{
	const struct collectives *collectives = facts->collectives;
	double stake = 0;

	EACH(rank_call, collectives->calls) {
		double waited = uncaptured_wait(facts, rank_call);
		if (waited == 0)
			continue;

		double for_captured_ranks = (double)exposed_wait(collectives, rank_call);
		stake += per_step_and_rank(collectives, rank_call, waited + for_captured_ranks);
	}

	return stake;
}

/* The share of such waits that is in their rank's first step, of three or more. */
static double share_in_first_step(const struct communication_facts *facts)
{
	double all = 0;
	double first = 0;

	EACH(rank_call, facts->collectives->calls) {
		all += uncaptured_wait(facts, rank_call);
		first += is_in_first_of_several_steps(facts->collectives, rank_call) ?
				 uncaptured_wait(facts, rank_call) :
				 0;
	}

	return first / all;
}

/* Returns the longest call that has such a wait, or NULL. */
static const struct rank_call *claim_uncaptured_waits(struct communication_facts *facts)
{
	const struct rank_call *longest = NULL;
	EACH(rank_call, facts->collectives->calls) {
		double waited = uncaptured_wait(facts, rank_call);
		if (waited == 0)
			continue;

		*unclaimed_time(facts, rank_call) -= waited;
		if (!longest || rank_call->call.duration > longest->call.duration)
			longest = rank_call;
	}

	return longest;
}

static void find_uncaptured_wait(struct rule_context *context)
{
	struct communication_facts *facts = communication_facts(context);
	double stake = uncaptured_wait_per_step(facts);
	bool large = 100 * stake >= threshold(context, "share_pct") * facts->collectives->step;
	if (!large)
		return;

	double at_start = share_in_first_step(facts);
	const struct rank_call *worst = claim_uncaptured_waits(facts);
	if (!worst)
		return;

	context->remedy.action = REMEDY_UNNAMED_RANKS_ON_TIME;
	struct finding *finding =
		raise_finding(context, stake, _("The ranks here may be waiting for one that was not captured"));
	finding->event = worst->call.name;
	add_evidence(context,
		     _("%s takes %s even after the last rank seen has arrived, far longer than its transit or its "
		       "group's other calls."),
		     worst->call.name,
		     time_text(context, (double)collective_of(facts->collectives, worst)->time_together));
	if (worst->call.transit == NONE)
		add_evidence(context, _("Its size is unknown, so it may also just be large."));
	note_start_up(context, at_start);
	show_arrivals(context, finding, worst);
}

const struct rule uncaptured_wait_rule = {
	.id = "uncaptured-wait",
	.area = PART_COMMUNICATION,
	.needs = { &needs_collectives },
	.thresholds = { { .key = "share_pct", .value = 10 } },
	.advice = N_("Capture all ranks, or capture with profiler_level=Level1 and keep the trace or database, whose "
		     "Notify_Wait tasks name the rank that is waited for."),
	.gpu_advice = N_("Capture all ranks, to see which one comes last."),
	.views = { "arrivals" },
	.find = find_uncaptured_wait,
};

static void find_log_errors(struct rule_context *context)
{
	const struct communication_facts *facts = communication_facts(context);
	const struct log_line *first = NULL;
	EACH(line, facts->log_lines)
		if (!first || strcmp(line->time, first->time) < 0)
			first = line;
	if (!first)
		return;

	raise_finding(context, NAN, _("HCCL logged errors or timeouts: %zu"), facts->log_lines.count);
	add_evidence(context, _("The first is line %" PRId64 " of %s: %s, at %s."), first->line, path_name(first->path),
		     first->kind, first->time);
	if (first->peer != NONE)
		add_evidence(context, _("It names rank %" PRId64 " of its group."), first->peer);
}

const struct rule hccl_error_rule = {
	.id = "hccl-error",
	.area = PART_COMMUNICATION,
	.needs = { &needs_hccl_logs },
	.advice = N_("Start from the earliest line, since later ones follow from it. For a timeout, read the log of "
		     "the rank that it names; HCCL_CONNECT_TIMEOUT and HCCL_EXEC_TIMEOUT only help if that rank is "
		     "merely slow."),
	.views = { "hccl-log" },
	.find = find_log_errors,
};
