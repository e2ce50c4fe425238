/* Totals by an interned text. Zeroed, there are none. */
#pragma once

#include "base/dictionary.h"
#include "base/sort.h"

struct sums {
	struct dictionary known;
	VECTOR(double) totals;
};

/* Returns the text's total, which starts at 0. The address is valid until the next call. `text` may be NULL. */
double *sum_for(struct sums *sums, const char *text);

/* Texts are numbered from 0, in the order in which they came. */
const char *sums_text(const struct sums *sums, size_t number);

/* Returns an item for each text, largest total first, with the text's number as its index. The caller frees them. */
struct keyed *sums_in_order(const struct sums *sums);

void sums_free(struct sums *sums);
