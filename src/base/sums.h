/* Totals by an interned text. Zeroed, there are none. */
#pragma once

#include "base/dictionary.h"
#include "base/sort.h"

struct sums {
	struct dictionary known;
	VECTOR(double) totals;
};

/* Starts at 0, and is valid until the next call. `text` may be NULL. */
double *sum_for(struct sums *sums, const char *text);
const char *sums_text(const struct sums *sums, size_t number);
/* Their numbers, largest total first. The caller frees them. */
struct keyed *sums_in_order(const struct sums *sums);
void sums_free(struct sums *sums);
