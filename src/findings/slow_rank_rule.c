/* The rule on ranks that the others wait for, which also says why each is late. */
#include <math.h>

#include "analysis/operators/excess.h"
#include "base/sort.h"
#include "base/text.h"
#include "findings/communication_facts.h"
#include "findings/idle_facts.h"
#include "findings/late_hosts.h"
#include "findings/rule_list.h"
#include "model/sources.h"

enum { MOST_SLOW_RANKS = 16, MOST_NAMED_OPERATORS = 3 };

/* The number as an option spells it, interned. */
static const char *rank_number_text(const struct rule_context *context, int64_t rank)
{
	return intern_format(context->selection->dataset->pool, "%" PRId64, rank);
}

/* The first few operators, as far as they have a tenth of the largest excess. */
static const char *list_excess(const struct rule_context *context, const struct excess *excess)
{
	struct buffer list = { 0 };
	for (size_t i = 0; i < MIN(excess->list.count, MOST_NAMED_OPERATORS); i++) {
		const struct operator_excess *type = &excess->list.items[i];
		if (excess_time(type) < excess_time(&excess->list.items[0]) / 10)
			break;

		buffer_separate(&list, ", ");
		buffer_format(&list, _("%s %s (%.0f calls against %.0f)"), type->type,
			      time_text(context, excess_time(type)), type->examined.calls, type->typical.calls);
	}

	return kept_text(context, &list);
}

static void explain_reason(struct rule_context *context, enum lateness_reason reason)
{
	static const struct {
		const char *evidence, *advice;
	} reasons[LATENESS_REASON_COUNT] = {
		[LATE_DATA] = { .evidence = N_("It gets more data than they do."), .advice = "data_advice" },
		[LATE_EXPERTS] = { .evidence = N_("Its experts take the extra time."), .advice = "experts_advice" },
		[LATE_CARD] = { .evidence = N_("Its shapes are the same as theirs."), .advice = "card_advice" },
	};

	if (reasons[reason].evidence)
		add_evidence(context, "%s", _(reasons[reason].evidence));
	change_advice(context, reasons[reason].advice ? reasons[reason].advice : "compute_advice");
}

/* NULL unless the rank's clock drops. */
static const struct rank_frequency_loss *frequency_loss_of(const struct late_hosts *late, int64_t rank)
{
	EACH(loss, late->frequency_losses)
		if (rank != NONE && loss->rank == rank && loss->lost > 0)
			return loss;

	return NULL;
}

static double median_frequency_loss(const struct late_hosts *late)
{
	size_t count = late->frequency_losses.count;
	double *times = allocate(count, sizeof(*times));
	for (size_t i = 0; i < count; i++)
		times[i] = late->frequency_losses.items[i].lost;

	double median = lower_median(times, count);
	free(times);
	return median;
}

/* False unless a drop of the rank's core clock explains at least half of its extra computing. */
static bool explain_slow_clock(struct rule_context *context, const struct rank *rank, const struct straggler *straggler)
{
	const struct late_hosts *late = late_hosts(context);
	const struct rank_frequency_loss *loss = frequency_loss_of(late, rank->number);
	if (!loss)
		return false;

	/* What the other ranks lose too makes no rank late. */
	double lost_alone = loss->lost - median_frequency_loss(late);
	if (lost_alone < straggler->excess[PART_COMPUTING] / 2)
		return false;

	add_evidence(context, _("Its core clock drops from %.0f to %.0f MHz, which explains %s of that."),
		     loss->usual_mhz, loss->lowest_mhz,
		     time_text(context, fmin(lost_alone, straggler->excess[PART_COMPUTING])));
	change_advice(context, "clock_advice");
	return true;
}

static void explain_long_computing(struct rule_context *context, struct finding *finding, const struct rank *rank,
				   const struct straggler *straggler)
{
	add_evidence(context, _("It computes %s a step more than its peers."),
		     time_text(context, straggler->excess[PART_COMPUTING]));
	if (!explain_slow_clock(context, rank, straggler))
		explain_reason(context, straggler->reason);
	if (rank->number == NONE)
		return;

	struct selection fork = selection_fork(context->selection);
	struct excess excess = { .examined = rank->number };
	if (excess_find(&excess, &fork)) {
		add_evidence(context, _("Above rank %" PRId64 ": %s."), excess.typical, list_excess(context, &excess));
		change_view(context, "excess");
		finding->item = rank_number_text(context, rank->number);
	}

	free(excess.list.items);
	selection_join(context->selection, &fork);
}

static void explain_late_host(struct rule_context *context, struct finding *finding, const struct rank *rank,
			      const struct straggler *straggler)
{
	add_evidence(context, _("Its device idles %s a step more than its peers'."),
		     time_text(context, straggler->excess[PART_FREE]));
	change_advice(context, "host_advice");
	dictionary_add(&late_hosts(context)->ranks, &rank->number, sizeof(rank->number));

	if (rank->number != NONE && source_size(rank->capture, RECORDS_GROUPS)) {
		change_view(context, "gap-causes");
		finding->group_by = "cause,host,code";
		finding->ranks = rank_number_text(context, rank->number);
	}
}

static void explain_cause(struct rule_context *context, struct finding *finding, const struct rank *rank,
			  const struct straggler *straggler)
{
	if (!rank->capture) {
		add_evidence(context, _("It is not among the ranks read: this is inferred from Notify_Wait tasks, and "
					"in a ring it may only be passing on a delay."));
		change_advice(context, "absent_advice");
	} else if (straggler->cause == CAUSE_HOST) {
		explain_late_host(context, finding, rank, straggler);
	} else if (straggler->cause == CAUSE_COMPUTE) {
		explain_long_computing(context, finding, rank, straggler);
	} else if (straggler->cause == CAUSE_LINK) {
		add_evidence(context, _("Its transfers take %s a step longer than its peers'."),
			     time_text(context, straggler->on_links));
		change_advice(context, "link_advice");
	}
}

/* It takes the rank's label. */
static const char *title_format(const struct rank *rank, const struct straggler *straggler)
{
	static const char *const titles[] = {
		[CAUSE_UNKNOWN] = N_("The others wait for %s"),
		[CAUSE_HOST] = N_("The others wait for %s, whose host is late"),
		[CAUSE_COMPUTE] = N_("The others wait for %s, which computes longer"),
		[CAUSE_LINK] = N_("The others wait for %s, whose links are slow"),
	};

	if (!rank->capture)
		return _("The others wait for %s, which has no data here");

	return _(titles[straggler->cause]);
}

/* A rank with slow links arrives on time, and makes the transfers longer. */
static void state_remedy(struct remedy *remedy, const struct communication_facts *facts, size_t index)
{
	const struct collectives *collectives = facts->collectives;
	remedy->rank = collectives->ranks.items[index].number;
	if (remedy->rank != NONE)
		remedy->action = REMEDY_RANK_ON_TIME;

	EACH(rank_call, collectives->calls) {
		struct link_delay delay = facts->stragglers->link_delays[rank_call->collective_index];
		if (delay.rank_index == index && delay.time > 0)
			save_transfer_time(remedy, collectives, rank_call, delay.time);
	}
}

static void raise_slow_rank(struct rule_context *context, const struct communication_facts *facts, size_t index)
{
	const double nearly_all = 0.9;
	const struct rank *rank = &facts->collectives->ranks.items[index];
	const struct straggler *straggler = &facts->stragglers->ranks[index];

	state_remedy(&context->remedy, facts, index);
	struct finding *finding =
		raise_finding(context, straggler->share, title_format(rank, straggler), rank_label(context, rank));
	add_evidence(context, _("They lose %s a step to it."), time_text(context, straggler->waited_for));
	if (straggler->share < nearly_all * straggler->waited_for)
		add_evidence(context, _("Other ranks are as late, and share the stake."));

	if (straggler->worst && straggler->cause != CAUSE_LINK) {
		double costliest_wait = lost_to_wait(facts->collectives, straggler->worst);
		add_evidence(context, _("Calls that it came last to: %" PRId64 "; the costliest wait is %s, in %s."),
			     straggler->late_calls, time_text(context, costliest_wait), straggler->worst->call.name);
		finding->event = straggler->worst->call.name;
	}

	explain_cause(context, finding, rank, straggler);
}

static void find_slow_ranks(struct rule_context *context)
{
	struct communication_facts *facts = communication_facts(context);
	struct keyed *order = allocate(facts->collectives->ranks.count, sizeof(*order));
	size_t count = 0;

	for (size_t i = 0; i < facts->collectives->ranks.count; i++) {
		const struct straggler *straggler = &facts->stragglers->ranks[i];
		if (!straggler->slow)
			continue;

		const int64_t *number = &facts->collectives->ranks.items[i].number;
		if (dictionary_find(&late_hosts(context)->ranks_of_slow_hosts, number, sizeof(*number)) == NOT_FOUND)
			order[count++] = (struct keyed){ .key = -llround(straggler->share), .index = i };
		facts->slow_rank_stake += straggler->share;
	}

	sort_keyed(order, count);
	for (size_t i = 0; i < MIN(count, MOST_SLOW_RANKS); i++)
		raise_slow_rank(context, facts, order[i].index);
	free(order);
}

/* A late host gets the advice of the rule that would have had that time on its own. */
static void advise_on_late_call(struct rule_context *context, struct finding *finding, const struct late_call *call)
{
	static const struct rule *const rules[IDLE_CAUSE_COUNT] = {
		[IDLE_PYTHON] = &python_code_rule,
		[IDLE_LOADER] = &slow_dataloader_rule,
		[IDLE_GC] = &garbage_collection_rule,
		[IDLE_SYNC] = &host_sync_rule,
		[IDLE_COMPILE] = &operator_compile_rule,
		[IDLE_ALLOCATION] = &allocator_calls_rule,
		[IDLE_COPY] = &host_copies_rule,
		[IDLE_FALLBACK] = &cpu_fallback_rule,
		[IDLE_CPU_COLLECTIVE] = &cpu_collective_rule,
		[IDLE_SLOW_LAUNCH] = &slow_launch_rule,
	};
	if (!rules[call->cause])
		return;

	context->rule = rules[call->cause];
	finding->advice = advice_text(context, call->cause == IDLE_COMPILE ? compile_advice_key(call->name) : "advice");
	context->rule = &slow_rank_rule;
}

/* The gaps are read only once the collectives are freed, so the call that makes a host late is named at the end. */
static void name_late_call(struct rule_context *context, struct finding *finding)
{
	const struct late_hosts *late = late_hosts(context);
	EACH(call, late->costliest_calls) {
		if (!text_equal(finding->ranks, rank_number_text(context, call->rank)))
			continue;

		add_evidence_to(context, finding, _("Its costliest call then is %s (%s)."), call->name,
				_(idle_cause_name(call->cause)));
		if (call->code && call->cause != IDLE_PYTHON)
			add_evidence_to(context, finding, _("The costliest place in your code is %s."), call->code);
		advise_on_late_call(context, finding, call);
	}
}

/* clang-format off */
const struct rule slow_rank_rule = {
	.id = "slow-rank",
	.area = PART_COMMUNICATION,
	.needs = { &needs_collectives, &needs_peers },
	.thresholds = { { .key = "share_pct", .value = 3 } },
	.advice = N_("Its step times do not say why. Capture it with the host's calls and their stacks, and look at "
		     "what it does just before those calls."),
	.other_advice = {
		{ .key = "absent_advice",
		  .text = N_("Capture that rank too, and look at its host before the call. If only the first call of "
			     "a capture waits, that rank may just have started its profiler late: add a barrier "
			     "before profiler.start(), or profile more steps.") },
		{ .key = "host_advice",
		  .text = N_("Open that rank's gaps for the host code. The usual causes are logging or checkpoints on "
			     "one rank, a slow data shard, garbage collection, and a shared CPU core.") },
		{ .key = "compute_advice",
		  .text = N_("With more calls or larger shapes than its peers, balance the data: pack or bucket "
			     "sequences by length. With the same work, check that card's clock and temperature with "
			     "npu-smi info, and swap it with another to confirm.") },
		{ .key = "link_advice",
		  .text = N_("Check that card's links: npu-smi info -t hccs within a host, and hccn_tool -i DEVICE "
			     "-link -g and -stat -g between hosts.") },
		{ .key = "gpu_compute_advice",
		  .text = N_("With more calls or larger shapes than its peers, balance the data: pack or bucket "
			     "sequences by length. With the same work, check that card's clock and temperature.") },
		{ .key = "data_advice",
		  .text = N_("Give each rank the same work in a step: sort each global batch by length, and deal the "
			     "samples out so that the sums of their squared lengths match.") },
		{ .key = "experts_advice",
		  .text = N_("Its experts are the popular ones. Spread them over other ranks, or raise the weight of "
			     "the router's balancing loss.") },
		{ .key = "card_advice",
		  .text = N_("Check that card's clock and temperature with npu-smi info, and swap it with another to "
			     "confirm.") },
		{ .key = "clock_advice",
		  .text = N_("Check that card's power and cooling with npu-smi info -t power and -t temp.") },
		{ .key = "gpu_card_advice",
		  .text = N_("Check that card's clock and temperature, and swap it with another to confirm.") },
	},
	.views = { "stragglers", "excess", "gap-causes" },
	.find = find_slow_ranks,
	.conclude = name_late_call,
};
/* clang-format on */
