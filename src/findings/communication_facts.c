#include "findings/communication_facts.h"

#include <math.h>

#include "findings/rule_list.h"
#include "records/communication.h"

/* Its cost, less what a slow rank or a slow rank's links account for. */
static double claimable_time(const struct communication_facts *facts, const struct attendance *rank_call)
{
	/* The compute rules have the fused kernels. */
	if (rank_call->fused_count)
		return 0;

	const struct stragglers *stragglers = &facts->stragglers;
	double time = (double)(rank_call->cost - attendance_wait(&facts->meetings, rank_call));
	uint32_t culprit = stragglers->link_culprits[rank_call->meeting];
	if (stragglers->of[culprit].slow)
		time -= stragglers->link_delays[rank_call->meeting];

	return time;
}

static void study_collectives(struct rule_context *context, struct communication_facts *facts)
{
	const struct meetings *matched = &facts->meetings;
	if (isnan(context->findings->step))
		context->findings->step = matched->step;

	facts->stragglers = stragglers_find(matched, threshold_of(context, &slow_rank_rule, "share_pct") / 100);
	facts->has_peers = matched->has_peers;
	facts->unclaimed = allocate(matched->attendances.count, sizeof(*facts->unclaimed));

	EACH(rank_call, matched->attendances) {
		*unclaimed_time(facts, rank_call) = claimable_time(facts, rank_call);
		if (collective_of(matched, rank_call)->count > 1)
			facts->has_peers = true;
		if (!isnan(collective_traffic(&rank_call->call).bytes))
			facts->has_sizes = true;
	}
}

static void gather_collectives(struct rule_context *context, struct communication_facts *facts)
{
	struct selection fork = selection_fork(context->selection);
	bool with_peers = may_read_now(context, RECORDS_EXCHANGES);
	bool gathered = meetings_gather(&facts->meetings, &fork, with_peers);
	selection_join(context->selection, &fork);

	facts->has_collectives = gathered && facts->meetings.parties.count;
	if (facts->has_collectives)
		study_collectives(context, facts);
}

static void gather_links(struct rule_context *context, struct communication_facts *facts)
{
	if (!facts->has_sizes || !may_read_now(context, RECORDS_LINKS))
		return;

	struct selection fork = selection_fork(context->selection);
	facts->has_links = links_collect(&facts->links, &fork);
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
	meetings_free(&facts->meetings);
	stragglers_free(&facts->stragglers);
	free(facts->links.list.items);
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
	.is_met = has_peers,
	.facts = &communication_facts_type,
};

static bool has_sizes(struct rule_context *context)
{
	return communication_facts(context)->has_sizes;
}

const struct need needs_transfer_sizes = {
	.lack = N_("the sizes of communication calls: capture with profiler_level=Level1"),
	.is_met = has_sizes,
	.facts = &communication_facts_type,
};

static bool has_links(struct rule_context *context)
{
	return communication_facts(context)->has_links;
}

const struct need needs_links = {
	.lack = N_("communication_matrix.json or analysis.db: capture with profiler_level=Level1"),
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

struct call_claim claim_call_time(struct rule_context *context, call_estimator *estimate)
{
	struct communication_facts *facts = communication_facts(context);
	struct call_claim claim = { 0 };
	double most_saved = 0;

	EACH(rank_call, facts->meetings.attendances) {
		double *unclaimed = unclaimed_time(facts, rank_call);
		double saved = *unclaimed > 0 ? estimate(context, &rank_call->call, *unclaimed) : 0;
		if (isnan(saved) || saved < 1)
			continue;

		saved = MIN(saved, *unclaimed);
		*unclaimed -= saved;
		claim.stake += meetings_per_step(&facts->meetings, rank_call, saved);
		claim.calls++;

		if (saved > most_saved) {
			most_saved = saved;
			claim.largest = &rank_call->call;
		}
	}

	return claim;
}

const char *rank_label(const struct rule_context *context, const struct party *rank)
{
	struct buffer text = { 0 };
	add_party_name(&text, rank);
	return kept_text(context, &text);
}

void show_arrivals(struct rule_context *context, struct finding *finding, const struct attendance *rank_call)
{
	struct text_pool *pool = context->selection->dataset->pool;
	int64_t rank = communication_facts(context)->meetings.parties.items[rank_call->party].rank;

	finding->item = attendance_name(rank_call, pool);
	if (rank != NONE)
		finding->item = intern_format(pool, "%s@%" PRId64, finding->item, rank);
	if (rank_call->call.step != NONE)
		finding->steps = intern_format(pool, "%" PRId64, rank_call->call.step);
}
