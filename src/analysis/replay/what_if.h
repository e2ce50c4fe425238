/* What a scenario would gain, and how far that can be trusted. */
#pragma once

#include "analysis/replay/path.h"

/* The unchanged steps that predictions are held against, and the room for their replays. It borrows the graph. */
struct baseline {
	const struct graph *graph;
	const struct scope *scope;
	struct replay replay;

	/* These are ns of the mean step. */
	double step; /* NAN if the scope has no step */
	double free_step;
	double on_time_step; /* with all uncaptured ranks on time; NAN unless one of them is an input */
};

struct baseline baseline_of(const struct graph *graph, const struct scope *scope);
void baseline_free(struct baseline *baseline);

/* Times are ns of the mean step. */
struct prediction {
	double saved;

	/* With the host, a replay from median latencies gives a second answer. Without, both ends are `saved`. */
	double least_saved, most_saved;
	bool trusted; /* the two agree */

	double saved_on_time; /* once all uncaptured ranks are on time; NAN unless one of them is an input */
	struct path_split path; /* of the new step */
};

struct prediction predict(struct baseline *baseline, const struct scenario *scenario);

/* Only what it saves, for one replay where a prediction takes up to three. */
double saved_by(struct baseline *baseline, const struct scenario *scenario);

/* The changes that are worth asking about, as --change spells them. They are interned, and the caller frees the list.
 */
typedef VECTOR(const char *) change_texts;
change_texts usual_changes(struct baseline *baseline, struct text_pool *pool);
