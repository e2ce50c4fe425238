/* How much a section of a comparison grew, for --fail-over. */
#include <math.h>

#include "base/ascii.h"
#include "base/text.h"
#include "view/overview/diff.h"

static bool has_key(const struct change *change, const char *key)
{
	return !key || ascii_casecmp(change->key, key) == 0 ||
	       (change->base.key && ascii_casecmp(change->base.key, key) == 0);
}

/* A side that lacks the key counts as 0. */
static double gated_amount(const struct change *change, const struct measure *measure)
{
	if (!measure->key)
		return 0;

	return isnan(change->delta) ? measure->value : measure->time;
}

double diff_growth_pct(const struct table *table, const char *section, const char *key)
{
	double base = 0;
	double new = 0;
	bool found = false;

	for (size_t row = 0; row < table->row_count; row++) {
		const struct change *change = &comparison_of(table)->changes.items[row];
		if (!text_equal(diff_section_at(table, row), section) || !has_key(change, key))
			continue;

		base += gated_amount(change, &change->base);
		new += gated_amount(change, &change->new);
		found = true;
	}

	if (!found)
		return NAN;
	if (base == 0)
		return new > 0 ? INFINITY : 0;
	return growth_pct(base, new);
}
