/* Looking for the explorer's search text in the sheet that keys act on. A worker does the looking. */
#pragma once

#include "ui/worker.h"

struct explorer;

/* Zeroed, nothing is being looked for. */
struct search_state {
	size_t origin; /* the line where typing the text began */

	bool awaited; /* the cursor has yet to move to the answer */
	bool from_origin; /* the text is new, so the search starts at `origin`, and not past the cursor */
	int direction; /* 1 is down, and -1 up */

	struct search_work *work; /* if it is cancelled, its answer is dropped; or NULL */
};

/* Takes an answer, and starts the search that is awaited. Does not wait. */
void search_advance(struct explorer *explorer);

/* Whether a key would act on a cursor that is about to move, and so must wait for the answer. */
bool search_holds_keys(const struct explorer *explorer);

/* The worker that is searching, or NULL. */
const struct worker *search_worker(const struct search_state *state);

/* The cursor stays where it is. False if no answer was awaited. */
bool search_cancel(struct search_state *state);

/* Cancels it, and waits. */
void search_stop(struct search_state *state);
