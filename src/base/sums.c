#include "base/sums.h"

#include <math.h>

double *sum_for(struct sums *sums, const char *text)
{
	size_t number = NUMBER_FOR(&sums->known, &text, sizeof(text), sums->totals, 0);
	return &sums->totals.items[number];
}

const char *sums_text(const struct sums *sums, size_t number)
{
	return *(const char *const *)dictionary_key(&sums->known, number);
}

struct keyed *sums_in_order(const struct sums *sums)
{
	struct keyed *order = allocate(sums->totals.count, sizeof(*order));

	/* The sort is ascending, so the keys are negated. */
	for (size_t i = 0; i < sums->totals.count; i++)
		order[i] = (struct keyed){ .key = -llround(sums->totals.items[i]), .index = i };

	sort_keyed(order, sums->totals.count);
	return order;
}

void sums_free(struct sums *sums)
{
	dictionary_free(&sums->known);
	free(sums->totals.items);
}
