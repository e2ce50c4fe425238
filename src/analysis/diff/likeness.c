#include "analysis/diff/likeness.h"

#include <ctype.h>
#include <math.h>

#include "analysis/diff/changes.h"
#include "base/ascii.h"
#include "base/text.h"

/* Below the first share of kernels in common the mix is worth a word, and below the second the jobs are unrelated. */
#define LEAST_ALIKE_PCT 80.0
#define LEAST_RELATED_PCT 35.0

/* Likewise, for the larger count of calls in a step over the smaller. */
#define MOST_ALIKE_CALL_RATIO 1.1
#define MOST_RELATED_CALL_RATIO 10.0

double steps_of_rank(const struct side_summary *side)
{
	return side->has_marked_steps ? side->step_count / (double)side->rank_count : NAN;
}

/* The sums of the times and of the calls. */
static struct measure total_of(const struct measures *operators)
{
	struct measure total = { 0 };
	EACH(measure, operators->list) {
		total.time += measure->time;
		total.calls += measure->calls;
	}

	return total;
}

/* A fix may replace the kernel that took nearly all the time, or a swarm of brief ones, but seldom both. */
static double shared_pct(const struct measures *base, const struct measures *new)
{
	struct measure before = total_of(base);
	struct measure after = total_of(new);
	struct changes changes = changes_between(base, new);
	double by_time = 0;
	double by_calls = 0;

	EACH(change, changes.list) {
		if (change->kind == CHANGE_ADDED || change->kind == CHANGE_REMOVED)
			continue;

		by_time += fmin(change->base.time / before.time, change->new.time / after.time);
		by_calls += fmin(change->base.calls / before.calls, change->new.calls / after.calls);
	}

	free(changes.list.items);
	return 100 * fmax(by_time, by_calls);
}

static void compare_workloads(struct likeness *likeness, const struct side_summary *base,
			      const struct side_summary *new)
{
	if (!base->operators.list.count || !new->operators.list.count || base->is_gpu != new->is_gpu)
		return;

	if (base->has_types == new->has_types)
		likeness->shared_pct = shared_pct(&base->operators, &new->operators);
	likeness->mix_differs = likeness->shared_pct < LEAST_ALIKE_PCT;
	likeness->unrelated = likeness->shared_pct < LEAST_RELATED_PCT;

	likeness->base_calls = total_of(&base->operators).calls;
	likeness->new_calls = total_of(&new->operators).calls;
	double ratio =
		fmax(likeness->base_calls, likeness->new_calls) / fmin(likeness->base_calls, likeness->new_calls);
	likeness->calls_differ = ratio > MOST_ALIKE_CALL_RATIO;
	likeness->unrelated |= ratio > MOST_RELATED_CALL_RATIO;
}

static bool texts_differ(const char *a, const char *b)
{
	return a && b && !text_equal(a, b);
}

/* Variants of a kernel keep some of its name, as add_custom and AddV2 do. */
static bool share_a_word(const char *a, const char *b)
{
	enum { LEAST_LETTERS = 3 };

	for (const char *from = a; *from; from++) {
		char letters[LEAST_LETTERS + 1] = { 0 };
		size_t count = 0;
		for (; count < LEAST_LETTERS && isalpha((unsigned char)from[count]); count++)
			letters[count] = from[count];

		if (count == LEAST_LETTERS && ascii_casestr(b, letters))
			return true;
	}

	return false;
}

static bool chips_differ(const struct side_summary *base, const struct side_summary *new)
{
	if (base->is_gpu != new->is_gpu)
		return true;
	if (!chip_is_stated(&base->chip) || !chip_is_stated(&new->chip))
		return false;

	return base->chip.cube_cores != new->chip.cube_cores || base->chip.mhz != new->chip.mhz;
}

struct likeness likeness_of(const struct side_summary *base, const struct side_summary *new)
{
	struct likeness likeness = {
		.level_differs = texts_differ(base->settings->level, new->settings->level),
		.ranks_differ = base->rank_count && new->rank_count && base->rank_count != new->rank_count,
		.chip_differs = chips_differ(base, new),
		.steps_differ = fabs(steps_of_rank(base) - steps_of_rank(new)) >= 1,
		.operator_differs = texts_differ(base->operator_name, new->operator_name),
		.only_one_is_simulated = base->is_simulated != new->is_simulated,
		.shared_pct = NAN,
	};

	for (enum setting_flag flag = 0; flag < SETTING_FLAG_COUNT; flag++) {
		int64_t before = base->settings->flags[flag];
		int64_t after = new->settings->flags[flag];
		likeness.flag_differs[flag] = before != NONE && after != NONE && before != after;
	}

	likeness.unrelated = likeness.operator_differs && !share_a_word(base->operator_name, new->operator_name);
	compare_workloads(&likeness, base, new);
	return likeness;
}
