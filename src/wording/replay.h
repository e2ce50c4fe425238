/* What a replay has to say to the user: how far to trust it, and why a change will not do. */
#pragma once

#include "analysis/replay/change.h"
#include "analysis/replay/path.h"

/* Calls graph_of, and fails the table and gives NULL too if the graph cannot be trusted or has no step in scope. */
const struct graph *graph_or_refusal(struct selection *selection, struct graph_options options);

/* Notes on the hosts that were not used, on the sample, and on the ranks that were not captured. */
void note_replay_limits(struct notes *notes, const struct graph *graph);

/* Of those notes, only the ones on which ranks and steps the graph has. */
void note_replay_coverage(struct notes *notes, const struct graph *graph);

/* Adds a sentence with the replay's tier, its error and its unexplained share. */
void add_replay_quality(struct buffer *out, const struct graph *graph);

/* Parses a change, or adds why it is wrong and the forms that it may take. */
bool parse_change_or_refusal(struct change *change, const char *text, struct text_pool *pool, struct buffer *refusal);

/* Fails the table, saying why the change did nothing. */
void refuse_change(struct table *table, const struct change *change, enum change_effect effect,
		   const struct graph *graph);

/* PATH_UNEXPLAINED for any other name. */
enum path_cause path_cause_named(const char *name);

enum colour cause_colour(enum path_cause cause);
