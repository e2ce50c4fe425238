/* The critical path, divided into stretches that are worth stepping to in a timeline. */
#pragma once

#include "analysis/replay/path.h"
#include "base/intervals.h"
#include "view/view.h"

/* One edge of the path. Its time is in ns from the first task of its stretch's capture. */
struct path_piece {
	struct interval time;
	enum path_cause cause;
};

/* A long piece of the path, or a run of short ones, on one rank. Its texts are interned. */
struct path_stretch {
	int64_t rank; /* that the path runs through or waits for, or NONE */
	bool captured; /* that rank was */

	/* The timeline that shows it. That is another rank's if its own has no kernels; `capture` is NULL for none. */
	const char *capture;
	int64_t shown_rank, device;

	struct interval time;
	size_t first_piece, piece_count;

	enum path_cause cause; /* the largest */
	double cause_share; /* in percent */
	size_t main_piece; /* the longest of that cause */
	const char *name; /* of that piece's kernel type, collective or host function; or NULL */
};

struct path_stretches {
	VECTOR(struct path_piece) pieces;
	VECTOR(struct path_stretch) stretches; /* in the path's order */
};

/* This view is not listed. Its table has no rows, and its source.context is a struct path_stretches. */
extern const struct view path_stretches_view;
