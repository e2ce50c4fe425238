#include "analysis/communication/stragglers.h"

#include <math.h>

#include "analysis/communication/blame.h"
#include "analysis/communication/votes.h"
#include "base/sort.h"

/* msprof-analyze calls a rank slow if it is above both of these. */
#define VOTE_LIMIT 20
#define VOTE_SCORE_LIMIT 0.5

/* The lower quartile of how long the captured ranks are waited for. */
static double measure_jitter(const struct stragglers *stragglers)
{
	size_t count = stragglers->collectives->captured_count;
	if (!count)
		return 0;

	double *waits = allocate(count, sizeof(*waits));
	for (size_t i = 0; i < count; i++)
		waits[i] = stragglers->ranks[i].waited_for;
	sort_reals(waits, count);

	double jitter = waits[(count - 1) / 4];
	free(waits);
	return jitter;
}

static bool takes_turns(const struct rank_lateness *lateness)
{
	double lasting = 0;
	for (enum lateness_reason reason = 0; reason < LATENESS_REASON_COUNT; reason++)
		lasting += lateness->lasting[reason];

	return lateness->moving > 3 * lasting;
}

static void mark_slow_ranks(struct stragglers *stragglers, double least_share)
{
	const struct collectives *collectives = stragglers->collectives;
	stragglers->jitter = measure_jitter(stragglers);

	for (size_t i = 0; i < collectives->ranks.count; i++) {
		struct straggler *straggler = &stragglers->ranks[i];
		double above_jitter = straggler->waited_for - stragglers->jitter;
		straggler->slow = straggler->waited_for > 0 && above_jitter >= least_share * collectives->step;

		/* A rank that takes its turn at being late may get more turns than others by chance. */
		const struct rank_lateness *lateness = &stragglers->lateness.ranks[i];
		if (straggler->slow && straggler->on_links == 0 && takes_turns(lateness))
			straggler->slow = false;
		straggler->reason = straggler->slow ? main_reason(lateness) : LATE_UNKNOWN;
	}
}

/* The most that any one rank lost to late ranks and slow transfers. */
static double most_time_lost(const struct stragglers *stragglers)
{
	const struct collectives *collectives = stragglers->collectives;
	double most = 0;

	EACH(rank, collectives->ranks) {
		double lost = 0;
		for (size_t i = 0; i < rank->call_count; i++) {
			const struct rank_call *rank_call = &collectives->calls.items[rank->first_call + i];
			if (collective_of(collectives, rank_call)->pipeline)
				continue;

			double on_links = stragglers->link_delays[rank_call->collective_index].time;
			lost += (lost_to_wait(collectives, rank_call) + on_links) / rank->steps;
			most = MAX(most, lost);
		}
	}

	return most;
}

/* Ranks of different communicators may be late at the same time, and together cost no more than one rank lost. */
static void cap_shares(struct stragglers *stragglers)
{
	size_t count = stragglers->collectives->ranks.count;
	double most = most_time_lost(stragglers);
	double shares = 0;
	for (size_t i = 0; i < count; i++)
		if (stragglers->ranks[i].slow)
			shares += stragglers->ranks[i].share;

	if (shares > most)
		for (size_t i = 0; i < count; i++)
			stragglers->ranks[i].share *= most / shares;
}

/* Turns each value into its distance from the mean in standard deviations, or NAN if all are alike. Returns the mean.
 */
static double standardise(double *values, size_t count)
{
	double sum = 0;
	double known = 0;
	for (size_t i = 0; i < count; i++)
		if (!isnan(values[i])) {
			sum += values[i];
			known++;
		}

	double mean = sum / known;
	double variance = 0;
	for (size_t i = 0; i < count; i++)
		if (!isnan(values[i]))
			variance += pow(values[i] - mean, 2) / known;

	for (size_t i = 0; i < count; i++)
		values[i] = variance > 0 ? (values[i] - mean) / sqrt(variance) : NAN;
	return mean;
}

/* The step times count fused kernels as computing, but their waits are communication. */
static double corrected_part(const struct rank *rank, enum part part)
{
	if (part == PART_COMPUTING)
		return rank->parts[part] - rank->fused;
	if (part == PART_COMMUNICATION)
		return rank->parts[part] + rank->fused;

	return rank->parts[part];
}

static void compare_cohort(struct stragglers *stragglers, const struct keyed *cohort, size_t count, enum part part)
{
	const struct rank *ranks = stragglers->collectives->ranks.items;
	double *values = allocate(count, sizeof(*values));

	size_t ordinary_count = 0;
	for (size_t i = 0; i < count; i++) {
		size_t index = cohort[i].index;
		if (!stragglers->ranks[index].slow && !isnan(ranks[index].parts[part]))
			values[ordinary_count++] = corrected_part(&ranks[index], part);
	}
	double median = lower_median(values, ordinary_count);

	for (size_t i = 0; i < count; i++)
		values[i] = corrected_part(&ranks[cohort[i].index], part);
	double mean = standardise(values, count);

	for (size_t i = 0; i < count; i++) {
		struct straggler *straggler = &stragglers->ranks[cohort[i].index];
		double time = corrected_part(&ranks[cohort[i].index], part);
		straggler->excess[part] = time - median;
		straggler->scores[part] = values[i];
		if (part == PART_COMPUTING)
			straggler->computing_over_mean = time - mean;
	}

	free(values);
}

/* Ranks of one pipeline stage and serving role get the same number. All without a stage count as one stage. */
static size_t number_cohort(struct dictionary *cohorts, const struct rank *rank)
{
	int64_t stage = rank_stage(rank);
	int64_t key[] = { stage < 0 ? NONE : stage, rank->role };
	return dictionary_add(cohorts, key, sizeof(key));
}

static void compare_within_cohorts(struct stragglers *stragglers)
{
	const struct collectives *collectives = stragglers->collectives;
	size_t count = collectives->ranks.count;
	struct dictionary cohorts = { 0 };
	struct keyed *by_cohort = allocate(count, sizeof(*by_cohort));

	for (size_t i = 0; i < count; i++) {
		size_t cohort = number_cohort(&cohorts, &collectives->ranks.items[i]);
		by_cohort[i] = (struct keyed){ .key = (int64_t)cohort, .index = i };
	}
	sort_keyed(by_cohort, count);

	for (size_t first = 0, end = 0; first < count; first = end) {
		while (end < count && by_cohort[end].key == by_cohort[first].key)
			end++;
		for (enum part part = 0; part < PART_COUNT; part++)
			compare_cohort(stragglers, by_cohort + first, end - first, part);
	}

	dictionary_free(&cohorts);
	free(by_cohort);
}

static enum cause cause_of(const struct straggler *straggler)
{
	if (!straggler->slow)
		return CAUSE_UNKNOWN;
	if (straggler->on_links > straggler->waited_for / 2)
		return CAUSE_LINK;

	double computing = straggler->excess[PART_COMPUTING];
	double idle = straggler->excess[PART_FREE];
	bool explained = fmax(computing, idle) >= straggler->waited_for / 4;
	if (!explained)
		return CAUSE_UNKNOWN;

	return idle > computing ? CAUSE_HOST : CAUSE_COMPUTE;
}

static void add_votes(struct stragglers *stragglers)
{
	const struct collectives *collectives = stragglers->collectives;
	size_t captured_count = collectives->captured_count;
	int64_t *votes = allocate(captured_count, sizeof(*votes));
	count_votes(collectives, votes);

	double *scores = allocate(captured_count, sizeof(*scores));
	for (size_t i = 0; i < captured_count; i++)
		scores[i] = (double)votes[i];
	standardise(scores, captured_count);

	for (size_t i = 0; i < collectives->ranks.count; i++) {
		bool captured = i < captured_count;
		stragglers->ranks[i].votes = captured ? votes[i] : NONE;
		stragglers->ranks[i].vote_score = captured ? scores[i] : NAN;
	}

	free(votes);
	free(scores);
}

static bool compute_stragglers(void *result, struct selection *selection, const void *given_options)
{
	const struct straggler_options *options = given_options;
	const struct collectives *collectives = collectives_of(selection, options->plan);
	if (!collectives)
		return false;

	struct stragglers *stragglers = result;
	stragglers->collectives = collectives;
	stragglers->ranks = allocate(collectives->ranks.count, sizeof(*stragglers->ranks));
	stragglers->link_delays = allocate(collectives->list.count, sizeof(*stragglers->link_delays));

	assign_blame(stragglers);
	stragglers->lateness = explain_lateness(collectives);
	mark_slow_ranks(stragglers, options->least_share);
	cap_shares(stragglers);

	compare_within_cohorts(stragglers);
	for (size_t i = 0; i < collectives->ranks.count; i++)
		stragglers->ranks[i].cause = cause_of(&stragglers->ranks[i]);

	add_votes(stragglers);
	return true;
}

static bool same_options(const void *first, const void *second)
{
	const struct straggler_options *a = first;
	const struct straggler_options *b = second;
	return a->least_share == b->least_share && peer_plans_equal(&a->plan, &b->plan);
}

/* The collectives count too, since the stragglers keep them even after the cache has let them go. */
static size_t owned_bytes(const void *result)
{
	const struct stragglers *stragglers = result;
	const struct collectives *collectives = stragglers->collectives;
	if (!collectives)
		return 0;

	return collectives_bytes(collectives) + collectives->ranks.count * sizeof(*stragglers->ranks) +
	       collectives->list.count * sizeof(*stragglers->link_delays);
}

static void free_result(void *result)
{
	struct stragglers *stragglers = result;
	analysis_release(stragglers->collectives);
	free(stragglers->ranks);
	free(stragglers->lateness.ranks);
	free(stragglers->link_delays);
}

const struct analysis stragglers_analysis = {
	.options_size = sizeof(struct straggler_options),
	.result_size = sizeof(struct stragglers),
	.compute = compute_stragglers,
	.same_options = same_options,
	.owned_bytes = owned_bytes,
	.free_result = free_result,
};

const struct stragglers *stragglers_of(struct selection *selection, struct straggler_options options)
{
	return analysis_result(&stragglers_analysis, selection, &options);
}

bool any_rank_is_slow(const struct stragglers *stragglers)
{
	for (size_t i = 0; i < stragglers->collectives->ranks.count; i++)
		if (stragglers->ranks[i].slow)
			return true;

	return false;
}

bool ranks_were_compared(const struct collectives *collectives)
{
	EACH(collective, collectives->list)
		if (collective->call_count > 1 && !collective->pipeline)
			return true;

	return collectives->has_peers;
}

bool is_voted_slow(const struct straggler *straggler)
{
	return straggler->votes > VOTE_LIMIT && straggler->vote_score > VOTE_SCORE_LIMIT;
}

const char *card_speed_name(const struct straggler *straggler, double step, double least_score)
{
	bool differs = fabs(straggler->computing_over_mean) >= step / 100;
	if (!differs)
		return NULL;

	double computing = straggler->scores[PART_COMPUTING];
	double communication = straggler->scores[PART_COMMUNICATION];
	if (computing > least_score && communication < -least_score)
		return N_("slow");
	if (computing < -least_score && communication > least_score)
		return N_("fast");

	return NULL;
}

const char *cause_name(enum cause cause)
{
	static const char *const names[] = {
		[CAUSE_HOST] = N_("host"),
		[CAUSE_COMPUTE] = N_("compute"),
		[CAUSE_LINK] = N_("link"),
	};

	return names[cause];
}
