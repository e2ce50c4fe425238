#include "analysis/replay/plan.h"

#include <math.h>

enum {
	/* The fixes that are left are ranked again after each choice, until that has replayed so many edges. */
	MOST_RANKING_EDGES = 20000000,

	COSTLY_EDGES = 1000000,
	MOST_THREADS = 4, /* each takes memory for the times of all nodes */
};

/* A gain below this share of the step decides nothing. */
#define LEAST_TELLING_SHARE 0.005

/* A fix that is still to be placed. Times are ns. */
struct candidate {
	struct planned_fix *planned;
	double gain; /* on top of the fixes that were made when it was last tried */
	size_t tried_after; /* how many those were */

	/* The most that its gain rose through one fix, and that fix. */
	double largest_rise;
	const struct planned_fix *raised_by;

	double step; /* of its latest trial */
	double extent; /* the share of its fix that is to be made */
};

struct planner {
	const struct plan_request *request;
	VECTOR(struct candidate) left;

	struct scenario made; /* with the fixes that are placed */
	size_t made_count;
	const struct planned_fix *last_made;
	double step, first_step;

	struct replay replays[MOST_THREADS];
	size_t threads;
	size_t ranking_edges;
};

enum trial {
	TRIAL_WITH_IT, /* the fixes that are made, and the candidate */
	TRIAL_WITH_THE_OTHERS, /* all fixes but the candidate */
};

bool is_costly_to_plan(const struct graph *graph)
{
	return graph->edges.count > COSTLY_EDGES;
}

/* A NULL candidate with the others stands for all fixes. */
static double step_of_trial(const struct planner *planner, struct replay *replay, const struct candidate *candidate,
			    enum trial trial)
{
	struct scenario scenario = scenario_copy(&planner->made);
	EACH(other, planner->left) {
		bool included = trial == TRIAL_WITH_IT ? other == candidate : other != candidate;
		if (included)
			apply_fix(&scenario, other->planned->fix, other->extent);
	}

	double step = step_of_scenario(replay, &scenario, REPLAY_PINNED, planner->request->scope);
	scenario_free(&scenario);
	return step;
}

/* Sets the candidate's step, and its extent to the one that gains most now. */
static void try_candidate(const struct planner *planner, struct replay *replay, struct candidate *candidate)
{
	static const double smaller_extents[] = { 0.7, 0.45, 0.2 };

	candidate->extent = 1;
	candidate->step = step_of_trial(planner, replay, candidate, TRIAL_WITH_IT);
	if (!candidate->planned->fix->may_overshoot || !planner->made_count)
		return;

	for (size_t i = 0; i < COUNT_OF(smaller_extents); i++) {
		double best_extent = candidate->extent;
		candidate->extent = smaller_extents[i];
		double step = step_of_trial(planner, replay, candidate, TRIAL_WITH_IT);
		if (step >= candidate->step) {
			candidate->extent = best_extent;
			return;
		}
		candidate->step = step;
	}
}

struct trials {
	struct planner *planner;
	enum trial trial;
};

static void run_share_of_trials(void *context, size_t thread)
{
	const struct trials *trials = context;
	struct planner *planner = trials->planner;

	for (size_t i = thread; i < planner->left.count; i += planner->threads) {
		struct candidate *candidate = &planner->left.items[i];
		if (job_unwanted(planner->request->job))
			return;

		if (trials->trial == TRIAL_WITH_IT)
			try_candidate(planner, &planner->replays[thread], candidate);
		else
			candidate->step = step_of_trial(planner, &planner->replays[thread], candidate, trials->trial);
	}
}

static void try_all(struct planner *planner, enum trial trial)
{
	struct trials trials = { .planner = planner, .trial = trial };
	parallel_for((unsigned)planner->threads, planner->threads, run_share_of_trials, &trials);
}

/* Takes the gain from its latest trial. A rise over several fixes cannot be put down to one of them. */
static void update_gain(const struct planner *planner, struct candidate *candidate)
{
	double gain = planner->step - candidate->step;
	double rise = gain - candidate->gain;
	if (planner->made_count == candidate->tried_after + 1 && rise > candidate->largest_rise) {
		candidate->largest_rise = rise;
		candidate->raised_by = planner->last_made;
	}

	candidate->gain = gain;
	candidate->tried_after = planner->made_count;
}

static void rank_candidates(struct planner *planner)
{
	try_all(planner, TRIAL_WITH_IT);
	EACH(candidate, planner->left)
		update_gain(planner, candidate);
}

/* Whether a trial of every candidate is still affordable, in which case it is counted. */
static bool spend_on_ranking(struct planner *planner)
{
	size_t edges = planner->left.count * planner->made.graph->edges.count;
	if (planner->ranking_edges + edges > MOST_RANKING_EDGES)
		return false;

	planner->ranking_edges += edges;
	return true;
}

static struct candidate *largest_gain(const struct planner *planner)
{
	struct candidate *best = planner->left.items;
	EACH(candidate, planner->left)
		if (llround(candidate->gain) > llround(best->gain))
			best = candidate;

	return best;
}

/* Whether the fixes that are left save much more together than one by one. */
static bool pay_only_together(struct planner *planner)
{
	double one_by_one = 0;
	EACH(candidate, planner->left)
		one_by_one += fmax(candidate->gain, 0);

	double together = planner->step - step_of_trial(planner, planner->replays, NULL, TRIAL_WITH_THE_OTHERS);
	return together - one_by_one > LEAST_TELLING_SHARE * planner->first_step;
}

/* The candidate without which the others leave the longest step. */
static struct candidate *most_needed(struct planner *planner)
{
	try_all(planner, TRIAL_WITH_THE_OTHERS);

	struct candidate *best = planner->left.items;
	EACH(candidate, planner->left)
		if (llround(candidate->step) > llround(best->step))
			best = candidate;

	return best;
}

/* The gain of the one that it returns is up to date. */
static struct candidate *choose_next(struct planner *planner)
{
	bool is_ranked = planner->made_count == 0;
	if (!is_ranked && spend_on_ranking(planner)) {
		rank_candidates(planner);
		is_ranked = true;
	}

	struct candidate *best = largest_gain(planner);
	if (!is_ranked) {
		try_candidate(planner, planner->replays, best);
		update_gain(planner, best);
		return best;
	}

	bool stalled = planner->left.count > 1 && best->gain < LEAST_TELLING_SHARE * planner->first_step;
	if (stalled && pay_only_together(planner) && spend_on_ranking(planner))
		return most_needed(planner);
	return best;
}

static void place(struct planner *planner, struct candidate *candidate)
{
	struct planned_fix *planned = candidate->planned;
	if (candidate->gain > -1) {
		apply_fix(&planner->made, planned->fix, candidate->extent);
		planned->added = fmax(candidate->gain, 0);
		planner->step -= planned->added;
	}

	planned->order = ++planner->made_count;
	planned->step_after = planner->step;
	planner->last_made = planned;

	double owed_to_others = planned->added - fmax(planned->alone, 0);
	if (owed_to_others > planned->alone && owed_to_others > LEAST_TELLING_SHARE * planner->first_step)
		planned->after = candidate->raised_by;

	struct candidate *end = planner->left.items + --planner->left.count;
	for (; candidate < end; candidate++)
		candidate[0] = candidate[1];
}

double plan_fixes(struct planned_fix *fixes, size_t count, const struct plan_request *request)
{
	struct planner planner = {
		.request = request,
		.made = scenario_copy(request->start),
		.threads = CLAMP(request->threads, 1, MOST_THREADS),
	};
	planner.first_step = step_of_scenario(planner.replays, &planner.made, REPLAY_PINNED, request->scope);
	planner.step = planner.first_step;

	for (size_t i = 0; i < count; i++)
		VECTOR_PUSH(planner.left, (struct candidate){ .planned = &fixes[i], .extent = 1 });
	rank_candidates(&planner);
	EACH(candidate, planner.left)
		candidate->planned->alone = candidate->gain;

	while (planner.left.count && !job_unwanted(request->job))
		place(&planner, choose_next(&planner));

	for (size_t i = 0; i < MOST_THREADS; i++)
		replay_free(&planner.replays[i]);
	scenario_free(&planner.made);
	free(planner.left.items);
	return job_unwanted(request->job) ? NAN : planner.first_step;
}
