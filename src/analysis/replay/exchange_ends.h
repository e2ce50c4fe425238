/* Compares the sends and receives of two ranks by their ends, since an exchange ends at one moment on both sides. */
#pragma once

#include "analysis/replay/members.h"

/* Some of one rank's sends and receives, in order of their ends. Their times are on that rank's clock. */
typedef VECTOR(struct member *) exchange_list;

/*
 * `shift` is what to add to the times of `second` to compare them with those of `first`. It comes in as a guess, and is
 * replaced by the shift under which the ends coincide best. False if no shift fits, or if several fit equally well.
 */
bool find_shift(const exchange_list *first, const exchange_list *second, int64_t *shift);

/* Gives calls that end together one group, and takes them off the lists. Returns the number of pairs. */
size_t pair_nearest_ends(exchange_list *first, exchange_list *second, int64_t shift);
