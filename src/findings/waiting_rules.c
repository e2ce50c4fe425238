/* Rules on ranks that wait for each other. */
#include <inttypes.h>
#include <math.h>
#include <string.h>

#include "analysis/operators/excess.h"
#include "analysis/operators/pivot.h"
#include "base/path.h"
#include "base/sums.h"
#include "base/text.h"
#include "findings/communication.h"
#include "model/sources.h"

enum { MOST_SLOW_RANKS = 16, NAMED_OPERATORS = 3 };

static const char *rank_text(const struct inquiry *inquiry, int64_t rank)
{
	return intern_format(inquiry->selection->dataset->pool, "%" PRId64, rank);
}

static void name_operators(struct inquiry *inquiry, struct finding *finding, int64_t rank)
{
	struct selection fork = selection_fork(inquiry->selection);
	struct excess excess = { rank };
	if (rank != NONE && excess_find(&excess, &fork)) {
		struct buffer list = { 0 };
		for (size_t i = 0; i < MIN(excess.list.count, NAMED_OPERATORS); i++) {
			const struct operator_excess *own = &excess.list.items[i], *most = excess.list.items;
			if (own->time[0] - own->time[1] < (most->time[0] - most->time[1]) / 10)
				break;
			buffer_separate(&list, ", ");
			buffer_format(&list, _("%s %s (%.0f calls against %.0f)"), own->type,
				      time_text(inquiry, own->time[0] - own->time[1]), own->calls[0], own->calls[1]);
		}
		add_evidence(inquiry, _("Above rank %" PRId64 ": %s."), excess.typical, kept_text(inquiry, &list));
		finding->view = "excess";
		finding->item = rank_text(inquiry, rank);
	}
	free(excess.list.items);
	selection_join(inquiry->selection, &fork);
}

static void explain_cause(struct inquiry *inquiry, const struct communication *facts, struct finding *finding,
			  size_t index)
{
	const struct party *party = &facts->meetings.parties.items[index];
	const struct straggler *straggler = &facts->stragglers.of[index];
	finding->view = "stragglers";
	if (!party->capture) {
		add_evidence(inquiry, _("It is not among the ranks read: this is inferred from Notify_Wait tasks, and "
					"in a ring it may only be passing on a delay."));
		change_advice(inquiry, "absent_advice");
	} else if (straggler->cause == CAUSE_HOST) {
		add_evidence(inquiry, _("Its device idles %s a step more than its peers'."),
			     time_text(inquiry, straggler->excess[PART_FREE]));
		change_advice(inquiry, "host_advice");
		dictionary_add(&inquiry->late_hosts, &party->rank, sizeof(party->rank));
		if (party->rank != NONE && source_size(party->capture, RECORDS_GROUPS)) {
			finding->view = "gap-causes";
			finding->group_by = "cause,host,code";
			finding->ranks = rank_text(inquiry, party->rank);
		}
	} else if (straggler->cause == CAUSE_COMPUTE) {
		add_evidence(inquiry, _("It computes %s a step more than its peers."),
			     time_text(inquiry, straggler->excess[PART_COMPUTING]));
		change_advice(inquiry, "compute_advice");
		name_operators(inquiry, finding, party->rank);
	} else if (straggler->cause == CAUSE_LINK) {
		add_evidence(inquiry, _("Its transfers take %s a step longer than its peers'."),
			     time_text(inquiry, straggler->on_links));
		change_advice(inquiry, "link_advice");
	}
}

static void raise_slow_rank(struct inquiry *inquiry, const struct communication *facts, size_t index)
{
	static const char *const titles[] = { N_("The others wait for %s"),
					      N_("The others wait for %s, whose host is late"),
					      N_("The others wait for %s, which computes longer"),
					      N_("The others wait for %s, whose links are slow") };
	const struct party *party = &facts->meetings.parties.items[index];
	const struct straggler *straggler = &facts->stragglers.of[index];
	struct finding *finding = raise_finding(inquiry, straggler->share,
						party->capture ? _(titles[straggler->cause]) :
								 _("The others wait for %s, which has no data here"),
						party_text(inquiry, party));
	add_evidence(inquiry, _("They lose %s a step to it."), time_text(inquiry, straggler->waited_for));
	if (straggler->share < 0.9 * straggler->waited_for)
		add_evidence(inquiry, _("Other ranks are as late, and share the stake."));
	if (straggler->worst && straggler->cause != CAUSE_LINK)
		add_evidence(inquiry, _("Calls that it came last to: %" PRId64 "; the longest wait is %s, in %s."),
			     straggler->late_calls,
			     time_text(inquiry, (double)attendance_wait(&facts->meetings, straggler->worst)),
			     straggler->worst->call.name);
	explain_cause(inquiry, facts, finding, index);
}

void find_slow_ranks(struct inquiry *inquiry, void *context)
{
	struct communication *facts = context;
	struct keyed *order = allocate(facts->meetings.parties.count, sizeof(*order));
	size_t count = 0;
	for (size_t i = 0; i < facts->meetings.parties.count; i++)
		if (facts->stragglers.of[i].slow) {
			order[count++] = (struct keyed){ -llround(facts->stragglers.of[i].share), i };
			facts->slow_stake += facts->stragglers.of[i].share;
		}
	sort_keyed(order, count);
	for (size_t i = 0; i < MIN(count, MOST_SLOW_RANKS); i++)
		raise_slow_rank(inquiry, facts, order[i].index);
	free(order);
}

void find_uncaptured_wait(struct inquiry *inquiry, void *context)
{
	struct communication *facts = context;
	const struct meetings *meetings = &facts->meetings;
	const struct attendance *worst = NULL;
	double stake = 0;
	for (int taking = 0; taking < 2 && (!taking || 100 * stake >= threshold(inquiry, "share_pct") * meetings->step);
	     taking++)
		EACH(own, meetings->attendances) {
			double *unclaimed = &facts->unclaimed[own - meetings->attendances.items];
			double waited = CLAMP((double)meetings->list.items[own->meeting].doubtful, 0, *unclaimed);
			if (!taking && waited)
				stake += meetings_per_step(meetings, own,
							   waited + (double)attendance_wait(meetings, own));
			*unclaimed -= taking ? waited : 0;
			worst = taking && waited && (!worst || own->call.duration > worst->call.duration) ? own : worst;
		}
	if (!worst)
		return;
	struct finding *finding =
		raise_finding(inquiry, stake, _("The ranks here may be waiting for one that was not captured"));
	add_evidence(inquiry,
		     _("%s takes %s even after the last rank seen has arrived, far longer than its transit or its "
		       "group's other calls."),
		     worst->call.name, time_text(inquiry, (double)meetings->list.items[worst->meeting].floor));
	if (worst->call.transit == NONE)
		add_evidence(inquiry, _("Its size is unknown, so it may also just be large."));
	show_arrivals(inquiry, facts, finding, worst);
}

struct stage {
	int64_t number;
	double ranks, computing;
};

/* Sets the stages with the least and the most computing. False if there are not two. */
static bool weigh_stages(const struct meetings *meetings, struct stage *light, struct stage *heavy)
{
	struct dictionary known = { 0 };
	struct stage *stages = allocate(meetings->parties.count, sizeof(*stages));
	EACH(party, meetings->parties) {
		int64_t number = party_stage(party);
		if (number == NONE || isnan(party->parts[PART_COMPUTING]))
			continue;
		struct stage *stage = &stages[dictionary_add(&known, &number, sizeof(number))];
		stage->number = number;
		stage->computing += (party->parts[PART_COMPUTING] - stage->computing) / ++stage->ranks;
	}
	size_t count = known.keys.count;
	for (size_t i = 0; i < count; i++) {
		*light = !i || stages[i].computing < light->computing ? stages[i] : *light;
		*heavy = !i || stages[i].computing > heavy->computing ? stages[i] : *heavy;
	}
	dictionary_free(&known);
	free(stages);
	return count > 1;
}

void find_pipeline_wait(struct inquiry *inquiry, void *context)
{
	const struct communication *facts = context;
	const struct meetings *meetings = &facts->meetings;
	struct sums ops = { 0 };
	double waited = 0;
	/* NCCL's SendRecv kernel carries all-to-all too. */
	EACH(own, meetings->attendances)
		if (meetings->list.items[own->meeting].pipeline && !text_equal(own->call.op, "SendRecv")) {
			double wait = meetings_per_step(meetings, own, (double)attendance_wait(meetings, own));
			waited += wait;
			*sum_for(&ops, own->call.op) += wait;
		}
	bool from_steps = meetings->ranks_with_steps > meetings->captured_count && meetings->bubble > waited;
	if (from_steps)
		*sum_for(&ops, "receive") = waited = meetings->bubble;
	struct keyed *order = sums_in_order(&ops);
	struct stage light = { 0 }, heavy = { 0 };
	if (waited - facts->slow_stake > threshold(inquiry, "share_pct") / 100 * meetings->step) {
		bool uneven = weigh_stages(meetings, &light, &heavy) &&
			      heavy.computing > (1 + threshold(inquiry, "imbalance_pct") / 100) * light.computing;
		struct finding *finding = raise_finding(
			inquiry, waited - facts->slow_stake,
			uneven ? _("Pipeline stages wait for each other; stage %" PRId64 " has most work") :
				 _("Pipeline stages wait for each other"),
			heavy.number);
		add_evidence(inquiry,
			     from_steps ? _("The step files have a bubble of %s a step, averaged over all ranks.") :
					  _("A rank waits %s a step in calls between stages, most of it in %s."),
			     time_text(inquiry, waited), sums_text(&ops, order[0].index));
		if (uneven) {
			add_evidence(inquiry,
				     _("Stage %" PRId64 " computes %s a step, and stage %" PRId64
				       " only %s; the rest of the wait is bubble."),
				     heavy.number, time_text(inquiry, heavy.computing), light.number,
				     time_text(inquiry, light.computing));
			change_advice(inquiry, "uneven_advice");
		}
		finding->view = from_steps ? "ranks" : "collectives";
		finding->group_by = from_steps ? NULL : "op,group,rank";
		finding->sort = from_steps ? "-bubble_us" : "-late_us";
	}
	free(order);
	sums_free(&ops);
}

struct expert_load {
	double tokens, time; /* per step */
};

/* By party. The caller frees them. */
static struct expert_load *weigh_experts(const struct inquiry *inquiry, const struct meetings *meetings)
{
	struct expert_load *loads = allocate(meetings->parties.count, sizeof(*loads));
	struct selection fork = selection_fork(inquiry->selection);
	struct pivot pivot = { 0 };
	struct sums parties = { 0 };
	pivot_set_keys(&pivot, "rank,shapes");
	pivot_run(&pivot, &fork, &(struct conditions){ { { "type", RELATION_CONTAINS, "groupedmatmul" } }, 1 });
	for (size_t i = 0; pivot.groups.count && i < meetings->captured_count; i++)
		*sum_for(&parties, rank_text(inquiry, meetings->parties.items[i].rank)) = (double)i + 1;
	EACH(group, pivot.groups) {
		size_t number = (size_t)*sum_for(&parties, rank_text(inquiry, group->keys[0].integer));
		if (!number || !group->keys[1].text || group->keys[0].integer == NONE)
			continue;
		loads[number - 1].time += group->per_step;
		loads[number - 1].tokens += (double)strtoll(group->keys[1].text, NULL, 10) *
					    (double)group->tally.calls / meetings->parties.items[number - 1].steps;
	}
	sums_free(&parties);
	pivot_free(&pivot);
	selection_join(inquiry->selection, &fork);
	return loads;
}

void find_expert_imbalance(struct inquiry *inquiry, void *context)
{
	const struct communication *facts = context;
	const struct meetings *meetings = &facts->meetings;
	struct expert_load *loads = weigh_experts(inquiry, meetings), mean = { 0 };
	size_t most = 0;
	double peers = 0;
	for (size_t i = 0; i < meetings->captured_count; i++)
		most = loads[i].tokens > loads[most].tokens ? i : most;
	const struct party *party = &meetings->parties.items[most];
	for (size_t i = 0; i < meetings->captured_count; i++)
		if (loads[i].tokens > 0 && party_stage(&meetings->parties.items[i]) == party_stage(party)) {
			mean.tokens += (loads[i].tokens - mean.tokens) / ++peers;
			mean.time += (loads[i].time - mean.time) / peers;
		}
	if (loads[most].tokens > (1 + threshold(inquiry, "imbalance_pct") / 100) * mean.tokens) {
		const struct straggler *straggler = &facts->stragglers.of[most];
		bool charged = straggler->cause == CAUSE_COMPUTE;
		struct finding *finding =
			raise_finding(inquiry, charged ? NAN : MAX(loads[most].time - mean.time, 0),
				      _("The experts of %s get %.0f%% more tokens than the mean"),
				      party_text(inquiry, party), 100 * (loads[most].tokens / mean.tokens - 1));
		add_evidence(inquiry, _("Its GroupedMatmul calls take %.0f rows and %s a step, against %.0f and %s."),
			     loads[most].tokens, time_text(inquiry, loads[most].time), mean.tokens,
			     time_text(inquiry, mean.time));
		if (charged)
			add_evidence(inquiry, _("The time is charged to slow-rank."));
		finding->view = "operators";
		finding->group_by = "rank";
		narrow_evidence(inquiry, "type", RELATION_CONTAINS, "groupedmatmul");
	}
	free(loads);
}

void find_log_errors(struct inquiry *inquiry, void *context)
{
	const struct communication *facts = context;
	const struct log_line *first = facts->log_lines.items;
	EACH(line, facts->log_lines)
		first = strcmp(line->time, first->time) < 0 ? line : first;
	if (!first)
		return;
	raise_finding(inquiry, NAN, _("HCCL logged errors or timeouts: %zu"), facts->log_lines.count)->view =
		"hccl-log";
	add_evidence(inquiry, _("The first is line %" PRId64 " of %s: %s, at %s."), first->line, path_name(first->path),
		     first->kind, first->time);
	if (first->peer != NONE)
		add_evidence(inquiry, _("It names rank %" PRId64 " of its group."), first->peer);
}
