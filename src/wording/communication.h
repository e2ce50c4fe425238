/* What the analyses of communication have to say to the user. */
#pragma once

#include "analysis/communication/links.h"
#include "analysis/communication/stragglers.h"

/* Calls plan_peer_waits, and adds a note if the plan leaves out captures that might name a missing rank. */
struct peer_plan peer_plan_with_notes(struct selection *selection);

/* Calls links_of, and adds a warning if some links lead to unknown ranks. */
const struct links *links_with_notes(struct selection *selection);

/* Adds a warning if the calls are NCCL's, whose matching is a guess. */
void note_guessed_matching(struct selection *selection, const struct collectives *collectives);

/* What the table of stragglers does not show. The table owns the text. */
const char *stragglers_caption(struct table *table, const struct stragglers *stragglers);

/* Adds "rank 4", or for lack of a number the rank's device or capture. */
void add_rank_label(struct buffer *out, const struct rank *rank);

/* Each text is interned, or NULL if it is unknown. */
struct communicator_label {
	const char *name; /* such as "dp", or else the digits in its calls' names */
	const char *members; /* such as "0, 2" */
};

/* One for each communicator index. The caller frees the array. */
struct communicator_label *label_communicators(const struct collectives *collectives, struct text_pool *pool);
