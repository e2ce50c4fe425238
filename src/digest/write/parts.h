/* Each function adds to a digest's records what an analysis makes of the selection's one capture. */
#pragma once

#include "model/selection.h"

void condense_collectives(struct records *records, struct selection *selection);
void condense_gaps(struct records *records, struct selection *selection);
void condense_sequences(struct records *records, struct selection *selection);
void condense_clocks(struct records *records, struct selection *selection);
void condense_memory(struct records *records, struct selection *selection, enum record_kind kind);

/* Where the records have very many groups of calls, merges the cheapest by leaving their shapes out, with a note. */
void drop_cheapest_shapes(struct records *records);
