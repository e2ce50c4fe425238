/* Rules on slow hosts and cards, which need only the step times. */
#include <math.h>

#include "analysis/steps/slow_hosts.h"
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
	facts->splits.by_iteration = true;

	selection_keep_newest(&fork, RECORDS_STEPS);
	splits_collect(&facts->splits, &fork, GRAIN_DEVICE);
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

static bool is_lone_slow_card(const struct slow_card *card)
{
	return card->part == PART_COMPUTING && !card->on_slow_host;
}

/* With communication calls to compare, slow-rank says more. */
static void find_cards(struct rule_context *context)
{
	if (need_is_met(context, &needs_peers))
		return;

	struct slow_hosts slow = judge_ranks(context);
	double largest = 0;
	double all_excess = 0;
	EACH(card, slow.cards)
		if (is_lone_slow_card(card)) {
			largest = fmax(largest, card->excess);
			all_excess += card->excess;
		}

	/* What a slow host holds up already cannot be gained twice. */
	double beyond_hosts = largest - (slow.hosts.items ? slow.hosts.items[0].excess : 0);
	size_t raised = 0;
	EACH(card, slow.cards) {
		if (!is_lone_slow_card(card) || raised++ >= MOST_FINDINGS)
			continue;

		const struct split *split = card->split;
		double stake = fmax(beyond_hosts, 0) * card->excess / all_excess;
		struct finding *finding =
			raise_finding(context, stake, _("The others wait for rank %" PRId64 ", which computes longer"),
				      split->sum.rank);
		add_evidence(context, _("It computes %s a step, against %s on the median rank."),
			     time_text(context, card->typical + card->excess), time_text(context, card->typical));
		if (split->capture->settings.host)
			add_evidence(context, _("It is on host %s."), split->capture->settings.host);
		warn_of_unknown_stages(context, &slow);
		finding->sort = "-computing_us";
	}

	slow_hosts_free(&slow);
}

const struct rule slow_card_rule = {
	.id = "slow-card",
	.area = PART_COMMUNICATION,
	.needs = { &needs_step_times_of_ranks },
	.thresholds = { { .key = "share_pct", .value = 5 } },
	.advice = N_("Step times cannot tell a slow card from one that gets more work. Check that card's clock and "
		     "temperature, and profile its kernels beside a healthy rank's."),
	.views = { "map" },
	.find = find_cards,
};
