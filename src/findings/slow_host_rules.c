/* Rules on slow hosts and cards, which need only the step times. */
#include <math.h>

#include "analysis/steps/slow_hosts.h"
#include "base/number.h"
#include "base/sort.h"
#include "base/text.h"
#include "findings/communication_facts.h"
#include "findings/late_hosts.h"
#include "findings/rule_list.h"

enum { MOST_FINDINGS = 8 };

struct step_time_facts {
	struct splits splits;
};

static void gather_step_times(struct rule_context *context, struct step_time_facts *facts)
{
	struct selection fork = selection_fork(context->selection);
	struct splits steps = { .by_iteration = true };

	selection_keep_newest(&fork, RECORDS_STEPS);
	splits_collect(&steps, &fork, GRAIN_STEP);
	facts->splits = typical_steps(&steps);

	free(steps.list.items);
	selection_join(context->selection, &fork);
}

static void free_step_times(struct step_time_facts *facts)
{
	free(facts->splits.list.items);
}

DEFINE_FACTS(step_time_facts, gather_step_times, free_step_times);

static bool has_several_ranks(struct rule_context *context)
{
	const struct splits *splits = &step_time_facts(context)->splits;
	EACH(split, splits->list)
		if (split->sum.rank == NONE)
			return false;

	return splits->list.count > 2;
}

static const struct need needs_step_times_of_ranks = {
	.lack = N_("the step times of three ranks or more"),
	.optional = true,
	.is_met = has_several_ranks,
	.facts = &step_time_facts_type,
};

static struct slow_hosts judge_ranks(struct rule_context *context)
{
	return find_slow_hosts(&step_time_facts(context)->splits, threshold(context, "share_pct") / 100);
}

static void warn_of_unknown_stages(struct rule_context *context, const struct slow_hosts *slow)
{
	if (!slow->knows_stages)
		add_evidence(context, _("The captures name no pipeline stages; a heavier stage would look the same."));
}

/* Keeps the rules on single ranks and on idle time from charging the same time again. */
static void claim_ranks_of(struct rule_context *context, const struct slow_hosts *slow, const struct slow_host *host)
{
	struct late_hosts *late = late_hosts(context);

	EACH(card, slow->cards) {
		if (!text_equal(card->split->capture->settings.host, host->name))
			continue;

		const int64_t *rank = &card->split->sum.rank;
		dictionary_add(&late->ranks_of_slow_hosts, rank, sizeof(*rank));
		if (card->part == PART_FREE)
			dictionary_add(&late->ranks, rank, sizeof(*rank));
	}
}

static void raise_slow_host(struct rule_context *context, const struct slow_hosts *slow, const struct slow_host *host,
			    double stake)
{
	bool computes = host->part == PART_COMPUTING;
	context->remedy.action = REMEDY_HOST_ON_TIME;
	context->remedy.host = host->name;

	struct finding *finding =
		raise_finding(context, stake,
			      computes ? _("The others wait for host %s, whose cards compute longer") :
					 _("The others wait for host %s, whose cards idle longer"),
			      host->name);
	add_evidence(context, _("%zu of its %zu ranks take %s a step for it, against %s on the median rank."),
		     host->slow_count, host->rank_count, time_text(context, host->typical + host->excess),
		     time_text(context, host->typical));
	warn_of_unknown_stages(context, slow);

	finding->sort = computes ? "-computing_us" : "-free_us";
	if (!computes)
		change_advice(context, "idle_advice");
	claim_ranks_of(context, slow, host);
}

/* The job waits for its slowest host only, so the slow hosts share that one's excess. */
static void find_hosts(struct rule_context *context)
{
	struct slow_hosts slow = judge_ranks(context);
	double all_excess = 0;
	EACH(host, slow.hosts)
		all_excess += host->excess;

	/* Of two hosts whose stages are unknown, one may well be the heavier stage. */
	bool can_tell = slow.knows_stages || slow.host_count > 2;
	for (size_t i = 0; can_tell && i < MIN(slow.hosts.count, MOST_FINDINGS); i++) {
		const struct slow_host *host = &slow.hosts.items[i];
		raise_slow_host(context, &slow, host, slow.hosts.items[0].excess * host->excess / all_excess);
	}

	slow_hosts_free(&slow);
}

const struct rule slow_host_rule = {
	.id = "slow-host",
	.area = PART_COMMUNICATION,
	.needs = { &needs_step_times_of_ranks },
	.thresholds = { { .key = "share_pct", .value = 5 } },
	.advice = N_("Check that host's cooling, power cap and clocks with npu-smi info, and its driver and firmware "
		     "against the others'. Run the job with it swapped out to confirm."),
	.gpu_advice = N_("Check that host's cooling, power cap and clocks, and its driver against the others'. Run the "
			 "job with it swapped out to confirm."),
	.other_advice = { { .key = "idle_advice",
			    .text = N_("Its CPUs feed the cards late. Look on that host for other processes, the CPU "
				       "governor, core binding, and a slow disk or mount under the data loader.") } },
	.views = { "map" },
	.find = find_hosts,
};

/* The job waits for its slowest card, so fixing one of several gains nothing, and they are one finding. */
static void raise_slow_cards(struct rule_context *context, const struct slow_hosts *slow, enum part part,
			     double *charged)
{
	enum { MOST_LISTED = 8 };

	const struct slow_card *slowest = NULL;
	VECTOR(int64_t) ranks = { 0 };
	EACH(card, slow->cards) {
		if (card->part != part || card->on_slow_host)
			continue;

		slowest = slowest ? slowest : card;
		VECTOR_PUSH(ranks, card->split->sum.rank);
		if (part == PART_FREE)
			dictionary_add(&late_hosts(context)->ranks, &card->split->sum.rank, sizeof(int64_t));
	}
	if (!slowest)
		return;

	struct buffer listed = { 0 };
	buffer_add(&listed, ranks.count == 1 ? _("rank ") : _("ranks "));
	add_number_list(&listed, ranks.items, sort_distinct(ranks.items, ranks.count), MOST_LISTED);
	free(ranks.items);

	bool computes = part == PART_COMPUTING;
	double stake = fmax(slowest->excess - *charged, 0);
	*charged += stake;
	struct finding *finding = raise_finding(context, stake,
						computes ? _("The others wait for cards that compute longer: %s") :
							   _("The others wait for cards that idle longer: %s"),
						kept_text(context, &listed));

	add_evidence(context, _("Rank %" PRId64 " takes %s a step for it, against %s on the median rank."),
		     slowest->split->sum.rank, time_text(context, slowest->typical + slowest->excess),
		     time_text(context, slowest->typical));
	if (slowest->split->capture->settings.host)
		add_evidence(context, _("It is on host %s."), slowest->split->capture->settings.host);
	warn_of_unknown_stages(context, slow);

	finding->sort = computes ? "-computing_us" : "-free_us";
	if (!computes)
		change_advice(context, "idle_advice");
}

/* With communication calls to compare, slow-rank says more. */
static void find_cards(struct rule_context *context)
{
	if (need_is_met(context, &needs_peers))
		return;

	struct slow_hosts slow = judge_ranks(context);

	/* What a slow host holds up already cannot be gained twice. */
	double charged = slow.hosts.items ? slow.hosts.items[0].excess : 0;
	bool idlers_first = slow.cards.items && slow.cards.items[0].part == PART_FREE;
	raise_slow_cards(context, &slow, idlers_first ? PART_FREE : PART_COMPUTING, &charged);
	raise_slow_cards(context, &slow, idlers_first ? PART_COMPUTING : PART_FREE, &charged);

	slow_hosts_free(&slow);
}

const struct rule slow_card_rule = {
	.id = "slow-card",
	.area = PART_COMMUNICATION,
	.needs = { &needs_step_times_of_ranks },
	.thresholds = { { .key = "share_pct", .value = 5 } },
	.advice = N_("Step times cannot tell a slow card from one that gets more work. Check that card's clock and "
		     "temperature, and profile its kernels beside a healthy rank's."),
	.other_advice = { { .key = "idle_advice",
			    .text = N_("Its process feeds the card late. Check its core binding and its data shard, "
				       "and whether it alone logs or saves checkpoints.") } },
	.views = { "map" },
	.find = find_cards,
};
