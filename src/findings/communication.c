#include "findings/communication.h"

#include <inttypes.h>
#include <math.h>

#include "records/communication.h"

static const struct rule rules[] = {
	{ "slow-rank", NEEDS_COLLECTIVES | NEEDS_PEERS, find_slow_ranks },
	{ "uncaptured-wait", NEEDS_COLLECTIVES, find_uncaptured_wait },
	{ "pipeline-wait", NEEDS_COLLECTIVES, find_pipeline_wait },
	{ "expert-imbalance", NEEDS_COLLECTIVES | NEEDS_SHAPES, find_expert_imbalance },
	{ "rdma-retransmission", NEEDS_COLLECTIVES | NEEDS_SIZES, find_retransmission },
	{ "outlier-call", NEEDS_COLLECTIVES | NEEDS_SIZES, find_outlier_call },
	{ "slow-link", NEEDS_COLLECTIVES | NEEDS_LINKS, find_slow_link },
	{ "misaligned-size", NEEDS_COLLECTIVES | NEEDS_SIZES, find_misaligned_sizes },
	{ "small-packets", NEEDS_COLLECTIVES | NEEDS_SIZES, find_small_packets },
	{ "low-bandwidth", NEEDS_COLLECTIVES | NEEDS_SIZES, find_low_bandwidth },
	{ "poor-overlap", NEEDS_COLLECTIVES, find_poor_overlap },
	{ "hccl-error", NEEDS_LOGS, find_log_errors },
};

struct call_claim claim_calls(const struct inquiry *inquiry, struct communication *facts, call_estimator *estimate)
{
	struct call_claim claim = { 0 };
	double largest = 0;
	for (size_t i = 0; i < facts->meetings.attendances.count; i++) {
		const struct attendance *own = &facts->meetings.attendances.items[i];
		double saved = facts->unclaimed[i] > 0 ? estimate(inquiry, own, facts->unclaimed[i]) : 0;
		if (!(saved >= 1))
			continue;
		saved = MIN(saved, facts->unclaimed[i]);
		facts->unclaimed[i] -= saved;
		claim.stake += meetings_per_step(&facts->meetings, own, saved);
		claim.calls++;
		claim.largest = saved > largest ? own : claim.largest;
		largest = MAX(largest, saved);
	}
	return claim;
}

const char *party_text(const struct inquiry *inquiry, const struct party *party)
{
	struct buffer text = { 0 };
	add_party_name(&text, party);
	return kept_text(inquiry, &text);
}

void show_arrivals(const struct inquiry *inquiry, const struct communication *facts, struct finding *finding,
		   const struct attendance *own)
{
	struct text_pool *pool = inquiry->selection->dataset->pool;
	int64_t rank = facts->meetings.parties.items[own->party].rank;
	finding->view = "arrivals";
	finding->item = rank == NONE ? attendance_name(own, pool) :
				       intern_format(pool, "%s@%" PRId64, attendance_name(own, pool), rank);
	finding->steps = own->call.step == NONE ? NULL : intern_format(pool, "%" PRId64, own->call.step);
}

/* Returns which needs the calls meet. */
static unsigned open_ledger(struct communication *facts)
{
	const struct meetings *meetings = &facts->meetings;
	unsigned has = NEEDS_COLLECTIVES | (meetings->has_peers ? NEEDS_PEERS : 0);
	facts->unclaimed = allocate(meetings->attendances.count, sizeof(*facts->unclaimed));
	for (size_t i = 0; i < meetings->attendances.count; i++) {
		const struct attendance *own = &meetings->attendances.items[i];
		bool slow_link = facts->stragglers.of[facts->stragglers.link_culprits[own->meeting]].slow;
		/* The compute rules have the fused kernels. */
		if (!own->fused_count)
			facts->unclaimed[i] = (double)(own->cost - attendance_wait(meetings, own)) -
					      (slow_link ? facts->stragglers.link_delays[own->meeting] : 0);
		has |= (meetings->list.items[own->meeting].count > 1 ? NEEDS_PEERS : 0) |
		       (isnan(collective_traffic(&own->call).bytes) ? 0 : NEEDS_SIZES);
	}
	return has;
}

static void keep_log_lines(void *context, const struct capture *capture, const struct records *records)
{
	struct communication *facts = context;
	(void)capture;
	EACH(line, log_lines_in(records))
		VECTOR_PUSH(facts->log_lines, *line);
}

static unsigned gather(struct inquiry *inquiry, struct communication *facts)
{
	unsigned has = inquiry->has & NEEDS_SHAPES;
	struct selection calls = selection_fork(inquiry->selection), links = selection_fork(inquiry->selection),
			 logs = selection_fork(inquiry->selection);
	if (meetings_gather(&facts->meetings, &calls, inquiry_may_read(inquiry, RECORDS_EXCHANGES)) &&
	    facts->meetings.parties.count) {
		if (isnan(inquiry->findings->step))
			inquiry->findings->step = facts->meetings.step;
		facts->stragglers =
			stragglers_find(&facts->meetings, rules_number(inquiry->rules, "slow-rank", "share_pct") / 100);
		has |= open_ledger(facts);
	}
	if (has & NEEDS_SIZES && inquiry_may_read(inquiry, RECORDS_LINKS) && links_collect(&facts->links, &links))
		has |= NEEDS_LINKS;
	selection_take_holders(&logs, RECORDS_LOG_LINES);
	if (selection_visit(&logs, RECORDS_LOG_LINES, keep_log_lines, facts))
		has |= NEEDS_LOGS;
	selection_join(inquiry->selection, &calls);
	selection_join(inquiry->selection, &links);
	selection_join(inquiry->selection, &logs);
	return has;
}

void find_communication_faults(struct inquiry *inquiry)
{
	struct communication facts = { 0 };
	inquiry_run(inquiry, PART_COMMUNICATION, rules, COUNT_OF(rules), gather(inquiry, &facts), &facts);
	meetings_free(&facts.meetings);
	stragglers_free(&facts.stragglers);
	free(facts.links.list.items);
	free(facts.unclaimed);
	free(facts.log_lines.items);
}
