/* The way into the explorer. */
#pragma once

#include "output/glyphs.h"
#include "view/view.h"

struct explore_options {
	struct dataset_options input;
	struct context context; /* without a dataset */
	struct scope scope;
	const char *analysis; /* the topic to open at once, or NULL */
	struct text_pool *pool;
	const struct glyphs *glyphs;
	bool mouse;
};

/* Returns the exit status. */
int explore(const struct explore_options *options);
