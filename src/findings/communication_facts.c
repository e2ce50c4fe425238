#include "findings/communication_facts.h"

#include <math.h>

#include "findings/rule_list.h"
#include "records/communication.h"
#include "wording/communication.h"

/* Its cost, less what a slow rank or a slow rank's links account for. */
static double claimable_time(const struct communication_facts *facts, const struct rank_call *rank_call)
{
	/* The compute rules have the fused kernels. */
	if (rank_call->fused_count)
		return 0;

	const struct stragglers *stragglers = facts->stragglers;
	double time = (double)(rank_call->cost - exposed_wait(facts->collectives, rank_call));
	time -= rank_call->delay_taken_on;

	struct link_delay delay = stragglers->link_delays[rank_call->collective_index];
	if (stragglers->ranks[delay.rank_index].slow)
		time -= delay.time;

	return time;
}

static void study_collectives(struct rule_context *context, struct communication_facts *facts)
{
	const struct collectives *collectives = facts->collectives;
	if (isnan(context->findings->step))
		context->findings->step = collectives->step;

	facts->has_peers = collectives->has_peers;
	facts->unclaimed = allocate(collectives->calls.count, sizeof(*facts->unclaimed));

	EACH(rank_call, collectives->calls) {
		*unclaimed_time(facts, rank_call) = claimable_time(facts, rank_call);
		if (collective_of(collectives, rank_call)->call_count > 1)
			facts->has_peers = true;
		if (!isnan(collective_traffic(&rank_call->call).bytes))
			facts->has_sizes = true;
	}
}

static void gather_collectives(struct rule_context *context, struct communication_facts *facts)
{
	struct selection fork = selection_fork(context->selection);
	struct straggler_options options = { .least_share = threshold_of(context, &slow_rank_rule, "share_pct") / 100 };
	if (may_read_now(context, RECORDS_EXCHANGES))
		options.plan = plan_peer_waits(&fork);

	facts->stragglers = stragglers_of(&fork, options);
	selection_join(context->selection, &fork);
	if (!facts->stragglers)
		return;

	facts->collectives = facts->stragglers->collectives;
	facts->has_collectives = facts->collectives->ranks.count > 0;
	if (facts->has_collectives)
		study_collectives(context, facts);
}

static void gather_links(struct rule_context *context, struct communication_facts *facts)
{
	if (!facts->has_sizes || !may_read_now(context, RECORDS_LINKS))
		return;

	struct selection fork = selection_fork(context->selection);
	facts->links = links_with_notes(&fork);
	selection_join(context->selection, &fork);
}

static void keep_log_lines(void *context, const struct capture *capture, const struct records *records)
{
	struct communication_facts *facts = context;
	(void)capture;

	EACH(line, log_lines_in(records))
		VECTOR_PUSH(facts->log_lines, *line);
}

static void gather_communication(struct rule_context *context, struct communication_facts *facts)
{
	gather_collectives(context, facts);
	gather_links(context, facts);
	facts->has_logs = visit_records(context, RECORDS_LOG_LINES, keep_log_lines, facts);
}

static void free_communication(struct communication_facts *facts)
{
	analysis_release(facts->stragglers);
	analysis_release(facts->links);
	free(facts->unclaimed);
	free(facts->log_lines.items);
}

DEFINE_FACTS(communication_facts, gather_communication, free_communication);

static bool has_collectives(struct rule_context *context)
{
	return communication_facts(context)->has_collectives;
}

const struct need needs_collectives = {
	.lack = N_("communication calls: capture a job of several ranks"),
	.optional = true,
	.is_met = has_collectives,
	.facts = &communication_facts_type,
};

static bool has_peers(struct rule_context *context)
{
	return communication_facts(context)->has_peers;
}

const struct need needs_peers = {
	.lack = N_("two ranks of one group, or one rank's trace or database from profiler_level=Level1"),
	.on_ascend = true,
	.is_met = has_peers,
	.facts = &communication_facts_type,
};

static bool has_sizes(struct rule_context *context)
{
	return communication_facts(context)->has_sizes;
}

const struct need needs_transfer_sizes = {
	.lack = N_("the sizes of communication calls: capture with profiler_level=Level1"),
	.on_ascend = true,
	.is_met = has_sizes,
	.facts = &communication_facts_type,
};

static bool has_links(struct rule_context *context)
{
	return communication_facts(context)->links != NULL;
}

const struct need needs_links = {
	.lack = N_("communication_matrix.json or analysis.db: capture with profiler_level=Level1"),
	.on_ascend = true,
	.is_met = has_links,
	.facts = &communication_facts_type,
};

static bool has_logs(struct rule_context *context)
{
	return communication_facts(context)->has_logs;
}

const struct need needs_hccl_logs = {
	.lack = N_("CANN's plog files: name ~/ascend/log too"),
	.optional = true,
	.is_met = has_logs,
	.facts = &communication_facts_type,
};

void charge_call(struct rule_context *context, const struct rank_call *rank_call, double time)
{
	const struct communication_facts *facts = communication_facts(context);
	*unclaimed_time(facts, rank_call) -= time;
	if (time > 0)
		save_transfer_time(&context->remedy, facts->collectives, rank_call, time);
}

struct call_claim claim_call_time(struct rule_context *context, call_estimator *estimate)
{
	struct communication_facts *facts = communication_facts(context);
	struct call_claim claim = { 0 };
	double most_saved = 0;

	EACH(rank_call, facts->collectives->calls) {
		const double *unclaimed = unclaimed_time(facts, rank_call);
		double saved = *unclaimed > 0 ? estimate(context, &rank_call->call, *unclaimed) : 0;
		if (isnan(saved) || saved < 1)
			continue;

		saved = MIN(saved, *unclaimed);
		charge_call(context, rank_call, saved);
		claim.stake += per_step_and_rank(facts->collectives, rank_call, saved);
		claim.calls++;

		if (saved > most_saved) {
			most_saved = saved;
			claim.largest = &rank_call->call;
		}
	}

	return claim;
}

bool is_in_first_of_several_steps(const struct collectives *collectives, const struct rank_call *rank_call)
{
	enum { LEAST_STEPS = 3 };

	const struct rank *rank = rank_of(collectives, rank_call);
	int64_t first_step = collectives->calls.items[rank->first_call].call.step;
	return rank->steps >= LEAST_STEPS && first_step != NONE && rank_call->call.step == first_step;
}

const char *rank_label(const struct rule_context *context, const struct rank *rank)
{
	struct buffer text = { 0 };
	add_rank_label(&text, rank);
	return kept_text(context, &text);
}

void show_arrivals(struct rule_context *context, struct finding *finding, const struct rank_call *rank_call)
{
	struct text_pool *pool = context->selection->dataset->pool;
	int64_t rank = rank_of(communication_facts(context)->collectives, rank_call)->number;

	finding->item = rank_call_name(rank_call, pool);
	if (rank != NONE)
		finding->item = intern_format(pool, "%s@%" PRId64, finding->item, rank);
	if (rank_call->call.step != NONE)
		finding->steps = intern_format(pool, "%" PRId64, rank_call->call.step);
}
