/* Asks for the gaps, and tells the user what limits them. */
#pragma once

#include "analysis/host/gaps.h"

/*
 * The shared gaps of the newest capture of each rank, which the caller gives to analysis_release; or NULL if there
 * are none, and the table says why. A digest that lacks the steps in scope fails the table too, but leaves a result.
 */
const struct gaps *gaps_with_notes(struct selection *selection, struct gap_options wanted);

/* Fills zeroed gaps that are not shared, with their notes. False if that failed the table. The caller frees them. */
bool find_gaps_with_notes(struct gaps *gaps, struct selection *selection, bool with_stacks);

/* Adds a list such as "ran 20%, slept 80%", or nothing if there are no times. */
void add_thread_shares(struct buffer *out, const struct thread_times *times);
