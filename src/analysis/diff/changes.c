#include "analysis/diff/changes.h"

#include <math.h>

#include "base/number.h"
#include "base/sort.h"

enum {
	NOISE_DEVIATIONS = 2,
	SHARE_SCALE = 1000000, /* lets shares be ranked as integers, as times are */
};

/* A side that lacks the key passes NULL. */
static double amount_of(const struct measure *measure, bool timed)
{
	if (!measure)
		return 0;

	return timed ? measure->time : measure->share_pct * SHARE_SCALE;
}

static double ratio_of(const struct measure *base, const struct measure *new, bool timed)
{
	if (base->time == 0 && new->time == 0)
		return 1;

	double ratio = timed ? new->time / base->time : new->share_pct / base->share_pct;
	return isfinite(ratio) ? ratio : NAN;
}

/* One of the two may be NULL. */
static struct change change_of(const struct measure *base, const struct measure *new)
{
	const struct measure *latest = new ? new : base;
	const struct measure *earliest = base ? base : new;
	struct change change = { .key = latest->key, .type = latest->type };
	change.base = base ? *base : unknown_measure(NULL);
	change.new = new ? *new : unknown_measure(NULL);

	bool ranked_by_time = !isnan(earliest->time);
	double difference = amount_of(new, ranked_by_time) - amount_of(base, ranked_by_time);
	change.magnitude = MAX(rounded(fabs(difference)), 0);

	bool timed = !isnan(latest->time);
	change.delta = timed ? difference : NAN;
	change.ratio = ratio_of(&change.base, &change.new, timed);
	change.noise = NOISE_DEVIATIONS * fmax(change.base.deviation, change.new.deviation);

	if (!base)
		change.kind = CHANGE_ADDED;
	else if (!new)
		change.kind = CHANGE_REMOVED;
	else if (change.noise > 0 && fabs(difference) <= change.noise)
		change.kind = CHANGE_WITHIN_NOISE;

	return change;
}

static void sort_largest_first(struct changes *changes)
{
	struct keyed *order = allocate(changes->list.count, sizeof(*order));
	for (size_t i = 0; i < changes->list.count; i++)
		order[i] = (struct keyed){ .key = -changes->list.items[i].magnitude, .index = i };

	sort_keyed(order, changes->list.count);
	VECTOR_REORDER(changes->list, order);
	free(order);
}

struct changes changes_between(const struct measures *base, const struct measures *new)
{
	struct changes changes = { 0 };

	EACH(measure, base->list)
		VECTOR_PUSH(changes.list, change_of(measure, measures_find(new, measure->key)));

	EACH(measure, new->list)
		if (!measures_find(base, measure->key))
			VECTOR_PUSH(changes.list, change_of(NULL, measure));

	sort_largest_first(&changes);
	return changes;
}

double growth_pct(double base, double new)
{
	return base > 0 ? 100 * (new - base) / base : NAN;
}
