#include "analysis/diff/changes.h"

#include <math.h>

#include "base/ascii.h"
#include "base/number.h"
#include "base/sort.h"
#include "base/text.h"

enum {
	NOISE_DEVIATIONS = 2,
	RANKING_SCALE = 1000000, /* lets shares and values be ranked as integers, as times are */
};

/* Counts per step are means, so they are the same if they are this close. */
#define CALL_TOLERANCE 0.01

/* The best that both sides have. */
enum basis { BY_TIME, BY_VALUE, BY_SHARE };

static enum basis basis_of(const struct measure *earliest, const struct measure *latest)
{
	if (!isnan(earliest->time) && !isnan(latest->time))
		return BY_TIME;

	bool have_values = !isnan(earliest->value) && !isnan(latest->value);
	return have_values && text_equal(earliest->unit, latest->unit) ? BY_VALUE : BY_SHARE;
}

/* A side that lacks the key passes NULL. */
static double amount_of(const struct measure *measure, enum basis basis)
{
	if (!measure)
		return 0;
	if (basis == BY_TIME)
		return measure->time;

	return basis == BY_VALUE ? measure->value : measure->share_pct;
}

/* Values in different units can be ranked only by how much they changed against themselves. */
static int64_t magnitude_of(const struct measure *latest, double before, double after, enum basis basis)
{
	double difference = fabs(after - before);
	if (basis == BY_VALUE && isnan(latest->share_pct))
		difference = RANKING_SCALE * difference / fmax(fabs(before), fabs(after));
	else if (basis == BY_SHARE)
		difference *= RANKING_SCALE;

	return MAX(rounded(difference), 0);
}

static bool counts_are_equal(const struct measure *base, const struct measure *new)
{
	return fabs(base->calls - new->calls) <= CALL_TOLERANCE * base->calls;
}

static double finite_or_unknown(double value)
{
	return isfinite(value) ? value : NAN;
}

static void compare_both(struct change *change, double before, double after)
{
	change->ratio = before == 0 && after == 0 ? 1 : finite_or_unknown(after / before);
	if (!counts_are_equal(&change->base, &change->new))
		change->call_ratio = finite_or_unknown(change->ratio * change->base.calls / change->new.calls);

	if (change->noise > 0 && fabs(after - before) <= change->noise)
		change->kind = CHANGE_WITHIN_NOISE;
}

/* One of the two may be NULL. */
static struct change change_of(const struct measure *base, const struct measure *new)
{
	struct change change = { .ratio = NAN, .call_ratio = NAN };
	change.base = base ? *base : unknown_measure(NULL);
	change.new = new ? *new : unknown_measure(NULL);

	const struct measure *latest = new ? &change.new : &change.base;
	change.key = latest->key;
	change.type = latest->type;

	const struct measure *earliest = base ? &change.base : &change.new;
	enum basis basis = basis_of(earliest, latest);
	double before = amount_of(base, basis);
	double after = amount_of(new, basis);
	change.magnitude = magnitude_of(latest, before, after, basis);
	change.delta = basis == BY_TIME ? after - before : NAN;
	change.noise = NOISE_DEVIATIONS * fmax(change.base.deviation, change.new.deviation);

	if (base && new)
		compare_both(&change, before, after);
	else
		change.kind = base ? CHANGE_REMOVED : CHANGE_ADDED;
	return change;
}

/* The length of a type's name without a version or a hash: that of "MatMul" for MatMulV3, or MatMul_3f9a_0. */
static size_t stem_length(const char *type)
{
	size_t length = strcspn(type, "0123456789");
	if (!type[length])
		return length;

	const char *underscore = memrchr(type, '_', length);
	size_t word_length = underscore ? strspn(underscore + 1, "0123456789abcdef") : 0;
	if (underscore && underscore + 1 + word_length > type + length)
		return (size_t)(underscore - type);

	return length && strchr("Vv", type[length - 1]) ? length - 1 : length;
}

/* It has the same stem, or else ran as often on the same shapes, and for about as long. */
static bool is_renamed(const struct measure *gone, const struct measure *come)
{
	if (!gone->type || !come->type || text_equal(gone->type, come->type))
		return false;

	bool keyed_by_shapes = gone->parts[1] != NULL;
	bool same_shapes = gone->shapes && text_equal(gone->shapes, come->shapes);
	size_t length = stem_length(gone->type);
	bool same_stem =
		length && length == stem_length(come->type) && ascii_ncasecmp(gone->type, come->type, length) == 0;

	if (same_stem)
		return same_shapes || !keyed_by_shapes;

	bool similar_time = gone->time < 2 * come->time && come->time < 2 * gone->time;
	return same_shapes && counts_are_equal(gone, come) && similar_time;
}

typedef VECTOR(const struct measure *) measure_list;

/* Takes the measure that has the place of one that is gone off the list, and returns it; or NULL. */
static const struct measure *take_successor(measure_list *added, const struct measure *gone)
{
	/* Dynamic shapes give thousands of keys on each side, of which only the first matter. */
	enum { MOST_CANDIDATES = 256 };

	for (size_t i = 0; i < MIN(added->count, MOST_CANDIDATES); i++) {
		const struct measure *candidate = added->items[i];
		if (candidate && is_renamed(gone, candidate)) {
			added->items[i] = NULL;
			return candidate;
		}
	}

	return NULL;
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

	measure_list added = { 0 };
	EACH(measure, new->list)
		if (!measures_find(base, measure->key))
			VECTOR_PUSH(added, measure);

	EACH(measure, base->list) {
		const struct measure *same = measures_find(new, measure->key);
		const struct measure *successor = same ? NULL : take_successor(&added, measure);

		struct change change = change_of(measure, same ? same : successor);
		if (successor)
			change.kind = CHANGE_RENAMED;
		VECTOR_PUSH(changes.list, change);
	}

	EACH(measure, added)
		if (*measure)
			VECTOR_PUSH(changes.list, change_of(NULL, *measure));
	free(added.items);

	sort_largest_first(&changes);
	return changes;
}

double growth_pct(double base, double new)
{
	return base > 0 ? 100 * (new - base) / base : NAN;
}
