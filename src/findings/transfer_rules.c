/* Rules on single calls and links that are slow even when every rank is there. */
#include <math.h>

#include "base/sort.h"
#include "findings/communication_facts.h"
#include "records/communication.h"

static double least_stall_ns(const struct rule_context *context)
{
	return 1e6 * threshold(context, "least_ms");
}

static double time_retransmitting(const struct rule_context *context, const struct collective_call *call,
				  double unclaimed)
{
	double limit = least_stall_ns(context);
	bool stalled = (double)call->duration >= limit && unclaimed >= limit / 2;
	return stalled && call->traffic[ROUTE_RDMA].bytes > 0 ? unclaimed : 0;
}

static void find_retransmission(struct rule_context *context)
{
	const struct collectives *collectives = communication_facts(context)->collectives;
	double limit = least_stall_ns(context);
	const struct rank_call *worst = NULL;
	double longest = limit;

	EACH(rank_call, collectives->calls) {
		double on_rdma = rank_call->call.traffic[ROUTE_RDMA].time;
		if ((double)collective_of(collectives, rank_call)->time_together >= limit && on_rdma > longest) {
			worst = rank_call;
			longest = on_rdma;
		}
	}
	if (!worst)
		return;

	struct call_claim claim = claim_call_time(context, time_retransmitting);
	struct finding *finding =
		raise_finding(context, claim.stake, _("RDMA stalls for seconds, as when it retransmits"));
	add_evidence(context, _("On %s, %s spent %s on %.1f MB."), rank_label(context, rank_of(collectives, worst)),
		     worst->call.name, time_text(context, longest), worst->call.traffic[ROUTE_RDMA].bytes / 1e6);
	show_arrivals(context, finding, worst);
}

const struct rule rdma_retransmission_rule = {
	.id = "rdma-retransmission",
	.area = PART_COMMUNICATION,
	.needs = { &needs_collectives, &needs_transfer_sizes },
	.thresholds = { { .key = "least_ms", .value = 4000 } },
	.advice = N_("Look for dropped packets with hccn_tool -i DEVICE -stat -g, and check that HCCL_RDMA_TC and "
		     "HCCL_RDMA_SL match the switch's PFC priority."),
	.views = { "arrivals" },
	.find = find_retransmission,
};

/* A collective that takes far longer than its like. Times are ns from the last arrival to the end. */
struct outlier {
	const struct collective *collective; /* NULL if there is none */
	double time, usual;
	size_t alike; /* how many collectives are like it, itself included */

	/* These are all of its like that stand out too, as indexes in collectives.list. The owner frees them. */
	VECTOR(size_t) recurrences;
};

static double collective_bytes(const struct collectives *collectives, const struct collective *collective)
{
	return collective_traffic(&shortest_call(collectives, collective)->call).bytes;
}

/* Collectives are alike in operation, kind of communicator and size. Returns the number of its kind. */
static size_t classify(struct dictionary *kinds, const struct collectives *collectives,
		       const struct collective *collective)
{
	enum { SIZES_PER_DOUBLING = 4 };

	/* The names are interned, so their addresses tell them apart. */
	const struct rank_call *rank_call = shortest_call(collectives, collective);
	struct {
		int64_t op, communicator, size;
	} key = {
		.op = (intptr_t)rank_call->call.op,
		.communicator = rank_call->communicator ? (intptr_t)rank_call->communicator->name :
							  collective->communicator_index,
		.size = llround(SIZES_PER_DOUBLING * log2(collective_bytes(collectives, collective))),
	};

	return dictionary_add(kinds, &key, sizeof(key));
}

/* Lists the collectives that have a size, keyed by kind and shortest first within each. Returns how many. */
static size_t order_by_kind(struct keyed *order, const struct collectives *collectives)
{
	size_t count = 0;
	for (size_t i = 0; i < collectives->list.count; i++) {
		const struct collective *collective = &collectives->list.items[i];
		if (!collective->pipeline && collective_bytes(collectives, collective) > 0)
			order[count++] = (struct keyed){ .key = collective->time_together, .index = i };
	}
	sort_keyed(order, count);

	/* The sort is stable, so the order by time survives within a kind. */
	struct dictionary kinds = { 0 };
	for (size_t i = 0; i < count; i++)
		order[i].key = (int64_t)classify(&kinds, collectives, &collectives->list.items[order[i].index]);
	sort_keyed(order, count);

	dictionary_free(&kinds);
	return count;
}

static struct outlier longest_outlier(const struct rule_context *context, const struct collectives *collectives)
{
	struct keyed *order = allocate(collectives->list.count, sizeof(*order));
	size_t count = order_by_kind(order, collectives);
	struct outlier worst = { 0 };
	size_t worst_end = 0;

	for (size_t first = 0, end = 0; first < count; first = end) {
		while (end < count && order[end].key == order[first].key)
			end++;

		const struct collective *longest = &collectives->list.items[order[end - 1].index];
		const struct collective *median = &collectives->list.items[order[(first + end - 1) / 2].index];
		struct outlier candidate = {
			.collective = longest,
			.time = (double)longest->time_together,
			.usual = (double)median->time_together,
			.alike = end - first,
		};

		bool stands_out = (double)candidate.alike >= threshold(context, "least_calls") &&
				  candidate.time > threshold(context, "factor") * candidate.usual;
		if (stands_out && (!worst.collective || candidate.time - candidate.usual > worst.time - worst.usual)) {
			worst = candidate;
			worst_end = end;
		}
	}

	for (size_t i = worst_end; worst.collective && i > worst_end - worst.alike; i--)
		if ((double)collectives->list.items[order[i - 1].index].time_together >
		    MAX(threshold(context, "factor") * worst.usual, worst.time / 2))
			VECTOR_PUSH(worst.recurrences, order[i - 1].index);

	free(order);
	return worst;
}

/* Charges the excess of each recurrence on each of its ranks, and returns the stake. */
static double claim_outlier(struct rule_context *context, const struct outlier *outlier)
{
	const struct communication_facts *facts = communication_facts(context);
	const struct collectives *collectives = facts->collectives;
	double stake = 0;

	EACH(index, outlier->recurrences) {
		const struct collective *collective = &collectives->list.items[*index];
		double excess = (double)collective->time_together - outlier->usual;

		for (size_t i = 0; i < collective->call_count; i++) {
			const struct rank_call *rank_call = call_in(collectives, collective, i);
			double saved = CLAMP(excess, 0, *unclaimed_time(facts, rank_call));
			charge_call(context, rank_call, saved);
			stake += saved / rank_of(collectives, rank_call)->steps / collective->call_count;
		}
	}

	return stake;
}

static void raise_outlier(struct rule_context *context, const struct outlier *outlier, double stake)
{
	const double nearly_each = 0.8;

	const struct collectives *collectives = communication_facts(context)->collectives;
	const struct rank_call *rank_call = shortest_call(collectives, outlier->collective);
	size_t times = outlier->recurrences.count;
	bool recurs = times > 1 && (double)times >= nearly_each * rank_of(collectives, rank_call)->steps;

	const char *title = recurs ? _("One %s of every step takes %.0f times as long as its like") :
				     _("One %s took %.0f times as long as its like");
	struct finding *finding =
		raise_finding(context, stake, title, rank_call->call.op, outlier->time / MAX(outlier->usual, 1));
	add_evidence(context, _("%s took %s after the last rank seen had arrived; the median of %zu such calls is %s."),
		     rank_call->call.name, time_text(context, outlier->time), outlier->alike,
		     time_text(context, outlier->usual));
	show_arrivals(context, finding, rank_call);

	if (times > 1)
		add_evidence(context, _("In all, %zu of them are about as slow."), times);
	else
		note_start_up(context, is_in_first_of_several_steps(collectives, rank_call));
	if (recurs)
		change_advice(context, "recurring_advice");
}

static void find_outlier_call(struct rule_context *context)
{
	struct outlier outlier = longest_outlier(context, communication_facts(context)->collectives);

	double stake = claim_outlier(context, &outlier);
	if (outlier.collective && stake >= 1)
		raise_outlier(context, &outlier, stake);
	free(outlier.recurrences.items);
}

/* clang-format off */
const struct rule outlier_call_rule = {
	.id = "outlier-call",
	.area = PART_COMMUNICATION,
	.needs = { &needs_collectives, &needs_transfer_sizes },
	.thresholds = { { .key = "factor", .value = 3 }, { .key = "least_calls", .value = 5 } },
	.advice = N_("See whether it recurs in another capture. A group's first call also sets up its links, so warm "
		     "up before profiling; otherwise read the communication library's log for that time."),
	.other_advice = {
		{ .key = "recurring_advice",
		  .text = N_("It is the same call in each step, so the network is not to blame. Look in the timeline "
			     "at what else its stream or its group waits for then, and read the communication "
			     "library's log for that time.") },
	},
	.views = { "arrivals" },
	.find = find_outlier_call,
};
/* clang-format on */

/* Charges up to `wanted` ns per step to all calls in proportion, and returns what it got. */
static double claim_evenly(struct rule_context *context, double wanted)
{
	const struct communication_facts *facts = communication_facts(context);
	const struct collectives *collectives = facts->collectives;
	double available = 0;
	EACH(rank_call, collectives->calls)
		available += per_step_and_rank(collectives, rank_call, MAX(*unclaimed_time(facts, rank_call), 0));

	if (available > 0) {
		double share = MIN(wanted / available, 1);
		EACH(rank_call, collectives->calls)
			charge_call(context, rank_call, share * *unclaimed_time(facts, rank_call));
	}

	return MIN(wanted, available);
}

/* The ranks whose links make them stragglers. The caller frees the dictionary. */
static struct dictionary ranks_blamed_for_links(const struct communication_facts *facts)
{
	struct dictionary blamed = { 0 };
	for (size_t i = 0; i < facts->collectives->ranks.count; i++)
		if (facts->stragglers->ranks[i].cause == CAUSE_LINK)
			dictionary_add(&blamed, &facts->collectives->ranks.items[i].number, sizeof(int64_t));

	return blamed;
}

static bool touches_any(const struct link_total *link, const struct dictionary *ranks)
{
	return dictionary_find(ranks, &link->source, sizeof(int64_t)) != NOT_FOUND ||
	       dictionary_find(ranks, &link->target, sizeof(int64_t)) != NOT_FOUND;
}

static double time_lost_on(const struct link_total *link)
{
	return link->judged - link->expected;
}

static void find_slow_link(struct rule_context *context)
{
	struct communication_facts *facts = communication_facts(context);
	struct dictionary blamed = ranks_blamed_for_links(facts);
	double least_speed_pct = threshold(context, "speed_pct");
	const struct link_total *worst = NULL;
	size_t count = 0;

	EACH(link, facts->links->list) {
		bool slow = link_speed_pct(link) < least_speed_pct;
		if (!slow || link->target == NONE || touches_any(link, &blamed))
			continue;

		count++;
		if (!worst || time_lost_on(link) > time_lost_on(worst))
			worst = link;
	}

	dictionary_free(&blamed);
	if (!worst)
		return;

	double stake = claim_evenly(context, time_lost_on(worst) / facts->collectives->ranks.items[0].steps);
	struct finding *finding =
		raise_finding(context, stake, _("The %s link from rank %" PRId64 " to rank %" PRId64 " is slow"),
			      transport_name(worst->transport), worst->source, worst->target);
	finding->sort = "speed_pct";

	add_evidence(context, _("It moves %.1f GB/s, which is %.0f%% of what like transfers reach on other links."),
		     traffic_gbps(worst->traffic), link_speed_pct(worst));
	if (count > 1)
		add_evidence(context, _("In all, %zu links are slow."), count);
}

const struct rule slow_link_rule = {
	.id = "slow-link",
	.area = PART_COMMUNICATION,
	.needs = { &needs_collectives, &needs_links },
	.thresholds = { { .key = "speed_pct", .value = 70 } },
	.advice = N_("Test that pair with hccl_test. Within a host check npu-smi info -t hccs; between hosts check the "
		     "cable, the optical module and the switch port with hccn_tool."),
	.views = { "links" },
	.find = find_slow_link,
};
